package projectile

import (
	"slices"

	"github.com/ecsgen/ecsgen/projectile/internal/views"
	"github.com/ecsgen/ecsgen/runtime/collision"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/hierarchy"
)

func (m systems) PlaceChildren(s views.PlaceChildrenSystem) {
	for c := range s.Chunks() {
		hierarchy.Place(m.placer, tree{s}, c.Entities()) //ecsgen:allow outside it is scratch memory
	}
	// A held projectile hits along the way that it is carried, but not that of a teleport.
	rule := collision.TeleportRuleOf(s.System, s.Teleport())
	for r := range s.Carried().Rows() {
		held := r.Held()
		move := r.TransformPosition().Sub(held.Previous)
		if held.Tracked && move.LengthSquared() > rule.Slow {
			teleports := rule.Teleports(&held.Stride, move, declaredSpeed(s, r.Entity()))
			held.Tracked = !teleports
			r.SetHeld(held)
		}
	}
}

type tree struct{ views.PlaceChildrenSystem }

func (t tree) AppendChildren(dst []ecs.Entity, e ecs.Entity) []ecs.Entity {
	return slices.AppendSeq(dst, t.Children(e))
}
