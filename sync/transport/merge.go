package transport

import (
	"context"
	"errors"
	"slices"
)

// Merge returns one host with the clients of all the given hosts, such as native
// players over QUIC and browsers over WebSocket. It numbers the peers anew, with
// gaps, and closing it closes them all. Send and poll only through the result.
func Merge(hosts ...Transport) Transport {
	if len(hosts) == 0 || slices.Contains(hosts, nil) {
		panic("transport: Merge needs at least one host, and none may be nil")
	}
	return &merged{hosts: slices.Clone(hosts)}
}

// merged deals out peer numbers like cards: of n hosts, the first has 1, 1+n, 1+2n and so on.
type merged struct {
	hosts []Transport
	turn  int // the host that Poll tries first
}

func (m *merged) route(peer Peer) (Transport, Peer) {
	if peer == Host {
		return m.hosts[0], Host
	}
	n := Peer(len(m.hosts))
	return m.hosts[(peer-1)%n], (peer-1)/n + 1
}

// Send implements [Transport].
func (m *merged) Send(to Peer, delivery Delivery, payload []byte) error {
	host, peer := m.route(to)
	return host.Send(peer, delivery, payload)
}

// Poll implements [Transport].
func (m *merged) Poll() (Event, bool) {
	for range m.hosts {
		i := m.turn
		m.turn = (i + 1) % len(m.hosts)
		if event, ok := m.hosts[i].Poll(); ok {
			if event.Peer == Host {
				panic("transport: Merge was given a client; it takes only hosts")
			}
			event.Peer = (event.Peer-1)*Peer(len(m.hosts)) + Peer(i) + 1
			return event, true
		}
	}
	return Event{}, false
}

// Disconnect implements [Transport].
func (m *merged) Disconnect(peer Peer, reason string) {
	host, peer := m.route(peer)
	host.Disconnect(peer, reason)
}

// Close implements [Transport].
func (m *merged) Close() error {
	var err error
	for _, host := range m.hosts {
		err = errors.Join(err, host.Close())
	}
	return err
}

// Shutdown is for [Shutdown].
func (m *merged) Shutdown(ctx context.Context) error {
	err := m.Close() // first, so that the hosts say goodbye at the same time
	for _, host := range m.hosts {
		err = errors.Join(err, Shutdown(ctx, host))
	}
	return err
}
