package simnet

import (
	"math"
	"math/rand/v2"
	"time"

	"github.com/ecsgen/ecsgen/sync/transport"
)

const (
	never      time.Duration = math.MaxInt64
	packetSize               = 1200
	holdBack                 = 50 * time.Millisecond
)

// pipe is one direction of a connection. It holds a message from Send until Poll.
type pipe struct {
	client     *Client
	link       Link
	source     rand.PCG
	random     *rand.Rand
	traffic    Traffic
	reliable   line // in the order of sending
	unreliable line // in the order of arrival
	retryAt    time.Duration
	bottleneck
	abandoned bool // the receiver has left
}

func (p *pipe) chance(of float64) bool { return of > 0 && p.random.Float64() < of }

func (p *pipe) upTo(d time.Duration) time.Duration {
	return time.Duration(p.random.Int64N(int64(d) + 1))
}

func (p *pipe) delay() time.Duration {
	return max(0, p.link.Latency-p.link.Jitter+p.upTo(2*p.link.Jitter))
}

// transmit reports whether a packet gets through.
func (p *pipe) transmit(size int) bool {
	p.traffic.Packets++
	p.traffic.Bytes += int64(size)
	if p.client.partitioned || p.chance(p.link.Loss) {
		p.traffic.Lost++
		return false
	}
	return true
}

func (p *pipe) sendUnreliable(now time.Duration, payload []byte) {
	if p.link.Stream {
		if p.reliable.fits(payload) {
			p.sendInOrder(now, message{kind: transport.Message, delivery: transport.Unreliable}, payload)
		}
		return
	}
	if !p.transmit(len(payload)) || p.abandoned {
		return
	}
	leaves, ok := p.queueDatagram(now, len(payload))
	if !ok {
		p.traffic.Lost++
		return
	}
	copies := 1
	if p.chance(p.link.Duplicate) {
		copies++
	}
	for ; copies > 0 && p.unreliable.fits(payload); copies-- {
		at := leaves + p.delay()
		if p.chance(p.link.Reorder) {
			at += p.upTo(p.link.Latency + holdBack)
		}
		p.unreliable.insert(message{kind: transport.Message, delivery: transport.Unreliable, at: at, payload: p.client.network.buffers.clone(payload)})
	}
}

func (p *pipe) sendReliable(now time.Duration, kind transport.EventKind, payload []byte) {
	p.sendInOrder(now, message{kind: kind, delivery: transport.Reliable}, payload)
}

func (p *pipe) sendInOrder(now time.Duration, m message, payload []byte) {
	m.missing, m.payload = max(1, len(payload)), p.client.network.buffers.clone(payload)
	m.leaves = p.idleAt
	p.attempt(now, &m)
	if !p.abandoned {
		p.reliable.push(m)
	}
}

// attempt sends the packets of m that have not got through yet.
func (p *pipe) attempt(now time.Duration, m *message) {
	for left := m.missing; left > 0; left -= packetSize {
		size := min(left, packetSize)
		if p.transmit(min(size, len(m.payload))) {
			m.missing -= size
			p.queuePacket(now, m, size)
			m.at = max(m.at, m.leaves+p.delay())
		}
	}
	if m.missing > 0 {
		m.retryAt = now + p.client.retryDelay()
		p.retryAt = min(p.retryAt, m.retryAt)
	}
}

// retry makes each attempt that is due by then, at its own time, so that the
// outcome doesn't depend on the size of the clock's steps.
func (p *pipe) retry(until time.Duration) {
	for p.retryAt <= until {
		now, items := p.retryAt, p.reliable.items()
		p.retryAt = never
		for i := range items {
			switch m := &items[i]; {
			case m.missing == 0:
			case m.retryAt == now:
				p.attempt(now, m)
			default:
				p.retryAt = min(p.retryAt, m.retryAt)
			}
		}
	}
}

func (p *pipe) abandon() {
	p.reliable, p.unreliable, p.abandoned = line{}, line{}, true
}
