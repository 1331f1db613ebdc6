package mover

import (
	"github.com/ecsgen/ecsgen/runtime/detmath"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/spatial"
)

// maxStrides bounds the parts that a tick's walk is cut into.
const maxStrides = 8

// stride is the length that it walks before it looks for the ground again.
func (m *Mover) stride() float32 { return max(m.radius, 0.25) }

// walk makes a level move along the ground, and returns what the walls leave of a velocity.
func (m *Mover) walk(move, velocity vec) vec {
	strides := 1 + min(detmath.ToInt[int32](move.Length()/m.stride()), maxStrides-1)
	part := move.Div(float32(strides))
	// Over a stride the ground may fall away by a step, and by the steepest slope.
	drop := m.settings.StepHeight + float32(min(part.Length(), m.stride())*m.grade) + m.skin
	for left := strides; left > 0; left-- {
		if !m.grounded {
			m.slide(part.Scale(float32(left)))
			return m.level(m.deflect(velocity))
		}
		from, reach := m.at, drop
		if !m.walkable(m.normal) {
			reach = max(drop-m.footholdHeight(), m.skin)
		}
		m.walls.count = 0
		m.advance(part, m.settings.StepHeight > 0)
		velocity = m.alongWalls(velocity)
		m.settle(reach+max(m.at.Sub(from).Dot(m.up), 0), part.Length()+m.skin)
	}
	return velocity
}

// footholdHeight returns how far above the feet the ground touches the capsule's round end.
func (m *Mover) footholdHeight() float32 { return float32(m.radius * (1 - m.normal.Dot(m.up))) }

// slope returns the normal of the plane that it walks in. On the edge of a step that is level.
func (m *Mover) slope() vec {
	if m.walkable(m.normal) {
		return m.normal
	}
	return m.up
}

// advance makes a level move, lifted onto the slope, along walls and perhaps up steps.
func (m *Mover) advance(move vec, mayStep bool) {
	for range maxHits {
		level, slope := m.alongWalls(move), m.slope()
		hit, blocked := m.sweep(level.Sub(m.up.Scale(float32(level.Dot(slope) / slope.Dot(m.up)))))
		if !blocked {
			return
		}
		move = move.Scale(1 - hit.Time)
		length := float32(level.Length() * (1 - hit.Time))
		if m.walkable(hit.Normal) {
			m.normal = hit.Normal
			continue
		}
		if hit.Time > 0 && length < m.skin/4 {
			return // too little is left to tell a step from a wall
		}
		// A longer part could end on the next stair but one.
		part := min(float32(m.stride()/4/length), 1)
		if mayStep && m.stepUp(move.Scale(part), hit) {
			move = move.Scale(1 - part)
		} else if !m.walls.add(hit.Normal) && hit.Time == 0 {
			return
		}
	}
}

// alongWalls returns what the walls leave of a level move or velocity, given that the slope will lift it.
func (m *Mover) alongWalls(v vec) vec {
	if m.walls.count == 0 {
		return v
	}
	var p planes
	slope := m.slope()
	for _, normal := range m.walls.all() {
		p.add(m.inPlane(m.level(normal.Sub(slope.Scale(float32(normal.Dot(m.up)/slope.Dot(m.up)))))), 0)
	}
	v, _ = p.nearest(v)
	return v
}

// stepUp tries to make a move over what it has hit.
func (m *Mover) stepUp(move vec, hit spatial.Hit) bool {
	limit, edge := m.footholdHeight()+m.settings.StepHeight, m.aboveFeet(hit.Point)
	if edge > limit+float32(m.skin/2) || hit.Normal.Dot(m.up) < -upright || m.World.IsCharacter(hit.Entity()) {
		return false
	}
	start, best, farthest := m.stance, m.stance, float32(0)
	// The second way is for a step under a lintel.
	for _, lift := range [...]float32{limit, edge} {
		stands := m.stepOver(move, lift+m.skin, limit)
		gone := m.level(m.at.Sub(start.at))
		if past := -gone.Dot(hit.Normal); stands && past > farthest && !m.negligible(hit.Normal.Scale(past)) {
			best, farthest = m.stance, past
		}
		unhindered := m.walls.count == start.walls.count
		if m.stance = start; unhindered {
			break
		}
	}
	m.stance = best
	return farthest > 0
}

// stepOver goes up, forward and down. It reports whether it then stands on something that is at most limit above where its feet were.
func (m *Mover) stepOver(move vec, lift, limit float32) bool {
	from := m.at
	m.sweep(m.up.Scale(lift))
	m.normal = m.up
	m.advance(move, false)
	lifted := m.at.Sub(from).Dot(m.up)
	hit, blocked := m.sweep(m.up.Scale(-lifted - m.settings.StepHeight))
	room := limit - m.at.Sub(from).Dot(m.up)
	return blocked && m.aboveFeet(hit.Point) <= room+float32(m.skin/2) && m.standOn(hit, min(room, m.settings.StepHeight))
}

// settle comes down onto ground that is within reach below, or else leaves the character in the air.
// On the way it may slide off a wall or a steep slope, by up to a level distance.
func (m *Mover) settle(reach, aside float32) {
	const attempts = 3
	from, down := m.at, m.up.Scale(-reach)
	m.walls.count = 0
	for range attempts {
		move := m.alongSurfaces(down)
		hit, blocked := m.cast(move)
		if move = move.Scale(hit.Time); move.Length() > m.skin/20 {
			m.at = m.at.Add(move)
		}
		if !blocked || m.level(m.at.Sub(from)).Length() > aside {
			break
		}
		if m.standOn(hit, m.settings.StepHeight) {
			return
		}
		m.walls.add(hit.Normal)
		down = down.Scale(1 - hit.Time)
	}
	m.at = from
	m.leaveGround()
}

func (m *Mover) leaveGround() { m.grounded, m.normal, m.floor = false, vec{}, ecs.Entity{} }

// standOn grounds the character if what it has come down on can bear it. That is a slope within
// its limit, the edge of something whose top is within a height of its feet, or a crevice.
func (m *Mover) standOn(hit spatial.Hit, height float32) bool {
	stand := func(normal vec, floor ecs.Entity) bool {
		m.grounded, m.normal, m.floor = true, normal, floor
		return true
	}
	if m.walkable(hit.Normal) {
		return stand(hit.Normal, hit.Entity())
	}
	if !m.isSteep(hit.Normal) {
		return false
	}
	var around planes
	around.add(m.inPlane(hit.Normal), 0)
	for _, c := range m.solidsWithin(float32(m.skin / 4)) {
		if m.walkable(c.Normal) {
			return stand(c.Normal, c.Entity())
		}
		around.add(m.inPlane(c.Normal), 0)
	}
	if !m.World.IsCharacter(hit.Entity()) && m.isEdge(hit, height) {
		return stand(hit.Normal, hit.Entity())
	}
	for i := range m.others {
		if normal, gap := m.gapTo(&m.others[i], m.at); gap <= m.skin/4 {
			around.add(m.inPlane(normal), 0)
		}
	}
	// What is left of a unit of falling is the sine of the slope that it would slide down.
	if slip, _ := around.nearest(m.up.Neg()); around.count > 1 && slip.LengthSquared()+float32(m.leastUp*m.leastUp) <= 1 {
		return stand(m.up, hit.Entity())
	}
	return false
}

// isEdge reports whether a steep contact ends within a height above the feet. If it is a slope that goes on, a level ray
// meets it where the contact's plane is. One ray is just above the contact, for a stair, and one at that height, for a bevel.
func (m *Mover) isEdge(hit spatial.Hit, height float32) bool {
	contact, outward := m.aboveFeet(hit.Point), m.level(hit.Normal)
	if contact > height+float32(m.skin/2) {
		return false
	}
	sine := outward.Length()
	for _, above := range [...]float32{m.skin, max(height-contact, 0) + m.skin} {
		from := m.at.Add(m.up.Scale(contact + above - m.half - m.radius))
		length := float32(m.radius*sine) + float32(above*hit.Normal.Dot(m.up)/sine) + float32(m.stride()/8)
		if _, blocked := m.castAtSolids(spatial.Probe{Center: from}, outward.Scale(-length/sine)); !blocked {
			return true
		}
	}
	return false
}
