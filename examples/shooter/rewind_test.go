package shooter

import (
	"slices"
	"testing"

	"github.com/ecsgen/ecsgen/examples/shooter/game"
	"github.com/ecsgen/ecsgen/generated/collisiondata"
	"github.com/ecsgen/ecsgen/generated/core"
	pd "github.com/ecsgen/ecsgen/generated/projectiledata"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/spatial"
)

// lag is what a round trip of 120 ms comes to, 18 ticks.
var lag = ecs.Moment{From: 19, To: 16, Part: 85}

// A practice is a match without a session, whose frames give every seat one moment.
type practice struct {
	testing.TB
	*game.World
	schedule *ecs.Schedule
	frame    ecs.Frame
	inputs   []game.Input
	moment   ecs.Moment
}

func newPractice(t testing.TB, players int, options ...ecs.Option) *practice {
	p := &practice{TB: t, inputs: make([]game.Input, players), moment: lag}
	p.World, p.schedule = New(options...)
	p.Sync.Seats().Taken = 1<<players - 1
	p.run(1)
	return p
}

func (p *practice) run(ticks int) {
	for range ticks {
		p.frame.Reset()
		for seat := range p.inputs {
			ecs.SetInput(&p.frame, ecs.Seat(seat), p.inputs[seat])
			p.frame.SetMoment(ecs.Seat(seat), p.moment)
			p.inputs[seat].Fire = false
		}
		if err := p.schedule.StepFrame(&p.frame); err != nil {
			p.Fatal(err)
		}
	}
}

// A duel has seat 1 run past seat 0 along Y, 10 m away. Seat 0 sees it 2.4 m behind where it is.
type duel struct {
	*practice
	shooter, runner ecs.Entity
	eye, now, seen  vec
}

func newDuel(t testing.TB) *duel {
	d := &duel{practice: newPractice(t, 2)}
	d.shooter, d.runner = place(d.World, 0, vec{X: 100, Z: 0.905}), place(d.World, 1, vec{X: 110, Y: -6, Z: 0.905})
	d.inputs[1].Move = vec{Y: 1}
	d.run(45)
	d.eye, d.now = vec{X: 100, Z: 0.905 + eyeHeight}, value(d.Core.TransformPosition(d.runner))
	d.seen = d.now.Sub(vec{Y: 8 * (lag.Lag() - 1) / 60})
	return d
}

// rocket spawns one of seat 0's, which is so fast that it arrives within a tick.
func (d *duel) rocket(from, towards vec) ecs.Entity {
	r := game.DefaultRocket()
	r.Transform.Position, r.Launch.Params.Target, r.Launch.Params.Instigator, r.Launch.Ballistic.Speed = from, towards, d.shooter, 1200
	return d.SpawnRocket(r)
}

// reasons runs some ticks, and returns how the runner was hit in them.
func (d *duel) reasons(ticks int) (all []pd.Reason) {
	for range ticks {
		d.run(1)
		for _, hit := range d.Projectile.HitEvents() {
			if hit.Victim == d.runner {
				all = append(all, hit.Reason)
			}
		}
	}
	return all
}

func TestAProjectileIsJudgedAsItsSenderSees(t *testing.T) {
	for name, c := range map[string]struct {
		change  func(d *duel, rocket ecs.Entity)
		present bool
	}{
		"by default":           {change: func(*duel, ecs.Entity) {}},
		"by its instigator":    {change: func(d *duel, e ecs.Entity) { d.RemoveOwner(e) }},
		"if it pierces":        {change: func(d *duel, e ecs.Entity) { d.Projectile.AddPierce(e, pd.Pierce{Budget: 1}) }},
		"a bot's":              {func(d *duel, e ecs.Entity) { d.SetOwnerSeat(e, 9) }, true},
		"without lag":          {func(d *duel, _ ecs.Entity) { d.moment = ecs.Moment{} }, true},
		"with nobody's Sender": {func(d *duel, e ecs.Entity) { d.Projectile.AddSender(e, pd.DefaultSender()) }, true},
		"without a History":    {func(d *duel, _ ecs.Entity) { d.Collision.RemoveHistory(d.runner) }, true},
	} {
		for _, atPresent := range []bool{false, true} {
			d := newDuel(t)
			aim := d.seen
			if atPresent {
				aim = d.now
			}
			c.change(d, d.rocket(d.eye, aim))
			if hit := slices.Contains(d.reasons(2), pd.ReasonContact); hit != (atPresent == c.present) {
				t.Errorf("%s: a shot at %v hits: %v", name, aim, hit)
			}
		}
	}
}

func TestAProjectileThatMakesForAnEntityHitsIt(t *testing.T) {
	for _, mode := range []pd.Mode{pd.ModeInterped, pd.ModeTracking, pd.ModeBallistic} {
		d := newDuel(t)
		e := d.rocket(d.eye, vec{})
		params, _ := d.Projectile.LaunchParams(e)
		params.Mode, params.TargetEntity = mode, d.runner
		d.Projectile.SetLaunchParams(e, params)
		if !slices.Contains(d.reasons(40), pd.ReasonContact) {
			t.Errorf("%v misses", mode)
		}
	}
}

func TestBlastsBeamsAndChildrenAreJudgedLikeTheirProjectile(t *testing.T) {
	blast := func(d *duel, at vec) {
		d.Projectile.SetBlast(d.rocket(at, at.Add(vec{Z: 1})), pd.Blast{On: pd.TriggerSpawn, Radius: 1, Damage: 1, Cover: true})
	}
	for name, fire := range map[string]func(d *duel, at vec){
		"blast": func(d *duel, at vec) { blast(d, at.Add(vec{X: 1})) },
		"beam": func(d *duel, at vec) {
			e := d.rocket(d.eye, at)
			d.Projectile.AddBeam(e, pd.Beam{On: pd.TriggerSpawn, Length: 20})
			d.Projectile.SetLaunchBallistic(e, pd.BallisticMotion{Solver: pd.SolverDirect, Speed: 1})
		},
		"child": func(d *duel, at vec) {
			e := d.rocket(at.Sub(vec{X: 0.9}), at)
			var offspring pd.Offspring
			offspring.Children.Append(pd.Child{Template: game.GrenadeTemplate, On: pd.TriggerSpawn, Count: 1, Range: 1})
			d.Projectile.AddOffspring(e, offspring)
			d.Projectile.SetLaunchBallistic(e, pd.BallisticMotion{Solver: pd.SolverDirect, Speed: 1e-3})
			d.Despawn(d.shooter)
		},
	} {
		seen, now := newDuel(t), newDuel(t)
		fire(seen, seen.seen.Add(vec{Y: 0.2}))
		fire(now, now.now.Add(vec{Y: 0.2}))
		if a, b := seen.reasons(4), now.reasons(4); len(a) == 0 || len(b) > 0 {
			t.Errorf("a %s gives %v where the runner is seen, and %v where it is", name, a, b)
		}
	}

	// The runner is seen behind a wall, and has come out since.
	d := newDuel(t)
	wall := collisiondata.DefaultWall()
	wall.Transform.Position, wall.Box.HalfSize = d.seen.Add(vec{X: 0.6}), vec{X: 0.05, Y: 0.4, Z: 3}
	d.Collision.SpawnWall(wall)
	blast(d, d.seen.Add(vec{X: 1}))
	d.rocket(d.seen.Add(vec{X: 9}), d.seen)
	if got := d.reasons(3); len(got) > 0 {
		t.Errorf("it is hit through the wall: %v", got)
	}
}

func TestAPlayerSeesItsOwnBodyAndHitboxesInThePresent(t *testing.T) {
	d := newDuel(t)
	head := d.Spawn(core.SpatialTemplate)
	local := core.DefaultLocalTransform()
	local.Position.Z = 2
	d.Core.AddLocalTransform(head, local)
	d.Core.AddParent(head, core.Parent{Entity: d.runner})
	d.Collision.AddCollider(head, collisiondata.DefaultCollider())
	d.Collision.AddHistory(head, collisiondata.DefaultHistory())
	d.run(30)
	now := value(d.Core.TransformPosition(d.runner))
	for seat, behind := range []float32{2.4, 0} {
		view := d.Collision.Colliders().At(lag, ecs.Seat(seat))
		found := view.Within(nil, now, 4, spatial.AllLayers)
		for _, n := range found {
			if miss := now.Y - view.Center(n).Y - behind; max(miss, -miss) > 0.01 {
				t.Errorf("seat %d sees %v at %v, when the runner is at %v", seat, n.ID, view.Center(n), now)
			}
		}
		if len(found) != 2 {
			t.Errorf("seat %d sees %v", seat, found)
		}
	}
}

func TestTheDeadComeBackAndAreNotHitBeforeTheyAreSeen(t *testing.T) {
	d := newDuel(t)
	d.SetHealthCurrent(d.runner, rifleDamage)
	d.inputs[0], d.inputs[1] = game.Input{Aim: d.seen, Fire: true}, game.Input{}
	if d.run(121); d.Fighters().Count() != 1 || d.Board().Frags[0] != 1 {
		t.Fatalf("%d fighters are left, with the frags %v", d.Fighters().Count(), d.Board().Frags[:2])
	}
	d.run(1)
	heir, at := fighterOf(d.World, 1)
	place(d.World, 0, at.Add(vec{X: 3}))
	for since := range 30 {
		d.SetGunCooldown(d.shooter, 0)
		d.inputs[0] = game.Input{Aim: at, Fire: true}
		d.SetHealthCurrent(heir, 100)
		if d.run(1); (d.TracedEvents()[0].Victim == heir) != (since+1 >= int(lag.From)) {
			t.Errorf("%d ticks after its spawn, a shot has %+v", since+1, d.TracedEvents()[0])
		}
	}
	d.Sync.Seats().Taken = 2
	if d.run(1); d.Alive(d.shooter) || d.Board().Frags[0] != 0 {
		t.Error("a player who has left is still there")
	}
}
