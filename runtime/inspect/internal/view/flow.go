package view

import "math"

// A flow field holds only the costs to its goal from the portals between sectors. An agent makes
// for the portal whose cost, with the walk there, is least. This file works that out for each cell.

const (
	// sectorSide is in cells. A page has a slot for every second cell of a sector's two high sides.
	sectorSide = 16
	// Costs are in hundredths of the module's unit. A step costs its length times the costs of its two cells.
	fine, straight, diagonal = 100, 200, 283
	unreached                = math.MaxInt64
)

type cell struct{ x, y int }

func (c cell) plus(o cell) cell { return cell{c.x + o.x, c.y + o.y} }

// steps[i^1] undoes steps[i]. The page has the same list.
var steps = [8]cell{{1, 0}, {-1, 0}, {0, 1}, {0, -1}, {1, 1}, {-1, -1}, {1, -1}, {-1, 1}}

type flow struct {
	ground
	width int
	goal  cell
	// pages and sectors are by a sector's column and row. greatest is about the greatest cost.
	pages    map[cell]*[sectorSide]int64
	sectors  map[cell]*sectorFlow
	greatest int64
}

// flowOf returns nil for a field that is unused.
func (w *World) flowOf(field int) *flow {
	fields, _ := w.listReader("navigation.Fields")
	pages, count := w.listReader("navigation.Pages")
	v := fields(field)
	f := &flow{
		ground: w.ground(), width: v.get("Size").index(), goal: cell{v.get("Goal").get("X").index(), v.get("Goal").get("Y").index()},
		pages: map[cell]*[sectorSide]int64{}, sectors: map[cell]*sectorFlow{}, greatest: sectorSide * 2 * straight,
	}
	if f.width == 0 || f.columns == 0 {
		return nil
	}
	across := (f.columns + sectorSide - 1) / sectorSide
	for n := v.get("FirstPage").index(); n != 0 && count > 0; count-- { // a forged list may be a ring
		page, values := pages(n-1), new([sectorSide]int64)
		for slot := range values {
			values[slot] = fine * int64(page.get("Values").element(slot).index())
			f.greatest = max(f.greatest, values[slot])
		}
		sector := page.get("Sector").index()
		f.pages[cell{sector % across, sector / across}], n = values, page.get("Next").index()
	}
	return f
}

// at returns a cell's cost to the goal, and one more than the index of its first step there, or 0.
func (f *flow) at(c cell) (cost int64, arrow byte) {
	sector := cell{c.x / sectorSide, c.y / sectorSide}
	s, known := f.sectors[sector]
	if !known {
		s = f.flood(sector)
		f.sectors[sector] = s
	}
	if s == nil {
		return unreached, 0
	}
	return s.costs[c.y%sectorSide][c.x%sectorSide], s.arrows[c.y%sectorSide][c.x%sectorSide]
}

type sectorFlow struct {
	costs  [sectorSide][sectorSide]int64
	arrows [sectorSide][sectorSide]byte
}

// A flooder fills in a sectorFlow. Its cells count from the sector's corner.
type flooder struct {
	*sectorFlow
	// own has the cells' own costs, with a frame of their neighbours'.
	own   [sectorSide + 2][sectorSide + 2]int64
	queue []cell
}

func (f *flooder) cost(c cell) int64 { return f.own[c.y+1][c.x+1] }

func inSector(c cell) bool { return c.x >= 0 && c.y >= 0 && c.x < sectorSide && c.y < sectorSide }

func (f *flooder) lower(c cell, cost int64, arrow int) {
	if inSector(c) && f.cost(c) != 0 && cost < f.costs[c.y][c.x] {
		f.costs[c.y][c.x], f.arrows[c.y][c.x], f.queue = cost, byte(arrow), append(f.queue, c)
	}
}

// flood returns nil for a sector that the field has not reached.
func (f *flow) flood(sector cell) *sectorFlow {
	corner := cell{sector.x * sectorSide, sector.y * sectorSide}
	goal := cell{f.goal.x - corner.x, f.goal.y - corner.y}
	own, west, south := f.pages[sector], f.pages[sector.plus(steps[1])], f.pages[sector.plus(steps[3])]
	if own == nil && west == nil && south == nil && !inSector(goal) {
		return nil
	}
	s := flooder{sectorFlow: &sectorFlow{}}
	for y := range s.own {
		for x := range s.own[y] {
			s.own[y][x] = int64(f.cost(corner.plus(cell{x - 1, y - 1}), f.width))
		}
	}
	for i := range sectorSide * sectorSide {
		s.costs[i/sectorSide][i%sectorSide] = unreached
	}
	s.lower(goal, 0, 0)
	s.seed(0, cell{x: sectorSide - 1}, own)
	s.seed(1, cell{}, west)
	s.seed(2, cell{y: sectorSide - 1}, own)
	s.seed(3, cell{}, south)
	for ; len(s.queue) > 0; s.queue = s.queue[1:] {
		at := s.queue[0]
		for i, step := range steps {
			next, length := at.plus(step), int64(straight)
			if i >= 4 {
				length = diagonal
			}
			if s.cost(cell{next.x, at.y}) != 0 && s.cost(cell{at.x, next.y}) != 0 { // no step cuts a corner
				s.lower(next, s.costs[at.y][at.x]+length*(s.cost(at)+s.cost(next)), 1+(i^1))
			}
		}
	}
	return s.sectorFlow
}

// seed gives the portals of one side their costs. The side begins at the cell first, and steps[out] crosses it.
// Each run of open crossings has one portal: the cheapest, and of those the nearest to its middle.
func (f *flooder) seed(out int, first cell, page *[sectorSide]int64) {
	if page == nil {
		return
	}
	along, slots := cell{y: 1}, page[:sectorSide/2]
	if out >= 2 {
		along, slots = cell{x: 1}, page[sectorSide/2:]
	}
	at := func(i int) cell { return first.plus(cell{along.x * i, along.y * i}) }
	crossing := func(i int) int64 {
		if i == sectorSide || f.cost(at(i)) == 0 || f.cost(at(i).plus(steps[out])) == 0 {
			return 0
		}
		return f.cost(at(i)) + f.cost(at(i).plus(steps[out]))
	}
	for lo := 0; lo < sectorSide; lo++ {
		hi := lo
		for crossing(hi) != 0 {
			hi++
		}
		rank := func(i int) int64 { return crossing(i)*2*sectorSide + int64(max(2*i-lo-hi, lo+hi-2*i)) }
		best := lo
		for i := lo; i < hi; i++ {
			if rank(i) < rank(best) {
				best = i
			}
		}
		if value := slots[best/2]; hi > lo && value != 0 {
			f.lower(at(best), value+fine*crossing(best), 1+out)
		}
		lo = hi
	}
}
