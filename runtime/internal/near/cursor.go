package near

import (
	"cmp"
	"math"
	"sort"
	"unsafe"

	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/runtime/internal/store"
)

// forGo is what a search has only in a Go system.
type forGo struct {
	// addresses are those that desc.Schema.Addresses lists for the neighbours' query. places has the place of each wanted copy.
	addresses []unsafe.Pointer
	places    []int
	// spansOf has the range of the system's spans that lie in each table.
	spansOf []struct{ lo, hi int }
}

// offerAll wants every column that a Go system can ask a neighbour for.
func (s *Search) offerAll() {
	all := s.w.Layout().Schema().Addresses(s.desc.Query, nil)
	s.addresses = make([]unsafe.Pointer, len(all)+1) // a generated struct that ends in an empty one is a word longer
	for i, a := range all {
		if a.Kind == desc.AddressEntities || a.Kind == desc.AddressColumn && a.Column < len(a.Record.Columns) {
			s.wanted, s.places = append(s.wanted, s.grid.copyOf(column{a.Record, a.Column})), append(s.places, i)
		}
	}
}

func (s *Search) beginForGo() {
	for i, c := range s.wanted {
		s.addresses[s.places[i]] = s.grid.base(c)
	}
	for i, span := range s.own.spans {
		table := s.ownQuery.TableOf(span.Columns)
		if more := table + 1 - len(s.spansOf); more > 0 {
			s.spansOf = append(s.spansOf, make([]struct{ lo, hi int }, more)...)
		}
		if i == 0 || !store.SameTable(span, s.own.spans[i-1]) {
			s.spansOf[table].lo = i
		}
		s.spansOf[table].hi = i + 1
	}
}

// A Cursor goes through the neighbours of one row. It lives on the stack of the loop, so loops may nest and run at once.
type Cursor struct {
	grid *grid
	row  probe
	walk walk
	// lo and hi are the ranks of this line that are still to test, and left is how many neighbours may still come.
	lo, hi uint32
	left   int
	found  [64]uint32
}

// Start begins with a row of one of the running system's spans, which has those Columns. It returns the addresses of the neighbours' columns.
func (c *Cursor) Start(s *Search, columns unsafe.Pointer, row int) unsafe.Pointer {
	spans := s.spansOf[s.ownQuery.TableOf(columns)]
	span := spans.lo
	if spans.hi-span > 1 {
		span += sort.Search(spans.hi-span, func(i int) bool { return s.own.spans[spans.lo+i].Hi > row })
	}
	p := &c.row
	s.aim(p, span, row)
	if p.within >= 0 {
		c.grid, c.left = s.grid, cmp.Or(s.desc.Most, math.MaxInt)
		r := padded(p.within)
		c.grid.begin(&c.walk, interval{p.x - r, p.x + r}, interval{p.y - r, p.y + r}, interval{p.z - r, p.z + r})
	}
	return unsafe.Pointer(&s.addresses[0])
}

// Next returns the ranks of some more neighbours, or none at the end.
func (c *Cursor) Next() []uint32 {
	if c.left == 0 {
		return nil
	}
	return c.found[:c.find()]
}

func (c *Cursor) find() (n int) {
	for n < len(c.found)/2 && n < c.left {
		if c.lo == c.hi {
			c.lo, c.hi = c.grid.next(&c.walk)
		}
		if c.lo == c.hi {
			c.left = n
			break
		}
		end := min(c.hi, c.lo+uint32(len(c.found)-n))
		n, c.lo = c.test(n, c.lo, end), end
	}
	n = min(n, c.left)
	c.left -= n
	return n
}

// test adds the neighbours among ranks [lo, hi) to the n that are found. It does not
// branch on the outcome, which the CPU could not predict.
func (c *Cursor) test(n int, lo, hi uint32) int {
	sorted, x, y, z, reach, self := &c.grid.sorted, c.row.x, c.row.y, c.row.z, c.row.within*c.row.within, c.row.self
	xs := sorted[0][lo:hi]
	ys := sorted[1][lo:][:len(xs)]
	if c.grid.axes == 2 {
		for i := range xs {
			dx, dy, rank := x-xs[i], y-ys[i], lo+uint32(i)
			c.found[n&(len(c.found)-1)] = rank
			n += b2i(float32(dx*dx)+float32(dy*dy) <= reach) & b2i(rank != self)
		}
		return n
	}
	zs := sorted[2][lo:][:len(xs)]
	for i := range xs {
		dx, dy, dz, rank := x-xs[i], y-ys[i], z-zs[i], lo+uint32(i)
		c.found[n&(len(c.found)-1)] = rank
		n += b2i(float32(dx*dx)+float32(dy*dy)+float32(dz*dz) <= reach) & b2i(rank != self)
	}
	return n
}
