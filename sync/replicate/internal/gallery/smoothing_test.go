package gallery

import (
	"math"
	"testing"
	"time"

	"github.com/ecsgen/ecsgen/runtime/detmath"
	"github.com/ecsgen/ecsgen/sync/replicate"
)

func TestACorrectionGlidesUnlessItIsATeleport(t *testing.T) {
	for _, c := range []struct {
		name string
		time time.Duration
		push float32
		// frames is how many it takes to come within 5%.
		frames int
	}{{"a push", 0, 2, 15}, {"a slow push", time.Second, 2, 60}, {"a teleport", 0, 9, 0}, {"without smoothing", -1, 2, 0}} {
		m := newMatch(t, 1, steady, 1, replicate.Config{CorrectionTime: c.time})
		p := m.players[0]
		p.input.Move = 1
		m.run(20)
		gunner, up := m.copyOf(p, p.body), detmath.Vec3{Z: 1}
		m.w.Core.SetTransformPosition(p.body, position(m.w, p.body).Add(ahead.Scale(c.push)))
		m.w.Core.SetTransformRotation(p.body, detmath.QuatAxisAngle(up, 1))
		between := 0
		for range 200 {
			before := position(p.w, gunner)
			m.run(1)
			at := position(p.w, gunner)
			facing := value(p.w.Core.TransformRotation(gunner)).Rotate(ahead)
			turn := math.Atan2(float64(facing.Y), float64(facing.X))
			if at.X < before.X || at.X > c.push || math.Abs(float64(at.Y-before.Y)-0.125) > 0.005 || math.Abs(turn-float64(at.X/c.push)) > 0.03 {
				t.Fatalf("%s: it went from %v to %v, and has turned by %v", c.name, before, at, turn)
			}
			if at.X > 0 && at.X < 0.95*c.push {
				between++
			}
		}
		if at := position(p.w, gunner); at.X != c.push || between > c.frames || between < c.frames-1 {
			t.Errorf("%s: it took %d frames, and ends at %v", c.name, between, at)
		}
	}
}

func TestPredictedEntitiesAreDrawnBetweenTicks(t *testing.T) {
	m := newMatch(t, 1, steady, 1, replicate.Config{})
	p := m.players[0]
	p.input.Move, p.input.Fire = 1, true
	m.run(2)
	gunner, rocket := m.copyOf(p, p.body), shotsOf(p.w, p)[0]
	for range 120 {
		walked, flown := position(p.w, gunner).Y, position(p.w, rocket).X
		m.advance(time.Second / 144)
		walked, flown = position(p.w, gunner).Y-walked, position(p.w, rocket).X-flown
		// Pacing may run the clock an eighth faster or slower.
		if math.Abs(float64(flown)*144/30-1) > 0.14 || math.Abs(float64(flown/4-walked)) > 0.004 {
			t.Fatalf("in a frame the gunner walks %v m, and its rocket flies %v m", walked, flown)
		}
	}

	p.link.Partition() // after a while it makes no more inputs, and must then hold still
	for range 400 {
		before := position(p.w, gunner).Y
		if m.advance(time.Second / 144); position(p.w, gunner).Y < before {
			t.Fatalf("it went back from %v to %v", before, position(p.w, gunner).Y)
		}
	}
}
