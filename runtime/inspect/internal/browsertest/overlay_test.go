package browsertest

import (
	"bytes"
	"fmt"
	"slices"
	"testing"

	cd "github.com/ecsgen/ecsgen/generated/collisiondata"
	"github.com/ecsgen/ecsgen/generated/core"
	nd "github.com/ecsgen/ecsgen/generated/navigationdata"
	"github.com/ecsgen/ecsgen/runtime/collision"
	"github.com/ecsgen/ecsgen/runtime/detmath"
	"github.com/ecsgen/ecsgen/runtime/navigation"
	"github.com/ecsgen/ecsgen/runtime/record"
)

// lit waits until a place of the map is brighter than its background, or until it is not.
func (b *tab) lit(x, y float64, want bool) {
	b.t.Helper()
	b.until(func() (bool, string) {
		opacity := evaluate[int](b, `ui.camera ? $('map').getContext('2d').getImageData(...toScreen(%v, %v, stageSize()), 1, 1).data[3] : -1`, x, y)
		return opacity >= 0 && opacity > 30 == want, fmt.Sprintf("the map's opacity at %v, %v is %d", x, y, opacity)
	})
}

// walkers is a save with Y up, in which some agents set out round a wall.
func walkers() []byte {
	m := navigation.Map{Width: 48, Height: 40, Up: nd.UpY, Costs: slices.Repeat([]uint8{1}, 48*40)}
	for i := range m.Costs {
		if x, y := i%48, i/48; x/2 == 12 && y > 7 {
			m.Costs[i] = 0
		} else if x > 30 && x < 40 && y > 10 && y < 24 {
			m.Costs[i] = 5
		}
	}
	w, walker := nd.NewWorld(navigation.WithMap(m)), nd.DefaultWalker()
	for i := range 6 {
		walker.Transform.Position, walker.Goal = detmath.Vec3{X: float32(3 + 2*i), Z: 35}, nd.MoveTo(detmath.Vec3{X: 44, Z: 36})
		w.SpawnWalker(walker)
	}
	for schedule := nd.NewSchedule(w, navigation.NewSystems()); w.Tick() < 10; {
		schedule.Step()
	}
	return w.AppendSnapshot(nil)
}

// platforms is a replay in two dimensions, with tiles, a turned box, a capsule, a trigger and the ground.
func platforms(t *testing.T) []byte {
	var terrains collision.Terrains
	lattice := cd.DefaultLattice()
	lattice.Columns, lattice.Rows, lattice.Cell = 5, 2, detmath.Vec2{X: 4, Y: 4}
	if err := terrains.AddTiles(1, lattice, []bool{true, true, false, true, true, true, false, false, false, true}); err != nil {
		t.Fatal(err)
	}
	w, land, wall, zone := cd.NewWorld(terrains.Options()...), cd.DefaultLandscape(), cd.DefaultWall(), cd.DefaultZone()
	*w.Ground() = cd.Ground{Layers: 1, Normal: detmath.Vec3{Y: 1}, Height: -1}
	land.Terrain.Shape = 1
	w.SpawnLandscape(land)
	wall.Transform.Position, wall.Transform.Rotation = detmath.Vec3{X: 10, Y: 13}, detmath.QuatAxisAngle(detmath.Vec3{Z: 1}, 0.5)
	wall.Box.HalfSize = detmath.Vec3{X: 4, Y: 1, Z: 100}
	w.SpawnWall(wall)
	zone.Transform.Position, zone.Trigger.Radius = detmath.Vec3{X: 10, Y: 3}, 1.8
	w.SpawnZone(zone)
	hero := w.Core.SpawnSpatial(core.DefaultSpatial())
	w.Core.SetTransformPosition(hero, detmath.Vec3{X: 6, Y: 5.5})
	w.AddCollider(hero, cd.Collider{Radius: 0.7})
	w.AddCapsule(hero, cd.Capsule{HalfAxis: detmath.Vec3{Y: 0.8}})
	var file bytes.Buffer
	must(record.NewWriter(&file, w.World, record.Config{}))
	return file.Bytes()
}

func TestCollidersPathsAndFlowFieldsOnTheMap(t *testing.T) {
	t.Parallel()
	b := visitFile(t, walkers())
	b.click(".result", "Walker")
	b.see("#overlays, #entity h2", "^Grid Paths Flow field Entity 0v1$")
	b.see(".result[aria-current] b", "0v1")
	b.lit(25, 30, true)
	b.lit(44.3, 20.3, true)
	b.picture("flow")
	b.click("#overlays button", "Flow field")
	b.lit(44.3, 20.3, false)
	b.lit(25, 30, true)

	b = visitFile(t, platforms(t))
	b.see("#overlays", "^Colliders$")
	b.lit(3, 7, true)
	b.lit(13, 7, false)
	b.lit(12.6, 14.4, true)
	b.lit(12.6, 12.3, false)
	b.picture("colliders")
}
