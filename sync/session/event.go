package session

import (
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/sync/transport"
)

// NoSeat is the seat of a spectator.
const NoSeat = ecs.Host

// Kind tells events apart.
type Kind uint8

// A client yields Joined, its messages and then Left, or else Refused alone.
const (
	Joined Kind = iota + 1
	Message
	Left
	Refused
	// Expired tells a host that the player of a Lost seat did not come back within
	// Limits.Reconnect. The seat is free again. The event has no Peer.
	Expired
)

// An Event is something that happened to one client. Its own end and the host
// both see it.
type Event struct {
	Kind Kind
	Peer transport.Peer
	// Seat is the client's, or NoSeat.
	Seat ecs.Seat

	// Reclaimed belongs to Joined, and says that the client came back with its token.
	// A host has had the Left event of the earlier connection.
	Reclaimed bool

	// Delivery and Payload belong to a Message. The payload starts with a kind of
	// at least FirstKind, and is valid until the next Poll.
	Delivery transport.Delivery
	Payload  []byte

	// Reason and Lost belong to Left and Refused. Lost says that neither end chose to
	// leave. The host then keeps the seat, for its token to reclaim.
	Reason string
	Lost   bool
}
