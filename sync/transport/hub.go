package transport

import "sync"

// Hub is a host in memory, which any number of clients can dial at any time.
//
// Messages arrive at once and in order, and only a full queue loses an unreliable
// one. A hub and its clients may be used from any goroutines, though each end's
// events need a single reader. Once their queues have grown to fit the traffic,
// they allocate only to connect.
type Hub struct {
	endpoint
	lastPeer Peer
}

// NewHub returns a host without clients.
func NewHub() *Hub {
	return &Hub{endpoint: endpoint{mu: new(sync.Mutex), links: map[Peer]*link{}}}
}

// NewPair returns a hub and its one client, which is peer 1.
func NewPair() (host, client Transport) {
	hub := NewHub()
	return hub, hub.Dial()
}

// NewSolo returns a host that nobody can dial, for playing alone. An inspector can pause a session on it.
func NewSolo() Transport { return solo{&NewHub().endpoint} }

type solo struct{ *endpoint }

// Solo tells a session that no other peer will ever wait for it.
func (solo) Solo() {}

// Dial returns a new client. Both ends get a Connected event, unless the hub has
// closed: then the client gets only Disconnected.
func (h *Hub) Dial() Transport {
	h.mu.Lock()
	defer h.mu.Unlock()
	client := &endpoint{mu: h.mu, links: map[Peer]*link{}}
	toHost := client.open(Host)
	if h.closed {
		toHost.announced = true
		toHost.end(ReasonClosed)
		return client
	}
	h.lastPeer++
	toClient := h.open(h.lastPeer)
	toHost.remote, toClient.remote = toClient, toHost
	return client
}
