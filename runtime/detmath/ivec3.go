package detmath

// IVec3 is the schema's ivec3: a cell of a grid, or a step between two. Its
// components wrap around as int32 does. It is comparable, so == works.
type IVec3 struct{ X, Y, Z int32 }

// Add returns v + o.
func (v IVec3) Add(o IVec3) IVec3 { return IVec3{v.X + o.X, v.Y + o.Y, v.Z + o.Z} }

// Sub returns v - o.
func (v IVec3) Sub(o IVec3) IVec3 { return IVec3{v.X - o.X, v.Y - o.Y, v.Z - o.Z} }

// Neg returns -v.
func (v IVec3) Neg() IVec3 { return IVec3{-v.X, -v.Y, -v.Z} }

// Scale returns v * s.
func (v IVec3) Scale(s int32) IVec3 { return IVec3{v.X * s, v.Y * s, v.Z * s} }

// Mul multiplies component by component.
func (v IVec3) Mul(o IVec3) IVec3 { return IVec3{v.X * o.X, v.Y * o.Y, v.Z * o.Z} }

// FloorDiv returns v / s rounded down: the chunk of s cells that holds v, also left of 0. It panics if s is 0.
func (v IVec3) FloorDiv(s int32) IVec3 {
	return IVec3{floorDiv(v.X, s), floorDiv(v.Y, s), floorDiv(v.Z, s)}
}

// Mod returns what FloorDiv leaves: v's place in its chunk, from 0 to s-1 for a positive s.
func (v IVec3) Mod(s int32) IVec3 { return v.Sub(v.FloorDiv(s).Scale(s)) }

// Abs drops the sign of each component.
func (v IVec3) Abs() IVec3 { return v.Max(v.Neg()) }

// Sign returns -1, 0 or 1 for each component: one step in v's direction.
func (v IVec3) Sign() IVec3 { return v.Clamp(IVec3{-1, -1, -1}, IVec3{1, 1, 1}) }

// Min returns the lesser of each pair of components.
func (v IVec3) Min(o IVec3) IVec3 { return IVec3{min(v.X, o.X), min(v.Y, o.Y), min(v.Z, o.Z)} }

// Max returns the greater of each pair of components.
func (v IVec3) Max(o IVec3) IVec3 { return IVec3{max(v.X, o.X), max(v.Y, o.Y), max(v.Z, o.Z)} }

// Clamp keeps each component from lo to hi.
func (v IVec3) Clamp(lo, hi IVec3) IVec3 { return v.Max(lo).Min(hi) }

// Dot returns the sum of the components' products.
func (v IVec3) Dot(o IVec3) int64 {
	return int64(v.X)*int64(o.X) + int64(v.Y)*int64(o.Y) + int64(v.Z)*int64(o.Z)
}

// LengthSquared returns v.Dot(v).
func (v IVec3) LengthSquared() int64 { return v.Dot(v) }

// Manhattan returns the number of steps from v to o along the axes.
func (v IVec3) Manhattan(o IVec3) int64 { return apart(v.X, o.X) + apart(v.Y, o.Y) + apart(v.Z, o.Z) }

// Chebyshev returns the number of steps from v to o where diagonal ones count as one.
func (v IVec3) Chebyshev(o IVec3) int64 {
	return max(apart(v.X, o.X), apart(v.Y, o.Y), apart(v.Z, o.Z))
}

// In reports whether v is a cell of a grid of that size, which starts at 0.
func (v IVec3) In(size IVec3) bool {
	return v.X >= 0 && v.X < size.X && v.Y >= 0 && v.Y < size.Y && v.Z >= 0 && v.Z < size.Z
}

// Index returns v's place in a buffer that holds a grid of that size, in which X runs fastest. v must be In it.
func (v IVec3) Index(size IVec3) int { return int((v.Z*size.Y+v.Y)*size.X + v.X) }

// Vec3 converts each component to a float.
func (v IVec3) Vec3() Vec3 { return Vec3{float32(v.X), float32(v.Y), float32(v.Z)} }

// Cell returns the cell of size 1 that holds v, by rounding down. A component beyond int32 gives the nearest that fits, and NaN gives 0.
func (v Vec3) Cell() IVec3 { return IVec3{floorToInt(v.X), floorToInt(v.Y), floorToInt(v.Z)} }
