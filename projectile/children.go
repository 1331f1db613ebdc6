package projectile

import (
	"slices"

	"github.com/ecsgen/ecsgen/projectile/internal/views"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/hierarchy"
)

func (m systems) PlaceChildren(s views.PlaceChildrenSystem) {
	s.Attached().Colliders = s.Hitboxes().Count() > 0
	for c := range s.Chunks() {
		hierarchy.Place(m.placer, earlyTree{s}, c.Entities()) //ecsgen:allow outside it is scratch memory
	}
	// A held projectile hits along the way that it is carried, but not that of a teleport.
	rule := teleportRuleOf(s.System, s.Teleport())
	for r := range s.Carried().Rows() {
		held := r.Held()
		move := r.TransformPosition().Sub(held.Previous)
		if held.Tracked && move.LengthSquared() > rule.slow {
			teleports := rule.teleports(&held.Stride, move, declaredSpeed(s, r.Entity()))
			held.Tracked = !teleports
			r.SetHeld(held)
		}
	}
}

func (m systems) PlaceColliders(s views.PlaceCollidersSystem) {
	for c := range s.Chunks() {
		hierarchy.Place(m.placer, lateTree{s}, c.Entities()) //ecsgen:allow outside it is scratch memory
	}
	rule := teleportRuleOf(s.System, s.Teleport())
	for r := range s.Hitboxes().Rows() {
		inheritSpeed(s, rule, r.Entity())
	}
}

// inheritSpeed lets a child's collider move as fast as its ancestors are declared to.
func inheritSpeed(s views.PlaceCollidersSystem, rule teleportRule, e ecs.Entity) {
	from, _ := s.ColliderPrevious(e)
	to, _ := s.TransformPosition(e)
	tracked, _ := s.ColliderTracked(e)
	if !tracked || to.Sub(from).LengthSquared() <= rule.slow {
		return
	}
	stride, _ := s.ColliderStride(e)
	stride = current(stride, rule.tick)
	if length := declaredSpeed(s, e) * rule.dt; length > stride.Length {
		stride.Length = length
		s.SetColliderStride(e, stride)
	}
}

type (
	earlyTree struct{ views.PlaceChildrenSystem }
	lateTree  struct{ views.PlaceCollidersSystem }
)

func (t earlyTree) AppendChildren(dst []ecs.Entity, e ecs.Entity) []ecs.Entity {
	return slices.AppendSeq(dst, t.Children(e))
}

func (t lateTree) AppendChildren(dst []ecs.Entity, e ecs.Entity) []ecs.Entity {
	return slices.AppendSeq(dst, t.Children(e))
}
