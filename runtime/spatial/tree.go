package spatial

import "sync/atomic"

// tree is a hierarchy of boxes over the shapes in Z-order, for Nearest to cross empty space
// and other layers. Most steps never need it, so Build only makes room. The query that brings
// the work done without it up to its price builds it, while any others go on without.
type tree struct {
	keys, spare []uint64 // a place on the curve, above the shape's number
	nodes       []node
	levels      [][]node // parts of nodes, from the leaves up to the root

	spent atomic.Int64 // shapes and cells read for want of it
	ready atomic.Bool
}

// A node encloses fanOut shapes, or nodes of the level below.
type node struct {
	bounds
	layers Layers
}

const (
	fanOut        = 8
	maxTreeLevels = 11 // for 2^32 shapes
	// treePrice is how many passes over all shapes come before the tree, which takes about 25 to build.
	// It is lower than that because a step that has asked so often tends to go on asking.
	treePrice = 8
)

func childrenOf[T any](below []T, parent int) []T {
	return below[parent*fanOut : min((parent+1)*fanOut, len(below))]
}

func (t *tree) reset(shapes int) {
	t.keys, t.spare = resize(t.keys, shapes), resize(t.spare, shapes)
	t.nodes, t.levels = resize(t.nodes, shapes/(fanOut-1)+maxTreeLevels)[:0], resize(t.levels, maxTreeLevels)[:0]
	t.spent.Store(0)
	t.ready.Store(false)
}

// worthUsing reports whether the tree is there, to save a query that much work.
func (t *tree) worthUsing(ix *Index, work int) bool {
	if t.ready.Load() {
		return true
	}
	spent, price := t.spent.Add(int64(work)), treePrice*int64(len(ix.shapes))
	if spent <= price || spent-int64(work) > price {
		return false
	}
	t.sort(ix)
	t.enclose(ix)
	t.ready.Store(true)
	return true
}

// sort is a radix sort by the low 16 bits of each shape's column and row in the finest grid.
func (t *tree) sort(ix *Index) {
	u, v, _ := ix.plane.axes()
	perCell := 1 / ix.grid.cell
	var starts [4][256]uint32
	for i := range ix.bounds {
		b := &ix.bounds[i]
		place := spread(cellOf(float64(b.lo[u])*perCell)) | spread(cellOf(float64(b.lo[v])*perCell))<<1
		t.keys[i] = uint64(place)<<32 | uint64(i)
		for digit := range starts {
			starts[digit][uint8(place>>(8*digit))]++
		}
	}
	for digit := range starts {
		next, start := &starts[digit], uint32(0)
		for i, count := range next {
			next[i], start = start, start+count
		}
		shift, sorted := 32+8*uint(digit), t.spare
		for _, key := range t.keys {
			at := &next[uint8(key>>shift)]
			sorted[*at] = key
			*at++
		}
		t.keys, t.spare = sorted, t.keys
	}
}

// spread puts a zero before each of the low 16 bits.
func spread(cell int32) uint32 {
	x := uint32(cell) & 0xffff
	x = (x | x<<8) & 0x00ff00ff
	x = (x | x<<4) & 0x0f0f0f0f
	x = (x | x<<2) & 0x33333333
	return (x | x<<1) & 0x55555555
}

// enclose reads the shapes in their own order, because following the curve would miss the cache at each one.
func (t *tree) enclose(ix *Index) {
	leafOf := t.spare
	for rank, key := range t.keys {
		leafOf[uint32(key)] = uint64(rank / fanOut)
	}
	level := t.addLevel(len(t.keys))
	for i, leaf := range leafOf {
		level[leaf].include(&ix.bounds[i], ix.shapes[i].layers)
	}
	for len(level) > 1 {
		below := level
		level = t.addLevel(len(below))
		for i := range below {
			level[i/fanOut].include(&below[i].bounds, below[i].layers)
		}
	}
}

// addLevel returns empty parents for that many children.
func (t *tree) addLevel(children int) []node {
	const far = 2 * worldLimit
	used := len(t.nodes)
	t.nodes = t.nodes[:used+(children+fanOut-1)/fanOut]
	level := t.nodes[used:]
	for i := range level {
		level[i] = node{bounds: bounds{[3]float32{far, far, far}, [3]float32{-far, -far, -far}}}
	}
	t.levels = append(t.levels, level)
	return level
}

func (n *node) include(b *bounds, layers Layers) {
	for axis := range 3 {
		n.lo[axis], n.hi[axis] = min(n.lo[axis], b.lo[axis]), max(n.hi[axis], b.hi[axis])
	}
	n.layers |= layers
}
