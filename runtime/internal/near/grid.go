package near

import (
	"slices"
	"unsafe"

	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/runtime/internal/store"
)

// A grid is the neighbours in order of rank. It is kept, from system to system and from tick
// to tick, until their rows, positions or toggles are written or the cells change size.
type grid struct {
	index
	w *store.World
	// to is the neighbours' position, and toggles are the columns that decide whether a row matches.
	to      []float
	toggles []column

	rows numbering
	cell float32
	// unsorted is by the rows' numbers, and sorted by rank.
	unsorted, sorted points
	// built is the epoch of the index, and now the last in which that was found current.
	built, now uint64

	copies []*sortedColumn
	// stale is the copies that a refresh is making.
	stale []*sortedColumn
}

// A sortedColumn is a copy of a column by rank. Each is made again only if a search wants it and it is out of date.
type sortedColumn struct {
	column
	// axis is that of a position, which the grid has already, or -1.
	axis  int
	words []uint64
	made  uint64
}

func newGrid(w *store.World, d *desc.Near) *grid {
	schema := w.Layout().Schema()
	g := &grid{w: w, to: axesOf(schema, d.To)}
	on, off := d.Query.Toggles(schema)
	for _, name := range slices.Concat(on, off) {
		r := schema.Fragment(name)
		g.toggles = append(g.toggles, column{r, len(r.Columns)})
	}
	return g
}

func (g *grid) copyOf(c column) *sortedColumn {
	i := slices.IndexFunc(g.copies, func(s *sortedColumn) bool { return s.column == c })
	if i < 0 {
		axis := slices.IndexFunc(g.to, func(f float) bool { return f.column == c && !c.record.Packed })
		i, g.copies = len(g.copies), append(g.copies, &sortedColumn{column: c, axis: axis})
		g.stale = slices.Grow(g.stale, len(g.copies))
	}
	return g.copies[i]
}

func (g *grid) base(c *sortedColumn) unsafe.Pointer {
	if c.axis >= 0 {
		return unsafe.Pointer(unsafe.SliceData(g.sorted[c.axis]))
	}
	return unsafe.Pointer(unsafe.SliceData(c.words))
}

// update makes the index and some copies current. The spans are those of the neighbours.
func (g *grid) update(spans []store.Span, cell float32, wanted []*sortedColumn) {
	g.now = g.w.Stamp(spans)
	if cell != g.cell || g.outdated(spans) {
		g.rows.set(spans)
		workers := workersFor(g.w.Pool(), g.rows.count)
		workers.Run((*reading)(g), len(g.to), "near")
		g.build(g.unsorted, len(g.to), cell, workers)
		g.cell, g.built = cell, g.now
	}
	g.refresh(wanted, g.built == g.now)
}

func (g *grid) outdated(spans []store.Span) bool {
	return g.built == 0 || !g.rows.numbers(spans) ||
		slices.ContainsFunc(g.to, func(f float) bool { return f.writtenAfter(spans, g.built) }) ||
		slices.ContainsFunc(g.toggles, func(c column) bool { return c.writtenAfter(spans, g.built) })
}

// reading fetches the positions, with a part for each axis.
type reading grid

func (g *reading) RunPart(axis int) {
	g.unsorted[axis] = g.to[axis].read(g.unsorted[axis], g.rows.spans, g.rows.count)
}

// refresh makes the wanted copies that are out of date, and perhaps those of the positions.
func (g *grid) refresh(wanted []*sortedColumn, positions bool) {
	g.stale = g.stale[:0]
	for _, c := range wanted {
		if c.axis < 0 && (c.made < g.built || c.writtenAfter(g.rows.spans, c.made)) {
			g.stale, c.made = append(g.stale, c), g.now
		}
	}
	workersFor(g.w.Pool(), g.rows.count).Run((*copying)(g), len(g.stale)+b2i(positions)*len(g.to), "near")
}

// copying has a part for each stale copy, and then for each axis. So no two workers write one cache line.
type copying grid

func (g *copying) RunPart(i int) {
	if axis := i - len(g.stale); axis >= 0 {
		g.sorted[axis] = resized(g.sorted[axis], max(g.rows.count, 1))
		scatter[uint32](unsafe.Pointer(&g.sorted[axis][0]), unsafe.Pointer(unsafe.SliceData(g.unsorted[axis])), g.ranks)
		return
	}
	c := g.stale[i]
	size := c.size()
	c.words = resized(c.words, g.rows.count*size/8+1)
	to := unsafe.Pointer(&c.words[0])
	for k, s := range g.rows.spans {
		from, ranks := unsafe.Add(s.Column(c.record, c.index), s.Lo*size), g.ranks[g.rows.shifts[k]+s.Lo:][:s.Hi-s.Lo]
		switch size {
		case 1:
			scatter[uint8](to, from, ranks)
		case 2:
			scatter[uint16](to, from, ranks)
		case 4:
			scatter[uint32](to, from, ranks)
		case 8:
			scatter[[8]byte](to, from, ranks)
		default:
			for row, rank := range ranks {
				copy(unsafe.Slice((*byte)(unsafe.Add(to, int(rank)*size)), size), unsafe.Slice((*byte)(unsafe.Add(from, row*size)), size))
			}
		}
	}
}

// scatter copies each value to the place of its rank.
func scatter[T any](to, from unsafe.Pointer, ranks []uint32) {
	size := unsafe.Sizeof(*new(T))
	for i, v := range unsafe.Slice((*T)(from), len(ranks)) {
		*(*T)(unsafe.Add(to, uintptr(ranks[i])*size)) = v
	}
}
