package navigation

import (
	"math"
	"slices"

	nd "github.com/ecsgen/ecsgen/generated/navigationdata"
	"github.com/ecsgen/ecsgen/runtime/detmath"
	"github.com/ecsgen/ecsgen/runtime/navigation/internal/grid"
	"github.com/ecsgen/ecsgen/runtime/navigation/internal/sectors"
)

// A field is an A* search over portals, backwards from its goal, that goes on towards each agent
// who is not yet in it. All of its progress is in its pages: the open set is the values that are not closed.

// quartersPerCell weights the estimate a little above the true 4. That keeps a search narrow and
// straight, and a portal's value is at most that factor above the least.
const quartersPerCell = 4.5

// fieldFor returns the field that leads to a cell's region, and tries one first.
func (p *planner) fieldFor(goal grid.Cell, first uint16) (field uint16, found bool) {
	fields, cells, s := p.fields[:p.work.Fields], sectors.Around(goal), p.graph.Sector(p.graph.Index(goal))
	leads := func(f nd.Field) bool {
		return f.Size == p.view.Width && cells.Has(f.Goal) && s.Region(f.Goal) == s.Region(goal)
	}
	if int(first) < len(fields) && leads(fields[first]) {
		return first, true
	}
	p.spend(len(fields) / fieldsPerStep)
	i := slices.IndexFunc(fields, leads)
	return uint16(i), i >= 0
}

// newField returns one that is unused. If all are in use, it gives up the least recently used.
func (p *planner) newField() uint16 {
	i := slices.IndexFunc(p.fields, func(f nd.Field) bool { return f.Size == 0 })
	if i < 0 {
		field := p.leastUsed(-1)
		p.release(field)
		return field
	}
	p.work.Fields = max(p.work.Fields, uint32(i)+1)
	return uint16(i)
}

// start gives an unused field the values of the portals around its goal.
func (p *planner) start(field uint16, goal grid.Cell) {
	p.s.SetFieldsCell(int(field), nd.Field{Goal: goal, Size: p.view.Width, Started: p.tick, Used: p.tick})
	p.work.Started++
	s := p.survey(p.graph.Index(goal))
	for i, portal := range s.Portals {
		if portal.Region == s.Region(goal) {
			p.lower(field, portal.ID, s.Walk(&p.view, goal, i))
		}
	}
}

// lower gives a portal a value, unless it has one that is final or no greater. It reports whether it did.
func (p *planner) lower(field uint16, portal int32, value uint32) bool {
	n, slot := p.page(field, uint32(portal)/sectors.Slots), uint32(portal)%sectors.Slots
	if old := &p.pages[n-1]; old.Closed>>slot&1 != 0 || old.Values[slot] != 0 && old.Values[slot] <= value {
		return false
	}
	page := p.pages[n-1]
	page.Values[slot] = value
	p.setPage(n, page)
	return true
}

// reaches reports whether a field has closed a portal of a cell's region.
func (p *planner) reaches(field uint16, c grid.Cell) bool {
	s := p.graph.Sector(p.graph.Index(c))
	for i := range s.Portals {
		if portal := &s.Portals[i]; portal.Region == s.Region(c) {
			if _, closed := p.value(field, portal.ID); closed {
				return true
			}
		}
	}
	return false
}

// extend goes on with the search that Work names, and reports whether that has ended within the budget.
func (p *planner) extend() bool {
	field, from := p.work.Field, p.work.From
	p.view.Width = p.fields[field].Size
	p.graph = p.graphs.For(&p.view)
	if goal := p.fields[field].Goal; !p.view.Open(goal) || !p.view.Open(from) || p.graph.Component(goal) != p.graph.Component(from) {
		p.work.Searching = false // the grid has changed
		return true
	}
	open, home := &p.scratch.Heap, p.graph.Index(from)
	push := func(portal int32, value uint32) {
		left := math.Sqrt(float64(p.graph.Near(portal).Sub(from).LengthSquared()))
		open.Push(grid.Item{Key: int64(value) + detmath.ToInt[int64](left*quartersPerCell), Tie: portal, ID: portal})
	}
	open.Clear()
	for n := p.fields[field].FirstPage; n != 0; n = p.pages[n-1].Next {
		page := &p.pages[n-1]
		for slot, value := range &page.Values {
			if value != 0 && page.Closed>>slot&1 == 0 {
				push(int32(page.Sector)*sectors.Slots+int32(slot), value)
			}
		}
		p.spend(1)
	}
	// A few portals are closed whatever the budget, so that finding the open ones never takes all of it.
	for closed := 0; len(*open) > 0; {
		if closed >= 8 && p.exhausted() {
			return false
		}
		portal := open.Pop().ID
		n, slot := p.find(uint32(field), uint32(portal)/sectors.Slots), uint32(portal)%sectors.Slots
		page := p.pages[n-1]
		if page.Closed>>slot&1 != 0 {
			continue
		}
		page.Closed |= 1 << slot
		p.setPage(n, page)
		closed++
		sides := p.graph.Sides(portal)
		for _, side := range sides {
			p.relax(field, p.survey(side), portal, page.Values[slot], push)
		}
		if (sides[0] == home || sides[1] == home) && p.reaches(field, from) {
			break
		}
	}
	p.work.Searching = false
	return true
}

// relax offers the way through a portal to the others of its region in one sector.
func (p *planner) relax(field uint16, s *sectors.Sector, id int32, value uint32, push func(portal int32, value uint32)) {
	p.spend(1 + len(s.Portals)/2)
	from := s.Find(id)
	if from < 0 { // the grid has changed
		return
	}
	for i := range s.Portals {
		if portal := &s.Portals[i]; i != from && portal.Region == s.Portals[from].Region {
			if through := value + s.Between(from, i); p.lower(field, portal.ID, through) {
				push(portal.ID, through)
			}
		}
	}
}

// survey returns a sector with its ways. The budget pays for them once after each change, whether or not they are cached.
func (p *planner) survey(i int32) *sectors.Sector {
	s, size := p.graph.Surveyed(&p.view, i), uint8(1)<<(p.view.Width-1)
	if paid := p.surveys[i]; paid&size == 0 {
		p.s.SetSurveysCell(int(i), paid|size)
		p.spend(s.Effort())
	}
	return s
}

// follow makes the scratch trail the next stretch of a field's way from a cell to an agent's
// own goal, and returns the field's cost from that cell.
func (p *planner) follow(field uint16, from, goal grid.Cell) (left uint32) {
	const lookAhead = 2 * sectors.Side
	t := &p.scratch.Trail
	t.Clear()
	t.Cells = append(t.Cells, from)
	// Each portal has a lower value than the last, which is entry.
	for at, entry, bound := from, int32(-1), uint32(math.MaxUint32); len(t.Cells) < lookAhead; {
		s := p.survey(p.graph.Index(at))
		p.spend(2 + len(s.Portals))
		entered, exit, least, next := s.Find(entry), -1, uint32(math.MaxUint32), uint32(0)
		if entered >= 0 && sectors.Around(at).Has(goal) && s.Region(at) == s.Region(goal) {
			n := len(t.Cells)
			for c := goal; c != at; c = s.Next(c, entered) {
				t.Cells = append(t.Cells, c)
			}
			slices.Reverse(t.Cells[n:])
			break
		}
		for i := range s.Portals {
			value, _ := p.value(field, s.Portals[i].ID)
			if value == 0 || value >= min(bound, least) || s.Portals[i].Region != s.Region(at) {
				continue
			}
			total := value
			if entered >= 0 {
				total += s.Between(entered, i)
			} else {
				total += s.Walk(&p.view, at, i)
			}
			if total < least {
				exit, least, next = i, total, value
			}
		}
		if exit < 0 {
			break
		}
		if left == 0 {
			left = least
		}
		portal := &s.Portals[exit]
		for at != portal.At {
			at = s.Next(at, exit)
			t.Cells = append(t.Cells, at)
		}
		at, entry, bound = portal.Across, portal.ID, next
		t.Cells = append(t.Cells, at)
	}
	t.Measure(&p.view)
	return left
}
