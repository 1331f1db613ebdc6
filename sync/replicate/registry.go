package replicate

import (
	"cmp"
	"encoding/binary"
	"math"
	"slices"

	"github.com/ecsgen/ecsgen/runtime/blit"
	"github.com/ecsgen/ecsgen/runtime/delta"
	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/runtime/detmath"
	"github.com/ecsgen/ecsgen/runtime/ecs"
)

// A registry gives the host's entities their IDs, and quantizes each at most once an
// update, and only if some client sees it.
type registry struct {
	session *Session
	world   *ecs.World
	codec   *codec

	// entries is indexed by handle.
	entries []entry
	// names ascend by ID, and may be of dead entities.
	names  []name
	lastID NetworkID
	// round counts updates, and states holds this one's.
	round  uint64
	states state
}

type name struct {
	id     NetworkID
	entity ecs.Entity
}

type entry struct {
	name
	// seen and known are the last passes whose client saw the entity, and had a ghost of it.
	seen, known uint64
	capturing
	weight float32

	owner                              ecs.Seat
	placed, resting, restless, special bool
	always, extended                   bool
	at                                 detmath.Vec3
	moved                              uint64

	template int
	birth    uint64
	// former had the slot before, and may still be named by an event.
	former name
}

// A capturing is an entity's state in the round captured. It is plain if all clients get
// the same, and public if there is any for those who don't own it.
type capturing struct {
	captured      uint64
	state         state
	plain, public bool
}

// entryOf returns the entry of a living entity, and makes it if need be.
func (g *registry) entryOf(e ecs.Entity) *entry {
	if missing := int(e.Index()) + 1 - len(g.entries); missing > 0 {
		g.entries = append(g.entries, make([]entry, missing)...)
	}
	en := &g.entries[e.Index()]
	if en.entity != e {
		en.rename(e)
		en.owner, en.placed, en.resting, en.always = ecs.Host, false, false, false
	}
	return en
}

func (en *entry) rename(e ecs.Entity) {
	if en.id != 0 {
		en.former = en.name
	}
	en.name, en.captured = name{entity: e}, 0
}

// capture reports whether the entity is alive and replicated.
func (g *registry) capture(en *entry) bool {
	if en.captured == g.round {
		return len(en.state) > 0
	}
	birth, origin := delta.Origin(g.world, en.entity)
	if birth != 0 && birth != en.birth { // the game has restored its world
		en.rename(en.entity)
	}
	c, d, start := g.codec, g.world.Dynamic(), len(g.states)
	en.captured, en.birth, en.plain, en.public = g.round, birth, true, false
	for i := 0; birth != 0 && i < len(c.pieces); i++ {
		p, has := &c.pieces[i], false
		if p.Class == desc.ClassFragment {
			c.wire, has = d.AppendFragment(c.wire[:0], en.entity, p.Record)
		}
		if has {
			g.states = g.session.quantize(g.states, p, !p.Record.Toggle || d.On(en.entity, p.Record))
			en.plain, en.public = en.plain && !p.Private && p.refs == nil, en.public || !p.Private
		}
	}
	if en.state = g.states[start:]; len(en.state) > 0 && en.id == 0 {
		g.register(en, origin)
	}
	return len(en.state) > 0
}

// quantize appends a piece of the record in the codec's wire.
func (s *Session) quantize(dst state, p *piece, on bool) state {
	dst, clamped := p.appendTo(dst, s.codec.wire, on)
	s.stats.Clamped += uint64(clamped)
	return dst
}

func (g *registry) register(en *entry, origin ecs.TemplateID) {
	if len(g.names) == cap(g.names) {
		g.names = slices.DeleteFunc(g.names, func(n name) bool { return !g.current(n) })
		g.names = slices.Grow(g.names, len(g.names)/2+1)
	}
	g.lastID++
	en.id = g.lastID
	g.names = append(g.names, en.name)
	var known bool
	if en.template, known = g.codec.template(origin); !known {
		en.template = g.recognize(en)
	}
}

func (c *codec) template(id ecs.TemplateID) (int, bool) {
	return slices.BinarySearchFunc(c.templates, id, func(t template, id ecs.TemplateID) int { return cmp.Compare(t.id, id) })
}

// recognize finds the template of an entity that came from a snapshot: the one that a field
// with default self names, or else the nearest in fragments, and then in values.
func (g *registry) recognize(en *entry) int {
	c, d := g.codec, g.world.Dynamic()
	for r := range d.Fragments(en.entity) {
		if i := slices.IndexFunc(r.Fields, func(f *desc.Field) bool { return f.Self }); i >= 0 {
			c.wire, _ = d.AppendFragment(c.wire[:0], en.entity, r)
			if index, ok := c.template(ecs.TemplateID(binary.LittleEndian.Uint32(fieldOf(r, r.Fields[i].Name, c.wire)))); ok {
				return index
			}
		}
	}
	best, least := 0, math.MaxInt
	for i, t := range c.templates {
		distance := 0
		for r := range t.Fragments() {
			var has bool
			c.wire, has = d.AppendFragment(c.wire[:0], en.entity, r)
			g.session.buffer, _ = t.AppendWire(g.session.buffer[:0], r)
			if !has {
				distance += desc.MaxFragments
			} else if distance -= desc.MaxFragments; string(c.wire) != string(g.session.buffer) {
				distance++
			}
		}
		if distance < least {
			best, least = i, distance
		}
	}
	return best
}

// fieldOf returns the bytes of one field of a record.
func fieldOf(r *desc.Record, name string, wire []byte) []byte {
	reader := blit.NewReader(wire)
	for _, f := range r.Fields {
		if value := f.Type.Next(&reader); f.Name == name {
			return value
		}
	}
	return nil
}

func (g *registry) current(n name) bool {
	birth, _ := delta.Origin(g.world, n.entity)
	en := &g.entries[n.entity.Index()]
	return birth != 0 && en.name == n && en.birth == birth
}

// idOf may be called by the game's hooks during a round, and so leaves what that has captured.
func (g *registry) idOf(e ecs.Entity) NetworkID {
	if !g.world.Alive(e) {
		return 0
	}
	en, start, stats := g.entryOf(e), len(g.states), g.session.stats
	before := en.capturing
	en.captured = 0
	replicated := g.capture(en)
	if en.capturing, g.states, g.session.stats = before, g.states[:start], stats; !replicated {
		return 0
	}
	return en.id
}

func (g *registry) entityOf(id NetworkID) ecs.Entity {
	i, ok := slices.BinarySearchFunc(g.names, id, func(n name, id NetworkID) int { return cmp.Compare(n.id, id) })
	if !ok || !g.current(g.names[i]) {
		return ecs.Entity{}
	}
	return g.names[i].entity
}

// lastKnown returns the ID that an entity has, or had until this update, or 0.
func (g *registry) lastKnown(e ecs.Entity) NetworkID {
	if uint(e.Index()) < uint(len(g.entries)) {
		if en := &g.entries[e.Index()]; en.entity == e {
			return en.id
		} else if en.former.entity == e {
			return en.former.id
		}
	}
	return 0
}
