package near

import (
	"math"

	"github.com/ecsgen/ecsgen/runtime/internal/pool"
)

// points has a slice for each of two or three axes. A point with a NaN is absent.
type points [3][]float32

// An interval includes both ends.
type interval struct{ lo, hi float32 }

func (v interval) with(other interval) interval {
	return interval{min(v.lo, other.lo), max(v.hi, other.hi)}
}

func (v interval) misses(other interval) bool { return v.hi < other.lo || v.lo > other.hi }

func (v interval) widened(by float32) interval { return interval{v.lo - by, v.hi + by} }

// An index sorts points into cells. Where few cells cover their bounds it is dense: a counting sort, and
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
	bounds [3]interval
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
	ix.dense = ix.sortIfThin(scale, workers) || ix.sortIfSmall(scale, workers)
	if !ix.dense {
		ix.setScale(scale, sliceCount)
		ix.sortSparse()
	}
}

func (ix *index) setScale(scale float32, slices int) {
	ix.scale = [3]float32{scale * float32(slices), scale, scale}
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
	ix.bounds[axis] = interval{lo, hi}
}

var (
	absent   = float32(math.NaN())
	infinity = float32(math.Inf(1))
)

func inRange(v float32) bool { return v >= -farthest && v <= farthest }

// extent returns the least and the greatest value that is not NaN.
func extent(values []float32) (lo, hi float32) {
	lo, hi, done := extentOfVectors(values)
	for _, v := range values[done:] {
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

// begin starts a walk through a box, which has no NaN. In two dimensions z means nothing.
func (ix *index) begin(w *walk, x, y, z interval) {
	if !ix.dense {
		ix.beginSparse(w, x, y, z)
		return
	}
	w.x0, w.x1 = ix.rulers[0].cells(x)
	w.y0, w.y1 = ix.rulers[1].cells(y)
	w.y, w.z, w.z1 = w.y0, 0, 0
	if ix.axes == 3 {
		w.z, w.z1 = ix.rulers[2].cells(z)
	}
	if x.misses(ix.bounds[0]) || y.misses(ix.bounds[1]) || ix.axes == 3 && z.misses(ix.bounds[2]) {
		w.z = w.z1 + 1
	}
}

// next returns the ranks [lo, hi) of the next line that has any in the box's cells. They are equal at the end.
func (ix *index) next(w *walk) (lo, hi uint32) {
	if !ix.dense {
		return ix.nextSparse(w)
	}
	for w.z <= w.z1 {
		line := ix.starts[(w.z*ix.rulers[1].count+w.y)*ix.rulers[0].count:]
		if w.y++; w.y > w.y1 {
			w.y, w.z = w.y0, w.z+1
		}
		if lo, hi = line[w.x0], line[w.x1+1]; lo < hi {
			break
		}
	}
	return lo, hi
}

// appendRanges appends all that next would return for a walk that has just begun.
func (ix *index) appendRanges(ranges []int32, w *walk) []int32 {
	if !ix.dense {
		for lo, hi := ix.nextSparse(w); lo < hi; lo, hi = ix.nextSparse(w) {
			ranges = append(ranges, int32(lo), int32(hi))
		}
		return ranges
	}
	starts, width := ix.starts, ix.rulers[0].count
	for z := w.z; z <= w.z1; z++ {
		plane := z * ix.rulers[1].count
		for line, last := (plane+w.y0)*width, (plane+w.y1)*width; line <= last; line += width {
			if lo, hi := starts[line+w.x0], starts[line+w.x1+1]; lo < hi {
				ranges = append(ranges, int32(lo), int32(hi))
			}
		}
	}
	return ranges
}

// padded returns how far along an axis a neighbour can be, given that the test of its distance rounds and can underflow.
func padded(within float32) float32 {
	if within > 4*farthest {
		return 4 * farthest
	}
	return float32(within*(1+1.0/(1<<20))) + 1e-19
}
