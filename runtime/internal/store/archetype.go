package store

import (
	"unsafe"

	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/runtime/internal/borrow"
	"github.com/ecsgen/ecsgen/runtime/internal/memory"
)

// An Archetype spawns entities of one shape into one world.
type Archetype struct {
	w     *World
	shape *shape
	// direct and staged are planned on first use.
	direct, staged plan
	related        bool
	origin         Origin
}

// Archetype returns the spawner of a template that the schema declares.
func (w *World) Archetype(name string) *Archetype {
	return w.archetype(w.layout.templates[desc.ID(name)].shape)
}

func (w *World) archetype(s *shape) *Archetype {
	a := w.archetypes[s]
	if a == nil {
		a = &Archetype{w: w, shape: s, origin: w.catalog.numbers[s.template]}
		w.archetypes[s] = a
	}
	return a
}

func (a *Archetype) plan(d *plan, key tableKey) {
	t := a.w.table(key)
	for _, m := range t.fragments {
		p := a.shape.part(m.index)
		d.addFragment(m, p.offset, p.toggle)
		a.related = a.related || len(m.relations) > 0
	}
	d.attach(t, nil)
	t.allowOrigins(only(a.origin))
}

func (a *Archetype) table() *table {
	if a.direct.to == nil {
		a.plan(&a.direct, a.shape.key)
	}
	return a.direct.to
}

// destination returns the plan for a spawn now, which inside a loop is to a staging table.
func (a *Archetype) destination() *plan {
	if a.w.depth == 0 {
		a.table()
		return &a.direct
	}
	if a.staged.to == nil {
		a.plan(&a.staged, stagingPrefix+a.shape.key)
	}
	return &a.staged
}

// Spawn makes an entity from the archetype's Go struct. A relation field whose
// target is dead starts empty.
//
// Its calls are all its last act, so that it keeps nothing on the stack. It loads
// before it stores, since some processors hold a load until all earlier stores have addresses.
func (a *Archetype) Spawn(value unsafe.Pointer) Entity {
	if borrow.Checked {
		a.w.lender.spawning()
	}
	w, d := a.w, &a.direct
	if w.depth > 0 {
		d = &a.staged
	}
	t, slots, index := d.to, w.slots, w.free
	if t == nil || t.len == t.room {
		return a.spawnWithRoom(value)
	}
	var old slot
	switch n := len(slots); {
	case uint(index) < uint(n):
		old = slots[index]
	case n < cap(slots):
		w.slots = w.slots[:n+1]
		slots, index, old = slots[:n+1], uint32(n), slot{gen: 1, row: noSlot}
	default:
		return a.spawnWithRoom(value)
	}
	row, at := t.len, homeOf(t.id, a.origin)
	e, handle := Entity{index, old.gen}, entityAt(unsafe.Add(t.handles, 8*row))
	special := len(d.rest) > 0 || w.depth > 0 || a.related || w.born != nil
	w.free, w.live, t.len = old.row, w.live+1, row+1
	slots[index], *handle = slot{e.gen, at, uint32(row)}, e
	d.eight.write(row, value)
	d.four.write(row, value)
	w.slotsTrack.marks.Set(index)
	t.rowMarks.Set(uint32(row))
	if special {
		return a.finish(d, row, value)
	}
	w.version++
	return e
}

// spawnWithRoom is Spawn, after making sure of a plan, a row and a slot.
func (a *Archetype) spawnWithRoom(value unsafe.Pointer) Entity {
	if t := a.destination().to; t.len == t.room {
		t.grow(1)
	}
	if a.w.free == noSlot {
		a.w.growSlots(1)
	}
	return a.Spawn(value)
}

func (a *Archetype) finish(d *plan, row int, value unsafe.Pointer) Entity {
	if len(d.rest) > 0 {
		d.writeRest(row, value)
	}
	if len(a.w.slots) >= coldSlots {
		a.w.prefetchSpawns(d.to, row)
	}
	a.announce(d.to, row)
	return *entityAt(unsafe.Add(d.to.handles, 8*row))
}

// coldSlots is the size of a world whose tick pushes the free slots and rows out of the cache.
const coldSlots = 1 << 18

// prefetchSpawns fetches the slot and the rows that the spawns after row will take.
func (w *World) prefetchSpawns(t *table, row int) {
	const run = 16
	next := w.free
	if n := len(w.freed); n > run {
		next, w.freed = w.freed[n-run], w.freed[:n-1]
	}
	if uint(next) < uint(len(w.slots)) {
		memory.Prefetch(unsafe.Pointer(&w.slots[next]), int(unsafe.Sizeof(slot{})))
	}
	if row%run == 0 && row+3*run <= t.cap {
		for _, c := range t.columns {
			memory.Prefetch(c.at(row+2*run), run*c.size)
		}
	}
}

// announce tells the world of the new rows of t, from lo on.
func (a *Archetype) announce(t *table, lo int) {
	w := a.w
	if w.depth == 0 {
		w.version++
	} else if lo == 0 {
		w.staging = append(w.staging, t)
	}
	for row := lo; (a.related || w.born != nil) && row < t.len; row++ {
		a.born(t, row)
	}
}

// allocateAll hands out the same handles as that many single spawns.
func (w *World) allocateAll(entities []Entity, at home, row uint32) {
	reused := w.reuseSlots(entities, at, row)
	w.markSlots(entities[:reused])
	entities, row = entities[reused:], row+uint32(reused)
	first := len(w.slots)
	w.growSlots(len(entities))
	w.slots = w.slots[:first+len(entities)]
	w.slotsTrack.marks.Add(first, len(w.slots), 1)
	fresh := w.slots[first:]
	for i := range entities {
		fresh[i], entities[i] = slot{1, at, row + uint32(i)}, Entity{uint32(first + i), 1}
	}
}

func (a *Archetype) born(t *table, row int) {
	w, e := a.w, t.entities()[row]
	if w.born != nil {
		w.numberBirth(e.index)
		if w.stepping {
			w.newborn = append(w.newborn, e)
		}
	}
	if !a.related {
		return
	}
	for _, m := range t.fragments {
		for i := range m.relations {
			r := &m.relations[i]
			if target := entityAt(t.columns[m.first+r.column].at(row)); r.allows(e, *target) {
				r.link(e.index, *target)
			} else {
				*target = Entity{}
			}
		}
	}
}

// Reserve makes room for n more entities of the template.
func (w *World) Reserve(t *Template, n int) {
	w.MustBeIdle("Reserve")
	if borrow.Checked {
		w.lender.changing()
	}
	target := w.archetypeOf(t).table()
	target.reserve(target.len + n)
	w.reserveSlots(w.live + n)
}

func (w *World) archetypeOf(t *Template) *Archetype {
	if t.layout.schema.Fingerprint != w.layout.schema.Fingerprint {
		panic("ecs: the template is of another schema: get it from this world's Template")
	}
	return w.archetype(t.shape)
}

// Spawn makes an entity from a template.
func (w *World) Spawn(t *Template) Entity { return w.archetypeOf(t).Spawn(t.address(0)) }
