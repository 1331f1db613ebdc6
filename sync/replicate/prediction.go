package replicate

import (
	"github.com/ecsgen/ecsgen/runtime/delta"
	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/runtime/ecs"
)

// prediction replays the inputs that the host has yet to run. The systems run in the client's
// world, which is then put back. Three things are kept of what they did:
//
//   - the marked fields of the entities that the player owns (this file), with corrections smoothed (smoothing.go);
//   - the entities that they spawned for the player (spawns.go, spawn_replay.go and spawn_history.go);
//   - the marked events that they emitted (predicted_events.go).
//
// Each input is replayed with the other entities where they were drawn at the time (rewind.go).
type prediction struct {
	systems []*desc.System
	// history holds the world from before the replay, which had the tick savedTick.
	history   *ecs.History
	savedTick uint64
	// own are the predicted replicas, but for those that are spawns.
	own []*replica
	// outdated says that an input or a datagram has come since the last replay.
	outdated bool
	// The last replay ran the inputs from first to before end. Those from fresh on it ran for the first time.
	first, fresh, end uint64
	// seed is what the host derives this connection's random keys from.
	seed uint64

	spawns  spawns
	events  predictedEvents
	rewind  rewind
	placer  placer
	elapsed float64

	// Scratch memory.
	frame    ecs.Frame
	keys     []ecs.EntityKey
	captured state
}

// predicts reports whether a replica that is no spawn of this client's is predicted.
func (c *client) predicts(r *replica) bool {
	s := r.newest()
	if s.flying && !c.codec.courses.predicted { // a replay would leave it standing
		return false
	}
	for at := 0; s.owned && !c.isViewer() && at < len(s.state); {
		p, _, end := c.codec.next(s.state, at)
		if at = end; p.predicted {
			return !c.codec.templates[r.template].unlaunched
		}
	}
	return false
}

// drift returns by how many inputs a spawn or an event may move, and still be the same one.
func (c *client) drift() uint64 { return max(c.session.rate/8, 4) }

// hasEffects reports whether a replay can spawn or emit anything, which it may do without an entity of the player's.
func (c *client) hasEffects() bool {
	return (c.codec.predictsSpawns || c.codec.predictsEvents) && c.inputs.sampled > 0 && c.playback.showing
}

func (c *client) predict() {
	p := &c.prediction
	p.own = p.own[:0]
	for _, r := range c.mirror.awake {
		if r.predicted && r.spawn == nil && !r.entity.IsZero() {
			p.own = append(p.own, r)
		}
	}
	c.fadeCorrections()
	first, end := c.withinReach(c.inputs.confirmed), c.predictionEnd()
	switch {
	case len(p.own)+len(p.spawns.all)+len(p.events.open) == 0:
		c.stats.Predicted = 0
		if c.hasEffects() && p.end < end { // the earlier inputs have left nothing to build on
			c.replay(max(first, p.end))
		}
	case p.outdated:
		c.replay(first)
		c.stats.Predicted = int(p.end - p.first)
	}
	p.outdated = false
	c.showSpawns()
	for _, r := range p.own {
		c.showPredicted(r)
	}
	c.tellPredictedEvents()
}

// showPredicted draws an entity between its last two predicted ticks.
func (c *client) showPredicted(r *replica) {
	part := 1.0
	if c.inputs.flowing {
		part = c.session.fraction(c.ticked)
	}
	c.playback.blended = c.codec.appendBlend(c.playback.blended[:0], r.to, r.from, r.to, part, 1)
	if c.showsHostState() || c.config.CorrectionTime == 0 {
		r.correction.clear()
	}
	c.codec.applyCorrection(&r.correction, c.playback.blended)
	c.show(r, c.playback.blended)
}

// reflects returns how many inputs had run at the latest time that a replica's newest state is known to have held.
func (c *client) reflects(r *replica) uint64 {
	if r.newest().atRest() {
		return max(r.newest().confirmed, c.inputs.confirmed)
	}
	return r.newest().confirmed
}

// resumes returns the first input that is replayed on a replica's newest state.
func (c *client) resumes(r *replica) uint64 { return c.withinReach(c.reflects(r)) }

// withinReach returns the nearest input that a replay can start at.
func (c *client) withinReach(n uint64) uint64 {
	end := c.predictionEnd()
	return min(max(n, end-min(end, maxPredicted)), end)
}

// replay starts at an input, or at an earlier one that an owned entity needs.
func (c *client) replay(first uint64) {
	p := &c.prediction
	p.first, p.fresh, p.end = first, p.end, c.predictionEnd()
	for _, r := range p.own {
		p.first = min(p.first, c.resumes(r))
		c.show(r, c.newestState(r))
	}
	c.saveWorld()
	c.beginRewind()
	c.beginSpawns()
	p.events.round++
	delta.Show(c.world, c.world.Tick(), func() {}) // the systems are not to hear of what was set up
	for n := p.first; ; n++ {
		for _, r := range p.own {
			c.visitOwn(r, n)
		}
		c.visitSpawns(n)
		if n == p.end {
			break
		}
		c.rewindTo(n)
		c.runInput(n)
		c.collectSpawns(n)
		c.collectEvents(n)
	}
	c.endSpawns()
	for _, r := range p.own {
		r.stale = true
	}
	p.history.Restore(p.savedTick)
}

func (c *client) saveWorld() {
	p := &c.prediction
	if p.history == nil {
		p.history = ecs.NewHistory(c.world)
		schema := c.world.Schema()
		for _, name := range schema.Replication.Predict {
			p.systems = append(p.systems, schema.System(name))
			p.rewind.notePredicted(schema, schema.System(name))
		}
	}
	delta.ResetOutdated(c.world)
	p.history.Reset()
	p.savedTick = c.world.Tick()
}

// visitOwn deals with an owned entity just before input n.
func (c *client) visitOwn(r *replica, n uint64) {
	p, resumes := &c.prediction, c.resumes(r)
	if n > p.first && n == resumes { // its state is newer than another's
		r.stale = true
		c.show(r, c.newestState(r))
	}
	if !c.needsState(r, n) {
		return
	}
	p.captured = append(p.captured[:0], c.newestState(r)...)
	if n > resumes {
		c.recapture(r, p.captured)
	}
	c.keepForDrawing(r, n, p.captured)
}

// needsState reports whether keepForDrawing has a use for the state before input n.
func (c *client) needsState(r *replica, n uint64) bool {
	return n+1 >= c.prediction.end || n == r.predictedTo
}

// keepForDrawing keeps what is needed to draw a predicted entity, given its state before input n.
func (c *client) keepForDrawing(r *replica, n uint64, s state) {
	end := c.prediction.end
	if n == r.predictedTo && len(r.to) > 0 {
		c.codec.addCorrection(&r.correction, r.to, s)
	}
	if n+1 == end || n == end && r.fromInput+1 != end {
		r.from, r.fromInput = append(r.from[:0], s...), n
	}
	if n == end {
		r.to, r.predictedTo = append(r.to[:0], s...), n
	}
}

func (c *client) runInput(n uint64) {
	p, seat := &c.prediction, c.peer.Seat
	key := inputKey(p.seed, n, 0)
	p.keys = p.keys[:0]
	for _, r := range p.own {
		p.keys = append(p.keys, ecs.EntityKey{Entity: r.entity, Key: entityKey(key, c.identityOf(r))})
	}
	for _, s := range p.spawns.all {
		p.keys = append(p.keys, ecs.EntityKey{Entity: s.live, Key: entityKey(key, c.identityOf(&s.shown))})
	}
	p.frame.Reset()
	p.frame.SetInputWire(seat, c.inputs.ring.at(n).wire)
	p.frame.SetRandomKey(seat, key)
	p.frame.SetEntityKeys(p.keys)

	var before []byte
	if n > 0 {
		before = c.inputs.ring.at(n - 1).wire
	}
	c.sync.Clock().Tick = c.tickOf(n)
	delta.DryRun(c.peer.Schedule, p.systems, c.tickOf(n), seat, before, &p.frame)
}

// identityOf returns what the host derives an owned entity's random keys from.
func (c *client) identityOf(r *replica) uint64 {
	if r.cause.inputs == 0 {
		return uint64(r.id)
	}
	return r.cause.identity(c.codec.templates[r.template].id)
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
