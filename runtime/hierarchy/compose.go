package hierarchy

import (
	"math"

	"github.com/ecsgen/ecsgen/generated/core"
	"github.com/ecsgen/ecsgen/runtime/detmath"
)

type vec = detmath.Vec3

// Compose returns where something placed at local, relative to parent, is in the world.
// The result is the product of their matrices, unless that has shear, as when a child is turned
// askew under an uneven scale. Then the position, the X axis, the plane of X and Y and
// the length of each axis are still the product's. Each scale has the sign of the two scales' product.
//
// A Transform cannot hold shear, so composing the result again may differ from what
// PlaceChildren gives a grandchild.
func Compose(parent core.Transform, local core.LocalTransform) core.Transform {
	f := frame{Transform: parent}
	f.descend(local)
	return f.Transform
}

// A frame is an entity's matrix.
type frame struct {
	core.Transform
	// axes are the matrix's columns. They are kept only below a scale that distorts a
	// rotation: until then the Transform says all, and is cheaper to compose.
	axes    [3]vec
	hasAxes bool
}

var unitAxes = [3]vec{{X: 1}, {Y: 1}, {Z: 1}}

// descend makes f the frame of a child.
func (f *frame) descend(local core.LocalTransform) {
	if !f.hasAxes && distorts(f.Scale, local.Rotation) {
		f.axes, f.hasAxes = axesOf(f.Rotation, f.Scale), true
	}
	if f.hasAxes {
		f.Position = f.Position.Add(f.apply(local.Position))
	} else {
		f.Position = f.Position.Add(f.Rotation.Rotate(local.Position.Mul(f.Scale)))
	}
	f.Rotation, f.Scale = f.Rotation.Mul(local.Rotation), f.Scale.Mul(local.Scale)
	if math.Abs(float64(f.Rotation.Dot(f.Rotation)-1)) > 1e-6 { // rounding adds up along a chain
		f.Rotation = f.Rotation.Normalize()
	}
	if f.hasAxes {
		own := axesOf(local.Rotation, local.Scale)
		f.axes = [3]vec{f.apply(own[0]), f.apply(own[1]), f.apply(own[2])}
		f.fitAxes()
	}
}

// distorts reports whether it matters which of a scale and a rotation comes first.
func distorts(scale vec, q detmath.Quat) bool {
	return q.X != 0 && scale.Y != scale.Z || q.Y != 0 && scale.X != scale.Z || q.Z != 0 && scale.X != scale.Y
}

func axesOf(q detmath.Quat, scale vec) [3]vec {
	return [3]vec{q.Rotate(vec{X: scale.X}), q.Rotate(vec{Y: scale.Y}), q.Rotate(vec{Z: scale.Z})}
}

func (f *frame) apply(v vec) vec {
	return f.axes[0].Scale(v.X).Add(f.axes[1].Scale(v.Y)).Add(f.axes[2].Scale(v.Z))
}

// fitAxes corrects Rotation and the size of Scale. It turns the first axis that has a
// length onto its column, and then turns about that one until the next fits best.
func (f *frame) fitAxes() {
	fitted, first := 0, 0
	for i, scale := range [3]*float32{&f.Scale.X, &f.Scale.Y, &f.Scale.Z} {
		column, length := f.axes[i], f.axes[i].Length()
		if math.Signbit(float64(*scale)) {
			column, length = column.Neg(), -length
		}
		*scale = length
		if length == 0 || fitted == 2 {
			continue
		}
		wanted, axis := f.Rotation.Conjugate().Rotate(column.Div(max(length, -length))), unitAxes[i]
		var turn detmath.Quat
		if fitted == 0 {
			turn, first = detmath.QuatBetween(axis, wanted), i
		} else {
			turn = detmath.QuatAxisAngle(unitAxes[first], detmath.Atan2(unitAxes[first].Cross(axis).Dot(wanted), axis.Dot(wanted)))
		}
		f.Rotation = f.Rotation.Mul(turn).Normalize()
		fitted++
	}
}
