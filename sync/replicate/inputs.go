package replicate

import (
	"slices"
	"time"

	"github.com/ecsgen/ecsgen/runtime/blit"
	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/runtime/ecs"
)

// An inputRing holds up to maxInputs inputs by their numbers.
type inputRing struct {
	sizes   [maxInputs]uint16
	moments [maxInputs]moment
	wires   []byte
}

// at returns an input, which is empty if there is none.
func (r *inputRing) at(number uint64) input {
	slot := int(number % maxInputs)
	start := slot * (len(r.wires) / maxInputs)
	return input{r.wires[start : start+int(r.sizes[slot])], r.moments[slot]}
}

// set copies a checked input. An empty one frees its slot.
func (r *inputRing) set(schema *desc.Schema, number uint64, in input) {
	if r.wires == nil {
		r.wires = make([]byte, maxInputs*schema.Input.Type.MaxWire)
	}
	r.sizes[number%maxInputs], r.moments[number%maxInputs] = uint16(len(in.wire)), in.moment
	copy(r.at(number).wire, in.wire)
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
	// claimed is the moment of last.
	claimed moment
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

func (q *inputQueue) put(schema *desc.Schema, number uint64, in input) {
	if number < q.missing || number >= q.next+maxInputs {
		return
	}
	q.ring.set(schema, number, in)
	for q.waiting() < maxInputs && len(q.ring.at(q.missing).wire) > 0 {
		q.missing++
	}
}

// pop moves the next input to last.
func (q *inputQueue) pop(schema *desc.Schema) {
	in := q.ring.at(q.next)
	q.last, q.claimed = append(q.last[:0], in.wire...), in.moment
	q.ring.set(schema, q.next, input{})
	q.next, q.starved = q.next+1, 0
}

// shorten drops the oldest inputs until at most so many wait, or one has a pulse. It returns how many.
func (q *inputQueue) shorten(schema *desc.Schema, most uint64) (dropped uint64) {
	for ; q.waiting() > most && !hasPulse(schema, q.ring.at(q.next).wire); dropped++ {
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
	h.frame.SetMoment(r.Seat, h.frameMoment(r))
	if h.codec.predicts {
		h.frame.SetRandomKey(r.Seat, inputKey(r.seed, r.inputs.next-1, r.inputs.starved))
	}
	if standIn {
		h.frame.SetStandIn(r.Seat)
		h.stats.StandIns++
	}
}

// takeInput reads a kindInput, and changes nothing unless all of it is good.
func (h *host) takeInput(r *remote, payload []byte) bool {
	reader := blit.NewReader(payload)
	newest, missing, skipped, number := reader.Uvarint(), reader.Uvarint(), reader.Uvarint(), reader.Uvarint()
	if reader.Err() != nil || newest > r.flights.End() || max(skipped, number) > maxCounter {
		return false
	}
	for check, in := reader, (input{}); check.Len() > 0; {
		in = readInput(&check, in)
		if len(in.wire) == 0 || check.Err() != nil || r.Seat == ecs.Host || h.world.CheckInput(in.wire) != nil {
			return false
		}
	}
	plausible := h.plausibleMoments(r)
	for in := (input{}); reader.Len() > 0; number++ {
		in = readInput(&reader, in)
		r.inputs.put(h.world.Schema(), number, input{in.wire, plausible.clamp(in.moment)})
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
