package peer

import (
	"errors"
	"fmt"

	"github.com/ecsgen/ecsgen/runtime/blit"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/sync/internal/gate"
	"github.com/ecsgen/ecsgen/sync/internal/messages"
	"github.com/ecsgen/ecsgen/sync/session"
	"github.com/ecsgen/ecsgen/sync/transport"
)

// A Client is the end of a connection to the host.
type Client struct {
	Net *gate.Client
	// Lost is why the connection ended. The model fails with it once it has used what it received.
	Lost error

	p     *Peer
	model ClientModel
	// ready is what the host was last told.
	ready bool
	// sent is the cost of all its commands, and settled of those that are in a frame or were rejected.
	sent, settled uint64
}

// A ClientModel is what a Client needs of its network model.
type ClientModel interface {
	Model
	// Handle takes a message of the model's. An error ends the connection.
	Handle(e gate.Event) error
	// Export may rewrite in place the bytes of a valid command that the game has just sent.
	Export(id ecs.CommandID, wire []byte)
}

// Dial makes p a client. longest bounds a message of the model's from the host.
func (p *Peer) Dial(t transport.Transport, m ClientModel, longest int) error {
	net, err := gate.NewClient(p.World, t, gate.Config{Config: p.Config, Protocol: p.options.Protocol, Longest: longest})
	if err != nil {
		return err
	}
	p.Client, p.model = &Client{Net: net, p: p, model: m}, m
	return nil
}

// Receive handles all that has arrived.
func (c *Client) Receive() {
	p, now := c.p, c.p.callerNow
	if ready := !p.player.unready; c.Net.SetReady(ready) {
		c.ready = ready
	}
	for e, ok := c.Net.Poll(now); ok; e, ok = c.Net.Poll(now) {
		switch e.Kind {
		case gate.Joined:
			p.State, p.Seat = session.Waiting, e.Seat
		case gate.Message:
			if err := c.handle(e); err != nil {
				c.Net.Leave("the host sent a bad message: " + err.Error())
			}
		default:
			c.Lost, p.Pace.Paused = e.Err(), false
		}
	}
	if p.State == session.Waiting && c.ready == p.player.unready && p.Seat != session.NoSeat {
		c.ready = !c.ready
		c.Tell(Encode(&p.buffer, KindReady, messages.Ready{Ready: c.ready}, nil))
	}
}

func (c *Client) handle(e gate.Event) error {
	p, r := c.p, blit.NewReader(e.Payload[1:])
	switch kind := e.Payload[0]; {
	case kind >= FirstKind || e.Delivery == transport.Unreliable:
		return c.model.Handle(e)
	case kind == KindPace:
		var m messages.Pace
		if m.ReadBlit(&r); r.Err() == nil && (m.Speed == 0 || m.Speed > maxSpeed*normalSpeed || m.Slowdown > MostSlowdown || m.PauseTick > MaxTick) {
			return fmt.Errorf("the pace %+v breaks the rules", m)
		} else if r.Err() == nil {
			p.Pace, p.Clock.speed = m, int64(m.Speed)
		}
	case kind == KindSettled:
		var m messages.Settled
		m.ReadBlit(&r)
		c.settled = max(c.settled, min(m.Cost, c.sent))
	case kind == KindRejection:
		var m messages.Rejection
		if m.ReadBlit(&r); r.Err() == nil {
			p.tellRejection(ecs.CommandID(m.Command), m.Reason.String())
		}
	default:
		return fmt.Errorf("kind %d is unexpected", kind)
	}
	return r.Finish()
}

// Tell sends what can't be sent later. It leaves the end of a connection to arrive as an
// event, with its reason.
func (c *Client) Tell(message []byte) {
	if err := c.Net.Send(transport.Reliable, message); errors.Is(err, transport.ErrQueueFull) {
		c.Net.Lose("the host stopped reading")
	} else if errors.Is(err, transport.ErrClosed) {
		c.Net.Leave("the transport was closed")
	}
}

// Offer sends a message that can be dropped or tried again, and reports whether it went.
func (c *Client) Offer(delivery transport.Delivery, message []byte) bool {
	return (delivery == transport.Unreliable || c.Net.Backlog() == 0) && c.Net.Send(delivery, message) == nil
}
