//go:build !purego

package near

import "github.com/ecsgen/ecsgen/runtime/internal/cpu"

// Each function here does the first of its caller's work eight values at a time, and returns how much.

func extentOfVectors(values []float32) (lo, hi float32, done int) {
	const block = 1 << 16 // assembly is not preempted
	lo, hi = infinity, -infinity
	for cpu.AVX2 && len(values)-done >= 16 {
		n := min((len(values)-done)&^15, block)
		lo, hi = extentAVX2(&values[done], n, lo, hi)
		done += n
	}
	return lo, hi, done
}

func groupExtentsOfVectors(extents []interval, values *[BatchRows]float32) (done int) {
	if done = len(extents) &^ 3; !cpu.AVX2 || done == 0 {
		return 0
	}
	groupExtentsAVX2(&extents[0], &values[0], done)
	return done
}

func placeVectors(cells []uint32, xs, ys, zs []float32, rulers *[3]ruler, nowhere uint32) (done int) {
	if done = len(cells) &^ 7; !cpu.AVX2 || done == 0 {
		return 0
	}
	placeAVX2(&cells[0], &xs[0], &ys[0], &zs[0], done, rulers, nowhere)
	return done
}

//go:noescape
func extentAVX2(values *float32, n int, least, greatest float32) (lo, hi float32)

//go:noescape
func groupExtentsAVX2(extents *interval, values *float32, groups int)

//go:noescape
func placeAVX2(cells *uint32, xs, ys, zs *float32, n int, rulers *[3]ruler, nowhere uint32)
