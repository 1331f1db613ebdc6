package near

import (
	"slices"
	"unsafe"

	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/runtime/internal/store"
)

// A numbering counts through the rows of some spans, whether they match or not.
type numbering struct {
	spans []store.Span
	// shifts has what to add to a row of each span to get its number.
	shifts []int
	count  int
}

func (n *numbering) set(spans []store.Span) {
	// Spans come and go with what is written, so it takes all the room that their query has.
	n.spans, n.shifts, n.count = append(slices.Grow(n.spans[:0], cap(spans)), spans...), slices.Grow(n.shifts[:0], cap(spans)), 0
	for _, s := range spans {
		n.shifts = append(n.shifts, n.count-s.Lo)
		n.count += s.Hi - s.Lo
	}
}

// numbers reports whether the spans, of any query, have the same rows.
func (n *numbering) numbers(spans []store.Span) bool {
	return slices.EqualFunc(n.spans, spans, func(a, b store.Span) bool { return store.SameTable(a, b) && a.Lo == b.Lo && a.Hi == b.Hi })
}

// A column is one of a fragment's, or the handles if record is nil.
type column struct {
	record *desc.Record
	index  int
}

func (c column) size() int {
	if c.record == nil {
		return int(unsafe.Sizeof(store.Entity{}))
	}
	return c.record.Columns[c.index].Type.Size
}

func (c column) writtenAfter(spans []store.Span, epoch uint64) bool {
	for _, s := range spans {
		if s.WrittenAfter(c.record, c.index, epoch) {
			return true
		}
	}
	return false
}

// A float is a float32 field, which in a packed fragment lies inside the values of its column.
type float struct {
	column
	offset int
}

// floatAt takes the field's offset in the fragment's Go struct.
func floatAt(r *desc.Record, offset int) float {
	if r.Packed {
		return float{column{r, 0}, offset}
	}
	return float{column{r, slices.IndexFunc(r.Columns, func(c desc.Column) bool { return c.Offset == offset })}, 0}
}

func axesOf(schema *desc.Schema, m desc.Member) (axes []float) {
	for _, offset := range schema.PositionOffsets(m) {
		axes = append(axes, floatAt(schema.Fragment(m.Fragment), offset))
	}
	return axes
}

// read returns the field of each row by its number, in the memory of values. A row that does not match has a NaN.
func (f float) read(values []float32, spans []store.Span, count int) []float32 {
	values = resized(values, count)
	rest, stride := values, f.size()
	for _, s := range spans {
		first, part := unsafe.Add(s.Column(f.record, f.index), s.Lo*stride+f.offset), rest[:s.Hi-s.Lo]
		rest = rest[len(part):]
		if stride == 4 {
			copy(part, unsafe.Slice((*float32)(first), len(part)))
		} else {
			for i := range part {
				part[i] = *(*float32)(unsafe.Add(first, i*stride))
			}
		}
		if !s.Filtered() {
			continue
		}
		for from := s.Lo; from < s.Hi; {
			lo, hi := s.Run(from)
			for i := from; i < lo; i++ {
				part[i-s.Lo] = absent
			}
			from = hi
		}
	}
	return values
}
