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

// A registry gives the host's entities their IDs and keeps their quantized states, for all clients. It
// captures an entity only if that was written since the last time, and some client sees it.
type registry struct {
	session *Session
	world   *ecs.World
	codec   *codec
	// flights is nil unless clients fly projectiles.
	flights *flights

	// entries is indexed by handle.
	entries []entry
	// names ascend by ID, and may be of dead entities.
	names  []name
	lastID NetworkID
	// round counts updates.
	round uint64
	// written lists the entries that may have changed since the last round.
	written []writtenEntry
	// isWritten is indexed like entries.
	isWritten []bool
	// regroup says that an entry has died or changed which is, or was, owned or always in range.
	regroup bool
	// referrers lists the entries whose states have had entity fields. referenced is indexed by handle,
	// and says that one of those has named an entity there.
	referrers  []uint32
	referenced []bool

	// unused is memory for more states, and scratch holds one while it is compared.
	unused, scratch state
	// captures counts the times that an entity was quantized.
	captures uint64
}

// A writtenEntry has the ID that the entry had before.
type writtenEntry struct {
	index uint32
	id    NetworkID
}

type name struct {
	id     NetworkID
	entity ecs.Entity
}

// An entry begins with what each client's update reads, which fills one cache line.
type entry struct {
	// seen and known are the last passes whose client saw the entity, and had a ghost of it.
	seen, known uint64
	// state is empty if the entity is dead or not replicated. version counts its changes.
	state   state
	version uint32
	weight  float32
	owner   ecs.Seat
	// captured says that state is up to date. It is plain if all clients get the same, and public
	// if there is any for those who don't own it.
	captured, plain, public bool
	// refers says that it is in the registry's referrers, and identified that its slot is as when it last had its ID checked.
	refers, identified bool
	name

	placed, resting, restless, special bool
	always, extended                   bool
	at                                 detmath.Vec3
	template                           int32
	moved                              uint64
	// courseTick tells a projectile's courses apart, and is 0 for none. flying says that the course moves.
	courseTick uint32
	flying     bool

	birth uint64
	// former had the slot before, and may still be named by an event.
	former name
}

// entryOf returns the entry of a living entity, and makes it if need be.
func (g *registry) entryOf(e ecs.Entity) *entry {
	if missing := int(e.Index()) + 1 - len(g.entries); missing > 0 {
		g.entries = append(g.entries, make([]entry, missing)...)
		g.isWritten = append(g.isWritten, make([]bool, missing)...)
	}
	en := &g.entries[e.Index()]
	if en.entity != e {
		g.rename(en, e)
		g.regroup = g.regroup || en.special
		en.owner, en.placed, en.resting, en.always = ecs.Host, false, false, false
	}
	return en
}

func (g *registry) rename(en *entry, e ecs.Entity) {
	g.touch(e.Index())
	if en.id != 0 {
		en.former = en.name
	}
	en.name, en.captured, en.identified = name{entity: e}, false, false
}

// touch notes that an entry may have changed, before the round captures any.
func (g *registry) touch(index uint32) {
	if !g.isWritten[index] {
		en := &g.entries[index]
		g.isWritten[index], en.captured, g.written = true, false, append(g.written, writtenEntry{index, en.id})
	}
}

// endRound follows the last client's update.
func (g *registry) endRound() {
	for _, w := range g.written {
		g.isWritten[w.index] = false
	}
	g.written = g.written[:0]
}

// capture reports whether the entity is alive and replicated.
func (g *registry) capture(en *entry) bool {
	if !en.captured {
		g.recapture(en)
	}
	return len(en.state) > 0
}

func (g *registry) recapture(en *entry) {
	c, d, now := g.codec, g.world.Dynamic(), g.scratch[:0]
	en.plain, en.public = true, false
	for i := range c.pieces {
		p, has := &c.pieces[i], false
		if p.Class == desc.ClassFragment {
			c.wire, has = d.AppendFragment(c.wire[:0], en.entity, p.Record)
		}
		if !has {
			continue
		}
		now = g.session.quantize(now, p, !p.Record.Toggle || d.On(en.entity, p.Record))
		en.plain, en.public = en.plain && !p.Private && p.refs == nil, en.public || !p.Private
		for _, lane := range p.refs {
			g.noteReference(en, ecs.EntityFromBits(now[len(now)-len(p.Lanes)+lane]))
		}
	}
	if len(now) > 0 && !en.identified {
		g.identify(en)
	}
	if g.flights != nil {
		now = g.flights.addCourse(en, now)
	}
	if !slices.Equal(now, en.state) {
		g.store(en, now)
	}
	en.captured, g.scratch = true, now
	g.captures++
}

func (g *registry) store(en *entry, s state) {
	if len(s) > cap(en.state) {
		g.makeRoom(en, len(s))
	}
	en.state = append(en.state[:0], s...)
	en.version++
}

// makeRoom gives an entry room for a state of n words. If that is small, the neighbours that have none get
// as much beside it, since they are likely to be alike and to be captured in order.
func (g *registry) makeRoom(en *entry, n int) {
	const group, small = 64, 16
	first := int(en.entity.Index()) / group * group
	for i := first; i < min(first+group, len(g.entries)); i++ {
		other := &g.entries[i]
		if other != en && (n > small || cap(other.state) > 0) {
			continue
		}
		if n > len(g.unused) {
			g.unused = make(state, max(16*n, 4096))
		}
		other.state, g.unused = g.unused[:0:n], g.unused[n:]
	}
}

// maxReferenced bounds referenced against a made-up handle. Greater indexes share its last place.
const maxReferenced = 1 << 24

func (g *registry) noteReference(from *entry, to ecs.Entity) {
	if to.IsZero() {
		return
	}
	if !from.refers {
		from.refers, g.referrers = true, append(g.referrers, from.entity.Index())
	}
	i := int(min(to.Index(), maxReferenced))
	if missing := i + 1 - len(g.referenced); missing > 0 {
		g.referenced = append(g.referenced, make([]bool, missing)...)
	}
	g.referenced[i] = true
}

func (g *registry) isReferenced(index uint32) bool {
	i := int(min(index, maxReferenced))
	return i < len(g.referenced) && g.referenced[i]
}

// identify gives a living, replicated entity an ID, unless this life of it has one.
func (g *registry) identify(en *entry) {
	birth, origin := delta.Origin(g.world, en.entity)
	if birth != en.birth && en.id != 0 { // the game has restored its world
		g.rename(en, en.entity)
	}
	en.birth, en.identified = birth, true
	if en.id == 0 {
		g.register(en, origin)
	}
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
	template, known := g.codec.template(origin)
	if !known {
		template = g.recognize(en)
	}
	en.template = int32(template)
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

// idOf may be called at any time, also by the game's hooks during a round.
func (g *registry) idOf(e ecs.Entity) NetworkID {
	c, has := g.codec, false
	for i := 0; i < len(c.pieces) && !has; i++ {
		if p := &c.pieces[i]; p.Class == desc.ClassFragment {
			c.wire, has = g.world.Dynamic().AppendFragment(c.wire[:0], e, p.Record)
		}
	}
	if !has {
		return 0
	}
	en := g.entryOf(e)
	g.identify(en)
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
