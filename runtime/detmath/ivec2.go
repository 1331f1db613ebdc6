package detmath

import "math"

// IVec2 is the schema's ivec2: a cell of a grid, or a step between two. Its
// components wrap around as int32 does. It is comparable, so == works.
type IVec2 struct{ X, Y int32 }

// Add returns v + o.
func (v IVec2) Add(o IVec2) IVec2 { return IVec2{v.X + o.X, v.Y + o.Y} }

// Sub returns v - o.
func (v IVec2) Sub(o IVec2) IVec2 { return IVec2{v.X - o.X, v.Y - o.Y} }

// Neg returns -v.
func (v IVec2) Neg() IVec2 { return IVec2{-v.X, -v.Y} }

// Scale returns v * s.
func (v IVec2) Scale(s int32) IVec2 { return IVec2{v.X * s, v.Y * s} }

// Mul multiplies component by component.
func (v IVec2) Mul(o IVec2) IVec2 { return IVec2{v.X * o.X, v.Y * o.Y} }

// FloorDiv returns v / s rounded down: the chunk of s cells that holds v, also left of 0. It panics if s is 0.
func (v IVec2) FloorDiv(s int32) IVec2 { return IVec2{floorDiv(v.X, s), floorDiv(v.Y, s)} }

// Mod returns what FloorDiv leaves: v's place in its chunk, from 0 to s-1 for a positive s.
func (v IVec2) Mod(s int32) IVec2 { return v.Sub(v.FloorDiv(s).Scale(s)) }

// Abs drops the sign of each component.
func (v IVec2) Abs() IVec2 { return v.Max(v.Neg()) }

// Sign returns -1, 0 or 1 for each component: one step in v's direction.
func (v IVec2) Sign() IVec2 { return v.Clamp(IVec2{-1, -1}, IVec2{1, 1}) }

// Min returns the lesser of each pair of components.
func (v IVec2) Min(o IVec2) IVec2 { return IVec2{min(v.X, o.X), min(v.Y, o.Y)} }

// Max returns the greater of each pair of components.
func (v IVec2) Max(o IVec2) IVec2 { return IVec2{max(v.X, o.X), max(v.Y, o.Y)} }

// Clamp keeps each component from lo to hi.
func (v IVec2) Clamp(lo, hi IVec2) IVec2 { return v.Max(lo).Min(hi) }

// Dot returns the sum of the components' products.
func (v IVec2) Dot(o IVec2) int64 { return int64(v.X)*int64(o.X) + int64(v.Y)*int64(o.Y) }

// LengthSquared returns v.Dot(v).
func (v IVec2) LengthSquared() int64 { return v.Dot(v) }

// Manhattan returns the number of steps from v to o along the axes.
func (v IVec2) Manhattan(o IVec2) int64 { return apart(v.X, o.X) + apart(v.Y, o.Y) }

// Chebyshev returns the number of steps from v to o where diagonal ones count as one.
func (v IVec2) Chebyshev(o IVec2) int64 { return max(apart(v.X, o.X), apart(v.Y, o.Y)) }

// In reports whether v is a cell of a grid of that size, which starts at 0.
func (v IVec2) In(size IVec2) bool { return v.X >= 0 && v.X < size.X && v.Y >= 0 && v.Y < size.Y }

// Index returns v's place in a buffer that holds a grid of that size, in which X runs fastest. v must be In it.
func (v IVec2) Index(size IVec2) int { return int(v.Y*size.X + v.X) }

// Vec2 converts each component to a float.
func (v IVec2) Vec2() Vec2 { return Vec2{float32(v.X), float32(v.Y)} }

// Cell returns the cell of size 1 that holds v, by rounding down. A component beyond int32 gives the nearest that fits, and NaN gives 0.
func (v Vec2) Cell() IVec2 { return IVec2{floorToInt(v.X), floorToInt(v.Y)} }

func floorDiv(a, b int32) int32 {
	if a%b != 0 && (a < 0) != (b < 0) {
		return a/b - 1
	}
	return a / b
}

func apart(a, b int32) int64 { return int64(max(a, b)) - int64(min(a, b)) }

func floorToInt(f float32) int32 { return ToInt[int32](math.Floor(float64(f))) }
