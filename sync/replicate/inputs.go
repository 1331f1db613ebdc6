package replicate

import (
	"github.com/ecsgen/ecsgen/runtime/blit"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/sync/internal/peer"
)

// inputs are a player's, by number. The host runs one a tick, so a client gains nothing by sending faster.
type inputs struct {
	slots [inputWindow]inputSlot
	// next is the first that has not run, and end the first that has not arrived.
	next, end uint64
	last      []byte
	// starved counts the ticks since one ran. least is the shortest that the queue was in the last ticks.
	starved, least, ticks uint64
}

type inputSlot struct {
	// after is 1 more than its number, so the zero slot is empty.
	after uint64
	wire  []byte
}

// spareInputs is how many inputs may always be waiting, as a cushion against jitter.
const spareInputs = 2

func (q *inputs) put(number uint64, wire []byte) {
	q.end = max(q.end, number+1)
	q.next = max(q.next, q.end-min(q.end, inputWindow))
	if slot := &q.slots[number%inputWindow]; number >= q.next && slot.after != number+1 {
		*slot = inputSlot{number + 1, append(slot.wire[:0], wire...)}
	}
}

// take returns the input for a tick. The last one stands in for one that is lost, and
// for a quarter of a second for those that are late.
func (q *inputs) take(rate uint64) []byte {
	q.least = min(q.least, q.end-q.next)
	if q.ticks++; q.ticks >= rate { // a queue that never ran low is only latency
		q.next += q.least - min(q.least, 1+spareInputs)
		q.ticks, q.least = 0, inputWindow
	}
	if q.next == q.end {
		if q.starved++; q.starved > rate/4 {
			return nil
		}
		return q.last
	}
	if slot := &q.slots[q.next%inputWindow]; slot.after == q.next+1 {
		q.last = append(q.last[:0], slot.wire...)
	}
	q.next, q.starved = q.next+1, 0
	return q.last
}

// takeInput reads a kindInput, and changes nothing unless all of it is good.
func (h *host) takeInput(r *remote, payload []byte) bool {
	reader := blit.NewReader(payload)
	newest, missing, first := reader.Uvarint(), reader.Uvarint(), reader.Uvarint()
	var wires [inputWindow][]byte
	n := 0
	for ; reader.Err() == nil && reader.Len() > 0; n++ {
		size := reader.Uvarint()
		if n == len(wires) || size > peer.MaxInput || n == 0 && size == 0 || r.Seat == ecs.Host {
			return false
		}
		if size == 0 {
			wires[n] = wires[n-1]
		} else if wires[n] = reader.Bytes(int(size)); h.world.CheckInput(wires[n]) != nil {
			return false
		}
	}
	if reader.Err() != nil || newest > r.flights.End() || first > maxCounter {
		return false
	}
	for i, wire := range wires[:n] {
		r.inputs.put(first+uint64(i), wire)
	}
	for back := min(newest, 64); back > 0; back-- {
		if missing>>(back-1)&1 == 0 {
			r.acknowledge(newest-back, h.tick)
		}
	}
	return true
}
