package replicate

import (
	"math"
	"math/bits"
	"slices"

	"github.com/ecsgen/ecsgen/runtime/detmath"
)

// A pointGrid finds the entities without an extent that are in range of a viewpoint. Every search has
// the same radius, so its cells are that wide, and a search reads a few runs of memory from end to end.
// That makes it several times quicker to build and to search than a spatial.Index, which takes any shape.
type pointGrid struct {
	radius          float32
	perCell         float64
	added, points   []point
	buckets, starts []uint32
	// low and high bound the cells that are in use.
	low, high [3]int64
	shift     int
}

type point struct {
	at    detmath.Vec3
	entry uint32
}

// A neighbor is an entry in range.
type neighbor struct {
	entry    uint32
	distance float32
}

// farthest is as in package spatial: what lies beyond it, or at NaN, is nowhere.
const farthest = 1e18

func isSomewhere(at detmath.Vec3) bool {
	return -farthest <= at.X && at.X <= farthest && -farthest <= at.Y && at.Y <= farthest && -farthest <= at.Z && at.Z <= farthest
}

func (g *pointGrid) reset() { g.added = g.added[:0] }

func (g *pointGrid) add(entry uint32, at detmath.Vec3) {
	if isSomewhere(at) {
		g.added = append(g.added, point{at, entry})
	}
}

// cellOf gives all that is very far out the same cells, where rounding could otherwise skip one.
func (g *pointGrid) cellOf(coordinate float32) int64 {
	const edge = 1 << 30
	switch cell := float64(float64(coordinate)*g.perCell) + edge; {
	case cell < 0:
		return 0
	case cell > 2*edge:
		return 2 * edge
	default:
		return int64(cell)
	}
}

func (g *pointGrid) bucketOf(x, y, z int64) uint32 {
	return uint32((uint64(x)*0xd1b54a32d192ed03 + uint64(y)*0xabc98388fb8fac03 + uint64(z)*0x8cb92ba72f3d8dd7) >> g.shift)
}

// build sorts the points by bucket.
func (g *pointGrid) build(radius float32) {
	n := len(g.added)
	size := bits.Len(uint(n))
	g.radius, g.perCell, g.shift = radius, 0.999/float64(radius), 64-size
	g.low, g.high = [3]int64{math.MaxInt64, math.MaxInt64, math.MaxInt64}, [3]int64{}
	g.points, g.buckets = slices.Grow(g.points[:0], n)[:n], slices.Grow(g.buckets[:0], n)[:n]
	g.starts = slices.Grow(g.starts[:0], 1<<size+1)[:1<<size+1]
	clear(g.starts)
	for i := range g.added {
		at := &g.added[i].at
		x, y, z := g.cellOf(at.X), g.cellOf(at.Y), g.cellOf(at.Z)
		g.low[0], g.low[1], g.low[2] = min(g.low[0], x), min(g.low[1], y), min(g.low[2], z)
		g.high[0], g.high[1], g.high[2] = max(g.high[0], x), max(g.high[1], y), max(g.high[2], z)
		g.buckets[i] = g.bucketOf(x, y, z)
		g.starts[g.buckets[i]]++
	}
	for i := 1; i < len(g.starts); i++ {
		g.starts[i] += g.starts[i-1]
	}
	for i, bucket := range slices.Backward(g.buckets) {
		g.starts[bucket]--
		g.points[g.starts[bucket]] = g.added[i]
	}
}

// around appends the points in range. It may repeat one.
func (g *pointGrid) around(dst []neighbor, at detmath.Vec3) []neighbor {
	if len(g.points) == 0 || !isSomewhere(at) {
		return dst
	}
	cx, cy, cz := g.cellOf(at.X), g.cellOf(at.Y), g.cellOf(at.Z)
	for x := max(cx-1, g.low[0]); x <= min(cx+1, g.high[0]); x++ {
		for y := max(cy-1, g.low[1]); y <= min(cy+1, g.high[1]); y++ {
			for z := max(cz-1, g.low[2]); z <= min(cz+1, g.high[2]); z++ {
				bucket := g.bucketOf(x, y, z)
				dst = appendWithin(dst, g.points[g.starts[bucket]:g.starts[bucket+1]], at, g.radius)
			}
		}
	}
	return dst
}

// appendWithin writes every point and keeps those in range, since a branch on that cannot be predicted.
func appendWithin(dst []neighbor, points []point, at detmath.Vec3, radius float32) []neighbor {
	n := len(dst)
	dst = slices.Grow(dst, len(points))[:n+len(points)]
	for i := range points {
		p := &points[i]
		x, y, z := float64(p.at.X)-float64(at.X), float64(p.at.Y)-float64(at.Y), float64(p.at.Z)-float64(at.Z)
		distance := float32(math.Sqrt(float64(x*x) + float64(y*y) + float64(z*z)))
		dst[n] = neighbor{p.entry, distance}
		kept := 0
		if distance <= radius {
			kept = 1
		}
		n += kept
	}
	return dst[:n]
}
