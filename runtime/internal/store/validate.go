package store

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/ecsgen/ecsgen/runtime/blit"
)

// A validator checks a snapshot's state without changing the world, and builds
// its slots on the way. Faults go to its reader.
type validator struct {
	w       *World
	r       blit.Reader
	origins originReader
	slots   []slot
	free    uint32
	// seen has a 1 for each slot that was filled.
	seen []byte
	// placed counts the slots that were filled, and newTables the tables that restoring will add.
	placed, newTables int
	budget, spent     int64
}

// A relationColumn is one table's part of a relation, kept until all handles are known.
type relationColumn struct {
	relation         *Relation
	sources, targets []byte
}

// validate checks all of a snapshot, and builds its slots as the spare ones.
func (w *World) validate(s Sections, budget int64) (err error) {
	v := validator{w: w, r: blit.NewReader(s.State), budget: budget}
	if v.origins, err = w.readOrigins(s); err != nil {
		return err
	}
	w.restored = w.restored[:0]
	v.run()
	if err := v.origins.r.Finish(); err != nil {
		v.failf("its entities' templates: %w", err)
	}
	clear(w.related) // so that the world does not keep the snapshot alive
	w.spareSlots, w.spareFree, w.related = v.slots, v.free, w.related[:0]
	if err = v.r.Finish(); err != nil && !errors.Is(err, ErrTooLarge) {
		err = fmt.Errorf("%w: %w", ErrDamaged, err)
	}
	return err
}

func (v *validator) failf(format string, args ...any) {
	if v.r.Err() == nil {
		v.r.Fail(fmt.Errorf(format, args...))
	}
}

func (v *validator) spend(n, size int) {
	if v.spent += int64(n) * int64(size); v.budget > 0 && v.spent > v.budget || v.spent > math.MaxInt {
		v.r.Fail(ErrTooLarge)
	}
}

func (v *validator) run() {
	w, r := v.w, &v.r
	r.Bytes(16) // any tick and seed
	if rate := r.Uint32(); rate < 1 || rate > MaxTickRate {
		r.Invalid("tick rate", uint64(rate))
	}
	v.slots = resizedSlots(w.spareSlots, r.Count(8), cap(w.slots))
	w.seen = resized(w.seen, len(v.slots), cap(v.slots))
	v.seen = w.seen
	clear(v.seen)
	v.spend(len(v.slots), 16) // a slot, and a mark for finding cycles
	v.dead()
	var previous []byte
	for i := range r.Count(8) {
		key := r.Bytes(2 * r.Count(2))
		if i > 0 && string(key) <= string(previous) {
			v.failf("its tables are out of order")
		}
		if previous = key; r.Err() != nil {
			return
		}
		v.table(key)
	}
	if v.placed != len(v.slots) {
		v.failf("it has %d slots but %d handles", len(v.slots), v.placed)
	}
	if bytes.IndexByte(v.seen, 0) >= 0 { // there are as many handles as slots, so another was used twice
		r.Fail(errHandle)
	}
	v.values()
	v.relations()
}

var errHandle = errors.New("a handle is out of range or used twice")

// place fills the slot of e.
func (v *validator) place(e Entity, at home, row uint32) bool {
	if uint(e.index) >= uint(len(v.slots)) || e.gen == doomed {
		v.r.Fail(errHandle)
		return false
	}
	v.slots[e.index], v.seen[e.index] = slot{e.gen, at, row}, 1
	return true
}

func (v *validator) dead() {
	n := v.r.Count(8)
	v.free, v.placed = noSlot, n
	link, lastRetired := &v.free, int64(-1)
	for range n {
		e := EntityFromBits(v.r.Uint64())
		if lastRetired >= 0 && (e.gen != retired || int64(e.index) < lastRetired) {
			v.r.Fail(errHandle)
		}
		if v.r.Err() != nil || !v.place(e, 0, noSlot) {
			return
		}
		if e.gen == retired {
			lastRetired = int64(e.index)
		} else {
			*link, link = e.index, &v.slots[e.index].row
		}
	}
}

// fragment returns the i-th fragment of a key, or nil if the key is invalid there.
func (v *validator) fragment(key []byte, i int) *Fragment {
	index := binary.BigEndian.Uint16(key[2*i:])
	if int(index) >= len(v.w.fragments) || i > 0 && index <= binary.BigEndian.Uint16(key[2*i-2:]) {
		v.r.Invalid("fragment in its place", uint64(index))
		return nil
	}
	return &v.w.fragments[index]
}

func (v *validator) table(key []byte) {
	w, r := v.w, &v.r
	id := tableID(len(w.tables) + v.newTables)
	if t := w.byKey[tableKey(key)]; t != nil {
		id = t.id
	} else {
		if len(w.tables)+v.newTables > MaxTables {
			r.Fail(ErrTooLarge)
		}
		v.newTables++
		v.spend(1, 1024+32*(len(w.fragments)+len(w.relations)))
	}
	rows := r.Count(8)
	if rows == 0 {
		v.failf("a table is empty")
	}
	handles := r.Bytes(8 * rows)
	origins := v.origins.next(rows)
	v.placeAll(handles, id, origins)
	w.restored = append(w.restored, origins.bound)
	v.spend(rows+2*rowGrain, 8)
	for i := 0; i < len(key)/2 && r.Err() == nil; i++ {
		f := v.fragment(key, i)
		if f == nil {
			return
		}
		relations := f.relations
		for k, c := range f.columns {
			column := c.take(r, rows)
			v.spend(rows+2*rowGrain, c.size)
			if len(relations) > 0 && relations[0].column == k {
				w.related = append(w.related, relationColumn{&relations[0], handles, column})
				relations = relations[1:]
			}
		}
	}
}

// placeAll fills the slots of a table's rows.
func (v *validator) placeAll(handles []byte, table tableID, origins tableOrigins) {
	v.placed += len(handles) / 8
	row := 0
	if !origins.bound.mixed() {
		row = placeFours(v.slots, v.seen, handles, homeOf(table, origins.at(0)))
	}
	for ; row < len(handles)/8; row++ {
		if e := EntityFromBits(binary.LittleEndian.Uint64(handles[8*row:])); e.gen == retired || !v.place(e, homeOf(table, origins.at(row)), uint32(row)) {
			v.r.Fail(errHandle)
			return
		}
	}
}

// placeFours is placeAll up to the last or the first faulty group of four, and returns how many it
// placed. It reads a group before it places any, so that no read waits for the address of a slot.
func placeFours(slots []slot, seen, handles []byte, at home) int {
	seen = seen[:len(slots)]
	le, row := binary.LittleEndian, 0
	for n := uint(len(slots)); row < len(handles)/32*4; row += 4 {
		group := (*[32]byte)(handles[8*row:])
		a, b, c, d := le.Uint64(group[:]), le.Uint64(group[8:]), le.Uint64(group[16:]), le.Uint64(group[24:])
		i, j, k, l := uint(uint32(a)), uint(uint32(b)), uint(uint32(c)), uint(uint32(d))
		if i >= n || j >= n || k >= n || l >= n || !mayLive(a) || !mayLive(b) || !mayLive(c) || !mayLive(d) {
			break
		}
		slots[i], seen[i] = slot{uint32(a >> 32), at, uint32(row)}, 1
		slots[j], seen[j] = slot{uint32(b >> 32), at, uint32(row + 1)}, 1
		slots[k], seen[k] = slot{uint32(c >> 32), at, uint32(row + 2)}, 1
		slots[l], seen[l] = slot{uint32(d >> 32), at, uint32(row + 3)}, 1
	}
	return row
}

// mayLive reports whether a handle's generation is neither retired nor doomed.
func mayLive(bits uint64) bool { return uint32(bits>>32)-1 < doomed-1 }

// array checks a counted run of values, and returns its length.
func (v *validator) array(c *codec) int {
	n := v.r.Uint32()
	if n > math.MaxInt32 {
		v.r.Invalid("length", uint64(n))
		return 0
	}
	c.skip(&v.r, int(n))
	if v.r.Err() == nil {
		v.spend(int(n), max(c.size, 1))
	}
	return int(n)
}

func (v *validator) values() {
	w, r := v.w, &v.r
	for i := range w.singletons {
		w.singletons[i].codec.skip(r, 1)
	}
	for i, b := range w.layout.schema.Buffers {
		if n := v.array(w.buffers[i].values.codec); n > b.MaxLength() {
			r.Invalid("buffer length", uint64(n))
		}
	}
	for i := range w.events {
		n := uint32(v.array(w.events[i].items.codec))
		from, last := r.Uint32(), r.Uint32()
		inOrder := from <= last
		for range w.events[i].cursors {
			last = max(last, r.Uint32())
		}
		if !inOrder || last > n {
			v.failf("a reader of %s is past its events", w.layout.schema.Events[i].Name)
		}
	}
	for i := range w.fragments {
		f := &w.fragments[i]
		for range f.removals {
			n := v.array(entityCodec)
			f.codec.skip(r, n)
			v.spend(n, f.codec.size)
		}
	}
}

// relations checks that every target is alive, and that there is no cycle.
func (v *validator) relations() {
	w, columns := v.w, v.w.related
	slices.SortFunc(columns, func(a, b relationColumn) int {
		return cmp.Or(a.relation.fragment.index-b.relation.fragment.index, a.relation.column-b.relation.column)
	})
	for len(columns) > 0 && v.r.Err() == nil {
		relation := columns[0].relation
		v.spend(len(v.slots), 16) // its index has a link for every slot
		w.marks = resized(w.marks, len(v.slots), cap(v.slots))
		next := w.marks // by slot: 1 + the target's slot
		clear(next)
		for ; len(columns) > 0 && columns[0].relation == relation; columns = columns[1:] {
			v.targets(relation, next, columns[0].sources, columns[0].targets)
		}
		if !relation.field.Cycles && hasCycle(next) {
			v.failf("%s.%s has a cycle", relation.fragment.record.Name, relation.field.Name)
		}
	}
}

func (v *validator) targets(relation *Relation, next []uint32, sources, targets []byte) {
	for i := 0; i < len(targets); i += 8 {
		target := EntityFromBits(binary.LittleEndian.Uint64(targets[i:]))
		if target.IsZero() {
			continue
		}
		if uint(target.index) >= uint(len(v.slots)) || v.slots[target.index].gen != target.gen || v.slots[target.index].table() == 0 {
			v.failf("%s.%s refers to %v, which is dead", relation.fragment.record.Name, relation.field.Name, target)
			return
		}
		next[binary.LittleEndian.Uint32(sources[i:])] = target.index + 1
	}
}

// hasCycle erases each chain once it has found its end, so it is linear.
func hasCycle(next []uint32) bool {
	for start := range next {
		steps := 0
		for i := next[start]; i != 0; i = next[i-1] {
			if steps++; steps > len(next) {
				return true
			}
		}
		for i := uint32(start + 1); i != 0; {
			i, next[i-1] = next[i-1], 0
		}
	}
	return false
}
