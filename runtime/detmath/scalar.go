package detmath

import "math"

type float interface{ ~float32 | ~float64 }

type integer interface {
	~int8 | ~int16 | ~int32 | ~int64 | ~int | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~uint
}

// Sqrt returns the correctly rounded square root of f.
func Sqrt[F float](f F) F { return F(math.Sqrt(float64(f))) }

// Lerp returns a + (b-a)*t. It does not clamp t.
func Lerp[F float](a, b, t F) F {
	return F(a) + F((F(b)-F(a))*t) //nolint:unconvert // each conversion forbids fusing
}

// IsFinite reports whether f is neither NaN nor infinite.
func IsFinite[F float](f F) bool { return f*0 == 0 }

// ToInt truncates f towards zero. Unlike a Go conversion, it is defined for
// every f: it saturates at the limits of I, and NaN gives 0. The limits of int
// and uint depend on the CPU, so simulation code should name a sized type.
func ToInt[I integer, F float](f F) I {
	// Only the sign bit of I is negative. The compiler folds this to a constant.
	bit := uint64(1)
	lowest := min(I(bit<<7), I(bit<<15), I(bit<<31), I(bit<<63), 0) //ecsgen:allow intsize a call with int or uint is judged where it is made
	if f >= F(^lowest) {
		return ^lowest
	}
	if f > F(lowest) {
		return I(f) //ecsgen:allow toint the comparisons above rule out NaN and whatever does not fit
	}
	if f < 0 {
		return lowest
	}
	return 0
}
