package simnet

import (
	"time"

	"github.com/ecsgen/ecsgen/sync/transport"
)

// Client is a client's [transport.Transport], and the controls of its connection.
type Client struct {
	end
	near, far   side // at the client, and at the host
	up, down    pipe
	accepted    bool // its first packet has reached the host
	partitioned bool
	darkSince   time.Duration // when a direction stopped passing packets, or never
}

// Peer returns the number by which the host knows this client.
func (c *Client) Peer() transport.Peer { return c.far.peer }

// Traffic returns what has been sent to the host (up) and from it (down).
func (c *Client) Traffic() (up, down Traffic) { return c.up.traffic, c.down.traffic }

// SetLink changes the link to the host (up) and from it (down). Packets that are
// under way arrive as they would have.
func (c *Client) SetLink(up, down Link) {
	up.check()
	down.check()
	c.up.link, c.down.link = up, down
	c.noteDarkness()
}

// Partition loses every packet in both directions until [Client.Heal]. For one
// direction, set its Loss to 1.
func (c *Client) Partition() {
	c.partitioned = true
	c.noteDarkness()
}

// Heal ends a partition. Reliable messages resume, unless [Network.Timeout] has passed.
func (c *Client) Heal() {
	c.partitioned = c.closed && c.partitioned
	c.noteDarkness()
}

// Vanish closes the client without a word, as if its machine had lost power. The
// host learns of it after [Network.Timeout].
func (c *Client) Vanish() {
	c.Partition()
	c.shut()
}

func (c *Client) noteDarkness() {
	if c.partitioned || c.up.link.Loss == 1 || c.down.link.Loss == 1 {
		c.darkSince = min(c.darkSince, c.network.now)
	} else {
		c.darkSince = never
	}
}

// retryDelay is how long a sender takes to miss an acknowledgement.
func (c *Client) retryDelay() time.Duration {
	return c.up.link.Latency + c.up.link.Jitter + c.down.link.Latency + c.down.link.Jitter + 10*time.Millisecond
}

// advance catches up with the clock, and reports whether it must be called again.
func (c *Client) advance() bool {
	n := c.network
	until, timedOut := n.now, n.Timeout > 0 && n.now-c.darkSince >= n.Timeout
	if timedOut {
		until = c.darkSince + n.Timeout
	}
	c.up.retry(until)
	if !c.accepted && c.up.reliable.ready(until) {
		c.accept(c.up.reliable.items()[0].at)
	}
	c.down.retry(until)
	if timedOut {
		c.near.lose(until)
		c.far.lose(until)
		return false
	}
	ended := c.near.ending != nil || c.far.ending != nil
	return !ended || !c.accepted || c.up.retryAt != never || c.down.retryAt != never
}

func (c *Client) accept(at time.Duration) {
	c.accepted = true
	host := &c.network.host
	if host.closed {
		c.far.hangUp(at, transport.ReasonClosed)
		return
	}
	host.sides = append(host.sides, &c.far)
	c.down.sendReliable(at, transport.Connected, nil)
}
