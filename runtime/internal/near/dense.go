package near

import (
	"math"

	"github.com/ecsgen/ecsgen/runtime/internal/pool"
)

// A table has every cell within the bounds.
type table struct {
	rulers [3]ruler
	// starts holds the first rank of each cell, and then that of the absent points.
	starts []uint32
}

// A ruler divides an axis into cells.
type ruler struct {
	// scale is the cells in a unit, and base those below the first. last is count-1.
	scale, base, last float32
	count             uint32
}

// offset has the cell of v as its whole part. It rounds the product, which some CPUs would fuse with the difference.
func (r *ruler) offset(v float32) float32 { return float32(v*r.scale) - r.base }

// cells returns the nearest to each end of an interval.
func (r *ruler) cells(v interval) (first, last uint32) {
	return r.clamp(r.offset(v.lo)), r.clamp(r.offset(v.hi))
}

func (r *ruler) clamp(offset float32) uint32 {
	if offset > r.last {
		offset = r.last
	}
	if offset < 0 {
		offset = 0
	}
	return uint32(int32(offset))
}

// fitTable lays out a table, and reports whether it has at most so many cells.
func (ix *index) fitTable(most int) bool {
	const exact = 1 << 24 // a float32 holds every whole number up to here
	cells := 1.0
	ix.rulers[2] = ruler{count: 1}
	for a, bounds := range ix.bounds[:ix.axes] {
		r := &ix.rulers[a]
		r.scale, r.base = ix.scale[a], float32(math.Floor(float64(float32(bounds.lo*ix.scale[a]))))
		if r.offset(bounds.hi) >= exact {
			return false
		}
		r.count = uint32(r.offset(bounds.hi)) + 1
		r.last, cells = float32(r.count-1), cells*float64(r.count)
	}
	return cells <= float64(min(most, 1<<30))
}

func (ix *index) cells() uint32 { return ix.rulers[0].count * ix.rulers[1].count * ix.rulers[2].count }

// sortIfThin tries cells that are larger than asked for, where most would be empty. It gives up if that crowds some.
func (ix *index) sortIfThin(scale float32, workers *pool.Pool) bool {
	ix.setScale(scale, sliceCount)
	if ix.fitTable(cellsPerPoint*len(ix.ranks)/sliceCount + spareCells) {
		return false
	}
	for !ix.fitTable(2*len(ix.ranks) + spareCells) {
		ix.setScale(ix.scale[1]/2, sliceCount)
	}
	ix.count(workers)
	// Up to here, testing a cell's other points in vain costs less than a sparse index does.
	const usual, fullest = 6, 64
	squares, most := uint64(0), uint32(0)
	for _, count := range ix.starts[:ix.cells()+1] {
		squares, most = squares+uint64(count)*uint64(count), max(most, count)
	}
	if squares > usual*uint64(len(ix.ranks)) || most > fullest {
		return false
	}
	ix.rank()
	return true
}

// sortIfSmall uses cells of the size asked for, if their table is small enough.
func (ix *index) sortIfSmall(scale float32, workers *pool.Pool) bool {
	for slices := sliceCount; slices >= 1; slices /= 2 {
		ix.setScale(scale, slices)
		if ix.fitTable(cellsPerPoint*len(ix.ranks)/slices + spareCells) {
			ix.count(workers)
			ix.rank()
			return true
		}
	}
	return false
}

// count leaves each point's cell in ranks, and each cell's count one place late in starts.
func (ix *index) count(workers *pool.Pool) {
	workers.Run((*placing)(ix), (len(ix.ranks)+placedAtOnce-1)/placedAtOnce, "near")
	ix.starts = ix.memory[:ix.cells()+2]
	clear(ix.starts)
	counts := ix.starts[1:]
	for _, cell := range ix.ranks {
		counts[cell]++
	}
}

// rank turns each count into its cell's first rank, and then into its end, which is the next cell's start.
func (ix *index) rank() {
	next, ranks, sum := ix.starts[1:], ix.ranks, uint32(0)
	for cell, count := range next {
		next[cell] = sum
		sum += count
	}
	for i, cell := range ranks {
		rank := next[cell]
		ranks[i], next[cell] = rank, rank+1
	}
	ix.present = int(ix.starts[ix.cells()])
}

// placing puts each point's cell where its rank will be. The absent ones get the cell after the last.
type placing index

const placedAtOnce = 8192

func (p *placing) RunPart(part int) {
	ix, lo := (*index)(p), part*placedAtOnce
	ix.place(lo, min(lo+placedAtOnce, len(ix.ranks)))
}

func (ix *index) place(lo, hi int) {
	x, y, z, nowhere := ix.rulers[0], ix.rulers[1], ix.rulers[2], ix.cells()
	// In two dimensions the scale of Z is 0, so any coordinates will do for it.
	cells, xs, ys, zs := ix.ranks[lo:hi], ix.points[0][lo:hi], ix.points[1][lo:hi], ix.points[ix.axes-1][lo:hi]
	for i := placeVectors(cells, xs, ys, zs, &ix.rulers, nowhere); i < len(cells); i++ {
		cx, cy, cz := x.offset(xs[i]), y.offset(ys[i]), z.offset(zs[i])
		if math.IsNaN(float64(cx + cy + cz)) {
			cells[i] = nowhere
		} else {
			cells[i] = (uint32(int32(cz))*y.count+uint32(int32(cy)))*x.count + uint32(int32(cx))
		}
	}
}
