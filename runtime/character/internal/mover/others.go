package mover

import (
	"github.com/ecsgen/ecsgen/runtime/detmath"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/spatial"
)

// The index has the characters where they were before any moved. So it only lists those
// that may be near, and the tests here are against where they are.

// An other is another character, grown by the one that moves, which is then a point.
type other struct {
	id           uint64
	at           vec
	radius, half float32
}

func (m *Mover) isCharacter(id uint64) bool { return m.World.IsCharacter(ecs.EntityFromBits(id)) }

// findOthers lists the characters that a move of some length may meet, with its steps and slopes.
func (m *Mover) findOthers(length float32) {
	p := m.probe(length + m.carried + m.walked + float32(m.radius/2))
	p.HalfAxis = m.up.Scale(m.half + m.settings.StepHeight + float32(length*m.grade))
	m.contacts = m.index.Overlap(m.contacts[:0], p, spatial.Filter{Mask: spatial.Layers(m.settings.Mask), Ignore: m.self.Bits(), Accept: m.isCharacter})
	for _, c := range m.contacts {
		if c.ID != 0 {
			at, settings := m.World.Character(c.Entity())
			radius, half := Size(settings)
			m.others = append(m.others, other{c.ID, at, m.radius + radius, m.half + half})
		}
	}
}

// gapTo returns the direction from another character to this one at a place, and the gap between them.
func (m *Mover) gapTo(o *other, at vec) (normal vec, gap float32) {
	apart := at.Sub(o.at)
	apart = apart.Sub(m.up.Scale(max(-o.half, min(apart.Dot(m.up), o.half))))
	if distance := apart.Length(); !m.negligible(apart) {
		return apart.Div(distance), distance - o.radius
	}
	return m.ownDirection(), -o.radius
}

// ownDirection returns the level direction in which this character leaves others on the very same spot.
func (m *Mover) ownDirection() vec {
	const goldenAngle = 2.3999632
	angle := float32(float32(m.self.Index()%4096) * goldenAngle)
	if m.up.Z == 0 && (m.settings.Flat || m.at.Z == 0) { // it may be a game that is seen from the side
		return m.up.Cross(vec{Z: detmath.Cos(angle)}).Normalize()
	}
	return detmath.QuatBetween(vec{Z: 1}, m.up).Rotate(vec{X: detmath.Cos(angle), Y: detmath.Sin(angle)})
}

// castAtOther steps to the plane that is tangent at the nearest point, which never passes the contact.
func (m *Mover) castAtOther(o *other, move vec) (spatial.Hit, bool) {
	const steps = 24
	touching, t := float32(m.skin/100), float32(0)
	for i := 0; ; i++ {
		at := m.at.Add(move.Scale(t))
		normal, gap := m.gapTo(o, at)
		approach := -move.Dot(normal)
		if !(approach > max(gap, 0)/(1-t)) || m.negligible(normal.Scale(approach)) {
			return spatial.Hit{}, false
		}
		if gap <= touching || i == steps {
			point := at.Sub(m.up.Scale(m.half)).Sub(normal.Scale(m.radius))
			return spatial.Hit{ID: o.id, Time: t, Point: point, Normal: normal}, true
		}
		t = min(t+float32(gap/approach), 1)
	}
}

// separate moves it some way out of the characters that it overlaps, as after a spawn or a teleport.
// Others are not in the way of that, since the middle of a pile can only spread by pressing on its rim.
func (m *Mover) separate() {
	var push vec
	var overlaps float32
	for i := range m.others {
		if normal, gap := m.gapTo(&m.others[i], m.at); gap < -m.skin/2 {
			push, overlaps = push.Add(normal.Scale(-gap)), overlaps+1
		}
	}
	if all := m.others; overlaps > 0 {
		m.others = nil
		m.slide(limited(m.inPlane(push.Div(overlaps)), float32(m.radius/2)))
		m.others = all
	}
}
