package timeline

import (
	"slices"

	"github.com/ecsgen/ecsgen/runtime/ecs"
)

// states are copies of the world at some ticks, for rollbacks, desync reports and
// drawing. Copies are reused, so memory follows the latency.
type states struct {
	kept, free []*ecs.World // kept is by ascending tick
}

// save keeps a copy of w, whose tick must be later than any that is kept.
func (st *states) save(w *ecs.World) {
	last := len(st.free) - 1
	if last < 0 {
		st.kept = append(st.kept, w.Clone())
		st.free = slices.Grow(st.free, len(st.kept))
		return
	}
	st.free[last].CopyFrom(w)
	st.kept, st.free = append(st.kept, st.free[last]), st.free[:last]
}

// count returns how many are kept from before a tick.
func (st *states) count(before uint64) int {
	n := len(st.kept)
	for n > 0 && st.kept[n-1].Tick() >= before {
		n--
	}
	return n
}

// at returns the copy whose Tick is tick, or nil.
func (st *states) at(tick uint64) *ecs.World {
	if i := st.count(tick); i < len(st.kept) && st.kept[i].Tick() == tick {
		return st.kept[i]
	}
	return nil
}

// drop lets go of those whose ticks are in [from, to).
func (st *states) drop(from, to uint64) { st.release(st.count(from), st.count(to)) }

// limit lets go of the oldest, until at most n are from before a tick.
func (st *states) limit(n int, before uint64) { st.release(0, max(st.count(before)-n, 0)) }

func (st *states) release(i, j int) {
	st.free = append(st.free, st.kept[i:j]...)
	st.kept = slices.Delete(st.kept, i, j)
}
