package projectile

import (
	"github.com/ecsgen/ecsgen/projectile/internal/tuning"
	"github.com/ecsgen/ecsgen/projectile/internal/views"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/support"
)

func (systems) GatherTargets(s views.GatherTargetsSystem) {
	t := s.Targets()
	t.Reset()
	t.Streak = support.Streak(s.System)
	colliders := s.Count()
	if s.Gliders().Count()+s.Homers().Count() < colliders {
		return
	}
	// These sizes follow the number of entities, which settles, and not their indexes, which wander.
	n := 2 * s.Placed().Count()
	if n > cap(t.ByIndex) {
		t.ByIndex, t.Filled = make(tuning.Positions, 2*n), make([]uint32, 0, n)
	}
	t.ByIndex = t.ByIndex[:n]
	for c := range s.Chunks() {
		at := c.Transform()
		gather(t, c.Entities(), at.PositionX(), at.PositionY(), at.PositionZ())
	}
}

func gather(t *tuning.Targets, entities []ecs.Entity, x, y, z []float32) {
	x, y, z = x[:len(entities)], y[:len(entities)], z[:len(entities)]
	byIndex, filled, n := t.ByIndex, t.Filled[:len(t.Filled)+len(entities)], len(t.Filled)
	for i, e := range entities {
		if at, index := (vec{X: x[i], Y: y[i], Z: z[i]}), e.Index(); uint(index) < uint(len(byIndex)) && inRange(at) {
			byIndex[index], filled[n] = tuning.Target{At: at, Owner: e.Generation() + 1}, index
			n++
		}
	}
	t.Filled = filled[:n]
}
