package shooter

import (
	"slices"
	"testing"

	"github.com/ecsgen/ecsgen/examples/shooter/game"
	"github.com/ecsgen/ecsgen/generated/projectiledata"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/spatial"
	"github.com/ecsgen/ecsgen/sync/session"
)

// The players stand in pairs, and strafe at full speed. Each shoots at the other as its own client draws it, or a body's width beside that.
func TestAPlayerHitsWhatItSeesAndNothingElse(t *testing.T) {
	const bodyWidth = 0.8
	var aimed, hits, wide, wideHits, hitsWithoutRewind int
	var errors []float32
	for seed := range *seeds {
		m := newMatch(t, setup{players: 16, seed: seed, link: distant})
		for _, p := range m.players {
			place(m.w, p.seat(), lane(p.seat()))
		}
		m.onTick = func(frame *ecs.Frame) {
			for _, shot := range m.w.TracedEvents() {
				seat := ecs.Seat(shot.Seat)
				var input game.Input
				m.must(input.UnmarshalBinary(value(frame.Input(seat))))
				target, _ := fighterOf(m.w, seat^1)
				if input.Move.Z != 0 {
					wide++
					wideHits += count(shot.Victim == target)
					continue
				}
				aimed++
				hits += count(shot.Victim == target)
				index, others := m.w.Collision.Colliders(), spatial.Filter{Mask: spatial.AllLayers, Ignore: shot.By.Bits()}
				now, _ := index.Cast(spatial.Probe{Center: shot.From}, input.Aim.Sub(shot.From).Scale(2), others)
				hitsWithoutRewind += count(now.Entity() == target)
				seen := index.At(frame.Moment(seat), seat)
				for _, n := range seen.Within(nil, input.Aim, 5, spatial.AllLayers) {
					errors = append(errors, seen.Center(n).Distance(input.Aim))
				}
			}
		}
		for frame := range 220 {
			for _, p := range m.players {
				n := frame + 5*int(p.seat())
				p.input.Move = vec{Y: float32(n/45%2*2 - 1)}
				_, own := fighterOf(p.w, p.seat())
				_, p.input.Aim = fighterOf(p.w, p.seat()^1)
				p.input.Fire = frame >= 40 && frame < 205 && n%7 == 0
				if n/7%3 == 0 { // a fighter that walks ignores Z, so that tells the host's side of the test
					beside := p.input.Aim.Sub(own).Cross(vec{Z: float32(n/7%2*2 - 1)}).Normalize()
					p.input.Aim, p.input.Move.Z = p.input.Aim.Add(beside.Scale(bodyWidth)), 1e-9
				}
			}
			m.run(1)
		}
	}
	slices.Sort(errors)
	if aimed < 200 || wide < 100 || len(errors) != aimed {
		t.Fatalf("%d shots were aimed and %d wide, and %d had a target near", aimed, wide, len(errors))
	}
	median := errors[len(errors)/2]
	t.Logf("%d of %d aimed shots hit, and %d would without the rewind; %d of %d wide ones hit; the rewound place is off by %.1f mm at the median and %.1f mm for 99%%",
		hits, aimed, hitsWithoutRewind, wideHits, wide, median*1000, errors[len(errors)*99/100]*1000)
	if hits*100 < aimed*99 || wideHits > 0 || median > 0.02 || hitsWithoutRewind*2 > aimed {
		t.Fail()
	}
}

func count(b bool) int {
	if b {
		return 1
	}
	return 0
}

func TestOwnRocketIsDrawnInTheFrameOfTheTriggerAndOnce(t *testing.T) {
	for seed := range *seeds + 3 {
		m := newMatch(t, setup{players: 2, seed: seed, link: distant})
		p := m.players[0]
		place(m.w, p.seat(), vec{X: 20, Y: 20, Z: 0.905})
		place(m.w, p.seat()^1, vec{X: -20, Z: 0.905})
		m.run(40 + int(seed%7))
		p.input = game.Input{Weapon: game.WeaponRocket, Aim: vec{X: 40, Y: 20, Z: 2}, Fire: true}
		var rocket ecs.Entity
		var launched, explosions, first, drawn int
		m.onTick = func(*ecs.Frame) { launched += len(m.w.Projectile.SpawnedEvents()) }
		for frame := range 100 {
			m.run(1)
			for r := range p.w.Shots().Rows() {
				if rocket.IsZero() {
					rocket, first = r.Entity(), frame
				}
				if r.Entity() != rocket || frame != first+drawn {
					t.Fatalf("seed %d: frame %d has a second rocket, or the first again", seed, frame)
				}
				drawn++
			}
			for e := range session.Effects[projectiledata.Died](p) {
				explosions += count(e.First) - count(e.Status == session.Cancelled)
			}
		}
		// It flies 20 m at 30 m/s.
		if first != 0 || drawn < 36 || drawn > 44 || launched != 1 || explosions != 1 {
			t.Errorf("seed %d: it is drawn from frame %d for %d frames; the host launched %d, and the client saw %d explode", seed, first, drawn, launched, explosions)
		}
	}
}

func TestARocketThatLeadsTheDrawnTargetHitsItAsPredicted(t *testing.T) {
	var fired, hits, cancelled int
	for seed := range *seeds {
		m := newMatch(t, setup{players: 2, seed: seed, link: distant})
		p, runner := m.players[0], m.players[1]
		place(m.w, p.seat(), vec{X: 100, Z: 0.905})
		target := place(m.w, runner.seat(), vec{X: 115, Y: -20, Z: 0.905})
		runner.input.Move = vec{Y: 1}
		m.onTick = func(*ecs.Frame) {
			for _, hit := range m.w.Projectile.HitEvents() {
				hits += count(hit.Victim == target && hit.Reason == projectiledata.ReasonContact)
			}
		}
		for frame := range 320 {
			if frame >= 50 && frame <= 215 && frame%55 == 50 {
				_, own := fighterOf(p.w, p.seat())
				_, drawn := fighterOf(p.w, runner.seat())
				aim := drawn
				for range 4 {
					aim = drawn.Add(vec{Y: 8 * aim.Distance(own) / 30})
				}
				p.input = game.Input{Weapon: game.WeaponRocket, Aim: aim, Fire: true}
				fired++
			}
			m.run(1)
			for e := range session.Effects[projectiledata.Died](p) {
				cancelled += count(e.Status == session.Cancelled)
			}
		}
	}
	t.Logf("%d of %d rockets hit, and %d explosions were taken back", hits, fired, cancelled)
	if hits*10 < fired*9 || cancelled*10 > fired {
		t.Fail()
	}
}
