package collision

import (
	cd "github.com/ecsgen/ecsgen/generated/collisiondata"
	"github.com/ecsgen/ecsgen/runtime/collision/internal/views"
	"github.com/ecsgen/ecsgen/runtime/detmath"
	"github.com/ecsgen/ecsgen/runtime/ecs"
)

const (
	// speedUp is how many times as long as the last move the next may be.
	speedUp = 1.5
	// repeatWithin is the part of its length by which a move may differ from a jump, and still repeat it.
	repeatWithin = 0.25
	// AncestorsAsked bounds the search for a declared speed, so that a long chain does not cost its square.
	AncestorsAsked = 8
)

// A TeleportRule tells this tick's moves from teleports. Where it cannot, it says teleport:
// that costs a fast starter the sweep of one tick, and the other mistake hits what it never came near.
type TeleportRule struct {
	// Slow is the squared length of a move that need not be judged, because it
	// allows the next no more than a move from rest. Callers pass over such moves.
	Slow float32

	tick uint32
	dt   float32
	// fromRest is how far anything may move.
	fromRest float32
}

// TeleportRuleOf returns the rule for the tick that a system is in.
func TeleportRuleOf(s *ecs.System, t cd.Teleport) TeleportRule {
	fromRest := max(t.Distance, float32(t.Speed*s.Dt()), 0)
	slow := float32(fromRest / speedUp)
	return TeleportRule{tick: uint32(s.Tick()), dt: s.Dt(), fromRest: fromRest, Slow: slow * slow}
}

// Teleports judges a move of something that is known to be capable of a speed, and updates its stride.
func (r TeleportRule) Teleports(stride *cd.Stride, move detmath.Vec3, speed float32) bool {
	last, length := current(*stride, r.tick), move.Length()
	keepsPace := length <= r.fromRest || length <= last.Length*speedUp || length <= float32(speed*r.dt)*speedUp
	repeats := move.Distance(last.Jump) <= last.Jump.Length()*repeatWithin
	if keepsPace || repeats {
		*stride = cd.Stride{Tick: r.tick + 1, Length: length}
		return false
	}
	*stride = r.jumped(last, move)
	return true
}

// Allow has IndexColliders sweep a collider that moves at a speed on this tick. It reports whether that changed its Stride.
func (r TeleportRule) Allow(c *cd.Collider, speed float32) bool {
	stride, length := current(c.Stride, r.tick), float32(speed*r.dt)
	raises := c.Tracked && length > stride.Length && length*length > r.Slow
	if raises {
		stride.Length = length
		c.Stride = stride
	}
	return raises
}

// jumped returns the stride after a move that was not swept.
func (r TeleportRule) jumped(last cd.Stride, move vec) cd.Stride {
	if !inRange(move) {
		move = vec{}
	}
	return cd.Stride{Tick: r.tick + 1, Length: last.Length, Jump: move}
}

// current forgets a stride that was not made for this tick.
func current(stride cd.Stride, tick uint32) cd.Stride {
	if stride.Tick != tick {
		return cd.Stride{Tick: tick}
	}
	return stride
}

func (systems) NoteColliders(s views.NoteCollidersSystem) {
	tick := uint32(s.Tick())
	for c := range s.Chunks() {
		now, collider := positionsOf(c.Transform()), c.Collider()
		before, tracked, strides := previousOf(collider), collider.Tracked(), stridesOf(collider)
		for i := leadingTrue(tracked); i < len(tracked); i += 1 + leadingTrue(tracked[i+1:]) {
			if inRange(now.get(i)) {
				before.set(i, now.get(i))
				strides.set(i, current(strides.get(i), tick))
			}
		}
	}
}

// skipTeleports makes each collider that has teleported begin the tick where it ends it.
func skipTeleports(rule TeleportRule, c views.IndexCollidersChunk) {
	if c.HasBox() || c.HasTerrain() {
		return
	}
	now, collider := positionsOf(c.Transform()), c.Collider()
	before, tracked, topSpeed, strides := previousOf(collider), collider.Tracked(), collider.TopSpeed(), stridesOf(collider)
	for i := nextFast(&before, &now, 0, rule.Slow); i < c.Len(); i = nextFast(&before, &now, i+1, rule.Slow) {
		to, stride := now.get(i), strides.get(i)
		if !inRange(to) {
			continue
		}
		switch move := to.Sub(before.get(i)); {
		case tracked[i]:
			if rule.Teleports(&stride, move, topSpeed[i]) {
				before.set(i, to)
			}
		case stride.Tick == rule.tick: // NoteColliders saw where it began
			stride = rule.jumped(stride, move)
		}
		strides.set(i, stride)
	}
}

// nextFast returns the first row at or after i whose move's squared length is not within slow, or else the number of rows.
func nextFast(from, to *vecs, i int, slow float32) int {
	i = skipSlow(from, to, i, slow)
	for i < len(to.x) && to.get(i).Sub(from.get(i)).LengthSquared() <= slow {
		i++
	}
	return i
}
