package spatial

import (
	"math"
	"math/bits"
)

// grid is a stack of endless square grids, each with cells four times as wide as
// the last. A shape is filed once: under its low corner, in the finest level
// whose cells are at least as wide as it is.
type grid struct {
	levels  []level  // those that hold shapes
	starts  []uint32 // by bucket, where its entries begin
	entries []entry  // sorted by bucket
	places  []place  // by shape; scratch for the sort
	wide    []uint32 // the shapes that are too wide for the finest level; scratch too
	cell    float64  // the width of the finest cells
}

// maxLevels spans the widths from minHalfSize to worldLimit.
const maxLevels = 48

type level struct {
	table
	perCell float64 // 1 / cell width
	behind  float64 // how far its shapes can extend from their low corners
	widest  float32
	count   uint32
	first   uint32 // its first bucket
}

// entry is 32 bytes: what it takes to reject a shape.
type entry struct {
	bounds
	row   int32 // tells it from shapes of other rows in the same bucket
	shape uint32
}

type place struct {
	bucket uint32
	row    int32
	rank   uint32 // among the shapes of its bucket
}

// table folds endless rows of cells into a power of two of slots. Neighbors in a
// row stay neighbors, and rows start a golden ratio apart, which spreads a world
// of any outline evenly.
type table struct{ stride, mask uint32 }

func newTable(atLeast int) table {
	size := bits.Len32(uint32(atLeast - 1))
	return table{stride: 0x9e3779b9>>(32-size) | 1, mask: 1<<size - 1}
}

func (t table) slot(column, row int32) uint32 {
	return (uint32(row)*t.stride + uint32(column)) & t.mask
}

// cellOf rounds a coordinate, given in cells, by pushing its fraction out of the mantissa.
func cellOf(cells float64) int32 { return int32(math.Float64bits(float64(cells) + 0x1.8p52)) }

// depthOf returns the level for a width given in the finest cells.
func depthOf(cells float64) int {
	if cells <= 1 {
		return 0
	}
	return int(math.Float64bits(float64(cells))>>52-1023)/2 + 1
}

// layOut gives every shape a place, for file to put it in.
func (g *grid) layOut(all []bounds, s survey) {
	g.places = resize(g.places, len(all))
	g.starts, g.wide = resize(g.starts, 8*len(all)+1), resize(g.wide, len(all))

	// Cells of half the spacing suit an even spread. Clusters need them as fine
	// as the shapes allow, which shows in how many shapes share a bucket.
	finest := 2 * float64(s.width)
	g.cell = max(finest, float64(s.spacing)/2)
	for g.count(all, s.plane) > 2*uint64(len(all)) && g.cell > finest {
		g.cell = max(finest, g.cell/8)
	}

	starts := g.starts
	var start uint32
	for i, count := range starts {
		starts[i] = start
		start += count
	}
}

// makeRoom sizes the entries. Clearing them in order fetches them faster than file's scattered writes would.
func (g *grid) makeRoom(n int) {
	g.entries = resize(g.entries, n)
	clear(g.entries)
}

// file writes the entries of shapes [lo, hi).
func (g *grid) file(all []bounds, lo, hi int) {
	starts, entries := g.starts, g.entries
	for i := lo; i < hi; i++ {
		p := g.places[i]
		e := &entries[starts[p.bucket]+p.rank]
		e.bounds, e.row, e.shape = all[i], p.row, uint32(i)
	}
}

// count lays out the levels, places every shape and leaves each bucket's size in
// starts. It returns how many pairs of shapes share a bucket.
func (g *grid) count(all []bounds, p plane) uint64 {
	// At least the typical shape is in the finest level, so that one is laid out before it is counted.
	finest := level{table: newTable(2 * len(all)), perCell: 1 / g.cell}
	g.starts, g.levels = g.starts[:finest.mask+2], resize(g.levels, maxLevels)[:0]
	clear(g.starts)
	pairs := g.countFinest(all, p, &finest)
	g.keep(&finest)
	if len(g.wide) > 0 {
		pairs += g.countWide(all, p)
	}
	return pairs
}

func (g *grid) keep(l *level) {
	l.behind = float64(float64(l.widest) * (1 + padding))
	g.levels = append(g.levels, *l)
}

// countFinest places the shapes that fit its cells, and lists the others in wide.
func (g *grid) countFinest(all []bounds, p plane, l *level) (pairs uint64) {
	places, starts, t, perCell := g.places[:len(all)], g.starts, l.table, l.perCell
	u, v, _ := p.axes()
	g.wide = g.wide[:0]
	var widest float32
	for i := range all {
		b := &all[i]
		if width := b.width(u, v); width > widest {
			if depthOf(float64(width)*perCell) > 0 {
				g.wide = g.wide[:len(g.wide)+1]
				g.wide[len(g.wide)-1] = uint32(i)
				continue
			}
			widest = width
		}
		row := cellOf(float64(b.lo[v]) * perCell)
		bucket := t.slot(cellOf(float64(b.lo[u])*perCell), row)
		rank := starts[bucket]
		places[i], starts[bucket] = place{bucket, row, rank}, rank+1
		pairs += uint64(rank)
	}
	l.widest = widest
	return pairs
}

// countWide adds the coarser levels.
func (g *grid) countWide(all []bounds, p plane) (pairs uint64) {
	var levels [maxLevels]level
	places, perCell := g.places, 1/g.cell
	u, v, _ := p.axes()
	for _, i := range g.wide {
		width := all[i].width(u, v)
		depth := depthOf(float64(width) * perCell)
		places[i].bucket = uint32(depth)
		levels[depth].count++
		levels[depth].widest = larger(levels[depth].widest, width)
	}

	used := len(g.starts)
	buckets := uint32(used - 1)
	for depth := range levels {
		if l := &levels[depth]; l.count > 0 {
			l.table, l.perCell, l.first = newTable(2*int(l.count)), math.Ldexp(float64(perCell), -2*depth), buckets
			buckets += l.mask + 1
			g.keep(l)
		}
	}
	g.starts = g.starts[:buckets+1]
	starts := g.starts
	clear(starts[used:])

	for _, i := range g.wide {
		b, l := &all[i], &levels[places[i].bucket]
		row := cellOf(float64(b.lo[v]) * l.perCell)
		bucket := l.first + l.slot(cellOf(float64(b.lo[u])*l.perCell), row)
		places[i] = place{bucket, row, starts[bucket]}
		pairs += uint64(starts[bucket])
		starts[bucket]++
	}
	return pairs
}
