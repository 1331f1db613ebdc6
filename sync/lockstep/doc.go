// Package lockstep runs one simulation on several machines, which exchange only
// their players' inputs and commands.
//
// [Host] or [Join] installs a [Session] on a schedule, and the game's loop calls
// [Session.Update] with the time. Systems read inputs, commands and the singletons
// of package syncdata just as they do offline.
//
//   - Input: [Config.Input] and [Sample].
//   - Commands: [Send] and [SendAsHost].
//   - Presentation: [Config.OnTick].
//   - Joins, leaves, stalls and desyncs: [Session.Events].
//
// # Protocol
//
// Package session does the handshake. Each later message is a kind byte and a
// struct of package syncdata, sent reliably:
//
//	Start     host to client  every seat is taken: the first tick and the rules
//	Input     client to host  one sample, for a run of ticks
//	Command   client to host  a command, and the earliest tick for it
//	Frame     host to client  the next sealed frame
//	Checksum  host to client  the host's checksum after a tick
//	Desync    client to host  the first tick after which the client's differed
//
// When tick n is due, a peer gives its input for tick n + InputDelay. The host
// seals a tick's frame once it has the input of every player that it waits for,
// with a command for each seat that changed. The frame goes into the log and never
// changes. Every peer, the host too, runs only what is in its copy of the log.
//
// # Layout
//
// An update receives, drives and then sends. The driver (driver.go) is the same on
// every peer: it asks the clock what is due (clock.go), gives the local input
// (input.go), runs frames from the log (log.go) and confirms them (checksum.go).
// Only the two roles (host.go, client.go) know of messages, and only the sealer
// (sealer.go) decides what a frame holds.
package lockstep
