package detmath

import (
	"math"
	"testing"
)

func checkNear(t *testing.T, what string, got, want Vec3) {
	t.Helper()
	if !(got.Distance(want) <= 5e-6*max(1, want.Length())) {
		t.Fatalf("%s: got %v, want %v", what, got, want)
	}
}

func TestRotationsFollowRodriguesFormula(t *testing.T) {
	checkNear(t, "quarter turn", QuatAxisAngle(Vec3{Z: 3}, math.Pi/2).Rotate(Vec3{X: 1}), Vec3{Y: 1})
	r := NewRand(2)
	for range 2000 {
		axis, v, angle := randomVec3(&r), randomVec3(&r), r.Range(0.01, 3.1)
		k := axis.Normalize()
		sin, cos := math.Sincos(float64(angle))
		want := v.Scale(float32(cos)).Add(k.Cross(v).Scale(float32(sin))).Add(k.Scale(k.Dot(v) * float32(1-cos)))
		q, other := QuatAxisAngle(axis, angle), QuatAxisAngle(randomVec3(&r), r.Range(-9, 9))
		checkNear(t, "rotate", q.Rotate(v), want)
		checkNear(t, "conjugate", q.Conjugate().Rotate(want), v)
		checkNear(t, "product", other.Mul(q).Rotate(v), other.Rotate(want))

		negated, part := Quat{-q.X, -q.Y, -q.Z, -q.W}, r.Float32()
		for _, same := range []Quat{q, negated} {
			gotAxis, gotAngle := same.AxisAngle()
			checkNear(t, "axis and angle", gotAxis.Scale(gotAngle), k.Scale(angle))
			checkNear(t, "slerp", other.Slerp(same.Mul(other), part).Rotate(v), QuatAxisAngle(axis, angle*part).Rotate(other.Rotate(v)))
		}
		checkNear(t, "slerp to itself", q.Slerp(q, part).Rotate(v), want)
	}
}

func TestAimingWorksForEqualAndOppositeDirections(t *testing.T) {
	r := NewRand(3)
	for i := range 4000 {
		from := randomVec3(&r)
		if i < 3 {
			from = []Vec3{{X: 1}, {Y: 1}, {Z: 1}}[i]
		}
		nudge := randomVec3(&r).Scale(Pow(10, r.Range(-9, -1)))
		for _, to := range []Vec3{randomVec3(&r), from, from.Scale(-3), from.Add(nudge), nudge.Sub(from)} {
			q := QuatBetween(from, to)
			checkNear(t, "between", q.Rotate(from.Normalize()), to.Normalize())
			axis, angle := q.AxisAngle()
			checkNear(t, "shortest", from.Normalize().Scale(axis.Dot(from.Normalize())*angle), Vec3{})

			look := QuatLook(to, from)
			checkNear(t, "forward", look.Rotate(Vec3{Z: 1}), to.Normalize())
			if side := from.Normalize().Cross(to.Normalize()); side.Length() > 0.2 {
				checkNear(t, "side", look.Rotate(Vec3{X: 1}), side.Normalize())
			}
		}
	}
}

func TestZeroDirectionsGiveTheIdentity(t *testing.T) {
	v := Vec3{1, 2, 3}
	for i, q := range []Quat{QuatAxisAngle(Vec3{}, 1), QuatBetween(Vec3{}, v), QuatBetween(v, Vec3{}), QuatLook(Vec3{}, v)} {
		if q != QuatIdentity() {
			t.Errorf("case %d: got %v", i, q)
		}
	}
}
