package detmath

import (
	"math"
	"testing"
)

func TestFloorDivAndModAgreeWithFloatsOnBothSidesOfZero(t *testing.T) {
	for _, s := range []int32{-3, 1, 4} {
		for x := int32(-9); x <= 9; x++ {
			q := int32(math.Floor(float64(x) / float64(s)))
			if v := (IVec3{x, 0, x}); v.FloorDiv(s) != (IVec3{q, 0, q}) || v.Mod(s) != (IVec3{x - q*s, 0, x - q*s}) {
				t.Errorf("%v by %d gives %v and %v", v, s, v.FloorDiv(s), v.Mod(s))
			}
			if v := (IVec2{0, x}); v.FloorDiv(s) != (IVec2{0, q}) || v.Mod(s) != (IVec2{0, x - q*s}) {
				t.Errorf("%v by %d gives %v and %v", v, s, v.FloorDiv(s), v.Mod(s))
			}
		}
	}
}

func TestIntegerVectors(t *testing.T) {
	a, b, size := IVec3{3, -4, 0}, IVec3{1, 2, 5}, IVec3{4, 3, 6}
	low, high := IVec2{math.MinInt32, 0}, IVec2{math.MaxInt32, 1}
	for i, c := range [][2]any{
		{a.Add(b), IVec3{4, -2, 5}}, {a.Sub(b), IVec3{2, -6, -5}}, {a.Mul(b), IVec3{3, -8, 0}},
		{a.Abs(), IVec3{3, 4, 0}}, {a.Sign(), IVec3{1, -1, 0}}, {a.Clamp(IVec3{}, b), IVec3{1, 0, 0}},
		{a.Dot(b), int64(-5)}, {a.LengthSquared(), int64(25)}, {a.Manhattan(b), int64(13)}, {a.Chebyshev(b), int64(6)},
		{a.In(size), false}, {b.In(size), true}, {size.In(size), false}, {b.Index(size), 69}, {IVec2{1, 2}.Index(IVec2{4, 3}), 9},
		{low.Manhattan(high), int64(1 << 32)}, {low.Sign(), IVec2{-1, 0}}, {a.Vec3(), Vec3{3, -4, 0}},
		{Vec3{-0.5, 1.9, float32(math.NaN())}.Cell(), IVec3{-1, 1, 0}},
		{Vec2{3e9, float32(math.Inf(-1))}.Cell(), IVec2{math.MaxInt32, math.MinInt32}},
	} {
		if c[0] != c[1] {
			t.Errorf("case %d: got %v, want %v", i, c[0], c[1])
		}
	}
}
