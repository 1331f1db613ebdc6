// Package session turns a transport's connections into seated players. It is the
// part of a network model that doesn't depend on the model: games use package
// lockstep, which is built on it.
//
// A [Client] opens with a HelloMessage of package syncdata. The [Host] compares its
// protocol, schema fingerprint, asset hash, game version and tick rate with its
// own. It answers with a WelcomeMessage that holds a seat, or disconnects with a
// reason that names all that differs. From then on both ends pass on the model's
// messages, and the host holds each client to its [Limits].
//
// The first byte of a message is its kind. Those below [FirstKind] are this
// package's. Neither end reads a clock or waits: the caller polls with the time.
package session
