package grid

import "slices"

// The lengths of a straight and a diagonal step. Their ratio is within 2e-12 of the root of 2, so
// integers order paths as real numbers do.
const straight, diagonal = 470832, 665857

// A Search is A* over cells. A step costs its length times the mean cost of its two cells, and cuts no corner.
type Search struct {
	// Steps is how many cells the latest run expanded.
	Steps int
	// End is its goal, or else the nearest cell to that which it reached.
	End Cell
	// Cut says that it stopped at its limit.
	Cut bool

	window Rect
	nodes  []node
	// A node is open if its mark is run, and closed if it is one more.
	run  uint32
	heap Heap
}

type node struct {
	cost int64
	mark uint32
	// step is the one that led here.
	step uint8
}

// Run searches a window for the cheapest path from an open cell in it, and reports whether there is one.
func (s *Search) Run(v *View, window Rect, from, to Cell, limit int) bool {
	s.begin(window)
	s.Steps, s.End, s.Cut = 0, from, false
	s.reach(from, to, 0, 0)
	width, nearest := window.Max.X-window.Min.X, from.Sub(to).LengthSquared()
	for len(s.heap) > 0 {
		id := s.heap.Pop().ID
		n := &s.nodes[id]
		if n.mark != s.run {
			continue
		}
		n.mark++
		at := Cell{X: window.Min.X + id%width, Y: window.Min.Y + id/width}
		if left := at.Sub(to).LengthSquared(); left < nearest {
			s.End, nearest = at, left
		}
		if s.Cut = at != to && s.Steps >= limit; s.Cut || at == to {
			break
		}
		s.Steps++
		s.expand(v, at, to, n.cost)
	}
	return s.End == to
}

// Flood searches a window outwards from a cell in it, and reports whether it comes to one that is wanted. That is then End.
func (s *Search) Flood(v *View, window Rect, from Cell, wanted func(Cell) bool) bool {
	s.begin(window)
	s.Steps, s.Cut = 0, false
	s.reach(from, from, 0, 0)
	for width := window.Max.X - window.Min.X; len(s.heap) > 0; {
		id := s.heap.Pop().ID
		n := &s.nodes[id]
		if n.mark != s.run {
			continue
		}
		n.mark++
		s.End = Cell{X: window.Min.X + id%width, Y: window.Min.Y + id/width}
		if wanted(s.End) {
			return true
		}
		s.Steps++
		s.expand(v, s.End, from, n.cost)
	}
	return false
}

func (s *Search) begin(window Rect) {
	size := window.Max.Sub(window.Min)
	s.window, s.run = window, s.run+2
	if n := int(size.X * size.Y); n > len(s.nodes) || s.run == 0 {
		s.nodes, s.run = make([]node, max(n, 1024)), 2
	}
	s.heap.Clear()
}

func (s *Search) index(c Cell) int32 {
	return (c.Y-s.window.Min.Y)*(s.window.Max.X-s.window.Min.X) + c.X - s.window.Min.X
}

func (s *Search) expand(v *View, at, to Cell, cost int64) {
	// sides has the straight steps that each step passes between.
	sides := [8]uint8{4: 0b0101, 5: 0b1010, 6: 0b1001, 7: 0b0110}
	here, open := v.Cost(at), uint8(0)
	for i, step := range &Steps {
		next := at.Add(step)
		if open&sides[i] != sides[i] || !s.window.Has(next) {
			continue
		}
		there := v.Cost(next)
		if there == 0 {
			continue
		}
		open |= 1 << i
		length := int64(straight)
		if i >= 4 {
			length = diagonal
		}
		s.reach(next, to, cost+length*int64(here+there), uint8(i))
	}
}

func (s *Search) reach(c, to Cell, cost int64, step uint8) {
	id := s.index(c)
	if n := &s.nodes[id]; n.mark < s.run || cost < n.cost {
		*n = node{cost, s.run, step}
		left := c.Sub(to).Abs()
		least := 2 * (straight*int64(max(left.X, left.Y)) + (diagonal-straight)*int64(min(left.X, left.Y)))
		s.heap.Push(Item{Key: cost + least, Tie: left.X + left.Y, ID: id})
	}
}

// Cost returns that of the path to End.
func (s *Search) Cost() float64 {
	return float64(float64(s.nodes[s.index(s.End)].cost) / (2 * straight))
}

// Trace makes t the path to End.
func (s *Search) Trace(v *View, t *Trail) {
	t.Clear()
	at := s.End
	for ; s.nodes[s.index(at)].cost > 0; at = at.Sub(Steps[s.nodes[s.index(at)].step]) {
		t.Cells = append(t.Cells, at)
	}
	t.Cells = append(t.Cells, at)
	slices.Reverse(t.Cells)
	t.Measure(v)
}
