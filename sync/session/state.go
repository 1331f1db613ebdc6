package session

import (
	"errors"
	"fmt"
)

// Errors that end a session. Update wraps them with the reason.
var (
	// ErrRefused says that a client was not admitted. If it could not reach the host,
	// the error is also ErrLost.
	ErrRefused = errors.New("session: could not join")
	// ErrModel is an ErrRefused by a host that runs state sync where the client has
	// lockstep, or the reverse. The client's world is untouched, so it may join with the other.
	ErrModel = fmt.Errorf("%w under this network model", ErrRefused)
	// ErrDisconnected says that a client's connection ended before the match did.
	ErrDisconnected = errors.New("session: disconnected")
	// ErrLost is an ErrDisconnected that neither end chose. Joining again with the
	// session's Token may help.
	ErrLost = fmt.Errorf("%w by the network", ErrDisconnected)
	// ErrClosed follows Close.
	ErrClosed = errors.New("session: the session is closed")
)

// State is how far a session has come.
type State uint8

// The states, in order.
const (
	// Connecting is a client that has not been admitted yet.
	Connecting State = iota
	// Waiting is for the other players.
	Waiting
	// Loading is a client that is receiving the host's whole state.
	Loading
	// Running includes stalls, pauses and fast-forwarding.
	Running
	// Ended follows the host's End, Close, an error that ends the session, or lockstep's EndTick.
	Ended
)

func (s State) String() string {
	return name(s, "connecting", "waiting", "loading", "running", "ended")
}

func name[T ~uint8](value T, names ...string) string {
	if int(value) < len(names) {
		return names[value]
	}
	return fmt.Sprint(uint8(value))
}
