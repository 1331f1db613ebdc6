package spatial

import (
	"github.com/ecsgen/ecsgen/runtime/detmath"
	"github.com/ecsgen/ecsgen/runtime/internal/memory"
)

// Index holds the shapes of one step. The zero value is empty and ready. It
// keeps its memory, so once it has held as many shapes, nothing allocates.
//
// After [Index.Build], any number of goroutines may run queries
// at once, until the next change. An Index must not be copied.
type Index struct {
	shapes []shape
	bounds []bounds // of each shape's whole movement
	bases  []basis
	stale  bool // shapes were added since Build

	histories []history
	terrains  []*Terrain
	static    *Index // nil unless it has shapes
	ground    ground

	plane     plane
	grid      grid
	occupancy occupancy
	tree      tree

	builder builder
	batch   batch
}

// Reset removes every shape, the static index and the ground.
func (ix *Index) Reset() {
	ix.shapes, ix.bounds, ix.bases, ix.stale = ix.shapes[:0], ix.bounds[:0], ix.bases[:0], false
	ix.histories, ix.terrains, ix.static, ix.ground = ix.histories[:0], ix.terrains[:0], nil, ground{}
}

// Len returns the number of shapes, with the static ones.
func (ix *Index) Len() int {
	if ix.static != nil {
		return len(ix.shapes) + len(ix.static.shapes)
	}
	return len(ix.shapes)
}

// add returns the new shape for the caller to finish, or nil if it is unusable.
func (ix *Index) add(from, to, half detmath.Vec3) *shape {
	n := len(ix.bounds)
	ix.shapes = append(ix.shapes, shape{})
	s := &ix.shapes[len(ix.shapes)-1]
	s.from, s.to = from, to
	ix.bounds = append(ix.bounds, bounds{})
	if !ix.bounds[n].enclose(from, to, half) {
		ix.shapes, ix.bounds = ix.shapes[:n], ix.bounds[:n]
		return nil
	}
	ix.stale = true
	return s
}

// searchable reports whether there is anything to find.
func (ix *Index) searchable() bool {
	if ix.stale {
		panic("spatial: query on an Index with new shapes; call Build after the last Add")
	}
	return len(ix.shapes) > 0 || ix.static != nil
}

// resize returns n elements of any content, in s's memory if they fit.
func resize[T any](s []T, n int) []T { return memory.Grow(s[:0], n)[:n] }
