package replicate

import (
	"github.com/ecsgen/ecsgen/runtime/delta"
	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/runtime/ecs"
)

// prediction replays the inputs that the host has yet to run. The systems run in the
// client's world, which is then put back, so that nothing stays of what they did but the
// marked fields of the entities that the player owns.
type prediction struct {
	systems []*desc.System
	saved   *ecs.World
	own     []*replica
	// outdated says that an input or a datagram has come since the last replay.
	outdated bool
	placer   placer
}

func (c *client) predicts(s *sample) bool {
	for at := 0; s.owned && at < len(s.state); {
		p, _, end := c.codec.next(s.state, at)
		if at = end; p.predicted {
			return true
		}
	}
	return false
}

func (c *client) predict() {
	c.prediction.own = c.prediction.own[:0]
	for _, r := range c.mirror.awake {
		if r.predicted && !r.entity.IsZero() {
			c.prediction.own = append(c.prediction.own, r)
		}
	}
	if len(c.prediction.own) == 0 {
		c.stats.Predicted = 0
	} else if c.prediction.outdated {
		c.replay()
	}
	c.prediction.outdated = false
	for _, r := range c.prediction.own {
		c.playback.blended = c.codec.appendBlend(c.playback.blended[:0], r.to, r.from, r.to, c.session.fraction(c.ticked), 1)
		c.show(r, c.playback.blended)
	}
}

// resumes returns the first input that a replica's newest state does not reflect.
func (c *client) resumes(r *replica) uint64 {
	confirmed := r.newest().confirmed
	if r.newest().still {
		confirmed = max(confirmed, c.inputs.confirmed)
	}
	return max(confirmed, c.predictionEnd()-min(c.predictionEnd(), maxPredicted))
}

func (c *client) replay() {
	if c.prediction.saved == nil {
		c.prediction.saved = c.world.Clone()
		for _, name := range c.world.Schema().Replication.Predict {
			c.prediction.systems = append(c.prediction.systems, c.world.Schema().System(name))
		}
	}
	first := c.predictionEnd()
	for _, r := range c.prediction.own {
		first = min(first, c.resumes(r))
		r.from, r.to = append(r.from[:0], r.newest().state...), append(r.to[:0], r.newest().state...)
		c.show(r, r.to)
	}
	c.stats.Predicted = int(c.predictionEnd() - first)
	c.prediction.saved.CopyFrom(c.world)
	for n := first; n < c.predictionEnd(); n++ {
		for _, r := range c.prediction.own {
			if n > first && n == c.resumes(r) { // its state is newer than another's
				r.stale = true
				c.show(r, r.to)
			}
			if n+1 == c.predictionEnd() && n >= c.resumes(r) {
				c.recapture(r, r.from)
			}
		}
		tick := c.tickOf(n)
		c.sync.Clock().Tick = tick
		delta.Rehearse(c.peer.Schedule, c.prediction.systems, tick, c.peer.Seat, c.inputBefore(n), c.inputs.ring.at(n).wire)
	}
	for _, r := range c.prediction.own {
		if c.resumes(r) < c.predictionEnd() {
			c.recapture(r, r.to)
		}
		r.stale = true
	}
	c.world.CopyFrom(c.prediction.saved)
}

// inputBefore returns the input that the edges of input n are measured from.
func (c *client) inputBefore(n uint64) []byte {
	if n == 0 {
		return nil
	}
	return c.inputs.ring.at(n - 1).wire
}

// recapture overwrites the predicted pieces of s from the world. References stay the host's,
// since a predicted one may name an entity that only the replay made.
func (c *client) recapture(r *replica, s state) {
	d, k := c.world.Dynamic(), c.codec
	for at := 0; at < len(s); {
		p, lanes, end := k.next(s, at)
		var has bool
		if k.wire, has = d.AppendFragment(k.wire[:0], r.entity, p.Record); has && p.predicted {
			c.mirror.local, _ = p.appendTo(c.mirror.local[:0], k.wire, d.On(r.entity, p.Record))
			for _, i := range p.refs {
				c.mirror.local[1+i] = lanes[i]
			}
			copy(s[at:end], c.mirror.local)
		}
		at = end
	}
}
