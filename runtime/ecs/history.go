package ecs

import "github.com/ecsgen/ecsgen/runtime/internal/history"

// A History holds a world's states at some of its ticks, for rolling back. It keeps one copy of the
// world and the blocks that were written since, so saving and restoring cost what has changed.
type History history.History

// NewHistory returns a history that holds w's state.
func NewHistory(w *World) *History { return (*History)(history.New(w.store())) }

func (h *History) inner() *history.History { return (*history.History)(h) }

// Save adds the world's state, whose tick must be later than any that it holds. Like a copy, it
// ends the world's slices of buffers.
func (h *History) Save() { h.inner().Save() }

// Restore gives the world the state that it had at a tick, and drops the later ones. It returns
// false, and changes nothing, if it does not hold that tick. It resets only the resources whose
// sources it changes.
func (h *History) Restore(tick uint64) bool { return h.inner().Restore(tick) }

// At returns a world with the state of a tick, or nil if it does not hold that. Do not change or
// keep it: it is valid until the history's next call. Ascending ticks are the cheapest to ask for.
func (h *History) At(tick uint64) *World { return (*World)(h.inner().At(tick)) }

// Forget drops the states before a tick, but never the latest. Memory that stays unused is given back.
func (h *History) Forget(before uint64) { h.inner().Forget(before) }

// Reset drops all states, and holds the world's.
func (h *History) Reset() { h.inner().Reset() }

// Ticks returns the first and the last that it holds.
func (h *History) Ticks() (oldest, latest uint64) { return h.inner().Ticks() }

// Bytes returns the size of the changes that it holds, beside its copies of the world.
func (h *History) Bytes() int64 { return h.inner().Bytes() }
