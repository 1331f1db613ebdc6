package near

import (
	"slices"
	"unsafe"

	"github.com/ecsgen/ecsgen/runtime/desc"
)

// The methods in this file are for a kernel's driver. It calls them after Begin and before the
// kernel writes anything, from one goroutine. What they return holds until the system ends.

// Column returns the address of the neighbours' copy, by rank, of a column of a fragment under read.
func (s *Search) Column(r *desc.Record, i int) unsafe.Pointer {
	c := s.grid.copyOf(column{r, i})
	if !slices.Contains(s.wanted, c) { // from now on Begin makes it
		s.wanted = append(s.wanted, c)
		s.grid.refresh(s.wanted, false)
	}
	return s.grid.base(c)
}

// Entities is Column for the neighbours' handles.
func (s *Search) Entities() unsafe.Pointer { return s.Column(nil, 0) }

// Position is Column for the float32 of one axis of the neighbours' positions.
func (s *Search) Position(axis int) unsafe.Pointer { return unsafe.Pointer(&s.grid.sorted[axis][0]) }

// Sorted returns a column's values for Rows()[lo:hi] if the neighbours' copy has them side by side, or else nil.
// Like Fill, it may be called from several goroutines.
func (s *Search) Sorted(a desc.Address, lo, hi int) unsafe.Pointer {
	if !s.direct || hi > s.grid.present || a.Kind != desc.AddressColumn && a.Kind != desc.AddressEntities {
		return nil
	}
	for _, c := range s.wanted {
		if c.column == (column{a.Record, a.Column}) {
			return unsafe.Add(s.grid.base(c), lo*c.size())
		}
	}
	return nil
}

// A Row is a row of a table, and the index of its span among those of the system's own query.
type Row struct{ Span, Row int32 }

// An ordering is the matching rows of a kernel, sorted so that consecutive ones have much the same neighbours.
type ordering struct {
	ordered bool
	rows    []Row
	// direct says that the rows are exactly the grid's, in its order. It is so for the grid that was built in the epoch rowsOf.
	direct bool
	rowsOf uint64
	// second sorts rows that the grid has not sorted.
	second index
}

// Rows returns the system's matching rows, in the order of their positions in its first search.
func (s *Search) Rows() []Row {
	if s = s.first; s.matching == 0 {
		return nil
	}
	if !s.ordered {
		s.order()
		s.ordered = true
	}
	return s.rows
}

func (s *Search) order() {
	// Picking a few rows out of the grid's order would cost more than sorting them.
	const few = 8
	g := s.grid
	inGrid := s.alike && !slices.Contains(s.theirs, -1) && s.matching >= g.rows.count/few
	wasCurrent := s.direct && s.rowsOf == g.built
	s.direct, s.rowsOf = inGrid && s.matching == g.rows.count, g.built
	switch {
	case s.direct && wasCurrent:
	case inGrid:
		s.arrange(g.ranks, s.theirs)
	default:
		s.readPoints() // those that it shares with the grid include rows that do not match
		s.second.build(s.points, len(s.at), g.cell, s.w.Pool())
		s.arrange(s.second.ranks, s.own.shifts)
	}
}

// arrange lists the matching rows by rank. shifts turns the rows of each span into indexes of ranks.
func (s *Search) arrange(ranks []uint32, shifts []int) {
	rows := resized(s.rows, len(ranks))
	gaps := s.matching < len(rows)
	if gaps {
		for i := range rows {
			rows[i].Span = -1
		}
	}
	for k, span := range s.own.spans {
		for lo, hi := span.Run(span.Lo); lo < hi; lo, hi = span.Run(hi) {
			for i, rank := range ranks[shifts[k]+lo : shifts[k]+hi] {
				rows[rank] = Row{int32(k), int32(lo + i)}
			}
		}
	}
	if gaps {
		n := 0
		for _, r := range rows {
			rows[n] = r
			n += b2i(r.Span >= 0)
		}
	}
	s.rows = rows[:s.matching]
}
