package detmath

import "math"

// Quat is the schema's quat: a rotation, when it has unit length. The zero value
// is not a rotation; start from [QuatIdentity].
type Quat struct{ X, Y, Z, W float32 }

// QuatIdentity returns the rotation that changes nothing.
func QuatIdentity() Quat { return Quat{W: 1} }

// QuatAxisAngle returns the rotation by angle radians about axis: a quarter turn
// about Z takes X to Y. The axis needn't have unit length; zero gives the identity.
func QuatAxisAngle(axis Vec3, angle float32) Quat {
	axis = axis.Normalize()
	if axis == (Vec3{}) {
		return QuatIdentity()
	}
	v := axis.Scale(Sin(angle / 2))
	return Quat{v.X, v.Y, v.Z, Cos(angle / 2)}
}

// QuatBetween returns the shortest rotation that turns the direction from into
// the direction to. If either is zero it returns the identity.
func QuatBetween(from, to Vec3) Quat {
	from, to = from.Normalize(), to.Normalize()
	if from == (Vec3{}) || to == (Vec3{}) {
		return QuatIdentity()
	}
	// Unlike the dot and cross products, the sum and the difference stay accurate
	// for directions that are nearly equal or nearly opposite.
	sum, difference := from.Add(to), to.Sub(from)
	axis := from.Cross(sum)
	if from.Dot(to) > 0 {
		axis = from.Cross(difference)
	}
	if axis.LengthSquared() < 1e-14 {
		axis = perpendicular(from)
	}
	v := axis.Sub(from.Scale(axis.Dot(from))).Normalize().Scale(difference.Length())
	return Quat{v.X, v.Y, v.Z, sum.Length()}.Normalize()
}

// QuatLook returns the rotation that turns +Z to forward, and +Y as close to up
// as that allows. If up is zero or along forward it returns the shortest rotation
// from +Z; if forward is zero, the identity.
func QuatLook(forward, up Vec3) Quat {
	aim := QuatBetween(Vec3{Z: 1}, forward)
	local := aim.Conjugate().Rotate(up.Normalize())
	if forward == (Vec3{}) || (Vec2{local.X, local.Y}).Length() < 1e-5 {
		return aim
	}
	return aim.Mul(QuatAxisAngle(Vec3{Z: 1}, Atan2(-local.X, local.Y)))
}

func perpendicular(unit Vec3) Vec3 {
	if math.Abs(float64(unit.Y)) < 0.9 {
		return Vec3{Y: 1}.Sub(unit.Scale(unit.Y))
	}
	return Vec3{X: 1}.Sub(unit.Scale(unit.X))
}

// Mul returns the rotation that applies o first and then q.
func (q Quat) Mul(o Quat) Quat {
	return Quat{
		float32(q.W*o.X) + float32(q.X*o.W) + float32(q.Y*o.Z) - float32(q.Z*o.Y),
		float32(q.W*o.Y) - float32(q.X*o.Z) + float32(q.Y*o.W) + float32(q.Z*o.X),
		float32(q.W*o.Z) + float32(q.X*o.Y) - float32(q.Y*o.X) + float32(q.Z*o.W),
		float32(q.W*o.W) - float32(q.X*o.X) - float32(q.Y*o.Y) - float32(q.Z*o.Z),
	}
}

// Conjugate returns the opposite rotation.
func (q Quat) Conjugate() Quat { return Quat{-q.X, -q.Y, -q.Z, q.W} }

// Dot returns ((x*x' + y*y') + z*z') + w*w'.
func (q Quat) Dot(o Quat) float32 {
	return float32(q.X*o.X) + float32(q.Y*o.Y) + float32(q.Z*o.Z) + float32(q.W*o.W)
}

// Length returns the root of q.Dot(q).
func (q Quat) Length() float32 { return float32(math.Sqrt(float64(q.Dot(q)))) }

// Normalize divides q by its length, or returns zero when that length is zero.
func (q Quat) Normalize() Quat {
	if l := q.Length(); l != 0 {
		return Quat{float32(q.X / l), float32(q.Y / l), float32(q.Z / l), float32(q.W / l)}
	}
	return Quat{}
}

// Rotate returns v turned by q, which must have unit length.
func (q Quat) Rotate(v Vec3) Vec3 {
	axis := Vec3{q.X, q.Y, q.Z}
	twice := axis.Cross(v).Scale(2)
	return v.Add(twice.Scale(q.W)).Add(axis.Cross(twice))
}

// AxisAngle returns q's unit axis and its angle in [0, π]. The identity's axis is +X.
func (q Quat) AxisAngle() (axis Vec3, angle float32) {
	axis, w := Vec3{q.X, q.Y, q.Z}, q.W
	if w < 0 {
		axis, w = axis.Neg(), -w
	}
	l := axis.Length()
	if l == 0 {
		return Vec3{X: 1}, 0
	}
	return axis.Div(l), float32(2 * Atan2(l, w))
}

// Slerp turns from q at t = 0 to o at t = 1, at a constant rate and the short
// way round. Both must have unit length. It does not clamp t.
func (q Quat) Slerp(o Quat, t float32) Quat {
	axis, angle := q.Conjugate().Mul(o).AxisAngle()
	return q.Mul(QuatAxisAngle(axis, angle*t))
}

// IsFinite reports whether no component is NaN or infinite.
func (q Quat) IsFinite() bool { return Vec3{q.X, q.Y, q.Z}.IsFinite() && IsFinite(q.W) }
