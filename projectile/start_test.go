package projectile_test

import (
	"math"
	"slices"
	"testing"

	pd "github.com/ecsgen/ecsgen/generated/projectiledata"
	"github.com/ecsgen/ecsgen/projectile/internal/arena"
	"github.com/ecsgen/ecsgen/runtime/detmath"
	"github.com/ecsgen/ecsgen/runtime/ecs"
)

func pitchOf(direction v3) float32 { return float32(math.Asin(float64(direction.Z)) * 180 / math.Pi) }

// launch returns the Spawned event of a shell, which has flown one tick.
func (g game) launch(shell arena.Shell) pd.Spawned {
	g.SpawnShell(shell)
	g.Step()
	return g.Projectile.SpawnedEvents()[0]
}

func TestAStaticProjectileStaysPut(t *testing.T) {
	shell := aimed(pd.ModeStatic, v3{X: 9})
	shell.Transform.Position, shell.Flight.Velocity, shell.Launch.Lifespan = v3{Y: 3}, v3{X: 5}, 1
	if s := newGame().fly(shell); s.ticks != 60 || s.end.Point != (v3{Y: 3}) || s.end.Reason != pd.ReasonLifespan {
		t.Errorf("after %d ticks: %+v", s.ticks, s.end)
	}
}

// OpenStax College Physics: 35 m/s at a level target 75 m away needs 18.4°.
func TestTheSolverGivesThePublishedLowArcAndItsComplement(t *testing.T) {
	for solver, degrees := range map[pd.Solver]float32{pd.SolverLowArc: 18.4, pd.SolverHighArc: 71.6} {
		g, shell := newGame(), aimed(pd.ModeDefault, v3{X: 75})
		shell.Launch.Ballistic.Solver, shell.Launch.Ballistic.Speed = solver, 35
		spawned := g.launch(shell)
		s := g.watch(spawned.Projectile, 999)
		if !near(pitchOf(spawned.Normal), degrees, 0.05) || s.end.Reason != pd.ReasonArrival || s.end.Point.Distance(v3{X: 75}) > 0.005 {
			t.Errorf("%v: starts at %v° and ends with %+v", solver, pitchOf(spawned.Normal), s.end)
		}
	}
}

// OpenStax College Physics: 45° at 40 m/s reaches 163 m.
func TestThePitchSolverGivesThePublishedSpeed(t *testing.T) {
	g, shell := newGame(), aimed(pd.ModeBallistic, v3{Y: 163})
	shell.Launch.Ballistic.Solver, shell.Launch.Ballistic.Pitch, shell.Launch.Params.Multipliers.Ballistic.Pitch = pd.SolverPitch, 30, 1.5
	s := g.fly(shell)
	if !near(s.velocities[0].Y*math.Sqrt2, 40, 0.05) || s.end.Point.Distance(v3{Y: 163}) > 0.005 {
		t.Errorf("starts with %v and ends with %+v", s.velocities[0], s.end)
	}
}

func TestABallisticShotLeadsAMovingTarget(t *testing.T) {
	for _, solver := range []pd.Solver{pd.SolverLowArc, pd.SolverHighArc, pd.SolverPitch} {
		for _, gravity := range []v3{{Z: -9.8}, {Y: -9.8}, {}} {
			for _, lead := range []bool{true, false} {
				g, shell, velocity := newGame(), aimed(pd.ModeBallistic, v3{}), v3{X: -3, Y: 2, Z: 5}
				g.Collision.Gravity().Acceleration = gravity
				target := g.unit(v3{X: 70, Y: 3, Z: -4}, velocity)
				g.Collision.SetColliderRadius(target, 0.02)
				shell.Launch.Params.TargetEntity, shell.Launch.Params.TargetVelocity = target, velocity
				shell.Launch.Ballistic.Solver, shell.Launch.Ballistic.Lead = solver, lead
				if s := g.fly(shell); (s.end.Victim == target) != lead {
					t.Errorf("%v, gravity %v, lead %v: %+v", solver, gravity, lead, s.end)
				}
			}
		}
	}
}

func TestATargetOutOfRangeDownhillAboveOrAtZeroDistanceGivesNoNaN(t *testing.T) {
	for _, c := range []struct {
		target           v3
		bySpeed, byPitch bool
	}{
		{v3{X: 164}, false, true}, {v3{X: 200, Z: -90}, true, true}, {v3{Z: 50}, true, false},
		{v3{Z: 82}, false, false}, {v3{Z: -50}, true, false}, {v3{}, true, true},
	} {
		for solver, reachable := range map[pd.Solver]bool{pd.SolverLowArc: c.bySpeed, pd.SolverHighArc: c.bySpeed, pd.SolverPitch: c.byPitch} {
			shell := aimed(pd.ModeBallistic, c.target)
			shell.Launch.Ballistic.Solver = solver
			s := newGame().fly(shell)
			if reachable && (s.end.Reason != pd.ReasonArrival || !(s.end.Point.Distance(c.target) < 0.01)) || !reachable && s.end.Reason != pd.ReasonUnreachable {
				t.Errorf("%v to %v: %+v", solver, c.target, s.end)
			}
			shell.Launch.Ballistic.Farthest = true
			if s := newGame().fly(shell); !reachable && (s.end.Reason != pd.ReasonLifespan || !s.end.Point.IsFinite()) {
				t.Errorf("%v as far as it goes to %v: %+v", solver, c.target, s.end)
			}
		}
		for _, mode := range []pd.Mode{pd.ModeInterped, pd.ModeTracking} {
			shell := aimed(mode, c.target)
			shell.Launch.Interped.Side = [3]float32{1, 2, 3}
			if s := newGame().fly(shell); s.end.Reason != pd.ReasonArrival || s.end.Point != c.target {
				t.Errorf("%v to %v: %+v", mode, c.target, s.end)
			}
		}
	}
}

func TestTheFarthestShotIsReportedAndHalvesTheAngleToTheVertical(t *testing.T) {
	for target, degrees := range map[v3]float32{{X: 900}: 45, {Y: 900, Z: 900}: 67.5, {X: 900, Z: -900}: 22.5} {
		shell := aimed(pd.ModeBallistic, target)
		shell.Launch.Ballistic.Farthest = true
		if spawned := newGame().launch(shell); spawned.Reason != pd.ReasonUnreachable || !near(pitchOf(spawned.Normal), degrees, 0.01) {
			t.Errorf("to %v: %+v", target, spawned)
		}
	}
}

func TestAnInterpedShotKeepsToItsSpeedAndItsCurves(t *testing.T) {
	shell := aimed(pd.ModeInterped, v3{Y: 40})
	shell.Launch.Interped = pd.InterpedMotion{Speed: 15, Forward: [3]float32{0, 1, 0}, Side: [3]float32{2, 0, -2}, Up: [3]float32{1, 3, 2}}
	shell.Launch.Params.Multipliers.Interped.Speed, shell.Launch.Params.Multipliers.Interped.Offset.Z = 2, 2
	s := newGame().fly(shell)
	for tick, want := range map[int]v3{20: {X: -2, Y: 10, Z: 2}, 40: {Y: 21, Z: 6}, 60: {X: 2, Y: 30, Z: 4}} {
		if got := s.path[tick-1]; got.Distance(want) > 1e-3 {
			t.Errorf("after %d ticks it is at %v, want %v", tick, got, want)
		}
	}
	if s.ticks < 80 || s.ticks > 81 || s.end.Point != (v3{Y: 40}) || s.velocities[9].Distance(s.path[9].Sub(s.path[8]).Scale(60)) > 1e-3 {
		t.Errorf("after %d ticks: %+v", s.ticks, s.end)
	}
}

func TestSpreadIsBoundedAndFollowsItsSeed(t *testing.T) {
	middle := func(world uint64, seed uint32) v3 {
		shell := aimed(pd.ModeInterped, v3{X: 40})
		shell.Launch.Interped.Spread, shell.Launch.Params.Seed = v3{Y: 2, Z: 1}, seed
		return newGame(ecs.WithSeed(world)).fly(shell).path[29]
	}
	if middle(1, 5) != middle(2, 5) || middle(1, 0) != middle(1, 0) || middle(1, 0) == middle(2, 0) {
		t.Error("a seed must fix the spread, and without one the world's seed must")
	}
	var widest float32
	for seed := range uint32(30) {
		at := middle(0, seed+1)
		if widest = max(widest, at.Y); !near(at.X, 20, 1e-3) || !near(at.Y, 0, 2) || !near(at.Z, 0, 1) {
			t.Errorf("seed %d: half way it is at %v", seed+1, at)
		}
	}
	if widest < 1.5 {
		t.Errorf("the widest of 30 is %v", widest)
	}
}

func TestTrackingKeepsToItsSpeedsAndItsLateralLimit(t *testing.T) {
	shell := aimed(pd.ModeTracking, v3{X: 400})
	shell.Launch.Params.Direction = v3{Y: 7}
	shell.Launch.Tracking = pd.TrackingMotion{Speed: 5, Acceleration: 4, TopSpeed: 20, Lateral: 10}
	shell.Launch.Params.Multipliers.Tracking = pd.TrackingMultipliers{Scale: 1, Speed: 2, Acceleration: 3, Lateral: 2}
	s, before := newGame().fly(shell), v3{Y: 10}
	var hardest float32
	for tick, v := range s.velocities {
		hardest = max(hardest, v.Normalize().Cross(before).Length()*60)
		if before = v; !near(v.Length(), min(10+12*float32(tick+1)/60, 40), 0.01) {
			t.Fatalf("tick %d: its speed is %v", tick, v.Length())
		}
	}
	if !near(hardest, 20, 0.02) || s.end.Reason != pd.ReasonArrival {
		t.Errorf("it turned at up to %v m/s², and ended with %+v", hardest, s.end)
	}
}

func TestAMissileDoesNotOrbitATargetInsideItsTurningCircle(t *testing.T) {
	random := detmath.NewRand(3)
	targets := []v3{{Y: 16}, {X: -5}, {X: 1, Z: 2}, {X: -40}}
	for range 100 {
		targets = append(targets, scatter(&random, 30, 10))
	}
	for i, target := range targets {
		shell := aimed(pd.ModeTracking, target) // it turns in a radius of 16 m
		shell.Launch.Params.Direction = v3{X: 1}
		if i%3 == 2 {
			shell.Launch.Tracking.Acceleration = 30
		}
		if s := newGame().fly(shell); s.end.Reason != pd.ReasonArrival || s.ticks > 400 {
			t.Errorf("to %v: after %d ticks, %+v", target, s.ticks, s.end)
		}
	}
}

func TestAMissileThatLeadsFliesStraightToTheCollision(t *testing.T) {
	var ticks []int
	for _, lead := range []bool{true, false} {
		g, shell := newGame(), aimed(pd.ModeTracking, v3{})
		target := g.unit(v3{X: 128}, v3{Y: 24})
		shell.Launch.Params.TargetEntity, shell.Launch.Tracking.Lead = target, lead
		s := g.fly(shell)
		if ticks = append(ticks, s.ticks); s.end.Victim != target {
			t.Errorf("lead %v: %+v", lead, s.end)
		}
	}
	// The straight line takes 128 / √(40² - 24²) = 4 s, and the pursuit curve 128 × 40 / (40² - 24²) = 5 s.
	if !near(float32(ticks[0]), 240, 4) || !near(float32(ticks[1]), 300, 6) {
		t.Errorf("they took %v ticks", ticks)
	}
}

func TestAShotGoesOnToADeadTargetsLastPlaceAndNotToItsSlotsNextOwner(t *testing.T) {
	for _, mode := range []pd.Mode{pd.ModeInterped, pd.ModeTracking} {
		g, shell := newGame(), aimed(mode, v3{})
		target := g.unit(v3{X: 60}, v3{Y: 12})
		shell.Launch.Params.TargetEntity = target
		e := g.SpawnShell(shell)
		g.run(30)
		last, _ := g.Core.TransformPosition(target)
		g.Despawn(target)
		heir := g.unit(v3{X: -30}, v3{})
		if s := g.watch(e, 999); heir.Index() != target.Index() || s.end.Reason != pd.ReasonArrival || s.end.Point != last {
			t.Errorf("%v: last seen at %v; %+v", mode, last, s.end)
		}
	}
}

func TestEachRemovalRuleCanBeSwitchedOff(t *testing.T) {
	for _, mode := range []pd.Mode{pd.ModeInterped, pd.ModeBallistic, pd.ModeTracking} {
		shell := aimed(mode, v3{X: 20})
		shell.Launch.Lifespan, shell.Shot.Ends = 2, pd.EndsLifespan
		if s := newGame().fly(shell); s.ticks != 120 || s.end.Reason != pd.ReasonLifespan || mode == pd.ModeInterped && s.end.Point != (v3{X: 20}) {
			t.Errorf("%v without Arrival: after %d ticks, %+v", mode, s.ticks, s.end)
		}
		shell.Launch.Lifespan, shell.Shot.Ends = 0.1, pd.EndsArrival
		if s := newGame().fly(shell); s.end.Reason != pd.ReasonArrival {
			t.Errorf("%v without Lifespan: %+v", mode, s.end)
		}
		shell.Shot.Ends |= pd.EndsLifespan
		if s := newGame().fly(shell); s.ticks != 6 || s.end.Reason != pd.ReasonLifespan {
			t.Errorf("%v with both: after %d ticks, %+v", mode, s.ticks, s.end)
		}
	}
	for ends, want := range map[pd.Ends]pd.Reason{
		pd.EndsHit: pd.ReasonContact, pd.EndsSpent: pd.ReasonSpent, pd.EndsObstacle: pd.ReasonObstacle, 0: pd.ReasonLifespan,
	} {
		g, shell := newGame(), bullet(v3{}, v3{X: 30})
		units := []ecs.Entity{g.unit(v3{X: 5}, v3{}), g.unit(v3{X: 7}, v3{}), g.wall(v3{X: 9}, v3{Y: 1, Z: 1})}
		shell.Shot.Ends = ends | pd.EndsLifespan
		hit := map[pd.Ends]int{pd.EndsHit: 1, pd.EndsSpent: 1, pd.EndsObstacle: 3, 0: 2}[ends]
		if s := g.fly(shell); s.end.Reason != want || !slices.Equal(s.victims(), units[:hit]) {
			t.Errorf("ends %v: hit %v, and %+v", ends, s.victims(), s.end)
		}
	}
}

func TestOnlyTheMultipliersOfItsModeApply(t *testing.T) {
	for mode, by := range map[pd.Mode]float32{pd.ModeStatic: 2, pd.ModeInterped: 3, pd.ModeBallistic: 4, pd.ModeTracking: 5} {
		g, shell := newGame(), aimed(mode, v3{X: 50})
		m := &shell.Launch.Params.Multipliers
		m.Static.Scale, m.Interped.Scale, m.Ballistic.Scale, m.Tracking.Scale = 2, 3, 4, 5
		m.Static.Damage, m.Interped.Damage, m.Ballistic.Damage, m.Tracking.Damage = 20, 30, 40, 50
		shell.Flight.Radius = 0.5
		e := g.SpawnShell(shell)
		g.Projectile.AddBlast(e, pd.Blast{Damage: 2, Radius: 3})
		g.Step()
		shot, _ := g.Projectile.Shot(e)
		radius, _ := g.Projectile.FlightRadius(e)
		blast, _ := g.Projectile.Blast(e)
		if scale, _ := g.Core.TransformScale(e); scale.Y != by || radius != by/2 || shot.Damage != 10*by || shot.Mode != mode || blast != (pd.Blast{Damage: 20 * by, Radius: 3 * by}) {
			t.Errorf("%v: scale %v, radius %v, %+v, %+v", mode, scale, radius, shot, blast)
		}
	}
	shell := aimed(pd.ModeBallistic, v3{X: 1})
	shell.Launch.Ballistic.Solver, shell.Launch.Lifespan = pd.SolverDirect, 1
	shell.Launch.Params.Multipliers.Ballistic.Speed, shell.Launch.Params.Multipliers.Ballistic.Gravity = 0.5, 2
	if s := newGame().fly(shell); s.end.Point.Distance(v3{X: 20, Z: -9.8}) > 1e-3 {
		t.Errorf("at half the speed and twice the gravity: %+v", s.end)
	}
}

func TestAHeldProjectileWaitsAndHitsAlongTheWayItIsMoved(t *testing.T) {
	for mode := pd.ModeStatic; mode <= pd.ModeTracking; mode++ {
		g := newGame()
		unit, e := g.unit(v3{Y: 5}, v3{}), g.SpawnShell(aimed(mode, v3{X: 10}))
		g.Projectile.AddHeld(e, pd.Held{})
		if s := g.watch(e, 60); s.ticks != 60 || s.path[59] != (v3{}) || s.velocities[59] != (v3{}) {
			t.Fatalf("%v: %+v", mode, s)
		}
		g.Core.SetTransformPosition(e, v3{Y: 9})
		if s := g.watch(e, 1); s.end.Victim != unit {
			t.Errorf("%v: %+v", mode, s.end)
		}
	}
}

func TestAReleasedProjectileGoesOnAndKeepsItsLifespan(t *testing.T) {
	for mode, want := range map[pd.Mode]pd.Reason{pd.ModeInterped: pd.ReasonArrival, pd.ModeBallistic: pd.ReasonLifespan, pd.ModeTracking: pd.ReasonArrival} {
		g, shell := newGame(), aimed(mode, v3{X: 10})
		shell.Launch.Lifespan, shell.Launch.Tracking.Acceleration = 2, 50
		e := g.SpawnShell(shell)
		g.Projectile.AddHeld(e, pd.Held{})
		g.run(5)
		g.Projectile.RemoveHeld(e)
		if s := g.watch(e, 999); s.end.Reason != want || want == pd.ReasonLifespan && s.ticks != 115 {
			t.Errorf("%v: after %d ticks, %+v", mode, s.ticks, s.end)
		}
	}
}
