package actor_test

import (
	"testing"

	cd "github.com/ecsgen/ecsgen/generated/collisiondata"
	"github.com/ecsgen/ecsgen/generated/core"
	pd "github.com/ecsgen/ecsgen/generated/projectiledata"
	"github.com/ecsgen/ecsgen/projectile/actor/internal/hangar"
	"github.com/ecsgen/ecsgen/runtime/detmath"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/sync/replicate"
)

func TestUnderStateSyncACollidersShapeKeepsItInViewWithoutAMark(t *testing.T) {
	m, host, _ := newMirrored(t, replicate.Config{ViewRadius: 10, Viewpoints: func(dst []detmath.Vec3, _ ecs.Seat) []detmath.Vec3 {
		return append(dst, detmath.Vec3{})
	}})
	w, want := pd.Bind(host.schedule.World()), map[ecs.Entity]bool{}
	for _, size := range []float32{89, 91} {
		var shapes [3]ecs.Entity
		for i := range shapes {
			shapes[i] = w.Spawn(hangar.DrumTemplate)
			w.Core.SetTransformPosition(shapes[i], detmath.Vec3{X: 100})
			want[shapes[i]] = size > 90
		}
		w.SetColliderRadius(shapes[0], size)
		w.AddCapsule(shapes[1], cd.Capsule{HalfAxis: detmath.Vec3{X: size}})
		w.AddBox(shapes[2], cd.Box{HalfSize: detmath.Vec3{X: size, Y: 500, Z: 1}})
	}
	m.run(120)
	for e, inView := range want {
		_, has := m.sessions[1].Entity(m.sessions[0].NetworkID(e))
		equal(t, has, inView)
	}
}

func TestUnderStateSyncAChildIsHiddenThroughAParentThatIsNotReplicated(t *testing.T) {
	var spy ecs.Entity
	m, host, _ := newMirrored(t, replicate.Config{
		ViewRadius:   10,
		Viewpoints:   func(dst []detmath.Vec3, _ ecs.Seat) []detmath.Vec3 { return append(dst, detmath.Vec3{X: -9}) },
		Visible:      func(_ ecs.Seat, e ecs.Entity) bool { return e != spy },
		VisiblePlace: func(ecs.Seat, detmath.Vec3) bool { return true },
	})
	w := core.Bind(host.schedule.World())
	root, pivot, tip := w.Spawn(core.SpatialTemplate), w.Spawn(core.SpatialTemplate), w.Spawn(core.SpatialTemplate)
	local := core.DefaultLocalTransform()
	local.Position.X = 5
	w.RemoveTransform(pivot)
	w.AddParent(pivot, core.Parent{Entity: root})
	w.AddParent(tip, core.Parent{Entity: pivot})
	w.AddLocalTransform(tip, local)
	seesTip := func() bool {
		m.run(60)
		_, has := m.sessions[1].Entity(m.sessions[0].NetworkID(tip))
		return has
	}
	equal(t, seesTip(), true) // it is out of range, and comes with the root
	spy = root
	w.SetTransformPosition(root, detmath.Vec3{X: -9})
	equal(t, seesTip(), false)
}
