// Package wire is what the transports for real networks share: queues that never
// make the game wait, the goroutines behind them, and one protocol over a byte stream.
//
// Each end reads its stream all the time, whether or not the game polls, so
// heartbeats and goodbyes always get through. Credit bounds the queues in place of
// the stream's own back pressure, which browsers lack: a sender may have
// [transport.MaxQueued] bytes of reliable messages that the other game has not polled.
// A window keeps the queues on the way short: reliable messages wait for it, and
// unreliable ones that find it full are dropped.
package wire

// Protocol names this protocol and its version, for ALPN, for WebSocket's subprotocol and in WebTransport's URL.
const Protocol = "ecsgen.2"
