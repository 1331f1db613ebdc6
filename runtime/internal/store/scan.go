package store

import (
	"slices"
	"unsafe"

	"github.com/ecsgen/ecsgen/runtime/desc"
)

// A Scan finds the replicated entities that are new in their row, or whose position or
// owner has changed. It compares columns with a copy, a block at a time, so writers pay
// nothing and an idle entity costs a comparison of some 20 bytes.
type Scan struct {
	w      *World
	tables map[*table]*scanned
}

// A Sighting is an entity as a Scan found it.
type Sighting struct {
	Entity Entity
	At     [3]float32
	Placed bool
	// Always says that it is in range for everyone.
	Always bool
	// Owner is 255 if it has none.
	Owner uint8
}

type scanned struct {
	// columns are those that are compared, or none if the table is not replicated.
	columns []int
	copies  [][]byte
	rows    int
	axes    []probe
	owner   []probe
	always  bool
}

// A probe is a scalar inside a column.
type probe struct{ column, offset, size int }

const scanBlock = 64

// NewScan returns a scan of a world whose schema has a replication.
func NewScan(w *World) *Scan { return &Scan{w: w, tables: map[*table]*scanned{}} }

// Changes calls found for each entity that has changed since the last call.
func (s *Scan) Changes(found func(Sighting)) {
	for _, t := range s.w.sorted {
		c := s.tables[t]
		if c == nil {
			c = s.watch(t)
			s.tables[t] = c
		}
		for i, column := range c.columns {
			size := t.columns[column].size
			c.copies[i] = append(c.copies[i], make([]byte, max(t.cap*size-len(c.copies[i]), 0))...)
		}
		for lo := 0; lo < t.len && c.columns != nil; lo += scanBlock {
			n := min(scanBlock, t.len-lo)
			if c.same(t, lo, n) {
				continue
			}
			for row := lo; row < lo+n; row++ {
				if !c.same(t, row, 1) {
					found(c.sighting(t, row))
				}
			}
			for i, column := range c.columns {
				copy(c.copies[i][lo*t.columns[column].size:], t.columns[column].rows(lo, n))
			}
		}
		c.rows = t.len
	}
}

func (c *scanned) same(t *table, lo, n int) bool {
	if lo+n > c.rows {
		return false
	}
	for i, index := range c.columns {
		column := t.columns[index]
		if string(column.rows(lo, n)) != string(c.copies[i][lo*column.size:][:n*column.size]) {
			return false
		}
	}
	return true
}

func (c *scanned) sighting(t *table, row int) Sighting {
	at := func(p probe) unsafe.Pointer { return unsafe.Add(t.columns[p.column].at(row), p.offset) }
	s := Sighting{Entity: t.entities()[row], Placed: c.axes != nil, Always: c.always, Owner: 255}
	for i, p := range c.axes {
		if p.size == 4 {
			s.At[i] = *(*float32)(at(p))
		} else {
			s.At[i] = float32(*(*float64)(at(p)))
		}
	}
	for _, p := range c.owner {
		s.Owner = *(*uint8)(at(p))
	}
	return s
}

func (s *Scan) watch(t *table) *scanned {
	r, c := s.w.layout.schema.Replication, &scanned{}
	if !slices.ContainsFunc(r.Pieces, func(p *desc.Piece) bool {
		return p.Class == desc.ClassFragment && t.first(&s.w.fragments[p.Record.Index]) >= 0
	}) {
		return c
	}
	c.columns = []int{0}
	c.always = slices.ContainsFunc(r.Marks, func(m *desc.Mark) bool { return m.Always && t.first(s.w.Fragment(m.Record)) >= 0 })
	if m := r.Position; m != nil {
		f := s.w.Fragment(m.Fragment)
		place, offset := f.record.At(m.Path)
		for _, axis := range place.Axes() {
			c.axes = c.appendProbe(c.axes, t, f, offset+axis.Offset, axis.Type.Size)
		}
	}
	if m := r.Owner; m != nil {
		f := s.w.Fragment(m.Fragment)
		_, offset := f.record.At(m.Path)
		c.owner = c.appendProbe(nil, t, f, offset, 1)
	}
	c.copies = make([][]byte, len(c.columns))
	return c
}

// appendProbe watches the scalar at an offset of f's Go struct, if t has f.
func (c *scanned) appendProbe(probes []probe, t *table, f *Fragment, offset, size int) []probe {
	first := t.first(f)
	if first < 0 {
		return probes
	}
	i := slices.IndexFunc(f.cells, func(in cell) bool { return offset < in.offset+in.size })
	if !slices.Contains(c.columns, first+i) {
		c.columns = append(c.columns, first+i)
	}
	return append(probes, probe{first + i, offset - f.cells[i].offset, size})
}
