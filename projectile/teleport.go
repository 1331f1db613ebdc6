package projectile

import (
	"github.com/ecsgen/ecsgen/projectile/internal/views"
	"github.com/ecsgen/ecsgen/runtime/collision"
	"github.com/ecsgen/ecsgen/runtime/ecs"
)

func (systems) DeclareSpeeds(s views.DeclareSpeedsSystem) {
	rule := collision.TeleportRuleOf(s.System, s.Teleport())
	for r := range s.Rows() {
		if c := r.Collider(); rule.Allow(&c, r.FlightVelocity().Length()) {
			r.SetColliderStride(c.Stride)
		}
	}
}

func (systems) PassSpeedsOn(s views.PassSpeedsOnSystem) {
	rule := collision.TeleportRuleOf(s.System, s.Teleport())
	for r := range s.Rows() {
		if c := r.Collider(); rule.Allow(&c, declaredSpeed(s, r.Entity())) {
			r.SetColliderStride(c.Stride)
		}
	}
}

type speedReader interface {
	ColliderTopSpeed(ecs.Entity) (float32, bool)
	FlightVelocity(ecs.Entity) (vec, bool)
	parentReader
}

// declaredSpeed returns the highest speed that the fragments of e or its nearest ancestors give.
func declaredSpeed[S speedReader](s S, e ecs.Entity) (speed float32) {
	for i := 0; i <= collision.AncestorsAsked && !e.IsZero(); i++ {
		top, _ := s.ColliderTopSpeed(e)
		velocity, _ := s.FlightVelocity(e)
		speed = max(speed, top, velocity.Length())
		e, _ = s.ParentEntity(e)
	}
	return speed
}
