package detmath

import (
	"math/big"
	"testing"
)

// rounded does one operation in software, where nothing can fuse.
func rounded(op func(z, x, y *big.Float) *big.Float) func(a, b float32) float32 {
	return func(a, b float32) float32 {
		f, _ := op(new(big.Float).SetPrec(24), big.NewFloat(float64(a)), big.NewFloat(float64(b))).Float32()
		return f
	}
}

var add, sub, mul, quo = rounded((*big.Float).Add), rounded((*big.Float).Sub), rounded((*big.Float).Mul), rounded((*big.Float).Quo)

func randomVec3(r *Rand) Vec3 { return Vec3{r.Range(-9, 9), r.Range(-9, 9), r.Range(-9, 9)} }

func TestVectorsRoundEveryOperationEvenWhenInlined(t *testing.T) {
	r := NewRand(1)
	for range 500 {
		a, b, s := randomVec3(&r), randomVec3(&r), r.Range(-2, 2)
		a2, b2 := Vec2{a.X, a.Y}, Vec2{b.X, b.Y}
		each := func(f func(a, b float32) float32) Vec3 { return Vec3{f(a.X, b.X), f(a.Y, b.Y), f(a.Z, b.Z)} }
		dot := func(a, b Vec3) float32 { return add(add(mul(a.X, b.X), mul(a.Y, b.Y)), mul(a.Z, b.Z)) }
		flat, gap := Vec3{X: a.X, Y: a.Y}, each(sub)
		for name, c := range map[string]struct {
			got2 Vec2
			got3 Vec3
			want func(a, b float32) float32
		}{
			"scale": {a2.Add(b2.Scale(s)), a.Add(b.Scale(s)), func(a, b float32) float32 { return add(a, mul(b, s)) }},
			"mul":   {a2.Mul(b2).Sub(b2), a.Mul(b).Sub(b), func(a, b float32) float32 { return sub(mul(a, b), b) }},
			"div":   {a2.Div(s).Add(b2.Neg()), a.Div(s).Add(b.Neg()), func(a, b float32) float32 { return sub(quo(a, s), b) }},
			"lerp":  {a2.Lerp(b2, s), a.Lerp(b, s), func(a, b float32) float32 { return add(a, mul(sub(b, a), s)) }},
			"the caller's product": {
				b2.Add(Vec2{a.X * s, a.Y * s}), b.Add(Vec3{a.X * s, a.Y * s, a.Z * s}),
				func(a, b float32) float32 { return add(b, mul(a, s)) },
			},
		} {
			if want := each(c.want); c.got3 != want || c.got2 != (Vec2{want.X, want.Y}) {
				t.Fatalf("%s: got %v and %v, want %v", name, c.got2, c.got3, want)
			}
		}
		cross := a.Cross(b)
		for name, c := range map[string][2]float32{
			"scalar lerp": {Lerp(a.X, b.X, s), add(a.X, mul(sub(b.X, a.X), s))},
			"scale, sum":  {a.Scale(s).X + b.X, add(mul(a.X, s), b.X)},
			"dot":         {a.Dot(b), dot(a, b)},
			"dot 2":       {a2.Dot(b2), dot(flat, b)},
			"square":      {a.LengthSquared(), dot(a, a)},
			"square 2":    {a2.LengthSquared(), dot(flat, flat)},
			"distance":    {a.Distance(b), Sqrt(dot(gap, gap))},
			"distance 2":  {a2.Distance(b2), Sqrt(add(mul(gap.X, gap.X), mul(gap.Y, gap.Y)))},
			"normalize":   {a.Normalize().Z, quo(a.Z, Sqrt(dot(a, a)))},
			"normalize 2": {a2.Normalize().Y, quo(a.Y, Sqrt(dot(flat, flat)))},
			"cross x":     {cross.X, sub(mul(a.Y, b.Z), mul(a.Z, b.Y))},
			"cross y":     {cross.Y, sub(mul(a.Z, b.X), mul(a.X, b.Z))},
			"cross z":     {cross.Z, sub(mul(a.X, b.Y), mul(a.Y, b.X))},
			"cross 2":     {a2.Cross(b2), cross.Z},
		} {
			if c[0] != c[1] {
				t.Fatalf("%s of %v and %v: got %v, want %v", name, a, b, c[0], c[1])
			}
		}
	}
}

func TestNormalizeOfZeroLengthIsZero(t *testing.T) {
	for _, x := range []float32{0, 1e-30} {
		if (Vec2{X: x}).Normalize() != (Vec2{}) || (Vec3{X: x}).Normalize() != (Vec3{}) || (Quat{X: x}).Normalize() != (Quat{}) {
			t.Errorf("a vector of length %v did not normalize to zero", x)
		}
	}
}
