package session

import (
	"cmp"
	"fmt"
	"time"

	"github.com/ecsgen/ecsgen/generated/syncdata"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/sync/transport"
)

// A Client asks a host for a seat.
type Client struct {
	transport transport.Transport
	hello     syncdata.HelloMessage
	limits    Limits

	began                time.Time
	seat                 ecs.Seat
	polled, seated, over bool
	// leaving is the reason given to Leave, until Poll has reported it.
	leaving string
}

// NewClient returns a client for a game in world w.
func NewClient(w *ecs.World, t transport.Transport, c Config) (*Client, error) {
	hello, err := newHello(w, c)
	if err != nil {
		return nil, err
	}
	limits, err := c.Limits.withDefaults()
	if err != nil {
		return nil, err
	}
	return &Client{transport: t, hello: hello, limits: limits}, nil
}

// Poll returns the next event, or false if none is waiting. The first call starts
// the handshake's time limit.
func (c *Client) Poll(now time.Time) (Event, bool) {
	if !c.polled {
		c.polled, c.began = true, now
	}
	for !c.over {
		if c.leaving != "" {
			return c.end(c.leaving, false), true
		}
		e, ok := c.transport.Poll()
		switch {
		case !ok && (c.seated || now.Sub(c.began) < c.limits.Handshake):
			return Event{}, false
		case !ok:
			c.Leave(fmt.Sprintf("the host did not answer within %v", c.limits.Handshake))
		case e.Peer != transport.Host:
			c.Leave("this end is joining on a host's transport")
		case e.Kind == transport.Connected:
			if err := c.Send(transport.Reliable, c.hello.AppendBlit([]byte{kindHello})); err != nil {
				// The Disconnected event that follows has the better reason.
				c.transport.Disconnect(transport.Host, err.Error())
			}
		case e.Kind == transport.Disconnected:
			return c.end(e.Reason, e.Lost), true
		case c.seated && isModels(e.Payload):
			return Event{Kind: Message, Seat: c.seat, Delivery: e.Delivery, Payload: e.Payload}, true
		case c.seated:
			c.Leave("the host sent a message of an unknown kind")
		case e.Delivery == transport.Unreliable: // it overtook the welcome
		case c.welcome(e.Payload):
			return Event{Kind: Joined, Seat: c.seat}, true
		default:
			c.Leave("the host's first message is not a welcome")
		}
	}
	return Event{}, false
}

func (c *Client) welcome(payload []byte) bool {
	var m syncdata.WelcomeMessage
	c.seated = len(payload) > 0 && payload[0] == kindWelcome && m.UnmarshalBinary(payload[1:]) == nil && m.Seat < ecs.MaxSeats
	c.seat = ecs.Seat(m.Seat)
	return c.seated
}

func (c *Client) end(reason string, lost bool) Event {
	c.over = true
	kind := Refused
	if c.seated {
		kind = Left
	}
	return Event{Kind: kind, Seat: c.seat, Reason: reason, Lost: lost}
}

// Send queues a message for the host. Errors are the transport's.
func (c *Client) Send(delivery transport.Delivery, payload []byte) error {
	return c.transport.Send(transport.Host, delivery, payload)
}

// Leave disconnects and tells the host why. The next event is the last.
func (c *Client) Leave(reason string) {
	if c.leaving == "" {
		c.leaving = cmp.Or(reason, transport.ReasonClosed)
		c.transport.Disconnect(transport.Host, c.leaving)
	}
}

// Close closes the transport.
func (c *Client) Close() error { return c.transport.Close() }
