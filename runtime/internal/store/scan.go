package store

import (
	"math"
	"math/bits"
	"slices"
	"unsafe"

	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/runtime/internal/track"
)

// A Scan finds what was written to replicated entities, in the blocks that were written. It compares
// their handles, positions, extents and owners with a copy, since a host files them by those.
type Scan struct {
	w      *World
	tables map[*table]*scanned
	// epoch is that of the last call.
	epoch    uint64
	ignoring ignoring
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
	// marked are the columns of the marked fragments, and parent those of core.Parent.
	marked, parent []int
	// rest is nil unless some of the marked columns are ignored.
	rest *scanned
	// The copies are of so many rows, at the end of an epoch.
	rows  int
	epoch uint64
	// The probes of what the table lacks are nil.
	axes, rotation, radii, owner []probe
	halfSizes                    [][]probe
	// always says that every row is always in range, and alwaysOff holds the toggles that make a row so while they are on.
	always    bool
	alwaysOff []probe
	sighting  Sighting
}

// A probe is a scalar inside a column.
type probe struct{ column, offset, size int }

// NewScan returns a scan of a world whose schema has a replication.
func NewScan(w *World) *Scan { return &Scan{w: w, tables: map[*table]*scanned{}} }

// Changes tells what has happened since the last call. It calls found for each entity that is new in its
// row or whose position, extent or owner has changed. It then calls written for the entities whose marked
// fragments may have changed, and adopted for those, replicated or not, whose core.Parent may have.
// They must not change the world, or keep a sighting.
func (s *Scan) Changes(found func(*Sighting), written, adopted func(Entity)) {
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
		if c.rest != nil {
			c.eachNotIgnored(t, s.ignoring.applies, written)
		} else if c.columns != nil {
			c.eachWritten(t, c.marked, written)
		}
		if c.parent != nil {
			c.eachWritten(t, c.parent, adopted)
		}
		c.rows, c.epoch = t.len, s.epoch
	}
}

// written returns the blocks in which some columns were written since the last call.
func (c *scanned) written(t *table, columns []int) *track.Set {
	written := t.rowsAfter(c.epoch)
	for _, column := range columns {
		written.AddWritten(&t.tracks[column].stamps, c.epoch)
	}
	return written
}

func (c *scanned) eachWritten(t *table, columns []int, found func(Entity)) {
	written := c.written(t, columns)
	for lo, hi := written.Run(0); lo < hi; lo, hi = written.Run(hi) {
		for _, e := range t.entities()[lo:hi] {
			found(e)
		}
	}
}

func (c *scanned) growCopies(t *table) {
	for i, column := range c.columns {
		c.copies[i] = append(c.copies[i], make([]byte, max(t.cap*t.columns[column].size-len(c.copies[i]), 0))...)
	}
}

func (c *scanned) scan(t *table, found func(*Sighting)) {
	c.growCopies(t)
	written := c.written(t, c.columns)
	for lo, hi := written.Run(0); lo < hi; lo, hi = written.Run(hi) {
		for ; lo < hi; lo += track.Block {
			c.scanBlock(t, lo, min(track.Block, hi-lo), found)
		}
	}
}

func (c *scanned) scanBlock(t *table, lo, n int, found func(*Sighting)) {
	for changed := c.compareBlock(t, lo, n); changed != 0; changed &= changed - 1 {
		c.sight(t, lo+bits.TrailingZeros64(changed))
		found(&c.sighting)
	}
}

// compareBlock brings the copies up to date, and returns a bit for each row that differed or that they lacked.
func (c *scanned) compareBlock(t *table, lo, n int) uint64 {
	known := min(max(c.rows-lo, 0), n)
	changed := (uint64(1)<<n - 1) >> known << known
	for i, index := range c.columns {
		size := t.columns[index].size
		now, before := t.columns[index].rows(lo, n), c.copies[i][lo*size:][:n*size]
		if string(now) == string(before) {
			continue
		}
		for row := range known {
			if changed>>row&1 == 0 && string(now[row*size:][:size]) != string(before[row*size:][:size]) {
				changed |= 1 << row
			}
		}
		copy(before, now)
	}
	return changed
}

// A block's rows must fit the bits of compareBlock.
const _ = uint(64 - track.Block)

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

// sight makes c.sighting that of a row.
func (c *scanned) sight(t *table, row int) {
	s := &c.sighting
	*s = Sighting{}
	s.Entity, s.Placed, s.Always, s.Owner = t.entities()[row], c.axes != nil, c.always, 255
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
}

func (s *Scan) watch(t *table) *scanned {
	r, c := s.w.layout.schema.Replication, &scanned{}
	if parent := s.w.layout.schema.Fragment("core.Parent"); parent != nil {
		c.parent = appendColumnIndexes(nil, t.member(&s.w.fragments[parent.Index]))
	}
	replicated := false
	for _, p := range r.Pieces {
		if p.Class == desc.ClassFragment {
			m := t.member(&s.w.fragments[p.Record.Index])
			c.marked, replicated = appendColumnIndexes(c.marked, m), replicated || m != nil
		}
	}
	if !replicated {
		return c
	}
	c.columns, c.rest = []int{0}, s.watchRest(t, c.marked)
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

// appendColumnIndexes appends those of a member, which may be nil, with its toggle.
func appendColumnIndexes(columns []int, m *member) []int {
	for i := 0; m != nil && i < m.record.Width(); i++ {
		columns = append(columns, m.first+i)
	}
	return columns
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
