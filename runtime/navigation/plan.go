package navigation

import (
	"math"

	nd "github.com/ecsgen/ecsgen/generated/navigationdata"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/navigation/internal/grid"
	"github.com/ecsgen/ecsgen/runtime/navigation/internal/sectors"
	"github.com/ecsgen/ecsgen/runtime/navigation/internal/views"
)

// A step is about the work of expanding one cell in A*. Other work is counted by these.
const (
	stepsPerAgent = 4
	fieldsPerStep = 32
)

// A planner is one tick's work. Steps are counted for what the state asks for, never for what a cache lacks.
type planner struct {
	s views.PlanSystem
	pageTable
	fields  ecs.ReadOnly[nd.Field]
	surveys ecs.ReadOnly[uint8]
	work    *nd.Work
	graphs  *sectors.Graphs
	scratch *grid.Scratch
	tick    uint64

	spent, limit int64
	// view and graph are those of the agent in hand.
	view  grid.View
	graph *sectors.Graph
}

func (p *planner) spend(steps int) { p.spent += int64(steps) }

func (p *planner) exhausted() bool { return p.spent >= p.limit }

// Plan has two queues, so that a long search holds up nobody who needs only a waypoint. Each goes
// round the agents from where it last stopped, and does some work on every tick.
func (systems) Plan(s views.PlanSystem) {
	p := planner{
		s: s, pageTable: pageTable{s.ReadPages(), s.ReadBuckets()}, fields: s.ReadFields(), surveys: s.ReadSurveys(),
		work: s.Work(), graphs: s.Graphs(), scratch: s.Scratch(), tick: s.Tick(), view: grid.View{Grid: s.Grid(), Cells: s.Cells()},
	}
	budget := int64(s.Budget().Steps) + int64(s.Budget().PerAgent)*int64(s.Count())

	p.limit = budget * 2 / 3
	waiting := p.serve(&p.work.NextWaypoint, func(r views.PlanRow, _ bool) bool {
		if r.RouteNeed() == nd.NeedWaypoint {
			p.plan(r, false)
		}
		return true
	})

	p.limit = max(budget, p.spent+1)
	resumed := p.work.Searching
	if (!resumed || p.extend()) && waiting {
		// Whoever has had a search gets its result before any field is given up, but no second search.
		p.serve(&p.work.NextField, func(r views.PlanRow, first bool) bool {
			p.plan(r, !resumed || !first)
			return !p.work.Searching
		})
	}
	p.work.Steps = uint32(min(p.spent, math.MaxUint32))
}

// serve visits the agents that need something, from the row *next, until the budget is spent or
// a visit is not done. first says that it is that very row. It reports whether there were any.
func (p *planner) serve(next *uint32, visit func(r views.PlanRow, first bool) (done bool)) (some bool) {
	start := int64(*next)
	for _, rows := range [2][2]int64{{start, math.MaxUint32}, {0, start}} {
		base := int64(0)
		for c := range p.s.Chunks() {
			needs := c.ReadRoute().Need()
			lo := min(max(rows[0]-base, 0), int64(len(needs)))
			for i, need := range needs[lo:max(lo, min(rows[1]-base, int64(len(needs))))] {
				if need == nd.NeedNothing {
					continue
				}
				row := base + lo + int64(i)
				some, *next = true, uint32(row)
				if !visit(c.Row(int(int32(lo))+i), row == start) {
					return true
				}
				if *next++; p.exhausted() {
					return true
				}
			}
			base += int64(len(needs))
		}
	}
	return some
}
