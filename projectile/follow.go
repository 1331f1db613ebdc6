package projectile

import (
	pd "github.com/ecsgen/ecsgen/generated/projectiledata"
	"github.com/ecsgen/ecsgen/runtime/ecs"
)

// A target that has died is dropped, and the projectile goes on to its last known place.

func (m systems) FollowGlide(s pd.FollowGlideSystem) {
	for c := range s.Chunks() {
		followGlide(s, c.Glide(), m.targets.gathered(s.System))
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
		followHoming(s, c.Homing(), m.targets.gathered(s.System))
	}
}

func followHoming(s pd.FollowHomingSystem, h pd.HomingSlices, known []target) {
	followed, rate, rule := h.Target(), float32(s.TickRate()), teleportRuleOf(s.System, s.Teleport())
	place, drift := vecs{h.PlaceX(), h.PlaceY(), h.PlaceZ()}, vecs{h.DriftX(), h.DriftY(), h.DriftZ()}
	for i := 0; i < len(followed); i++ {
		if len(known) > 0 {
			i = followSlow(followed, i, known, &place, &drift, rate, rule.slow)
		}
		if i == len(followed) || followed[i].IsZero() {
			continue
		}
		at, ok := s.TransformPosition(followed[i])
		if !ok || !inRange(at) {
			followed[i] = ecs.Entity{}
			drift.set(i, vec{})
			continue
		}
		move := at.Sub(place.get(i))
		place.set(i, at)
		if move.LengthSquared() <= rule.slow || !targetTeleports(s, rule, h, i, move) {
			drift.set(i, move.Scale(rate))
		}
	}
}

// followSlow is followHoming for the rows from i whose targets were gathered and are slow, which is nearly
// all. It returns the first other row. Its loop makes no call, so its values stay in registers.
func followSlow(followed []ecs.Entity, i int, known []target, place, drift *vecs, rate, slow float32) int {
	n := len(followed)
	x, y, z, dx, dy, dz := place.x[:n], place.y[:n], place.z[:n], drift.x[:n], drift.y[:n], drift.z[:n]
	for ; uint(i) < uint(n); i++ {
		e := followed[i]
		index := uint(e.Index())
		if index >= uint(len(known)) || !known[index].is(e) {
			if e.IsZero() {
				continue
			}
			break
		}
		at := &known[index].at
		mx, my, mz := at.X-x[i], at.Y-y[i], at.Z-z[i]
		if !(float32(mx*mx)+float32(my*my)+float32(mz*mz) <= slow) {
			break
		}
		x[i], y[i], z[i] = at.X, at.Y, at.Z
		dx[i], dy[i], dz[i] = mx*rate, my*rate, mz*rate
	}
	return i
}

func targetTeleports(s pd.FollowHomingSystem, rule teleportRule, h pd.HomingSlices, row int, move vec) bool {
	strides := stridesOf(h)
	stride := strides.get(row)
	teleports := rule.teleports(&stride, move, declaredSpeed(s, h.Target()[row]))
	strides.set(row, stride)
	return teleports
}
