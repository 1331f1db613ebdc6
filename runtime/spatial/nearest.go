package spatial

import "github.com/ecsgen/ecsgen/runtime/detmath"

// Nearest returns the first of [Index.Within]'s neighbors whose ID passes accept,
// so of two at the same distance the lower ID wins. A nil accept passes all.
// Which IDs accept is asked about, how often and in what order is unspecified,
// so it must not change the simulation.
func (ix *Index) Nearest(center detmath.Vec3, radius float32, mask Layers, accept func(id uint64) bool) (nearest Neighbor, found bool) {
	q := nearestQuery{ix: ix, center: center, radius: radius, mask: mask}
	q.run(accept)
	if ix.static != nil {
		static := nearestQuery{ix: ix.static, center: center, radius: radius, mask: mask}
		if q.found {
			static.radius = q.nearest.Distance
		}
		if static.run(accept); static.found {
			q.offer(static.nearest, nil)
		}
	}
	return q.nearest, q.found
}

// A nearestQuery is one call of Nearest. Its accept is passed by itself, which keeps the caller's closure off the heap.
type nearestQuery struct {
	ix     *Index
	center detmath.Vec3
	radius float32
	mask   Layers

	nearest Neighbor
	found   bool

	// Only what overlaps region, and has a gap of at most maxGap, can still win.
	region bounds
	maxGap float64
	// reads counts the boxes that were looked at, outside the grid.
	reads int
}

// nearbyCells is how many cells of the grid cost less to search than the tree does.
const nearbyCells = 64

func (q *nearestQuery) run(accept func(uint64) bool) {
	ix, t := q.ix, &q.ix.tree
	if !ix.searchable() || len(ix.shapes) == 0 || !q.region.enclose(q.center, q.center, detmath.Vec3{}) || !(q.radius >= 0) {
		return
	}
	budget := nearbyCells
	if !t.ready.Load() {
		budget = max(budget, len(ix.shapes)/16)
	}
	step := float32(2 * ix.grid.cell)
	for cells := 16; cells <= budget; cells, step = cells*4, step*2 {
		if cells > nearbyCells && t.worthUsing(ix, cells) {
			break
		}
		ix.around(q.center, min(step, q.radius), &search{mask: q.mask}, func(n Neighbor) { q.offer(n, accept) })
		if q.found || step >= q.radius {
			return
		}
	}
	q.limit(q.radius)
	if t.worthUsing(ix, len(ix.shapes)) {
		q.descend(len(t.levels)-1, 0, accept)
		return
	}
	// A sample comes first, or shapes that were added towards the center would each win in turn.
	q.scan(64, accept)
	q.scan(1, accept)
}

// offer reports whether n is the best so far.
func (q *nearestQuery) offer(n Neighbor, accept func(uint64) bool) bool {
	if q.found && compareNeighbors(n, q.nearest) >= 0 || accept != nil && !accept(n.ID) {
		return false
	}
	q.nearest, q.found = n, true
	return true
}

// limit rules out what is farther than distance, with room for all that rounds to it.
func (q *nearestQuery) limit(distance float32) {
	r := min(distance, 4*worldLimit)
	q.region.enclose(q.center, q.center, detmath.Vec3{X: r, Y: r, Z: r})
	padded := float64(float64(r) * (1 + padding))
	q.maxGap = float64(padded * padded)
}

// gap returns the square of the distance from the center to b.
func (q *nearestQuery) gap(b *bounds) float64 {
	return outside(q.center.X, b.lo[0], b.hi[0]) + outside(q.center.Y, b.lo[1], b.hi[1]) + outside(q.center.Z, b.lo[2], b.hi[2])
}

// outside returns the square of the distance from x to an interval.
func outside(x, lo, hi float32) float64 {
	d := float64(x) - float64(min(max(x, lo), hi))
	return float64(d * d)
}

func (q *nearestQuery) scan(stride int, accept func(uint64) bool) {
	all := q.ix.bounds
	q.reads += len(all) / stride
	for i := 0; i < len(all); i += stride {
		if all[i].overlaps(&q.region) {
			q.try(uint32(i), accept)
		}
	}
}

func (q *nearestQuery) try(shape uint32, accept func(uint64) bool) {
	s := &q.ix.shapes[shape]
	if s.layers&q.mask == 0 || q.gap(&q.ix.bounds[shape]) > q.maxGap {
		return
	}
	if n := q.ix.neighbor(q.center, s, q.radius); n.Distance <= q.radius && q.offer(n, accept) {
		q.limit(n.Distance)
	}
}

// descend searches below one node of the tree, nearest child first.
func (q *nearestQuery) descend(level, at int, accept func(uint64) bool) {
	t := &q.ix.tree
	if level == 0 {
		for _, key := range childrenOf(t.keys, at) {
			q.reads++
			q.try(uint32(key), accept)
		}
		return
	}
	var (
		gaps  [fanOut]float64
		order [fanOut]int
		n     int
	)
	children := childrenOf(t.levels[level-1], at)
	q.reads += len(children)
	for i := range children {
		if child := &children[i]; child.layers&q.mask != 0 && child.overlaps(&q.region) {
			gap, j := q.gap(&child.bounds), n
			for ; j > 0 && gaps[j-1] > gap; j-- {
				gaps[j], order[j] = gaps[j-1], order[j-1]
			}
			gaps[j], order[j], n = gap, i, n+1
		}
	}
	for j := 0; j < n && gaps[j] <= q.maxGap; j++ {
		q.descend(level-1, at*fanOut+order[j], accept)
	}
}
