package collision_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	cd "github.com/ecsgen/ecsgen/generated/collisiondata"
	"github.com/ecsgen/ecsgen/runtime/collision"
	"github.com/ecsgen/ecsgen/runtime/detmath"
	"github.com/ecsgen/ecsgen/runtime/ecs"
)

const cellarColumns, cellarRows = 21, 11

var cellar = ecs.TemplateNamed("game.Cellar")

func cellarTiles() []bool {
	solid := make([]bool, cellarColumns*cellarRows)
	for i := range solid {
		solid[i] = i%5 == 0
	}
	return solid
}

func lattice(columns, rows uint16) cd.Lattice {
	l := cd.DefaultLattice()
	l.Columns, l.Rows = columns, rows
	return l
}

func (g *game) landscape(shape ecs.TemplateID, at v3) ecs.Entity {
	land := cd.DefaultLandscape()
	land.Transform.Position, land.Terrain.Shape = at, shape
	return g.SpawnLandscape(land)
}

// newCellar has a grid whose first tile is at X = 100.
func newCellar(t *testing.T) (*game, ecs.Entity) {
	var terrains collision.Terrains
	if err := terrains.AddTiles(cellar, lattice(cellarColumns, cellarRows), cellarTiles()); err != nil {
		t.Fatal(err)
	}
	g := newGame(t, terrains.Options()...)
	return g, g.landscape(cellar, v3{X: 100})
}

func (g *game) tilesAt(x float32) (solid []bool) {
	for i := range cellarColumns * cellarRows {
		solid = append(solid, !g.at(v3{X: x + float32(i%cellarColumns) + 0.5, Y: float32(i/cellarColumns) + 0.5}).IsZero())
	}
	return solid
}

func TestChangedTilesFollowAPlainArrayThroughRollbacksAndSaves(t *testing.T) {
	g, grid := newCellar(t)
	g.landscape(cellar, v3{X: 200})
	random, history, models := detmath.NewRand(5), ecs.NewHistory(g.World.World), [][]bool{cellarTiles()}
	for range 60 {
		want := slices.Clone(models[g.Tick()])
		for range random.IntN(3) {
			x, y, columns, rows, solid := random.IntN(26)-3, random.IntN(16)-3, random.IntN(14)-1, random.IntN(12)-1, random.IntN(2) == 0
			g.EmitSetTiles(cd.SetTiles{Grid: grid, At: detmath.IVec2{X: int32(x), Y: int32(y)}, Size: detmath.IVec2{X: int32(columns), Y: int32(rows)}, Solid: solid})
			for i := range want {
				if column, row := i%cellarColumns-x, i/cellarColumns-y; column >= 0 && column < columns && row >= 0 && row < rows {
					want[i] = solid
				}
			}
		}
		models = append(models[:g.Tick()+1], want)
		if g.run(1); !slices.Equal(g.tilesAt(100), want) || !slices.Equal(g.tilesAt(200), cellarTiles()) {
			t.Fatalf("tick %d: the grid is not as it was set, or its twin has changed too", g.Tick())
		}
		if history.Save(); random.IntN(4) == 0 {
			history.Restore(g.Tick() - min(g.Tick(), 2))
		}
	}
	loaded, _ := newCellar(t)
	if err := loaded.Load(g.AppendSnapshot(nil)); err != nil {
		t.Fatal(err)
	}
	if loaded.run(1); !slices.Equal(loaded.tilesAt(100), models[g.Tick()]) {
		t.Error("a save has lost the changes")
	}
	if g.Despawn(grid); g.Len() != 1 {
		t.Errorf("%d entities are left of a grid and its patches", g.Len()-1)
	}
}

func TestAChangeThatMeetsNoTilesDoesNothing(t *testing.T) {
	g, grid := newCellar(t)
	most := detmath.IVec2{X: math.MaxInt32, Y: math.MaxInt32}
	for _, edit := range []cd.SetTiles{{Size: most}, {Grid: g.wall(v3{}), Size: most}, {Grid: g.landscape(7, v3{}), Size: most}, {Grid: grid, At: most, Size: most}} {
		g.EmitSetTiles(edit)
	}
	if g.run(1); g.Len() != 3 || g.Colliders().Len() != 2 {
		t.Errorf("%d entities, of which %d are indexed", g.Len(), g.Colliders().Len())
	}
}

func TestATerrainFollowsItsEntityAndTheWorldsAssets(t *testing.T) {
	var terrains collision.Terrains
	if err := terrains.AddHeightfield(cellar, lattice(2, 2), []float32{3, 3, 3, 3}); err != nil {
		t.Fatal(err)
	}
	g, land := newCellar(t)
	other := newGame(t, terrains.Options()...)
	other.landscape(cellar, v3{X: 100})
	g.run(3)
	g.CopyFrom(other.World)
	if g.run(1); g.at(v3{X: 100.5, Y: 0.5, Z: 2.9}) != land || !g.at(v3{X: 100.5, Y: 0.5, Z: 3.1}).IsZero() {
		t.Error("the index keeps the terrain of the old assets")
	}
	g.RemoveStatic(land)
	g.Core.SetTransformPosition(land, v3{Z: 50})
	if g.run(1); g.at(v3{X: 0.5, Y: 0.5, Z: 52.9}) != land {
		t.Error("a terrain that moves is not where it is")
	}
}

func TestAMalformedTerrainIsRefused(t *testing.T) {
	var terrains collision.Terrains
	flat, upsideDown, nan := lattice(2, 2), lattice(1, 1), float32(math.NaN())
	flat.Cell.Y, upsideDown.Top = 0, upsideDown.Bottom
	if err := terrains.AddMesh(1, []v3{{}, {X: 1}, {Y: 1}}, []uint32{0, 1, 2, 0, 0, 1}); err != nil {
		t.Error(err)
	}
	for want, err := range map[string]error{
		"no name of its own":       terrains.AddTiles(1, lattice(1, 1), []bool{true}),
		"it has 1 values: give 4":  terrains.AddTiles(2, lattice(2, 2), []bool{true}),
		"a top above the bottom":   terrains.AddTiles(2, upsideDown, []bool{true}),
		"its cell is 1 by 0":       terrains.AddHeightfield(2, flat, make([]float32, 4)),
		"from 2 to 16384":          terrains.AddHeightfield(2, lattice(1, 4), make([]float32, 4)),
		"column 0 of row 1 is NaN": terrains.AddHeightfield(2, lattice(2, 2), []float32{0, 0, nan, 0}),
		"has vertex 3":             terrains.AddMesh(2, make([]v3, 3), []uint32{0, 1, 3}),
		"three for each":           terrains.AddMesh(2, make([]v3, 3), []uint32{0, 1}),
		"triangle 0 has a corner":  terrains.AddMesh(2, []v3{{}, {X: 1}, {Y: nan}}, []uint32{0, 1, 2}),
		"no triangle with an area": terrains.AddMesh(2, []v3{{}, {X: 1}, {X: 2}}, []uint32{0, 1, 2}),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	g := newGame(t, cd.WithShapes([]cd.TerrainShape{{Name: cellar, Lattice: lattice(2, 2), First: math.MaxUint32, Count: 4}}))
	g.landscape(cellar, v3{})
	if g.run(1); g.Colliders().Len() != 0 {
		t.Error("a shape without its numbers is indexed")
	}
}
