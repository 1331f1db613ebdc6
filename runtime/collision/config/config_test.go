package config_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	cd "github.com/ecsgen/ecsgen/generated/collisiondata"
	"github.com/ecsgen/ecsgen/generated/core"
	"github.com/ecsgen/ecsgen/runtime/collision"
	"github.com/ecsgen/ecsgen/runtime/collision/config"
	"github.com/ecsgen/ecsgen/runtime/detmath"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/spatial"
)

type v3 = detmath.Vec3

func load(texts ...string) (*ecs.Assets, error) {
	files := fstest.MapFS{}
	for i, text := range texts {
		files[fmt.Sprint(i, ".yaml")] = &fstest.MapFile{Data: []byte(text)}
	}
	return config.Load(cd.Schema(), files)
}

const grids = `
terrain:
  Cellar:
    tiles: |
      #..
      ..#
    cell: 2
    top: 3
  Yard: {tiles: ["#.", ".."], plane: XZ, bottom: -1, top: 2, defaults: {core.Transform: {Position: [50, 0, 0]}}}
templates:
  Annex: {from: Cellar, defaults: {core.Transform: {Position: [0, 0, 20]}}}
`

const surfaces = `
terrain:
  Hills: {heights: [[4, 4], [0, 0]], cell: [3, 8]}
  Dunes: {heights: [[7, 7], [7, 7]]}
  Ramp: {vertices: [[0, 0, 0], [4, 0, 2], [0, 4, 0]], triangles: [[0, 1, 2]]}
`

func TestEachKindLoadsAsItIsDrawn(t *testing.T) {
	assets, err := load(grids, surfaces)
	swapped, otherErr := load(surfaces, strings.ReplaceAll(grids, "\n", "\r\n"))
	if err != nil || otherErr != nil || assets.Hash() != swapped.Hash() {
		t.Fatalf("got %v and %v, or the hash depends on the files", err, otherErr)
	}
	down := v3{Z: -100}
	for _, c := range []struct {
		name       string
		from, move v3
		want       float32 // how far it gets
	}{
		{"Cellar", v3{X: 1, Y: 3, Z: 50}, down, 47}, {"Cellar", v3{X: 5, Y: 1, Z: 50}, down, 47}, {"Cellar", v3{X: 1, Y: 1, Z: 50}, down, 0},
		{"Annex", v3{X: 1, Y: 3, Z: 50}, down, 27},
		{"Yard", v3{X: 50.5, Y: -50, Z: 0.5}, v3{Y: 100}, 49}, {"Yard", v3{X: 50.5, Y: -50, Z: 1.5}, v3{Y: 100}, 0},
		{"Hills", v3{X: 2, Y: 6, Z: 50}, down, 47}, {"Dunes", v3{X: 0.5, Y: 0.5, Z: 50}, down, 43},
		{"Ramp", v3{X: 2, Y: 1, Z: 50}, down, 49},
	} {
		w := cd.NewWorld(ecs.WithAssets(assets))
		e := w.Spawn(ecs.TemplateNamed("collision." + c.name))
		cd.NewSchedule(w, collision.NewSystems()).Step()
		hit, ok := w.Colliders().Cast(spatial.Probe{Center: c.from}, c.move, spatial.Filter{Mask: 1})
		if off := hit.Time*100 - c.want; off*off > 1e-8 || ok && hit.Entity() != e {
			t.Errorf("%s from %v: got %+v, want %v", c.name, c.from, hit, c.want)
		}
	}
}

func TestAFaultIsRefusedAtItsLineWithARemedy(t *testing.T) {
	for text, want := range map[string]string{
		"tiles: |\n      ##\n      #.\n      #":                   "6:1: this row has 1 values, and the first has 2: make them equal",
		"tiles: |\n      ##\n      #o":                            "5:1: tile 2 of this row is 'o': write #",
		"tiles:\n    - ..\n    - ##":                              "5:6: this is no row of tiles: write one such as",
		"tiles: []":                                               "3:5: Map is malformed: it has 0 columns",
		"tiles: '#'\n    cell: 0":                                 "4:11: 0 is out of range: give a number from 0.001",
		"tiles: '#'\n    top: -1":                                 "3:5: Map is malformed: its tiles reach from 0 to -1: give a top",
		"tiles: '#'\n    plane: YZ":                               "4:12: Plane has no value YZ",
		"tiles: '#'\n    from: Wall":                              "4:11: Wall has no collision.Terrain: start from",
		"heights: [[0, 1], [2, .inf]]":                            "3:27: +Inf is out of range",
		"heights: [[0, 1], [2, high]]":                            "3:27: high",
		"heights: [0, 1]":                                         "3:15: this is no row of heights",
		"heights: [[0, 1]]":                                       "3:5: Map is malformed: it has 2 columns and 1 rows: give from 2",
		"heights: [[0, 1], [2, 3]]\n    top: 1":                   "4:5: top does not go with heights: remove one",
		"vertices: [[0, 0, 0]]":                                   "2:3: Map has no shape: give it",
		"vertices: [[0, 0, 0]]\n    triangles: [[0, 0]]":          "4:17: this is no triangle",
		"vertices: [[0, 0, 0]]\n    triangles: [[0, 0, 1]]":       "4:24: there is no vertex 1: count the 1 vertices from 0",
		"vertices: [[0, 0, 0]]\n    triangles: [[0, 0, 0]]":       "3:5: Map is malformed: it has no triangle with an area",
		"vertices: [[0, 0, 0], [1, 0]]\n    triangles: [[0,0,1]]": "3:27: ",
	} {
		if _, err := load("terrain:\n  Map:\n    " + text); err == nil || !strings.HasPrefix(err.Error(), "0.yaml:"+want) || strings.Contains(err.Error(), "\n") {
			t.Errorf("%s\ngot %v\nwant %s", text, err, want)
		}
	}
	if _, err := config.Load(core.Schema(), fstest.MapFS{"a.yaml": {Data: []byte(surfaces)}}); err == nil || !strings.Contains(err.Error(), "add it to imports") {
		t.Errorf("without the module: %v", err)
	}
}
