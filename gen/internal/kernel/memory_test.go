package kernel_test

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/ecsgen/ecsgen/runtime/blit"
	"github.com/ecsgen/ecsgen/runtime/desc"
)

const rows = 80

// A cell is one scalar of a row, or of a singleton if its stride is 0.
type cell struct {
	name                   string
	typ                    *desc.Type
	column, stride, offset int
}

// A place is a scalar or vector that a kernel can name. Its slots index a state,
// which holds the cells and then the locals.
type place struct {
	text             string
	typ              *desc.Type
	slots            []int
	writable, packed bool
}

var cells, places, columnSizes = layOut()

func layOut() (cells []cell, places []place, sizes []int) {
	sizes = []int{rows, rows} // the toggles
	for _, b := range spec("", "").Bindings {
		var walk func(text string, t *desc.Type, offset int)
		walk = func(text string, t *desc.Type, offset int) {
			first := len(cells)
			switch {
			case t.Kind == desc.KindStruct:
				for _, f := range t.Record.Fields {
					walk(text+"."+f.Name, f.Type, offset+f.Offset)
				}
			case t.Kind == desc.KindArray:
				for i := range min(t.Len, 5) {
					walk(fmt.Sprintf("%s[%d]", text, i), t.Elem, offset+i*t.Elem.Size)
				}
			case t.Scalar():
				c := cell{text, t, b.Column, 0, offset}
				for i, column := range b.Record.Columns {
					if column.Offset <= offset {
						c = cell{text, t, b.Column + i, column.Type.Size, offset - column.Offset}
					}
				}
				cells = append(cells, c)
			}
			if t.Scalar() || t.Name == "vec2" || t.Name == "vec3" {
				p := place{text: text, typ: t, writable: b.Write && text != "Target.Who", packed: b.Record.Packed}
				for slot := first; slot < len(cells); slot++ {
					p.slots = append(p.slots, slot)
				}
				places = append(places, p)
			}
		}
		walk(goName(b.Record.Name), b.Record.Type, 0)
		for _, column := range b.Record.Columns {
			sizes = append(sizes, rows*column.Type.Size)
		}
		if b.Singleton {
			sizes = append(sizes, b.Record.Type.Size)
		}
	}
	return cells, places, sizes
}

func (c cell) get(columns [][]byte, row int) uint64 {
	r := blit.NewReader(columns[c.column][row*c.stride+c.offset:])
	return c.typ.Bits(&r)
}

func (c cell) set(columns [][]byte, row int, bits uint64) {
	copy(columns[c.column][row*c.stride+c.offset:], c.typ.AppendBits(nil, bits))
}

func zeroMemory() [][]byte {
	var columns [][]byte
	for _, size := range columnSizes {
		columns = append(columns, make([]byte, size))
	}
	return columns
}

func cloneMemory(columns [][]byte) [][]byte {
	clone := make([][]byte, len(columns))
	for i, column := range columns {
		clone[i] = bytes.Clone(column)
	}
	return clone
}

// randomMemory has runs of equal rows in its second half, where all lanes take one branch.
func randomMemory(rng *rand.Rand) [][]byte {
	columns := zeroMemory()
	for row := range rows {
		repeat := row >= rows/2 && row%8 != 0
		for toggle := range 2 {
			if columns[toggle][row] = byte(rng.IntN(2)); repeat {
				columns[toggle][row] = columns[toggle][row-1]
			}
		}
		for _, c := range cells {
			if repeat {
				c.set(columns, row, c.get(columns, row-1))
			} else {
				c.set(columns, row, randomBits(rng, c.typ))
			}
		}
	}
	return columns
}

var edges = []float64{
	0, 0, 0.5, 1, 1.5, 127.5, 128, 129, 255.5, 256, 32767.5, 32768, 32769, 65535.5, 65536, 1<<24 + 1,
	1<<31 - 128, 1<<31 - 0.5, 1 << 31, 1<<31 + 0.5, 1<<31 + 1, 1<<32 - 256, 1<<32 - 0.5, 1 << 32, 1 << 63, 1 << 64,
	math.SmallestNonzeroFloat32, 1e-39, math.MaxFloat32, math.SmallestNonzeroFloat64, 1e-310, math.MaxFloat64, math.Inf(1), math.NaN(),
}

func randomBits(rng *rand.Rand, t *desc.Type) uint64 {
	sign := float64(1 - 2*rng.IntN(2))
	switch kind := rng.IntN(8); {
	case t.Kind == desc.KindBool:
		return rng.Uint64N(2)
	case t.Kind == desc.KindEntity:
		return rng.Uint64N(2) | rng.Uint64N(2)<<32
	case t.Kind == desc.KindEnum || t.Kind == desc.KindTemplate:
		return rng.Uint64N(3)
	case kind == 0:
		return wrap(t, rng.Uint64())
	case t.Kind == desc.KindFloat && kind < 3:
		return floatBits(t, sign*pick(rng, edges))
	case t.Kind == desc.KindFloat && kind < 5:
		return floatBits(t, sign*float64(rng.IntN(3)))
	case t.Kind == desc.KindFloat:
		return floatBits(t, rng.NormFloat64()*40)
	case kind < 3:
		return wrap(t, 1<<(8*t.Size-1)-rng.Uint64N(2))
	case kind < 6:
		return wrap(t, rng.Uint64N(5)-2)
	default:
		return wrap(t, rng.Uint64N(140)-70)
	}
}

func pick[T any](rng *rand.Rand, list []T) T { return list[rng.IntN(len(list))] }

// difference describes the first cell in which got differs from want within
// [lo, hi), or from before outside it. Any NaN equals any NaN.
func difference(before, want [][]byte, changed map[int][]byte, lo, hi int) string {
	got, expected := make([][]byte, len(before)), make([][]byte, len(before))
	for i := range got {
		if got[i], expected[i] = before[i], bytes.Clone(before[i]); changed[i] != nil {
			got[i] = bytes.Clone(changed[i])
		}
	}
	for _, c := range cells {
		if changed[c.column] == nil && bytes.Equal(before[c.column], want[c.column]) {
			continue
		}
		for row := lo; row < hi; row++ {
			g, w := c.get(got, row), c.get(want, row)
			if g != w && (c.typ.Kind != desc.KindFloat || !math.IsNaN(c.typ.Float(g)) || !math.IsNaN(c.typ.Float(w))) {
				return fmt.Sprintf("%s of row %d is %s, want %s", c.name, row,
					c.typ.Format(c.typ.AppendBits(nil, g)), c.typ.Format(c.typ.AppendBits(nil, w)))
			}
			c.set(expected, row, g)
		}
	}
	for i := range got {
		if !bytes.Equal(got[i], expected[i]) {
			return fmt.Sprintf("column %d changed outside the range", i)
		}
	}
	return ""
}
