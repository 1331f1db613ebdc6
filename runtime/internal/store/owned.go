package store

import (
	"slices"
	"unsafe"

	"github.com/ecsgen/ecsgen/runtime/desc"
)

// A scalar is one number inside a fragment.
type scalar struct {
	fragment             *Fragment
	column, offset, size int
}

// scalarOf returns the number at an offset within a member.
func (w *World) scalarOf(m *desc.Member, offset, size int) scalar {
	f := w.Fragment(m.Fragment)
	_, start := f.record.At(m.Path)
	i := slices.IndexFunc(f.cells, func(in cell) bool { return start+offset < in.offset+in.size })
	return scalar{f, i, start + offset - f.cells[i].offset, size}
}

// of returns its address, or nil if e is dead or lacks the fragment.
func (s scalar) of(e Entity) unsafe.Pointer {
	columns, row := s.fragment.Find(e)
	if columns == nil {
		return nil
	}
	return unsafe.Add(s.fragment.cellAt(columns, s.column, row), s.offset)
}

// ownership reads the owner and the position that the schema's replication names.
type ownership struct {
	owner scalar
	axes  []scalar
	// owned is the result of OwnedSpawns, and tallies its counts by seat.
	owned   []OwnedSpawn
	tallies [][]tally
}

type tally struct{ template, count uint32 }

func (w *World) initOwnership(r *desc.Replication) {
	if r.Owner != nil {
		w.owner = w.scalarOf(r.Owner, 0, 1)
	}
	if m := r.Position; m != nil {
		t, _ := w.Fragment(m.Fragment).record.At(m.Path)
		for _, axis := range t.Axes() {
			w.axes = append(w.axes, w.scalarOf(m, axis.Offset, axis.Type.Size))
		}
	}
}

// Owner returns the seat that owns e, or a number of MaxSeats or more.
func (w *World) Owner(e Entity) uint8 {
	if w.owner.fragment == nil || w.owner.of(e) == nil {
		return MaxSeats
	}
	return *(*uint8)(w.owner.of(e))
}

// Position returns where e is, or zero if it has no position.
func (w *World) Position(e Entity) (at [3]float32) {
	for i, axis := range w.axes {
		switch p := axis.of(e); {
		case p == nil:
		case axis.size == 4:
			at[i] = *(*float32)(p)
		default:
			at[i] = float32(*(*float64)(p))
		}
	}
	return at
}

// An OwnedSpawn is an entity that a step has spawned for a seat.
type OwnedSpawn struct {
	Entity Entity
	// Ordinal counts the earlier ones of that step, seat and template.
	Template, Ordinal uint32
	Seat              uint8
}

// OwnedSpawns returns those of the latest step that are alive, in order. The slice is valid until the next call or step.
func (w *World) OwnedSpawns() []OwnedSpawn {
	for _, s := range w.owned {
		w.tallies[s.Seat] = w.tallies[s.Seat][:0]
	}
	w.owned = w.owned[:0]
	for _, e := range w.newborn {
		if seat, template := w.Owner(e), w.TemplateOf(e); seat < MaxSeats && template != 0 {
			w.owned = append(w.owned, OwnedSpawn{e, template, w.nextOrdinal(seat, template), seat})
		}
	}
	return w.owned
}

func (w *World) nextOrdinal(seat uint8, template uint32) uint32 {
	if w.tallies == nil {
		w.tallies = make([][]tally, MaxSeats)
	}
	tallies := w.tallies[seat]
	for i := range tallies {
		if tallies[i].template == template {
			tallies[i].count++
			return tallies[i].count - 1
		}
	}
	w.tallies[seat] = append(tallies, tally{template, 1})
	return 0
}
