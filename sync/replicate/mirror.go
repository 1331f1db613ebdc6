package replicate

import (
	"slices"

	"github.com/ecsgen/ecsgen/runtime/delta"
	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/runtime/ecs"
)

// A mirror is the entity map, and writes states into the client's world.
type mirror struct {
	replicas replicaTable
	// awake are those that a frame deals with. The others are shown as they will stay until more arrives.
	awake, spare []*replica
	// retargeted says that a replica which others refer to has a new handle, or none.
	retargeted bool
	slots      delta.SlotScan
	// names is indexed by handle.
	names  []name
	doomed []ecs.Entity

	local    state
	restored []byte
}

func (m *mirror) wake(r *replica) {
	if !r.awake {
		r.awake, m.awake = true, append(m.awake, r)
	}
}

// wakeDespawned finds the replicas whose entities the game has despawned, so that they come back.
func (c *client) wakeDespawned() {
	m := &c.mirror
	m.slots.Changes(c.world, func(index uint32, e ecs.Entity) {
		if int(index) >= len(m.names) || m.names[index].entity == e || m.names[index].id == 0 {
			return
		}
		if r := c.replica(m.names[index].id); r != nil {
			m.wake(r)
		}
		m.names[index] = name{}
	})
}

// wakeReferrers lets references follow their targets into view and out of it.
func (m *mirror) wakeReferrers() {
	if !m.retargeted {
		return
	}
	m.retargeted = false
	for r := range m.replicas.all {
		if r.refers {
			m.wake(r)
		}
	}
}

// resolve is handleOf for a field of r.
func (c *client) resolve(r *replica, id uint64) uint64 {
	r.refers = true
	target := c.named(NetworkID(id))
	if target == nil || target.entity.IsZero() {
		r.dangling = true
		return 0
	}
	target.referenced = true
	return target.entity.Bits()
}

// idOf returns the host's ID for an entity, or 0.
func (c *client) idOf(e ecs.Entity) NetworkID {
	if id := c.mirror.idOf(e); id < firstLocalID && c.world.Alive(e) {
		return id
	}
	return 0
}

// idOf returns the ID, which may be a local one, of the entity that was last shown with a handle, or 0.
func (m *mirror) idOf(e ecs.Entity) NetworkID {
	if uint(e.Index()) < uint(len(m.names)) && m.names[e.Index()].entity == e {
		return m.names[e.Index()].id
	}
	return 0
}

// handleOf returns the handle that is shown for an ID, or none.
func (c *client) handleOf(id uint64) uint64 {
	if r := c.replica(NetworkID(id)); r != nil {
		return r.entity.Bits()
	}
	return 0
}

// clearWorld removes what a shared set-up or an earlier session left of the host's entities and
// singletons. The host says nothing of a singleton that the client may not have.
func (c *client) clearWorld() {
	for i := range c.codec.pieces {
		if p := &c.codec.pieces[i]; p.Class == desc.ClassSingleton {
			c.put(&replica{}, p, p.defaults, true)
		}
	}
	d := c.world.Dynamic()
	for e := range c.world.Entities(nil) {
		for r := range d.Fragments(e) {
			if slices.ContainsFunc(c.codec.pieces, func(p piece) bool { return p.Record == r }) {
				c.world.Despawn(e)
				break
			}
		}
	}
}

func (c *client) spawn(r *replica) {
	t := &c.codec.templates[r.template]
	e := c.world.Spawn(t.id)
	r.entity, r.latest, r.shown, r.stale = e, e, append(r.shown[:0], c.codec.withoutCourse(t.state)...), true
	if missing := int(e.Index()) + 1 - len(c.mirror.names); missing > 0 {
		c.mirror.names = append(c.mirror.names, make([]name, missing)...)
	}
	c.mirror.names[e.Index()] = name{r.id, e}
}

// show writes the pieces of s that differ from those shown.
func (c *client) show(r *replica, s state) {
	r.refers, r.dangling = false, false
	c.mirror.local = c.codec.appendView(c.mirror.local[:0], s, true, func(id uint64) uint64 { return c.resolve(r, id) })
	if !r.stale && slices.Equal(c.mirror.local, r.shown) {
		return
	}
	same, refused := c.codec.sameShape(c.mirror.local, r.shown), false
	if !same {
		c.withdraw(r)
	}
	for at := 0; at < len(c.mirror.local); {
		p, lanes, end := c.codec.next(c.mirror.local, at)
		if r.stale || !same || !slices.Equal(lanes, r.shown[at+1:end]) {
			refused = !c.put(r, p, lanes, c.mirror.local[at]&1 == 0) || refused
		}
		at = end
	}
	r.shown, r.stale = append(r.shown[:0], c.mirror.local...), refused
}

// withdraw undoes the shown pieces that c.local lacks.
func (c *client) withdraw(r *replica) {
	for at := 0; at < len(r.shown); {
		p, _, end := c.codec.next(r.shown, at)
		if at = end; c.codec.find(c.mirror.local, p) >= 0 {
			continue
		}
		// Of a record's two pieces the owner's comes second, and never without the first.
		i := int(p.header >> 1)
		partly := i > 0 && c.codec.pieces[i-1].Record == p.Record && c.codec.find(c.mirror.local, &c.codec.pieces[i-1]) >= 0
		if partly || r.id == 0 {
			c.put(r, p, c.codec.lanesOf(c.codec.origin(r.id, r.template, true), p), true)
		} else {
			c.world.Dynamic().RemoveFragment(r.entity, p.Record)
		}
	}
}

// put writes one piece. It fails only if a relation would close a cycle, until the other updates arrive.
func (c *client) put(r *replica, p *piece, lanes []uint64, on bool) bool {
	d, k := c.world.Dynamic(), c.codec
	if r.id == 0 {
		k.wire = d.AppendValue(k.wire[:0], p.Record.Name, 0)
		c.mirror.restored = p.Restore(c.mirror.restored[:0], k.wire, lanes)
		return d.SetValue(p.Record.Name, 0, c.mirror.restored) == nil
	}
	return c.putFragment(r.entity, p, lanes, on)
}

func (c *client) putFragment(e ecs.Entity, p *piece, lanes []uint64, on bool) bool {
	d, k := c.world.Dynamic(), c.codec
	var has bool
	if k.wire, has = d.AppendFragment(k.wire[:0], e, p.Record); !has {
		k.wire = append(k.wire, p.blank...)
	}
	c.mirror.restored = p.Restore(c.mirror.restored[:0], k.wire, lanes)
	ok, err := d.SetFragment(e, p.Record, c.mirror.restored)
	if p.Record.Toggle {
		d.SetOn(e, p.Record, on)
	}
	return ok && err == nil
}
