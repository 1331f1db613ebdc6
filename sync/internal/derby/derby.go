// Package derby is a small game for the tests of replays, effects and the sync test.
// It uses one of everything that could differ between platforms.
package derby

import (
	"github.com/ecsgen/ecsgen/runtime/detmath"
	"github.com/ecsgen/ecsgen/runtime/ecs"
)

//go:generate go run ../../../cmd/ecsgen generate schema.yaml

// Rules are the game's systems.
type Rules struct{}

// Obey seats a racer, with a flag attached, and changes the wind.
func (Rules) Obey(s ObeySystem) {
	for seat, enter := range s.EnterCommands() {
		racer, flag := DefaultRacer(), DefaultFlag()
		racer.Car.Seat, racer.Car.Heading = uint8(seat), s.Random().Range(-3, 3)
		racer.Body.At = detmath.Vec2{X: s.Random().Range(-6, 6), Y: s.Random().Range(-6, 6)}
		racer.Trail.Name.Set(enter.Name.String())
		flag.Parent.Entity = s.SpawnRacer(racer)
		flag.LocalTransform.Position = detmath.Vec3{X: -0.7, Z: 1.3}
		s.SpawnFlag(flag)
	}
	for _, blow := range s.BlowCommands() {
		s.Tally().Wind = detmath.Atan(blow.Wind)
	}
}

// Drive steers, accelerates and fires.
func (Rules) Drive(s DriveSystem) {
	for r := range s.Rows() {
		car, body := r.Car(), r.Body()
		input, _ := s.Input(ecs.Seat(car.Seat))
		car.Heading += float32(input.Steer * 0.2)
		facing := detmath.Vec2{X: detmath.Cos(car.Heading), Y: detmath.Sin(car.Heading)}
		if input.Held&PedalsGas != 0 {
			body.Velocity = body.Velocity.Add(facing.Scale(0.3))
		}
		if input.Held&PedalsFire != 0 {
			fuse := Fuse{Left: int32(10 + s.Random().IntN(50)), Owner: r.Entity(), Noise: s.Random().Uint64()}
			s.SpawnShell(Shell{Body: Body{At: body.At, Velocity: facing.Scale(15)}, Fuse: fuse})
			s.EmitFired(Fired{Seat: car.Seat})
		}
		car.Odometer += detmath.Log(1 + float64(body.Velocity.Length()))
		if points := r.TrailPoints(); s.Tick()%7 == 0 && !points.Append(body.At) {
			points.Truncate(s.Random().IntN(3))
			r.SetTrailLaps(r.TrailLaps() + 1)
			r.SetTrailStamp(s.Tick()<<40 | s.Tick())
		}
		r.SetCar(car)
		r.SetBody(body)
		r.SetTransformPosition(detmath.Vec3{X: body.At.X, Y: body.At.Y})
		r.SetTransformRotation(detmath.QuatAxisAngle(detmath.Vec3{Z: 1}, detmath.Atan2(facing.Y, facing.X)))
	}
}

// Burst ends the shells whose fuse has burnt, and dazes the cars near them.
func (Rules) Burst(s BurstSystem) {
	for shell := range s.Rows() {
		fuse, at := shell.Fuse(), shell.BodyAt()
		if fuse.Left > 0 {
			continue
		}
		s.Despawn(shell.Entity())
		s.Scorch()[detmath.ToInt[int32](at.Length()*4)&63]++
		for car := range s.Cars().Rows() {
			if distance := at.Distance(car.BodyAt()); distance < 1.5 {
				car.SetCarScore(car.CarScore() - int64(fuse.Noise>>20))
				s.AddDazed(car.Entity(), Dazed{Until: s.Tick() + 8})
				s.EmitHit(Hit{Seat: car.CarSeat(), Force: detmath.Exp(-distance), By: fuse.Owner})
			}
		}
	}
}

// Recover counts the hits, and wakes the dazed.
func (Rules) Recover(s RecoverSystem) {
	tally := s.Tally()
	for _, hit := range s.HitEvents() {
		tally.Hits++
		tally.Hash = tally.Hash*1099511628211 + hit.By.Bits() + detmath.ToInt[uint64](float64(hit.Force)*1e18)
	}
	for r := range s.Rows() {
		if r.DazedUntil() <= s.Tick() {
			s.RemoveDazed(r.Entity())
		}
	}
}

// Script adds to an empty frame what six bots do on a tick.
func Script(tick uint64, frame *ecs.Frame) {
	const players = 6
	for seat := range ecs.Seat(players) {
		random := detmath.Stream(1, tick/5, uint64(seat))
		switch joins := 3 * uint64(seat); {
		case tick == joins:
			var enter Enter
			enter.Name.Set("Zoë's racer"[:6+seat])
			ecs.AddCommand(frame, seat, enter)
		case tick > joins && random.IntN(10) > 0:
			ecs.SetInput(frame, seat, Input{Steer: random.Range(-1, 1), Held: Pedals(random.IntN(4))})
		}
	}
	if tick%50 == 49 {
		ecs.AddCommand(frame, ecs.Host, Blow{Wind: float64(tick%200) - 100})
	}
}
