package hierarchy_test

import (
	"math"
	"testing"

	"github.com/ecsgen/ecsgen/generated/core"
	"github.com/ecsgen/ecsgen/runtime/detmath"
	"github.com/ecsgen/ecsgen/runtime/hierarchy"
)

func TestChildrenFollowTheirParentsInOneTick(t *testing.T) {
	w := core.NewWorld()
	handles := w.SpawnSpatialBatch(core.DefaultSpatial(), 3)
	muzzle, turret, tank := handles[0], handles[1], handles[2] // deepest first
	w.SetTransform(tank, core.Transform{
		Position: detmath.Vec3{X: 10}, Rotation: detmath.QuatAxisAngle(detmath.Vec3{Z: 1}, math.Pi/2), Scale: detmath.Vec3{X: 2, Y: 2, Z: 2},
	})
	forward := core.DefaultLocalTransform()
	forward.Position.X = 1
	w.AddLocalTransform(muzzle, forward)
	w.AddParent(muzzle, core.Parent{Entity: turret})
	w.AddLocalTransform(turret, forward)
	w.AddParent(turret, core.Parent{Entity: tank})

	core.NewSchedule(w, hierarchy.NewSystems()).Step()
	if got, _ := w.Transform(muzzle); got.Position.Distance(detmath.Vec3{X: 10, Y: 4}) > 1e-5 || got.Scale.X != 2 {
		t.Errorf("the muzzle is at %v", got)
	}
	if w.AddParent(tank, core.Parent{Entity: muzzle}) {
		t.Error("a cycle was accepted")
	}
	if w.Despawn(tank); w.Len() != 0 {
		t.Errorf("%d children outlived the tank", w.Len())
	}
}
