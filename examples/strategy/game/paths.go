package game

import "github.com/ecsgen/ecsgen/runtime/ecs"

// A PathCache remembers the way from every cell to a few goals. Its answers
// depend on the map alone, never on what it holds, so a restore may empty it.
type PathCache struct {
	fields [8]flowField
	// Searches counts the flow fields that were built, for profiling. No rule may read it.
	Searches int
}

type flowField struct {
	filled  bool
	goal    Cell
	reached [Cells]bool
	next    [Cells]Cell
}

// Reset forgets every path. Call it when the map changes.
func (p *PathCache) Reset() {
	for i := range p.fields {
		p.fields[i].filled = false
	}
}

// Next returns the cell after from on a shortest way to goal, if there is a way.
func (p *PathCache) Next(from, goal Cell, terrain ecs.ReadOnly[Ground], walls ecs.ReadOnly[bool]) (Cell, bool) {
	f := &p.fields[goal.Index()%len(p.fields)]
	if !f.filled || f.goal != goal {
		p.Searches++
		f.fill(goal, terrain, walls)
	}
	return f.next[from.Index()], f.reached[from.Index()]
}

// fill searches outwards from goal. A way may start in a blocked cell, so that a
// unit can leave a wall that was built on it.
func (f *flowField) fill(goal Cell, terrain ecs.ReadOnly[Ground], walls ecs.ReadOnly[bool]) {
	*f = flowField{filled: true, goal: goal}
	f.reached[goal.Index()] = true
	for queue := append(make([]Cell, 0, Cells), goal); len(queue) > 0; queue = queue[1:] {
		c := queue[0]
		if terrain[c.Index()] == GroundWater || walls[c.Index()] {
			continue
		}
		for _, n := range c.neighbours() {
			if n.OnMap() && !f.reached[n.Index()] {
				f.reached[n.Index()], f.next[n.Index()] = true, c
				queue = append(queue, n)
			}
		}
	}
}
