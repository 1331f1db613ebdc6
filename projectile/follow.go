package projectile

import (
	cd "github.com/ecsgen/ecsgen/generated/collisiondata"
	"github.com/ecsgen/ecsgen/projectile/internal/tuning"
	"github.com/ecsgen/ecsgen/projectile/internal/views"
	"github.com/ecsgen/ecsgen/runtime/collision"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/support"
)

// A target that has died is dropped, and the projectile goes on to its last known place.

func (systems) FollowGlide(s views.FollowGlideSystem) {
	for c := range s.Chunks() {
		followGlide(s, c.Glide(), s.Targets().Gathered(support.Streak(s.System)))
	}
}

func followGlide(s views.FollowGlideSystem, g views.GlideSlices, known tuning.Positions) {
	followed := g.Target()
	x, y, z := g.PlaceX()[:len(followed)], g.PlaceY()[:len(followed)], g.PlaceZ()[:len(followed)]
	for i, e := range followed {
		if index := uint(e.Index()); index < uint(len(known)) && known[index].Is(e) {
			at := &known[index].At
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

func (systems) FollowHoming(s views.FollowHomingSystem) {
	for c := range s.Chunks() {
		followHoming(s, c.Homing(), s.Targets().Gathered(support.Streak(s.System)))
	}
}

func followHoming(s views.FollowHomingSystem, h views.HomingSlices, known tuning.Positions) {
	followed, rate, rule := h.Target(), float32(s.TickRate()), collision.TeleportRuleOf(s.System, s.Teleport())
	place, drift := vecs{h.PlaceX(), h.PlaceY(), h.PlaceZ()}, vecs{h.DriftX(), h.DriftY(), h.DriftZ()}
	for i := 0; i < len(followed); i++ {
		if len(known) > 0 {
			i = followSlow(followed, i, known, &place, &drift, rate, rule.Slow)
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
		if move.LengthSquared() <= rule.Slow || !targetTeleports(s, rule, h, i, move) {
			drift.set(i, move.Scale(rate))
		}
	}
}

// followSlow is followHoming for the rows from i whose targets were gathered and are slow, which is nearly
// all. It returns the first other row. Its loop makes no call, so its values stay in registers.
func followSlow(followed []ecs.Entity, i int, known tuning.Positions, place, drift *vecs, rate, slow float32) int {
	n := len(followed)
	x, y, z, dx, dy, dz := place.x[:n], place.y[:n], place.z[:n], drift.x[:n], drift.y[:n], drift.z[:n]
	for ; uint(i) < uint(n); i++ {
		e := followed[i]
		index := uint(e.Index())
		if index >= uint(len(known)) || !known[index].Is(e) {
			if e.IsZero() {
				continue
			}
			break
		}
		at := &known[index].At
		mx, my, mz := at.X-x[i], at.Y-y[i], at.Z-z[i]
		if !(float32(mx*mx)+float32(my*my)+float32(mz*mz) <= slow) {
			break
		}
		x[i], y[i], z[i] = at.X, at.Y, at.Z
		dx[i], dy[i], dz[i] = mx*rate, my*rate, mz*rate
	}
	return i
}

func targetTeleports(s views.FollowHomingSystem, rule collision.TeleportRule, h views.HomingSlices, row int, move vec) bool {
	jump := vecs{h.StrideJumpX(), h.StrideJumpY(), h.StrideJumpZ()}
	stride := cd.Stride{Tick: h.StrideTick()[row], Length: h.StrideLength()[row], Jump: jump.get(row)}
	teleports := rule.Teleports(&stride, move, declaredSpeed(s, h.Target()[row]))
	h.StrideTick()[row], h.StrideLength()[row] = stride.Tick, stride.Length
	jump.set(row, stride.Jump)
	return teleports
}
