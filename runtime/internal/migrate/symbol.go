package migrate

import (
	"github.com/ecsgen/ecsgen/runtime/blit"
	"github.com/ecsgen/ecsgen/runtime/desc"
)

// This file converts numbers that stand for names: enums, flags and template IDs.

func bitsOf(t *desc.Type, wire []byte) uint64 {
	r := blit.NewReader(wire)
	return t.Bits(&r)
}

// An enumPair is shared by all fields with one old and one new type, which may have 65,536 values.
type enumPair struct {
	heirs []int
	gone  []*Risk
}

// values pairs the names of two enums or flags types. stray is the risk to a
// number that a program stored although the old type did not declare it.
func (p *Plan) values(name string, from, to *desc.Type) (heirs []int, gone []*Risk, stray *Risk) {
	key := [2]*desc.Enum{from.Enum, to.Enum}
	paired, known := p.enums[key]
	if !known {
		paired = enumPair{pair(enumValues(from.Enum), enumValues(to.Enum)), make([]*Risk, len(from.Enum.Values))}
		for i, heir := range paired.heirs {
			if heir < 0 {
				paired.gone[i] = p.risk(to.Name+"."+from.Enum.Values[i].Name, "the value was removed")
			}
		}
		p.enums[key] = paired
	}
	stray = p.risk(name, "it holds an undeclared value, which "+to.Name+" has no room for or would give a meaning")
	stray.stray = true
	return paired.heirs, paired.gone, stray
}

func (p *Plan) enum(name string, from *desc.Type, to place) converter {
	heirs, gone, stray := p.values(name, from, to.Type)
	return func(dst, old []byte) []byte {
		v := bitsOf(from, old)
		i, declared := from.Enum.Find(v)
		_, taken := to.Enum.Find(v)
		switch {
		case declared && heirs[i] >= 0:
			return to.AppendBits(dst, to.Enum.Bits(heirs[i]))
		case declared:
			p.lose(gone[i])
		case !taken && v>>(8*to.Size) == 0:
			return to.AppendBits(dst, v)
		default:
			p.lose(stray)
		}
		return append(dst, to.initial...)
	}
}

func (p *Plan) flags(name string, from, to *desc.Type) converter {
	heirs, gone, stray := p.values(name, from, to)
	declared, spare := from.Enum.Mask(), ^uint64(0)>>(64-8*to.Size)&^to.Enum.Mask()
	return func(dst, old []byte) []byte {
		v := bitsOf(from, old)
		undeclared := v &^ declared
		if undeclared&^spare != 0 {
			p.lose(stray)
		}
		set := undeclared & spare
		for i, heir := range heirs {
			switch {
			case v&from.Enum.Bits(i) == 0:
			case heir < 0:
				p.lose(gone[i])
			default:
				set |= to.Enum.Bits(heir)
			}
		}
		return to.AppendBits(dst, set)
	}
}

// template follows renames. An ID that nothing answers to is lost, unless the old build is known
// to have had no such template either: whatever a game stored must load again.
func (p *Plan) template(name string, t *desc.Type) converter {
	if p.goneTemplates == nil {
		p.goneTemplates = map[uint32]*Risk{}
		for _, name := range p.lostTemplates {
			p.goneTemplates[desc.ID(name)] = p.risk(name, "the template was removed, and a field may hold its ID")
		}
	}
	unknown := p.risk(name, "it holds the ID of a template that neither the schema nor the data files have")
	unknown.stray = true
	return func(dst, old []byte) []byte {
		id := uint32(bitsOf(t, old))
		switch heir, gone := p.templates[id], p.goneTemplates[id]; {
		case heir != nil:
			id = desc.ID(heir.Name)
		case gone != nil:
			p.lose(gone)
			id = 0
		case id != 0 && p.files.Unlisted:
			p.lose(unknown)
			id = 0
		}
		return blit.AppendUint32(dst, id)
	}
}
