package projectile

import (
	pd "github.com/ecsgen/ecsgen/generated/projectiledata"
	"github.com/ecsgen/ecsgen/projectile/internal/limits"
	"github.com/ecsgen/ecsgen/runtime/ecs"
)

func (m systems) Launch(s pd.LaunchSystem) {
	s.RemoveLaunchBatch(s) // first, so that it moves whole tables and the additions need not carry the wide fragment
	gravity, rate := s.Gravity().Acceleration, float64(s.TickRate())
	for c := range s.Chunks() {
		launchChunk(s, c, m.targets, gravity, rate) //ecsgen:allow outside it only takes despawned entities out of this tick's targets
	}
}

func launchChunk(s pd.LaunchSystem, c pd.LaunchChunk, known *targets, gravity vec, rate float64) {
	launches, shots := c.Launch(), c.Shot()
	at, flight, progress := placementsOf(c.Transform()), flightsOf(c.Flight()), progressesOf(c.Progress())
	extras := extrasOf(c)
	var checked limits.Check
	for i, e := range c.Entities() {
		st := start{launch: &launches[i], at: at.get(i), shot: shots[i], flight: flight.get(i), gravity: gravity, rate: rate}
		p := &st.launch.Params
		if !p.Instigator.IsZero() {
			st.shot.Instigator = p.Instigator
		}
		st.shot.Mode = st.mode()
		checked.Transform(&st.at)
		checked.Body(&st.shot, &st.flight)
		checked.Launch(st.launch, st.shot.Mode)
		extras.check(&checked, i)
		if len(checked.Take()) > 0 || st.shot.Mode > pd.ModeTracking {
			refuse(s, known, e, &st.shot, vec{}, pd.ReasonInvalid)
			continue
		}
		target, found := known.position(p.TargetEntity)
		if !found {
			target, found = s.TransformPosition(p.TargetEntity)
		}
		st.locate(target, found)
		reason := setOff(s, e, &st)
		if reason == pd.ReasonUnreachable && !st.launch.Ballistic.Farthest {
			refuse(s, known, e, &st.shot, st.at.Position, reason)
			continue
		}
		size, damage := st.multipliers()
		st.shot.Damage *= damage
		st.flight.Radius *= size
		st.shot.Team = team(s, &st)
		heading := st.heading()
		extras.apply(i, size, damage, heading)
		progress.set(i, st.progress())
		shots[i] = st.shot
		flight.set(i, st.flight)
		at.scale.set(i, st.at.Scale.Scale(size))
		if p.Ignore.Len() > 0 {
			var ignoring pd.Ignoring
			ignoring.Entities.Assign(p.Ignore.Slice()...)
			s.AddIgnoring(e, ignoring)
		}
		if ends := st.shot.Ends; ends&pd.EndsHit == 0 && (ends&pd.EndsSpent == 0 || extras.pierces != nil) {
			s.AddVictims(e, pd.Victims{})
		}
		s.EmitSpawned(pd.Spawned{
			Projectile: e, Instigator: st.shot.Instigator, Template: st.shot.Template, Damage: st.shot.Damage,
			Point: st.at.Position, Normal: heading, Reason: reason,
		})
	}
}

// setOff starts the movement of a projectile's mode.
func setOff(s pd.LaunchSystem, e ecs.Entity, st *start) pd.Reason {
	switch st.shot.Mode {
	case pd.ModeStatic:
		st.flight.Velocity = vec{}
	case pd.ModeInterped:
		s.AddGlide(e, st.glide(s.Random()))
	case pd.ModeTracking:
		s.AddHoming(e, st.homing())
	default:
		return st.throw()
	}
	st.flight.GravityScale = 0
	return pd.ReasonLaunch
}

func refuse(s pd.LaunchSystem, known *targets, e ecs.Entity, shot *pd.Shot, at vec, reason pd.Reason) {
	s.EmitDied(pd.Died{Projectile: e, Instigator: shot.Instigator, Template: shot.Template, Point: at, Reason: reason})
	s.Despawn(e)
	known.forget(e)
}

func team(s pd.LaunchSystem, st *start) uint8 {
	if given := st.launch.Params.Team; given != 0 {
		return given
	}
	if st.shot.Team != 0 {
		return st.shot.Team
	}
	inherited, _ := s.ColliderTeam(st.shot.Instigator)
	return inherited
}

// extras are a chunk's optional fragments, each nil if it is absent.
type extras struct {
	pierces   ecs.ReadOnly[pd.Pierce]
	bounces   ecs.ReadOnly[pd.Bounce]
	offspring ecs.ReadOnly[pd.Offspring]
	blasts    []pd.Blast
	beams     []pd.Beam
}

func extrasOf(c pd.LaunchChunk) (x extras) {
	x.pierces, _ = c.Pierce()
	x.bounces, _ = c.Bounce()
	x.offspring, _ = c.Offspring()
	x.blasts, _ = c.Blast()
	x.beams, _ = c.Beam()
	return x
}

func (x *extras) check(c *limits.Check, row int) {
	if x.pierces != nil {
		c.Pierce(x.pierces[row])
	}
	if x.bounces != nil {
		c.Bounce(x.bounces[row])
	}
	if x.offspring != nil {
		c.Offspring(x.offspring[row])
	}
	if x.blasts != nil {
		c.Blast(x.blasts[row])
	}
	if x.beams != nil {
		c.Beam(x.beams[row])
	}
}

func (x *extras) apply(row int, size, damage float32, heading vec) {
	if x.blasts != nil {
		b := &x.blasts[row]
		b.Damage, b.Radius, b.Inner = float32(b.Damage*damage), float32(b.Radius*size), float32(b.Inner*size)
	}
	if x.beams != nil {
		b := &x.beams[row]
		b.Damage, b.Radius, b.Direction = float32(b.Damage*damage), float32(b.Radius*size), heading
	}
}
