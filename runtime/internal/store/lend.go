package store

import (
	"fmt"
	"slices"
	"unsafe"

	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/runtime/internal/borrow"
	"github.com/ecsgen/ecsgen/runtime/internal/memory"
)

// A Lender decides, in a build with the tag ecsdebug, how long each view of a world
// lasts and whether it may be written. Every use of one is behind borrow.Checked.
type Lender struct {
	*borrow.Loans
	w *World
	// running is the system in progress, or nil.
	running *desc.System
}

// Lender returns nil unless borrow.Checked.
func (w *World) Lender() *Lender { return w.lender }

// allocateLendable is memory.Allocate for memory that views can refer to.
func allocateLendable(size int) unsafe.Pointer {
	if borrow.Checked {
		return borrow.Allocate(size)
	}
	return memory.Allocate(size)
}

// LendSlice returns a loan of a slice of a column, singleton, buffer, asset or queue of events.
func LendSlice[T any](l *Lender, term borrow.Term, s []T, writable bool) []T {
	size := len(s) * int(unsafe.Sizeof(*new(T)))
	return unsafe.Slice((*T)(l.Alias(term, unsafe.Pointer(unsafe.SliceData(s)), size, writable)), len(s))
}

// changing comes before a spawn, despawn, add or remove. Inside a loop, no row moves yet.
func (l *Lender) changing() {
	if l.w.depth == 0 {
		l.End(borrow.UntilChange)
	}
}

// spawning is changing for a spawn, which inside a loop can make a staging table grow.
func (l *Lender) spawning() {
	l.changing()
	l.End(borrow.UntilSpawn)
}

// Spans returns spans of q whose columns, and the list of their addresses, last until the outermost loop ends.
func (l *Lender) Spans(q *Query, spans []Span) []Span {
	if q.system != nil {
		l.MustBeRunning(q.system)
	}
	lent := slices.Clone(spans)
	for i, span := range spans {
		v := span.view
		lent[i].Columns = l.addresses(borrow.UntilLoopEnds, unsafe.Pointer(v), v.bases, func(bases []unsafe.Pointer) {
			for k, column := range v.sources {
				if column >= 0 {
					bases[k] = l.column(borrow.UntilLoopEnds, v.table, column, q.mayWrite(v.table, column))
				}
			}
		})
	}
	return lent
}

// addresses lends a list of columns' addresses, after replace has put loans into a copy of it.
func (l *Lender) addresses(term borrow.Term, source unsafe.Pointer, bases []unsafe.Pointer, replace func([]unsafe.Pointer)) unsafe.Pointer {
	bases = slices.Clone(bases)
	replace(bases)
	return l.Copy(term, source, unsafe.Pointer(&bases[0]), len(bases)*int(unsafe.Sizeof(source)), false)
}

func (l *Lender) column(term borrow.Term, t *table, i int, writable bool) unsafe.Pointer {
	return l.Alias(term, t.columns[i].base, t.len*t.columns[i].size, writable)
}

// mayWrite is false for the handles and for relations, which only the store writes.
func (q *Query) mayWrite(t *table, column int) bool {
	for _, m := range t.fragments {
		if i := column - m.first; i >= 0 && i < m.record.Width() {
			return slices.Contains(q.desc.Write, m.record.Name) && !slices.ContainsFunc(m.relations, func(r Relation) bool { return r.column == i })
		}
	}
	return false
}

// LendColumns returns loans in place of the columns that f.Find gave for e, for a view of a field.
func LendColumns(f *Fragment, e Entity, ofSystem, writable bool) unsafe.Pointer {
	return f.w.lender.columnsOf(f, e, ofSystem, writable)
}

func (l *Lender) columnsOf(f *Fragment, e Entity, ofSystem, writable bool) unsafe.Pointer {
	t, term := l.w.tables[l.w.slots[e.index].table()], borrow.UntilChange
	if t.staged {
		term = borrow.UntilSpawn
	} else if ofSystem {
		term = borrow.UntilLoopEnds
	}
	// The accessor is done with this list before it returns, so the list needs no loan.
	m := t.member(f)
	bases := slices.Clone(m.bases)
	for i := range bases[1:] {
		bases[1+i] = l.column(term, t, m.first+i, writable)
	}
	return unsafe.Pointer(&bases[0])
}

// handles lends those of a system's batch spawn.
func (l *Lender) handles(batch []Entity) []Entity {
	if len(batch) == 0 {
		return nil
	}
	first := unsafe.Pointer(&batch[0])
	return unsafe.Slice(entityAt(l.Copy(borrow.UntilStep, first, first, len(batch)*entityCodec.size, true)), len(batch))
}

// MustBeRunning catches a use of what a system was given after it has returned.
func (l *Lender) MustBeRunning(system *desc.System) {
	if l.running != system {
		panic(borrow.KeptPastItsLoop)
	}
}

// BeginSystem says which system runs until EndSystem. Its result is for MustHaveKeptResources.
func (l *Lender) BeginSystem(system *desc.System) (digests []uint64) {
	l.running = system
	return l.sharedResources()
}

// EndSystem says that no system runs.
func (l *Lender) EndSystem() { l.running = nil }

// MustHaveKeptResources panics if the running system is parallel, and has not left the resources as they were.
func (l *Lender) MustHaveKeptResources(before []uint64) {
	for i, after := range l.sharedResources() {
		if after != before[i] {
			panic(fmt.Sprintf("ecs: the parallel system %s wrote to the resource of type %T, which its workers share: "+
				"fill it in an earlier system, or remove parallel and list it under write", l.running.Name, l.w.resources[i].Resource))
		}
	}
}

// sharedResources returns a digest of each resource, if the running system is parallel and reads any.
func (l *Lender) sharedResources() (digests []uint64) {
	isResource := func(name string) bool { return l.w.layout.schema.Lookup(name).Class == desc.ClassResource }
	if l.running.Parallel && slices.ContainsFunc(l.running.Read, isResource) {
		for _, r := range l.w.resources {
			digests = append(digests, borrow.Digest(r.Resource))
		}
	}
	return digests
}
