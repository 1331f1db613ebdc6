package near

import (
	"math"

	"github.com/ecsgen/ecsgen/runtime/internal/pool"
)

// points has a slice for each of two or three axes. A point with a NaN is absent.
type points [3][]float32

// A box includes its faces. In two dimensions its Z means nothing.
type box struct{ lo, hi [3]float32 }

// An index sorts points into cells. Where their bounds hold few cells it is dense: a counting sort, and
// a table of all cells. Otherwise it is sparse: a radix sort, and a binary search among the cells in use.
type index struct {
	axes int
	// ranks is by point. The present ones have those below present.
	ranks   []uint32
	present int

	// scale is the cells in a unit of each axis.
	scale [3]float32
	dense bool
	table
	sparse

	// memory holds the table or the sparse lists, so that a change from one to the other allocates nothing.
	memory []uint32
	points points
	bounds box
}

const (
	// sliceCount is into how many an index would like to cut each cell along X. That
	// shortens a search's ranges, and adds none.
	sliceCount = 4
	// cellsPerPoint bounds a table, and spareCells lets few points have one too.
	cellsPerPoint, spareCells = 16, 256
	// smallestCell keeps the product of a coordinate and a scale finite.
	smallestCell = 1e-15
)

// build sorts the points into cells of about one size. It makes absent those beyond farthest.
func (ix *index) build(p points, axes int, cell float32, workers *pool.Pool) {
	n := len(p[0])
	ix.axes, ix.points, ix.ranks = axes, p, resized(ix.ranks, n)
	ix.memory = resized(ix.memory, cellsPerPoint*n+spareCells+2)
	workers = workersFor(workers, n)
	workers.Run((*measuring)(ix), axes, "near")
	scale := 1 / min(max(cell, smallestCell), 4*farthest)
	for cuts := sliceCount; cuts >= 1; cuts /= 2 {
		ix.scale = [3]float32{scale * float32(cuts), scale, scale}
		if ix.dense = ix.fitTable(cellsPerPoint*n/cuts + spareCells); ix.dense {
			ix.sortDense(workers)
			return
		}
	}
	ix.scale[0] = scale * sliceCount
	ix.sortSparse()
}

// measuring finds the bounds, with a part for each axis.
type measuring index

func (ix *measuring) RunPart(axis int) {
	values := ix.points[axis]
	lo, hi := extent(values)
	if lo < -farthest || hi > farthest {
		for i, v := range values {
			if !inRange(v) {
				values[i] = absent
			}
		}
		lo, hi = extent(values)
	}
	if lo > hi {
		lo, hi = 0, 0
	}
	ix.bounds.lo[axis], ix.bounds.hi[axis] = lo, hi
}

var (
	absent   = float32(math.NaN())
	infinity = float32(math.Inf(1))
)

func inRange(v float32) bool { return v >= -farthest && v <= farthest }

// extent returns the least and the greatest value that is not NaN.
func extent(values []float32) (lo, hi float32) {
	lo, hi = infinity, -infinity
	for _, v := range values {
		if v < lo {
			lo = v
		}
		if v > hi {
			hi = v
		}
	}
	return lo, hi
}

// A walk goes through the lines of a box. Its bounds are cells, and include both ends.
type walk struct {
	x0, x1, y0, y1, z1 uint32
	// y and z are the next line of a table, and line is that of a sparse index.
	y, z uint32
	line int
}

// begin starts a walk. The box has no NaN.
func (ix *index) begin(w *walk, b *box) {
	if ix.dense {
		ix.beginDense(w, b)
	} else {
		ix.beginSparse(w, b)
	}
}

// next returns the ranks [lo, hi) of the next line that has any in the box's cells. They are equal at the end.
func (ix *index) next(w *walk) (lo, hi uint32) {
	if !ix.dense {
		return ix.nextSparse(w)
	}
	for w.z <= w.z1 {
		line := ix.starts[(w.z*ix.size[1]+w.y)*ix.size[0]:]
		if w.y++; w.y > w.y1 {
			w.y, w.z = w.y0, w.z+1
		}
		if lo, hi = line[w.x0], line[w.x1+1]; lo < hi {
			break
		}
	}
	return lo, hi
}

// padded returns how far along an axis a neighbour can be, given that the test of its distance rounds and can underflow.
func padded(within float32) float32 {
	if within > 4*farthest {
		return 4 * farthest
	}
	return float32(within*(1+1.0/(1<<20))) + 1e-19
}
