package projectile_test

import (
	"math"
	"slices"
	"testing"

	cd "github.com/ecsgen/ecsgen/generated/collisiondata"
	pd "github.com/ecsgen/ecsgen/generated/projectiledata"
	"github.com/ecsgen/ecsgen/projectile/internal/arena"
	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/runtime/detmath"
	"github.com/ecsgen/ecsgen/runtime/ecs"
)

func TestAFastShotOnItsLastTickHitsTheFirstColliderButNotItsShooter(t *testing.T) {
	g, shell := newGame(ecs.WithTickRate(64)), bullet(v3{}, v3{X: 64 * 128})
	g.unit(v3{X: 90}, v3{})
	near, shooter := g.unit(v3{X: 32.5}, v3{}), g.unit(v3{}, v3{})
	shell.Shot.Instigator, shell.Shot.Damage, shell.Launch.Lifespan, shell.Poison.Dose = shooter, 12, 1.0/64, 5
	e := g.SpawnShell(shell)
	g.Step()
	want := pd.Hit{
		Projectile: e, Instigator: shooter, Victim: near, Template: arena.ShellTemplate,
		Damage: 12, Point: v3{X: 32}, Normal: v3{X: -1}, Reason: pd.ReasonContact,
	}
	hits, died, end := g.Projectile.HitEvents(), g.Projectile.DiedEvents(), pd.Died(want)
	end.Reason = pd.ReasonSpent
	if g.Alive(e) || !slices.Equal(hits, []pd.Hit{want}) || !slices.Equal(died, []pd.Died{end}) {
		t.Errorf("alive %v, hit %+v, died %+v", g.Alive(e), hits, died)
	}
	if dose, _ := g.WalkerPoisoned(near); dose != 5 {
		t.Errorf("a system in Physics read a dose of %d from the shell, want 5", dose)
	}
}

func TestTheNextOwnerOfTheShootersSlotCanBeHit(t *testing.T) {
	g, shell := newGame(), bullet(v3{}, v3{})
	shell.Shot.Instigator = g.unit(v3{}, v3{})
	g.SpawnShell(shell)
	g.Step()
	g.Despawn(shell.Shot.Instigator)
	heir := g.unit(v3{}, v3{})
	g.Step()
	if hits := g.Projectile.HitEvents(); heir.Index() != shell.Shot.Instigator.Index() || len(hits) != 1 || hits[0].Victim != heir {
		t.Errorf("%v took the slot of %v; hits %+v", heir, shell.Shot.Instigator, hits)
	}
}

func TestAProjectileWithAColliderIsHitByOthersOnly(t *testing.T) {
	g := newGame()
	idle := arena.DefaultRocket()
	idle.Shot.Mode = pd.ModeStatic
	rocket := g.SpawnRocket(idle)
	g.run(2)
	g.SpawnShell(bullet(v3{X: -1}, v3{X: 60}))
	g.Step()
	if hits := g.Projectile.HitEvents(); !g.Alive(rocket) || len(hits) != 1 || hits[0].Victim != rocket {
		t.Errorf("alive %v, hits %+v", g.Alive(rocket), hits)
	}
}

// touch returns when, from 0 to 1, a point that moves from a to b is first within radius of the origin.
func touch(a, b [3]float64, radius float64) (float64, bool) {
	var dd, ad, aa float64
	for i := range a {
		d := b[i] - a[i]
		dd, ad, aa = dd+d*d, ad+a[i]*d, aa+a[i]*a[i]
	}
	if aa <= radius*radius {
		return 0, true
	}
	when := (-ad - math.Sqrt(ad*ad-dd*(aa-radius*radius))) / dd
	return when, when >= 0 && when <= 1
}

func offset(a, b v3) [3]float64 {
	return [3]float64{float64(a.X) - float64(b.X), float64(a.Y) - float64(b.Y), float64(a.Z) - float64(b.Z)}
}

// allPairs returns each shot's victim. before has the positions of a tick ago.
func allPairs(g game, before map[ecs.Entity]v3) map[ecs.Entity]ecs.Entity {
	type ball struct {
		cd.Collider
		entity   ecs.Entity
		from, to v3
	}
	var balls []ball
	for r := range g.Units().Rows() {
		from, ok := before[r.Entity()]
		if !ok {
			from = r.TransformPosition()
		}
		balls = append(balls, ball{r.Collider(), r.Entity(), from, r.TransformPosition()})
	}
	victims := map[ecs.Entity]ecs.Entity{}
	for r := range g.Shots().Rows() {
		first, from := math.Inf(1), before[r.Entity()]
		for _, b := range balls {
			when, ok := touch(offset(from, b.from), offset(r.TransformPosition(), b.to), float64(r.FlightRadius())+float64(b.Radius))
			ok = ok && b.Layers&r.ShotMask() != 0 && b.entity != r.ShotInstigator() && (b.Team == 0 || b.Team != r.ShotTeam())
			if ok && (when < first || when == first && b.entity.Bits() < victims[r.Entity()].Bits()) {
				first, victims[r.Entity()] = when, b.entity
			}
		}
	}
	return victims
}

func TestHitsAreThoseOfAnAllPairsSearch(t *testing.T) {
	total := 0
	for seed := range uint64(12) {
		w, random := arena.NewWorld(), detmath.NewRand(seed)
		schedule := arena.NewSchedule(w, logic{})
		g, before := game{w, schedule.Step}, map[ecs.Entity]v3{}
		var (
			units []ecs.Entity
			want  map[ecs.Entity]ecs.Entity
		)
		schedule.Observe(func(s *desc.System) {
			if s.Name == "projectile.Hold" {
				want = allPairs(g, before)
			}
		})
		deadline := map[ecs.Entity]int{}
		for tick := range 20 {
			for range 8 {
				e := g.unit(scatter(&random, 60, 2), scatter(&random, 30, 1))
				g.Collision.SetCollider(e, cd.Collider{Radius: random.Range(0, 2), Layers: 1 << random.IntN(3), Team: uint8(random.IntN(3))})
				units = append(units, e)
			}
			g.Despawn(units[random.IntN(len(units))])
			for i := range 300 {
				shell, life := arena.DefaultShell(), 1+random.IntN(12)
				shell.Transform.Position, shell.Flight.Velocity = scatter(&random, 60, 2), scatter(&random, 50, 5)
				if i%40 == 0 {
					shell.Flight.Velocity = shell.Flight.Velocity.Scale(100)
				}
				shell.Flight.Radius, shell.Shot.Mask = random.Range(0, 0.3), uint32(random.IntN(8))
				shell.Shot.Instigator, shell.Launch.Lifespan = units[random.IntN(len(units))], float32(life)/60
				params := &shell.Launch.Params
				params.Mode, params.Target, params.Team = pd.Mode(random.IntN(5)), scatter(&random, 60, 2), uint8(random.IntN(3))
				shell.Launch.Interped.Spread, shell.Shot.Ends = v3{Y: 2, Z: 2}, pd.EndsLifespan|pd.EndsHit
				e := g.SpawnShell(shell)
				before[e], deadline[e] = shell.Transform.Position, tick+life-1
			}
			g.Step()
			hits := g.Projectile.HitEvents()
			for _, hit := range hits {
				if hit.Victim != want[hit.Projectile] {
					t.Fatalf("seed %d, tick %d: %+v, want victim %v", seed, tick, hit, want[hit.Projectile])
				}
			}
			deaths := 0
			for e, last := range deadline {
				ends := last == tick || !want[e].IsZero()
				if g.Alive(e) == ends {
					t.Fatalf("seed %d, tick %d: %v is alive: %v", seed, tick, e, ends)
				}
				if ends {
					deaths++
					delete(deadline, e)
				}
			}
			if died := len(g.Projectile.DiedEvents()); len(hits) != len(want) || died != deaths {
				t.Fatalf("seed %d, tick %d: %d hits and %d deaths, want %d and %d", seed, tick, len(hits), died, len(want), deaths)
			}
			total += len(hits)
			for e := range g.Entities(nil) {
				before[e], _ = g.Core.TransformPosition(e)
			}
		}
	}
	if total < 1000 {
		t.Errorf("only %d hits were compared", total)
	}
}
