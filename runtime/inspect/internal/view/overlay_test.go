package view

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"testing"

	cd "github.com/ecsgen/ecsgen/generated/collisiondata"
	nd "github.com/ecsgen/ecsgen/generated/navigationdata"
	"github.com/ecsgen/ecsgen/runtime/collision"
	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/runtime/detmath"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/navigation"
	"github.com/ecsgen/ecsgen/runtime/spatial"
)

const position = "core.Transform.Position."

func overlayOf(w *ecs.World, search, vertical string, box *Box, selected ecs.Entity) *Overlay {
	return must(Of(w, w).Overlay(search, position+"X", position+vertical, box, selected, nil))
}

// pixel returns the index of the one at a place of the map, or -1.
func (r Raster) pixel(p point) int {
	u, v, from := point{r.Place[0], r.Place[1]}, point{r.Place[2], r.Place[3]}, point{p.x - r.Place[4], p.y - r.Place[5]}
	column, row := math.Floor(from.cross(v)/u.cross(v)), math.Floor(u.cross(from)/u.cross(v))
	if column < 0 || row < 0 || int(column) >= r.Columns || int(row) >= r.Rows {
		return -1
	}
	return int(row)*r.Columns + int(column)
}

// covers reports whether a place is in any outline, or on a solid tile.
func (o *Overlay) covers(p point) bool {
	for _, shape := range slices.Concat(o.Shapes["static"], o.Shapes["collider"], o.Shapes["mesh"]) {
		var points []point
		for i := 1; i < len(shape); i += 2 {
			points = append(points, point{float64(shape[i]) - p.x, float64(shape[i+1]) - p.y})
		}
		left, right := true, true
		for i, a := range points {
			b := points[(i+1)%len(points)]
			left, right = left && a.cross(b) > -1e-4, right && a.cross(b) < 1e-4
			edge := b.plus(a.times(-1))
			nearest := a.plus(edge.times(min(max(-(a.x*edge.x+a.y*edge.y)/max(edge.x*edge.x+edge.y*edge.y, 1e-9), 0), 1)))
			if math.Hypot(nearest.x, nearest.y) < float64(shape[0]) {
				return true
			}
		}
		if len(points) > 2 && (left || right) {
			return true
		}
	}
	return slices.ContainsFunc(o.Rasters, func(r Raster) bool { return r.pixel(p) >= 0 && r.Shades[r.pixel(p)] != 0 })
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// scene has a collider of each kind, turned at random, on a ground plane that up is the normal of.
func scene(t *testing.T, plane cd.Plane, up detmath.Vec3) *cd.World {
	random, lattice := detmath.NewRand(3), cd.DefaultLattice()
	lattice.Columns, lattice.Rows, lattice.Cell, lattice.Plane, lattice.Bottom, lattice.Top = 11, 10, detmath.Vec2{X: 1, Y: 1.5}, plane, 0, 2
	solid := make([]bool, 110)
	for i := range solid {
		solid[i] = random.Float32() < 0.5
	}
	var terrains collision.Terrains
	check(t, terrains.AddTiles(1, lattice, solid))
	check(t, terrains.AddHeightfield(2, lattice, make([]float32, 110)))
	check(t, terrains.AddMesh(3, []detmath.Vec3{{}, {X: 9, Y: 1}, {X: 2, Y: 7, Z: 6}}, []uint32{0, 1, 2}))
	w := cd.NewWorld(terrains.Options()...)
	place := func() detmath.Vec3 {
		return detmath.Vec3{X: random.Range(-25, 25), Y: random.Range(-25, 25), Z: random.Range(-25, 25)}
	}
	for shape := range ecs.TemplateID(3) {
		land := cd.DefaultLandscape()
		land.Terrain.Shape, land.Transform.Position, land.Transform.Rotation = shape+1, place().Scale(0.7), detmath.QuatAxisAngle(up, random.Range(0, 6))
		w.EmitSetTiles(cd.SetTiles{Grid: w.SpawnLandscape(land), At: detmath.IVec2{X: 6, Y: 5}, Size: detmath.IVec2{X: 5, Y: 4}})
	}
	for i := range 15 {
		wall := cd.DefaultWall()
		wall.Transform.Position, wall.Transform.Rotation = place(), detmath.QuatAxisAngle(place().Normalize(), random.Range(0, 6))
		wall.Collider.Radius, wall.Box.HalfSize = 2, detmath.Vec3{X: 1, Y: 2, Z: 4}
		e := w.SpawnWall(wall)
		if i%3 > 0 {
			w.RemoveBox(e)
			w.RemoveStatic(e)
		}
		if i%3 > 1 {
			w.AddCapsule(e, cd.Capsule{HalfAxis: detmath.Vec3{Z: 4}})
		}
	}
	cd.NewSchedule(w, collision.NewSystems()).Step()
	return w
}

func TestCollidersAreDrawnWhereRaysFromAboveHitThem(t *testing.T) {
	for vertical, up := range map[string]detmath.Vec3{"Y": {Z: 1}, "Z": {Y: 1}} {
		w := scene(t, map[string]cd.Plane{"Y": cd.PlaneXY, "Z": cd.PlaneXZ}[vertical], up)
		o, random, hits := overlayOf(w.World, "", vertical, &Box{-30, -30, 30, 30}, ecs.Entity{}), detmath.NewRand(1), 0
		for range 4000 {
			x, y := random.Range(-30, 30), random.Range(-30, 30)
			from := detmath.Vec3{X: x, Y: y * up.Z, Z: y * up.Y}.Add(up.Scale(50))
			_, hit := w.Colliders().Cast(spatial.Probe{Center: from}, up.Scale(-100), spatial.Filter{Mask: spatial.AllLayers})
			if o.covers(point{float64(x), float64(y)}) != hit {
				t.Fatalf("with %s up the page, a ray at %v, %v: hit is %t", vertical, x, y, hit)
			}
			if hit {
				hits++
			}
		}
		if hits < 400 || len(o.Rasters) != 2 || o.Notes != nil {
			t.Errorf("%d hits, %d rasters, and the notes %q", hits, len(o.Rasters), o.Notes)
		}
	}
}

func TestAnOverlayFollowsTheSearchAndSaysWhatItLacks(t *testing.T) {
	w := scene(t, cd.PlaneXY, detmath.Vec3{Z: 1})
	*w.Ground() = cd.Ground{Layers: 1, Normal: detmath.Vec3{Y: 1}, Height: -3}
	zone := cd.DefaultZone()
	zone.Transform.Position.X, zone.Trigger.Radius = 4, 7
	w.SpawnZone(zone)
	zone.Transform.Position.X = float32(math.NaN())
	w.SpawnZone(zone)
	o := overlayOf(must(ecs.Open(w.AppendSnapshot(nil))), "!Capsule", "Y", &Box{-30, -40, 30, 40}, ecs.Entity{})
	if got := fmt.Sprint(len(o.Shapes["collider"]), len(o.Shapes["static"]), o.Shapes["static"][0], o.Shapes["trigger"], o.Notes); got !=
		"5 6 [0 -100 -3 100 -3] [[7 4 0]] [terrain is an asset, which this state lacks]" {
		t.Errorf("a save has %s", got)
	}
	if o := overlayOf(w.World, "", "Z", nil, ecs.Entity{}); len(o.Rasters) != 0 || fmt.Sprint(o.Notes) != "[grids are not drawn from the side]" {
		t.Errorf("from the side there are %d rasters, and the notes %q", len(o.Rasters), o.Notes)
	}
	w.SpawnWallBatch(cd.DefaultWall(), maxShapes)
	if o := overlayOf(w.World, "Static", "Y", nil, ecs.Entity{}); len(o.Shapes["static"]) != maxShapes || !slices.Contains(o.Notes, tooMuch) {
		t.Errorf("a crowd has %d shapes, and the notes %q", len(o.Shapes["static"]), o.Notes)
	}
}

func TestTheArrowsOfAFlowFieldLeadToItsGoal(t *testing.T) {
	for vertical, c := range map[string]struct {
		up     nd.Up
		radius float32
	}{"Y": {nd.UpZ, 0.9}, "Z": {nd.UpY, 1.7}} {
		m := navigation.Map{Width: 70, Height: 45, CellSize: 2, Origin: detmath.Vec2{X: -20, Y: 6}, Up: c.up, Costs: slices.Repeat([]uint8{1}, 70*45)}
		random := detmath.NewRand(5)
		for i := range m.Costs {
			if x, y, roll := i%70, i/70, random.Float32(); x == 35 && y > 6 || roll < 0.03 && x > 8 && x < 60 {
				m.Costs[i] = 0
			} else if roll > 0.8 {
				m.Costs[i] = 3
			}
		}
		w := nd.NewWorld(navigation.WithMap(m))
		walker := nd.DefaultWalker()
		walker.Agent.Radius, walker.Transform.Position = c.radius, nd.InSpace(c.up, detmath.Vec2{X: -14, Y: 80}, detmath.Vec3{})
		walker.Goal = nd.MoveTo(nd.InSpace(c.up, detmath.Vec2{X: 111.3, Y: 83.3}, detmath.Vec3{}))
		e, schedule := w.SpawnWalker(walker), nd.NewSchedule(w, navigation.NewSystems())
		for range 5 {
			schedule.Step()
		}
		saved := must(ecs.Open(w.AppendSnapshot(nil)))
		if axes := Of(saved, saved).Axes(); axes.Y != position+vertical {
			t.Errorf("the map has %s up the page, want %s", axes.Y, vertical)
		}
		o := overlayOf(saved, "", vertical, nil, e)
		grid, flow := o.Rasters[0], o.Rasters[1]
		for i, cost := range m.Costs {
			if shade := grid.Shades[grid.pixel(point{float64(i%70*2 - 19), float64(i/70*2 + 7)})]; (shade == 255) != (cost == 0) || (shade == 1) != (cost == 1) {
				t.Fatalf("cell %d of cost %d has the shade %d", i, cost, shade)
			}
		}
		goal, width := flow.pixel(point{111.3, 83.3}), w.ReadFields()[0].Size
		for start, shade := range flow.Shades {
			for at, n := start, 0; shade != 0 && at != goal; n++ {
				if flow.Arrows[at] == 0 || w.ReadCells()[at].Clearance < width || n > len(m.Costs) {
					t.Fatalf("%s: the arrows from cell %d lead to %d, and not to %d", vertical, start, at, goal)
				}
				step := steps[flow.Arrows[at]-1]
				at += step.y*flow.Columns + step.x
			}
		}
		route, _ := w.Route(e)
		at, _ := w.Core.TransformPosition(e)
		place := nd.OnPlane(c.up, at)
		want := fmt.Sprint([][]float32{{0, place.X, place.Y, route.Waypoint.X, route.Waypoint.Y}}, [][]float32{{c.radius, place.X, place.Y}})
		if got := fmt.Sprint(o.Shapes["chosenLeg"], o.Shapes["agent"]); got != want || flow.Arrows[flow.pixel(point{-14, 80})] == 0 {
			t.Errorf("%s: the agent has no arrow, or is drawn as %s, want %s", vertical, got, want)
		}
	}
}

func TestALargeGridIsSampledUntilTheViewIsNear(t *testing.T) {
	w := nd.NewWorld(navigation.WithMap(navigation.Map{Width: 1100, Height: 8}))
	nd.NewSchedule(w, navigation.NewSystems()).Step()
	for box, want := range map[*Box]string{nil: "367 3 [3 0 0 3 0 0]", {1000.5, -9, 1003.5, 2.5}: "4 3 [1 0 0 1 1000 0]"} {
		o := overlayOf(w.World, "", "Y", box, ecs.Entity{})
		if r := o.Rasters[0]; fmt.Sprint(r.Columns, r.Rows, r.Place) != want || *o.Bounds != (Box{0, 0, 1100, 8}) {
			t.Errorf("got %d by %d at %v in %v, want %s", r.Columns, r.Rows, r.Place, o.Bounds, want)
		}
	}
}

// A file may hold any values, and modules that only share the names of the built-in ones.
func TestAnOverlayBearsForgedState(t *testing.T) {
	marks := func(name string, fragments ...string) *desc.Module {
		m := &desc.Module{Name: name}
		for _, fragment := range fragments {
			m.Fragments = append(m.Fragments, &desc.Record{Name: name + "." + fragment, Fields: []*desc.Field{
				{Name: "Position", TypeName: "string", Max: 4}, {Name: "Radius", TypeName: "vec2"}, {Name: "Status", TypeName: "int8", Count: 3},
			}})
		}
		return m
	}
	impostor := ecs.NewWorld(must(desc.Link(
		&desc.Module{Name: "g", Templates: []*desc.Template{{Name: "g.One"}}},
		marks("core", "Transform"), marks("collision", "Collider", "Box", "Grid"), marks("navigation", "Route", "Grid", "Cells"),
	)))
	e := impostor.Spawn(ecs.TemplateNamed("g.One"))
	for _, r := range impostor.Schema().Fragments {
		must(impostor.Dynamic().SetFragment(e, r, r.Type.AppendDefault(nil)))
	}

	w := nd.NewWorld(navigation.WithMap(navigation.Map{Width: 40, Height: 40}))
	nd.NewSchedule(w, navigation.NewSystems()).Step()
	walker := nd.DefaultWalker()
	walker.Route = nd.Route{Status: nd.StatusMoving, Left: 1, End: detmath.Vec2{X: float32(math.Inf(1))}}
	w.SpawnWalker(walker)
	w.Fields()[0] = nd.Field{Size: 1, FirstPage: 1, Goal: detmath.IVec2{X: -5, Y: math.MaxInt32}}
	w.Pages()[0] = nd.Page{Next: 1, Values: [16]uint32{4: math.MaxUint32}}

	for _, world := range []*ecs.World{impostor, w.World} {
		for _, box := range []*Box{nil, {math.NaN(), 0, 9, 9}, {math.Inf(-1), math.Inf(-1), math.Inf(1), math.Inf(1)}, {9, 9, 0, 0}} {
			_, err := json.Marshal(overlayOf(world, "", "Y", box, e))
			check(t, err)
		}
	}
}

// BenchmarkOverlay draws the whole of a map of 1,024 by 1,024 cells, with 10,000 agents that have a wall to walk round.
func BenchmarkOverlay(b *testing.B) {
	const side = 1024
	ground := navigation.Map{Width: side, Height: side, Costs: slices.Repeat([]uint8{1}, side*side)}
	clear(ground.Costs[side*side/2:][:side-8])
	w, walker := nd.NewWorld(navigation.WithMap(ground)), nd.DefaultWalker()
	for i := range 10_000 {
		walker.Transform.Position, walker.Goal = detmath.Vec3{X: float32(i % 100 * 4), Y: float32(i / 100 * 4)}, nd.MoveTo(detmath.Vec3{X: 9, Y: 1000})
		w.SpawnWalker(walker)
	}
	for schedule := nd.NewSchedule(w, navigation.NewSystems()); w.Tick() < 60; {
		schedule.Step()
	}
	for b.Loop() {
		if o := overlayOf(w.World, "", "Y", nil, ecs.Entity{}); len(o.Rasters) != 2 {
			b.Fatal("no flow field is drawn")
		}
	}
}
