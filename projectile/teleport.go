package projectile

import (
	pd "github.com/ecsgen/ecsgen/generated/projectiledata"
	"github.com/ecsgen/ecsgen/runtime/ecs"
)

const (
	// speedUp is how many times as long as the last move the next may be.
	speedUp = 1.5
	// repeatWithin is the part of its length by which a move may differ from a jump, and still repeat it.
	repeatWithin = 0.25
	// ancestorsAsked bounds the search for a declared speed, so that a long chain does not cost its square.
	ancestorsAsked = 8
)

// A teleportRule tells this tick's moves from teleports. Where it cannot, it says teleport:
// that costs a fast starter the sweep of one tick, and the other mistake hits what it never came near.
type teleportRule struct {
	tick uint32
	dt   float32
	// fromRest is how far anything may move.
	fromRest float32
	// slow is the squared length of a move that need not be remembered, because it
	// allows the next no more than fromRest. Callers pass over such moves.
	slow float32
}

func teleportRuleOf(s *ecs.System, t pd.Teleport) teleportRule {
	fromRest := max(t.Distance, float32(t.Speed*s.Dt()), 0)
	slow := float32(fromRest / speedUp)
	return teleportRule{tick: uint32(s.Tick()), dt: s.Dt(), fromRest: fromRest, slow: slow * slow}
}

// teleports judges a move of something that is known to be capable of a speed, and updates its stride.
func (r teleportRule) teleports(stride *pd.Stride, move vec, speed float32) bool {
	last, length := current(*stride, r.tick), move.Length()
	keepsPace := length <= r.fromRest || length <= last.Length*speedUp || length <= float32(speed*r.dt)*speedUp
	repeats := move.Distance(last.Jump) <= last.Jump.Length()*repeatWithin
	if keepsPace || repeats {
		*stride = pd.Stride{Tick: r.tick + 1, Length: length}
		return false
	}
	*stride = r.jumped(last, move)
	return true
}

// jumped returns the stride after a move that was not swept.
func (r teleportRule) jumped(last pd.Stride, move vec) pd.Stride {
	if !inRange(move) {
		move = vec{}
	}
	return pd.Stride{Tick: r.tick + 1, Length: last.Length, Jump: move}
}

// current forgets a stride that was not made for this tick.
func current(stride pd.Stride, tick uint32) pd.Stride {
	if stride.Tick != tick {
		return pd.Stride{Tick: tick}
	}
	return stride
}

type speedReader interface {
	ColliderTopSpeed(ecs.Entity) (float32, bool)
	FlightVelocity(ecs.Entity) (vec, bool)
	parentReader
}

// declaredSpeed returns the highest speed that the fragments of e or its nearest ancestors give.
func declaredSpeed[S speedReader](s S, e ecs.Entity) (speed float32) {
	for i := 0; i <= ancestorsAsked && !e.IsZero(); i++ {
		top, _ := s.ColliderTopSpeed(e)
		velocity, _ := s.FlightVelocity(e)
		speed = max(speed, top, velocity.Length())
		e, _ = s.ParentEntity(e)
	}
	return speed
}

// nextFast returns the first row at or after i whose move's squared length is not within slow, or else the number of rows.
func nextFast(from, to *vecs, i int, slow float32) int {
	i = skipSlow(from, to, i, slow)
	for i < len(to.x) && to.get(i).Sub(from.get(i)).LengthSquared() <= slow {
		i++
	}
	return i
}
