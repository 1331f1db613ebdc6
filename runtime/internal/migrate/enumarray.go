package migrate

import (
	"bytes"
	"fmt"

	"github.com/ecsgen/ecsgen/runtime/desc"
)

// indexEnums returns the enums that name the elements of an old and a new array.
// If only one array has one, the other is taken to follow that enum as its own
// schema has it. Without two enums, elements go by position.
func (p *Plan) indexEnums(from, to *desc.Type) (old, now *desc.Enum) {
	old, now = from.Index, to.Index
	if from.Kind != desc.KindArray || to.Kind != desc.KindArray || (old == nil) == (now == nil) {
		return old, now
	}
	before, after := enumsOf(p.from), enumsOf(p.to)
	named := func(e *desc.Enum) member { return member{name: e.Name, was: e.Was} }
	for i, heir := range pair(members(before, named), p.rerooted(members(after, named))) {
		if heir >= 0 && (before[i] == old || after[heir] == now) {
			return before[i], after[heir]
		}
	}
	return nil, nil
}

func enumsOf(s *desc.Schema) []*desc.Enum {
	var all []*desc.Enum
	for _, m := range s.Modules {
		all = append(all, m.Enums...)
	}
	return all
}

// enumArray converts between arrays whose elements go by the names of an enum's
// values. It returns nil for any other two sequences.
func (p *Plan) enumArray(name string, from, to place) converter {
	oldEnum, newEnum := p.indexEnums(from.Type, to.Type)
	if oldEnum == nil || newEnum == nil {
		return nil
	}
	values, removed, stray := p.values(name, oldEnum.Type, newEnum.Type)
	before, after := from.parts(), to.parts()
	heirs := make([]int, len(before))
	converters, gone := make([]converter, len(after)), make([]*Risk, len(before))
	unfit := fmt.Sprintf("%s does not always fit %s", from, to)
	last := -1 // the old element whose converter was made last, which others share if their defaults are alike
	for i := range before {
		value, named := oldEnum.Find(uint64(i))
		heirs[i] = -1
		if named && values[value] >= 0 {
			heirs[i] = int(min(newEnum.Number(values[value]), uint64(len(after))))
		}
		switch {
		case !named && from.Index != nil: // a gap between two values
			gone[i] = stray
			if _, taken := newEnum.Find(uint64(i)); !taken && i < len(after) {
				gone[i], heirs[i] = nil, i
			}
		case !named || heirs[i] == len(after): // an array that no enum indexes may have any length
			gone[i] = p.risk(name, unfit)
		case heirs[i] < 0:
			gone[i] = removed[value]
		}
		switch {
		case gone[i] != nil:
		case last >= 0 && bytes.Equal(before[i].initial, before[last].initial) && bytes.Equal(after[heirs[i]].initial, after[heirs[last]].initial):
			converters[heirs[i]] = converters[heirs[last]]
		default:
			converters[heirs[i]], last = p.converter(name, before[i], after[heirs[i]]), i
		}
	}
	return p.rearrange(heirs, before, after, converters, gone)
}
