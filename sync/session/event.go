package session

import (
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/sync/transport"
)

// Kind tells events apart.
type Kind uint8

// A client yields Joined, its messages and then Left, or else Refused alone.
const (
	Joined Kind = iota + 1
	Message
	Left
	Refused
)

// An Event is something that happened to one client. Its own end and the host
// both see it.
type Event struct {
	Kind Kind
	Peer transport.Peer
	// Seat is the client's. It means nothing for Refused.
	Seat ecs.Seat

	// Delivery and Payload belong to a Message. The payload starts with a kind of
	// at least FirstKind, and is valid until the next Poll.
	Delivery transport.Delivery
	Payload  []byte

	// Reason and Lost belong to Left and Refused. Lost says that the network
	// failed, and neither end chose to leave.
	Reason string
	Lost   bool
}
