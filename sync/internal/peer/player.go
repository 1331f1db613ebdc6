package peer

import "github.com/ecsgen/ecsgen/sync/session"

// player is the local one.
type player struct {
	// sample is this update's if sampled is set, and err says what is wrong with it.
	sample  []byte
	sampled bool
	err     error
	// next is the tick after the last that was given an input.
	next    uint64
	presses presses
	unready bool
	// outbox holds its commands until the model gives them a tick.
	outbox commandQueue
}

// Input returns the local player's input for one more tick, valid until the next call. Call it once
// for each tick, since it hands out one waiting press of each pulse. It samples once in an update. ok is
// false without a seat, and if the sample doesn't fit the schema. A schema without input has the empty one.
func (p *Peer) Input(tick uint64) (wire []byte, ok bool) {
	l := &p.player
	if p.Seat == session.NoSeat {
		return nil, false
	}
	p.sample(tick)
	if l.err != nil {
		return nil, false
	}
	l.presses.take(p.World.Schema(), l.sample)
	l.next = tick + 1
	return l.sample, true
}

// ReturnPulses has later inputs carry the pulses of one that Input returned, and that will never run.
func (p *Peer) ReturnPulses(given []byte) { p.player.presses.add(p.World.Schema(), given) }

// sample reads the player, unless this update has.
func (p *Peer) sample(tick uint64) {
	l := &p.player
	if l.sampled || p.Config.Input == nil {
		return
	}
	l.sample, l.sampled = p.Config.Input(l.sample[:0], p.Seat, tick), true
	if err := p.World.CheckInput(l.sample); err != nil {
		l.err = p.Errorf("the sample for tick %d was not used: %w", tick, err)
		return
	}
	l.presses.add(p.World.Schema(), l.sample)
}

// samplePulses reads the player in an update that gave no input, since a game reports a press in one frame only.
func (p *Peer) samplePulses() {
	if p.State == session.Running && !p.Paused && p.Seat != session.NoSeat && p.World.Schema().HasPulses() {
		p.sample(max(p.player.next, p.model.Tick()))
	}
}
