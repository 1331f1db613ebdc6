package spatial

import (
	"slices"

	"github.com/ecsgen/ecsgen/runtime/detmath"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/internal/store"
)

// Index holds the shapes of one step. The zero value is empty and ready. It
// keeps its memory, so once it has held as many shapes, nothing allocates.
//
// After [Index.Build], queries only read: any number of goroutines may run them
// at once, until the next change. An Index must not be copied.
type Index struct {
	shapes []shape
	bounds []bounds // of each shape's whole movement
	bases  []basis
	stale  bool // shapes were added since Build

	plane     plane
	grid      grid
	occupancy occupancy

	// What a build's parts share. part is buildPart, kept so that sharing it allocates once.
	sampled survey
	reach   float32
	part    func(int)
}

// Reset removes every shape.
func (ix *Index) Reset() {
	ix.shapes, ix.bounds, ix.bases, ix.stale = ix.shapes[:0], ix.bounds[:0], ix.bases[:0], false
}

// Len returns the number of shapes.
func (ix *Index) Len() int { return len(ix.shapes) }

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

// Build prepares the added shapes for queries, in time proportional to their number.
//
// The reach tunes [Index.Cull], which can only discard a path if its radius plus
// half its length is at most reach; see [Paths.Reach]. It changes no hit. Pass 0
// if you don't cull, and Build skips that part of its work.
func (ix *Index) Build(reach float32) {
	for i := range ix.beginBuild(reach) {
		ix.buildPart(i)
	}
}

// sharedShapes is the fewest shapes whose build is worth a second thread.
const sharedShapes = 2048

// BuildIn is [Index.Build] for use in a system. It shares the work among the world's workers.
func (ix *Index) BuildIn(s *ecs.System, reach float32) {
	if len(ix.shapes) < sharedShapes {
		ix.Build(reach)
		return
	}
	if ix.part == nil {
		ix.part = ix.buildPart
	}
	(*store.System)(s).Share(ix.beginBuild(reach), ix.part)
}

// beginBuild returns how many parts are left to do.
func (ix *Index) beginBuild(reach float32) int {
	if ix.stale = false; len(ix.shapes) == 0 {
		return 0
	}
	ix.sampled, ix.reach = takeSurvey(ix.bounds), reach
	ix.plane = ix.sampled.plane
	return 2
}

func (ix *Index) buildPart(i int) {
	if i == 0 {
		ix.grid.build(ix.bounds, ix.sampled)
	} else {
		ix.occupancy.build(ix.bounds, ix.sampled, ix.reach)
	}
}

// searchable reports whether there is anything to find.
func (ix *Index) searchable() bool {
	if ix.stale {
		panic("spatial: query on an Index with new shapes; call Build after the last Add")
	}
	return len(ix.shapes) > 0
}

// resize returns n elements of any content, in s's memory if they fit.
func resize[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }
