package store

import (
	"bytes"
	"slices"
	"sync/atomic"

	"github.com/ecsgen/ecsgen/runtime/blit"
	"github.com/ecsgen/ecsgen/runtime/internal/sources"
)

// A Resource is derived from state. It is reset whenever the state is replaced, unless by a
// rollback that changes none of its sources.
type Resource interface{ Reset() }

// A resource is a Resource in a world.
type resource struct {
	Resource
	name    string
	sources sources.Set
	// before is the summary of its sources when the latest rollback began.
	before []byte
	// kept says that the latest replacement of the state did not reset it.
	kept bool
}

// Undeclared notes what a system has ever used that needs no declaration. Each field is 0 or 1.
type Undeclared struct {
	// Timeline is for the tick and all else that two timelines with equal sources can differ in.
	Timeline uint32
	// Entities is for asking whether an entity is alive.
	Entities uint32
}

// Note sets a field of an Undeclared. Threads may share one, and so it is written only once.
func Note(used *uint32) {
	if atomic.LoadUint32(used) == 0 {
		atomic.StoreUint32(used, 1)
	}
}

// AddResource registers the value of the named resource. One without a name is always reset.
func (w *World) AddResource(name string, r Resource) {
	w.resources = append(w.resources, resource{Resource: r, name: name, sources: sources.Of(w.layout.schema, name)})
}

// AddSwap has SwapResources call swap, which exchanges a resource's value with a spare one.
func (w *World) AddSwap(swap func()) { w.swaps = append(w.swaps, swap) }

// SwapResources exchanges the value of every resource with a spare, which starts as the zero value.
func (w *World) SwapResources() {
	for _, swap := range w.swaps {
		swap()
	}
}

// KeptResources names those that the latest replacement of the state did not reset.
func (w *World) KeptResources() (names []string) {
	for _, r := range w.resources {
		if r.kept {
			names = append(names, r.name)
		}
	}
	return names
}

func (w *World) resetResources() {
	for i := range w.resources {
		w.resources[i].kept = false
		w.resources[i].Reset()
	}
}

// ResetDerived resets the schema's resources, after a write that the systems which keep them know nothing of.
func (w *World) ResetDerived() {
	for _, r := range w.resources {
		if r.name != "" {
			r.Reset()
		}
	}
}

// findUnwritten begins a rollback to the state that w had at an epoch. It takes as kept the
// resources whose sources have no later stamp, and summarizes what stamps do not show.
func (w *World) findUnwritten(epoch uint64) {
	synced := false
	for i := range w.resources {
		r := &w.resources[i]
		if r.kept = w.bounded(&r.sources); !r.kept {
			continue
		}
		if !synced {
			w.Sync()
			synced = true
		}
		if r.kept = !w.writtenAfter(&r.sources, epoch); r.kept {
			r.before = w.appendSummary(r.before[:0], &r.sources)
		}
	}
}

// resetChanged ends a rollback, and resets all resources but those whose sources are as before.
func (w *World) resetChanged(sameAssets bool) {
	for i := range w.resources {
		r := &w.resources[i]
		if r.kept {
			w.buffer = w.appendSummary(w.buffer[:0], &r.sources)
			r.kept = sameAssets && bytes.Equal(w.buffer, r.before)
		}
		if !r.kept {
			r.Reset()
		}
	}
}

// ResetOutdated resets all resources but those that the latest rollback kept, and whose sources are still as it left them.
func (w *World) ResetOutdated() {
	w.Sync()
	for i := range w.resources {
		r := &w.resources[i]
		r.kept = r.kept && !w.writtenAfter(&r.sources, w.rolledBack)
	}
	w.resetChanged(true)
}

func (w *World) bounded(s *sources.Set) bool {
	for _, d := range s.Writers {
		if a := w.systems[d]; a != nil {
			s.Unbounded = s.Unbounded || a.Undeclared.Timeline != 0
			s.Entities = s.Entities || a.Undeclared.Entities != 0
		}
	}
	return !s.Unbounded
}

func (w *World) writtenAfter(s *sources.Set, epoch uint64) bool {
	for _, b := range s.Buffers {
		if w.buffers[b.Index].stamps.After(epoch) {
			return true
		}
	}
	for _, r := range s.Fragments {
		for t := range w.used {
			if f := &w.fragments[r.Index]; t.has(f) && t.writtenAfter(f, epoch) {
				return true
			}
		}
	}
	return s.Entities && w.restructuredAfter(epoch)
}

// restructuredAfter looks at the rows too, since a table that moves in one piece writes no slot.
func (w *World) restructuredAfter(epoch uint64) bool {
	for t := range w.used {
		if t.rowStamps.After(epoch) {
			return true
		}
	}
	return w.slotsTrack.stamps.After(epoch)
}

func (t *table) writtenAfter(f *Fragment, epoch uint64) bool {
	columns := t.tracks[t.first(f):][:f.record.Width()]
	return t.rowStamps.After(epoch) || slices.ContainsFunc(columns, func(c tracked) bool { return c.stamps.After(epoch) })
}

// appendSummary appends the singletons, which have no stamps, and the lengths, which can fall
// without one. Every new row is stamped, so a fragment's tables need only their total.
func (w *World) appendSummary(b []byte, s *sources.Set) []byte {
	b = blit.AppendUint32(b, uint32(w.tickRate))
	for _, r := range s.Singletons {
		b = append(b, w.singletons[r.Index].bytes()...)
	}
	for _, d := range s.Buffers {
		b = blit.AppendUint32(b, uint32(w.buffers[d.Index].values.len))
	}
	for _, r := range s.Fragments {
		rows := 0
		for t := range w.used {
			if t.has(&w.fragments[r.Index]) {
				rows += t.len
			}
		}
		b = blit.AppendUint32(b, uint32(rows))
	}
	if s.Entities {
		b = blit.AppendUint32(blit.AppendUint32(b, uint32(len(w.slots))), uint32(w.live))
	}
	return b
}
