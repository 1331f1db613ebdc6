package lockstep

import (
	"fmt"

	"github.com/ecsgen/ecsgen/runtime/ecs"
)

// maxInput lets an input fit a datagram.
const maxInput = 1024

// player is the local one.
type player struct {
	// next is the first tick without input. It only grows, so no input is given twice.
	next uint64
	// sample is this update's if sampled is set, and err says what is wrong with it.
	sample  []byte
	sampled bool
	err     error
	unready bool

	outbox commandQueue
}

// giveInput stays silent while this peer is behind the host's log, since any input makes
// the host wait for the next. Once it has caught up, it gives one even for a sealed tick.
func (s *Session) giveInput() {
	p := &s.player
	to, sealed := s.horizon(), s.role.sealed()
	if s.seat == ecs.Host || p.next >= to || to < sealed {
		return
	}
	from := max(p.next, min(sealed, to-1))
	if !p.sampled && s.config.Input != nil {
		p.sample, p.sampled = s.config.Input(p.sample[:0], s.seat, from), true
		if err := s.world.CheckInput(p.sample); err != nil {
			p.err = fmt.Errorf("lockstep: the sample for tick %d was not sent: %w", from, err)
		}
	}
	if p.err != nil {
		return
	}
	for tick := from; tick < to; tick++ {
		s.learn(s.seat, tick, p.sample)
		s.role.input(tick, p.sample)
	}
	p.next = to
}

// learn keeps a seat's first input for a tick that is about to be sealed. A client has
// room for twice the host's lead, as its log is behind.
func (s *Session) learn(seat ecs.Seat, tick uint64, wire []byte) {
	ticks := 2 * s.window()
	if tick < s.log.end() || tick >= s.log.end()+uint64(ticks) {
		return
	}
	if s.inputs[seat] == nil {
		size := 0
		if input := s.world.Schema().Input; input != nil {
			size = input.Type.MaxWire
		}
		s.inputs[seat] = newWindow(ticks, size)
	}
	s.inputs[seat].put(tick, wire)
	s.learnt = s.learnt || tick < s.next
}

// checkInput lets a schema without input have the empty one that keeps peers in step.
func checkInput(w *ecs.World, wire []byte) error {
	if w.Schema().Input == nil && len(wire) == 0 {
		return nil
	}
	return w.CheckInput(wire)
}
