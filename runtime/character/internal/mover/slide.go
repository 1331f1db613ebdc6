package mover

// slide moves in any direction, along whatever is in the way.
func (m *Mover) slide(move vec) {
	m.walls.count = 0
	for range maxHits {
		hit, blocked := m.sweep(m.alongSurfaces(move))
		if !blocked || !m.walls.add(hit.Normal) && hit.Time == 0 {
			return
		}
		move = move.Scale(1 - hit.Time)
	}
}

// alongSurfaces returns what the walls leave of a move or a velocity.
func (m *Mover) alongSurfaces(v vec) vec {
	if m.walls.count == 0 {
		return v
	}
	var p planes
	for _, normal := range m.walls.all() {
		p.add(m.inPlane(normal), 0)
	}
	v, _ = p.nearest(v)
	return v
}

// deflect is alongSurfaces, but a steep slope stops the level part as a wall would, so that it gives no lift.
func (m *Mover) deflect(v vec) vec {
	var p planes
	for _, normal := range m.walls.all() {
		if m.isSteep(normal) {
			p.add(m.inPlane(m.level(normal)), 0)
		}
	}
	if p.count > 0 {
		level := m.level(v)
		allowed, _ := p.nearest(level)
		v = v.Sub(level).Add(allowed)
	}
	return m.alongSurfaces(v)
}

// fall moves through the air until it lands, and then returns the level part of what is left of the move.
func (m *Mover) fall(move vec) (rest vec) {
	descends := move.Dot(m.up) <= 0
	m.walls.count, m.normal = 0, vec{}
	for range maxHits {
		hit, blocked := m.sweep(m.deflect(move))
		if !blocked {
			break
		}
		move = move.Scale(1 - hit.Time)
		if (descends || m.walkable(hit.Normal)) && m.standOn(hit, m.settings.StepHeight) {
			return m.level(m.deflect(move))
		}
		if descends && m.isSteep(hit.Normal) {
			m.normal = hit.Normal
		}
		if !m.walls.add(hit.Normal) && hit.Time == 0 {
			break
		}
	}
	return vec{}
}

// escape pushes the character out of the solids that it has sunk into, or that have moved
// into it. It reports whether it is then out of them, or in them by no more than its skin.
func (m *Mover) escape() bool {
	const attempts = 4
	for range attempts {
		if len(m.solidsWithin(float32(-m.skin/2))) == 0 {
			return true
		}
		from := m.at
		m.slide(m.wayOut())
		if m.at == from {
			break
		}
	}
	return len(m.solidsWithin(-m.skin)) == 0
}

// wayOut returns the shortest move out of all overlaps, or zero if there is none. In a tight place it gives up most of the skin.
func (m *Mover) wayOut() vec {
	// Between surfaces that nearly face each other the way is long, and to take it would be to shoot out like a pip.
	const longest = 8
	contacts := m.solidsWithin(0)
	for _, spared := range [...]float32{0, float32(m.skin * 0.75)} {
		var p planes
		for _, c := range contacts {
			p.add(m.inPlane(c.Normal), c.Depth-spared)
		}
		if way, ok := p.nearest(vec{}); ok && len(contacts) > 0 && way.Length() <= contacts[0].Depth*longest {
			return way
		}
	}
	return vec{}
}
