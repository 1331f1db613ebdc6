package spatial

import (
	"fmt"
	"slices"

	"github.com/ecsgen/ecsgen/runtime/detmath"
)

// Layout places the tiles of a grid, or the samples of a heightfield. They begin at the origin, and are listed row by row.
type Layout struct {
	// Columns follow each other along X, and Rows along Y.
	Columns, Rows int
	// Cell is the distance from one column to the next, and from one row to the next.
	Cell detmath.Vec2
	// XZ has the rows follow each other along Z, and measures heights along Y.
	XZ bool
}

const (
	// Endless is the height of tiles that nothing should pass over or under, as in a 2D game.
	Endless = 1e5
	// MaxSide is the most columns, and the most rows, of a tile grid or a heightfield.
	MaxSide = 16384
	// MaxCoordinate bounds every number of a terrain.
	MaxCoordinate = 1e9
	// MinCell is the least width of a cell.
	MinCell = 1e-3
	// BlockSide is how many columns and rows of tiles make a block.
	BlockSide = 8
	// bedrock is how far a heightfield's solid reaches below its lowest sample and its origin.
	bedrock = 1
)

func (l Layout) check(least, values int) error {
	switch want := int64(l.Columns) * int64(l.Rows); {
	case min(l.Columns, l.Rows) < least || max(l.Columns, l.Rows) > MaxSide:
		return fmt.Errorf("it has %d columns and %d rows: give from %d to %d of each", l.Columns, l.Rows, least, MaxSide)
	case int64(values) != want:
		return fmt.Errorf("it has %d values: give %d, for %d columns and %d rows", values, want, l.Columns, l.Rows)
	case !(min(l.Cell.X, l.Cell.Y) >= MinCell && max(l.Cell.X, l.Cell.Y) <= MaxCoordinate):
		return fmt.Errorf("its cell is %v by %v: give sizes from %v to %v", l.Cell.X, l.Cell.Y, MinCell, MaxCoordinate)
	}
	return nil
}

// corner returns the low corner of a cell, at a height.
func (l *Layout) corner(column, row int, height float64) vec {
	return vec{float64(float64(column) * float64(l.Cell.X)), float64(float64(row) * float64(l.Cell.Y)), height}
}

// NewTiles returns a grid whose solid tiles are boxes from the height bottom to top.
func NewTiles(l Layout, solid []bool, bottom, top float32) (*Terrain, error) {
	if err := l.check(1, len(solid)); err != nil {
		return nil, err
	}
	if !(-MaxCoordinate <= bottom && bottom < top && top <= MaxCoordinate) {
		return nil, fmt.Errorf("its tiles reach from %v to %v: give a top above the bottom, both within ±%v", bottom, top, MaxCoordinate)
	}
	t := &Terrain{layout: l, lo: vec{z: float64(bottom)}, hi: l.corner(l.Columns, l.Rows, float64(top))}
	t.blocks = make([]uint64, blocksOf(l.Columns)*blocksOf(l.Rows))
	for i, set := range solid {
		if set {
			block, bit := t.tile(i%l.Columns, i/l.Columns)
			*block |= bit
		}
	}
	return t, nil
}

func blocksOf(tiles int) int { return (tiles + BlockSide - 1) / BlockSide }

func (t *Terrain) tile(column, row int) (block *uint64, bit uint64) {
	return &t.blocks[row/BlockSide*blocksOf(t.layout.Columns)+column/BlockSide], 1 << (row%BlockSide*BlockSide + column%BlockSide)
}

// TileCount returns the size of a tile grid. It is 0 for any other terrain, and for nil.
func (t *Terrain) TileCount() (columns, rows int) {
	if t == nil || t.blocks == nil {
		return 0, 0
	}
	return t.layout.Columns, t.layout.Rows
}

// CopyTiles makes t a copy of a tile grid, in its own memory.
func (t *Terrain) CopyTiles(grid *Terrain) {
	*t = Terrain{lo: grid.lo, hi: grid.hi, layout: grid.layout, blocks: append(t.blocks[:0], grid.blocks...)}
}

// SetBlock changes some tiles of the block that begins at column x*BlockSide and row y*BlockSide, if there is one.
// Each of the two sets has a bit for each tile, row by row. An index that holds t needs no new Build.
func (t *Terrain) SetBlock(x, y int, changed, solid uint64) {
	if columns, rows := t.TileCount(); x >= 0 && x < blocksOf(columns) && y >= 0 && y < blocksOf(rows) {
		block := &t.blocks[y*blocksOf(columns)+x]
		*block = *block&^changed | solid&changed
	}
}

// NewHeightfield returns the land through a copy of the heights. Each cell is two triangles, which share the diagonal from its low corner.
func NewHeightfield(l Layout, heights []float32) (*Terrain, error) {
	if err := l.check(2, len(heights)); err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(heights, func(h float32) bool { return !(abs(h) <= MaxCoordinate) }); i >= 0 {
		return nil, fmt.Errorf("the height in column %d of row %d is %v: give a number within ±%v", i%l.Columns, i/l.Columns, heights[i], MaxCoordinate)
	}
	lo, hi := vec{z: float64(min(slices.Min(heights), 0)) - bedrock}, l.corner(l.Columns-1, l.Rows-1, float64(slices.Max(heights)))
	return &Terrain{layout: l, lo: lo, hi: hi, heights: slices.Clone(heights)}, nil
}

// A run is the cells of one axis that a swept box passes, in the order that it does.
type run struct {
	first, count, step     int
	from, move, half, cell float64
}

func runOf(p period, from, move, half float64, cell float32, cells int) run {
	r := run{step: 1, from: from, move: move, half: half, cell: float64(cell)}
	a, b := from+float64(move*p.begin), from+float64(move*p.end)
	cellAt := func(x float64) int32 { return detmath.ToInt[int32](max(0, min(x/r.cell, float64(cells-1)))) }
	first, last := cellAt(min(a, b)-half), cellAt(max(a, b)+half)
	if r.first, r.count = int(first), int(last-first+1); move < 0 {
		r.first, r.step = int(last), -1
	}
	return r
}

// at returns the i-th cell, and the part of p that is spent over it.
func (r *run) at(i int, p period) (int, period) {
	cell := r.first + i*r.step
	if r.count == 1 {
		return cell, p
	}
	lo := float64(float64(cell) * r.cell)
	return cell, p.within(r.from, r.move, lo-r.half, lo+r.cell+r.half)
}

func (t placed) gridPieces(way *sweptBox, inside period, m *mover, found func(piece)) {
	l, fence := &t.layout, flag(t.heights != nil) // a heightfield has a sample more than it has cells
	rows := runOf(inside, way.from.y, way.move.y, way.half.y, l.Cell.Y, l.Rows-fence)
	for i := range rows.count {
		row, inRow := rows.at(i, inside)
		if inRow.begin > m.limit {
			return
		}
		columns := runOf(inRow, way.from.x, way.move.x, way.half.x, l.Cell.X, l.Columns-fence)
		for j := range columns.count {
			column, inCell := columns.at(j, inRow)
			if inCell.begin > m.limit {
				break
			}
			if t.heights != nil {
				lowest := way.from.z + min(float64(way.move.z*inCell.begin), float64(way.move.z*inCell.end)) - way.half.z
				t.slopes(column, row, lowest, found)
			} else if block, bit := t.tile(column, row); *block&bit != 0 {
				box := segmentOf(l.corner(column, row, t.lo.z), l.corner(column+1, row+1, t.hi.z))
				found(piece{kind: boxPiece, id: t.id, a: t.toWorld(box.center), b: box.half, axes: t.axes})
			}
		}
	}
}

// slopes calls found for the triangles of a cell, unless all of it is below a height.
func (t placed) slopes(column, row int, lowest float64, found func(piece)) {
	near, far := t.heights[row*t.layout.Columns+column:], t.heights[(row+1)*t.layout.Columns+column:]
	if float64(max(near[0], near[1], far[0], far[1])) < lowest {
		return
	}
	corner := func(right, up int, height float32) vec {
		return t.toWorld(t.layout.corner(column+right, row+up, float64(height)))
	}
	p := piece{kind: slopePiece, id: t.id, axes: t.axes, size: t.origin.dot(t.axes.z) + t.lo.z}
	p.a, p.b, p.c = corner(0, 0, near[0]), corner(1, 0, near[1]), corner(1, 1, far[1])
	found(p)
	p.b = corner(0, 1, far[0])
	found(p)
}
