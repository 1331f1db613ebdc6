package spatial

import (
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/support"
)

// A builder is what the parts of a build share. Its functions are the Index's
// methods, kept so that sharing them allocates once.
type builder struct {
	sampled      survey
	reach        float32
	layOut, file func(part int)
}

// Build prepares the added shapes for queries, in time proportional to their number.
//
// The reach tunes [Index.Cull], which can only discard a path if its radius plus
// half its length is at most reach; see [Paths.Reach]. It changes no hit. Pass 0
// if you don't cull, and Build skips that part of its work.
func (ix *Index) Build(reach float32) {
	ix.static.cover(reach)
	if ix.stale = false; len(ix.shapes) == 0 {
		return
	}
	ix.survey(reach)
	ix.layOut(0)
	ix.layOut(1)
	ix.grid.file(ix.bounds, 0, len(ix.bounds))
}

// sharedShapes is the fewest shapes whose build is worth a second thread.
const sharedShapes = 2048

// BuildIn is [Index.Build] for use in a system. It shares the work among the world's workers.
func (ix *Index) BuildIn(s *ecs.System, reach float32) {
	if len(ix.shapes) < sharedShapes {
		ix.Build(reach)
		return
	}
	b := &ix.builder
	if b.layOut == nil {
		b.layOut, b.file = ix.layOut, ix.file
	}
	ix.static.cover(reach)
	ix.stale = false
	ix.survey(reach)
	support.Share(s, 2, b.layOut)
	support.Share(s, batches(len(ix.bounds)), b.file)
}

func (ix *Index) survey(reach float32) {
	ix.builder.sampled, ix.builder.reach = takeSurvey(ix.bounds), reach
	ix.plane = ix.builder.sampled.plane
}

// layOut has two parts of about equal cost.
func (ix *Index) layOut(part int) {
	if part == 0 {
		ix.occupancy.build(ix.bounds, ix.builder.sampled, ix.builder.reach)
		return
	}
	ix.grid.layOut(ix.bounds, ix.builder.sampled)
	ix.grid.makeRoom(len(ix.bounds))
	ix.tree.reset(len(ix.bounds))
}

func (ix *Index) file(part int) {
	lo, hi := rowsOf(part, len(ix.bounds))
	ix.grid.file(ix.bounds, lo, hi)
}

// batchRows is how many shapes one part of shared work covers.
const batchRows = 1024

func batches(n int) int { return (n + batchRows - 1) / batchRows }

func rowsOf(part, n int) (lo, hi int) { return part * batchRows, min((part+1)*batchRows, n) }
