// Package transport carries messages between one host and its clients.
//
// [Transport] is all that a session needs from a network. This package implements
// it in memory, with [NewPair], [NewSolo] and [NewHub]. Packages quic, webtransport and
// websocket cross real networks, simnet imitates a bad one, and [Merge] hosts on
// several at once. Package transporttest checks any implementation against the same rules.
package transport

import (
	"errors"
	"fmt"
)

// Transport is one end of a star: a host, connected to any number of clients, or
// a client, connected to [Host] alone. No method waits for the network. Call them
// from one goroutine at a time, unless the implementation allows more.
type Transport interface {
	// Send queues a copy of payload, which may be empty, for a peer whose
	// Connected event has been polled. On an error nothing is queued and the
	// connection stays as it was. The error matches [ErrTooLarge], [ErrQueueFull],
	// [ErrNotConnected] or [ErrClosed], unless the delivery is invalid.
	Send(to Peer, delivery Delivery, payload []byte) error

	// Poll returns the next event, or false if none is waiting. Each peer yields
	// Connected, then its messages, then Disconnected; a client that never reaches
	// its host gets only Disconnected. Peers take turns, so that a flood from one
	// doesn't hold up the others.
	Poll() (Event, bool)

	// Disconnect ends a connection. The peer receives the reliable messages that
	// were already sent, unless it has stopped reading or the network fails, and
	// then the reason, cut to [MaxReason]. This end discards the peer's unread
	// messages and gets a Disconnected event with the same reason. Disconnecting
	// an unknown or departed peer does nothing.
	Disconnect(peer Peer, reason string)

	// Close disconnects every peer with [ReasonClosed] and admits no more. From
	// then on Poll yields nothing and Send fails. Closing again does nothing.
	Close() error
}

// Peer names a connection. A host numbers its clients from 1 and never uses a
// number again, so a client that comes back is a new peer.
type Peer uint64

// Host is a client's only peer.
const Host Peer = 0

// The limits are the same for every transport, so a game that fits them in
// memory fits them on a network.
const (
	// MaxReliable is the size of the largest reliable message, in bytes. Send
	// anything larger, such as a snapshot, in pieces.
	MaxReliable = 256 << 10

	// MaxUnreliable is the size of the largest unreliable message, in bytes. With
	// its headers it fits the 1,200-byte packet that QUIC demands of every path.
	MaxUnreliable = 1100

	// MaxQueued is how many bytes of each delivery an end holds for one peer in
	// one direction, counting a few bytes of framing per message. Beyond it a
	// reliable Send fails with [ErrQueueFull], and an unreliable message is lost.
	MaxQueued = 1 << 20

	// MaxReason is the length of the longest reason for a disconnect, in bytes of UTF-8.
	MaxReason = 512
)

// ReasonClosed is the reason that peers receive when the other end closes.
const ReasonClosed = "the other end closed"

// Errors from Send.
var (
	ErrTooLarge     = errors.New("transport: message is too large")
	ErrQueueFull    = errors.New("transport: the peer is not keeping up; send later or disconnect it")
	ErrNotConnected = errors.New("transport: the peer is not connected")
	ErrClosed       = errors.New("transport: closed")
)

// Delivery is the promise that a message travels under. A message arrives whole
// and unchanged or not at all, and there is no order between the two deliveries.
type Delivery uint8

const (
	// Reliable messages arrive once and in order, for as long as the connection lasts.
	Reliable Delivery = iota
	// Unreliable messages may be lost, repeated or reordered. A transport that has
	// fallen behind drops them, so that those which arrive are recent.
	Unreliable
)

// Check returns the error that Send gives for a payload that d can't carry, or nil.
func (d Delivery) Check(payload []byte) error {
	switch {
	case d > Unreliable:
		return fmt.Errorf("transport: unknown delivery %d; use Reliable or Unreliable", d)
	case d == Reliable && len(payload) > MaxReliable:
		return fmt.Errorf("%w: %d bytes, and a reliable one holds %d", ErrTooLarge, len(payload), MaxReliable)
	case d == Unreliable && len(payload) > MaxUnreliable:
		return fmt.Errorf("%w: %d bytes, and an unreliable one holds %d", ErrTooLarge, len(payload), MaxUnreliable)
	}
	return nil
}

// EventKind tells events apart.
type EventKind uint8

// The kinds of event, in the order in which a peer yields them.
const (
	Connected EventKind = iota + 1
	Message
	Disconnected
)

// Event is something that happened on one connection.
type Event struct {
	Kind EventKind
	Peer Peer

	// Delivery and Payload belong to a Message. The payload stays valid until the
	// next Poll, whatever else is called in between; copy it to keep it.
	Delivery Delivery
	Payload  []byte

	// Reason and Lost belong to Disconnected. Lost says that the network failed and
	// neither end chose to leave, so dialing again may help.
	Reason string
	Lost   bool
}
