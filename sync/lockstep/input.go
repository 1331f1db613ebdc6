package lockstep

import (
	"fmt"

	"github.com/ecsgen/ecsgen/runtime/ecs"
)

// maxInput lets an input fit a datagram.
const maxInput = 1024

// A Sampler appends the wire bytes of the local player's input. See [Sample].
type Sampler func(b []byte, seat ecs.Seat, tick uint64) []byte

// Sample returns the Sampler that calls read for the schema's Input. An update calls
// it at most once, and only if input is due. The result is the input of the given
// tick, and of each later one that the same update gives input for.
func Sample[T ecs.Input](read func(seat ecs.Seat, tick uint64) T) Sampler {
	return func(b []byte, seat ecs.Seat, tick uint64) []byte { return read(seat, tick).AppendBlit(b) }
}

// player is the local one.
type player struct {
	// next is the first tick without input. It only grows, so no input is given twice.
	next uint64
	// sample is this update's if sampled is set, and err says what is wrong with it.
	sample  []byte
	sampled bool
	err     error

	outbox  commandQueue
	command []byte
	// unsettled is the cost of the commands that were sent and have not run.
	unsettled int
}

func (s *Session) giveInput() {
	p := &s.player
	to := s.horizon()
	if s.seat == ecs.Host || p.next >= to {
		return
	}
	if !p.sampled && s.config.Input != nil {
		p.sample, p.sampled = s.config.Input(p.sample[:0], s.seat, p.next), true
		if err := s.world.CheckInput(p.sample); err != nil {
			p.err = fmt.Errorf("lockstep: the sample for tick %d was not sent: %w", p.next, err)
		}
	}
	if p.err == nil {
		s.role.input(p.next, to, p.sample)
		p.next = to
	}
}

// An inputWindow holds one seat's inputs for the ticks that are about to be sealed.
type inputWindow []inputSlot

type inputSlot struct {
	tick   uint64
	filled bool
	wire   []byte
}

func newInputWindow(ticks, size int) inputWindow {
	window, memory := make(inputWindow, ticks), make([]byte, ticks*size)
	for i := range window {
		window[i].wire = memory[i*size : i*size : (i+1)*size]
	}
	return window
}

func (w inputWindow) slot(tick uint64) *inputSlot { return &w[tick%uint64(len(w))] }

// put keeps the first input that it gets for a tick.
func (w inputWindow) put(tick uint64, wire []byte) {
	if slot := w.slot(tick); !slot.filled || slot.tick != tick {
		*slot = inputSlot{tick, true, append(slot.wire[:0], wire...)}
	}
}

func (w inputWindow) get(tick uint64) (wire []byte, ok bool) {
	if len(w) == 0 {
		return nil, false
	}
	slot := w.slot(tick)
	return slot.wire, slot.filled && slot.tick == tick
}
