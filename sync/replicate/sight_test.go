package replicate

import (
	"github.com/ecsgen/ecsgen/runtime/detmath"
	"github.com/ecsgen/ecsgen/runtime/ecs"
)

// views is the memory of a plain model of who sees what.
type views struct {
	round uint64
	eyes  [4][]detmath.Vec3
}

// noteEyes remembers where each player had something in the host's last update.
func (m *match) noteEyes() {
	if m.config.ViewRadius == 0 || m.views.round == m.host.host.registry.round {
		return
	}
	m.views.round = m.host.host.registry.round
	for seat := range m.views.eyes {
		eyes := m.views.eyes[seat][:0]
		for e := range m.w.Entities(nil) {
			if m.owns(ecs.Seat(seat), e) && m.w.Core.HasTransform(e) {
				eyes = append(eyes, position(m.w, e))
			}
		}
		if taken := m.w.Sync.Seats().Taken>>seat&1 != 0; len(eyes) > 0 || !taken {
			m.views.eyes[seat] = eyes
		}
	}
}

func (m *match) owns(seat ecs.Seat, e ecs.Entity) bool {
	owner, ok := m.w.PilotSeat(e)
	return ok && ecs.Seat(owner) == seat
}

func (m *match) attachedTo(e ecs.Entity) ecs.Entity {
	if m.w.Core.HasTransform(e) && !m.w.Core.HasLocalTransform(e) {
		return ecs.Entity{}
	}
	return value(m.w.Core.ParentEntity(e))
}

func (m *match) hides(seat ecs.Seat, e ecs.Entity) bool {
	return !e.IsZero() && !m.owns(seat, e) && (m.config.Visible != nil && !m.config.Visible(seat, e) || m.hides(seat, m.attachedTo(e)))
}

// leader returns e if it is in range, or else the entity in range that it comes along with, or none.
func (m *match) leader(seat ecs.Seat, e ecs.Entity) ecs.Entity {
	placed, parent := m.w.Core.HasTransform(e), m.attachedTo(e)
	if m.config.ViewRadius == 0 || seat == ecs.Host || m.owns(seat, e) || !placed && parent.IsZero() {
		return e
	}
	near := func(at detmath.Vec3) bool { return at.Distance(position(m.w, e)) <= m.config.ViewRadius }
	for _, eye := range m.views.eyes[seat] {
		if placed && near(eye) {
			return e
		}
	}
	if parent.IsZero() {
		return parent
	}
	if leader := m.leader(seat, parent); !placed || m.w.Core.HasTransform(leader) && near(position(m.w, leader)) {
		return leader
	}
	return ecs.Entity{}
}

// sees is the rule of sight, by comparing all pairs.
func (m *match) sees(p *node, e ecs.Entity) bool {
	return m.w.Alive(e) && !m.hides(p.peer.Seat, e) && !m.leader(p.peer.Seat, e).IsZero()
}
