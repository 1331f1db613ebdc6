package spatial

import (
	"math"
	"slices"
	"testing"

	"github.com/ecsgen/ecsgen/runtime/detmath"
)

func TestAStaticIndexChangesNoAnswer(t *testing.T) {
	for seed, d := range worlds {
		d.Rand = detmath.NewRand(uint64(seed))
		var whole, moving, static Index
		for id := range uint64(150) {
			shape := d.shape(id + 1)
			if add(&whole, shape); d.IntN(2) < seed%3 { // none, half or all of them
				add(&static, shape)
			} else {
				add(&moving, shape)
			}
		}
		whole.Build(0)
		static.BuildStatic()
		moving.SetStatic(&static)
		moving.Build(2 * d.size)
		solid := Solid{Has: func(id uint64) bool { return id%4 > 0 }}
		for i := range 40 {
			from, move := whole.shapes[d.IntN(whole.Len())].to.Add(d.cube(2*d.size)), d.cube(d.size*float32(1+i%2*40))
			path, probe := Path{From: from, To: from.Add(move), Radius: d.size / 4, Mask: 3}, Probe{from, d.cube(d.size), d.size / 2}
			one := Paths{[]float32{from.X}, []float32{from.Y}, []float32{from.Z}, []float32{path.To.X}, []float32{path.To.Y}, []float32{path.To.Z}, []float32{path.Radius}}
			singles := func(ix *Index) (answers [2]Hit, nearest Neighbor) {
				answers[0], _ = ix.First(path, nil)
				answers[1], _ = ix.Cast(probe, move, everything)
				nearest, _ = ix.Nearest(path.To, float32(math.Inf(1)), 2, nil)
				return answers, nearest
			}
			hits, near := singles(&moving)
			wantHits, wantNear := singles(&whole)
			swept := whole.SweepSolid(nil, path, &solid)
			if hits != wantHits || near != wantNear || !slices.Equal(moving.SweepSolid(nil, path, &solid), swept) || len(swept) > 0 && len(moving.Cull(nil, &one)) != 1 ||
				!slices.Equal(moving.Within(nil, from, 3*d.size, 3), whole.Within(nil, from, 3*d.size, 3)) ||
				!slices.Equal(moving.Overlap(nil, probe, everything), whole.Overlap(nil, probe, everything)) {
				t.Fatalf("%s: query %d differs", d.name, i)
			}
		}
	}
}

func TestATerrainIsANeighborByItsNearestPoint(t *testing.T) {
	for seed := range uint64(12) {
		d := dice{Rand: detmath.NewRand(seed)}
		l, p := d.course(1 + int(seed%3))
		for range 20 {
			center := p.place(v3{X: d.Range(-9, 9), Y: d.Range(-9, 9), Z: d.Range(1.5, 9)})
			want := float32(l.gap(Probe{Center: center}, v3{}, 0))
			got, ok := l.Nearest(center, float32(math.Inf(1)), 1, nil)
			if !ok || abs(got.Distance-want) > 1e-4 || len(l.Within(nil, center, want+1e-3, 1)) != 1 || len(l.Within(nil, center, want-1e-3, 1)) != 0 {
				t.Errorf("seed %d: got %+v, want a distance of %v", seed, got, want)
			}
		}
	}
}

func TestAHeightfieldIsSolidBeneath(t *testing.T) {
	var l course
	l.land(1, pose{turn: upright}, 4, false, func(column, _ int) float32 { return 10 + float32(column) })
	l.Build(0)
	buried, normal := Probe{Center: v3{X: 1.5, Y: 1.25}, Radius: 0.5}, v3{X: -1, Z: 1}.Normalize()
	if got := l.Overlap(nil, buried, everything); len(got) != 1 || got[0].Normal.Distance(normal) > 1e-6 || abs(got[0].Depth-(0.5+11.5/math.Sqrt2)) > 1e-5 {
		t.Errorf("got %+v", got)
	}
	if hit, ok := l.Cast(buried, v3{Z: 20}, everything); ok {
		t.Errorf("on its way out it hits %+v", hit)
	}
	if hit, ok := l.Cast(buried, v3{Z: -1}, everything); !ok || hit.Time != 0 {
		t.Errorf("on its way down it gets %+v", hit)
	}
}

func TestVisitorsAgreeWithBruteForce(t *testing.T) {
	var inside, passed int
	for seed := range uint64(150) {
		d := dice{Rand: detmath.NewRand(seed)}
		var ix Index
		visitor, move := d.probe(d.cube(2)), d.cube(3)
		visitor.Radius += 0.05
		ix.AddCapsule(Capsule{1, visitor.Center, visitor.Center.Add(move), visitor.HalfAxis, visitor.Radius, 1})
		ix.Build(0)
		var got []Visitor
		note, half, turn := func(v Visitor) { got = append(got, v) }, v3{X: 0.2, Y: 1, Z: 1.5}, d.turn()
		zone := boxModel(v3{}, half, turn)
		if seed%2 == 0 {
			ix.VisitorsOfBox(Box{HalfSize: half, Rotation: turn, Layers: 1}, note)
		} else {
			zone = capsuleModel(v3{}, half, 0.5)
			ix.Visitors(Probe{HalfAxis: half, Radius: 0.5}, 1, note)
		}
		var want []Visitor
		if gap := func(t float64) float64 { return zone.gap(visitor, move, t) }; gap(1) <= 0 {
			want, inside = []Visitor{{1, true}}, inside+1
		} else if gap(0) > 0 && least(0, 1, gap) <= 0 {
			want, passed = []Visitor{{1, false}}, passed+1
		}
		if !slices.Equal(got, want) {
			t.Errorf("seed %d: got %v, want %v", seed, got, want)
		}
	}
	if inside < 5 || passed < 5 {
		t.Errorf("only %d ended inside and %d passed through", inside, passed)
	}
}

func TestBoxesThatOnlyCrossAtTheirEdgesTouch(t *testing.T) {
	half := v3{X: 1, Y: 1, Z: 1}
	for _, apart := range []float32{2*math.Sqrt2 - 0.01, 2*math.Sqrt2 + 0.01} {
		var ix Index
		ix.AddBox(Box{1, v3{Z: apart}, half, detmath.QuatAxisAngle(v3{X: 1}, math.Pi/4), 1})
		ix.Build(0)
		touches := false
		ix.VisitorsOfBox(Box{0, v3{}, half, detmath.QuatAxisAngle(v3{Y: 1}, math.Pi/4), 1}, func(Visitor) { touches = true })
		if touches != (apart < 2*math.Sqrt2) {
			t.Errorf("%v apart, they touch: %v", apart, touches)
		}
	}
}
