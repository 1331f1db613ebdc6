package vector

import (
	"github.com/ecsgen/ecsgen/gen/internal/kernel/internal/form"
	"github.com/ecsgen/ecsgen/runtime/desc"
)

// layout returns the size and alignment of t on a 64-bit CPU, whatever the generator runs on.
func layout(t *desc.Type) (size, align int) {
	switch t.Kind {
	case desc.KindEntity:
		return 8, 4
	case desc.KindStruct:
		size, align = offsetOf(t.Record, nil)
	case desc.KindArray, desc.KindList, desc.KindString:
		size, align = layout(t.Elem)
		if size *= t.Len; t.Kind != desc.KindArray {
			size, align = size+alignUp(2, align), max(align, 2)
		}
	default:
		return t.Size, t.Size
	}
	return alignUp(size, align), align
}

// offsetOf returns where field starts or, for nil, where the last one ends,
// and the greatest alignment up to there.
func offsetOf(r *desc.Record, field *desc.Field) (offset, greatest int) {
	greatest = 1
	for _, f := range r.Fields {
		size, align := layout(f.Type)
		offset, greatest = alignUp(offset, align), max(greatest, align)
		if f == field {
			break
		}
		offset += size
	}
	return offset, greatest
}

func alignUp(n, align int) int { return (n + align - 1) / align * align }

// follow returns the offset of the scalar at path in a t, and the size of an element for each Computed step.
func follow(t *desc.Type, path []form.Step) (offset int, computed []int) {
	for _, step := range path {
		if step.Field != nil {
			start, _ := offsetOf(t.Record, step.Field)
			offset, t = offset+start, step.Field.Type
			continue
		}
		if step.Index == form.Length {
			break
		}
		size, align := layout(t.Elem)
		if t.Kind != desc.KindArray {
			offset += alignUp(2, align)
		}
		if t = t.Elem; step.Index == form.Computed {
			computed = append(computed, size)
		} else {
			offset += size * step.Index
		}
	}
	return offset, computed
}
