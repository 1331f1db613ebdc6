package store

import (
	"iter"
	"slices"
	"unsafe"

	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/runtime/internal/track"
)

// A Relation indexes one entity field by its target. The index is derived from
// the column and rebuilt with it, so its order must never show: readers sort.
type Relation struct {
	fragment *Fragment
	field    *desc.Field
	column   int
	links    []link // by slot; empty until the first target is set
	stamps   track.Stamps
}

// A link is 16 bytes of 1 + slot index, or 0: the entity's target, the first
// entity that targets it, and its neighbours among its target's sources.
type link struct{ target, first, next, prev uint32 }

// RelationOf returns the index of the named field.
func RelationOf(f *Fragment, field string) *Relation {
	return &f.relations[slices.IndexFunc(f.relations, func(r Relation) bool { return r.field.Name == field })]
}

// Sources yields the living entities that target the given one, by ascending
// index, as they were when the loop began. It keeps them on a stack: each call of
// a system has its own, because they run at the same time, and nil means the world's.
func (r *Relation) Sources(own *[]Entity, target Entity) iter.Seq[Entity] {
	return func(yield func(Entity) bool) {
		stack, lo, hi := r.pushSources(own, target)
		for i := lo; i < hi; i++ {
			if e := (*stack)[i]; r.fragment.w.Alive(e) && !yield(e) {
				break
			}
		}
		*stack = (*stack)[:lo]
	}
}

func (r *Relation) pushSources(own *[]Entity, target Entity) (stack *[]Entity, lo, hi int) {
	w := r.fragment.w
	stack = own
	if own == nil {
		stack = &w.handles
	}
	if lo = len(*stack); w.Alive(target) {
		*stack = r.appendSources(*stack, target.index)
	}
	return stack, lo, len(*stack)
}

func (r *Relation) appendSources(dst []Entity, target uint32) []Entity {
	if int(target) >= len(r.links) {
		return dst
	}
	lo := len(dst)
	for i := r.links[target].first; i != 0; i = r.links[i-1].next {
		dst = append(dst, r.fragment.w.occupant(i-1))
	}
	slices.SortFunc(dst[lo:], Entity.Compare)
	return dst
}

func (r *Relation) target(value unsafe.Pointer) Entity {
	return *entityAt(unsafe.Add(value, r.field.Offset))
}

func (r *Relation) allows(e, target Entity) bool {
	return target.IsZero() || r.fragment.w.Alive(target) && !r.closesCycle(e, target)
}

func (r *Relation) closesCycle(e, target Entity) bool {
	if r.field.Cycles || target.IsZero() {
		return false
	}
	if int(max(e.index, target.index)) >= len(r.links) || r.links[e.index].first == 0 {
		return e.index == target.index
	}
	// If target is below e, it is no more steps below it than e has descendants. So the walk up
	// from target can end when a walk through those does, and costs the lesser of the two.
	for up, down := target.index+1, e.index+1; up != 0 && down != 0; up, down = r.links[up-1].target, r.nextBelow(e.index+1, down) {
		if up-1 == e.index {
			return true
		}
	}
	return false
}

// nextBelow returns the entity after another in a walk through a root and its descendants, or 0. All are as a link holds them.
func (r *Relation) nextBelow(root, at uint32) uint32 {
	if first := r.links[at-1].first; first != 0 {
		return first
	}
	for at != root && r.links[at-1].next == 0 {
		at = r.links[at-1].target
	}
	if at == root {
		return 0
	}
	return r.links[at-1].next
}

// edit returns a link to write to.
func (r *Relation) edit(index uint32) *link {
	r.stamps.SetValue(int(index), r.fragment.w.epoch)
	return &r.links[index]
}

func (f *Fragment) mayRelate(e Entity, value unsafe.Pointer) bool {
	for i := range f.relations {
		if r := &f.relations[i]; !r.allows(e, r.target(value)) {
			return false
		}
	}
	return true
}

// mayStillRelate is mayRelate for a deferred add, whose target may be doomed by a later despawn.
func (f *Fragment) mayStillRelate(e Entity, value unsafe.Pointer) bool {
	for i := range f.relations {
		r := &f.relations[i]
		if target := r.target(value); !target.IsZero() && (!f.w.stored(target) || r.closesCycle(e, target)) {
			return false
		}
	}
	return true
}

func (f *Fragment) relate(e Entity, value unsafe.Pointer) {
	for i := range f.relations {
		r := &f.relations[i]
		r.unlink(e.index)
		r.link(e.index, r.target(value))
	}
}

func (r *Relation) link(source uint32, target Entity) {
	if target.IsZero() {
		return
	}
	w := r.fragment.w
	if len(r.links) < len(w.slots) {
		r.resize(cap(w.slots))
		r.stamps.SetAll(w.epoch)
	}
	next := r.links[target.index].first
	r.edit(target.index).first = source + 1
	l := r.edit(source)
	l.target, l.next, l.prev = target.index+1, next, 0
	if next != 0 {
		r.edit(next - 1).prev = source + 1
	}
	w.links++
}

func (r *Relation) unlink(source uint32) {
	if int(source) >= len(r.links) || r.links[source].target == 0 {
		return
	}
	l := r.edit(source)
	if l.prev != 0 {
		r.edit(l.prev - 1).next = l.next
	} else {
		r.edit(l.target - 1).first = l.next
	}
	if l.next != 0 {
		r.edit(l.next - 1).prev = l.prev
	}
	l.target, l.next, l.prev = 0, 0, 0
	r.fragment.w.links--
}

// orphan applies the field's rule to the sources of an entity that is going.
func (r *Relation) orphan(target uint32) {
	if int(target) >= len(r.links) || r.links[target].first == 0 {
		return
	}
	f, w := r.fragment, r.fragment.w
	lo := len(w.handles)
	w.handles = r.appendSources(w.handles, target)
	for _, e := range w.handles[lo:] {
		r.unlink(e.index)
		if r.field.Relation == desc.RelationDespawn {
			w.victims = append(w.victims, e)
		} else {
			s := w.slots[e.index]
			*entityAt(f.cellAt(f.at[s.table()], r.column, int(s.row))) = Entity{}
			mark(f.at[s.table()], int(s.row), desc.ColumnBit(r.column))
		}
	}
	w.handles = w.handles[:lo]
}

// targets yields the handles and the relation's column of each table that has it.
func (r *Relation) targets(yield func(sources, targets []Entity) bool) {
	f := r.fragment
	for t := range f.w.used {
		if columns := f.at[t.id]; columns != nil {
			if !yield(t.entities(), unsafe.Slice(entityAt(f.cellAt(columns, r.column, 0)), t.len)) {
				return
			}
		}
	}
}
