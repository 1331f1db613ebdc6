// Package hierarchy implements the systems of the built-in module core. The
// generated schedule of every schema that imports core runs them.
package hierarchy

import (
	"github.com/ecsgen/ecsgen/generated/core"
	"github.com/ecsgen/ecsgen/runtime/ecs"
)

// NewSystems returns core's systems.
func NewSystems() core.Systems { return systems{} }

type systems struct{}

// PlaceChildren descends from the children of each root, so that a chain of any
// depth is right in one tick whatever the order of its rows.
func (systems) PlaceChildren(s core.PlaceChildrenSystem) {
	for r := range s.Rows() {
		parent := r.ParentEntity()
		if above, _ := s.ParentEntity(parent); parent.IsZero() || !above.IsZero() {
			continue
		}
		frame, ok := s.Transform(parent)
		if !ok {
			frame = core.DefaultTransform()
		}
		place(s, r.Entity(), frame)
	}
}

// place passes its parent's frame on through an entity that has neither transform.
func place(s core.PlaceChildrenSystem, e ecs.Entity, frame core.Transform) {
	if local, ok := s.LocalTransform(e); ok {
		frame = Compose(frame, local)
		s.SetTransform(e, frame)
	} else if own, ok := s.Transform(e); ok {
		frame = own
	}
	for child := range s.Children(e) {
		place(s, child, frame)
	}
}

// Compose returns where something placed at local, relative to parent, is in the
// world. Scales multiply by axis, so a rotated child is never sheared.
func Compose(parent core.Transform, local core.LocalTransform) core.Transform {
	return core.Transform{
		Position: parent.Position.Add(parent.Rotation.Rotate(local.Position.Mul(parent.Scale))),
		Rotation: parent.Rotation.Mul(local.Rotation),
		Scale:    parent.Scale.Mul(local.Scale),
	}
}
