package store

import (
	"unsafe"

	"github.com/ecsgen/ecsgen/runtime/internal/borrow"
)

type opKind uint8

const (
	opDespawn opKind = iota
	opAdd
	opRemove
	// Only the parts of parallel systems queue this one.
	opSpawn
)

// An op is a deferred change. Its value, if any, is in the queue's payload.
type op struct {
	kind   opKind
	entity Entity
	// value is an index into the payload.
	value int32
	// earlier is 1 + the index of the entity's previous add or remove, or 0.
	earlier   int32
	fragment  *Fragment
	archetype *Archetype
}

type opQueue struct {
	// strips come before all ops.
	strips  []strip
	ops     []op
	payload []uint64
	// latest holds, by slot, 1 + the index of the entity's last add or remove
	// among ops[:indexed]. It is filled only once last is asked.
	latest  []int32
	indexed int
}

func (q *opQueue) empty() bool { return len(q.ops)+len(q.strips) == 0 }

func (q *opQueue) add(o op, value unsafe.Pointer, size int) {
	if size > 0 {
		o.value = int32(len(q.payload))
		n := len(q.payload) + (size+7)/8
		if n > cap(q.payload) {
			q.payload = append(make([]uint64, 0, max(2*n, 512)), q.payload...)
		}
		q.payload = q.payload[:n]
		copyValue(q.value(&o), value, size)
	}
	if len(q.ops) == cap(q.ops) {
		q.ops = append(make([]op, 0, max(2*len(q.ops), 64)), q.ops...)
	}
	q.ops = append(q.ops, o)
}

func (q *opQueue) value(o *op) unsafe.Pointer {
	return unsafe.Add(unsafe.Pointer(unsafe.SliceData(q.payload)), 8*int(o.value))
}

// last returns the latest queued add or remove of f on e, or nil.
func (q *opQueue) last(e Entity, f *Fragment) *op {
	if len(q.strips) > 0 {
		q.spellOut()
	}
	if n := cap(f.w.slots); len(q.latest) < n {
		q.latest = append(q.latest, make([]int32, n-len(q.latest))...)
	}
	for ; q.indexed < len(q.ops); q.indexed++ {
		o := &q.ops[q.indexed]
		o.earlier, q.latest[o.entity.index] = q.latest[o.entity.index], int32(q.indexed+1)
	}
	for i := q.latest[e.index]; i > 0; i = q.ops[i-1].earlier {
		if q.ops[i-1].fragment == f {
			return &q.ops[i-1]
		}
	}
	return nil
}

func (q *opQueue) reset() {
	for i := range q.indexed {
		q.latest[q.ops[i].entity.index] = 0
	}
	q.strips, q.ops, q.payload, q.indexed = q.strips[:0], q.ops[:0], q.payload[:0], 0
}

// Enter defers structural changes until the matching Leave.
func (w *World) Enter() { w.depth++ }

// Leave ends a loop, and applies the deferred changes if it was the outermost.
func (w *World) Leave() {
	if borrow.Checked && w.depth == 1 {
		w.lender.End(borrow.UntilLoopEnds)
	}
	if w.depth == 1 && len(w.pending.ops)+len(w.pending.strips)+len(w.staging) > 0 {
		w.flush()
	}
	w.depth--
}

// flush first moves what was spawned into its tables, a run at a time, and then
// applies the other changes in call order. Each was checked when it was queued,
// and no slot is reused meanwhile.
func (w *World) flush() {
	if borrow.Checked {
		w.lender.End(borrow.UntilChange)
		w.lender.End(borrow.UntilSpawn)
	}
	for _, staged := range w.staging {
		w.admit(staged)
	}
	w.staging = w.staging[:0]
	w.version++
	w.applyStrips()
	q := &w.pending
	for i := 0; i < len(q.ops); {
		done := 1
		switch o := &q.ops[i]; {
		case !w.stored(o.entity):
		case o.kind == opDespawn:
			done = w.despawnRun(q.ops[i:])
		case o.kind == opRemove:
			done = o.fragment.removeRun(q.ops[i:])
		case o.fragment.mayStillRelate(o.entity, q.value(o)):
			o.fragment.add(o.entity, q.value(o))
		}
		i += done
	}
	q.reset()
}

// admit empties a staging table into its target. If that is empty and of a like
// size, they swap their memory, and their ids so that the slots stay right.
func (w *World) admit(staged *table) {
	t := w.table(staged.target)
	t.allowOrigins(staged.origins)
	if t.len > 0 || staged.len < tradeRows || t.cap > 4*staged.cap {
		lo := t.extend(staged.len)
		w.copyRows(t, staged, nil, lo)
		w.adopt(t, lo)
		staged.len = 0
		return
	}
	t.reserve(staged.cap)
	staged.reserve(t.cap)
	w.trade(t, staged, t.self.pairs)
}

// stored reports whether an entity that was alive when a change was queued still
// has its row. Only a relation to one despawned earlier can have taken it.
func (w *World) stored(e Entity) bool { return w.slots[e.index].table() != 0 }

// Despawn ends e. Only the first call for an entity returns true. Inside a loop
// the handle is dead at once, and its row goes when the loop ends.
func (w *World) Despawn(e Entity) bool {
	if borrow.Checked {
		w.lender.changing()
	}
	if !w.Alive(e) {
		return false
	}
	s := &w.slots[e.index]
	t, row := w.tables[s.table()], int(s.row)
	if w.depth > 0 || t.hooked || w.links > 0 {
		return w.despawnWithCare(e, s)
	}
	// This is release and removeRow, in the order that Spawn explains.
	last := t.len - 1
	moved := entityAt(unsafe.Add(t.handles, 8*last)).index
	filler, marks := &w.slots[moved], w.slotsTrack.marks
	vacant, free := vacated(e, w.free)
	w.free, w.live, w.version, t.len = free, w.live-1, w.version+1, last
	if row == last {
		*s = vacant
		marks.Set(e.index)
		return true
	}
	t.self.eight.copyRow(row, last)
	t.self.four.copyRow(row, last)
	*s, filler.row = vacant, uint32(row)
	marks.Set(e.index)
	marks.Set(moved)
	t.rowMarks.Set(uint32(row))
	if len(t.self.rest) > 0 {
		t.self.copyRest(row, last)
	}
	return true
}

func (w *World) despawnWithCare(e Entity, s *slot) bool {
	if w.live--; w.depth > 0 {
		s.gen = doomed
		w.pending.add(op{kind: opDespawn, entity: e}, nil, 0)
	} else {
		w.destroy(e)
	}
	return true
}

// destroy removes e, and then those that relations take with it, nearest first.
// They wait in a list, because a chain may be too long to recurse down.
func (w *World) destroy(e Entity) {
	for next := 0; ; next++ {
		s := w.slots[e.index]
		t, row := w.tables[s.table()], int(s.row)
		if t.hooked || w.links > 0 {
			w.detach(e, t, row)
		}
		w.removeRow(t, row)
		w.release(e)
		for next < len(w.victims) && !w.stored(w.victims[next]) {
			next++
		}
		if next == len(w.victims) {
			break
		}
		if e = w.victims[next]; w.Alive(e) {
			w.live--
		}
	}
	w.victims = w.victims[:0]
}

func (w *World) detach(e Entity, t *table, row int) {
	for _, m := range t.fragments {
		m.leave(e, t.columns[m.first:], row)
	}
	for _, r := range w.relations {
		r.orphan(e.index)
	}
}
