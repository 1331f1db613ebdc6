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
	followed, rate, rule := h.Target(), float32(s.TickRate()), teleportRuleOf(s.System, s.Teleport())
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
		move := vec{X: at.X - x[i], Y: at.Y - y[i], Z: at.Z - z[i]}
		x[i], y[i], z[i] = at.X, at.Y, at.Z
		if move.LengthSquared() <= rule.slow || !targetTeleports(s, rule, h, i, move) {
			dx[i], dy[i], dz[i] = move.X*rate, move.Y*rate, move.Z*rate
		}
	}
}

func targetTeleports(s pd.FollowHomingSystem, rule teleportRule, h pd.HomingSlices, row int, move vec) bool {
	strides := stridesOf(h)
	stride := strides.get(row)
	teleports := rule.teleports(&stride, move, declaredSpeed(s, h.Target()[row]))
	strides.set(row, stride)
	return teleports
}
