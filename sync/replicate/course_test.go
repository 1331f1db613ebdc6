package replicate

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/ecsgen/ecsgen/generated/projectiledata"
	"github.com/ecsgen/ecsgen/runtime/detmath"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/sync/replicate/internal/quarry"
)

func (d *dig) fire(at, velocity detmath.Vec3) ecs.Entity {
	e := d.w.Spawn(projectiledata.BallisticTemplate)
	d.w.Core.SetTransformPosition(e, at)
	d.w.Projectile.SetFlightVelocity(e, velocity)
	return e
}

func TestACourseGivesExactMarksExactlyAndKeepsTheRestSecret(t *testing.T) {
	d := newDig(t, steady, 0, Config{})
	p := d.enter(quarry.NewWorld(), Config{})
	d.play(200)
	idle := d.received(p, 240)
	e := d.fire(detmath.Vec3{X: 700.1, Y: 5, Z: 0.3}, detmath.Vec3{X: 33.3, Y: 7, Z: 21.7})
	host, bytes := map[uint64][2]detmath.Vec3{}, 0
	for frame := range 240 {
		bytes += d.received(p, 1)
		host[d.w.Tick()] = [2]detmath.Vec3{value(d.w.Core.TransformPosition(e)), value(d.w.Projectile.FlightVelocity(e))}
		shown, want := value(p.Entity(d.host.NetworkID(e))), host[p.w.Tick()]
		at, velocity := value(p.w.Core.TransformPosition(shown)), value(p.w.Projectile.FlightVelocity(shown))
		if want[0].Y = 0; frame > 15 && (at != want[0] || velocity != detmath.Vec3{Z: rounded(want[1].Z, 64, 4)}) {
			t.Fatalf("tick %d shows %v and %v, and the host had %v", p.w.Tick(), at, velocity, want)
		}
	}
	if k := courseIn(p.client.replica(d.host.NetworkID(e)).newest().courseLanes()); bytes > idle+200 || k.motion[1] != 0 || k.motion[4] != 0 {
		t.Errorf("the flight took %d bytes, and the client has the course %+v", bytes-idle, k)
	}

	late, joined := d.enter(quarry.NewWorld(), Config{}), d.w.Tick()
	for late.client.replica(d.host.NetworkID(e)) == nil {
		d.play(1)
	}
	if k := courseIn(late.client.replica(d.host.NetworkID(e)).newest().courseLanes()); k.tick < joined {
		t.Errorf("a client that joined at tick %d knows the course from tick %d", joined, k.tick)
	}
}

func TestAMalformedCourseIsHarmless(t *testing.T) {
	d, r := newDig(t, steady, 0, Config{}), rand.New(rand.NewPCG(1, 2))
	p := d.enter(quarry.NewWorld(), Config{})
	d.play(60)
	k, c := d.host.codec, p.client
	template, _ := k.template(projectiledata.BallisticTemplate)
	for i := range uint64(1000) {
		whole := record{id: NetworkID(1 + i%7), template: template, state: slices.Clone(k.templates[template].state)}
		launch := course{tick: r.Uint64N(99), motion: motion{1, 2, 3, 4, 5, 6}, gain: [3]float32{2: -1}}
		launch.putIn(whole.state[len(whole.state)-courseLanes:])
		whole.gone, whole.still, whole.endedAgo = i%5 == 0, i%2 == 0, r.Uint64N(5)
		k.stream.Write()
		k.writeWhole(&listing{}, &whole)
		bits := slices.Clone(k.stream.Bytes())
		bits[r.IntN(len(bits))] ^= byte(r.Uint32())
		header := stateHeader{number: c.newest + 1, updateTime: updateTime{c.newestStamp + 1, c.newestStamp + 1}, count: 1}
		_ = c.Handle(received(kindState, append(header.encode(nil)[1:], bits...)))
		c.advance(1.3)
		c.present()
		for each := range c.mirror.replicas.all {
			at := value(p.w.Core.TransformPosition(each.entity))
			if math.IsNaN(float64(at.X)) || math.IsNaN(float64(at.Z)) {
				t.Fatalf("datagram %d led to %v", i, at)
			}
		}
	}
	if d.must(p.w.Dynamic().Verify()); p.Stats().Damaged == 0 || p.w.Len() == 0 {
		t.Errorf("%d were refused, and %d entities came of the rest", p.Stats().Damaged, p.w.Len())
	}
}
