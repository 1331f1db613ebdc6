// Package mapfile reads the grid of module navigation from YAML, as strictly as a schema is read.
//
//	cell_size: 2
//	origin: [-8, -3]
//	up: Y
//	legend: {"~": 4}
//	rows: |
//	  ....#...
//	  .~~.#...
//	  ........
package mapfile

import (
	"encoding/binary"
	"io"
	"io/fs"
	"math"
	"strings"
	"unicode"
	"unicode/utf8"

	nd "github.com/ecsgen/ecsgen/generated/navigationdata"
	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/runtime/detmath"
	"github.com/ecsgen/ecsgen/runtime/navigation"
	"github.com/ecsgen/ecsgen/schema/source"
)

// maxRowFaults bounds the faults that are reported in the rows.
const maxRowFaults = 10

// Load reads one file, for [navigation.WithMap]. Faults in it come all at once, as a [source.Errors].
func Load(fsys fs.FS, name string) (navigation.Map, error) {
	file, err := fsys.Open(name)
	if err != nil {
		return navigation.Map{}, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, source.MaxFileSize+1))
	if err != nil {
		return navigation.Map{}, err
	}
	var r reader
	if root, ok := source.Parse(source.File{Name: name, Data: data}, &r.errs); ok {
		r.read(root, source.Pos{File: name, Line: 1, Col: 1})
	}
	if err := r.errs.Err(); err != nil {
		return navigation.Map{}, err
	}
	return r.Map, nil
}

type reader struct {
	navigation.Map
	errs  source.Errors
	scope *source.Scope
}

func (r *reader) read(root *source.Node, start source.Pos) {
	r.scope = source.NewScope(&r.errs, "navigation", nd.Schema().Modules...)
	f, ok := root.Fields(&r.errs, "rows", "legend", "cell_size", "origin", "up", "memory")
	if n := f["cell_size"].Value; n != nil {
		if wire, ok := r.scope.Value(n, desc.Builtin("float32"), nil); ok {
			if r.CellSize = float(wire); r.CellSize == 0 {
				r.errs.Add(n.Pos, "a cell cannot have size 0: give the length of its side")
			}
			r.check(n)
		}
	}
	if n := f["origin"].Value; n != nil && len(r.errs) == 0 {
		if wire, ok := r.scope.Value(n, desc.Builtin("vec2"), nil); ok {
			r.Origin = detmath.Vec2{X: float(wire), Y: float(wire[4:])}
			r.check(n)
		}
	}
	if n := f["up"].Value; n != nil {
		if wire, ok := r.scope.Value(n, r.scope.Lookup("navigation.Up").Enum.Type, nil); ok {
			r.Up = nd.Up(wire[0])
		}
	}
	r.Memory, _ = r.scope.Int(f["memory"], 1, 256)
	legend := r.legend(f["legend"].Value)
	if f["rows"].Value != nil {
		r.rows(f["rows"], legend)
	} else if ok {
		r.errs.Add(start, `the map has no rows: write "rows: |", and below it a line of characters for each row of cells`)
	}
}

func float(wire []byte) float32 { return math.Float32frombits(binary.LittleEndian.Uint32(wire)) }

// check reports what the latest setting has made wrong.
func (r *reader) check(n *source.Node) {
	if err := r.Check(); err != nil {
		r.errs.Add(n.Pos, "%v", err)
	}
}

func (r *reader) legend(n *source.Node) map[rune]uint8 {
	legend := map[rune]uint8{'#': 0, '.': 1}
	for cost := range uint8(9) {
		legend['1'+rune(cost)] = cost + 1
	}
	entries, _ := n.Entries(&r.errs)
	for _, e := range entries {
		symbol, size := utf8.DecodeRuneInString(e.Key.Text)
		switch {
		case size == 0 || size != len(e.Key.Text) || unicode.IsSpace(symbol):
			r.errs.Add(e.Key.Pos, "%q cannot stand for a cell: use one character, and no blank", e.Key.Text)
		case e.Value.Empty():
			r.errs.Add(e.Key.Pos, "%q has no cost: give 1 to 255, or 0 for a wall", e.Key.Text)
			legend[symbol] = 0
		default:
			cost, _ := r.scope.Int(e, 0, math.MaxUint8)
			legend[symbol] = uint8(cost)
		}
	}
	return legend
}

func (r *reader) rows(e source.Entry, legend map[rune]uint8) {
	text, ok := e.Value.Scalar(&r.errs, `lines of characters below "rows: |"`)
	if !ok {
		return
	}
	if e.Value.Folded() {
		r.errs.Add(e.Key.Pos, `YAML joins these rows into one: write "rows: |"`)
		return
	}
	known, number := len(r.errs), 0
	for line := range strings.Lines(text) {
		number++
		if line = strings.TrimRightFunc(line, unicode.IsSpace); line == "" {
			continue
		}
		width := utf8.RuneCountInString(line)
		if r.Height++; r.Height == 1 {
			r.Width = width
		}
		switch {
		case len(r.errs) >= known+maxRowFaults:
			return
		case max(width, r.Height) > navigation.MaxSide:
			r.errs.Add(e.Value.TextPos(number, 1), "the map has over %d cells on a side: use fewer, larger cells", navigation.MaxSide)
			return
		case width != r.Width:
			r.errs.Add(e.Value.TextPos(number, 1), "this row has %d cells, and the first has %d: make all rows as long", width, r.Width)
			continue
		}
		for column, symbol := range line {
			cost, ok := legend[symbol]
			if !ok {
				r.errs.Add(e.Value.TextPos(number, column+1), `%q stands for no cell: use ".", "#" or a cost from 1 to 9, or give it a cost under legend`, string(symbol))
				break
			}
			r.Costs = append(r.Costs, cost)
		}
	}
	if r.Height == 0 {
		r.errs.Add(e.Key.Pos, "the map has no rows: write a line of characters for each row of cells")
	}
}
