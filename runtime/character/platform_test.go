package character_test

import (
	"math"
	"testing"

	"github.com/ecsgen/ecsgen/generated/core"
	"github.com/ecsgen/ecsgen/runtime/ecs"
)

func (s *scene) attach(child, parent ecs.Entity) {
	t, _ := s.Core.Transform(child)
	s.Collision.RemoveStatic(child)
	s.Core.AddLocalTransform(child, core.LocalTransform(t))
	s.Core.AddParent(child, core.Parent{Entity: parent})
}

func TestAPlatformCarriesThoseWhoStandWalkAndJumpOnIt(t *testing.T) {
	inAll(t, func(s *scene) {
		for _, velocity := range []v3{{X: 3}, {Z: 4}, {Z: -30}, {X: -12, Z: 1}} {
			s := s.empty()
			deck := s.slab(-9, 9, 0)
			h, beside := s.stand(v3{}, instant), s.stand(v3{X: -0.8 - skin})
			s.lift(deck, velocity)
			h.walk(v3{}, 30)
			h.walk(east, 30)
			s.near("walker", h.feet(), velocity.Add(v3{X: 2.5}), 1e-3)
			h.wish(v3{})
			h.jumps(90, h.pressAt(0))
			s.near("jumper", h.feet(), velocity.Scale(2.5).Add(v3{X: 2.5}), 2e-3)
			s.near("neighbour", beside.feet(), velocity.Scale(2.5).Add(v3{X: -0.8 - skin}), 2e-3)
		}
	})
}

func TestAShipOfManyPartsCarriesItAtSpeed(t *testing.T) {
	inAll(t, func(s *scene) {
		ship := s.Spawn(core.SpatialTemplate)
		s.attach(s.slab(-9, 9, 0), ship)
		s.attach(s.slab(-0.5, -reach, 3), ship)
		h := s.stand(v3{})
		s.lift(ship, v3{X: 60, Z: 6})
		h.walk(v3{}, 30)
		s.near("feet", h.feet(), v3{X: 30, Z: 3}, 1e-3)
	})
}

func TestATurntableTakesItRoundAndTurnsIt(t *testing.T) {
	in3D(t, func(s *scene) {
		table := s.slab(-9, 9, 0)
		h := s.stand(v3{X: 5})
		for i := range 90 {
			s.Core.SetTransformRotation(table, s.turn(v3{Z: 1}, float64(i+1)*degree))
			h.walk(v3{}, 1)
		}
		s.near("feet", h.feet(), v3{Y: 5}, 1e-3)
		facing, _ := s.Core.TransformRotation(h.e)
		s.near("facing", s.fromWorld(facing.Rotate(east)), north, 1e-3)
	})
}

func TestASeesawTiltsUnderIt(t *testing.T) {
	inAll(t, func(s *scene) {
		plank := s.turnedBox(v3{Z: -0.5}, v3{X: 9, Y: 9, Z: 0.5}, s.turn(north, 0))
		h := s.stand(v3{X: 4})
		for i := range 30 {
			s.Core.SetTransformRotation(plank, s.turn(north, -float64(i+1)*degree))
			h.walk(v3{}, 1)
		}
		const cos, arm = 0.8660254, 0.5 + reach
		s.near("middle", h.at(), v3{X: 4*cos - arm/2, Z: 2 + arm*cos}, 1e-3)
	})
}

func TestAWallSweepsItOffAPlatform(t *testing.T) {
	inAll(t, func(s *scene) {
		deck := s.slab(-9, 9, 0)
		s.box(v3{X: 1, Y: -9, Z: 0.1}, v3{X: 1.001, Y: 9, Z: 3})
		h := s.stand(v3{})
		s.lift(deck, v3{X: 5})
		h.walk(v3{}, 60)
		s.near("feet", h.feet(), v3{X: 1 - reach}, 1e-3)
	})
}

func TestAMovingWallPushesItAndThenCrushesItButNotThroughAnother(t *testing.T) {
	inAll(t, func(s *scene) {
		s.floor()
		s.slab(2, 2.001, 3)
		h := s.stand(v3{})
		s.lift(s.slab(-9, -1, 9), v3{X: 2})
		h.walk(v3{}, 60)
		s.near("pushed", h.feet(), v3{X: 1 + reach}, 1e-3)
		s.check(!h.motion().Stuck, "it is stuck with room to spare")
		s.run(20)
		s.check(h.motion().Stuck && h.at().X <= 1.6 && math.Abs(float64(h.feet().Z)) < 1e-3, "crushed, it is %v at %v", h.motion(), h.feet())
	})
}

func TestAPlatformLetsGoOfOneThatIsTeleportedOrSwitchedOff(t *testing.T) {
	s := newScene(t)
	s.floor()
	table := s.slab(-2, 2, 0.1)
	respawned, dead := s.stand(v3{X: 1, Z: 0.1}), s.stand(v3{Z: 0.1})
	s.lift(table, v3{Y: 2})
	s.run(2)
	s.Core.SetTransformPosition(respawned.e, v3{X: 50, Z: stands})
	s.Character.SetCharacterOn(dead.e, false)
	s.Core.SetTransformRotation(table, s.turn(v3{Z: 1}, 0.1))
	died := dead.at()
	s.run(30)
	s.Core.SetTransformPosition(table, v3{X: -9})
	s.Character.SetCharacterOn(dead.e, true)
	s.run(30)
	s.near("respawned", respawned.feet(), v3{X: 50}, 1e-3)
	s.near("revived", dead.at(), died.Sub(v3{Z: 0.1}), 1e-3)
}

func TestItFallsWhenItsFloorGoes(t *testing.T) {
	s := newScene(t)
	floor := s.floor()
	h := s.stand(v3{})
	s.Despawn(floor)
	s.run(61)
	s.near("feet", h.feet(), v3{Z: -4.9}, 1e-3)
}
