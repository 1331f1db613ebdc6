package migrate

import (
	"fmt"
	"slices"

	"github.com/ecsgen/ecsgen/runtime/blit"
	"github.com/ecsgen/ecsgen/runtime/desc"
)

// overrideFields are the lists of bytes, in the toolkit's commands, that hold what
// ecs.World.AppendOverrides wrote. Each command's field Template says what they change.
var overrideFields = []string{"gameplay.Decision.Overrides", "binding.Order.Overrides"}

// overrides converts such a list, which has fragments by their index, and their values.
// One that was invalid stays so, since the recorded game ignored its command.
func (p *Plan) overrides(name string, from, to *desc.Type) converter {
	const removed, on, off = 0, 1, 2
	tooLong := p.risk(name, fmt.Sprintf("the changed fragments no longer fit %d bytes", to.Len))
	converters := map[spawnedPart]converter{}
	return func(dst, old []byte) []byte {
		start, r := len(dst), blit.NewReader(old)
		invalid := func() []byte { return append(blit.AppendUint16(dst[:start], 1), 0) }
		dst = blit.AppendUint16(dst, 0)
		for from.Elements(&r); r.Len() > 0; {
			index, how := int(r.Uint16()), r.Uint8()
			if r.Err() != nil || index >= len(p.fragments) || how > off {
				return invalid()
			}
			s, typ, value := p.fragments[index], p.from.Fragments[index].Type, []byte(nil)
			if how != removed {
				if value = typ.Next(&r); r.Err() != nil || typ.CheckFinite(value) != nil {
					return invalid()
				}
			}
			switch {
			case s.to < 0 && how != removed:
				p.lose(s.gone)
			case s.to < 0:
			case how == removed:
				dst = append(blit.AppendUint16(dst, uint16(s.to)), how)
			default:
				if how == off && s.off != nil {
					p.lose(s.off)
					how = on
				}
				part := spawnedPart{p.spawned, index}
				if converters[part] == nil {
					converters[part] = p.partConverter(part)
				}
				dst = converters[part](append(blit.AppendUint16(dst, uint16(s.to)), how), value)
			}
		}
		n := len(dst) - start - 2
		if n > to.Len {
			p.lose(tooLong)
			return invalid()
		}
		blit.AppendUint16(dst[:start], uint16(n))
		return dst
	}
}

// A spawnedPart is an old fragment's index, and the new template that it changes, or nil.
type spawnedPart struct {
	template *desc.Template
	fragment int
}

// partConverter gives new fields the template's values.
func (p *Plan) partConverter(part spawnedPart) converter {
	s := p.fragments[part.fragment]
	if part.template == nil {
		return s.convert
	}
	now := p.to.Fragments[s.to]
	i := slices.IndexFunc(part.template.Parts, func(p desc.Part) bool { return p.Fragment == now.Name })
	if i < 0 {
		return s.convert
	}
	return p.converter(now.Name, plain(p.from.Fragments[part.fragment].Type), place{now.Type, valueOf(part.template.Parts[i], now)})
}

// templateIn returns the new template that an old command's field Template names, or nil.
func (p *Plan) templateIn(command *desc.Record, old []byte) *desc.Template {
	r := blit.NewReader(old)
	for _, f := range command.Fields {
		if wire := f.Type.Next(&r); f.Name == "Template" && f.Type.Kind == desc.KindTemplate {
			return p.templates[uint32(bitsOf(f.Type, wire))]
		}
	}
	return nil
}

func holdsOverrides(name string, from, to *desc.Type) bool {
	isBytes := func(t *desc.Type) bool { return t.Kind == desc.KindList && t.Elem.MinWire == 1 && isNumber(t.Elem) }
	return slices.Contains(overrideFields, name) && isBytes(from) && isBytes(to)
}
