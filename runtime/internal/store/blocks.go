package store

import (
	"github.com/ecsgen/ecsgen/runtime/internal/memory"
	"github.com/ecsgen/ecsgen/runtime/internal/track"
)

// This file finds and moves the written blocks of a column, a buffer or the slots.

// toCopy fills set with the blocks of n values that a copy needs, which had the first few of them.
func toCopy(set *track.Set, had, n, room int, mine, theirs *track.Stamps, since equalAt) {
	set.Reset(n, room)
	set.Add(had, n)
	set.AddWritten(mine, since.mine)
	set.AddWritten(theirs, since.theirs)
}

func writtenAfter(set *track.Set, n, room int, stamps *track.Stamps, after uint64) *track.Set {
	set.Reset(n, room)
	set.AddWritten(stamps, after)
	return set
}

// A table of streamedTable bytes is copied and saved past the caches, in runs of at least
// streamedRun. Some ten saves of it would push the world itself out of them.
const streamedTable, streamedRun = 4 << 20, 16 << 10

func (t *table) large() bool { return t.len*t.width >= streamedTable }

func (c column) copyBlocks(from column, set *track.Set, large bool) {
	for lo, hi := set.Run(0); lo < hi; lo, hi = set.Run(hi) {
		to := c.rows(lo, hi-lo)
		if large && len(to) >= streamedRun {
			memory.Stream(to, from.rows(lo, hi-lo))
		} else {
			copy(to, from.rows(lo, hi-lo))
		}
	}
}

func (c column) saveBlocks(tape *track.Tape, set *track.Set, large bool) {
	for lo, hi := set.Run(0); lo < hi; lo, hi = set.Run(hi) {
		run := c.rows(lo, hi-lo)
		if large && len(run) >= streamedRun {
			tape.Stream(run)
		} else {
			tape.Write(run)
		}
	}
}

func (c column) loadBlocks(r *track.Reader, set *track.Set) {
	for lo, hi := set.Run(0); lo < hi; lo, hi = set.Run(hi) {
		r.Read(c.rows(lo, hi-lo))
	}
}

func readSet(set *track.Set, r *track.Reader, n, room int) *track.Set {
	set.Reset(n, room)
	r.ReadSet(set)
	return set
}
