package projectile

import (
	pd "github.com/ecsgen/ecsgen/generated/projectiledata"
	"github.com/ecsgen/ecsgen/runtime/ecs"
)

// A target that has died is dropped, and the projectile goes on to its last known place.

func (m systems) FollowGlide(s pd.FollowGlideSystem) {
	for c := range s.Chunks() {
		followGlide(s, c.Glide(), m.targets.byIndex)
	}
}

func followGlide(s pd.FollowGlideSystem, g pd.GlideSlices, known []target) {
	followed := g.Target()
	x, y, z := g.PlaceX()[:len(followed)], g.PlaceY()[:len(followed)], g.PlaceZ()[:len(followed)]
	for i, e := range followed {
		if index := uint(e.Index()); index < uint(len(known)) && known[index].is(e) {
			at := &known[index].at
			x[i], y[i], z[i] = at.X, at.Y, at.Z
		} else if e.IsZero() {
			continue
		} else if at, ok := s.TransformPosition(e); ok && inRange(at) {
			x[i], y[i], z[i] = at.X, at.Y, at.Z
		} else {
			followed[i] = ecs.Entity{}
		}
	}
}

func (m systems) FollowHoming(s pd.FollowHomingSystem) {
	for c := range s.Chunks() {
		followHoming(s, c.Homing(), m.targets.byIndex)
	}
}

func followHoming(s pd.FollowHomingSystem, h pd.HomingSlices, known []target) {
	followed, rate := h.Target(), float32(s.TickRate())
	x, y, z := h.PlaceX()[:len(followed)], h.PlaceY()[:len(followed)], h.PlaceZ()[:len(followed)]
	dx, dy, dz := h.DriftX()[:len(followed)], h.DriftY()[:len(followed)], h.DriftZ()[:len(followed)]
	for i, e := range followed {
		var at vec
		if index := uint(e.Index()); index < uint(len(known)) && known[index].is(e) {
			at = known[index].at
		} else if e.IsZero() {
			continue
		} else if found, ok := s.TransformPosition(e); ok && inRange(found) {
			at = found
		} else {
			followed[i], dx[i], dy[i], dz[i] = ecs.Entity{}, 0, 0, 0
			continue
		}
		dx[i], dy[i], dz[i] = (at.X-x[i])*rate, (at.Y-y[i])*rate, (at.Z-z[i])*rate
		x[i], y[i], z[i] = at.X, at.Y, at.Z
	}
}
