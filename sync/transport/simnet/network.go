// Package simnet is a bad network on virtual time, for tests.
//
// A [Network] has one host and any number of clients. Time passes only in
// [Network.Advance], and every chance comes from the seed, so the same calls give
// the same events on every machine. Each direction of each connection has its own
// [Link] and its own random stream: one client's traffic never changes another's luck.
//
// Reliable messages meet the same loss as unreliable ones. A lost packet is sent
// again a round trip later, and the messages behind it wait.
//
// Use a network and all its ends from one goroutine. Once its buffers have grown to
// fit the traffic, it allocates only to connect.
package simnet

import (
	"math/rand/v2"
	"slices"
	"time"

	"github.com/ecsgen/ecsgen/sync/transport"
)

// Network is a host, its clients and their clock.
type Network struct {
	// Timeout is how long a connection outlives a partition, or a link that loses
	// everything. Then both ends get Disconnected with Lost set. [New] makes it
	// 10 seconds; zero means forever.
	Timeout time.Duration

	seed     uint64
	link     Link
	now      time.Duration
	host     end
	clients  []*Client // those that time can still affect
	lastPeer transport.Peer
	buffers  pool
}

// New returns a network whose clients start with link in both directions.
func New(seed uint64, link Link) *Network {
	link.check()
	n := &Network{Timeout: 10 * time.Second, seed: seed, link: link}
	n.host.network = n
	return n
}

// Host returns the host's end.
func (n *Network) Host() transport.Transport { return hostEnd{&n.host} }

// Now returns the virtual time, which starts at the Unix epoch.
func (n *Network) Now() time.Time { return time.Unix(0, int64(n.now)) }

// Advance lets time pass.
func (n *Network) Advance(d time.Duration) {
	if d < 0 {
		panic("simnet: Advance needs a duration that isn't negative")
	}
	n.now += d
	n.clients = slices.DeleteFunc(n.clients, func(c *Client) bool { return !c.advance() })
}

// SetLink changes both directions of every connection, and of those to come.
// A Loss of 1 makes the host vanish.
func (n *Network) SetLink(link Link) {
	link.check()
	n.link = link
	for _, c := range n.clients {
		c.SetLink(link, link)
	}
}

// Dial returns a new client. The host gets Connected after one trip and the client
// after two, or later if packets are lost.
func (n *Network) Dial() *Client {
	n.lastPeer++
	c := &Client{end: end{network: n}, darkSince: never}
	for i, p := range []*pipe{&c.up, &c.down} {
		p.client, p.retryAt = c, never
		p.reliable.messages = make([]message, 0, 256) // so that a run of bad luck seldom allocates
		p.unreliable.messages = make([]message, 0, 64)
		p.source.Seed(n.seed, uint64(n.lastPeer)<<1|uint64(i))
		p.random = rand.New(&p.source)
	}
	c.near = side{peer: transport.Host, in: &c.down, out: &c.up}
	c.far = side{peer: n.lastPeer, in: &c.up, out: &c.down}
	c.sides = []*side{&c.near}
	c.SetLink(n.link, n.link)
	c.up.sendReliable(n.now, transport.Connected, nil)
	if c.advance() {
		n.clients = append(n.clients, c)
	}
	return c
}
