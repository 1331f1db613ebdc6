package session

import "time"

// Stats describe how a session is doing. A figure that its model lacks is 0.
type Stats struct {
	// LinkStats is of a client's connection. A host has the worst round trip, jitter and
	// loss among its clients, and the sum of their bytes.
	LinkStats
	// Predicted is how many ticks this peer has simulated past the host's last word.
	Predicted int

	// Under lockstep.

	// InputDelay is the present one, in ticks.
	InputDelay int
	// RollbackDepth is how many ticks the last update rolled back.
	RollbackDepth int
	// Rollbacks counts the times that the session has rolled back.
	Rollbacks uint64

	// Under state sync.

	// Clamped counts the values that a host found outside their range, or NaN, each once in an update that read them.
	Clamped uint64
	// Deferred counts the times that a host put an entity off for want of budget.
	Deferred uint64
	// Damaged counts the datagrams that were dropped as damaged or malformed.
	Damaged uint64
	// Late counts those that a client dropped because they, or their baselines, were too old.
	Late uint64
	// LostInputs counts the ticks of a player's clock whose input never ran, as in a long outage. A client
	// counts its own, and a host those of all players.
	LostInputs uint64
	// StandIns counts the times that a host repeated a player's input, because the next was late.
	StandIns uint64
	// Budget is the bytes a second that a host now allows the client with the thinnest link.
	Budget int
}

// LinkStats describe one connection, as one end sees it.
type LinkStats struct {
	// RoundTrip is smoothed, and includes the time that messages wait to be polled. It
	// is 0 until it has been measured. Jitter is its mean deviation.
	RoundTrip, Jitter time.Duration
	// Loss is the share of the other end's last 64 pings that did not arrive, from 0 to 1.
	Loss float64
	// BytesSent and BytesReceived count messages, without the transport's own headers.
	BytesSent, BytesReceived uint64
}
