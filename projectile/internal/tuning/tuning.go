// Package tuning has the projectile module's private resource, which saves time and changes no result.
package tuning

import (
	"github.com/ecsgen/ecsgen/runtime/detmath"
	"github.com/ecsgen/ecsgen/runtime/ecs"
)

// Targets holds this tick's positions of colliders by their handles' indexes. That is one
// cache line to read, where a look-up in the world takes four. What it lacks is looked up.
type Targets struct {
	ByIndex Positions
	// Filled lists the indexes that are in use.
	Filled []uint32
	// Streak is the support.Streak in which it was filled.
	Streak uint64
}

// Reset empties it, and keeps its memory.
func (t *Targets) Reset() {
	byIndex := t.ByIndex
	for _, index := range t.Filled {
		byIndex[index].Owner = 0
	}
	t.Filled = t.Filled[:0]
}

// Gathered returns the positions for a system that runs in the given streak. There are none if a system of
// another module has run since they were gathered, because that might have moved or despawned a collider.
func (t *Targets) Gathered(streak uint64) Positions {
	if t.Streak != streak {
		return nil
	}
	return t.ByIndex
}

// Positions are by Entity.Index.
type Positions []Target

// A Target is where one collider is.
type Target struct {
	At detmath.Vec3
	// Owner is the handle's generation plus 1, or 0 for none.
	Owner uint32
}

// Is reports whether t is about e, given that it is at e's index.
func (t *Target) Is(e ecs.Entity) bool { return uint64(t.Owner) == uint64(e.Generation())+1 }

// Of returns where e is, if it is a collider that was gathered.
func (p Positions) Of(e ecs.Entity) (detmath.Vec3, bool) {
	if index := uint(e.Index()); index < uint(len(p)) && p[index].Is(e) {
		return p[index].At, true
	}
	return detmath.Vec3{}, false
}

// Forget is for an entity that is despawned after it was gathered.
func (p Positions) Forget(e ecs.Entity) {
	if _, ok := p.Of(e); ok {
		p[e.Index()].Owner = 0
	}
}
