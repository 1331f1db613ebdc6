package replicate

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/ecsgen/ecsgen/runtime/delta"
	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/runtime/detmath"
	"github.com/ecsgen/ecsgen/runtime/ecs"
)

// A rewind sets up the entities that a replay does not predict.
//
// An input is replayed in every frame until the host has run it. If the others stood where they are shown
// now, a shot would hit in one replay and miss in the next. So for each input they are put where they were
// drawn when it was sampled, which is also where the host judges it.
type rewind struct {
	// stamps has, like an inputRing, the time that was shown when each input was sampled.
	stamps [maxInputs]float64
	// reach has the sets of fragments by which a predicted system can come to an entity.
	reach  [][]*desc.Record
	moving []mover
	// unlaunched lists the projectiles that are left out of replays, and some that are dead.
	unlaunched []ecs.Entity
}

type mover struct {
	*replica
	// gap is its distance from the nearest predicted entity, if there are too many.
	gap float32
}

// maxRewound bounds the entities that a replay moves. The farther ones stay as they are shown.
const maxRewound = 64

// noteUnlaunched is called for each entity that comes to be shown as the host has it.
func (c *client) noteUnlaunched(r *replica) {
	if !c.codec.templates[r.template].unlaunched {
		return
	}
	w := &c.prediction.rewind
	if len(w.unlaunched) == cap(w.unlaunched) {
		w.unlaunched = slices.DeleteFunc(w.unlaunched, func(e ecs.Entity) bool { return !c.world.Alive(e) })
		w.unlaunched = slices.Grow(w.unlaunched, len(w.unlaunched)+16)
	}
	w.unlaunched = append(w.unlaunched, r.entity)
}

// oldestNeeded returns the earliest time that a frame or a replay can still ask for.
func (c *client) oldestNeeded() float64 {
	now, first := c.playback.time, c.withinReach(c.inputs.confirmed)
	if !c.hasEffects() || first == c.predictionEnd() {
		return now
	}
	return min(max(c.prediction.rewind.stamps[first%maxInputs], now-c.session.ticks(time.Second)), now)
}

// notePredicted adds the queries and look-ups of a system to reach.
func (w *rewind) notePredicted(schema *desc.Schema, s *desc.System) {
	add := func(names ...string) {
		var set []*desc.Record
		for _, name := range names {
			set = append(set, schema.Fragment(name))
		}
		w.reach = append(w.reach, set)
	}
	for _, name := range slices.Concat(s.LookupRead, s.LookupWrite) {
		add(name)
	}
	for _, q := range s.AllQueries() {
		add(q.Required()...)
	}
}

func (w *rewind) reaches(world *ecs.World, e ecs.Entity) bool {
	lacks := func(r *desc.Record) bool { return !world.Dynamic().On(e, r) }
	return slices.ContainsFunc(w.reach, func(set []*desc.Record) bool { return !slices.ContainsFunc(set, lacks) })
}

func (c *client) beginRewind() {
	w := &c.prediction.rewind
	for _, e := range w.unlaunched {
		c.world.Despawn(e)
	}
	w.moving = w.moving[:0]
	if !c.hasEffects() {
		return
	}
	oldest := c.oldestNeeded()
	for _, r := range c.mirror.awake {
		if newest := r.newest(); !r.predicted && c.world.Alive(r.entity) && (!newest.atRest() || float64(newest.stamp) > oldest) && w.reaches(c.world, r.entity) {
			w.moving = append(w.moving, mover{replica: r})
		}
	}
	if len(w.moving) > maxRewound {
		c.keepNearestMovers()
	}
}

func (c *client) keepNearestMovers() {
	p, moving := &c.prediction, c.prediction.rewind.moving
	places := make([]detmath.Vec3, 0, 8) // enough for a player's bodies, and bounded for an army
	for _, r := range p.own[:min(len(p.own), cap(places))] {
		places = append(places, delta.Position(c.world, r.entity))
	}
	for _, s := range p.spawns.all {
		if len(places) < cap(places) && s.visible {
			places = append(places, delta.Position(c.world, s.shown.entity))
		}
	}
	for i := range moving {
		m, at := &moving[i], delta.Position(c.world, moving[i].entity)
		m.gap = math.MaxFloat32
		for _, place := range places {
			m.gap = min(m.gap, at.Distance(place))
		}
	}
	slices.SortFunc(moving, func(a, b mover) int { return cmp.Or(cmp.Compare(a.gap, b.gap), cmp.Compare(a.id, b.id)) })
	p.rewind.moving = moving[:maxRewound]
}

// rewindTo writes the interpolated pieces that the others had when input n was sampled.
func (c *client) rewindTo(n uint64) {
	w, k := &c.prediction.rewind, c.codec
	time := w.stamps[n%maxInputs]
	for _, m := range w.moving {
		i := max(m.reached(time), 0)
		if m.samples[i].gone {
			continue
		}
		s := c.sampleAt(m.replica, i, time)
		for at := 0; at < len(s); {
			p, _, end := k.next(s, at)
			if p.blended != nil && k.find(m.shown, p) >= 0 {
				c.mirror.local = k.appendView(c.mirror.local[:0], s[at:end], true, c.handleInReplay)
				c.putFragment(m.entity, p, c.mirror.local[1:], s[at]&1 == 0)
			}
			at = end
		}
	}
}
