package spatial

import "math"

// search is a walk through the shapes that may touch a region.
type search struct {
	bounds
	mask Layers
	path *Path // if set, the region is only the part of bounds along it
	seen sight
}

// visit calls found once for each shape on s's layers that may touch its region,
// in no useful order.
func (ix *Index) visit(s *search, found func(*shape)) {
	if len(ix.histories) > 0 {
		owner, plain := ix, found
		found = func(candidate *shape) {
			if candidate.hasHistory {
				owner.offer(s, candidate, plain)
			} else {
				plain(candidate)
			}
		}
	}
	for ; ix != nil; ix = ix.static {
		for i := 0; i < len(ix.grid.levels) && len(ix.shapes) > 0; i++ {
			if l := &ix.grid.levels[i]; !ix.visitSmall(l, s, found) {
				ix.visitAny(l, s, found)
			}
		}
	}
}

// visitSmall is the short way through a level for the usual region: a few cells,
// in rows that don't wrap around the table. For any other it returns false.
func (ix *Index) visitSmall(l *level, s *search, found func(*shape)) bool {
	u, v, _ := ix.plane.axes()
	left, right := float64((float64(s.lo[u])-l.behind)*l.perCell), float64(float64(s.hi[u])*l.perCell)
	low, high := float64((float64(s.lo[v])-l.behind)*l.perCell), float64(float64(s.hi[v])*l.perCell)
	// A region this small is close to the origin, since bounds grow with distance.
	if right-left > 4 || high-low > 1 {
		return false
	}
	column, lowRow, highRow := cellOf(left), cellOf(low), cellOf(high)
	a, b, columns := l.slot(column, lowRow), l.slot(column, highRow), uint32(cellOf(right)-column)+1
	if max(a, b)+columns > l.mask+1 || highRow-lowRow > 1 {
		return false
	}
	starts := ix.grid.starts[l.first:]
	ix.scan(ix.grid.entries[starts[a]:starts[a+columns]], lowRow, s, found)
	if highRow != lowRow {
		ix.scan(ix.grid.entries[starts[b]:starts[b+columns]], highRow, s, found)
	}
	return true
}

func (ix *Index) visitAny(l *level, s *search, found func(*shape)) {
	g, p := &ix.grid, ix.plane
	starts := g.starts[l.first : l.first+l.mask+2]
	left, right := l.cells(float64(s.lo[p.u]), float64(s.hi[p.u]))
	low, high := l.cells(float64(s.lo[p.v]), float64(s.hi[p.v]))
	columns, rows := float64(right-left+1), float64(high-low+1)
	cells := columns * rows
	slanted := s.path != nil && columns > 4 && rows > 4
	if slanted {
		cells = (columns + rows) * (float64(float64(s.path.Radius)*2*l.perCell) + 2)
	}
	if size := float64(l.mask); cells > size || columns > size {
		ix.scan(g.entries[starts[0]:starts[l.mask+1]], anyRow, s, found)
		return
	}
	for row := low; row <= high; row++ {
		from, to := left, right
		if slanted {
			from, to = l.crossing(s.path, p, row)
			if from, to = max(from, left), min(to, right); from > to {
				continue
			}
		}
		first, last := l.slot(from, row), l.slot(to, row)
		if last < first {
			ix.scan(g.entries[starts[first]:starts[l.mask+1]], row, s, found)
			first = 0
		}
		if begin, end := starts[first], starts[last+1]; begin != end {
			ix.scan(g.entries[begin:end], row, s, found)
		}
	}
}

const anyRow = math.MinInt32

func (ix *Index) scan(entries []entry, row int32, s *search, found func(*shape)) {
	if s.path == nil {
		ix.scanLayers(entries, row, s, found)
		return
	}
	for i := range entries {
		if e := &entries[i]; (e.row == row || row == anyRow) && e.overlaps(&s.bounds) {
			if candidate := &ix.shapes[e.shape]; candidate.layers&s.mask != 0 {
				found(candidate)
			}
		}
	}
}

// scanLayers is scan for a search around a point. That overlaps most of the entries
// that it reads, so their layers are the quicker test.
func (ix *Index) scanLayers(entries []entry, row int32, s *search, found func(*shape)) {
	shapes, mask := ix.shapes, s.mask
	for i := range entries {
		e := &entries[i]
		if candidate := &shapes[e.shape]; candidate.layers&mask != 0 && (e.row == row || row == anyRow) && e.overlaps(&s.bounds) {
			found(candidate)
		}
	}
}

// cells returns the range of cells whose shapes may overlap [lo, hi].
func (l *level) cells(lo, hi float64) (first, last int32) {
	return clampedCell((lo - l.behind) * l.perCell), clampedCell(hi * l.perCell)
}

func clampedCell(cells float64) int32 {
	const limit = 1 << 24 // beyond every shape's cell
	if math.Abs(cells) > limit {
		cells = math.Copysign(limit, cells)
	}
	return cellOf(cells)
}

// crossing returns the columns of a row whose shapes the path may touch, so that
// a long diagonal costs its length and not its bounding box.
func (l *level) crossing(path *Path, p plane, row int32) (first, last int32) {
	from, move := widen(path.From).array(), widen(path.To).sub(widen(path.From)).array()
	if move[p.v] == 0 {
		return math.MinInt32, math.MaxInt32
	}
	size := math.Abs(from[p.u]) + math.Abs(from[p.v]) + math.Abs(move[p.u]) + math.Abs(move[p.v])
	radius := float64(path.Radius) + float64(size*0x1p-40)
	bottom := float64((float64(row)-0.501)/l.perCell) - radius
	top := float64((float64(row)+0.501)/l.perCell) + l.behind + radius
	a := from[p.u] + float64((bottom-from[p.v])/move[p.v]*move[p.u])
	b := from[p.u] + float64((top-from[p.v])/move[p.v]*move[p.u])
	return l.cells(min(a, b)-radius, max(a, b)+radius)
}
