// Package mover moves one upright capsule through the colliders.
//
// Every change of position is a cast, so nothing is passed through. The capsule that is cast is a skin
// thicker than the character. Rounding may let it sink into that skin, and it is pushed out at half.
//
//	step.go    a tick: intent, jumps and platforms
//	walk.go    on the ground: slopes, steps and what can be stood on
//	slide.go   in the air, and out of an overlap
//	others.go  other characters
//	planes.go  the move nearest to a wish that some surfaces allow
package mover

import (
	"github.com/ecsgen/ecsgen/generated/characterdata"
	"github.com/ecsgen/ecsgen/runtime/detmath"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/spatial"
)

type vec = detmath.Vec3

const (
	// leastSkin is well above what state sync rounds positions by. Far from the origin, where floats are coarse, the skin is skinPart of the distance.
	leastSkin, skinPart = 0.005, 0x1p-19
	// topSpeed keeps a tick's move short enough for a float32 to place its end within the skin.
	topSpeed = 1e4
	// farthest bounds the position of a character that is moved.
	farthest = 1e6
	// maxHits bounds the casts of one move. What is left of it then is dropped.
	maxHits = 8
	// upright is how far a normal may point up or down and still be a wall's.
	upright = 0.02
)

// A World knows which colliders are characters.
type World interface {
	// Root returns what a collider is a part of. It is solid unless it is a character, or is attached to one.
	Root(ecs.Entity) (root ecs.Entity, solid bool)
	IsCharacter(ecs.Entity) bool
	Character(ecs.Entity) (at detmath.Vec3, settings characterdata.Character)
}

// A Body is a character's state.
type Body struct {
	Entity   ecs.Entity
	Position detmath.Vec3
	characterdata.Character
	characterdata.Motion
	characterdata.Footing
}

// A Mover keeps nothing from tick to tick but memory.
type Mover struct {
	World World

	// Of the tick:
	index       *spatial.Index
	gravity, up vec
	dt          float32
	// carried and walked are the farthest that any character has gone in either way, and so bound how stale the index is.
	carried, walked float32

	// Of the character:
	stance
	self     ecs.Entity
	settings characterdata.Character
	// radius includes the skin, and half is half the length of the axis.
	radius, half, skin float32
	// A normal can be stood on if its part along up is at least leastUp. grade is the rise of that slope over a level metre.
	leastUp, grade float32
	// carrier is the root of the platform that is carrying it, whose colliders are not in its way.
	carrier ecs.Entity
	others  []other

	contacts []spatial.Contact
}

// A stance is all that a move changes, so that one can be tried and taken back.
type stance struct {
	at       vec
	grounded bool
	normal   vec
	floor    ecs.Entity
	// walls are the surfaces that the move in progress has met.
	walls normals
}

// Reset has nothing to do.
func (*Mover) Reset() {}

// Begin starts a tick.
func (m *Mover) Begin(w World, index *spatial.Index, gravity, up detmath.Vec3, dt float32) {
	m.World, m.index, m.gravity, m.up, m.dt = w, index, limited(gravity, 1e9), up, dt
	m.carried, m.walked = 0, 0
}

// load makes b the character to move, unless it is out of range.
func (m *Mover) load(b *Body) bool {
	distance := abs(b.Position.X) + abs(b.Position.Y) + abs(b.Position.Z)
	m.self, m.settings, m.skin = b.Entity, inRange(b.Character), max(leastSkin, float32(distance*skinPart))
	m.stance = stance{at: b.Position, grounded: b.Grounded, normal: limited(b.Normal, 2), floor: b.Floor}
	m.carrier, m.others = ecs.Entity{}, m.others[:0]
	m.radius, m.half = Size(b.Character)
	m.radius += m.skin
	const degree, rounding = 0.017453292, 1e-4
	m.leastUp = detmath.Cos(float32(m.settings.MaxSlope*degree)) - rounding
	m.grade = float32(detmath.Sqrt(1-float32(m.leastUp*m.leastUp)) / m.leastUp)
	return distance <= farthest
}

// Size returns the radius of a character's capsule, and half the length of its axis.
func Size(c characterdata.Character) (radius, half float32) {
	radius = upTo(c.Radius, 1e3)
	return radius, max(float32(upTo(c.Height, 1e3)/2)-radius, 0)
}

// inRange holds settings that were made in Go to the ranges of the schema.
func inRange(c characterdata.Character) characterdata.Character {
	c.Speed, c.Acceleration, c.AirAcceleration = upTo(c.Speed, topSpeed), upTo(c.Acceleration, 1e9), upTo(c.AirAcceleration, 1e9)
	c.StepHeight, c.MaxSlope = upTo(c.StepHeight, 1e3), upTo(c.MaxSlope, 85)
	c.JumpHeight, c.JumpGrace = upTo(c.JumpHeight, 1e4), upTo(c.JumpGrace, 10)
	c.GravityScale, c.FallSpeed = upTo(c.GravityScale, 1e4), upTo(c.FallSpeed, topSpeed)
	return c
}

// upTo clamps x from 0 to most, and takes NaN for 0.
func upTo(x, most float32) float32 {
	if x > 0 {
		return min(x, most)
	}
	return 0
}

// limited shortens v to a length, and takes what is not finite for zero.
func limited(v vec, most float32) vec {
	switch square := v.LengthSquared(); {
	case square <= most*most:
		return v
	case !v.IsFinite():
		return vec{}
	case !detmath.IsFinite(square):
		v = v.Scale(0x1p-70)
	}
	return v.Normalize().Scale(most)
}

func abs(x float32) float32 { return max(x, -x) }

// level returns v without its part along up.
func (m *Mover) level(v vec) vec { return v.Sub(m.up.Scale(v.Dot(m.up))) }

// inPlane returns v without the part that a flat character cannot move along.
func (m *Mover) inPlane(v vec) vec {
	if m.settings.Flat {
		v.Z = 0
	}
	return v
}

// negligible is true of a move that only rounding has left, which would make a character creep or tremble.
func (m *Mover) negligible(move vec) bool { return move.LengthSquared() <= m.skin*m.skin*4e-6 }

func (m *Mover) walkable(normal vec) bool { return normal.Dot(m.up) >= m.leastUp }

// isSteep is true of a surface that faces up, but not enough to walk on.
func (m *Mover) isSteep(normal vec) bool { return normal.Dot(m.up) > upright && !m.walkable(normal) }

// aboveFeet returns how far a point is above the lowest point of the skin.
func (m *Mover) aboveFeet(point vec) float32 { return point.Sub(m.at).Dot(m.up) + m.half + m.radius }

func (m *Mover) probe(margin float32) spatial.Probe {
	return spatial.Probe{Center: m.at, HalfAxis: m.up.Scale(m.half), Radius: m.radius + margin}
}

func (m *Mover) isSolid(id uint64) bool {
	root, solid := m.World.Root(ecs.EntityFromBits(id))
	return solid && root != m.carrier
}

func (m *Mover) castAtSolids(p spatial.Probe, move vec) (spatial.Hit, bool) {
	return m.index.Cast(p, move, spatial.Filter{Mask: spatial.Layers(m.settings.Mask), Ignore: m.self.Bits(), Accept: m.isSolid})
}

// solidsWithin returns the contacts with all but characters, deepest first. They last until the next query of contacts.
func (m *Mover) solidsWithin(margin float32) []spatial.Contact {
	m.contacts = m.index.Overlap(m.contacts[:0], m.probe(margin), spatial.Filter{Mask: spatial.Layers(m.settings.Mask), Ignore: m.self.Bits(), Accept: m.isSolid})
	return m.contacts
}

// cast returns the first thing in the way of a move.
func (m *Mover) cast(move vec) (first spatial.Hit, blocked bool) {
	first, blocked = m.castAtSolids(m.probe(0), move)
	for i := range m.others {
		if hit, ok := m.castAtOther(&m.others[i], move); ok && (!blocked || hit.Time < first.Time) {
			first, blocked = hit, true
		}
	}
	return first, blocked
}

// sweep moves as far as it can.
func (m *Mover) sweep(move vec) (hit spatial.Hit, blocked bool) {
	if m.negligible(move) {
		return hit, false
	}
	if hit, blocked = m.cast(move); blocked {
		move = move.Scale(hit.Time)
	}
	if !m.negligible(move) {
		m.at = m.at.Add(move)
	}
	return hit, blocked
}
