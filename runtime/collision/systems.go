package collision

import (
	"slices"

	cd "github.com/ecsgen/ecsgen/generated/collisiondata"
	"github.com/ecsgen/ecsgen/runtime/collision/internal/views"
	"github.com/ecsgen/ecsgen/runtime/detmath"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/hierarchy"
)

// NewSystems returns the module's Go systems. Generated schedules call it.
func NewSystems() cd.Systems { return views.Implement(newSystems()) }

func newSystems() systems { return systems{new(hierarchy.Placer), new(visits), patches{}} }

// systems holds only what one tick fills before it reads.
type systems struct {
	placer  *hierarchy.Placer
	visits  *visits
	patches patches
}

// Up returns the unit vector against gravity, or Z if there is none.
func Up(g cd.Gravity) detmath.Vec3 {
	if up := (vec{}).Sub(g.Acceleration).Normalize(); up != (vec{}) && up.IsFinite() {
		return up
	}
	return vec{Z: 1}
}

func (systems) FindAttached(s views.FindAttachedSystem) {
	*s.Attached() = cd.Attached{Colliders: s.Hitboxes().Count() > 0, Triggers: s.Zones().Count() > 0}
}

func (m systems) PlaceColliders(s views.PlaceCollidersSystem) {
	for c := range s.Chunks() {
		hierarchy.Place(m.placer, tree{s}, c.Entities()) //ecsgen:allow outside it is scratch memory
	}
	rule := TeleportRuleOf(s.System, s.Teleport())
	for r := range s.Hitboxes().Rows() {
		inheritSpeed(s, rule, r.Entity())
	}
}

// inheritSpeed lets a child's collider move as fast as its ancestors are declared to.
func inheritSpeed(s views.PlaceCollidersSystem, rule TeleportRule, child ecs.Entity) {
	var speed float32
	e, _ := s.ParentEntity(child)
	for i := 0; i < AncestorsAsked && !e.IsZero(); i++ {
		top, _ := s.ColliderTopSpeed(e)
		speed = max(speed, top)
		e, _ = s.ParentEntity(e)
	}
	if c, _ := s.Collider(child); rule.Allow(&c, speed) {
		s.SetColliderStride(child, c.Stride)
	}
}

type tree struct{ views.PlaceCollidersSystem }

func (t tree) AppendChildren(dst []ecs.Entity, e ecs.Entity) []ecs.Entity {
	return slices.AppendSeq(dst, t.Children(e))
}
