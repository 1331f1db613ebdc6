package replicate

import (
	"encoding/binary"
	"slices"
	"time"

	"github.com/ecsgen/ecsgen/runtime/blit"
	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/sync/internal/peer"
)

// An inputRing holds up to maxInputs inputs by their numbers.
type inputRing struct {
	sizes [maxInputs]uint16
	wires []byte
}

// at returns an input, which is empty if there is none.
func (r *inputRing) at(number uint64) []byte {
	slot := int(number % maxInputs)
	start := slot * (len(r.wires) / maxInputs)
	return r.wires[start : start+int(r.sizes[slot])]
}

// set copies a checked input. An empty one frees its slot.
func (r *inputRing) set(schema *desc.Schema, number uint64, wire []byte) {
	if r.wires == nil {
		r.wires = make([]byte, maxInputs*schema.Input.Type.MaxWire)
	}
	r.sizes[number%maxInputs] = uint16(len(wire))
	copy(r.at(number), wire)
}

// An inputQueue holds a player's inputs on the host, which runs them in order. It runs one a
// tick, so a client gains nothing by sending faster.
type inputQueue struct {
	ring inputRing
	// next is the first that has not run, and missing the first that has not arrived.
	next, missing uint64
	// last is the one that ran last, and starved counts the ticks since.
	last    []byte
	starved uint64
	// skipped is how many ticks the client says that it has given no input.
	skipped uint64
}

const (
	// standInTime is how long a player's last input is repeated while its next is late.
	standInTime = time.Second / 4
	// longestQueue is how long an input may have to wait. A client's pacing keeps far below
	// it, except when the host slows the match down sharply.
	longestQueue = 2 * time.Second
)

func (q *inputQueue) waiting() uint64 { return q.missing - q.next }

func (q *inputQueue) put(schema *desc.Schema, number uint64, wire []byte) {
	if number < q.missing || number >= q.next+maxInputs {
		return
	}
	q.ring.set(schema, number, wire)
	for q.waiting() < maxInputs && len(q.ring.at(q.missing)) > 0 {
		q.missing++
	}
}

// pop moves the next input to last.
func (q *inputQueue) pop(schema *desc.Schema) {
	q.last = append(q.last[:0], q.ring.at(q.next)...)
	q.ring.set(schema, q.next, nil)
	q.next, q.starved = q.next+1, 0
}

// shorten drops the oldest inputs until at most so many wait, or one has a pulse. It returns how many.
func (q *inputQueue) shorten(schema *desc.Schema, most uint64) (dropped uint64) {
	for ; q.waiting() > most && !hasPulse(schema, q.ring.at(q.next)); dropped++ {
		q.pop(schema)
	}
	return dropped
}

func hasPulse(schema *desc.Schema, wire []byte) bool {
	for value := range schema.Pulses(wire) {
		if slices.ContainsFunc(value, func(b byte) bool { return b != 0 }) {
			return true
		}
	}
	return false
}

// take returns the input for a tick. While the next is late, the last stands in without its
// pulses for patience ticks, and then there is none.
func (q *inputQueue) take(schema *desc.Schema, patience uint64) (wire []byte, standIn bool) {
	if q.waiting() > 0 {
		q.pop(schema)
		return q.last, false
	}
	q.starved++
	if q.last == nil || q.starved > patience {
		return nil, false
	}
	schema.ClearPulses(q.last)
	return q.last, true
}

// composeInput puts a client's input in the frame.
func (h *host) composeInput(r *remote) {
	schema := h.world.Schema()
	h.stats.LostInputs += r.inputs.shorten(schema, max(h.session.wholeTicks(longestQueue), 4))
	wire, standIn := r.inputs.take(schema, h.session.wholeTicks(standInTime))
	if wire == nil {
		return
	}
	h.session.buffer = append(h.session.buffer[:0], wire...)
	translate(schema.Input.Type, h.session.buffer, r.handleOf)
	h.frame.SetInputWire(r.Seat, h.session.buffer)
	if standIn {
		h.frame.SetStandIn(r.Seat)
		h.stats.StandIns++
	}
}

// appendInput writes an input of a kindInput, given the one before it there.
func appendInput(b, before, wire []byte) []byte {
	if slices.Equal(before, wire) {
		return append(b, 0)
	}
	return append(binary.AppendUvarint(b, uint64(len(wire))), wire...)
}

// readInput is the reverse. It returns nil if the input is malformed.
func readInput(r *blit.Reader, before []byte) []byte {
	switch size := r.Uvarint(); {
	case r.Err() != nil || size > peer.MaxInput:
		return nil
	case size == 0:
		return before
	default:
		return r.Bytes(int(size))
	}
}

// takeInput reads a kindInput, and changes nothing unless all of it is good.
func (h *host) takeInput(r *remote, payload []byte) bool {
	reader := blit.NewReader(payload)
	newest, missing, skipped, number := reader.Uvarint(), reader.Uvarint(), reader.Uvarint(), reader.Uvarint()
	if reader.Err() != nil || newest > r.flights.End() || max(skipped, number) > maxCounter {
		return false
	}
	var wire []byte
	for check := reader; check.Len() > 0; {
		wire = readInput(&check, wire)
		if len(wire) == 0 || check.Err() != nil || r.Seat == ecs.Host || h.world.CheckInput(wire) != nil {
			return false
		}
	}
	for ; reader.Len() > 0; number++ {
		wire = readInput(&reader, wire)
		r.inputs.put(h.world.Schema(), number, wire)
	}
	if skipped > r.inputs.skipped {
		h.stats.LostInputs += min(skipped-r.inputs.skipped, h.stamp) // whatever a client claims
		r.inputs.skipped = skipped
	}
	for back := min(newest, 64); back > 0; back-- {
		if missing>>(back-1)&1 == 0 {
			r.acknowledge(newest-back, h.stamp, h.peer.Now)
		}
	}
	return true
}
