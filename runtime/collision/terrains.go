package collision

import (
	"errors"
	"fmt"
	"slices"

	cd "github.com/ecsgen/ecsgen/generated/collisiondata"
	"github.com/ecsgen/ecsgen/runtime/collision/internal/scenery"
	"github.com/ecsgen/ecsgen/runtime/detmath"
	"github.com/ecsgen/ecsgen/runtime/ecs"
)

// Terrains collects checked tile grids, heightfields and meshes, to be a world's assets. The zero value is empty and ready.
// An entity is one of them when its Terrain's Shape is that one's name. After an error nothing was added.
type Terrains struct{ data scenery.Data }

// AddTiles adds a grid, with a value for each tile, row by row. Start l from DefaultLattice.
func (t *Terrains) AddTiles(name ecs.TemplateID, l cd.Lattice, solid []bool) error {
	return t.add(cd.TerrainShape{Name: name, Form: cd.FormTiles, Lattice: l}, scenery.Data{Tiles: solid}, len(t.data.Tiles))
}

// AddHeightfield adds land, with a height for each sample, row by row. Start l from DefaultLattice.
func (t *Terrains) AddHeightfield(name ecs.TemplateID, l cd.Lattice, heights []float32) error {
	return t.add(cd.TerrainShape{Name: name, Form: cd.FormHeightfield, Lattice: l}, scenery.Data{Heights: heights}, len(t.data.Heights))
}

// AddMesh adds a surface, with three indexes of vertices for each triangle.
func (t *Terrains) AddMesh(name ecs.TemplateID, vertices []detmath.Vec3, indexes []uint32) error {
	corners := make([]detmath.Vec3, len(indexes))
	for i, index := range indexes {
		if uint64(index) >= uint64(len(vertices)) {
			return fmt.Errorf("this terrain is malformed: triangle %d has vertex %d: give an index below %d", i/3, index, len(vertices))
		}
		corners[i] = vertices[index]
	}
	return t.add(cd.TerrainShape{Name: name, Form: cd.FormMesh}, scenery.Data{Corners: corners}, len(t.data.Corners))
}

func (t *Terrains) add(shape cd.TerrainShape, own scenery.Data, first int) error {
	if shape.Name == 0 || slices.ContainsFunc(t.data.Shapes, func(s cd.TerrainShape) bool { return s.Name == shape.Name }) {
		return errors.New("this terrain has no name of its own: give each another template's ID")
	}
	shape.Count = uint32(len(own.Tiles) + len(own.Heights) + len(own.Corners))
	if _, err := own.Terrain(shape); err != nil {
		return fmt.Errorf("this terrain is malformed: %w", err)
	}
	shape.First = uint32(first)
	d := &t.data
	d.Shapes, d.Tiles = append(d.Shapes, shape), append(d.Tiles, own.Tiles...)
	d.Heights, d.Corners = append(d.Heights, own.Heights...), append(d.Corners, own.Corners...)
	return nil
}

// Options returns what gives a new world the terrains. They take the place of any from data files.
func (t *Terrains) Options() []ecs.Option {
	return []ecs.Option{cd.WithShapes(t.data.Shapes), cd.WithTiles(t.data.Tiles), cd.WithHeights(t.data.Heights), cd.WithCorners(t.data.Corners)}
}
