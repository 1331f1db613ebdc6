package schema

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/schema/source"
)

// An enumEntry is one value of an enum or flags type, as it is written.
type enumEntry struct {
	key, was *source.Node
	value    source.Entry
	name     string
	number   uint64 // for flags, the place of the bit
}

func (b *builder) enum(it *item) *desc.Enum {
	e, list, complete := it.Enum, it.value, true
	if list.Kind == source.Map {
		var f source.Fields
		f, complete = b.fields(it)
		e.Was, list = b.was(it, f), f["values"].Value
	}
	limit := desc.MaxEnumValues
	if it.Class == desc.ClassFlags {
		limit = desc.MaxFlags
	}
	items := list.Items()
	if n := len(items); n == 0 && complete || n > limit {
		b.errs.Add(it.key.Pos, "%s has %d values: list from 1 to %d, as in [First, Second]", it.key.Text, n, limit)
		return nil
	}
	names := map[string]*source.Node{}
	var entries []enumEntry
	for _, n := range items {
		entry, ok := b.enumEntry(n)
		if ok {
			entry.name, ok = b.memberName(entry.key, names)
		}
		if ok {
			entries = append(entries, entry)
		} else {
			b.scope.Flaw(it.name)
		}
	}
	if len(entries) == 0 || !b.numberEntries(it, entries) {
		return nil
	}
	e.Values = make([]desc.EnumValue, len(entries))
	for i, entry := range entries {
		v := &e.Values[i]
		v.Name, v.Was, b.keys[v] = entry.name, b.memberWas(it, entry.was, names), entry.key
		if entry.number != uint64(i) {
			v.Number = uint32(entry.number)
		}
	}
	return e
}

func (b *builder) enumEntry(n *source.Node) (enumEntry, bool) {
	if n.Kind != source.Map {
		return enumEntry{key: n}, true
	}
	f, ok := n.Fields(&b.errs, enumValueKeys...)
	if f["name"].Value == nil {
		if ok {
			b.errs.Add(n.Pos, "the value has no name: write {name: New, was: Old}")
		}
		return enumEntry{}, false
	}
	key := *f["name"].Value
	key.Doc = n.Doc
	return enumEntry{key: &key, was: f["was"].Value, value: f["value"]}, true
}

// numberEntries gives each entry its own number or else the one after the last, and sorts them by it.
func (b *builder) numberEntries(it *item, entries []enumEntry) bool {
	greatest := uint64(desc.MaxEnumNumber)
	if it.Class == desc.ClassFlags {
		greatest = desc.MaxFlags - 1
	}
	next, valid := uint64(0), true
	for i := range entries {
		entry := &entries[i]
		if entry.value.Value != nil {
			var ok bool
			next, ok = b.enumNumber(it, entry.value)
			valid = valid && ok
		} else if next == greatest+1 {
			b.errs.Add(entry.key.Pos, "%s follows the greatest value that there can be: give it a value of its own", entry.key.Text)
			valid = false
		}
		entry.number, next = next, next+1
	}
	if !valid {
		return false
	}
	slices.SortStableFunc(entries, func(a, b enumEntry) int { return cmp.Compare(a.number, b.number) })
	for i, entry := range entries[1:] {
		if other := entries[i]; entry.number == other.number {
			b.errs.Add(entry.key.Pos, "%s has the same value as %s at line %d, so a save could mean either: change one", entry.key.Text, other.key.Text, other.key.Pos.Line)
			valid = false
		}
	}
	if it.Class == desc.ClassEnum && entries[0].number != 0 {
		if !b.scope.Flawed(it.name) {
			b.errs.Add(it.key.Pos, "%s has no value 0, which is what a field holds until it is set: add one, such as {name: None, value: 0}", it.key.Text)
		}
		return false
	}
	return valid
}

func (b *builder) enumNumber(it *item, e source.Entry) (uint64, bool) {
	if it.Class == desc.ClassEnum {
		return b.scope.Uint(e, desc.MaxEnumNumber)
	}
	v, ok := b.scope.Uint(e, 1<<(desc.MaxFlags-1))
	if ok && bits.OnesCount64(v) != 1 {
		b.errs.Add(e.Value.Pos, "a flag is one bit, and %s is not: write a power of two, such as 1, 2 or 0x80", e.Value.Text)
		return 0, false
	}
	return uint64(bits.TrailingZeros64(v)), ok
}

// index reads the name of an enum that indexes an array or an asset.
func (b *builder) index(n *source.Node, e *desc.Enum) (length int, ok bool) {
	if e.Span() > desc.MaxLength {
		b.errs.Add(n.Pos, "%s has the value %d, and an index must be below %d: give it smaller values", n.Text, e.Span()-1, desc.MaxLength)
		return 0, false
	}
	return int(e.Span()), true
}

// entries reads the enum that names an asset's entries, if it has one.
func (b *builder) entries(asset *desc.Buffer, n *source.Node) bool {
	if n == nil {
		return true
	}
	if n.Kind == source.List {
		b.errs.Add(n.Pos, "entries is the name of an enum, which is the type of a reference: declare this list under enums, and name it here")
		return false
	}
	name, d, ok := b.scope.Resolve(n, desc.ClassEnum)
	if ok {
		asset.EntriesName = name
		_, ok = b.index(n, d.Enum)
	}
	return ok
}
