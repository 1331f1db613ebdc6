package spatial

import (
	"math"
	"testing"

	"github.com/ecsgen/ecsgen/runtime/detmath"
)

func length(v vec) float64 { return math.Sqrt(v.dot(v)) }

func partWay(a, b v3, t float64) vec { return widen(a).scale(1 - t).add(widen(b).scale(t)) }

// signedDistance is a plain model of a shape at some part of the step.
func signedDistance(s any, p vec, when float64) float64 {
	switch s := s.(type) {
	case Sphere:
		return length(p.sub(partWay(s.From, s.To, when))) - float64(s.Radius)
	case Capsule:
		p, axis := p.sub(partWay(s.From, s.To, when)), widen(s.HalfAxis)
		if math.Abs(p.dot(axis)) < axis.dot(axis) {
			return length(p.cross(axis))/length(axis) - float64(s.Radius)
		}
		return min(length(p.sub(axis)), length(p.add(axis))) - float64(s.Radius)
	}
	box := s.(Box)
	over := widen(box.Rotation.Conjugate().Rotate(p.sub(widen(box.Center)).narrow())).abs().sub(widen(box.HalfSize))
	return length(vec{max(over.x, 0), max(over.y, 0), max(over.z, 0)}) + min(max(over.x, over.y, over.z), 0)
}

const tolerance = 1e-5

func TestHitsAgreeWithDenseSampling(t *testing.T) {
	for _, d := range []dice{{extent: v3{X: 1, Y: 1, Z: 1}, size: 1}, {size: 2, lattice: true}} {
		arrivals := 0
		for range 8000 {
			s := d.shape(1)
			ix := indexOf(s)
			path := d.path(ix)
			path.From, path.To, path.Mask = d.cube(4), d.cube(4), AllLayers
			when := func(part float64) float64 { return detmath.Lerp(float64(path.Start), 1, part) }
			gap := func(part float64) float64 {
				return signedDistance(s, partWay(path.From, path.To, part), when(part)) - float64(path.Radius)
			}
			hit, found := ix.First(path, nil)
			clearUntil := 1.0
			if found {
				clearUntil = float64(hit.Time)
			}
			for i := 0; i <= 200 && clearUntil > 0; i++ {
				if part := clearUntil * float64(i) / 200; gap(part) < -tolerance {
					t.Fatalf("%+v overlaps %+v at %v, but the hit is %+v, %v", path, s, part, hit, found)
				}
			}
			if !found {
				continue
			}
			at, point, normal := float64(hit.Time), widen(hit.Point), widen(hit.Normal)
			center := partWay(path.From, path.To, at)
			depth := signedDistance(s, center, when(at))
			switch {
			case gap(at) > tolerance:
				t.Fatalf("%+v doesn't touch %+v at %+v", path, s, hit)
			case normal == vec{} && at == 0 && point == center:
			case math.Abs(signedDistance(s, point, when(at))) > tolerance:
				t.Fatalf("%+v, %+v: %+v is off the surface", path, s, hit)
			case math.Abs(length(normal)-1) > tolerance || length(point.add(normal.scale(depth)).sub(center)) > 10*tolerance:
				t.Fatalf("%+v, %+v: the normal of %+v doesn't lead to the sphere's center", path, s, hit)
			case at > 0 && !d.lattice && math.Abs(signedDistance(s, point.add(normal), when(at))-1) > 1e-3:
				t.Fatalf("%+v, %+v: the normal of %+v doesn't point straight out", path, s, hit)
			}
			arrivals += flag(at > 0)
		}
		if arrivals < 500 {
			t.Errorf("only %d paths arrived from outside", arrivals)
		}
	}
}

func TestDistancesAgreeWithAPlainModel(t *testing.T) {
	d := dice{extent: v3{X: 1, Y: 1, Z: 1}, size: 1}
	for range 3000 {
		s, center := d.shape(1), d.cube(3)
		n, found := indexOf(s).Nearest(center, 100, AllLayers, nil)
		want := max(0, signedDistance(s, widen(center), 1))
		if !found || math.Abs(float64(n.Distance)-want) > tolerance ||
			math.Abs(float64(n.Point.Distance(center))-want) > tolerance || signedDistance(s, widen(n.Point), 1) > tolerance {
			t.Fatalf("%+v from %v: got %+v, want distance %v", s, center, n, want)
		}
	}
}
