// Package server is a dedicated server for any game. It runs many matches in one process,
// behind one port, and each match is a session of any model that the game opens.
//
//   - Starting and stopping: [Config], [Listen] and [Server.Run].
//   - The game's part: [Config.Open], which is given a [Match] and returns a [Game].
//   - Who may join: [Config.TicketKey] and package ticket. Package reason has what the others are told.
//   - Operating it: [Config.Replays], [Config.Metrics] and [Config.Agones].
//
// A client needs nothing from here. It dials the port by QUIC, WebTransport or WebSocket, and
// joins as it would any host. Its session's Credentials choose the match: a ticket, or on a server
// without tickets "match=NAME". All others meet in the match without a name.
package server
