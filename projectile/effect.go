package projectile

import (
	pd "github.com/ecsgen/ecsgen/generated/projectiledata"
	"github.com/ecsgen/ecsgen/runtime/ecs"
)

type eventReader interface {
	SpawnedEvents() ecs.ReadOnly[pd.Spawned]
	HitEvents() ecs.ReadOnly[pd.Hit]
	DiedEvents() ecs.ReadOnly[pd.Died]
}

// eachTrigger calls f with each unread event that can set off an effect: launches,
// then contacts, then deaths. Damage from a blast or beam sets off nothing.
func eachTrigger[S eventReader](s S, f func(pd.Trigger, pd.Hit)) {
	for _, e := range s.SpawnedEvents() {
		f(pd.TriggerSpawn, pd.Hit(e))
	}
	for _, e := range s.HitEvents() {
		if e.Reason == pd.ReasonContact || e.Reason == pd.ReasonObstacle {
			f(pd.TriggerHit, e)
		}
	}
	for _, e := range s.DiedEvents() {
		if e.Reason != pd.ReasonInvalid {
			f(pd.TriggerDeath, pd.Hit(e))
		}
	}
}

// origin returns where an effect starts: for a contact, just off the surface.
func origin(trigger pd.Trigger, cause *pd.Hit) vec {
	if trigger == pd.TriggerSpawn || cause.Normal == (vec{}) {
		return cause.Point
	}
	return lift(cause.Point, cause.Normal)
}
