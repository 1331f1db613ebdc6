package replicate

import (
	"slices"

	"github.com/ecsgen/ecsgen/runtime/delta"
	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/runtime/ecs"
)

// This file takes spawns through a replay. One whose input is replayed is spawned again by the systems.
// An older one starts from its history. Either takes the host's marked fields at the input that those reflect.

type liveSpawn struct {
	entity ecs.Entity
	spawn  *spawn
}

func (l *spawns) setLive(s *spawn, e ecs.Entity) {
	if missing := int(e.Index()) + 1 - len(l.bySlot); missing > 0 {
		l.bySlot = append(l.bySlot, make([]liveSpawn, missing)...)
	}
	s.live, l.bySlot[e.Index()], l.slots = e, liveSpawn{e, s}, append(l.slots, e.Index())
}

// withHandle returns the spawn that has or had a handle in this replay, or nil.
func (l *spawns) withHandle(e ecs.Entity) *spawn {
	if uint(e.Index()) < uint(len(l.bySlot)) && l.bySlot[e.Index()].entity == e {
		return l.bySlot[e.Index()].spawn
	}
	return nil
}

// beginSpawns makes them as they were before the first input.
func (c *client) beginSpawns() {
	l, first := &c.prediction.spawns, c.prediction.first
	exists := func(s *spawn) bool { return !s.expected && !s.released && s.history.livesAt(first) }
	for _, s := range l.all {
		s.live, s.expected = ecs.Entity{}, s.shown.cause.inputs > first
		if !exists(s) {
			c.world.Despawn(s.shown.entity)
		}
	}
	for _, s := range l.all {
		if exists(s) {
			c.embody(s)
		}
	}
	for _, s := range l.all { // now that references between them resolve
		if exists(s) {
			c.loadSpawn(s, first)
			c.takeHostState(s, false)
		}
	}
}

// embody gives a spawn an entity in the replay, and keeps its handle if it can.
func (c *client) embody(s *spawn) {
	e := s.shown.entity
	if !c.world.Alive(e) {
		e = c.world.Spawn(c.codec.templates[s.shown.template].id)
	}
	c.prediction.spawns.setLive(s, e)
}

// visitSpawns deals with them just before input n.
func (c *client) visitSpawns(n uint64) {
	p := &c.prediction
	for _, s := range p.spawns.all {
		if s.host != nil && c.reflects(s.host) == n {
			if !c.world.Alive(s.live) { // the host knows better
				c.embody(s)
				c.loadSpawn(s, n)
			}
			c.takeHostState(s, true)
		}
		if s.live.IsZero() {
			continue
		}
		if !c.world.Alive(s.live) {
			s.history.endBefore(n)
			s.live, s.visible = ecs.Entity{}, false
			continue
		}
		c.saveSpawn(s, n)
		if c.needsState(&s.shown, n) {
			p.captured = c.codec.appendView(p.captured[:0], c.captureMarked(s.live), true, c.idInReplay)
			c.keepForDrawing(&s.shown, n, p.captured)
		}
	}
}

// collectSpawns finds out which spawn each of the entities is that input n has spawned for the player.
func (c *client) collectSpawns(n uint64) {
	l := &c.prediction.spawns
	for _, born := range delta.OwnedSpawns(c.world) {
		template, known := c.codec.template(ecs.TemplateID(born.Template))
		if !known || ecs.Seat(born.Seat) != c.peer.Seat || len(c.captureMarked(born.Entity)) == 0 {
			continue
		}
		of := cause{n + 1, born.Ordinal}
		s := c.nearestSpawn(template, of, func(s *spawn) bool {
			return s.expected || s.provisional() && s.shown.cause.inputs <= l.settled // the host's may yet come later
		})
		if s == nil {
			s = l.add(template)
		}
		if s != nil {
			c.respawn(s, born.Entity, of)
		}
	}
}

func (c *client) respawn(s *spawn, e ecs.Entity, of cause) {
	s.expected = false
	if s.released || s.host != nil && !s.live.IsZero() { // the host's came first
		c.world.Despawn(e)
		return
	}
	if s.host == nil {
		c.world.Despawn(s.live)
		s.shown.cause = of
	}
	c.prediction.spawns.setLive(s, e)
	s.history.restart()
}

// endSpawns comes before the world is put back. A spawn that is still expected stays as it was.
func (c *client) endSpawns() {
	l := &c.prediction.spawns
	for _, s := range l.all {
		if s.expected && s.live.IsZero() {
			s.shown.from = append(s.shown.from[:0], s.shown.to...)
		} else {
			s.visible = !s.live.IsZero()
		}
	}
	for _, i := range l.slots {
		l.bySlot[i] = liveSpawn{}
	}
	l.slots = l.slots[:0]
}

// captureMarked returns the state of an entity, with handles in it, valid until the next call.
func (c *client) captureMarked(e ecs.Entity) state {
	l, k, d := &c.prediction.spawns, c.codec, c.world.Dynamic()
	l.local = l.local[:0]
	for i := range k.pieces {
		p, has := &k.pieces[i], false
		if p.Class == desc.ClassFragment {
			k.wire, has = d.AppendFragment(k.wire[:0], e, p.Record)
		}
		if has {
			l.local, _ = p.appendTo(l.local, k.wire, !p.Record.Toggle || d.On(e, p.Record))
		}
	}
	return l.local
}

// takeHostState writes the pieces in which the host's newest state differs, or only those that are not predicted.
// The others stay as they are, which is more exact.
func (c *client) takeHostState(s *spawn, all bool) {
	if s.host == nil {
		return
	}
	l, k := &c.prediction.spawns, c.codec
	local := c.captureMarked(s.live)
	l.arrived = k.appendView(l.arrived[:0], c.newestState(s.host), true, c.handleInReplay)
	for at := 0; at < len(local); {
		p, _, end := k.next(local, at)
		if at = end; (all || !p.predicted) && k.find(l.arrived, p) < 0 {
			c.world.Dynamic().RemoveFragment(s.live, p.Record)
		}
	}
	for at := 0; at < len(l.arrived); {
		p, lanes, end := k.next(l.arrived, at)
		if i := k.find(local, p); (all || !p.predicted) && (i < 0 || !slices.Equal(local[i:i+p.words], l.arrived[at:end])) {
			c.putFragment(s.live, p, lanes, l.arrived[at]&1 == 0)
		}
		at = end
	}
}

// idInReplay returns the ID for a handle of a replay, which may have died in it: a spawn's local one, the host's, unnamed or 0.
func (c *client) idInReplay(handle uint64) uint64 {
	e := ecs.EntityFromBits(handle)
	if s := c.prediction.spawns.withHandle(e); s != nil {
		return uint64(s.shown.id)
	}
	if !c.outlivesReplay(e) {
		return uint64(unnamed)
	}
	return uint64(c.mirror.idOf(e))
}

func (c *client) outlivesReplay(e ecs.Entity) bool {
	return c.prediction.history.At(c.prediction.savedTick).Alive(e)
}

// handleInReplay is the reverse of idInReplay.
func (c *client) handleInReplay(id uint64) uint64 {
	if s := c.prediction.spawns.find(NetworkID(id)); s != nil {
		return s.live.Bits()
	}
	if r := c.replica(NetworkID(id)); r != nil && r.spawn != nil {
		return r.spawn.live.Bits()
	}
	return c.handleOf(id)
}
