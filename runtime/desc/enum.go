package desc

import (
	"fmt"
	"math"
	"sort"
)

// MaxEnumNumber bounds the number of an enum's value.
const MaxEnumNumber = math.MaxUint32

// Number returns the number of the value at position i. For flags that is the place of its bit.
func (e *Enum) Number(i int) uint64 { return max(uint64(e.Values[i].Number), uint64(i)) }

// Span returns one more than the greatest number, which is the length of an array that e indexes.
func (e *Enum) Span() uint64 { return e.Number(len(e.Values)-1) + 1 }

// HasGaps reports whether some number below the greatest has no value.
func (e *Enum) HasGaps() bool { return e.Span() > uint64(len(e.Values)) }

// Find returns the position of the value with a number, if there is one.
func (e *Enum) Find(number uint64) (int, bool) {
	if !e.HasGaps() {
		return int(min(number, e.Span())), number < e.Span()
	}
	i := sort.Search(len(e.Values), func(i int) bool { return e.Number(i) >= number })
	return i, i < len(e.Values) && e.Number(i) == number
}

// Bits returns what a field holds for the value at position i: its number, or its bit. e must be linked.
func (e *Enum) Bits(i int) uint64 {
	if e.Type.Kind == KindFlags {
		return 1 << e.Number(i)
	}
	return e.Number(i)
}

// Mask returns all the bits of a flags type.
func (e *Enum) Mask() (mask uint64) {
	for i := range e.Values {
		mask |= 1 << e.Number(i)
	}
	return mask
}

// resolveEnum sets e.Type, or says why it cannot.
func resolveEnum(e *Enum, kind Kind) string {
	switch {
	case kind == KindEnum && (len(e.Values) == 0 || len(e.Values) > MaxEnumValues):
		return fmt.Sprintf("an enum has from 1 to %d values", MaxEnumValues)
	case kind == KindFlags && (len(e.Values) == 0 || e.Span() > MaxFlags):
		return fmt.Sprintf("a flags type has from 1 to %d values", MaxFlags)
	case kind == KindEnum && e.Number(0) != 0:
		return "an enum needs a value numbered 0"
	}
	for i := 1; i < len(e.Values); i++ {
		if e.Number(i) <= e.Number(i-1) {
			return "the numbers of its values must ascend"
		}
	}
	size := 1
	for kind == KindFlags && e.Span() > uint64(size*8) || kind == KindEnum && e.Span() > 1<<(size*8) {
		size *= 2
	}
	e.Type = scalar(kind, e.Name, size)
	e.Type.Enum = e
	return ""
}

// resolveEntries sets b.Entries, or says why it cannot.
func (s *Schema) resolveEntries(b *Buffer) string {
	if b.EntriesName == "" {
		return ""
	}
	d := s.decls[b.EntriesName]
	switch {
	case s.decls[b.Name].Class != ClassAsset || d.Class != ClassEnum:
		return "only an asset has entries, and an enum names them"
	case d.Enum.Span() > MaxLength:
		return fmt.Sprintf("the numbers of its entries must be below %d: renumber %s", MaxLength, b.EntriesName)
	case d.Enum.Span() > uint64(b.MaxLength()):
		return fmt.Sprintf("its entries take more than %d bytes: use fewer, or a smaller type", MaxBufferSize)
	}
	b.Entries = sequence(KindArray, b.Type, int(d.Enum.Span()))
	b.Entries.Index = d.Enum
	return ""
}
