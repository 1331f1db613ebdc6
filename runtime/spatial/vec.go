package spatial

import (
	"math"

	"github.com/ecsgen/ecsgen/runtime/detmath"
)

// vec is the float64 vector of the exact tests, in which a long path still finds
// a small shape. Like detmath's, it rounds every product.
type vec struct{ x, y, z float64 }

func widen(v detmath.Vec3) vec { return vec{float64(v.X), float64(v.Y), float64(v.Z)} }

func (a vec) narrow() detmath.Vec3 {
	return detmath.Vec3{X: float32(a.x), Y: float32(a.y), Z: float32(a.z)}
}

func (a vec) array() [3]float64   { return [3]float64{a.x, a.y, a.z} }
func vecOf(a [3]float64) vec      { return vec{a[0], a[1], a[2]} }
func (a vec) add(b vec) vec       { return vec{a.x + b.x, a.y + b.y, a.z + b.z} }
func (a vec) sub(b vec) vec       { return vec{a.x - b.x, a.y - b.y, a.z - b.z} }
func (a vec) abs() vec            { return vec{math.Abs(a.x), math.Abs(a.y), math.Abs(a.z)} }
func (a vec) scale(s float64) vec { return vec{float64(a.x * s), float64(a.y * s), float64(a.z * s)} }
func (a vec) dot(b vec) float64   { return float64(a.x*b.x) + float64(a.y*b.y) + float64(a.z*b.z) }

func (a vec) cross(b vec) vec {
	return vec{
		float64(a.y*b.z) - float64(a.z*b.y),
		float64(a.z*b.x) - float64(a.x*b.z),
		float64(a.x*b.y) - float64(a.y*b.x),
	}
}

// unit returns a's direction, or zero if it has none, and its length.
func (a vec) unit() (direction vec, length float64) {
	length = math.Sqrt(a.dot(a))
	if length == 0 {
		return vec{}, 0
	}
	return vec{float64(a.x / length), float64(a.y / length), float64(a.z / length)}, length
}

// basis holds a box's axes.
type basis struct{ x, y, z vec }

func basisOf(q detmath.Quat) basis {
	axis, w := vec{float64(q.X), float64(q.Y), float64(q.Z)}, float64(q.W)
	square := axis.dot(axis) + float64(w*w)
	turn := func(v vec) vec {
		if square == 0 {
			return v
		}
		twice := axis.cross(v).scale(2 / square)
		return v.add(twice.scale(w)).add(axis.cross(twice))
	}
	return basis{turn(vec{x: 1}), turn(vec{y: 1}), turn(vec{z: 1})}
}

func (b *basis) toLocal(v vec) vec { return vec{v.dot(b.x), v.dot(b.y), v.dot(b.z)} }
func (b *basis) toWorld(v vec) vec { return b.x.scale(v.x).add(b.y.scale(v.y)).add(b.z.scale(v.z)) }
