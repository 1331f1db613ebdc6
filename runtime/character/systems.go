package character

import (
	"slices"

	"github.com/ecsgen/ecsgen/generated/characterdata"
	"github.com/ecsgen/ecsgen/runtime/character/internal/mover"
	"github.com/ecsgen/ecsgen/runtime/character/internal/views"
	"github.com/ecsgen/ecsgen/runtime/collision"
	"github.com/ecsgen/ecsgen/runtime/detmath"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/hierarchy"
)

type vec = detmath.Vec3

// NewSystems returns the module's Go systems. Generated schedules call it.
func NewSystems() characterdata.Systems { return views.Implement(systems{new(hierarchy.Placer)}) }

type systems struct{ placer *hierarchy.Placer }

func (systems) Release(s views.ReleaseSystem) {
	for r := range s.Rows() {
		if r.Motion() != (characterdata.Motion{}) || r.Footing() != characterdata.DefaultFooting() {
			r.SetMotion(characterdata.Motion{})
			r.SetFooting(characterdata.DefaultFooting())
		}
	}
	for e := range s.RemovedPossession() {
		if !s.HasPossession(e) {
			s.SetIntent(e, characterdata.Intent{})
		}
	}
}

func (systems) Fit(s views.FitSystem) {
	const rounding = 1e-4
	up := collision.Up(s.Gravity())
	for r := range s.Rows() {
		radius, half := mover.Size(r.Character())
		if r.ColliderRadius() != radius {
			r.SetColliderRadius(radius)
		}
		axis := r.TransformRotation().Normalize().Conjugate().Rotate(up.Scale(half))
		if axis.IsFinite() && !(axis.Distance(r.CapsuleHalfAxis()) <= half*rounding) {
			r.SetCapsuleHalfAxis(axis)
		}
	}
}

func (m systems) PlacePlatforms(s views.PlacePlatformsSystem) {
	if !hasPlatformParts(s) {
		return
	}
	for c := range s.Chunks() {
		hierarchy.Place(m.placer, tree{s}, c.Entities()) //ecsgen:allow outside it is scratch memory
	}
}

func hasPlatformParts(s views.PlacePlatformsSystem) bool {
	for r := range s.Parts().Rows() {
		if _, worn := rootOf(s, r.Entity()); !worn {
			return true
		}
	}
	return false
}

type tree struct{ views.PlacePlatformsSystem }

func (t tree) AppendChildren(dst []ecs.Entity, e ecs.Entity) []ecs.Entity {
	return slices.AppendSeq(dst, t.Children(e))
}

type family interface {
	ParentEntity(ecs.Entity) (ecs.Entity, bool)
	HasCharacter(ecs.Entity) bool
}

// rootOf returns the last of an entity's nearest ancestors, or itself. worn says that one
// of them is a character, as for a hitbox or a weapon, and then that one is the root.
func rootOf[S family](s S, e ecs.Entity) (root ecs.Entity, worn bool) {
	for range collision.AncestorsAsked {
		parent, _ := s.ParentEntity(e)
		if parent.IsZero() {
			break
		}
		if e = parent; s.HasCharacter(e) {
			return e, true
		}
	}
	return e, false
}
