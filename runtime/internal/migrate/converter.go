package migrate

import (
	"bytes"
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/ecsgen/ecsgen/runtime/blit"
	"github.com/ecsgen/ecsgen/runtime/desc"
)

// A converter appends the new form of one valid old value. Where data is lost
// it counts that, and appends the nearest that fits.
type converter func(dst, old []byte) []byte

// A place is a type with the default that it has where it is used, which an
// enclosing field may have declared.
type place struct {
	*desc.Type
	initial []byte
}

func plain(t *desc.Type) place { return place{t, t.AppendDefault(nil)} }

// parts returns the fields of a struct, or the elements of an array.
func (pl place) parts() []place {
	var parts []place
	r := blit.NewReader(pl.initial)
	switch pl.Kind {
	case desc.KindStruct:
		for _, f := range pl.Record.Fields {
			parts = append(parts, place{f.Type, f.Type.Next(&r)})
		}
	case desc.KindArray:
		for range pl.Len {
			parts = append(parts, place{pl.Elem, pl.Elem.Next(&r)})
		}
	}
	return parts
}

func keep(dst, old []byte) []byte { return append(dst, old...) }

func (p *Plan) converter(name string, from, to place) converter {
	sequence := func(t place) bool { return t.Kind == desc.KindArray || t.Kind == desc.KindList }
	switch {
	case isNumber(from.Type) && isNumber(to.Type):
		return p.number(name, from.Type, to.Type)
	case holdsOverrides(name, from.Type, to.Type):
		return p.overrides(name, from.Type, to.Type)
	case sequence(from) && sequence(to):
		if byName := p.enumArray(name, from, to); byName != nil {
			return byName
		}
		return p.sequence(name, from, to)
	case from.Kind != to.Kind:
		return p.replacement(name, from, to)
	}
	switch from.Kind {
	case desc.KindStruct:
		return p.record(name, from, to)
	case desc.KindString:
		return p.text(name, from.Type, to.Type)
	case desc.KindEnum:
		return p.enum(name, from.Type, to)
	case desc.KindFlags:
		return p.flags(name, from.Type, to.Type)
	case desc.KindTemplate:
		return p.template(name, to.Type)
	default:
		return keep
	}
}

func (p *Plan) replacement(name string, from, to place) converter {
	risk := p.risk(name, fmt.Sprintf("%s cannot become %s", from, to))
	return func(dst, old []byte) []byte {
		if !bytes.Equal(old, from.initial) {
			p.lose(risk)
		}
		return append(dst, to.initial...)
	}
}

func (p *Plan) record(name string, from, to place) converter {
	before, after := from.parts(), to.parts()
	converters, gone := make([]converter, len(after)), make([]*Risk, len(before))
	heirs := pair(fields(from.Record), fields(to.Record))
	for i, heir := range heirs {
		if heir < 0 {
			gone[i] = p.risk(name+"."+from.Record.Fields[i].Name, "the field was removed")
		} else {
			converters[heir] = p.converter(name+"."+to.Record.Fields[heir].Name, before[i], after[heir])
		}
	}
	return p.rearrange(heirs, before, after, converters, gone)
}

// rearrange moves each part of a value to its heir, or else risks it as gone. converters is by
// new part, and nil for one that starts from its default.
func (p *Plan) rearrange(heirs []int, before, after []place, converters []converter, gone []*Risk) converter {
	values := make([][]byte, len(after))
	return func(dst, old []byte) []byte {
		r := blit.NewReader(old)
		for i, risk := range gone {
			if value := before[i].Next(&r); risk == nil {
				values[heirs[i]] = value
			} else if !bytes.Equal(value, before[i].initial) {
				p.lose(risk)
			}
		}
		for i, convert := range converters {
			if convert == nil {
				dst = append(dst, after[i].initial...)
			} else {
				dst = convert(dst, values[i])
			}
		}
		return dst
	}
}

// sequence converts between arrays and lists.
func (p *Plan) sequence(name string, from, to place) converter {
	before, after := from.parts(), to.parts()
	elements := p.elements(name, from, to)
	var risk *Risk
	listToArray := from.Kind == desc.KindList && to.Kind == desc.KindArray
	if to.Len < from.Len || listToArray {
		risk = p.risk(name, fmt.Sprintf("%s does not always fit %s", from, to))
	}
	return func(dst, old []byte) []byte {
		r := blit.NewReader(old)
		n := from.Elements(&r)
		kept := min(n, to.Len)
		if to.Kind == desc.KindList {
			dst = blit.AppendUint16(dst, uint16(kept))
		}
		for i := range kept {
			dst = elements[i](dst, from.Elem.Next(&r))
		}
		for i := kept; i < len(after); i++ {
			dst = append(dst, after[i].initial...)
		}
		lost := listToArray && n < to.Len // an array cannot tell which of its elements were there
		for i := kept; i < n && !lost; i++ {
			lost = from.Kind == desc.KindList || !bytes.Equal(from.Elem.Next(&r), before[i].initial)
		}
		if lost {
			p.lose(risk)
		}
		return dst
	}
}

// elements returns a converter for each index that both sequences have. They
// differ only where an array's default gives its elements different values.
func (p *Plan) elements(name string, from, to place) []converter {
	n := min(from.Len, to.Len)
	places := func(pl place) []place {
		if pl.Kind == desc.KindArray {
			return pl.parts()
		}
		return slices.Repeat([]place{plain(pl.Elem)}, n)
	}
	before, after, converters := places(from), places(to), make([]converter, n)
	for i := range converters {
		if i > 0 && bytes.Equal(before[i].initial, before[i-1].initial) && bytes.Equal(after[i].initial, after[i-1].initial) {
			converters[i] = converters[i-1]
		} else {
			converters[i] = p.converter(name, before[i], after[i])
		}
	}
	return converters
}

func (p *Plan) text(name string, from, to *desc.Type) converter {
	if to.Len >= from.Len {
		return keep
	}
	risk := p.risk(name, fmt.Sprintf("%s does not always fit %s", from, to))
	return func(dst, old []byte) []byte {
		text := old[2:]
		if n := to.Len; len(text) > n {
			p.lose(risk)
			for n > 0 && !utf8.RuneStart(text[n]) {
				n--
			}
			text = text[:n]
		}
		return append(blit.AppendUint16(dst, uint16(len(text))), text...)
	}
}
