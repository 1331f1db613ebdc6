package spatial

import (
	"math"

	"github.com/ecsgen/ecsgen/runtime/detmath"
)

const (
	// worldLimit keeps sums and cell numbers far from overflow.
	worldLimit = 1e18

	// Bounds grow by this part of their magnitude, several times what float32
	// rounding can take from them. It also makes a distant shape count as large,
	// which keeps every cell number under 2^20.
	padding = 0x1p-20

	// minHalfSize gives even a point at the origin a size.
	minHalfSize = 1e-9
)

// bounds is an axis-aligned box.
type bounds struct{ lo, hi [3]float32 }

// enclose sets b around a box of the given half size as it moves, and reports
// whether the numbers were usable.
func (b *bounds) enclose(from, to, half detmath.Vec3) bool {
	var x, y, z float32
	b.lo[0], b.hi[0], x = interval(from.X, to.X, half.X)
	b.lo[1], b.hi[1], y = interval(from.Y, to.Y, half.Y)
	b.lo[2], b.hi[2], z = interval(from.Z, to.Z, half.Z)
	return usable(half.X, x, y, z)
}

// usable takes a size and the magnitudes that interval returns. It is false for NaN.
func usable(size, x, y, z float32) bool {
	return size >= 0 && x <= worldLimit && y <= worldLimit && z <= worldLimit
}

// interval covers a movement along one axis, and says how far from 0 that reaches.
func interval(from, to, half float32) (lo, hi, magnitude float32) {
	middle := float32((from + to) * 0.5)
	half += abs(to - middle)
	magnitude = abs(middle) + half
	half += float32(magnitude*padding) + minHalfSize
	return middle - half, middle + half, magnitude
}

func (b *bounds) overlaps(o *bounds) bool {
	return b.lo[0] <= o.hi[0] && o.lo[0] <= b.hi[0] &&
		b.lo[1] <= o.hi[1] && o.lo[1] <= b.hi[1] &&
		b.lo[2] <= o.hi[2] && o.lo[2] <= b.hi[2]
}

func (b *bounds) include(o *bounds) {
	for i := range b.lo {
		if o.lo[i] < b.lo[i] {
			b.lo[i] = o.lo[i]
		}
		if o.hi[i] > b.hi[i] {
			b.hi[i] = o.hi[i]
		}
	}
}

// width is b's larger side on the plane.
func (b *bounds) width(u, v int) float32 { return larger(b.hi[u]-b.lo[u], b.hi[v]-b.lo[v]) }

func abs(f float32) float32 { return math.Float32frombits(math.Float32bits(f) &^ (1 << 31)) }

// larger is max for numbers that are not negative, without its care for NaN.
func larger(a, b float32) float32 {
	return math.Float32frombits(max(math.Float32bits(a), math.Float32bits(b)))
}

func flag(b bool) int {
	if b {
		return 1
	}
	return 0
}
