// Package near finds the neighbours of a system's rows.
//
//	Search, for each desc.Near ──▶ grid, shared by equal searches ──▶ index, which sorts points into cells
//	  ├─ Cursor: one row's neighbours, for a Go system    └─ sorted copies of the neighbours' columns
//	  └─ Batch: candidates for groups of rows, for a kernel
//
// The index sorts by cell: by Z, then Y, then X, and within a cell by table and row. A line is
// the cells of one Z and Y, so the points of a box are one range in each line that it crosses. A
// point's place in that order is its rank. Ranks depend on the state alone, and neighbours come by ascending rank.
package near

import "github.com/ecsgen/ecsgen/runtime/internal/pool"

const (
	// farthest bounds a coordinate, so that no squared distance overflows.
	farthest = 1e18
	// None is the rank of a row that is not among the neighbours.
	None = ^uint32(0)
	// sharedPoints is the fewest points that are worth splitting among workers.
	sharedPoints = 32 << 10
)

// workersFor returns the pool that should work on so many points.
func workersFor(p *pool.Pool, points int) *pool.Pool {
	if points < sharedPoints {
		return nil
	}
	return p
}

// resized returns n values of any content. It grows with room to spare, so that slow growth seldom allocates.
func resized[T any](s []T, n int) []T {
	if n > cap(s) {
		return make([]T, n, n+n/4+8)
	}
	return s[:n]
}

func b2i(b bool) int {
	if b {
		return 1
	}
	return 0
}
