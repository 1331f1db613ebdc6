package store

import (
	"math"
	"slices"
	"unsafe"

	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/runtime/internal/track"
)

// A Scan finds the replicated entities that are new in their row, or whose position, extent or
// owner has changed. It compares those columns with a copy, in the blocks that were written.
type Scan struct {
	w      *World
	tables map[*table]*scanned
	// epoch is that of the last call.
	epoch uint64
}

// A Sighting is an entity as a Scan found it.
type Sighting struct {
	Entity Entity
	At     [3]float32
	Placed bool
	// Always says that it is in range for everyone.
	Always bool
	// Radius and HalfSize are the sums of its extents. Rotation turns the latter, and is zero if it is not known.
	Radius   float32
	HalfSize [3]float32
	Rotation [4]float32
	// Owner is 255 if it has none.
	Owner uint8
}

type scanned struct {
	// columns are those that are compared, or none if the table is not replicated.
	columns []int
	copies  [][]byte
	// The copies are of so many rows, at the end of an epoch.
	rows  int
	epoch uint64
	// The probes of what the table lacks are nil.
	axes, rotation, radii, owner []probe
	halfSizes                    [][]probe
	// always says that every row is always in range, and alwaysOff holds the toggles that make a row so while they are on.
	always    bool
	alwaysOff []probe
}

// A probe is a scalar inside a column.
type probe struct{ column, offset, size int }

// NewScan returns a scan of a world whose schema has a replication.
func NewScan(w *World) *Scan { return &Scan{w: w, tables: map[*table]*scanned{}} }

// Changes calls found for each entity that has changed since the last call.
func (s *Scan) Changes(found func(Sighting)) {
	last := s.epoch
	s.epoch = s.w.Sync()
	for t := range s.w.used {
		c := s.tables[t]
		if c == nil {
			c = s.watch(t)
			s.tables[t] = c
		}
		if c.epoch != last { // it was empty then
			c.rows, c.epoch = 0, 0
		}
		if c.columns != nil {
			c.scan(t, found)
		}
		c.rows, c.epoch = t.len, s.epoch
	}
}

func (c *scanned) scan(t *table, found func(Sighting)) {
	written := t.rowsAfter(c.epoch)
	for i, column := range c.columns {
		c.copies[i] = append(c.copies[i], make([]byte, max(t.cap*t.columns[column].size-len(c.copies[i]), 0))...)
		written.AddWritten(&t.tracks[column].stamps, c.epoch)
	}
	for lo, hi := written.Run(0); lo < hi; lo, hi = written.Run(hi) {
		for ; lo < hi; lo += track.Block {
			c.scanBlock(t, lo, min(track.Block, hi-lo), found)
		}
	}
}

func (c *scanned) scanBlock(t *table, lo, n int, found func(Sighting)) {
	if c.same(t, lo, n) {
		return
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

// Any reports whether some entity has a fragment.
func (s *Scan) Any(fragment *desc.Record) bool {
	return slices.ContainsFunc(s.w.awake, func(t *table) bool { return t.len > 0 && t.first(&s.w.fragments[fragment.Index]) >= 0 })
}

func (p probe) at(t *table, row int) unsafe.Pointer {
	return unsafe.Add(t.columns[p.column].at(row), p.offset)
}

func (p probe) float(t *table, row int) float32 {
	if p.size == 4 {
		return *(*float32)(p.at(t, row))
	}
	return float32(*(*float64)(p.at(t, row)))
}

// length reads an extent, whose sign does not matter. NaN counts as 0.
func (p probe) length(t *table, row int) float32 {
	v := p.float(t, row)
	if math.IsNaN(float64(v)) {
		return 0
	}
	return max(v, -v)
}

func (c *scanned) sighting(t *table, row int) Sighting {
	s := Sighting{Entity: t.entities()[row], Placed: c.axes != nil, Always: c.always, Owner: 255}
	for i, p := range c.axes {
		s.At[i] = p.float(t, row)
	}
	for i, p := range c.rotation {
		s.Rotation[i] = p.float(t, row)
	}
	for _, p := range c.radii {
		s.Radius += p.length(t, row)
	}
	for _, axes := range c.halfSizes {
		for i, p := range axes {
			s.HalfSize[i] += p.length(t, row)
		}
	}
	for _, p := range c.alwaysOff {
		s.Always = s.Always || *(*uint8)(p.at(t, row)) == 0
	}
	for _, p := range c.owner {
		s.Owner = *(*uint8)(p.at(t, row))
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
	if r.Position != nil {
		s.watchPlace(c, t, r)
	}
	if m := r.Owner; m != nil {
		f := s.w.Fragment(m.Fragment)
		_, offset := f.record.At(m.Path)
		c.owner = c.appendProbe(nil, t, f, offset, 1)
	}
	for _, m := range r.Marks {
		if !m.Always || t.first(s.w.Fragment(m.Record)) < 0 {
			continue
		}
		if f := s.w.Fragment(m.Record); f.record.Toggle {
			toggle := t.first(f) + len(f.record.Columns)
			c.columns, c.alwaysOff = append(c.columns, toggle), append(c.alwaysOff, probe{toggle, 0, 1})
		} else {
			c.always = true
		}
	}
	c.copies = make([][]byte, len(c.columns))
	return c
}

// watchPlace watches the position and the extents, and the rotation if there is a half size for it to turn.
func (s *Scan) watchPlace(c *scanned, t *table, r *desc.Replication) {
	floats := func(m desc.Member, parts func(*desc.Type) []*desc.Field) (probes []probe) {
		f := s.w.Fragment(m.Fragment)
		field, offset := f.record.At(m.Path)
		if field.Kind == desc.KindFloat {
			return c.appendProbe(nil, t, f, offset, field.Size)
		}
		for _, part := range parts(field) {
			probes = c.appendProbe(probes, t, f, offset+part.Offset, part.Type.Size)
		}
		return probes
	}
	c.axes = floats(*r.Position, (*desc.Type).Axes)
	for _, m := range r.Extents {
		if probes := floats(m, (*desc.Type).Axes); len(probes) == 1 {
			c.radii = append(c.radii, probes[0])
		} else if probes != nil {
			c.halfSizes = append(c.halfSizes, probes)
		}
	}
	if c.halfSizes != nil && r.Rotation != nil {
		c.rotation = floats(*r.Rotation, func(quat *desc.Type) []*desc.Field { return quat.Record.Fields })
	}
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
