package detmath

import "math"

// Vec3 is the schema's vec3.
type Vec3 struct{ X, Y, Z float32 }

// Add returns v + o.
func (v Vec3) Add(o Vec3) Vec3 {
	// The conversions keep a caller's product from fusing with these sums.
	return Vec3{float32(v.X) + float32(o.X), float32(v.Y) + float32(o.Y), float32(v.Z) + float32(o.Z)}
}

// Sub returns v - o.
func (v Vec3) Sub(o Vec3) Vec3 {
	return Vec3{float32(v.X) - float32(o.X), float32(v.Y) - float32(o.Y), float32(v.Z) - float32(o.Z)}
}

// Neg returns -v.
func (v Vec3) Neg() Vec3 { return Vec3{-v.X, -v.Y, -v.Z} }

// Scale returns v * s.
func (v Vec3) Scale(s float32) Vec3 {
	return Vec3{float32(v.X * s), float32(v.Y * s), float32(v.Z * s)}
}

// Div returns v / s, which may differ from v.Scale(1/s) in the last bit.
func (v Vec3) Div(s float32) Vec3 {
	return Vec3{float32(v.X / s), float32(v.Y / s), float32(v.Z / s)}
}

// Mul multiplies component by component.
func (v Vec3) Mul(o Vec3) Vec3 {
	return Vec3{float32(v.X * o.X), float32(v.Y * o.Y), float32(v.Z * o.Z)}
}

// Dot returns (x*x' + y*y') + z*z'.
func (v Vec3) Dot(o Vec3) float32 {
	return float32(v.X*o.X) + float32(v.Y*o.Y) + float32(v.Z*o.Z)
}

// Cross returns the cross product: X cross Y is Z.
func (v Vec3) Cross(o Vec3) Vec3 {
	return Vec3{
		float32(v.Y*o.Z) - float32(v.Z*o.Y),
		float32(v.Z*o.X) - float32(v.X*o.Z),
		float32(v.X*o.Y) - float32(v.Y*o.X),
	}
}

// LengthSquared returns v.Dot(v).
func (v Vec3) LengthSquared() float32 { return v.Dot(v) }

// Length returns the root of v.Dot(v).
func (v Vec3) Length() float32 { return float32(math.Sqrt(float64(v.Dot(v)))) }

// Distance returns the length of v - o.
func (v Vec3) Distance(o Vec3) float32 { return v.Sub(o).Length() }

// Normalize divides v by its length, or returns zero when that length is zero.
func (v Vec3) Normalize() Vec3 {
	if l := v.Length(); l != 0 {
		return v.Div(l)
	}
	return Vec3{}
}

// Lerp returns v + (o-v)*t. It does not clamp t.
func (v Vec3) Lerp(o Vec3, t float32) Vec3 {
	return Vec3{
		float32(v.X) + float32((float32(o.X)-float32(v.X))*t),
		float32(v.Y) + float32((float32(o.Y)-float32(v.Y))*t),
		float32(v.Z) + float32((float32(o.Z)-float32(v.Z))*t),
	}
}

// IsFinite reports whether no component is NaN or infinite.
func (v Vec3) IsFinite() bool { return float32(v.X*0)+float32(v.Y*0)+float32(v.Z*0) == 0 }
