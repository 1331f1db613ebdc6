package simnet

import (
	"cmp"
	"time"
)

const (
	packetOverhead = 50 // bytes: about the headers of IP, UDP and QUIC
	defaultQueue   = 100 * time.Millisecond
)

// bottleneck is the state of a pipe's limited bandwidth. A packet gets its time of
// leaving when it is sent, and one that goes ahead of others postpones them.
type bottleneck struct {
	idleAt     time.Duration // when all that waits has left
	datagramAt time.Duration // when the unreliable messages among it have
}

// cost returns how long a packet takes to leave if it has the link to itself.
func (p *pipe) cost(size int) time.Duration {
	return time.Duration(size+packetOverhead) * time.Second / time.Duration(p.link.Bandwidth)
}

// queueDatagram returns when an unreliable message leaves, or false if it is dropped.
func (p *pipe) queueDatagram(now time.Duration, size int) (time.Duration, bool) {
	if p.link.Bandwidth == 0 {
		return now, true
	}
	start, cost := max(now, p.datagramAt), p.cost(size)
	if start-now > cmp.Or(p.link.Queue, defaultQueue) {
		return 0, false
	}
	reliableShare := min(cost, max(0, p.idleAt-start))
	p.occupy(start, cost)
	p.datagramAt = start + cost + reliableShare
	return p.datagramAt, true
}

// queuePacket sends a packet right behind the others of m, so that one which was
// lost goes ahead of later messages.
func (p *pipe) queuePacket(now time.Duration, m *message, size int) {
	if p.link.Bandwidth == 0 {
		m.leaves = now
		return
	}
	start, cost := max(now, m.leaves), p.cost(size)
	p.occupy(start, cost)
	m.leaves = start + cost
}

// occupy takes cost of the link's time, sharing it evenly from start on with the
// reliable messages that are still waiting then.
func (p *pipe) occupy(start, cost time.Duration) {
	if p.idleAt > start {
		waiting := p.reliable.items()
		for i := range waiting {
			m := &waiting[i]
			delay := min(cost, max(0, m.leaves-start))
			m.leaves += delay
			m.at += delay
		}
	}
	p.idleAt = max(p.idleAt, start) + cost
}
