package store

import (
	"unsafe"

	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/runtime/internal/borrow"
	"github.com/ecsgen/ecsgen/runtime/internal/memory"
	"github.com/ecsgen/ecsgen/runtime/internal/track"
)

// A Fragment reaches one kind of fragment by handle.
type Fragment struct {
	// slots is the world's, up to its capacity, which saves Find a load and Spawn an update.
	slots []slot
	w     *World
	// at holds, by table id, the address of the member's bases, or nil.
	at []unsafe.Pointer
	// edges holds, by table id, where adding or removing the fragment leads, once that was needed.
	edges []*edge
	index int
	*fragmentLayout
	relations []Relation
	removals  []Removals // one for each of the layout's mourners
}

// Fragment returns the named fragment.
func (w *World) Fragment(name string) *Fragment {
	return &w.fragments[w.layout.schema.Fragment(name).Index]
}

// noTables is shared by new worlds. It is full, so the first append copies it.
var noTables = []unsafe.Pointer{nil}

func (f *Fragment) init(w *World, index int) {
	f.w, f.index, f.fragmentLayout, f.at = w, index, &w.layout.fragments[index], noTables
	for i, c := range f.record.Columns {
		if len(c.Path) == 1 && c.Path[0].Relation != "" {
			f.relations = append(f.relations, Relation{fragment: f, field: c.Path[0], column: i})
		}
	}
	for i := range f.relations {
		w.relations = append(w.relations, &f.relations[i])
	}
	for _, system := range f.mourners {
		f.removals = append(f.removals, Removals{values: Array{codec: f.codec}, entities: Array{codec: entityCodec}, watcher: f.watcher(system)})
	}
	for i := range f.removals {
		w.logs = append(w.logs, &f.removals[i])
	}
}

func (f *Fragment) hooked() bool { return len(f.relations)+len(f.removals) > 0 }

// Find returns the addresses of the fragment's marks and columns, and e's row in them, or
// nil if e is dead or lacks it. It is written to leave its callers inlinable.
func (f *Fragment) Find(e Entity) (columns unsafe.Pointer, row int) {
	if uint(e.index) < uint(len(f.slots)) {
		if s := f.slots[e.index]; s.gen == e.gen {
			return f.at[tableID(s.home)], int(s.row)
		}
	}
	return
}

// Has reports whether e is alive and has the fragment, on or off.
func (f *Fragment) Has(e Entity) bool {
	columns, _ := f.Find(e)
	return columns != nil
}

// cellAt returns the address of one row of the fragment's i-th column.
func (f *Fragment) cellAt(columns unsafe.Pointer, i, row int) unsafe.Pointer {
	return unsafe.Add(*(*unsafe.Pointer)(unsafe.Add(columns, (1+i)*int(unsafe.Sizeof(columns)))), row*f.columns[i].size)
}

// mark notes a write to a row, in the columns that Find gave.
func mark(columns unsafe.Pointer, row int, bits uint32) {
	*(*uint32)(unsafe.Add(*(*unsafe.Pointer)(columns), row/track.Block*4)) |= bits
}

// On reports whether e has the fragment and it is not switched off.
func (f *Fragment) On(e Entity) bool {
	columns, row := f.Find(e)
	return columns != nil && (!f.record.Toggle || !*(*bool)(f.cellAt(columns, len(f.cells), row)))
}

// SetOn switches a toggle. It returns false if e is dead or lacks it.
func SetOn(f *Fragment, e Entity, on bool) bool {
	columns, row := f.Find(e)
	if columns == nil || !f.record.Toggle {
		return false
	}
	*(*bool)(f.cellAt(columns, len(f.cells), row)) = !on
	mark(columns, row, desc.ColumnBit(len(f.cells)))
	return true
}

// Set overwrites the value, and keeps relations in step. It returns false, and
// changes nothing, if e is dead or lacks the fragment or a relation is refused.
func (f *Fragment) Set(e Entity, value unsafe.Pointer) bool {
	columns, row := f.Find(e)
	if columns == nil || !f.mayRelate(e, value) {
		return false
	}
	for i, c := range f.cells {
		copyValue(f.cellAt(columns, i, row), unsafe.Add(value, c.offset), c.size)
	}
	if len(f.cells) > 0 {
		mark(columns, row, allColumns)
	}
	f.relate(e, value)
	return true
}

// gather copies one row of the fragment's columns into its Go struct.
func (f *Fragment) gather(value unsafe.Pointer, columns []column, row int) {
	for i, c := range f.cells {
		copyValue(unsafe.Add(value, c.offset), columns[i].at(row), c.size)
	}
}

// Add gives e the fragment, or overwrites it, and switches it on. It returns
// false if e is dead or a relation is refused.
func (f *Fragment) Add(e Entity, value unsafe.Pointer) bool {
	if borrow.Checked {
		f.w.lender.changing()
	}
	w := f.w
	if !w.Alive(e) {
		return false
	}
	if table := w.slots[e.index].table(); w.depth+len(f.relations) == 0 && f.at[table] == nil {
		if edge := f.cachedEdge(table); edge != nil && len(edge.added.rest) == 0 { // the common case, with one call fewer
			row := w.move(e.index, edge)
			edge.added.eight.write(row, value)
			edge.added.four.write(row, value)
			return true
		}
	}
	if !f.mayRelate(e, value) {
		return false
	}
	if w.depth > 0 {
		w.pending.add(op{kind: opAdd, entity: e, fragment: f}, value, f.codec.size)
	} else {
		f.add(e, value)
	}
	return true
}

func (f *Fragment) add(e Entity, value unsafe.Pointer) {
	w := f.w
	s := &w.slots[e.index]
	if f.at[s.table()] != nil {
		f.overwrite(w.tables[s.table()], int(s.row), 1, value)
	} else {
		edge := f.cachedEdge(s.table())
		if edge == nil {
			edge = w.edge(w.tables[s.table()], f)
		}
		row := w.move(e.index, edge)
		edge.added.eight.write(row, value)
		edge.added.four.write(row, value)
		if len(edge.added.rest) > 0 {
			edge.added.writeRest(row, value)
		}
	}
	if len(f.relations) > 0 {
		f.relate(e, value)
	}
}

// overwrite sets n rows of the fragment's value and switches them on. Shadows stay.
func (f *Fragment) overwrite(t *table, lo, n int, value unsafe.Pointer) {
	m := t.member(f)
	if m.marks == nil {
		return
	}
	m.marks.Add(lo, lo+n, allColumns)
	columns := t.columns[m.first:]
	for i, c := range f.cells {
		copyValue(columns[i].at(lo), unsafe.Add(value, c.offset), c.size)
		memory.Repeat(columns[i].rows(lo, n), c.size)
	}
	if f.record.Toggle {
		clear(columns[len(f.cells)].rows(lo, n))
	}
}

// Remove takes the fragment from e. It returns false if e is dead or lacks it;
// inside a loop, the changes that are already deferred count.
func (f *Fragment) Remove(e Entity) bool {
	if borrow.Checked {
		f.w.lender.changing()
	}
	w := f.w
	if !w.Alive(e) {
		return false
	}
	if w.depth > 0 {
		return f.deferRemove(e)
	}
	if table := w.slots[e.index].table(); f.at[table] != nil && !f.hooked() {
		if edge := f.cachedEdge(table); edge != nil { // the common case, with one call fewer
			w.move(e.index, edge)
			return true
		}
	}
	return f.remove(e)
}

func (f *Fragment) deferRemove(e Entity) bool {
	w := f.w
	has := f.Has(e)
	if last := w.pending.last(e, f); last != nil {
		has = last.kind == opAdd
	}
	if has {
		w.pending.add(op{kind: opRemove, entity: e, fragment: f}, nil, 0)
	}
	return has
}

func (f *Fragment) remove(e Entity) bool {
	w := f.w
	s := &w.slots[e.index]
	if f.at[s.table()] == nil {
		return false
	}
	if f.hooked() {
		t := w.tables[s.table()]
		f.leave(e, t.columns[t.first(f):], int(s.row))
	}
	edge := f.cachedEdge(s.table())
	if edge == nil {
		edge = w.edge(w.tables[s.table()], f)
	}
	w.move(e.index, edge)
	return true
}

// leave runs just before e loses the fragment, whose columns are given.
func (f *Fragment) leave(e Entity, columns []column, row int) {
	for i := range f.relations {
		f.relations[i].unlink(e.index)
	}
	for i := range f.removals {
		r := &f.removals[i]
		if r.watcher == nil || *(*bool)(columns[r.watcher.seen].at(row)) {
			*entityAt(r.entities.push()) = e
			f.gather(r.values.push(), columns, row)
		}
	}
}
