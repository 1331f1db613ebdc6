package near

import (
	"fmt"
	"slices"
	"unsafe"

	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/runtime/internal/store"
)

// Grids holds those of one world's searches. The zero value is ready.
type Grids struct{ byKey map[string]*grid }

// A Search is one desc.Near of one system. Between Begin and the end of the system it
// answers from copies, so the system may write whatever it likes.
type Search struct {
	w    *store.World
	desc *desc.Near
	grid *grid
	// ownQuery has the system's rows, and query the neighbours.
	ownQuery, query *store.Query
	at              []float
	// The distance is a field of each row if perRow has a record, and otherwise at shared.
	perRow float
	shared *float32
	// alike says that a row which is in a table of neighbours matches their terms, and has the position that it has as one.
	alike  bool
	wanted []*sortedColumn

	// What follows holds for one run of the system. points and distances are by the numbers of own.
	own       numbering
	matching  int
	points    points
	copied    points
	distance  float32
	distances []float32
	// theirs has the grid's shift for each of own's spans, or -1 if its table has no neighbours.
	theirs []int

	forGo
	// first is the system's first search, which orders the rows of a kernel.
	first *Search
	ordering
}

// Searches returns one for each Near of a system.
func (all *Grids) Searches(w *store.World, system *desc.System) (searches []*Search) {
	schema, queries := w.Layout().Schema(), w.Access(system).Queries
	for i, d := range system.Near {
		s := &Search{
			w: w, desc: d, grid: all.gridOf(w, system, d), ownQuery: queries[0], query: queries[len(queries)-len(system.Near)+i],
			at: axesOf(schema, d.At), shared: &d.Within, alike: d.At == d.To && impliesToggles(schema, system.Query, d.Query),
		}
		if m := d.WithinField; m != nil {
			offset, _ := schema.DistanceOffset(*m)
			if r := schema.Fragment(m.Fragment); r != nil {
				s.perRow = floatAt(r, offset)
			} else {
				s.shared = (*float32)(unsafe.Add(w.Singleton(m.Fragment), offset))
			}
		}
		if system.Kernel == "" {
			s.offerAll()
		}
		searches = append(searches, s)
		s.first = searches[0]
	}
	return searches
}

// gridOf shares a grid among the searches that have the same neighbours and, in any one state, the same cells.
func (all *Grids) gridOf(w *store.World, system *desc.System, d *desc.Near) *grid {
	terms := func(q *desc.Query) string {
		return fmt.Sprint(slices.Sorted(slices.Values(q.Required())), slices.Sorted(slices.Values(q.Without)))
	}
	key := fmt.Sprint(terms(d.Query), d.To, d.Within, d.WithinField)
	if m := d.WithinField; m != nil && w.Layout().Schema().Fragment(m.Fragment) != nil {
		if key += terms(system.Query); system.Query.Watches() {
			key += system.Name
		}
	}
	if all.byKey == nil {
		all.byKey = map[string]*grid{}
	}
	if all.byKey[key] == nil {
		all.byKey[key] = newGrid(w, d)
	}
	return all.byKey[key]
}

// impliesToggles reports whether a row that passes the toggles of q passes those of other.
func impliesToggles(schema *desc.Schema, q, other *desc.Query) bool {
	has := func(all, some []string) bool {
		return !slices.ContainsFunc(some, func(name string) bool { return !slices.Contains(all, name) })
	}
	on, off := q.Toggles(schema)
	otherOn, otherOff := other.Toggles(schema)
	return has(on, otherOn) && has(off, otherOff)
}

// Begin takes the state that the search answers from. It follows the Begin of the system's store.Access, and
// precedes the stamps of a kernel's writes. If no row matches it does nothing more, and only Rows may be called.
func (s *Search) Begin() {
	own := s.ownQuery.Spans()
	s.ordered = false
	if s.matching = store.Count(own); s.matching == 0 {
		return
	}
	s.own.set(own)
	g, neighbours := s.grid, s.query.Spans()
	g.update(neighbours, s.readDistances(neighbours), s.wanted)
	if s.alike && g.rows.numbers(own) {
		s.points = g.unsorted
	} else {
		s.readPoints()
	}
	s.theirs = slices.Grow(s.theirs[:0], cap(own))
	k := 0
	for _, span := range own {
		for k < len(neighbours) && store.CompareTables(neighbours[k], span) < 0 {
			k++
		}
		shift := -1
		if k < len(neighbours) && store.SameTable(neighbours[k], span) {
			shift = g.rows.shifts[k]
		}
		s.theirs = append(s.theirs, shift)
	}
	if s.addresses != nil {
		s.beginForGo()
	}
}

func (s *Search) readPoints() {
	for a, f := range s.at {
		s.copied[a] = f.read(s.copied[a], s.own.spans, s.own.count)
	}
	s.points = s.copied
}

// readDistances returns the size of cell that suits them.
func (s *Search) readDistances(neighbours []store.Span) (cell float32) {
	if s.perRow.record == nil {
		if s.distance = *s.shared; s.distance >= 0 {
			return s.distance
		}
		return infinity
	}
	s.distances = s.perRow.read(s.distances, s.own.spans, s.own.count)
	count := 0
	for _, span := range neighbours {
		count += span.Hi
	}
	return cellFor(s.distances, len(s.at), count)
}

// A probe is what one row searches with. within is negative if it finds nothing.
type probe struct {
	x, y, z, within float32
	self            uint32
}

// aim sets p to the probe of a row.
func (s *Search) aim(p *probe, span, row int) {
	i := s.own.shifts[span] + row
	p.x, p.y, p.z, p.within, p.self = s.points[0][i], s.points[1][i], 0, s.distance, None
	if len(s.at) == 3 {
		p.z = s.points[2][i]
	}
	if s.perRow.record != nil {
		p.within = s.distances[i]
	}
	if !(p.within >= 0 && inRange(p.x) && inRange(p.y) && inRange(p.z)) {
		p.within = -1
	}
	if shift := s.theirs[span]; shift >= 0 {
		if rank := s.grid.ranks[shift+row]; int(rank) < s.grid.present {
			p.self = rank
		}
	}
}
