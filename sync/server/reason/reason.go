// Package reason has what a server of package server tells a client that it turns away or
// disconnects. A client's session ends with an error whose text includes the reason, so a game can
// look for these and say it in its own words. The package imports nothing.
package reason

// The reasons.
const (
	// Stopping is given to a newcomer while the server drains, and to a match that it had to cut off.
	Stopping = "the server is shutting down"
	// Full says that the client's match has yet to be opened, and that the server has as many as it may.
	Full = "the server has no room for another match"
	// Unallocated is given by a server of an Agones fleet that nobody has allocated.
	Unallocated = "the server has not been allocated"
	// Failed says that the game panicked, froze or returned an error. The server's log has the cause.
	Failed = "the match failed on the server"
	// NoPlayers ends a match that did not start in time, or that all its players have left.
	NoPlayers = "the match has too few players"
	// Over says that the match of a ticket has been played.
	Over = "the match is over"

	// BadTicket says that the ticket is missing, damaged or not signed with the server's key.
	BadTicket = "the ticket is missing or not valid"
	// ExpiredTicket says that it is too late to take a seat with the ticket.
	ExpiredTicket = "the ticket has expired"
	// OtherTicket says that the ticket names another server, or another player than the token's, or that it is
	// to play and the client asks to watch, or the reverse.
	OtherTicket = "the ticket is for another server, player or role"
	// BadName is given for Credentials that start with "match=" and go on with something that is no name.
	BadName = "a match's name has up to 64 letters, digits, hyphens and underscores"
	// BadHello is given to a client that does not begin as a session of this release does, or not in time.
	BadHello = "the server got no hello that it can read"
)
