// Package history keeps the recent states of a world as one copy and the changes since.
//
//	oldest ── changes ── changes ── changes ── changes ──▶ the world
//	(a copy)                   ▲
//	                        cursor (a second copy, while states in between are asked for)
//
// Both copies only move forward, by loading changes. A rollback copies from the nearer one the
// blocks that the world has written since, so nothing costs more than what was written.
package history

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/ecsgen/ecsgen/runtime/internal/store"
	"github.com/ecsgen/ecsgen/runtime/internal/track"
)

// A History has no exported field, so package ecs can define its own type on it.
type History struct {
	w *store.World
	// saves are by ascending tick. The first is the state of oldest, whose changes are gone.
	saves []save
	tape  track.Tape
	// cursor is nil, or has the state of one of the saves.
	oldest, cursor *store.World
	// untrimmed counts the saves since spare memory was last given back.
	untrimmed int
}

type save struct {
	tick uint64
	// end is where its changes end on the tape. They begin at the end of the save before.
	end int64
	store.Point
}

// trimInterval is how many saves a page of the tape must be spare for before it is given back.
const trimInterval = 128

// New returns a history that holds w's state.
func New(w *store.World) *History {
	h := &History{w: w}
	h.Reset()
	return h
}

// Reset drops all states, and holds the world's.
func (h *History) Reset() {
	h.w.MustBeIdle("History.Reset")
	now := h.w.Now()
	if h.oldest == nil {
		h.oldest = h.w.Clone()
	} else {
		h.oldest.CopyFrom(h.w)
	}
	h.tape.CutFront(h.tape.End())
	h.saves, h.cursor = append(h.saves[:0], save{h.w.Tick(), h.tape.End(), now}), nil
}

// Save adds the world's state.
func (h *History) Save() {
	h.w.MustBeIdle("History.Save")
	last := h.saves[len(h.saves)-1]
	if h.w.Tick() <= last.tick {
		panic(fmt.Sprintf("ecs: a history that holds tick %d cannot save tick %d: step first, go back with Restore, or call Reset", last.tick, h.w.Tick()))
	}
	now := h.w.SaveChanges(&h.tape, last.Epoch)
	h.w.ReleaseBuffers()
	h.saves = append(h.saves, save{h.w.Tick(), h.tape.End(), now})
	if h.untrimmed++; h.untrimmed == trimInterval {
		h.untrimmed = 0
		h.tape.Trim(h.w.Size()) // that much is enough for a rare tick that writes everything
	}
}

func (h *History) find(tick uint64) (i int, found bool) {
	return slices.BinarySearchFunc(h.saves, tick, func(s save, tick uint64) int { return cmp.Compare(s.tick, tick) })
}

// nearest returns the copy that is closest before a tick.
func (h *History) nearest(tick uint64) *store.World {
	if h.cursor != nil && h.cursor.Tick() <= tick {
		return h.cursor
	}
	return h.oldest
}

// advance takes a copy forward to the i-th save.
func (h *History) advance(w *store.World, i int) {
	for k, _ := h.find(w.Tick()); k < i; k++ {
		w.LoadChanges(h.tape.At(h.saves[k].end), h.w, h.saves[k+1].Point)
	}
}

// At returns a world with the state of a tick, or nil. It is valid until the history's next call.
func (h *History) At(tick uint64) *store.World {
	i, found := h.find(tick)
	if !found {
		return nil
	}
	w := h.nearest(tick)
	if w == h.oldest && i > 0 {
		if h.cursor == nil {
			h.cursor = h.oldest.Clone()
		} else {
			h.cursor.CopyFrom(h.oldest)
		}
		w = h.cursor
	}
	h.advance(w, i)
	return w
}

// Restore gives the world the state of a tick, and drops the later ones. It reports whether it held that tick.
func (h *History) Restore(tick uint64) bool {
	i, found := h.find(tick)
	if !found {
		return false
	}
	from := h.nearest(tick)
	h.w.RollBack(h.saves[i].Point, from, func() {
		// Each save learns the epoch in which the world had its state again, or else what this
		// rollback has copied would count as written in the next one too.
		k, _ := h.find(from.Tick())
		for h.saves[k].Epoch = h.w.Synced(); k < i; k++ {
			h.w.LoadChanges(h.tape.At(h.saves[k].end), h.w, h.saves[k+1].Point)
			h.saves[k+1].Epoch = h.w.Synced()
		}
	})
	if from != h.cursor {
		h.cursor = nil
	}
	h.saves = h.saves[:i+1]
	h.tape.CutBack(h.saves[i].end)
	return true
}

// Forget drops the states before a tick, but never the latest.
func (h *History) Forget(before uint64) {
	i, _ := h.find(before)
	i = min(i, len(h.saves)-1)
	if h.cursor != nil && h.cursor.Tick() < h.saves[i].tick {
		h.cursor = nil // nobody has asked for a state in a while
	}
	h.advance(h.oldest, i)
	h.tape.CutFront(h.saves[i].end)
	h.saves = slices.Delete(h.saves, 0, i)
}

// Ticks returns the first and the last that it holds.
func (h *History) Ticks() (oldest, latest uint64) {
	return h.saves[0].tick, h.saves[len(h.saves)-1].tick
}

// Bytes returns the size of the changes that it holds.
func (h *History) Bytes() int64 { return h.tape.End() - h.saves[0].end }
