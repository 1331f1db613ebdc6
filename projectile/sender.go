package projectile

import (
	"cmp"

	pd "github.com/ecsgen/ecsgen/generated/projectiledata"
	"github.com/ecsgen/ecsgen/projectile/internal/views"
	"github.com/ecsgen/ecsgen/runtime/collision"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/spatial"
)

// This file decides whose view a projectile is judged in. It flies in the present, as its
// owner predicts it, and on each tick meets the colliders where that player is then seeing them.

func present(index *spatial.Index) spatial.View { return index.At(ecs.Moment{}, ecs.Host) }

// fliesByItself is false for a projectile that makes for where an entity is now, and so would miss where that was seen.
func fliesByItself(mode pd.Mode, aimsAtEntity bool) bool {
	return mode != pd.ModeTracking && !aimsAtEntity
}

// addSenders gives a Sender to each row in hand that is a lagging player's, or whose instigator is.
func (l *launcher) addSenders() {
	s := l.system
	for i := range l.hi - l.lo {
		out := &l.outcomes[i]
		if out.refused || !fliesByItself(out.mode, out.aims) {
			continue
		}
		seat := collision.SeatOf(s.System, s, out.report.Projectile)
		if seat == ecs.Host {
			seat = collision.SeatOf(s.System, s, out.report.Instigator)
		}
		if s.Moment(seat) != (ecs.Moment{}) {
			s.AddSender(out.report.Projectile, pd.Sender{Seat: uint8(seat)})
		}
	}
}

// inheritSender keeps a child with its parent's player, whose instigator may be dead by now.
func inheritSender(s views.BreedSystem, parent, child ecs.Entity, p *pd.Params) {
	sender, ok := s.Sender(parent)
	if !ok || s.HasSender(child) {
		return
	}
	if mode, _ := s.ShotMode(child); fliesByItself(cmp.Or(p.Mode, mode), !p.TargetEntity.IsZero()) {
		s.AddSender(child, sender)
	}
}
