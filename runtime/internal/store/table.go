package store

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"unsafe"

	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/runtime/internal/track"
)

// A table stores the entities that have one set of fragments. Column 0 holds
// their handles, and the fragments' columns follow in the schema's order.
type table struct {
	id tableID
	// room is cap, or 0 while the table sleeps.
	len, room, cap int
	handles        unsafe.Pointer // the base of column 0
	columns        []column
	tableTracking
	// hooked means that removing a row has effects outside the table.
	hooked bool
	// self copies one row to another.
	self plan

	w         *World
	isAwake   bool
	width     int // of a row, in bytes
	key       tableKey
	fragments []member
	codecs    []*codec
	// views and plans hold the columns' addresses, and are refreshed when they move.
	views []*view
	plans []*plan
	// target is set on a staging table, which holds what loops spawn and which
	// no query matches, so that it can grow while slices of others are in use.
	target tableKey
	staged bool
	// origins bounds those of its rows, so that a snapshot seldom has to look at each.
	origins originBound
}

// A tableID is 16 bits wide so that a slot has room for an origin beside it.
type tableID uint16

// MaxTables bounds the tables of a world. A set of fragments takes one, and a second if a loop spawns it.
const MaxTables = math.MaxUint16

type column struct {
	base unsafe.Pointer
	size int
}

func (c column) at(row int) unsafe.Pointer { return unsafe.Add(c.base, row*c.size) }

func (c column) rows(lo, n int) []byte { return bytesAt(c.at(lo), n*c.size) }

func (c column) equal(other column, lo, n int) bool {
	return string(c.rows(lo, n)) == string(other.rows(lo, n))
}

// A member is a fragment in a table.
type member struct {
	*Fragment
	// first is the first of its columns.
	first int
	// marks is nil for a plain tag.
	marks track.Marks
	// bases holds, for generated code, the addresses of its marks and of the columns that its Width counts.
	bases []unsafe.Pointer
}

// A tableKey is a set of fragment indexes, ascending, in two big-endian bytes
// each. Key order is iteration order, so that depends on no table's age.
type tableKey string

const stagingPrefix = "\xff\xff"

func keyOf(indexes []int) tableKey {
	slices.Sort(indexes)
	b := make([]byte, 0, 2*len(indexes))
	for _, i := range indexes {
		b = append(b, byte(i>>8), byte(i))
	}
	return tableKey(b)
}

func (k tableKey) indexes() []int {
	indexes := make([]int, len(k)/2)
	for i := range indexes {
		indexes[i] = int(k[2*i])<<8 | int(k[2*i+1])
	}
	return indexes
}

func (t *table) entities() []Entity { return unsafe.Slice((*Entity)(t.handles), t.len) }

func (t *table) has(f *Fragment) bool { return f.at[t.id] != nil }

// member returns nil if the table lacks the fragment.
func (t *table) member(f *Fragment) *member {
	for i := range t.fragments {
		if m := &t.fragments[i]; m.Fragment == f {
			return m
		}
	}
	return nil
}

// first returns the index of a fragment's first column, or -1.
func (t *table) first(f *Fragment) int {
	if m := t.member(f); m != nil {
		return m.first
	}
	return -1
}

func (w *World) table(key tableKey) *table {
	if t := w.byKey[key]; t != nil {
		return t
	}
	if len(w.tables) > MaxTables {
		panic(fmt.Sprintf("ecs: entities have had more than %d sets of fragments: give the tags that come and go toggle: true, and switch them", MaxTables))
	}
	t := &table{w: w, id: tableID(len(w.tables)), key: key, codecs: []*codec{entityCodec}}
	plain, staged := strings.CutPrefix(string(key), stagingPrefix)
	t.target, t.staged = tableKey(plain), staged
	for _, i := range t.target.indexes() {
		f := &w.fragments[i]
		t.fragments = append(t.fragments, member{Fragment: f, first: len(t.codecs), bases: make([]unsafe.Pointer, 1+f.record.Width())})
		t.codecs = append(t.codecs, f.columns...)
		t.hooked = t.hooked || f.hooked()
	}
	t.columns, t.tracks = make([]column, len(t.codecs)), make([]tracked, len(t.codecs))
	for i, c := range t.codecs {
		t.columns[i].size = c.size
		t.width += c.size
	}
	t.self.addColumns(0, 0, len(t.columns))
	t.self.attach(t, t)
	w.tables, w.byKey[key] = append(w.tables, t), t
	for i := range w.fragments {
		w.fragments[i].at = append(w.fragments[i].at, nil)
	}
	t.publish()
	if !staged {
		w.sorted = insertTable(w.sorted, t)
		w.awake = slices.Grow(w.awake, len(w.sorted)-len(w.awake))
		for _, q := range w.queries {
			q.consider(t)
		}
	}
	return t
}

var entityCodec = codecs{}.of(desc.Builtin("entity"))

func (t *table) publish() {
	for _, m := range t.fragments {
		m.at[t.id] = unsafe.Pointer(&m.bases[0])
	}
}

// renumber gives t another id, by swapping with its holder. Slots are left stale.
func (w *World) renumber(t *table, id tableID) {
	other := w.tables[id]
	for _, each := range [...]*table{t, other} {
		for _, m := range each.fragments {
			m.at[each.id] = nil
		}
	}
	for i := range w.fragments {
		if f := &w.fragments[i]; f.edges != nil {
			f.coverEdges()
			f.edges[t.id], f.edges[id] = f.edges[id], f.edges[t.id]
		}
	}
	t.id, other.id = other.id, t.id
	w.tables[t.id], w.tables[other.id] = t, other
	t.publish()
	other.publish()
}

// extend adds n rows with unspecified content, and returns the first.
func (t *table) extend(n int) int {
	if t.len+n > t.room {
		t.grow(n)
	}
	t.rowMarks.Add(t.len, t.len+n, 1)
	t.len += n
	return t.len - n
}

// grow makes room for n more rows.
func (t *table) grow(n int) {
	if t.wake(); t.len+n > t.cap {
		t.reserve(max(t.len+n, 2*t.cap))
	}
}

// rowGrain keeps every column 32-byte aligned for vector loads.
const rowGrain = 32

// reserve moves all columns into one new block. Its capacity is an odd number
// of grains, which staggers the columns so that they do not share cache sets.
func (t *table) reserve(rows int) {
	if rows <= t.cap {
		return
	}
	t.cap = ((rows+rowGrain-1)/rowGrain | 1) * rowGrain
	block, offset := allocateLendable(t.width*t.cap), 0
	for i, old := range t.columns {
		moved := column{unsafe.Add(block, offset), old.size}
		copy(moved.rows(0, t.len), old.rows(0, t.len))
		t.columns[i] = moved
		offset += old.size * t.cap
	}
	if t.isAwake {
		t.room = t.cap
	}
	t.rowMarks = t.rowMarks.Resized(t.cap)
	for i := range t.fragments {
		if m := &t.fragments[i]; m.record.Width() > 0 {
			m.marks = m.marks.Resized(t.cap)
		}
	}
	t.columnsMoved()
}

func (t *table) columnsMoved() {
	for _, m := range t.fragments {
		m.bases[0] = unsafe.Pointer(unsafe.SliceData(m.marks))
		for i := range m.bases[1:] {
			m.bases[1+i] = t.columns[m.first+i].base
		}
	}
	t.handles = t.columns[0].base
	for _, v := range t.views {
		v.refresh()
	}
	for _, p := range t.plans {
		p.refresh()
	}
}

// removeRow swaps the last row into the hole, so it is O(columns) and changes row order.
func (w *World) removeRow(t *table, row int) {
	w.version++
	t.len--
	if last := t.len; row != last {
		filler := entityAt(unsafe.Add(t.handles, 8*last)).index
		t.self.eight.copyRow(row, last)
		t.self.four.copyRow(row, last)
		w.slots[filler].row = uint32(row)
		w.slotsTrack.marks.Set(filler)
		t.rowMarks.Set(uint32(row))
		if len(t.self.rest) > 0 {
			t.self.copyRest(row, last)
		}
	}
}

// adopt points the slots of rows [lo, t.len) at them.
func (w *World) adopt(t *table, lo int) {
	slots := w.slots
	for i, e := range t.entities()[lo:] {
		s := &slots[e.index]
		s.moveTo(t.id, lo+i)
	}
	w.markSlots(t.entities()[lo:])
}
