package character_test

import (
	"math"
	"testing"

	"github.com/ecsgen/ecsgen/generated/characterdata"
	"github.com/ecsgen/ecsgen/generated/collisiondata"
	"github.com/ecsgen/ecsgen/runtime/character/internal/yard"
	"github.com/ecsgen/ecsgen/runtime/detmath"
	"github.com/ecsgen/ecsgen/runtime/ecs"
)

type v3 = detmath.Vec3

const (
	skin = 0.005
	// A default character's middle is stands above the floor, and reach from a wall.
	stands, reach = 0.9 + skin, 0.4 + skin
	degree        = math.Pi / 180
)

var east, west, north = v3{X: 1}, v3{X: -1}, v3{Y: 1}

// A scene is written with Z up, whichever way its world has it.
type scene struct {
	testing.TB
	*yard.World
	schedule  *ecs.Schedule
	watch     func(yard.WatchSystem)
	yUp, flat bool
}

func newScene(t testing.TB, options ...ecs.Option) *scene {
	s := &scene{TB: t, World: yard.NewWorld(options...), watch: func(yard.WatchSystem) {}}
	s.schedule = yard.NewSchedule(s.World, yard.Rules{Watcher: func(w yard.WatchSystem) { s.watch(w) }})
	return s
}

func (s *scene) turnYUp() *scene {
	s.yUp, s.Collision.Gravity().Acceleration = true, v3{Y: -9.8}
	return s
}

// in3D runs a test with Z up and with Y up.
func in3D(t *testing.T, test func(*scene)) {
	t.Run("Z up", func(t *testing.T) { test(newScene(t)) })
	t.Run("Y up", func(t *testing.T) { test(newScene(t).turnYUp()) })
}

// inAll also runs it in 2D, seen from the side.
func inAll(t *testing.T, test func(*scene)) {
	in3D(t, test)
	t.Run("2D", func(t *testing.T) {
		s := newScene(t).turnYUp()
		s.flat = true
		test(s)
	})
}

// empty returns another scene of the same kind.
func (s *scene) empty(options ...ecs.Option) *scene {
	other := newScene(s.TB, options...)
	if other.flat = s.flat; s.yUp {
		other.turnYUp()
	}
	return other
}

func (s *scene) toWorld(v v3) v3 {
	if s.yUp {
		return v3{X: v.X, Y: v.Z, Z: -v.Y}
	}
	return v
}

func (s *scene) fromWorld(v v3) v3 {
	if s.yUp {
		return v3{X: v.X, Y: -v.Z, Z: v.Y}
	}
	return v
}

func (s *scene) turn(axis v3, angle float64) detmath.Quat {
	return detmath.QuatAxisAngle(s.toWorld(axis), float32(angle))
}

func (s *scene) turnedBox(center, half v3, turn detmath.Quat) ecs.Entity {
	w := collisiondata.DefaultWall()
	w.Transform.Position, w.Transform.Rotation, w.Box.HalfSize = s.toWorld(center), turn, s.toWorld(half)
	w.Box.HalfSize.Z = max(w.Box.HalfSize.Z, -w.Box.HalfSize.Z)
	return s.Collision.SpawnWall(w)
}

func (s *scene) box(lo, hi v3) ecs.Entity {
	return s.turnedBox(lo.Add(hi).Scale(0.5), hi.Sub(lo).Scale(0.5), detmath.QuatIdentity())
}

// slab is a wide box from one X to another, with its top at a height.
func (s *scene) slab(from, to, top float32) ecs.Entity {
	return s.box(v3{X: from, Y: -30, Z: min(top, 0) - 1}, v3{X: to, Y: 30, Z: top})
}

func (s *scene) floor() ecs.Entity { return s.slab(-60, 60, 0) }

// ramp rises to the east from a point of the X axis, for 40 m.
func (s *scene) ramp(x float32, degrees float64) {
	sin, cos := math.Sincos(degrees * degree)
	s.turnedBox(v3{X: x + float32(20*cos+sin), Z: float32(20*sin - cos)}, v3{X: 20, Y: 30, Z: 1}, s.turn(north, -degrees*degree))
}

// wall is upright, 20 m long and has its face through a point, towards an angle from the east.
func (s *scene) wall(through v3, facing float64) {
	sin, cos := math.Sincos(facing * degree)
	s.turnedBox(through.Sub(v3{X: float32(cos), Y: float32(sin)}.Scale(0.5)), v3{X: 0.5, Y: 10, Z: 10}, s.turn(v3{Z: 1}, facing*degree))
}

func (s *scene) lift(e ecs.Entity, velocity v3) {
	s.Collision.RemoveStatic(e)
	s.AddLift(e, yard.Lift{Velocity: s.toWorld(velocity)})
}

func (s *scene) run(ticks int) {
	for range ticks {
		s.schedule.Step()
	}
}

func (s *scene) near(what string, got, want v3, within float32) {
	s.Helper()
	if !(got.Distance(want) <= within) {
		s.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func (s *scene) check(ok bool, format string, args ...any) {
	s.Helper()
	if !ok {
		s.Fatalf(format, args...)
	}
}

type hero struct {
	s *scene
	e ecs.Entity
}

type settings = characterdata.Character

// instant has a character reach its speed at once, which makes distances plain.
func instant(c *settings) { c.Acceleration, c.AirAcceleration = 1e9, 1e9 }

func (s *scene) spawn(at v3, edits ...func(*settings)) hero {
	w := characterdata.DefaultWalker()
	w.Transform.Position, w.Character.Flat = s.toWorld(at), s.flat
	for _, edit := range edits {
		edit(&w.Character)
	}
	return hero{s, s.Character.SpawnWalker(w)}
}

// stand spawns a character with its feet at a place, and lets it find the ground.
func (s *scene) stand(feet v3, edits ...func(*settings)) hero {
	h := s.spawn(feet.Add(v3{Z: stands}), edits...)
	s.run(2)
	return h
}

func (h hero) at() v3 {
	at, _ := h.s.Core.TransformPosition(h.e)
	return h.s.fromWorld(at)
}

func (h hero) feet() v3 { return h.at().Sub(v3{Z: stands}) }

func (h hero) motion() characterdata.Motion {
	m, _ := h.s.Character.Motion(h.e)
	return m
}

func (h hero) wish(move v3)      { h.s.Character.SetIntentMove(h.e, h.s.toWorld(move)) }
func (h hero) press()            { h.s.Character.SetIntentJump(h.e, true) }
func (h hero) throw(velocity v3) { h.s.Character.SetMotionVelocity(h.e, h.s.toWorld(velocity)) }

// walk fails if the character leaves the ground.
func (h hero) walk(move v3, ticks int) {
	h.s.Helper()
	h.wish(move)
	for range ticks {
		h.s.run(1)
		h.s.check(h.motion().Grounded, "it leaves the ground at %v", h.feet())
	}
}

// keepsItsBits fails if anything of the character changes in the next ticks.
func (h hero) keepsItsBits() {
	h.s.Helper()
	at, motion := h.at(), h.motion()
	footing, _ := h.s.Character.Footing(h.e)
	for range 10 {
		h.s.run(1)
		now, _ := h.s.Character.Footing(h.e)
		h.s.check(h.at() == at && h.motion() == motion && now == footing, "from %v %v %v\nit comes to %v %v %v", at, motion, footing, h.at(), h.motion(), now)
	}
}
