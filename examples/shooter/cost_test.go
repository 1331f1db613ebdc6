package shooter

import (
	"slices"
	"testing"
	"time"

	"github.com/ecsgen/ecsgen/examples/shooter/game"
	"github.com/ecsgen/ecsgen/runtime/alloctest"
	"github.com/ecsgen/ecsgen/runtime/ecs"
)

// A brawl has 64 players all over the arena, who strafe and fire at each other as fast as they can. One in four has rockets or grenades.
type brawl struct {
	*practice
	fighters [64]ecs.Entity
}

func newBrawl(t testing.TB, rewinds bool, options ...ecs.Option) *brawl {
	b := &brawl{practice: newPractice(t, 64, options...)}
	for seat := range b.fighters {
		b.fighters[seat] = place(b.World, ecs.Seat(seat), vec{X: float32(seat%8)*9 - 32, Y: float32(seat/8)*9 - 32, Z: 0.905})
		if !rewinds {
			b.Collision.RemoveHistory(b.fighters[seat])
		}
	}
	for range 300 {
		b.tick()
	}
	return b
}

func (b *brawl) think() {
	for seat := range b.inputs {
		n := int(b.Tick()) + 7*seat
		b.inputs[seat] = game.Input{
			Move: vec{X: float32(n/40%2*2 - 1), Y: float32(n/60%2*2 - 1)},
			Aim:  value(b.Core.TransformPosition(b.fighters[(seat+1+n/30%63)%64])), Fire: b.Tick() > uint64(seat),
		}
		if seat%4 == 0 {
			b.inputs[seat].Weapon = game.WeaponRocket + game.Weapon(seat/4%2)
		}
		b.SetHealthCurrent(b.fighters[seat], 1e6)
	}
}

func (b *brawl) tick() {
	b.think()
	b.run(1)
}

func TestATickOf64WhoAllFireAllocatesNothing(t *testing.T) {
	b, hits := newBrawl(t, true), 0
	allocations := alloctest.Steady(func() {
		for range 500 {
			b.tick()
			hits += len(b.Projectile.HitEvents()) + len(b.TracedEvents())
		}
	})
	if allocations != 0 || hits < 2000 {
		t.Errorf("%d allocations, in %d shots and hits", allocations, hits)
	}
}

func TestWorkersAndRestoresChangeNoRewind(t *testing.T) {
	plain, other := newBrawl(t, true), newBrawl(t, true, ecs.WithWorkers(2), ecs.WithConcurrentSystems())
	for i := range 200 {
		if i%7 == 0 {
			other.CopyFrom(game.Bind(other.Clone()))
		}
		plain.tick()
		other.tick()
	}
	if plain.Checksum() != other.Checksum() {
		t.Error("the worlds differ")
	}
}

// BenchmarkRewind times the host's systems with and without the fighters' histories, in turns of a second of play.
func BenchmarkRewind(b *testing.B) {
	sides := [2]*brawl{newBrawl(b, false), newBrawl(b, true)}
	var ratios, plain []float64
	for b.Loop() {
		var took [2]time.Duration
		for i, side := range sides {
			for range 60 {
				side.think()
				start := time.Now()
				side.run(1)
				took[i] += time.Since(start)
			}
		}
		ratios, plain = append(ratios, float64(took[1])/float64(took[0])), append(plain, float64(took[0])/60)
	}
	slices.Sort(ratios)
	slices.Sort(plain)
	b.ReportMetric(ratios[len(ratios)/2], "with/without")
	b.ReportMetric(plain[len(plain)/2], "ns/tick-without")
}
