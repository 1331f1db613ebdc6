package sim

import (
	"github.com/ecsgen/ecsgen/examples/skirmish/game"
	"github.com/ecsgen/ecsgen/generated/core"
	"github.com/ecsgen/ecsgen/runtime/detmath"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/spatial"
)

const (
	// A drone looks around on every eighth tick, and its reloads count those.
	thinkEvery              = 8
	boltReload, shellReload = 4, 14
	boltRange, shellRange   = 16, 34
)

func (systems) Muster(s game.MusterSystem) {
	var alive [2]int
	for c := range s.Chunks() {
		for _, side := range c.Unit().Side() {
			alive[side]++
		}
	}
	random, quota := s.Random(), int(s.Rules().Drones/2)
	for side := game.SideCyan; side <= game.SideAmber; side++ {
		// The first drones are all there at once. The rest trickle in.
		missing, centre, spread := quota-alive[side], Home(side).Scale(0.7), float32(32)
		if s.Match().Phase != core.PhaseCountdown {
			missing, centre, spread = min(missing, 1+quota/200), Home(side), 5
		}
		for range missing {
			d := game.DefaultSwarmer()
			d.Unit.Side, d.Collider = side, Collider(side, d.Collider.Radius)
			angle, distance := random.Range(0, 6.283), float32(spread*detmath.Sqrt(random.Float32()))
			d.Transform.Position = centre.Add(detmath.Vec3{X: detmath.Cos(angle), Y: detmath.Sin(angle)}.Scale(distance))
			d.Drone = game.Drone{
				Post: post(s, side, random), Goal: d.Transform.Position,
				Spin: random.Range(-1, 1), Heavy: random.IntN(16) == 0,
			}
			s.SpawnSwarmer(d)
		}
	}
}

// post draws one of the beacons or of the side's ships, a beacon being three times as likely.
func post(s game.MusterSystem, side game.Side, random *detmath.Rand) (chosen ecs.Entity) {
	total := 0
	offer := func(e ecs.Entity, weight int) {
		if total += weight; random.IntN(total) < weight {
			chosen = e
		}
	}
	for beacon := range s.Beacons().Rows() {
		offer(beacon.Entity(), 3)
	}
	for ship := range s.Ships().Rows() {
		if ship.UnitSide() == side {
			offer(ship.Entity(), 1)
		}
	}
	return chosen
}

// Scan shows every ship, but only an eighth of the drones at a time. That makes each search
// cheap, and spreads a swarm's fire.
func (systems) Scan(s game.ScanSystem) {
	radar := s.Radar()
	radar.Reset()
	for r := range s.Rows() {
		if at := r.TransformPosition(); r.HasShip() || (s.Tick()/thinkEvery+uint64(r.Entity().Index()))%8 == 0 {
			radar[r.UnitSide()].AddSphere(spatial.Sphere{ID: r.Entity().Bits(), From: at, To: at, Layers: spatial.AllLayers})
		}
	}
	for side := range radar {
		radar[side].Build(0)
	}
}

func (systems) Hunt(s game.HuntSystem) {
	playing := s.Match().Phase == core.PhasePlaying
	for r := range s.Rows() {
		if (s.Tick()+uint64(r.Entity().Index()))%thinkEvery != 0 {
			continue
		}
		d, at := r.Drone(), r.TransformPosition()
		weapon, reach, reload := Bolt, float32(boltRange), uint8(boltReload)
		if d.Heavy {
			weapon, reach, reload = Shell, shellRange, shellReload
		}
		// Spin also picks the orbit, so that a swarm has depth.
		depth := max(d.Spin, -d.Spin)
		target, found := s.Radar()[foe(r.UnitSide())].Nearest(at, reach, spatial.AllLayers, nil)
		if found {
			d.Goal, d.Orbit = target.Point, reach*detmath.Lerp(0.3, 1, depth)
		} else {
			d.Goal, _ = s.TransformPosition(d.Post) // the centre, if that player has left
			d.Orbit = detmath.Lerp(3, 16, depth)
		}
		if trigger(&d.Reload, reload, found && playing) {
			fire(s, weapon, r.Entity(), at, target.Point)
		}
		r.SetDrone(d)
	}
}
