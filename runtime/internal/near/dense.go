package near

import (
	"math"

	"github.com/ecsgen/ecsgen/runtime/internal/pool"
)

// A table has every cell within the bounds. Along an axis, the cell of v is the whole part of v*scale - base.
type table struct {
	base [3]float32
	size [3]uint32
	// starts holds the first rank of each cell, and then that of the absent points.
	starts []uint32
}

// offset rounds the product, which some CPUs would otherwise fuse with the difference.
func offset(v, scale, base float32) float32 { return float32(v*scale) - base }

// fitTable lays out a table, and reports whether it has at most so many cells.
func (ix *index) fitTable(most int) bool {
	const exact = 1 << 24 // a float32 holds every whole number up to here
	cells := 1.0
	ix.size[2] = 1
	for a := range ix.axes {
		ix.base[a] = float32(math.Floor(float64(float32(ix.bounds.lo[a] * ix.scale[a]))))
		last := offset(ix.bounds.hi[a], ix.scale[a], ix.base[a])
		if last >= exact {
			return false
		}
		ix.size[a] = uint32(last) + 1
		cells *= float64(ix.size[a])
	}
	return cells <= float64(min(most, 1<<30))
}

func (ix *index) cells() uint32 { return ix.size[0] * ix.size[1] * ix.size[2] }

func (ix *index) sortDense(workers *pool.Pool) {
	workers.Run((*placing)(ix), (len(ix.ranks)+placedAtOnce-1)/placedAtOnce, "near")
	// Each count becomes its cell's first rank, and then its end, which is the next cell's start.
	ix.starts = ix.memory[:ix.cells()+2]
	clear(ix.starts)
	next, ranks := ix.starts[1:], ix.ranks
	for _, cell := range ranks {
		next[cell]++
	}
	sum := uint32(0)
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
	nowhere := ix.cells()
	for i := lo; i < hi; i++ {
		cell := uint32(0)
		for a := ix.axes - 1; a >= 0; a-- {
			v := offset(ix.points[a][i], ix.scale[a], ix.base[a])
			if v != v {
				cell = nowhere
				break
			}
			cell = cell*ix.size[a] + uint32(int32(v))
		}
		ix.ranks[i] = cell
	}
}

// along returns the cells of a box on one axis. first is above last if there are none.
func (ix *index) along(a int, b *box) (first, last uint32) {
	lo, hi, size := offset(b.lo[a], ix.scale[a], ix.base[a]), offset(b.hi[a], ix.scale[a], ix.base[a]), float32(int32(ix.size[a]))
	if hi < 0 || lo >= size {
		return 1, 0
	}
	if last = ix.size[a] - 1; hi < size {
		last = uint32(int32(hi))
	}
	if lo > 0 {
		first = uint32(int32(lo))
	}
	return first, last
}

func (ix *index) beginDense(w *walk, b *box) {
	w.x0, w.x1 = ix.along(0, b)
	w.y0, w.y1 = ix.along(1, b)
	w.y, w.z, w.z1 = w.y0, 0, 0
	if w.x0 > w.x1 || w.y0 > w.y1 {
		w.z = 1
	} else if ix.axes == 3 {
		w.z, w.z1 = ix.along(2, b)
	}
}
