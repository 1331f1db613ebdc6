package sectors

import (
	"math"
	"slices"

	"github.com/ecsgen/ecsgen/runtime/navigation/internal/grid"
)

const (
	// Side is that of a sector, in cells.
	Side = 16
	// Slots is the most portals on a sector's two high sides. Two on one side are at least two cells apart.
	Slots = Side
	// Quarter is the unit of the costs between portals, in grid.Fine parts. With it the costliest route fits 32 bits.
	Quarter = grid.Fine / 4

	area = Side * Side
)

// A Portal stands for a run of open cells on both sides of the border of two sectors. It is the
// cheapest crossing of the run, and of those the nearest to its middle.
type Portal struct {
	// ID is the same in both sectors: Slots times the lower sector, plus a slot. It depends on the place alone.
	ID int32
	// At is its cell in this sector, and Across that in the other.
	At, Across grid.Cell
	// Region is that of At.
	Region uint8
	// Half is half the cost of crossing, in quarters.
	Half uint32
}

// A Sector is a square of cells.
type Sector struct {
	Portals []Portal

	// regions counts its connected parts, and first is where they begin in the graph's components.
	regions uint8
	first   int32
	// plain is the cost of every cell, or 0 if they differ or are closed. Ways through a plain sector need no table.
	plain int32
	// costs and ways hold if surveyed is set: the cost from each portal to each, and for each the next step from any cell.
	surveyed bool
	costs    []uint32
	ways     [][area]uint8
	// labels has each cell's region, from 1, or 0.
	labels [area]uint8
}

func local(c grid.Cell) uint8 { return uint8(c.Y)%Side*Side + uint8(c.X)%Side }

// Region returns that of one of its cells, or 0 for a closed one.
func (s *Sector) Region(c grid.Cell) uint8 { return s.labels[local(c)] }

// Find returns the index of a portal, or -1.
func (s *Sector) Find(id int32) int {
	for i := range s.Portals {
		if s.Portals[i].ID == id {
			return i
		}
	}
	return -1
}

// Effort returns the steps that a survey takes.
func (s *Sector) Effort() int {
	if s.plain != 0 {
		return 4 * len(s.Portals)
	}
	return 64 * len(s.Portals)
}

// Between returns the cost from the middle of one portal to that of another of its region, in quarters.
func (s *Sector) Between(from, to int) uint32 { return s.costs[from*len(s.Portals)+to] }

// Next returns the cell after c on the cheapest way, within the sector, to a portal of c's region.
func (s *Sector) Next(c grid.Cell, portal int) grid.Cell {
	if s.plain != 0 {
		return c.Add(s.Portals[portal].At.Sub(c).Sign())
	}
	return c.Add(grid.Steps[s.ways[portal][local(c)]%8])
}

// Walk returns the cost of that way, to the middle of the portal, in quarters.
func (s *Sector) Walk(v *grid.View, c grid.Cell, portal int) uint32 {
	p, sum := &s.Portals[portal], int32(0)
	if s.plain != 0 {
		way := p.At.Sub(c).Abs()
		sum = 2 * s.plain * (grid.Straight*max(way.X, way.Y) + (grid.Diagonal-grid.Straight)*min(way.X, way.Y))
		c = p.At
	}
	for here := v.Cost(c); c != p.At; {
		step := s.ways[portal][local(c)] % 8
		c = c.Add(grid.Steps[step])
		there := v.Cost(c)
		sum, here = sum+lengths[step]*(here+there), there
	}
	return uint32(sum+Quarter/2)/Quarter + p.Half
}

// A tile has the costs of a sector's cells, within a frame of closed ones.
type tile [tileSide * tileSide]uint8

const tileSide = Side + 2

var (
	lengths = [8]int32{grid.Straight, grid.Straight, grid.Straight, grid.Straight, grid.Diagonal, grid.Diagonal, grid.Diagonal, grid.Diagonal}
	// offsets are grid.Steps in a tile.
	offsets = [8]int{1, -1, tileSide, -tileSide, tileSide + 1, -tileSide - 1, 1 - tileSide, tileSide - 1}
)

func framed(cell uint8) int { return (int(cell/Side)+1)*tileSide + int(cell%Side) + 1 }

func (t *tile) read(v *grid.View, corner grid.Cell) {
	for y := range int32(Side) {
		for x := range int32(Side) {
			t[(y+1)*tileSide+x+1] = uint8(v.Cost(grid.Cell{X: corner.X + x, Y: corner.Y + y}))
		}
	}
}

// label finds the regions. No step cuts a corner, so straight steps connect all that any steps do.
func (s *Sector) label(t *tile) {
	s.regions, s.plain, s.surveyed = 0, int32(t[framed(0)]), false
	clear(s.labels[:])
	for cell := range area {
		if int32(t[framed(uint8(cell))]) != s.plain {
			s.plain = 0
			break
		}
	}
	if s.plain != 0 {
		s.regions = 1
		for cell := range area {
			s.labels[cell] = 1
		}
		return
	}
	var stack [area]uint8
	for seed := range area {
		if s.labels[seed] != 0 || t[framed(uint8(seed))] == 0 {
			continue
		}
		s.regions++
		s.labels[seed], stack[0] = s.regions, uint8(seed)
		for n := 1; n > 0; {
			n--
			cell := stack[n]
			for i, next := range [4]uint8{cell + 1, cell - 1, cell + Side, cell - Side} {
				if t[framed(cell)+offsets[i]] != 0 && s.labels[next] == 0 {
					s.labels[next], stack[n] = s.regions, next
					n++
				}
			}
		}
	}
}

// addPortals finds those of one side. It begins at the cell first, and out leads across it.
func (s *Sector) addPortals(v *grid.View, first, out grid.Cell, firstID int32) {
	along := grid.Cell{X: out.Abs().Y, Y: out.Abs().X}
	var costs [Side + 1]int32
	for i := range int32(Side) {
		at := first.Add(along.Scale(i))
		if here, there := v.Cost(at), v.Cost(at.Add(out)); here != 0 && there != 0 {
			costs[i] = here + there
		}
	}
	for lo := int32(0); lo < Side; lo++ {
		if costs[lo] == 0 {
			continue
		}
		hi := lo + int32(slices.Index(costs[lo:], 0))
		rank := func(i int32) int32 { return costs[i]*2*Side + max(2*i-lo-hi, lo+hi-2*i) }
		best := lo
		for i := lo; i < hi; i++ {
			if rank(i) < rank(best) {
				best = i
			}
		}
		at := first.Add(along.Scale(best))
		s.Portals = append(s.Portals, Portal{ID: firstID + best/2, At: at, Across: at.Add(out), Region: s.Region(at), Half: uint32(costs[best])})
		lo = hi
	}
}

// reserve makes room for a survey, with enough to spare that a few more walls allocate nothing.
func (s *Sector) reserve() {
	if n := len(s.Portals); n > len(s.ways) || s.ways == nil {
		n = max(n, 4) + 4
		s.Portals, s.ways, s.costs = slices.Grow(s.Portals, n-len(s.Portals)), make([][area]uint8, n), make([]uint32, n*n)
	}
}

// survey fills ways and costs.
func (s *Sector) survey(v *grid.View, corner grid.Cell) {
	if s.plain == 0 {
		var t tile
		t.read(v, corner)
		moves := t.moves()
		for i, p := range s.Portals {
			t.flood(&moves, local(p.At), &s.ways[i])
		}
	}
	n := len(s.Portals)
	for i, from := range s.Portals {
		for k, to := range s.Portals[:i] {
			if from.Region == to.Region {
				cost := from.Half + s.Walk(v, from.At, k)
				s.costs[i*n+k], s.costs[k*n+i] = cost, cost
			}
		}
	}
	s.surveyed = true
}

// moves returns, for each cell, a bit for each step that can be taken from it.
func (t *tile) moves() (moves tile) {
	for cell := range area {
		at, open := framed(uint8(cell)), uint8(0)
		for i, offset := range &offsets {
			open |= min(t[at+offset], 1) << i
		}
		east, west, north, south := open&1, open>>1&1, open>>2&1, open>>3&1
		moves[at] = open & (0b1111 | (east&north)<<4 | (west&south)<<5 | (east&south)<<6 | (west&north)<<7)
	}
	return moves
}

// flood fills in the first step from each cell towards one. In so small a square, a plain
// queue that takes a cell again whenever it gets cheaper is several times as fast as a heap.
func (t *tile) flood(moves *tile, to uint8, way *[area]uint8) {
	var (
		costs  [len(t)]int32
		steps  tile
		queued [len(t)]bool
		queue  [area]uint16 // a ring
	)
	for i := range costs {
		costs[i] = math.MaxInt32
	}
	costs[framed(to)], queue[0] = 0, uint16(framed(to))
	for head, tail := uint(0), uint(1); head < tail; head++ {
		at := int(queue[head%area])
		queued[at] = false
		here, base := int32(t[at]), costs[at]
		for i, offset := range &offsets {
			next := at + offset
			if cost := base + lengths[i]*(here+int32(t[next])); cost < costs[next] && moves[at]>>i&1 != 0 {
				costs[next], steps[next] = cost, uint8(i^1)
				if !queued[next] {
					queued[next], queue[tail%area] = true, uint16(next)
					tail++
				}
			}
		}
	}
	for y := range Side {
		copy(way[y*Side:][:Side], steps[(y+1)*tileSide+1:])
	}
}
