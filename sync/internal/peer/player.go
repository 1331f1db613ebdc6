package peer

import "github.com/ecsgen/ecsgen/sync/session"

// player is the local one.
type player struct {
	// sample is this update's if sampled is set, and err says what is wrong with it.
	sample  []byte
	sampled bool
	err     error
	unready bool
	// outbox holds its commands until the model gives them a tick.
	outbox commandQueue
}

// Input returns the local player's input for one more tick, valid until the next call. It samples once
// in an update. ok is false without a seat, and if the sample doesn't fit the schema. A schema without
// input has the empty one.
func (p *Peer) Input(tick uint64) (wire []byte, ok bool) {
	l := &p.player
	if p.Seat == session.NoSeat {
		return nil, false
	}
	if !l.sampled && p.Config.Input != nil {
		l.sample, l.sampled = p.Config.Input(l.sample[:0], p.Seat, tick), true
		if err := p.World.CheckInput(l.sample); err != nil {
			l.err = p.Errorf("the sample for tick %d was not used: %w", tick, err)
		}
	}
	return l.sample, l.err == nil
}
