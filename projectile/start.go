package projectile

import (
	"math"

	cd "github.com/ecsgen/ecsgen/generated/collisiondata"
	"github.com/ecsgen/ecsgen/generated/core"
	pd "github.com/ecsgen/ecsgen/generated/projectiledata"
	"github.com/ecsgen/ecsgen/projectile/internal/arc"
	"github.com/ecsgen/ecsgen/projectile/internal/limits"
	"github.com/ecsgen/ecsgen/runtime/detmath"
	"github.com/ecsgen/ecsgen/runtime/ecs"
)

// A start is one projectile as it is launched.
type start struct {
	launch  *pd.Launch
	at      core.Transform
	shot    pd.Shot
	flight  pd.Flight
	gravity vec
	rate    float64

	target   vec
	followed ecs.Entity // none if the target is a place
	lands    bool
	seconds  float64 // until it lands
}

func (s *start) mode() pd.Mode {
	switch {
	case s.launch.Params.Mode != pd.ModeDefault:
		return s.launch.Params.Mode
	case s.shot.Mode != pd.ModeDefault:
		return s.shot.Mode
	}
	return pd.ModeBallistic
}

// locate takes the result of looking up the target entity's position.
func (s *start) locate(position vec, found bool) {
	s.target = s.launch.Params.Target
	if found && inRange(position) {
		s.target, s.followed = position, s.launch.Params.TargetEntity
	}
}

func (s *start) multipliers() (size, damage float32) {
	switch by := &s.launch.Params.Multipliers; s.shot.Mode {
	case pd.ModeStatic:
		return by.Static.Scale, by.Static.Damage
	case pd.ModeInterped:
		return by.Interped.Scale, by.Interped.Damage
	case pd.ModeTracking:
		return by.Tracking.Scale, by.Tracking.Damage
	default:
		return by.Ballistic.Scale, by.Ballistic.Damage
	}
}

// direction is the one that was given, or else that of the target. It may be zero.
func (s *start) direction() vec {
	if given := s.launch.Params.Direction; given != (vec{}) {
		return given.Normalize()
	}
	return s.target.Sub(s.at.Position).Normalize()
}

func (s *start) heading() vec {
	if s.flight.Velocity != (vec{}) {
		return s.flight.Velocity.Normalize()
	}
	return s.direction()
}

// seen returns where the target is as the first tick of flight begins. An entity has
// made its move for that tick already.
func (s *start) seen(velocity vec) vec {
	if s.followed.IsZero() {
		return s.target
	}
	return s.target.Sub(velocity.Div(float32(s.rate)))
}

// throw sets a ballistic velocity. For a target out of reach, it is that of the farthest shot.
func (s *start) throw() pd.Reason {
	m, by := &s.launch.Ballistic, &s.launch.Params.Multipliers.Ballistic
	s.flight.GravityScale = float32(s.flight.GravityScale * by.Gravity)
	if s.flight.Velocity != (vec{}) {
		s.flight.Velocity = s.flight.Velocity.Scale(by.Speed)
		return pd.ReasonLaunch
	}
	speed := float32(m.Speed * by.Speed)
	if m.Solver == pd.SolverDirect {
		s.flight.Velocity = s.direction().Scale(speed)
		return pd.ReasonLaunch
	}
	problem := arc.Problem{Gravity: s.gravity.Scale(s.flight.GravityScale)}
	if m.Lead {
		problem.Drift = s.launch.Params.TargetVelocity
	}
	problem.Offset = s.seen(problem.Drift).Sub(s.at.Position)
	if m.Solver == pd.SolverPitch && problem.Gravity != (vec{}) {
		s.flight.Velocity, s.seconds, s.lands = problem.AtPitch(float32(m.Pitch*by.Pitch), float32(m.TopSpeed*by.Speed), speed)
	} else {
		s.flight.Velocity, s.seconds, s.lands = problem.AtSpeed(speed, m.Solver == pd.SolverHighArc)
	}
	if !s.lands {
		return pd.ReasonUnreachable
	}
	return pd.ReasonLaunch
}

func (s *start) glide(random *detmath.Rand) pd.Glide {
	m, by := &s.launch.Interped, &s.launch.Params.Multipliers.Interped
	var spread vec
	if seed := s.launch.Params.Seed; seed != 0 {
		seeded := detmath.NewRand(uint64(seed))
		spread = scatter(&seeded, m.Spread)
	} else if m.Spread != (vec{}) {
		spread = scatter(random, m.Spread)
	}
	forward, left, up := frame(s.target.Sub(s.at.Position), s.gravity)
	// The quadratic that p(1-p) multiplies, at a quarter, half and three quarters of the way.
	var q [3]vec
	for i, weight := range [3]float32{16.0 / 3, 4, 16.0 / 3} {
		key := vec{X: m.Forward[i], Y: m.Side[i], Z: m.Up[i]}.Scale(weight).Add(spread.Scale(4)).Mul(by.Offset)
		q[i] = forward.Scale(key.X).Add(left.Scale(key.Y)).Add(up.Scale(key.Z))
	}
	speed := float32(m.Speed * by.Speed)
	s.flight.Velocity = forward.Scale(speed)
	return pd.Glide{
		Target: s.followed, Place: s.target, Speed: speed,
		Bulge: q[1], Skew: q[2].Sub(q[0]).Scale(2), Wave: q[0].Add(q[2]).Sub(q[1].Scale(2)).Scale(8),
	}
}

// frame returns unit axes along a line, with up as nearly against gravity as it can be.
func frame(line, gravity vec) (forward, left, up vec) {
	forward = line.Normalize()
	for _, up = range [...]vec{gravity.Neg().Normalize(), {Z: 1}, {X: 1}} {
		if left = up.Cross(forward); left.LengthSquared() > 1e-8 {
			break
		}
	}
	left = left.Normalize()
	return forward, left, forward.Cross(left)
}

func scatter(random *detmath.Rand, most vec) vec {
	return vec{X: random.Range(-1, 1), Y: random.Range(-1, 1), Z: random.Range(-1, 1)}.Mul(most)
}

func (s *start) homing(tick uint32) pd.Homing {
	m, by := &s.launch.Tracking, &s.launch.Params.Multipliers.Tracking
	top := float32(limits.Farthest)
	if m.TopSpeed > 0 {
		top = m.TopSpeed * by.Speed
	}
	s.flight.Velocity = s.direction().Scale(min(m.Speed*by.Speed, top))
	h := pd.Homing{
		Target: s.followed, Place: s.seen(s.launch.Params.TargetVelocity), Lead: m.Lead,
		Acceleration: m.Acceleration * by.Acceleration, TopSpeed: top, Lateral: m.Lateral * by.Lateral,
	}
	if !s.followed.IsZero() { // the velocity that was given is no teleport, however high
		h.Stride = cd.Stride{Tick: tick, Length: s.target.Distance(h.Place)}
	}
	return h
}

// progress counts down to the end of the arc or of the lifespan, whichever comes first.
func (s *start) progress() pd.Progress {
	p := pd.Progress{Previous: s.at.Position}
	if s.launch.Lifespan > 0 && s.shot.Ends&pd.EndsLifespan != 0 {
		p.TicksLeft = ticks(s.launch.Lifespan, s.rate)
	}
	s.shot.Landing, s.shot.Spare = 0, 0
	if !s.lands || s.shot.Ends&pd.EndsArrival == 0 {
		return p
	}
	exact := float64(s.seconds * s.rate)
	last := max(detmath.ToInt[uint32](math.Ceil(exact)), 1)
	if p.TicksLeft != 0 && p.TicksLeft < last || last == math.MaxUint32 {
		return p
	}
	if p.TicksLeft != 0 {
		s.shot.Spare = p.TicksLeft - last + 1
	}
	s.shot.Landing = max(float32(exact-float64(last-1)), 1e-9)
	p.TicksLeft, p.Signals = last, pd.SignalsOnCourse
	return p
}

// ticks rounds a time to whole ticks, at least one, where counting down seconds would drift.
func ticks(seconds float32, rate float64) uint32 {
	return max(detmath.ToInt[uint32](float64(float64(seconds)*rate)+0.5), 1)
}
