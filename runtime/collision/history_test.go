package collision_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	cd "github.com/ecsgen/ecsgen/generated/collisiondata"
	"github.com/ecsgen/ecsgen/generated/core"
	"github.com/ecsgen/ecsgen/runtime/alloctest"
	"github.com/ecsgen/ecsgen/runtime/collision"
	"github.com/ecsgen/ecsgen/runtime/detmath"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/hierarchy"
	"github.com/ecsgen/ecsgen/runtime/spatial"
	"github.com/ecsgen/ecsgen/runtime/support"
)

func (g *game) remembered(at v3) ecs.Entity {
	e := g.unit(at)
	g.AddHistory(e, cd.DefaultHistory())
	return e
}

func ago(ticks int) ecs.Moment { return ecs.Moment{From: uint16(ticks), To: uint16(ticks)} }

// seenAt returns where a moment has a collider.
func (g *game) seenAt(m ecs.Moment, e ecs.Entity) (at v3, found bool) {
	view := g.Colliders().At(m, 0)
	for _, n := range view.Within(nil, v3{}, 1e6, spatial.AllLayers) {
		if n.ID == e.Bits() {
			return view.Center(n), true
		}
	}
	return at, false
}

// A drawn is a collider as a client has it from one update.
type drawn struct {
	at, half v3
	turn     detmath.Quat
	radius   float32
	box      bool
}

// picture indexes what a client draws between two updates.
func picture(from, to map[ecs.Entity]drawn, part float32) *spatial.Index {
	var ix spatial.Index
	for e, a := range from {
		b := to[e]
		if b.turn.Dot(a.turn) < 0 {
			b.turn = detmath.Quat{X: -b.turn.X, Y: -b.turn.Y, Z: -b.turn.Z, W: -b.turn.W}
		}
		axis := v3{X: a.turn.X, Y: a.turn.Y, Z: a.turn.Z}.Lerp(v3{X: b.turn.X, Y: b.turn.Y, Z: b.turn.Z}, part)
		at, turn := a.at.Lerp(b.at, part), detmath.Quat{X: axis.X, Y: axis.Y, Z: axis.Z, W: a.turn.W + (b.turn.W-a.turn.W)*part}.Normalize()
		if a.box {
			ix.AddBox(spatial.Box{ID: e.Bits(), Center: at, HalfSize: a.half, Rotation: turn, Layers: 1})
		} else {
			ix.AddCapsule(spatial.Capsule{ID: e.Bits(), From: at, To: at, HalfAxis: turn.Rotate(a.half), Radius: a.radius, Layers: 1})
		}
	}
	ix.Build(0)
	return &ix
}

func TestAViewMeetsWhatAClientDrew(t *testing.T) {
	for _, rate := range []int{10, 30, 60, 64} {
		g, random := newGame(t, ecs.WithTickRate(rate)), detmath.NewRand(uint64(rate))
		around := func(r float32) v3 { return v3{X: random.Range(-r, r), Y: random.Range(-r, r), Z: random.Range(-r, r)} }
		var all []ecs.Entity
		add := func() {
			e := g.remembered(around(6))
			switch len(all) % 3 {
			case 0:
				g.AddBox(e, cd.Box{HalfSize: v3{X: 1.5, Y: 0.3, Z: 0.6}})
			case 1:
				g.AddCapsule(e, cd.Capsule{HalfAxis: v3{Z: 1}})
			}
			if len(all)%4 == 3 && len(all) < 12 {
				g.attach(e, all[len(all)-2], v3{X: 1})
			}
			all = append(all, e)
		}
		for range 12 {
			add()
		}
		var log []map[ecs.Entity]drawn
		hits := 0
		// The questions are asked in phase Update, and again between ticks, of the last index.
		ask := func() {
			for i := 0; i < 10 && len(log) > 0; i++ {
				from := 1 + random.IntN(min(len(log), rate/2))
				m := ecs.Moment{From: uint16(from), To: uint16(max(from-random.IntN(7), 1)), Part: uint8(random.IntN(256))}
				got, want := g.Colliders().At(m, 0), picture(log[len(log)-from], log[len(log)-int(m.To)], m.Blend())
				probe, move := spatial.Probe{Center: around(9), Radius: float32(i%2) / 2}, around(20)
				a, hitA := got.Cast(probe, move, everything)
				b, hitB := want.Cast(probe, move, everything)
				if hitA != hitB || a.ID != b.ID || a.Point.Distance(b.Point) > 1e-2 {
					t.Fatalf("at %d Hz, %+v has %+v for %+v", rate, m, a, b)
				}
				path := spatial.Path{From: probe.Center, To: probe.Center.Add(move), Radius: 1, Mask: 1, Start: 1}
				sameHit := func(a, b spatial.Hit) bool { return a.ID == b.ID && a.Point.Distance(b.Point) < 1e-2 }
				first, _ := got.FirstSolid(path, &spatial.Solid{Has: func(uint64) bool { return false }}, nil)
				if swept := want.Sweep(nil, path); len(swept) > 0 && first.ID != swept[0].ID || !slices.EqualFunc(got.SweepSolid(nil, path, nil), swept, sameHit) {
					t.Fatalf("at %d Hz, %+v is swept otherwise than %+v", rate, m, swept)
				}
				probe.Radius = 3
				if len(got.Overlap(nil, probe, everything)) != len(want.Overlap(nil, probe, everything)) ||
					len(got.Within(nil, probe.Center, 4, 1)) != len(want.Within(nil, probe.Center, 4, 1)) {
					t.Fatalf("at %d Hz, %+v has other neighbors", rate, m)
				}
				if hitA {
					hits++
				}
			}
		}
		g.look = func() {
			ask()
			for _, e := range all {
				at, _ := g.Core.Transform(e)
				at.Position, at.Rotation = at.Position.Add(around(0.3)), at.Rotation.Mul(detmath.QuatAxisAngle(around(1).Normalize(), 0.3)).Normalize()
				g.Core.SetTransform(e, at)
				g.SetCapsuleHalfAxis(e, v3{Z: random.Range(0.5, 1)})
			}
		}
		for tick := range 100 {
			if tick%10 == 5 {
				add()
			}
			if tick == 70 { // another future comes first, and is taken back
				before, look := g.AppendSnapshot(nil), g.look
				g.look = func() { g.Core.SetTransformPosition(all[0], v3{}) }
				g.run(1)
				if g.look = look; g.Restore(before) != nil {
					t.Fatal("it cannot be restored")
				}
			}
			g.run(1)
			ask()
			update := map[ecs.Entity]drawn{}
			for _, e := range all {
				at, _ := g.Core.Transform(e)
				d := drawn{at: at.Position, turn: at.Rotation, radius: 0.5, box: g.HasBox(e)}
				if d.half, _ = g.CapsuleHalfAxis(e); d.box {
					d.half, _ = g.BoxHalfSize(e)
				}
				update[e] = d
			}
			log = append(log, update)
		}
		if hits < 100 {
			t.Errorf("at %d Hz, only %d casts hit", rate, hits)
		}
	}
}

func TestAHistoryReachesBackItsSecondsAtAnyTickRate(t *testing.T) {
	for _, c := range []struct {
		rate    int
		seconds float32
	}{{1, 0.5}, {20, 0.5}, {60, 0.5}, {60, 2}, {120, 0.5}, {128, 0.5}, {240, 0.5}, {1000, 0.5}} {
		t.Run(fmt.Sprint(c), func(t *testing.T) {
			g := newGame(t, ecs.WithTickRate(c.rate))
			e, reach := g.remembered(v3{}), max(int(c.seconds*float32(c.rate)), 1)
			g.SetHistorySeconds(e, c.seconds)
			x := func(tick int) float32 { return 8 * float32(tick) / float32(c.rate) }
			g.look = func() { g.Core.SetTransformPosition(e, v3{X: x(int(g.Tick()))}) }
			g.run(2*reach + 40)
			for range 20 {
				g.run(1)
				now := int(g.Tick()) - 1
				for ticks := 0; ticks <= reach; ticks++ {
					if at, _ := g.seenAt(ago(ticks), e); !near(at.X, x(now-ticks)) {
						t.Fatalf("%d ticks ago it was at %v, not %v", ticks, x(now-ticks), at.X)
					}
				}
				if at, found := g.seenAt(ago(2*reach+39), e); !found || at.X > x(now-reach) || at.X < x(now-2*reach-39) {
					t.Fatalf("a moment beyond the history has it at %v", at.X)
				}
			}
		})
	}
}

func near(a, b float32) bool { return math.Abs(float64(a-b)) < 1e-3 }

func TestNobodyIsMetBeforeItAppearedOrTeleported(t *testing.T) {
	for name, change := range map[string]func(g *game, e ecs.Entity){
		"teleport":    func(g *game, e ecs.Entity) { g.Core.SetTransformPosition(e, v3{X: 50}) },
		"not tracked": func(g *game, e ecs.Entity) { g.SetColliderTracked(e, false) },
		"fresh":       func(g *game, e ecs.Entity) { g.AddHistory(e, cd.DefaultHistory()) },
	} {
		for _, box := range []bool{false, true} {
			for _, rate := range []int{60, 240} {
				g := newGame(t, ecs.WithTickRate(rate))
				e := g.remembered(v3{})
				head := g.attach(g.remembered(v3{}), e, v3{Z: 1})
				if box {
					g.AddBox(e, cd.DefaultBox())
				}
				g.run(40)
				change(g, e)
				place, _ := g.Core.TransformPosition(e)
				for since := range 20 {
					check := func() {
						for from := 1; from < 25; from++ {
							m := ecs.Moment{From: uint16(from), To: uint16(max(from-3, 1)), Part: 128}
							if at, found := g.seenAt(m, e); found != (from <= since) || found && at != place {
								t.Fatalf("%s, %d ticks later: %+v has it at %v, %v", name, since, m, at, found)
							}
							if at, found := g.seenAt(m, head); found && at != place.Add(v3{Z: 1}) && since > 0 {
								t.Fatalf("%s, %d ticks later: %+v has its head at %v", name, since, m, at)
							}
						}
					}
					g.look = check
					g.run(1)
					check()
				}
			}
		}
	}
}

func TestADeclaredSpeedIsNoTeleportOfAHistory(t *testing.T) {
	g := newGame(t)
	jet := g.remembered(v3{})
	pilot := g.attach(g.remembered(v3{}), jet, v3{Z: 2})
	g.SetColliderTopSpeed(jet, 300)
	g.run(10)
	x := float32(0)
	g.look = func() { x += 5; g.Core.SetTransformPosition(jet, v3{X: x}) }
	g.run(4)
	for _, e := range []ecs.Entity{jet, pilot} {
		if at, found := g.seenAt(ecs.Moment{From: 6, To: 2, Part: 128}, e); !found || at.X != 5 {
			t.Errorf("it is at %v, %v", at, found)
		}
	}
}

func TestAViewNeedsALayerThenAndNow(t *testing.T) {
	g := newGame(t)
	risen, fallen, broken := g.remembered(v3{}), g.remembered(v3{X: 3}), g.remembered(v3{X: 6})
	g.SetColliderLayers(risen, 0)
	g.SetColliderRadius(broken, float32(math.NaN()))
	g.run(10)
	g.SetColliderLayers(risen, 1)
	g.SetColliderLayers(fallen, 0)
	g.SetColliderRadius(broken, 1)
	g.run(3)
	if then, now := g.Colliders().At(ago(5), 0).Within(nil, v3{}, 9, 1), g.Colliders().At(ago(1), 0).Within(nil, v3{}, 9, 1); len(then) != 0 || len(now) != 2 {
		t.Errorf("5 ticks ago there are %v, and 1 tick ago %v", then, now)
	}
}

func TestNoRewindOpensAWayThroughAWall(t *testing.T) {
	for name, c := range map[string]struct {
		before, after   v3
		spawned, marked bool
	}{
		"a door that has closed":     {before: v3{X: 5, Y: 1}, after: v3{X: 5}, marked: true},
		"a door that was seen shut":  {before: v3{X: 5}, after: v3{X: 5, Y: 1}, marked: true},
		"a door that stands":         {before: v3{X: 5}, after: v3{X: 5}, marked: true},
		"a wall that was just built": {after: v3{X: 5}, spawned: true, marked: true},
		"a wall without a history":   {before: v3{X: 5, Y: 1}, after: v3{X: 5}},
	} {
		g := newGame(t)
		victim := g.remembered(v3{X: 10})
		build := func(at v3) ecs.Entity {
			door := g.wall(at)
			if g.RemoveStatic(door); c.marked {
				g.AddHistory(door, cd.DefaultHistory())
			}
			return door
		}
		door := build(c.before)
		g.run(20)
		if c.spawned {
			g.Despawn(door)
			door = build(c.after)
		}
		g.Core.SetTransformPosition(door, c.after)
		g.run(3)
		view := g.Colliders().At(ago(10), 0)
		cast, _ := view.Cast(spatial.Probe{}, v3{X: 20}, everything)
		swept := view.SweepSolid(nil, spatial.Path{To: v3{X: 20}, Mask: 1}, &spatial.Solid{Has: func(id uint64) bool { return id == door.Bits() }})
		if cast.Entity() != door || len(swept) != 2 || swept[0].Entity() != door || view.Visible(v3{}, v3{X: 10}, victim.Bits(), everything) {
			t.Errorf("%s: the cast has %+v, and the sweep %+v", name, cast, swept)
		}
		if n := len(view.Within(nil, v3{X: 5}, 3, 1)); n > 1 {
			t.Errorf("%s is %d neighbors", name, n)
		}
	}
}

func TestASweepMeetsARewoundColliderAlongItsMove(t *testing.T) {
	g := newGame(t)
	e := g.remembered(v3{})
	g.look = func() { g.Core.SetTransformPosition(e, v3{Y: 1.25 * float32(g.Tick())}) }
	g.run(21)
	for _, m := range []ecs.Moment{ago(10), {From: 12, To: 8, Part: 128}, {From: 11, To: 7, Part: 64}} {
		// It goes from 11.25 to 12.5 in that step, and ends it clear of the path.
		path := spatial.Path{From: v3{X: -1, Y: 11.875}, To: v3{X: 1, Y: 11.875}, Mask: 1}
		_, swept := g.Colliders().At(m, 0).FirstSolid(path, nil, nil)
		path.Start = 1
		if _, instant := g.Colliders().At(m, 0).FirstSolid(path, nil, nil); !swept || instant {
			t.Errorf("at %+v a sweep gives %v, and a beam %v", m, swept, instant)
		}
	}
}

func TestHistoriesAndRewindsAllocateNothing(t *testing.T) {
	g, hits := newGame(t), 0
	ball, box := g.remembered(v3{X: 5}), g.remembered(v3{X: -5})
	g.AddBox(box, cd.DefaultBox())
	g.look = func() {
		g.Core.SetTransformPosition(ball, v3{X: 5, Y: float32(g.Tick()%4) / 10})
		for _, x := range [...]float32{-9, 9} {
			if _, hit := g.Colliders().At(ago(9), 0).Cast(spatial.Probe{}, v3{X: x}, everything); hit {
				hits++
			}
		}
	}
	g.run(10)
	if n := alloctest.Steady(func() { g.run(500) }); n != 0 || hits < 2000 {
		t.Errorf("%d allocations, and %d hits", n, hits)
	}
}

func TestAMoverInPhysicsCanRewindToo(t *testing.T) {
	g := &game{World: cd.Bind(moduleOf(t, `
imports: [collision]
systems: {Look: {phase: Physics, before: collision.PlaceColliders, read: [collision.Colliders]}}`).NewWorld(nil))}
	e, seen := g.remembered(v3{}), v3{}
	look := func(s *ecs.System) {
		seen, _ = g.seenAt(ago(3), e)
		g.Core.SetTransformPosition(e, v3{X: float32(s.Tick())})
	}
	g.schedule = support.NewSchedule(g.World.World, core.EcsgenRunners(g.Core, hierarchy.NewSystems()), cd.EcsgenRunners(g.World, collision.NewSystems()),
		[]support.Runner{support.Go("game.Look", look, nil)})
	if g.run(10); seen.X != 6 {
		t.Errorf("three ticks before tick 9 it was at %v", seen)
	}
}
