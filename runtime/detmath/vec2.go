package detmath

import "math"

// Vec2 is the schema's vec2.
type Vec2 struct{ X, Y float32 }

// Add returns v + o.
func (v Vec2) Add(o Vec2) Vec2 {
	// The conversions keep a caller's product from fusing with these sums.
	return Vec2{float32(v.X) + float32(o.X), float32(v.Y) + float32(o.Y)}
}

// Sub returns v - o.
func (v Vec2) Sub(o Vec2) Vec2 {
	return Vec2{float32(v.X) - float32(o.X), float32(v.Y) - float32(o.Y)}
}

// Neg returns -v.
func (v Vec2) Neg() Vec2 { return Vec2{-v.X, -v.Y} }

// Scale returns v * s.
func (v Vec2) Scale(s float32) Vec2 { return Vec2{float32(v.X * s), float32(v.Y * s)} }

// Div returns v / s, which may differ from v.Scale(1/s) in the last bit.
func (v Vec2) Div(s float32) Vec2 { return Vec2{float32(v.X / s), float32(v.Y / s)} }

// Mul multiplies component by component.
func (v Vec2) Mul(o Vec2) Vec2 { return Vec2{float32(v.X * o.X), float32(v.Y * o.Y)} }

// Dot returns x*x' + y*y'.
func (v Vec2) Dot(o Vec2) float32 { return float32(v.X*o.X) + float32(v.Y*o.Y) }

// Cross returns x*y' - y*x', which is positive when o is counterclockwise of v.
func (v Vec2) Cross(o Vec2) float32 { return float32(v.X*o.Y) - float32(v.Y*o.X) }

// LengthSquared returns v.Dot(v).
func (v Vec2) LengthSquared() float32 { return v.Dot(v) }

// Length returns the root of v.Dot(v).
func (v Vec2) Length() float32 { return float32(math.Sqrt(float64(v.Dot(v)))) }

// Distance returns the length of v - o.
func (v Vec2) Distance(o Vec2) float32 { return v.Sub(o).Length() }

// Normalize divides v by its length, or returns zero when that length is zero.
func (v Vec2) Normalize() Vec2 {
	if l := v.Length(); l != 0 {
		return v.Div(l)
	}
	return Vec2{}
}

// Lerp returns v + (o-v)*t. It does not clamp t.
func (v Vec2) Lerp(o Vec2, t float32) Vec2 {
	return Vec2{
		float32(v.X) + float32((float32(o.X)-float32(v.X))*t),
		float32(v.Y) + float32((float32(o.Y)-float32(v.Y))*t),
	}
}

// IsFinite reports whether no component is NaN or infinite.
func (v Vec2) IsFinite() bool { return float32(v.X*0)+float32(v.Y*0) == 0 }
