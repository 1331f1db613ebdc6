package sim_test

import (
	"math"
	"testing"

	"github.com/ecsgen/ecsgen/examples/skirmish/game"
	"github.com/ecsgen/ecsgen/examples/skirmish/sim"
	"github.com/ecsgen/ecsgen/generated/core"
	"github.com/ecsgen/ecsgen/generated/projectiledata"
	"github.com/ecsgen/ecsgen/runtime/alloctest"
	"github.com/ecsgen/ecsgen/runtime/detmath"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/sync/synctest"
)

const cyan, amber = game.SideCyan, game.SideAmber

// An arena is a world in play, without actors.
type arena struct {
	*game.World
	t        testing.TB
	schedule *ecs.Schedule
	frame    ecs.Frame
}

func newArena(t testing.TB, drones uint32) *arena {
	w, schedule, err := sim.New(1)
	if err != nil {
		t.Fatal(err)
	}
	w.Rules().Drones, w.Core.Match().Phase = drones, core.PhasePlaying
	return &arena{World: w, t: t, schedule: schedule}
}

func (a *arena) place(id ecs.TemplateID, side game.Side, x float32) ecs.Entity {
	e := a.Spawn(id)
	a.SetUnitSide(e, side)
	a.Core.SetTransformPosition(e, detmath.Vec3{X: x})
	a.Collision.SetCollider(e, sim.Collider(side, 1))
	return e
}

func (a *arena) ship(side game.Side, seat ecs.Seat, x float32) ecs.Entity {
	e := a.place(game.FlagshipTemplate, side, x)
	a.SetUnitHealth(e, game.ShipHealth)
	player := a.Spawn(core.SpatialTemplate)
	a.Core.AddPlayer(player, core.Player{Seat: uint8(seat), Pawn: e})
	a.Core.AddPossession(e, core.Possession{Seat: uint8(seat), Player: player})
	return e
}

func (a *arena) beacon(x float32) {
	e := a.Spawn(core.SpatialTemplate)
	a.Core.SetTransformPosition(e, detmath.Vec3{X: x})
	a.AddBeacon(e, game.Beacon{})
}

// run steps with seat 0 at the controls.
func (a *arena) run(ticks int, c game.Controls) {
	for range ticks {
		ecs.SetInput(&a.frame, 0, game.Input{Controls: c})
		if err := a.schedule.StepFrame(&a.frame); err != nil {
			a.t.Fatal(err)
		}
		a.frame.Reset()
	}
}

func (a *arena) x(e ecs.Entity) float32 {
	at, _ := a.Core.TransformPosition(e)
	return at.X
}

func TestAShipIsNoFasterForWildInputAndStaysInTheArena(t *testing.T) {
	fair, wild := newArena(t, 0), newArena(t, 0)
	ship, _ := fair.ship(cyan, 0, 0), wild.ship(cyan, 0, 0)
	cheat := game.Controls{Move: detmath.Vec2{X: math.MaxFloat32}, Aim: detmath.Vec2{X: math.MaxFloat32}, Fire: game.WeaponsGun}
	fair.run(30, game.Controls{Move: detmath.Vec2{X: 1}})
	wild.run(30, cheat)
	if x := fair.x(ship); x < 10 || wild.x(ship) != x {
		t.Errorf("the ships are at %v and %v", x, wild.x(ship))
	}
	if wild.run(300, cheat); wild.x(ship) != game.HalfWidth {
		t.Errorf("the ship is at %v", wild.x(ship))
	}
}

func TestOnlyTheHostSteersBots(t *testing.T) {
	for sender, moves := range map[ecs.Seat]bool{ecs.Host: true, 1: false} {
		a := newArena(t, 0)
		bot := a.ship(amber, ecs.Host, 0)
		ecs.AddCommand(&a.frame, sender, game.Steer{Ship: bot, Controls: game.Controls{Move: detmath.Vec2{X: 1}}})
		if a.run(10, game.Controls{}); (a.x(bot) > 0) != moves {
			t.Errorf("steered by %v, the bot is at %v", sender, a.x(bot))
		}
	}
}

func TestADownedShipPaysABountyAndStartsFromHome(t *testing.T) {
	a := newArena(t, 0)
	gunner, friend, victim := a.ship(cyan, 0, 0), a.ship(cyan, 1, 5), a.ship(amber, 2, 10)
	a.SetUnitHealth(victim, 8)
	a.run(20, game.Controls{Aim: detmath.Vec2{X: 10}, Fire: game.WeaponsGun})
	kills, _ := a.ShipKills(gunner)
	if kills != 1 || a.Score().Points != [2]uint32{25, 0} || a.x(victim) != sim.Home(amber).X {
		t.Errorf("%d kills, a score of %v, and the victim is at %v", kills, a.Score().Points, a.x(victim))
	}
	for _, e := range []ecs.Entity{friend, victim} {
		if health, _ := a.UnitHealth(e); health != game.ShipHealth {
			t.Errorf("%v has %v health", e, health)
		}
	}
}

func TestAMineWaitsForAFoe(t *testing.T) {
	a := newArena(t, 0)
	a.ship(cyan, 1, 0)
	victim := a.ship(amber, 0, -20)
	ecs.SetInput(&a.frame, 1, game.Input{Controls: game.Controls{Fire: game.WeaponsMine}})
	if a.run(60, game.Controls{}); a.Shots().Count() != 1 {
		t.Fatalf("there are %d mines", a.Shots().Count())
	}
	a.run(60, game.Controls{Move: detmath.Vec2{X: 1}})
	if health, _ := a.UnitHealth(victim); health > game.ShipHealth-10 || a.Shots().Count() != 0 {
		t.Errorf("the foe has %v health, and %d mines are left", health, a.Shots().Count())
	}
}

func TestABeaconScoresForTheMajorityOnlyInPlay(t *testing.T) {
	a := newArena(t, 0)
	a.beacon(0)
	a.ship(cyan, 0, 1)
	a.ship(amber, 1, -1)
	if a.run(60, game.Controls{}); a.Score().Points != [2]uint32{} {
		t.Errorf("a tie scored %v", a.Score().Points)
	}
	a.ship(amber, 2, 3)
	a.run(60, game.Controls{}) // ten looks, of which the fourth takes it
	a.Core.Match().Phase = core.PhaseFinished
	if a.run(60, game.Controls{}); a.Score().Points != [2]uint32{0, 7} {
		t.Errorf("the score is %v", a.Score().Points)
	}
}

func TestDronesMusterInTheCountdownAndHoldTheirFire(t *testing.T) {
	a := newArena(t, 200)
	a.Core.Match().Phase = core.PhaseCountdown
	a.run(300, game.Controls{Fire: game.WeaponsGun})
	var sides [2]int
	for r := range a.Drones().Rows() {
		sides[r.UnitSide()]++
	}
	if sides != [2]int{100, 100} || a.Shots().Count() != 0 {
		t.Errorf("there are %v drones and %d shots", sides, a.Shots().Count())
	}
}

var blazing = game.Controls{Aim: detmath.Vec2{X: 40}, Fire: game.WeaponsGun | game.WeaponsMine}

// battle returns an arena in which both swarms have met.
func battle(t testing.TB, drones uint32) *arena {
	a := newArena(t, drones)
	a.beacon(0)
	a.ship(cyan, 0, -10)
	a.run(400, blazing)
	return a
}

func TestABattleInAllFourModesSurvivesRollbacks(t *testing.T) {
	a := battle(t, 200)
	missile := a.Spawn(sim.Missile)
	params := projectiledata.DefaultParams()
	params.Team, params.Target.X = 1, 20
	a.Projectile.SetLaunchParams(missile, params)

	modes, bursts := map[projectiledata.Mode]bool{}, 0
	err := synctest.Run(a.schedule, 60, func(_ uint64, frame *ecs.Frame) {
		ecs.SetInput(frame, 0, game.Input{Controls: blazing})
		for r := range a.Shots().Rows() {
			modes[r.ShotMode()] = true
		}
		bursts += len(a.BurstEvents())
	})
	if err != nil || len(modes) != 4 || bursts == 0 {
		t.Errorf("modes %v, %d bursts, and the error %v", modes, bursts, err)
	}
}

func TestASteadyTickAllocatesNothing(t *testing.T) {
	a := battle(t, 3000)
	start := game.Bind(a.Clone())
	// The same ticks run twice, so the first run grows each table to its peak.
	if n := alloctest.Steady(func() { a.CopyFrom(start); a.run(300, blazing) }); n != 0 {
		t.Errorf("%d allocations", n)
	}
}

func BenchmarkTick(b *testing.B) {
	a := battle(b, 3000)
	for b.Loop() {
		a.run(1, blazing)
	}
}

func TestATriggerThatWasOnlyTappedFires(t *testing.T) {
	a := newArena(t, 0)
	a.ship(cyan, 1, 0)
	ecs.SetInput(&a.frame, 1, game.Input{Pulled: game.WeaponsMine})
	a.run(60, game.Controls{})
	if a.Shots().Count() != 1 {
		t.Errorf("there are %d mines", a.Shots().Count())
	}
}
