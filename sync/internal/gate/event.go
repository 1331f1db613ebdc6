package gate

import (
	"fmt"
	"strings"

	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/sync/session"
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
	// A host has had the Left event of the seat's earlier connection. Ready is a player's first word on that.
	Reclaimed, Ready bool

	// Delivery and Payload belong to a Message. The payload starts with a kind of
	// at least FirstKind, and is valid until the next Poll.
	Delivery transport.Delivery
	Payload  []byte

	// Reason and Lost belong to Left and Refused. Lost says that neither end chose to
	// leave. The host then keeps the seat, for its token to reclaim.
	Reason string
	Lost   bool
}

// lostPrefix makes a disconnect count as lost on both ends, so it is part of the protocol.
const lostPrefix = "the connection was lost: "

const reasonIdle = "it was silent for too long"

func isLost(byTransport bool, reason string) bool {
	return byTransport || strings.HasPrefix(reason, lostPrefix)
}

// Err returns the error that ends a client's session after its Left or Refused.
func (e Event) Err() error {
	switch {
	case e.Kind == Refused && e.Lost:
		return unreachableError{fmt.Errorf("%w: %s", session.ErrRefused, e.Reason)}
	case e.Kind == Refused && strings.HasPrefix(e.Reason, otherModel):
		return fmt.Errorf("%w: %s", session.ErrModel, e.Reason)
	case e.Kind == Refused:
		return fmt.Errorf("%w: %s", session.ErrRefused, e.Reason)
	case e.Lost:
		return fmt.Errorf("%w: %s", session.ErrLost, e.Reason)
	}
	return fmt.Errorf("%w: %s", session.ErrDisconnected, e.Reason)
}

// An unreachableError is an ErrRefused that is the network's doing, and so also ErrLost.
type unreachableError struct{ error }

func (e unreachableError) Unwrap() []error { return []error{e.error, session.ErrLost} }
