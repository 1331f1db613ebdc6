package view

import (
	"slices"
	"strings"
	"testing"

	"github.com/ecsgen/ecsgen/generated/characterdata"
	cd "github.com/ecsgen/ecsgen/generated/collisiondata"
	nd "github.com/ecsgen/ecsgen/generated/navigationdata"
	pd "github.com/ecsgen/ecsgen/generated/projectiledata"
	"github.com/ecsgen/ecsgen/projectile"
	"github.com/ecsgen/ecsgen/runtime/character"
	"github.com/ecsgen/ecsgen/runtime/collision"
	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/runtime/detmath"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/navigation"
)

// pathsOf returns those of a type's scalars, with only the first element of an array or a list.
func pathsOf(t *desc.Type, path ...string) (all [][]string) {
	switch t.Kind {
	case desc.KindStruct:
		for _, f := range t.Record.Fields {
			all = append(all, pathsOf(f.Type, append(slices.Clip(path), f.Name)...)...)
		}
		return all
	case desc.KindArray, desc.KindList:
		return pathsOf(t.Elem, append(slices.Clip(path), t.ElementName(0))...)
	}
	return [][]string{path}
}

// editEverything gives each value of a world some awkward ones in turn, and runs on from there. It returns how many were taken.
func editEverything(t *testing.T, schedule *ecs.Schedule) (taken int) {
	w := schedule.World()
	for range 4 {
		schedule.Step()
	}
	saved := ecs.NewWorld(w.Schema())
	saved.CopyFrom(w)
	try := func(e ecs.Entity, paths [][]string) {
		for _, path := range paths {
			for _, text := range []string{"0", "-7", "255", "60000", "2000000000", "1e30", "-Inf", "true", e.String()} {
				if Of(w, w).Edit(e.String(), path, text) != nil {
					continue
				}
				taken++
				func() {
					defer func() {
						if cause := recover(); cause != nil {
							t.Errorf("%v = %s: %v", path, text, cause)
							w.Reset()
						}
					}()
					schedule.Step()
					schedule.Step()
				}()
				w.CopyFrom(saved)
			}
		}
	}
	seen := map[*desc.Record]bool{}
	for _, e := range slices.Collect(saved.Entities(nil)) {
		for r := range saved.Dynamic().Fragments(e) {
			if !seen[r] {
				seen[r] = true
				try(e, pathsOf(r.Type, r.Name))
			}
		}
	}
	for _, r := range w.Schema().Singletons {
		try(ecs.Entity{}, pathsOf(r.Type, r.Name))
	}
	for _, b := range w.Schema().Buffers {
		try(ecs.Entity{}, pathsOf(b.Type, b.Name, "0"))
	}
	return taken
}

func TestNoEditCrashesABuiltInModule(t *testing.T) {
	ground := navigation.Map{Width: 40, Height: 40, Costs: slices.Repeat([]uint8{1}, 40*40)}
	clear(ground.Costs[20*40:][:36])
	town, walker, building := nd.NewWorld(navigation.WithMap(ground)), nd.DefaultWalker(), nd.DefaultBuilding()
	walker.Transform.Position, walker.Goal = detmath.Vec3{X: 3, Y: 3}, nd.MoveTo(detmath.Vec3{X: 3, Y: 36})
	building.Transform.Position = detmath.Vec3{X: 9, Y: 9}
	town.SpawnWalkerBatch(walker, 2)
	town.SpawnBuilding(building)

	hills := scene(t, cd.PlaneXY, detmath.Vec3{Z: 1})
	zone := hills.Spawn(cd.ZoneTemplate)
	hills.AddCollider(zone, cd.DefaultCollider())
	hills.AddHistory(zone, cd.DefaultHistory())

	yard := characterdata.NewWorld()
	yard.Collision.Ground().Layers = 1
	yard.Spawn(characterdata.WalkerTemplate)

	sky := pd.NewWorld()
	for _, template := range []ecs.TemplateID{pd.BallisticTemplate, pd.InterpedTemplate, pd.TrackingTemplate} {
		shot := sky.Spawn(template)
		params, _ := sky.LaunchParams(shot)
		params.Target = detmath.Vec3{X: 20}
		sky.SetLaunchParams(shot, params)
		sky.AddBounce(shot, pd.DefaultBounce())
		sky.AddPierce(shot, pd.DefaultPierce())
		sky.AddBlast(shot, pd.DefaultBlast())
	}

	for _, schedule := range []*ecs.Schedule{
		nd.NewSchedule(town, navigation.NewSystems()), cd.NewSchedule(hills, collision.NewSystems()),
		characterdata.NewSchedule(yard, character.NewSystems()), pd.NewSchedule(sky, projectile.NewSystems()),
	} {
		if taken := editEverything(t, schedule); taken < 100 {
			t.Errorf("only %d edits of %s were taken", taken, schedule.World().Schema().Root.Name)
		}
	}
}

func TestAModulesSettingsCanBeEditedButNotItsBookkeeping(t *testing.T) {
	w := nd.NewWorld(navigation.WithMap(navigation.Map{Width: 8, Height: 8}))
	e := w.Spawn(nd.WalkerTemplate)
	nd.NewSchedule(w, navigation.NewSystems()).Step()
	for path, refused := range map[string]bool{
		"Pages 0 Next": true, "Buckets 0": true, "Work FreePage": true, "Grid CellSize": true, "Route Field": true,
		"Budget Steps": false, "Agent Speed": false, "Goal Place X": false, "Motion Velocity X": false, "core.Transform Position X": false,
	} {
		before := w.Checksum()
		err := Of(w.World, w.World).Edit(e.String(), strings.Fields(path), "77")
		if (err != nil) != refused || refused && !strings.Contains(err.Error(), "could crash") || (w.Checksum() == before) != refused {
			t.Errorf("%s: %v", path, err)
		}
	}
}
