package store

import (
	"fmt"
	"unsafe"

	"github.com/ecsgen/ecsgen/runtime/desc"
)

// An Archetype spawns entities of one shape into one world.
type Archetype struct {
	w     *World
	shape *shape
	// direct and staged are planned on first use.
	direct, staged plan
	related        bool
}

// Archetype returns the spawner of a template that the schema declares.
func (w *World) Archetype(name string) *Archetype {
	return w.archetype(w.layout.templates[desc.ID(name)].shape)
}

func (w *World) archetype(s *shape) *Archetype {
	a := w.archetypes[s]
	if a == nil {
		a = &Archetype{w: w, shape: s}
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
}

func (a *Archetype) table() *table {
	if a.direct.to == nil {
		a.plan(&a.direct, a.shape.key)
	}
	return a.direct.to
}

func (a *Archetype) destination() *plan {
	w := a.w
	if w.depth == 0 {
		a.table()
		w.version++
		return &a.direct
	}
	if a.staged.to == nil {
		a.plan(&a.staged, stagingPrefix+a.shape.key)
	}
	if a.staged.to.len == 0 {
		w.staging = append(w.staging, a.staged.to)
	}
	return &a.staged
}

// Spawn makes an entity from the archetype's Go struct. A relation field whose
// target is dead starts empty.
func (a *Archetype) Spawn(value unsafe.Pointer) Entity {
	w, d := a.w, &a.direct
	if d.to == nil || w.depth > 0 {
		d = a.destination()
	} else {
		w.version++
	}
	if w.free == noSlot {
		w.addSlot()
	}
	t := d.to
	row := t.extend(1)
	e := w.takeFree(t.id, uint32(row))
	w.live++
	*entityAt(unsafe.Add(t.handles, 8*row)) = e
	d.write(row, value)
	if len(d.rest) > 0 {
		d.writeRest(row, value)
	}
	if a.related || w.stamps != nil {
		a.born(t, row)
	}
	return e
}

// SpawnBatch makes n equal entities. The result is valid until the next structural change.
func (a *Archetype) SpawnBatch(n int, value unsafe.Pointer) []Entity {
	if n < 0 {
		panic(fmt.Sprintf("ecs: cannot spawn %d entities: give a count of 0 or more", n))
	}
	if n == 0 {
		return nil
	}
	w, d := a.w, a.destination()
	t := d.to
	lo := t.extend(n)
	entities := t.entities()[lo:]
	if need := w.live + n; need > cap(w.slots) {
		w.reserveSlots(max(need, 2*cap(w.slots)))
	}
	w.allocateAll(entities, t.id, uint32(lo))
	w.live += n
	d.fill(lo, n, value)
	if a.related || w.stamps != nil {
		for row := lo; row < t.len; row++ {
			a.born(t, row)
		}
	}
	return entities
}

// allocateAll hands out the same handles as that many calls of allocate.
func (w *World) allocateAll(entities []Entity, table, row uint32) {
	for ; len(entities) > 0 && (w.free != noSlot || len(w.slots)+len(entities) > cap(w.slots)); row++ {
		entities[0], entities = w.allocate(table, row), entities[1:]
	}
	first := len(w.slots)
	w.slots = w.slots[:first+len(entities)]
	fresh := w.slots[first:]
	for i := range entities {
		fresh[i], entities[i] = slot{1, table, row + uint32(i)}, Entity{uint32(first + i), 1}
	}
}

func (a *Archetype) born(t *table, row int) {
	w, e := a.w, t.entities()[row]
	if w.stamps != nil {
		w.stamp(e.index, a.shape.origin)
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

// SpawnBatch makes n entities from a template. The result is valid until the next structural change.
func (w *World) SpawnBatch(t *Template, n int) []Entity {
	return w.archetypeOf(t).SpawnBatch(n, t.address(0))
}
