package mover

import (
	"github.com/ecsgen/ecsgen/generated/characterdata"
	"github.com/ecsgen/ecsgen/runtime/detmath"
)

// An Outcome is what a tick has events for.
type Outcome struct {
	Jumped, Landed bool
	// Impact is how fast it was falling when it landed.
	Impact float32
}

// Ride carries b with its floor, which has come to a new place. It returns how the floor has turned about up.
func (m *Mover) Ride(b *Body, floorAt detmath.Vec3, floorTurn detmath.Quat) detmath.Quat {
	// A floor that is teleported, or that a client shows in the past, must not throw those who jump from it.
	const mostGain = 2
	spin := detmath.QuatIdentity()
	if !m.load(b) || m.at.Distance(b.Footing.Position) > m.stride() {
		b.Drift = vec{}
		return spin
	}
	move := floorAt.Sub(b.FloorPosition)
	if turn := unit(floorTurn).Mul(unit(b.FloorRotation).Conjugate()); floorTurn != b.FloorRotation && turn.IsFinite() {
		// The middle of the lower end keeps its distance from a floor that tilts.
		arm := m.at.Sub(b.FloorPosition).Sub(m.up.Scale(m.half))
		move = move.Add(turn.Rotate(arm).Sub(arm))
		if axis := m.up.Scale(m.up.Dot(vec{X: turn.X, Y: turn.Y, Z: turn.Z})); axis != (vec{}) {
			spin = unit(detmath.Quat{X: axis.X, Y: axis.Y, Z: axis.Z, W: turn.W})
		}
	}
	m.carrier, _ = m.World.Root(b.Floor)
	m.slide(m.inPlane(limited(move, float32(topSpeed*m.dt))))
	move = m.at.Sub(b.Position)
	b.Position, b.Drift = m.at, limited(move.Div(m.dt), limited(b.Drift, topSpeed).Length()+mostGain)
	m.carried = max(m.carried, move.Length())
	return spin
}

func unit(q detmath.Quat) detmath.Quat {
	if q = q.Normalize(); q != (detmath.Quat{}) {
		return q
	}
	return detmath.QuatIdentity()
}

// Step moves b for a tick.
func (m *Mover) Step(b *Body, intent characterdata.Intent) (outcome Outcome) {
	if !m.load(b) {
		b.Motion, b.Footing = characterdata.Motion{Stuck: true}, characterdata.DefaultFooting()
		return outcome
	}
	b.Velocity, b.Drift = m.inPlane(limited(b.Velocity, topSpeed)), m.inPlane(limited(b.Drift, topSpeed))
	wish, gravity := m.inPlane(limited(intent.Move, 1e9)), float32(m.inPlane(m.gravity).Length()*m.settings.GravityScale)
	m.crouch(b)
	b.Stuck = !m.escape()
	flies := b.Stuck || gravity == 0
	if gravity > 0 {
		wish = m.level(wish)
	}
	if flies {
		m.leaveGround()
		b.Drift, b.MayJump = vec{}, 0
	}
	m.accelerate(b, limited(wish, 1).Scale(m.settings.Speed), gravity)
	outcome.Jumped = m.jump(b, intent.Jump, gravity)
	m.findOthers(float32((b.Velocity.Length() + b.Drift.Length() + float32(gravity*m.dt)) * m.dt))
	m.separate()
	switch {
	case flies:
		m.slide(b.Velocity.Scale(m.dt))
		b.Velocity = m.alongSurfaces(b.Velocity)
	case m.grounded:
		b.Velocity = m.walk(b.Velocity.Scale(m.dt), b.Velocity)
	default:
		outcome.Landed, outcome.Impact = m.leap(b, gravity)
	}
	if b.Grounded && !m.grounded { // the rise of a lift is now its own, for gravity to act on
		b.Velocity, b.Drift = b.Velocity.Add(m.up.Scale(b.Drift.Dot(m.up))), m.level(b.Drift)
	}
	m.walked = max(m.walked, m.at.Distance(b.Position))
	b.Position, b.Grounded, b.Normal, b.Floor = m.at, m.grounded, m.normal, m.floor
	b.Footing.Position = m.at
	return outcome
}

// crouch keeps the feet on the ground when the character has become shorter.
func (m *Mover) crouch(b *Body) {
	radius, half := Size(b.Character)
	if shrunk := upTo(b.HalfHeight, 1e3) - (radius + half); m.grounded && shrunk > 0 {
		m.sweep(m.inPlane(m.up.Scale(-shrunk)))
	}
	b.HalfHeight = radius + half
}

// accelerate brings the velocity nearer to a wished one. Under gravity it steers only the level part.
func (m *Mover) accelerate(b *Body, wished vec, gravity float32) {
	// A velocity that is level but for rounding is no launch.
	const leastLaunch = 1e-4
	var rise float32
	steered, rate := b.Velocity, m.settings.Acceleration
	if gravity > 0 {
		steered, rise = m.level(b.Velocity), b.Velocity.Dot(m.up)
		if m.grounded && rise > leastLaunch*(1+steered.Length()) {
			m.leaveGround()
			b.MayJump = 0
		}
		if m.grounded || b.Stuck {
			rise = 0
		} else {
			rate = m.settings.AirAcceleration
		}
	}
	lack := wished.Sub(steered)
	change := limited(lack, float32(rate*m.dt))
	if outward := m.inPlane(m.level(m.normal)).Normalize(); !m.grounded { // or it could cling to a steep slope
		change = change.Sub(outward.Scale(min(change.Dot(outward), 0)))
	}
	if change != lack {
		wished = steered.Add(change)
	}
	b.Velocity = wished.Add(m.up.Scale(rise))
}

// jump counts the grace down, and starts a jump if one is both wanted and allowed.
func (m *Mover) jump(b *Body, pressed bool, gravity float32) bool {
	ticks := 1 + min(detmath.ToInt[uint16](float32(m.settings.JumpGrace/m.dt)+0.5), 1<<16-2)
	b.MayJump, b.WantsJump = b.MayJump-min(b.MayJump, 1), b.WantsJump-min(b.WantsJump, 1)
	if m.grounded {
		b.MayJump = ticks
	}
	if pressed && !b.JumpHeld {
		b.WantsJump = ticks
	}
	b.JumpHeld = pressed
	if b.MayJump == 0 || b.WantsJump == 0 || m.settings.JumpHeight == 0 {
		return false
	}
	speed := min(detmath.Sqrt(2*gravity*m.settings.JumpHeight), topSpeed)
	b.MayJump, b.WantsJump, b.Velocity = 0, 0, m.level(b.Velocity).Add(m.up.Scale(max(speed, b.Velocity.Dot(m.up))))
	m.leaveGround()
	return true
}

// leap moves it through the air by the tick's mean velocity, so that a jump is as high at any tick rate.
func (m *Mover) leap(b *Body, gravity float32) (landed bool, impact float32) {
	before := b.Velocity.Dot(m.up)
	gain := m.up.Scale(-min(float32(gravity*m.dt), max(before+m.settings.FallSpeed, 0)))
	mean := b.Velocity.Add(gain.Scale(0.5))
	if !b.Grounded { // or else its floor has carried it on this tick
		mean = mean.Add(b.Drift)
	}
	rest := m.fall(mean.Scale(m.dt))
	b.Velocity = m.deflect(b.Velocity.Add(gain))
	if !b.Grounded {
		b.Drift = m.level(m.deflect(b.Drift))
	}
	if !m.grounded {
		return false, 0
	}
	b.Velocity = m.walk(rest, m.level(b.Velocity))
	return m.grounded, max(-mean.Dot(m.up), 0)
}
