package projectile

import (
	pd "github.com/ecsgen/ecsgen/generated/projectiledata"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/support"
)

// targets holds this tick's positions of colliders by their handles' indexes. That is one
// cache line to read, where a look-up in the world takes four. It is filled before it
// is read in every tick, from the world alone, and what it lacks is looked up.
type targets struct {
	byIndex positions
	filled  []uint32
	// streak is the support.Streak in which it was filled.
	streak uint64
}

type positions []target

type target struct {
	at vec
	// owner is the handle's generation plus 1, or 0 for none.
	owner uint32
}

func (t *target) is(e ecs.Entity) bool { return uint64(t.owner) == uint64(e.Generation())+1 }

// position returns where e is, if it is a collider that was gathered.
func (p positions) position(e ecs.Entity) (vec, bool) {
	if index := uint(e.Index()); index < uint(len(p)) && p[index].is(e) {
		return p[index].at, true
	}
	return vec{}, false
}

func (m systems) GatherTargets(s pd.GatherTargetsSystem) {
	m.targets.gather(s) //ecsgen:allow outside nothing in it outlasts the tick, and a resource would have to be exported
}

func (t *targets) gather(s pd.GatherTargetsSystem) {
	t.clear()
	t.streak = support.Streak(s.System)
	colliders := s.Count()
	if s.Gliders().Count()+s.Homers().Count() < colliders {
		return
	}
	// These sizes follow the number of entities, which settles, and not their indexes, which wander.
	n := 2 * s.Placed().Count()
	if n > cap(t.byIndex) {
		t.byIndex, t.filled = make([]target, 2*n), make([]uint32, 0, n)
	}
	t.byIndex = t.byIndex[:n]
	for c := range s.Chunks() {
		at := c.Transform()
		t.fill(c.Entities(), at.PositionX(), at.PositionY(), at.PositionZ())
	}
}

// gathered returns the positions for a system to read. There are none if a system of another
// module has run since they were gathered, because that might have moved or despawned a collider.
func (t *targets) gathered(s *ecs.System) positions {
	if t.streak != support.Streak(s) {
		return nil
	}
	return t.byIndex
}

// forget is for an entity that is despawned after it was gathered.
func (p positions) forget(e ecs.Entity) {
	if _, ok := p.position(e); ok {
		p[e.Index()].owner = 0
	}
}

func (t *targets) clear() {
	byIndex := t.byIndex
	for _, index := range t.filled {
		byIndex[index].owner = 0
	}
	t.filled = t.filled[:0]
}

func (t *targets) fill(entities []ecs.Entity, x, y, z []float32) {
	x, y, z = x[:len(entities)], y[:len(entities)], z[:len(entities)]
	byIndex, filled, n := t.byIndex, t.filled[:cap(t.filled)], len(t.filled)
	for i, e := range entities {
		if at, index := (vec{X: x[i], Y: y[i], Z: z[i]}), e.Index(); uint(index) < uint(len(byIndex)) && inRange(at) {
			byIndex[index], filled[n] = target{at, e.Generation() + 1}, index
			n++
		}
	}
	t.filled = filled[:n]
}
