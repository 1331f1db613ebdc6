// Package gate turns a transport's connections into seated players and spectators.
// It is the part of a network model that doesn't depend on the model.
//
// A [Client] opens with a Hello of package messages. The [Host] compares its
// protocol, schema fingerprint, asset hash, game version and tick rate with its
// own, and asks [Config.Admit]. It answers with a Welcome that holds a seat
// and the [session.Token] that reclaims it, or disconnects with a reason that names all that
// differs. From then on both ends pass on the model's messages and exchange pings,
// which give their [session.LinkStats], and the host holds each client to its [session.Limits].
//
// The first byte of a message is its kind. Those below [FirstKind] are this
// package's. Neither end reads a clock or waits: the caller polls with the time,
// until no event is left, several times a second at least.
package gate
