package spatial

import (
	goflag "flag"
	"math"
	"slices"
	"testing"

	"github.com/ecsgen/ecsgen/runtime/alloctest"
	"github.com/ecsgen/ecsgen/runtime/detmath"
)

var (
	probeRounds = goflag.Int("probes", 1, "how many times as many probes to try")
	everything  = Filter{Mask: AllLayers}
)

func (d *dice) turn() detmath.Quat {
	if d.IntN(2) == 0 {
		return upright
	}
	return detmath.QuatAxisAngle(d.cube(1).Normalize(), d.Range(0, 6))
}

// probe returns a point, a sphere, an upright capsule or a tilted one.
func (d *dice) probe(center v3) Probe {
	radius := d.Range(0.05, 0.6)
	return [...]Probe{{Center: center}, {Center: center, Radius: radius}, {center, v3{Z: 0.5}, radius}, {center, d.cube(0.6), radius}}[d.IntN(4)]
}

// course returns one kind of level within 4 m of a pose.
func (d *dice) course(kind int) (*course, pose) {
	l, p := new(course), pose{d.cube(5), d.turn(), d.IntN(2) == 0}
	switch bumpy := func(int, int) float32 { return d.Range(0, 1.5) }; kind {
	case 0:
		for id := range uint64(6) {
			center, half, radius := p.place(d.cube(2).Add(v3{X: 2, Y: 2})), d.cube(0.7).Scale(float32(id%2)), d.Range(0.1, 0.6)
			l.AddCapsule(Capsule{id + 1, center.Add(d.cube(3)), center, half, radius, 1})
			l.parts = append(l.parts, capsuleModel(center, half, radius))
			l.box(id+10, p.place(d.cube(2).Add(v3{X: 2, Y: 2})), v3{X: d.Range(0, 1), Y: d.Range(0, 1), Z: d.Range(0, 1)}, d.turn())
		}
	case 1:
		l.tiles(1, p, 4, 0, 1, func(int, int) bool { return d.IntN(2) == 0 })
	default:
		l.land(1, p, 4, kind == 2, bumpy)
	}
	l.Build(0)
	return l, p
}

func TestCastsAndOverlapsAgreeWithBruteForce(t *testing.T) {
	const tolerance = 1e-4
	hits, overlaps := 0, 0
	for seed := range uint64(24 * *probeRounds) {
		d, kind := dice{Rand: detmath.NewRand(seed)}, int(seed%4)
		l, p := d.course(kind)
		for i := range 30 {
			from, to := v3{X: d.Range(1, 3), Y: d.Range(1, 3), Z: d.Range(0.5, 3)}, v3{X: d.Range(1, 3), Y: d.Range(1, 3), Z: d.Range(-1, 2)}
			probe, move := d.probe(p.place(from)), p.direction(to.Sub(from))
			gap, contacts := l.gap(probe, move, 0), l.Overlap(nil, probe, everything)
			if _, under := l.Cast(Probe{Center: probe.Center}, p.direction(v3{Z: -9}), everything); kind == 3 && (!under || len(l.Overlap(nil, Probe{Center: probe.Center}, everything)) > 0) {
				continue // the model has no solid beneath a heightfield
			}
			switch {
			case gap < tolerance-float64(probe.Radius): // the model knows no depth for an axis that is inside
				if gap < -tolerance && len(contacts) == 0 {
					t.Errorf("seed %d, probe %d: no contact from inside", seed, i)
				}
			case gap < -tolerance:
				if overlaps++; len(contacts) == 0 || math.Abs(float64(contacts[0].Depth)+gap) > tolerance {
					t.Errorf("seed %d, probe %d: the contacts are %v, want a depth of %v", seed, i, contacts, -gap)
				} else if c := contacts[0]; math.Abs(l.gap(Probe{Center: c.Point}, v3{}, 0)) > tolerance || l.gap(Probe{Center: c.Point.Add(c.Normal.Scale(0.01))}, v3{}, 0) < 0.01-tolerance && probe.Radius-c.Depth > 0.01 {
					t.Errorf("seed %d, probe %d: %v is not on the surface, or its normal does not lead away", seed, i, c)
				}
			case gap > tolerance:
				hit, ok := l.Cast(probe, move, everything)
				end := 1.0
				if ok {
					hits, end = hits+1, float64(hit.Time)-2e-4
				}
				if len(contacts) > 0 || l.passesInto(probe, move, end, tolerance) || ok && math.Abs(l.gap(probe, move, float64(hit.Time))) > tolerance {
					t.Errorf("seed %d, probe %d: %+v by %v has the contacts %v and the hit %+v", seed, i, probe, move, contacts, hit)
				}
				if ok && (hit.Normal.Dot(move) >= 0 || math.Abs(float64(hit.Normal.Length())-1) > 1e-5 || l.gap(Probe{Center: hit.Point}, v3{}, 0) > tolerance) {
					t.Errorf("seed %d, probe %d: the hit %+v is not on a surface that faces the move", seed, i, hit)
				}
			}
		}
	}
	if hits < 150 || overlaps < 30 {
		t.Errorf("only %d hits and %d overlaps were compared", hits, overlaps)
	}
}

func TestAProbeMeetsClosedForms(t *testing.T) {
	var ix Index
	ix.AddBox(Box{ID: 1, Center: v3{X: 10, Z: 1}, HalfSize: v3{X: 1, Y: 1, Z: 1}, Layers: 1})
	ix.AddSphere(Sphere{ID: 2, To: v3{Y: 10, Z: 4}, Radius: 4.5, Layers: 2})
	ix.SetGround(v3{Z: 2}, -2, 4)
	ix.Build(0)
	standing := func(at v3) Probe { return Probe{at, v3{Z: 0.5}, 0.5} }
	for name, c := range map[string]struct {
		probe  Probe
		move   v3
		filter Filter
		want   Hit
	}{
		"face":       {standing(v3{Z: 1}), v3{X: 10}, everything, Hit{1, 0.85, v3{X: 9, Z: 0.5}, v3{X: -1}}},
		"edge":       {standing(v3{Z: 2.8}), v3{X: 10}, everything, Hit{1, 0.86, v3{X: 9, Z: 2}, v3{X: -0.8, Z: 0.6}}},
		"sphere":     {standing(v3{Z: 0.5}), v3{Y: 10}, everything, Hit{2, 0.6, v3{Y: 6.4, Z: 1.3}, v3{Y: -0.8, Z: -0.6}}},
		"ground":     {standing(v3{Z: 2}), v3{Z: -4}, everything, Hit{0, 0.5, v3{Z: -1}, v3{Z: 1}}},
		"deeper":     {standing(v3{X: 8.6, Z: 1}), v3{X: 1}, everything, Hit{1, 0, v3{X: 9, Z: 0.5}, v3{X: -1}}},
		"leaving":    {probe: standing(v3{X: 8.6, Z: 1}), move: v3{X: -1}, filter: everything},
		"sliding":    {probe: standing(v3{X: 8.5, Z: 1}), move: v3{Y: 0.5}, filter: everything},
		"short":      {probe: standing(v3{Z: 1}), move: v3{X: 8.499}, filter: everything},
		"ignored":    {probe: standing(v3{Z: 1}), move: v3{X: 10}, filter: Filter{Mask: AllLayers, Ignore: 1}},
		"refused":    {probe: standing(v3{Z: 1}), move: v3{X: 10}, filter: Filter{Mask: AllLayers, Accept: func(id uint64) bool { return id != 1 }}},
		"masked":     {probe: standing(v3{Z: 2}), move: v3{Z: -4}, filter: Filter{Mask: 3}},
		"NaN":        {probe: standing(v3{Z: 2}), move: v3{X: float32(math.NaN()), Z: -4}, filter: everything},
		"inside out": {probe: Probe{Radius: -1}, move: v3{Z: -4}, filter: everything},
	} {
		got, ok := ix.Cast(c.probe, c.move, c.filter)
		if ok != (c.want != Hit{}) || got.ID != c.want.ID || abs(got.Time-c.want.Time)+got.Point.Distance(c.want.Point)+got.Normal.Distance(c.want.Normal) > 1e-5 {
			t.Errorf("%s: got %+v, want %+v", name, got, c.want)
		}
	}
	for name, c := range map[string]struct {
		probe  Probe
		depth  float32
		normal v3
	}{
		"in the box":      {standing(v3{X: 9.2, Z: 1}), 0.7, v3{X: -1}},
		"in the ground":   {standing(v3{Z: -3}), 3, v3{Z: 1}},
		"at a center":     {Probe{Center: v3{Y: 10, Z: 4}, Radius: 0.25}, 4.75, v3{X: 1}},
		"through an edge": {Probe{v3{X: 9.1, Z: 1.9}, v3{X: 2, Z: 2}, 0}, 0.1 * math.Sqrt2, v3{X: -math.Sqrt2 / 2, Z: math.Sqrt2 / 2}},
	} {
		if got := ix.Overlap(nil, c.probe, everything); len(got) != 1 || abs(got[0].Depth-c.depth)+got[0].Normal.Distance(c.normal) > 1e-5 {
			t.Errorf("%s: got %+v", name, got)
		}
	}
	eye := v3{Z: 1}
	if ix.Visible(eye, v3{X: 20, Z: 1}, 0, everything) || !ix.Visible(eye, v3{X: 10, Z: 1}, 1, everything) || !ix.Visible(eye, v3{X: 3, Z: -1}, 0, everything) ||
		ix.Visible(eye, v3{X: 3, Z: -1.01}, 0, everything) {
		t.Error("a line of sight passes the box or the ground, or does not reach their surfaces")
	}
}

// flatFloor returns 8 by 8 cells of floor whose top is at height 0, with another kind in each quarter.
func flatFloor(p pose, kinds [4]int) *course {
	l := new(course)
	for i, kind := range kinds {
		id, quarter := uint64(100*(i+1)), p
		quarter.at = p.place(v3{X: float32(i % 2 * 4), Y: float32(i / 2 * 4)})
		switch kind {
		case 0:
			for cell := range 16 {
				l.box(id+uint64(cell), quarter.place(v3{X: float32(cell%4) + 0.5, Y: float32(cell/4) + 0.5, Z: -0.5}), v3{X: 0.5, Y: 0.5, Z: 0.5}, p.turn)
			}
		case 1:
			l.tiles(id, quarter, 4, -1, 0, func(int, int) bool { return true })
		default:
			l.land(id, quarter, 4, kind == 2, func(int, int) float32 { return 0 })
		}
	}
	return l
}

func TestSeamsCatchNothingAndLetNothingThrough(t *testing.T) {
	for seed := range uint64(60 * *probeRounds) {
		d := dice{Rand: detmath.NewRand(seed)}
		p, kinds := pose{d.cube(20), d.turn(), d.IntN(2) == 0}, [4]int{d.IntN(4), d.IntN(4), d.IntN(4), d.IntN(4)}
		if seed%3 == 0 {
			kinds = [4]int{kinds[0], kinds[0], kinds[0], kinds[0]}
		}
		l, up := flatFloor(p, kinds), p.direction(v3{Z: 1})
		l.Build(0)
		bareSides := slices.Contains(kinds[:], 2) && kinds != [4]int{2, 2, 2, 2} // a mesh has no inside that would cover the side of a box
		spot := func() v3 {                                                      // half are on a seam
			at := v3{X: d.Range(1, 7), Y: d.Range(1, 7)}
			return [...]v3{at, at, {X: float32(int(at.X)), Y: at.Y}, {X: float32(int(at.X)), Y: float32(int(at.Y))}}[d.IntN(4)]
		}
		for i := range 30 {
			from, to, sunk := spot(), spot(), [...]float32{0, 1e-5, 1e-3, 0.1}[d.IntN(4)]
			probe := Probe{HalfAxis: up.Scale(float32(d.IntN(2)) / 2), Radius: d.Range(0.2, 0.6)}
			probe.Center = p.place(from.Add(v3{Z: probe.Radius - sunk})).Add(probe.HalfAxis)
			if hit, ok := l.Cast(probe, p.direction(to.Sub(from)), everything); ok {
				t.Errorf("seed %d, %v, slide %d: sunk by %v, it catches on %+v", seed, kinds, i, sunk, hit)
			}
			deep := probe
			if !bareSides {
				deep.Center = probe.Center.Sub(up.Scale(d.Range(0, 0.09) + probe.HalfAxis.Length()*d.Range(0, 0.8)))
			}
			for _, probe := range []Probe{probe, deep} {
				contacts := l.Overlap(nil, probe, everything)
				if sunk >= 1e-3 && len(contacts) == 0 || slices.ContainsFunc(contacts, func(c Contact) bool { return c.Normal.Distance(up) > 0.02 }) {
					t.Errorf("seed %d, %v, overlap %d: up is %v, and the contacts are %+v", seed, kinds, i, up, contacts)
				}
			}
			eye, radius := p.place(from.Add(v3{Z: 2})), float32(d.IntN(2))*0.3
			through := p.place(to.Add(v3{Z: radius})).Sub(eye).Scale(1.5)
			hit, ok := l.Cast(Probe{Center: eye, Radius: radius}, through, everything)
			if !ok || abs(hit.Time-1/1.5) > 1e-4 || hit.Normal.Distance(up) > 2e-3 {
				t.Errorf("seed %d, %v, cast %d: up is %v, and radius %v gives %+v", seed, kinds, i, up, radius, hit)
			}
			solid := Solid{Has: func(uint64) bool { return true }}
			hit, ok = l.FirstSolid(Path{From: eye, To: eye.Add(through), Radius: radius, Mask: 1}, &solid, nil)
			if !ok || abs(hit.Time-1/1.5) > 1e-4 || hit.Normal.Distance(up) > 2e-3 && !(bareSides && to == v3{X: 4, Y: 4}) {
				t.Errorf("seed %d, %v, path %d: up is %v, and radius %v gives %+v", seed, kinds, i, up, radius, hit)
			}
		}
	}
}

func TestWhatRisesFromAFloorStopsASunkenProbe(t *testing.T) {
	for kind := range 4 {
		for _, rise := range []float32{0.02, 1, 50} {
			l := flatFloor(pose{turn: upright}, [4]int{kind, kind, kind, kind})
			l.land(1, pose{at: v3{X: 8, Y: 4}, turn: upright}, 1, true, func(column, _ int) float32 { return float32(column) * rise })
			l.Build(0)
			hit, ok := l.Cast(Probe{Center: v3{X: 4, Y: 4.4, Z: 0.49}, Radius: 0.5}, v3{X: 5}, everything)
			if want := (v3{X: -rise, Z: 1}).Normalize(); !ok || hit.ID != 1 || hit.Normal.Distance(want) > 1e-5 {
				t.Errorf("floor %d, rise %v: got %+v", kind, rise, hit)
			}
		}
	}
}

func TestARayAlongSeamsPassesTheFloorAndMeetsTheWall(t *testing.T) {
	for _, kind := range []int{0, 1, 3} {
		l := flatFloor(pose{turn: upright}, [4]int{kind, kind, kind, kind})
		l.tiles(1, pose{turn: upright}, 8, 0, 3, func(column, _ int) bool { return column == 6 })
		l.Build(0)
		for _, from := range []v3{{X: 0.5, Y: 2}, {X: 0.5, Y: 2.5}, {X: 0.5, Y: 4}, {X: 0.5, Y: 4, Z: 1}} {
			if hit, ok := l.Cast(Probe{Center: from}, v3{X: 11}, everything); !ok || hit.Time != 0.5 || hit.Normal != (v3{X: -1}) {
				t.Errorf("floor %d, from %v: got %+v", kind, from, hit)
			}
		}
	}
}

func TestNoRaySlipsBetweenTilesThatMeetAtACorner(t *testing.T) {
	var l course
	l.tiles(1, pose{turn: upright}, 2, -Endless, Endless, func(column, row int) bool { return column != row })
	l.Build(0)
	if hit, ok := l.Cast(Probe{Center: v3{X: 0.5, Y: 0.5}}, v3{X: 1, Y: 1}, everything); !ok || hit.Time != 0.5 {
		t.Errorf("got %+v", hit)
	}
}

func TestAProbeInAWallOfTilesIsPushedOutOfItsOpenSide(t *testing.T) {
	var l course
	l.tiles(1, pose{turn: upright}, 5, -Endless, Endless, func(_, row int) bool { return row < 4 })
	l.Build(0)
	if got := l.Overlap(nil, Probe{Center: v3{X: 2.05, Y: 3.7}, Radius: 0.25}, everything); len(got) != 1 || got[0].Normal != (v3{Y: 1}) || abs(got[0].Depth-0.55) > 1e-6 {
		t.Errorf("got %+v", got)
	}
	if got := l.Overlap(nil, Probe{Center: v3{X: 2.4, Y: 1.5}, Radius: 0.25}, everything); len(got) != 1 || got[0].Normal != (v3{X: -1}) {
		t.Errorf("with no open side: got %+v", got)
	}
}

func TestProbesDoNotAllocate(t *testing.T) {
	l := flatFloor(pose{turn: upright}, [4]int{0, 1, 2, 3})
	l.SetGround(v3{Z: 1}, -0.5, 1)
	l.Build(0)
	found := 0
	n := alloctest.Steady(func() {
		var room [16]Contact
		f := Filter{Mask: 1, Accept: func(id uint64) bool { return id > 0 && found >= 0 }}
		probe := Probe{v3{X: 3.9, Y: 3.9, Z: 0.4}, v3{Z: 0.5}, 0.4}
		found += len(l.Overlap(room[:0], probe, f))
		l.Cast(probe, v3{X: 2, Y: 1, Z: -0.1}, f)
		l.Visible(v3{Z: 2}, v3{X: 7, Y: 7, Z: -1}, 0, f)
		l.VisitorsOfBox(Box{HalfSize: v3{X: 1, Y: 1, Z: 1}, Layers: 1}, func(Visitor) { found++ })
		l.Nearest(v3{X: 6, Y: 6, Z: 3}, 9, 1, nil)
	})
	if n != 0 || found == 0 {
		t.Errorf("%v allocations, and %d found", n, found)
	}
}

// BenchmarkProbes asks about 256 by 256 cells of each kind of terrain, from just above it.
func BenchmarkProbes(b *testing.B) {
	const side = 256
	for kind, name := range []string{"tiles", "heightfield", "mesh"} {
		d, l := dice{Rand: detmath.NewRand(1)}, new(course)
		if kind == 0 {
			l.tiles(1, pose{turn: upright}, side, 0, 0.3, func(int, int) bool { return d.IntN(2) == 0 })
		} else {
			l.land(1, pose{turn: upright}, side, kind == 2, func(int, int) float32 { return d.Range(0, 0.3) })
		}
		l.Build(0)
		body := func() Probe { return Probe{v3{X: d.Range(0, side), Y: d.Range(0, side), Z: 1.15}, v3{Z: 0.5}, 0.4} }
		var room [16]Contact
		for _, query := range []struct {
			name string
			ask  func()
		}{
			{"overlap", func() { l.Overlap(room[:0], body(), everything) }},
			{"cast", func() { l.Cast(body(), v3{X: 0.1, Z: -0.1}, everything) }},
			{"ray", func() { l.Cast(Probe{Center: body().Center}, v3{X: 40, Y: 30, Z: -2}, everything) }},
		} {
			b.Run(name+"/"+query.name, func(b *testing.B) {
				for b.Loop() {
					query.ask()
				}
			})
		}
	}
}
