package gate

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/sync/internal/messages"
	"github.com/ecsgen/ecsgen/sync/session"
	"github.com/ecsgen/ecsgen/sync/transport"
)

// A Client asks a host for a seat, or to watch.
type Client struct {
	link   link
	hello  messages.Hello
	limits session.Limits
	watch  Stopwatch

	seat           ecs.Seat
	token          session.Token
	admitted, over bool
	// unanswered says that the handshake ran out of time.
	unanswered bool
	// leaving is the reason given to Leave, until Poll has reported it.
	leaving string
	// reliable counts the bytes of the reliable messages that have arrived.
	reliable uint64
}

// NewClient returns a client for a game in world w.
func NewClient(w *ecs.World, t transport.Transport, c Config) (*Client, error) {
	if c.Spectate && c.Token != (session.Token{}) {
		return nil, errors.New("session: a spectator has no seat to reclaim: set Spectate or Token, not both")
	}
	hello, err := newHello(w, c)
	if err != nil {
		return nil, err
	}
	limits, err := withDefaults(c.Limits)
	if err != nil {
		return nil, err
	}
	return &Client{link: link{transport: t, peer: transport.Host, piece: clientPiece, longest: c.Longest}, hello: hello, limits: limits, seat: session.NoSeat, token: c.Token}, nil
}

// Token returns what reclaims the client's seat. Before Joined it is Config.Token, and for
// a spectator zero.
func (c *Client) Token() session.Token { return c.token }

// SetReady has the hello say whether the player is ready. It reports whether that is still to be sent.
func (c *Client) SetReady(ready bool) bool {
	if c.link.stats.BytesSent == 0 {
		c.hello.Ready = ready
	}
	return c.link.stats.BytesSent == 0
}

// Stats describes the connection to the host.
func (c *Client) Stats() session.LinkStats { return c.link.stats }

// ReliableBytes grows with each reliable message that arrives, and with each piece of a long one.
func (c *Client) ReliableBytes() uint64 { return c.reliable }

// Poll returns the next event, or false if none is waiting. The first call starts
// the handshake's time limit.
func (c *Client) Poll(now time.Time) (Event, bool) {
	c.watch.Set(now)
	for !c.over {
		if c.leaving != "" {
			return c.end(c.leaving, c.unanswered), true
		}
		switch e, ok := c.link.transport.Poll(); {
		case !ok:
			if c.tend(); c.leaving == "" {
				return Event{}, false
			}
		case e.Peer != transport.Host:
			c.Leave("this end is joining on a host's transport")
		case e.Kind == transport.Connected:
			if err := c.Send(transport.Reliable, c.hello.AppendBlit([]byte{kindHello})); err != nil {
				// The Disconnected event that follows has the better reason.
				c.link.transport.Disconnect(transport.Host, err.Error())
			}
		case e.Kind == transport.Disconnected:
			return c.end(e.Reason, e.Lost), true
		default:
			if event, ok := c.receive(e); ok {
				return event, true
			}
		}
	}
	return Event{}, false
}

// tend does what only time calls for.
func (c *Client) tend() {
	switch awake := c.watch.awake; {
	case !c.admitted && awake >= c.limits.Handshake:
		c.unanswered = true
		c.Leave(fmt.Sprintf("the host did not answer within %v", c.limits.Handshake))
	case !c.admitted:
	case awake-c.link.heard >= c.limits.Idle:
		c.Lose(reasonIdle)
	default:
		c.link.ping(c.watch.now)
		c.link.flush(c.watch.now)
	}
}

func (c *Client) receive(e transport.Event) (Event, bool) {
	c.link.hear(c.watch.awake, e.Payload)
	if e.Delivery == transport.Reliable {
		c.reliable += uint64(len(e.Payload))
	}
	switch {
	case !c.admitted && e.Delivery == transport.Unreliable: // it overtook the welcome
	case !c.admitted:
		return c.welcome(e.Payload)
	default:
		message, err := c.link.take(c.watch.now, e)
		if err != nil {
			c.Leave("the host sent " + err.Error())
		} else if message != nil {
			return Event{Kind: Message, Seat: c.seat, Delivery: e.Delivery, Payload: message}, true
		}
	}
	return Event{}, false
}

func (c *Client) welcome(payload []byte) (Event, bool) {
	var m messages.Welcome
	ok := len(payload) > 0 && payload[0] == kindWelcome && m.UnmarshalBinary(payload[1:]) == nil
	if seat := ecs.Seat(m.Seat); !ok || c.hello.Spectate && seat != session.NoSeat || !c.hello.Spectate && seat >= ecs.MaxSeats {
		c.Leave("the host's first message is not a welcome")
		return Event{}, false
	}
	c.admitted, c.seat, c.token = true, ecs.Seat(m.Seat), m.Token
	c.link.rate = max(int64(m.BytesPerSecond)/2, 1)
	return Event{Kind: Joined, Seat: c.seat, Reclaimed: m.Reclaimed}, true
}

func (c *Client) end(reason string, lost bool) Event {
	c.over = true
	kind := Refused
	if c.admitted {
		kind = Left
	}
	return Event{Kind: kind, Seat: c.seat, Reason: reason, Lost: isLost(lost, reason)}
}

// Send queues a message for the host. A reliable one may have any size. Errors are the transport's.
func (c *Client) Send(delivery transport.Delivery, payload []byte) error {
	return c.link.send(delivery, payload)
}

// Backlog returns the bytes of reliable messages that the transport has yet to take.
func (c *Client) Backlog() int { return c.link.waiting.Len() }

// Leave gives up the seat, disconnects and tells the host why. The next event is the last.
func (c *Client) Leave(reason string) {
	if c.leaving == "" {
		c.leaving = cmp.Or(reason, transport.ReasonClosed)
		c.link.transport.Disconnect(transport.Host, c.leaving)
	}
}

// Lose is Leave for what is the network's fault. Both ends count the connection as lost, so the seat is kept.
func (c *Client) Lose(reason string) { c.Leave(lostPrefix + reason) }

// Close closes the transport.
func (c *Client) Close() error {
	c.link.flush(c.watch.now + time.Second) // which is as much as the host takes in a burst
	return c.link.transport.Close()
}
