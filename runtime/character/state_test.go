package character_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/ecsgen/ecsgen/generated/characterdata"
	"github.com/ecsgen/ecsgen/generated/collisiondata"
	"github.com/ecsgen/ecsgen/runtime/alloctest"
	"github.com/ecsgen/ecsgen/runtime/asset"
	"github.com/ecsgen/ecsgen/runtime/character/internal/yard"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/internal/schedule"
	"github.com/ecsgen/ecsgen/runtime/internal/store"
)

func TestAtRestItWritesNothing(t *testing.T) {
	inAll(t, func(s *scene) {
		s.floor()
		s.ramp(3, 30)
		s.slab(-9, -2, 0.3)
		h, _, _ := s.stand(v3{}), s.stand(v3{X: 5, Z: 1.5}), s.stand(v3{X: -1.65, Z: 0.3})
		var seen schedule.Seen
		written := false
		s.watch = func(w yard.WatchSystem) {
			written = (*schedule.System)(w.System).Written((*store.Query)(ecs.QueryOf(w.Bodies())), &seen)
		}
		s.run(60)
		s.check(!written, "characters at rest count as written")
		h.walk(east, 1)
		s.check(written, "one that walks does not")
	})
}

func TestItCrouchesOnItsFeetAndCannotRiseThroughACeiling(t *testing.T) {
	inAll(t, func(s *scene) {
		s.floor()
		s.box(v3{X: 1, Y: -9, Z: 1.1}, v3{X: 9, Y: 9, Z: 2})
		h := s.stand(v3{}, instant)
		s.Character.SetCharacterHeight(h.e, 0.9)
		h.walk(east, 60)
		s.near("crouched", h.at(), v3{X: 5, Z: 0.45 + skin}, 1e-3)
		h.wish(v3{})
		s.Character.SetCharacterHeight(h.e, 1.8)
		s.run(5)
		s.check(h.motion().Stuck && h.at().Z < 1.1 && h.at().Z > 0, "it is %v at %v", h.motion(), h.at())
	})
}

func TestAStartInsideAWallLeavesByTheShortestWayOrStays(t *testing.T) {
	inAll(t, func(s *scene) {
		s.floor()
		s.slab(10, 14, 9)
		s.slab(20, 24, 9)
		s.slab(24.3, 28, 9)
		sunk, walled, pinched := s.spawn(v3{}), s.spawn(v3{X: 11, Z: stands}), s.spawn(v3{X: 24.15, Z: 4})
		s.run(3)
		s.near("from the floor", sunk.feet(), v3{}, 1e-3)
		s.near("from a wall", walled.feet(), v3{X: 10 - reach}, 1e-3)
		s.near("in a slit", pinched.at(), v3{X: 24.15, Z: 4}, 0)
		s.check(pinched.motion().Stuck && !walled.motion().Stuck, "Stuck is wrong")
		pinched.keepsItsBits()
	})
}

func TestWithoutARadiusItIsALineInItsSkin(t *testing.T) {
	inAll(t, func(s *scene) {
		s.floor()
		s.slab(1, 9, 0.3)
		s.slab(3, 3.0001, 9)
		h := s.stand(v3{}, func(c *settings) { c.Radius = 0 })
		h.walk(east, 60)
		s.near("feet", h.feet(), v3{X: 3 - skin, Z: 0.3}, 1e-3)
	})
}

func TestAnyNumberFromGoGivesAFiniteResult(t *testing.T) {
	nan, inf := float32(math.NaN()), float32(math.Inf(1))
	s := newScene(t)
	s.floor()
	s.slab(1, 2, 0.3)
	for _, bad := range []float32{nan, inf, -inf, -1, 0, 3e38} {
		fields := reflect.TypeFor[settings]().NumField()
		for i := range fields + 4 {
			h, all := s.stand(v3{}), v3{X: bad, Y: bad, Z: bad}
			h.wish(east)
			c := characterdata.DefaultCharacter()
			switch i - fields {
			case 0:
				h.wish(all)
			case 1:
				h.throw(all)
			case 2:
				s.Collision.Gravity().Acceleration = all
			case 3:
				s.Character.SetFooting(h.e, characterdata.Footing{Normal: all, Drift: all, HalfHeight: bad})
			default:
				if f := reflect.ValueOf(&c).Elem().Field(i); f.CanFloat() {
					f.SetFloat(float64(bad))
				}
			}
			s.Character.SetCharacter(h.e, c)
			h.jumps(8, h.pressAt(4))
			s.check(h.at().IsFinite() && h.motion().Velocity.IsFinite(), "%v in %d gives %v at %v", bad, i, h.motion(), h.at())
			s.Despawn(h.e)
			*s.Collision.Gravity() = collisiondata.DefaultGravity()
		}
	}
	lost, far := s.spawn(v3{X: nan}), s.spawn(v3{X: 2e6})
	s.run(2)
	s.check(lost.motion().Stuck && far.motion().Stuck && far.at() == v3{X: 2e6}, "out of range, they are %v and %v", lost.motion(), far.motion())
}

func TestSettingsComeFromDataFilesAndAreCheckedThere(t *testing.T) {
	load := func(values string) (*ecs.Assets, error) {
		text := "templates:\n  Scout:\n    from: Hero\n    defaults:\n      character.Character:\n        " + values
		return asset.Load(yard.Schema(), fstest.MapFS{"units.yaml": {Data: []byte(text)}})
	}
	assets, err := load("Acceleration: 1e6")
	if err != nil {
		t.Fatal(err)
	}
	s := newScene(t, ecs.WithAssets(assets))
	s.floor()
	h := hero{s, s.Spawn(ecs.TemplateNamed("yard.Scout"))}
	s.run(1)
	h.walk(east, 60)
	s.near("feet", h.feet(), v3{X: 6}, 1e-3)
	for _, f := range yard.Schema().Fragment("character.Character").Fields {
		for _, bad := range []string{"-1", ".inf", "2e9"} {
			want := fmt.Sprintf("units.yaml:6:%d: %s is out of range for %s: use a number from 0 to ", 11+len(f.Name), bad, f.Name)
			if _, err := load(f.Name + ": " + bad); f.TypeName == "float32" && (err == nil || !strings.HasPrefix(err.Error(), want)) {
				t.Errorf("got %v, want %s", err, want)
			}
		}
	}
}

// A melee has characters run and jump about among crates, steps and ramps, with 40 m² for each.
type melee struct {
	*scene
	heroes []hero
	random *rand.Rand
	source *rand.PCG
}

func newMelee(t testing.TB, count int, options ...ecs.Option) *melee {
	m := &melee{scene: newScene(t, options...), source: rand.NewPCG(1, 2)}
	m.random = rand.New(m.source)
	const cell = 6.4
	columns := int(math.Ceil(math.Sqrt(float64(count))))
	side := cell * float32(columns)
	m.box(v3{Z: -1}, v3{X: side, Y: side})
	for _, far := range []float32{-1, side} {
		m.box(v3{X: far}, v3{X: far + 1, Y: side, Z: 9})
		m.box(v3{Y: far}, v3{X: side, Y: far + 1, Z: 9})
	}
	for i := range count {
		at := v3{X: cell * float32(i%columns), Y: cell * float32(i/columns)}
		turn := m.turn(v3{Z: 1}, float64(i)).Mul(m.turn(north, float64(i%3/2)*0.4))
		m.turnedBox(at.Add(v3{X: 4, Y: 4}), v3{X: 1.5, Y: 1, Z: []float32{2, 0.3, 0.2}[i%3]}, turn)
		m.heroes = append(m.heroes, m.spawn(at.Add(v3{X: 1, Y: 1, Z: 1})))
	}
	return m
}

// play has each choose a new way about once a second, and jump on one in three of those.
func (m *melee) play(ticks int) {
	for range ticks {
		m.source.Seed(m.Tick(), 0)
		for range len(m.heroes)/60 + 1 {
			h := m.heroes[m.random.IntN(len(m.heroes))]
			h.wish(v3{X: m.random.Float32() - 0.5, Y: m.random.Float32() - 0.5}.Normalize())
			if m.random.IntN(3) == 0 {
				h.press()
			}
		}
		m.run(1)
	}
}

func TestWorkersAndRestoresGiveTheSameBits(t *testing.T) {
	plain, other := newMelee(t, 16), newMelee(t, 16, ecs.WithWorkers(3), ecs.WithConcurrentSystems())
	for range 10 {
		plain.play(20)
		saved := other.AppendSnapshot(nil)
		other.play(5)
		if err := other.Restore(saved); err != nil {
			t.Fatal(err)
		}
		other.play(20)
		plain.check(plain.Checksum() == other.Checksum(), "the worlds differ at tick %d", plain.Tick())
	}
}

func TestASteadyTickAllocatesNothing(t *testing.T) {
	m := newMelee(t, 9)
	m.lift(m.box(v3{}, v3{X: 2, Y: 2, Z: 0.05}), v3{X: 0.1})
	start := yard.Bind(m.Clone())
	if n := alloctest.Steady(func() { m.CopyFrom(start); m.play(500) }); n != 0 {
		t.Errorf("%d allocations", n)
	}
}

// It times whole ticks, with the index of colliders.
func BenchmarkCharacterTick(b *testing.B) {
	for _, count := range []int{64, 640, 6400} {
		for _, resting := range []bool{false, true} {
			b.Run(fmt.Sprintf("characters=%d/resting=%v", count, resting), func(b *testing.B) {
				m := newMelee(b, count)
				play := m.play
				if resting {
					play = m.run
				}
				play(120)
				b.ReportAllocs()
				for b.Loop() {
					play(1)
				}
				b.ReportMetric(float64(b.Elapsed())/float64(b.N*count), "ns/character")
			})
		}
	}
}
