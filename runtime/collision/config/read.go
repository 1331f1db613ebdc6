package config

import (
	"slices"
	"strings"

	cd "github.com/ecsgen/ecsgen/generated/collisiondata"
	"github.com/ecsgen/ecsgen/runtime/asset"
	"github.com/ecsgen/ecsgen/runtime/blit"
	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/runtime/detmath"
	"github.com/ecsgen/ecsgen/runtime/spatial"
	"github.com/ecsgen/ecsgen/schema/source"
)

// A reader reads one terrain, and goes on after a fault to find the others.
type reader struct {
	*asset.Reader
	failed bool
}

func (r *reader) fail(pos source.Pos, format string, args ...any) {
	r.Errors.Add(pos, format, args...)
	r.failed = true
}

// read reports whether the terrain is sound.
func (t *terrain) read(from *asset.Reader, name *source.Node, f source.Fields) bool {
	r := &reader{Reader: from}
	var own []string
	switch l := &t.shape.Lattice; {
	case f["tiles"].Key != nil:
		t.shape.Form, own, *l = cd.FormTiles, []string{"tiles", "cell", "plane", "bottom", "top"}, r.lattice(f)
		t.data.Tiles = flatten(r, l, r.tileRows(f["tiles"].Value))
	case f["heights"].Key != nil:
		t.shape.Form, own, *l = cd.FormHeightfield, []string{"heights", "cell", "plane"}, r.lattice(f)
		t.data.Heights = flatten(r, l, r.heightRows(f["heights"].Value))
	case f["vertices"].Key != nil && f["triangles"].Key != nil:
		t.shape.Form, own = cd.FormMesh, []string{"vertices", "triangles"}
		t.data.Corners = r.corners(f["vertices"].Value, f["triangles"].Value)
	default:
		r.fail(name.Pos, "%s has no shape: give it tiles, heights, or both vertices and triangles", name.Text)
		return false
	}
	for _, key := range keys {
		if f[key].Key != nil && !slices.Contains(own, key) {
			r.fail(f[key].Key.Pos, "%s does not go with %s: remove one", key, own[0])
		}
	}
	if r.failed {
		return false
	}
	t.shape.Count = uint32(len(t.data.Tiles) + len(t.data.Heights) + len(t.data.Corners))
	if _, err := t.data.Terrain(t.shape); err != nil {
		r.fail(f[own[0]].Key.Pos, "%s is malformed: %v", name.Text, err)
	}
	return !r.failed
}

// value returns the wire bytes of n, which are those of zero after a fault.
func (r *reader) value(n *source.Node, t *desc.Type) (_ *blit.Reader, ok bool) {
	wire, ok := r.Scope.Value(n, t, nil)
	if !ok {
		wire, r.failed = t.AppendDefault(nil), true
	}
	rest := blit.NewReader(wire)
	return &rest, ok
}

// numbers reads a float32, or a vector of them, with no part below least.
func (r *reader) numbers(n *source.Node, typeName string, least float32) (parts [3]float32) {
	wire, ok := r.value(n, desc.Builtin(typeName))
	for i := 0; wire.Len() > 0; i++ {
		if parts[i] = wire.Float32(); ok && !(parts[i] >= least && parts[i] <= spatial.MaxCoordinate) {
			r.fail(n.Pos, "%v is out of range: give a number from %v to %v", parts[i], least, spatial.MaxCoordinate)
		}
	}
	return parts
}

func (r *reader) height(n *source.Node) float32 {
	return r.numbers(n, "float32", -spatial.MaxCoordinate)[0]
}

func (r *reader) lattice(f source.Fields) cd.Lattice {
	l := cd.DefaultLattice()
	if n := f["cell"].Value; n != nil && n.Kind == source.Scalar {
		side := r.numbers(n, "float32", spatial.MinCell)[0]
		l.Cell = detmath.Vec2{X: side, Y: side}
	} else if n != nil {
		cell := r.numbers(n, "vec2", spatial.MinCell)
		l.Cell = detmath.Vec2{X: cell[0], Y: cell[1]}
	}
	if n := f["plane"].Value; n != nil {
		wire, _ := r.value(n, r.Scope.Lookup("collision.Plane").Enum.Type)
		l.Plane = cd.Plane(wire.Uint8())
	}
	if n := f["top"].Value; n != nil {
		l.Bottom, l.Top = 0, r.height(n)
	}
	if n := f["bottom"].Value; n != nil {
		l.Bottom = r.height(n)
	}
	return l
}

// A row is one line of a grid, as the file has it.
type row[T any] struct {
	pos    source.Pos
	values []T
}

// tileRows takes a block of text, or a list of lines.
func (r *reader) tileRows(n *source.Node) (rows []row[bool]) {
	for _, item := range n.Items() {
		if item.Kind != source.Scalar || item.Empty() {
			r.fail(item.Pos, `this is no row of tiles: write one such as "#..#", in quotes, since # starts a comment`)
			continue
		}
		pos := item.Pos
		for line := range strings.Lines(item.Text) {
			if strings.Contains(item.Text, "\n") { // the lines of a block follow its |
				pos.Line, pos.Col = pos.Line+1, 1
			}
			rows = append(rows, row[bool]{pos, r.tiles(pos, strings.TrimRight(line, " \n"))})
		}
	}
	return rows
}

func (r *reader) tiles(pos source.Pos, line string) (solid []bool) {
	reported := false
	for _, c := range line {
		if solid = append(solid, c == '#'); c != '#' && c != '.' && !reported {
			r.fail(pos, "tile %d of this row is %q: write # for a solid tile and . for an empty one", len(solid), c)
			reported = true
		}
	}
	return solid
}

func (r *reader) heightRows(n *source.Node) (rows []row[float32]) {
	for _, item := range n.Items() {
		if item.Kind != source.List {
			r.fail(item.Pos, "this is no row of heights: write a list of lists, such as [[0, 1], [2, 3]]")
			return nil
		}
		line := row[float32]{pos: item.Pos}
		for _, number := range item.Items() {
			line.values = append(line.values, r.height(number))
		}
		rows = append(rows, line)
	}
	return rows
}

// flatten sets a lattice's size, and returns its values. The file is a picture, in which Y runs up the page and Z down.
func flatten[T any](r *reader, l *cd.Lattice, rows []row[T]) (values []T) {
	for i, line := range rows {
		switch {
		case max(i+1, len(line.values)) > spatial.MaxSide:
			r.fail(line.pos, "a grid has at most %d columns and as many rows: split it into several", spatial.MaxSide)
			return nil
		case len(line.values) != len(rows[0].values):
			r.fail(line.pos, "this row has %d values, and the first has %d: make them equal", len(line.values), len(rows[0].values))
		}
		l.Columns, l.Rows = uint16(len(line.values)), uint16(i+1)
	}
	if l.Plane == cd.PlaneXY {
		slices.Reverse(rows)
	}
	for _, line := range rows {
		values = append(values, line.values...)
	}
	return values
}

func (r *reader) corners(vertices, triangles *source.Node) (corners []detmath.Vec3) {
	var points []detmath.Vec3
	for _, item := range vertices.Items() {
		p := r.numbers(item, "vec3", -spatial.MaxCoordinate)
		points = append(points, detmath.Vec3{X: p[0], Y: p[1], Z: p[2]})
	}
	for _, item := range triangles.Items() {
		if item.Kind != source.List || len(item.Items()) != 3 {
			r.fail(item.Pos, "this is no triangle: list three of the vertices, counted from 0, such as [0, 1, 2]")
			continue
		}
		for _, n := range item.Items() {
			wire, ok := r.value(n, desc.Builtin("uint32"))
			if i := wire.Uint32(); uint64(i) < uint64(len(points)) {
				corners = append(corners, points[i])
			} else if ok {
				r.fail(n.Pos, "there is no vertex %d: count the %d vertices from 0", i, len(points))
			}
		}
	}
	return corners
}
