// Package transporttest checks that an implementation keeps the promises of
// [transport.Transport]. Call [Run] from one of its tests.
package transporttest

import (
	"bytes"
	"errors"
	"testing"

	"github.com/ecsgen/ecsgen/sync/transport"
)

// Network is a listening host and the means to reach it. It may delay, lose,
// repeat and reorder packets, but must not cut connections.
type Network struct {
	Host transport.Transport

	// Dial returns a new client, which may still be connecting.
	Dial func() transport.Transport

	// Wait lets about a millisecond pass, of real or virtual time. It may be nil
	// if messages arrive at once.
	Wait func()
}

// Run checks each rule in a subtest, on a fresh network from listen. It uses the
// transports from one goroutine, and closes them.
func Run(t *testing.T, listen func(t *testing.T) Network) {
	for _, rule := range rules {
		t.Run(rule.name, func(t *testing.T) {
			s := &star{t: t, network: listen(t)}
			s.host = s.watch(s.network.Host)
			rule.check(s)
		})
	}
}

// patience is how many waits anything may take.
const patience = 30_000

// star is the network under test.
type star struct {
	t       *testing.T
	network Network
	host    *end
	ends    []*end
}

// end is a transport and everything that it has yielded.
type end struct {
	transport.Transport
	deaf    bool // not polled
	peers   []transport.Peer
	history map[transport.Peer]*history
}

type history struct {
	messages [2][][]byte // by delivery
	ending   *transport.Event
}

func (s *star) watch(tr transport.Transport) *end {
	e := &end{Transport: tr, history: map[transport.Peer]*history{}}
	s.ends = append(s.ends, e)
	s.t.Cleanup(func() { s.must(tr.Close()) })
	return e
}

func (s *star) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func (s *star) refused(err, want error) {
	s.t.Helper()
	if !errors.Is(err, want) {
		s.t.Fatalf("Send returned %v, want %v", err, want)
	}
}

// step lets time pass, and polls every end that is reading.
func (s *star) step() {
	if s.network.Wait != nil {
		s.network.Wait()
	}
	for _, e := range s.ends {
		for !e.deaf {
			event, ok := e.Poll()
			if !ok {
				break
			}
			s.record(e, event)
		}
	}
}

// settle gives whatever is in flight a fair chance to arrive.
func (s *star) settle() {
	for range 500 {
		s.step()
	}
}

// record holds every event of every rule to the order that Poll promises.
func (s *star) record(e *end, event transport.Event) {
	h := e.history[event.Peer]
	switch {
	case (e == s.host) == (event.Peer == transport.Host):
		s.t.Fatalf("event from peer %d: a client's peer is Host, and a host's never is", event.Peer)
	case event.Kind == transport.Connected && h == nil:
		e.history[event.Peer], e.peers = &history{}, append(e.peers, event.Peer)
	case event.Kind == transport.Message && h != nil && h.ending == nil:
		h.messages[event.Delivery] = append(h.messages[event.Delivery], bytes.Clone(event.Payload))
	case event.Kind == transport.Disconnected && h != nil && h.ending == nil:
		h.ending = &event
	default:
		s.t.Fatalf("event of kind %d from peer %d is out of order (reason %q)", event.Kind, event.Peer, event.Reason)
	}
}

func (s *star) until(what string, done func() bool) {
	s.t.Helper()
	for range patience {
		if done() {
			return
		}
		s.step()
	}
	s.t.Fatalf("gave up waiting for %s", what)
}

// route is one direction of a connection.
type route struct {
	*star
	from, to           *end
	receiver, sender   transport.Peer // as each is known to the other
	returned, received *history       // at from, and at to
}

// connect dials a client, and returns the route from the host to it.
func (s *star) connect() route {
	s.t.Helper()
	before := len(s.host.peers)
	client := s.watch(s.network.Dial())
	s.until("Connected at both ends", func() bool { return len(client.peers) > 0 && len(s.host.peers) > before })
	peer := s.host.peers[before]
	return route{s, s.host, client, peer, transport.Host, s.host.history[peer], client.history[transport.Host]}
}

func (r route) reverse() route {
	return route{r.star, r.to, r.from, r.sender, r.receiver, r.received, r.returned}
}

func (r route) send(delivery transport.Delivery, payload []byte) error {
	return r.from.Send(r.receiver, delivery, payload)
}

// deliver sends reliably, waiting whenever the queue is full.
func (r route) deliver(payloads ...[]byte) {
	r.t.Helper()
	for _, payload := range payloads {
		r.until("room in the queue", func() bool {
			err := r.send(transport.Reliable, payload)
			if err != nil {
				r.refused(err, transport.ErrQueueFull)
			}
			return err == nil
		})
	}
}

// expect checks all the reliable messages that arrived since it was last called.
func (r route) expect(want ...[]byte) {
	r.t.Helper()
	got := &r.received.messages[transport.Reliable]
	r.until("reliable messages", func() bool { return len(*got) >= len(want) })
	for i, payload := range *got {
		if i >= len(want) || !bytes.Equal(payload, want[i]) {
			r.t.Fatalf("reliable message %d, of %d bytes, is not the one that was sent", i, len(payload))
		}
	}
	*got = nil
}

// expectEnd checks that the receiver is told of a deliberate disconnect.
func (r route) expectEnd(reason string) {
	r.t.Helper()
	r.until("Disconnected", func() bool { return r.received.ending != nil })
	if got := r.received.ending; got.Reason != reason || got.Lost {
		r.t.Fatalf("disconnected with reason %q and Lost %v, want %q and false", got.Reason, got.Lost, reason)
	}
	r.refused(r.reverse().send(transport.Reliable, nil), transport.ErrNotConnected)
}
