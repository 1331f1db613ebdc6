package projectile

import (
	pd "github.com/ecsgen/ecsgen/generated/projectiledata"
	"github.com/ecsgen/ecsgen/runtime/ecs"
)

// A target that has died is dropped, and the projectile goes on to its last known place.

func (systems) FollowGlide(s pd.FollowGlideSystem) {
	for c := range s.Chunks() {
		followGlide(s, c.Glide())
	}
}

func followGlide(s pd.FollowGlideSystem, g pd.GlideSlices) {
	targets := g.Target()
	x, y, z := g.PlaceX()[:len(targets)], g.PlaceY()[:len(targets)], g.PlaceZ()[:len(targets)]
	for i, target := range targets {
		if target.IsZero() {
			continue
		}
		if at, ok := s.TransformPosition(target); ok && inRange(at) {
			x[i], y[i], z[i] = at.X, at.Y, at.Z
		} else {
			targets[i] = ecs.Entity{}
		}
	}
}

func (systems) FollowHoming(s pd.FollowHomingSystem) {
	for c := range s.Chunks() {
		followHoming(s, c.Homing())
	}
}

func followHoming(s pd.FollowHomingSystem, h pd.HomingSlices) {
	targets, rate := h.Target(), float32(s.TickRate())
	x, y, z := h.PlaceX()[:len(targets)], h.PlaceY()[:len(targets)], h.PlaceZ()[:len(targets)]
	dx, dy, dz := h.DriftX()[:len(targets)], h.DriftY()[:len(targets)], h.DriftZ()[:len(targets)]
	for i, target := range targets {
		if target.IsZero() {
			continue
		}
		if at, ok := s.TransformPosition(target); ok && inRange(at) {
			dx[i], dy[i], dz[i] = (at.X-x[i])*rate, (at.Y-y[i])*rate, (at.Z-z[i])*rate
			x[i], y[i], z[i] = at.X, at.Y, at.Z
		} else {
			targets[i], dx[i], dy[i], dz[i] = ecs.Entity{}, 0, 0, 0
		}
	}
}
