// Package lockstep runs one simulation on several machines, which exchange only
// their players' inputs and commands.
//
// [Host] or [Join] installs a [Session] on a schedule, and the game's loop calls
// [Session.Update] with the time. Systems read inputs, commands and the singletons
// of package syncdata just as they do offline.
//
// Package session has all that other models share: input, commands, readiness, pause, speed, events,
// effects and figures. These are lockstep's own:
//
//   - Latency: [Config.InputDelay], [Config.Rollback] and [Predict].
//   - Stalls and the end: [Config.StallLimit] and [Config.EndTick].
//   - Replays and desyncs: [Config.Replay], [Config.Recover] and [Config.DesyncDir].
//
// # Protocol
//
// After the handshake, each message starts with a kind byte. Beside those of package
// peer, these are reliable, and have a struct of package messages:
//
//	Start      host to client  the rules, the client's first tick and the frame before it
//	Snapshot   host to client  a piece of the state: after Start, or after Desync
//	Desync     client to host  the first tick after which the client's checksum differed
//	Report     client to host  the text of that desync's report, with no struct
//	End        host to client  the tick before which End stopped the match, with no struct
//	Final      host to client  the checksum after the last tick
//	Compared   client to host  it has compared that tick, and explained any desync; no struct
//
// Inputs, frames and checksums are streams (stream.go) in these datagrams. What a
// receiver asks for again is a reliable OldInputs, OldFrames or OldChecksums.
//
//	Inputs  client to host  acknowledgements, the first uncompared tick, reliable bytes received, recent inputs
//	Frames  host to client  the clock, acknowledgements, recent frames and checksums
//	Relay   host to client  under rollback, the inputs that are not yet sealed
//
// When tick n is due, a peer gives its input for tick n + InputDelay. The host
// seals a tick's frame once it has the input of every player that it waits for,
// with a command for each seat that changed. The frame goes into the log and never
// changes. On every peer, the host too, a tick is confirmed once it has run on that frame.
//
// # Layout
//
// An update receives, drives and then sends. The driver (driver.go) is the same on
// every peer: it asks the clock what is due, gives the local input, and has package timeline
// run frames and correct its guesses. Only the two roles (host.go with remote.go, client.go
// with desync.go) know of messages. The host also sets the delay and the speed (pace.go), and
// decides whom to wait for (patience.go, backlog.go, end.go). Seats, commands and the clock are package peer's.
package lockstep
