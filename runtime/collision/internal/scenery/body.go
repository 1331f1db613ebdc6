package scenery

import (
	"github.com/ecsgen/ecsgen/runtime/detmath"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/spatial"
)

// A Kind is the shape of a collider.
type Kind uint8

// The kinds. An entity with the fragments of several has the last.
const (
	Sphere Kind = iota
	Capsule
	Box
	Terrain
)

// A Body is all that decides how a collider is indexed.
type Body struct {
	Entity   ecs.Entity
	Terrain  *spatial.Terrain
	Shape    ecs.TemplateID
	Position detmath.Vec3
	Rotation detmath.Quat
	// Half is a capsule's half axis or a box's half size.
	Half   detmath.Vec3
	Radius float32
	Layers spatial.Layers
	Kind   Kind
}

// AddTo reports whether an index took b, which has come from a place if it is a sphere or a capsule.
func (b *Body) AddTo(index *spatial.Index, from detmath.Vec3) bool {
	switch id := b.Entity.Bits(); b.Kind {
	case Sphere:
		return index.AddSphere(spatial.Sphere{ID: id, From: from, To: b.Position, Radius: b.Radius, Layers: b.Layers})
	case Capsule:
		half := b.Rotation.Normalize().Rotate(b.Half)
		return index.AddCapsule(spatial.Capsule{ID: id, From: from, To: b.Position, HalfAxis: half, Radius: b.Radius, Layers: b.Layers})
	case Box:
		return index.AddBox(spatial.Box{ID: id, Center: b.Position, HalfSize: b.Half, Rotation: b.Rotation, Layers: b.Layers})
	default:
		return index.AddTerrain(spatial.PlacedTerrain{ID: id, Terrain: b.Terrain, Position: b.Position, Rotation: b.Rotation, Layers: b.Layers})
	}
}
