package character

import (
	"github.com/ecsgen/ecsgen/generated/characterdata"
	"github.com/ecsgen/ecsgen/runtime/character/internal/mover"
	"github.com/ecsgen/ecsgen/runtime/character/internal/views"
	"github.com/ecsgen/ecsgen/runtime/collision"
	"github.com/ecsgen/ecsgen/runtime/detmath"
	"github.com/ecsgen/ecsgen/runtime/ecs"
)

// Move takes the characters in turn, so that each meets the others where they are and no two take the same gap.
// It writes only what differs, so that a character at rest costs copies, checksums and state sync nothing.
func (systems) Move(s views.MoveSystem) {
	m := s.Mover()
	w, known := m.World.(*world)
	if !known {
		w = new(world)
	}
	w.s = s
	m.Begin(w, s.Colliders(), s.Gravity().Acceleration, collision.Up(s.Gravity()), s.Dt())
	for r := range s.Rows() {
		w.ride(m, r)
	}
	for r := range s.Rows() {
		w.step(m, r)
	}
}

// A world answers the mover's questions about entities.
type world struct{ s views.MoveSystem }

func (w *world) Root(e ecs.Entity) (root ecs.Entity, solid bool) {
	root, worn := rootOf(w.s, e)
	return root, !worn && !w.IsCharacter(e)
}

func (w *world) IsCharacter(e ecs.Entity) bool { return w.s.CharacterOn(e) }

func (w *world) Character(e ecs.Entity) (at vec, settings characterdata.Character) {
	at, _ = w.s.TransformPosition(e)
	settings, _ = w.s.Character(e)
	return at, settings
}

// place returns where a floor is. The ground and other characters have no place, and so carry nobody.
func (w *world) place(floor ecs.Entity) (at vec, turn detmath.Quat, ok bool) {
	at, ok = w.s.TransformPosition(floor)
	if !ok || w.IsCharacter(floor) {
		return vec{}, detmath.QuatIdentity(), false
	}
	turn, _ = w.s.TransformRotation(floor)
	return at, turn, true
}

func (w *world) ride(m *mover.Mover, r views.MoveRow) {
	footing := r.Footing()
	if !r.MotionGrounded() {
		return
	}
	at, turn, ok := w.place(footing.Floor)
	if !ok || at == footing.FloorPosition && turn == footing.FloorRotation {
		if footing.Drift != (vec{}) {
			r.SetFootingDrift(vec{})
		}
		return
	}
	body := bodyOf(r)
	spin := m.Ride(&body, at, turn)
	if spin != detmath.QuatIdentity() {
		r.SetTransformRotation(spin.Mul(r.TransformRotation()).Normalize())
	}
	store(r, &body)
}

func (w *world) step(m *mover.Mover, r views.MoveRow) {
	body, intent := bodyOf(r), r.Intent()
	outcome := m.Step(&body, intent)
	body.FloorPosition, body.FloorRotation, _ = w.place(body.Floor)
	store(r, &body)
	if intent.Jump {
		r.SetIntentJump(false)
	}
	if outcome.Jumped {
		w.s.EmitJumped(characterdata.Jumped{Character: body.Entity})
	}
	if outcome.Landed {
		w.s.EmitLanded(characterdata.Landed{Character: body.Entity, Floor: body.Floor, Speed: outcome.Impact})
	}
}

func bodyOf(r views.MoveRow) mover.Body {
	return mover.Body{Entity: r.Entity(), Position: r.TransformPosition(), Character: r.Character(), Motion: r.Motion(), Footing: r.Footing()}
}

func store(r views.MoveRow, b *mover.Body) {
	if b.Position != r.TransformPosition() && b.Position.IsFinite() {
		r.SetTransformPosition(b.Position)
	}
	if b.Motion != r.Motion() {
		r.SetMotion(b.Motion)
	}
	if b.Footing != r.Footing() {
		r.SetFooting(b.Footing)
	}
}
