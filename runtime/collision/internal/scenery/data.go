package scenery

import (
	cd "github.com/ecsgen/ecsgen/generated/collisiondata"
	"github.com/ecsgen/ecsgen/runtime/detmath"
	"github.com/ecsgen/ecsgen/runtime/spatial"
)

// Data is the module's assets.
type Data struct {
	Shapes  []cd.TerrainShape
	Tiles   []bool
	Heights []float32
	Corners []detmath.Vec3
}

// Terrain makes a shape from its part of the data, or says what is wrong with it.
func (d Data) Terrain(s cd.TerrainShape) (*spatial.Terrain, error) {
	l := s.Lattice
	layout := spatial.Layout{Columns: int(l.Columns), Rows: int(l.Rows), Cell: l.Cell, XZ: l.Plane == cd.PlaneXZ}
	switch s.Form {
	case cd.FormTiles:
		return spatial.NewTiles(layout, partOf(d.Tiles, s), l.Bottom, l.Top)
	case cd.FormHeightfield:
		return spatial.NewHeightfield(layout, partOf(d.Heights, s))
	default:
		return spatial.NewMesh(partOf(d.Corners, s))
	}
}

// partOf returns nothing, which no terrain is made of, for a part that is not all there.
func partOf[T any](values []T, s cd.TerrainShape) []T {
	if uint64(s.First)+uint64(s.Count) > uint64(len(values)) {
		return nil
	}
	return values[s.First:][:s.Count]
}
