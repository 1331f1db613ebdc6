package collision

import (
	"slices"

	cd "github.com/ecsgen/ecsgen/generated/collisiondata"
	"github.com/ecsgen/ecsgen/runtime/collision/internal/views"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/spatial"
)

// A block is 8 by 8 tiles of one grid.
type block struct {
	grid ecs.Entity
	x, y uint16
}

// patches holds the entity of each block's TilePatch.
type patches map[block]ecs.Entity

func (m systems) EditTiles(s views.EditTilesSystem) {
	if edits := s.SetTilesEvents(); len(edits) > 0 {
		m.patches.edit(s, edits) //ecsgen:allow outside it is scratch memory
	}
}

func (p patches) edit(s views.EditTilesSystem, edits []cd.SetTiles) {
	const side = spatial.BlockSide
	clear(p)
	for r := range s.Rows() {
		p[block{r.TilePatchGrid(), r.TilePatchX(), r.TilePatchY()}] = r.Entity()
	}
	for _, edit := range edits {
		lattice := latticeOf(s, edit.Grid)
		columns, rows := clipped(edit.At.X, edit.Size.X, lattice.Columns), clipped(edit.At.Y, edit.Size.Y, lattice.Rows)
		if columns.lo >= columns.hi || rows.lo >= rows.hi {
			continue
		}
		for y := rows.lo / side; y*side < rows.hi; y++ {
			for x := columns.lo / side; x*side < columns.hi; x++ {
				p.set(s, block{edit.Grid, uint16(x), uint16(y)}, tilesOf(columns.inBlock(x), rows.inBlock(y)), edit.Solid)
			}
		}
	}
}

// latticeOf returns no columns for an entity that is not a tile grid.
func latticeOf(s views.EditTilesSystem, e ecs.Entity) cd.Lattice {
	name, ok := s.TerrainShape(e)
	for _, shape := range slices.Backward(s.Shapes()) {
		if ok && shape.Name == name && shape.Form == cd.FormTiles && max(shape.Lattice.Columns, shape.Lattice.Rows) <= spatial.MaxSide {
			return shape.Lattice
		}
	}
	return cd.Lattice{}
}

// A span is the columns or rows from lo up to hi.
type span struct{ lo, hi int64 }

func clipped(at, size int32, count uint16) span {
	return span{max(int64(at), 0), min(int64(at)+int64(size), int64(count))}
}

func (s span) inBlock(i int64) span {
	return span{max(s.lo-i*spatial.BlockSide, 0), min(s.hi-i*spatial.BlockSide, spatial.BlockSide)}
}

// tilesOf returns the bits of a rectangle within a block.
func tilesOf(columns, rows span) (tiles uint64) {
	for row := rows.lo; row < rows.hi; row++ {
		tiles |= (1<<columns.hi - 1<<columns.lo) << (row * spatial.BlockSide)
	}
	return tiles
}

func (p patches) set(s views.EditTilesSystem, b block, tiles uint64, solid bool) {
	e, known := p[b]
	if !known {
		e = s.SpawnPatch(cd.Patch{TilePatch: cd.TilePatch{Grid: b.grid, X: b.x, Y: b.y}})
		p[b] = e
	}
	changed, _ := s.TilePatchChanged(e)
	now, _ := s.TilePatchSolid(e)
	if now &^= tiles; solid {
		now |= tiles
	}
	s.SetTilePatchChanged(e, changed|tiles)
	s.SetTilePatchSolid(e, now)
}
