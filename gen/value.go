package gen

import (
	"bytes"
	"fmt"
	"math"
	"strconv"

	"github.com/dave/jennifer/jen"

	bytecursor "github.com/ecsgen/ecsgen/runtime/blit"
	"github.com/ecsgen/ecsgen/runtime/desc"
)

// A place makes a fresh expression each time, because jennifer's statements change as they are extended.
type place func() *jen.Statement

func selector(variable string) place { return func() *jen.Statement { return jen.Id(variable) } }

func (p place) dot(name string) place { return func() *jen.Statement { return p().Dot(name) } }

func (p place) index(i jen.Code) place { return func() *jen.Statement { return p().Index(i) } }

// assignments returns the statements that give a zero variable the value in wire.
func (f *file) assignments(to place, t *desc.Type, wire []byte) []jen.Code {
	if len(bytes.Trim(wire, "\x00")) == 0 {
		return nil
	}
	r := bytecursor.NewReader(wire)
	var all []jen.Code
	switch t.Kind {
	case desc.KindStruct:
		for _, field := range t.Record.Fields {
			all = append(all, f.assignments(to.dot(field.Name), field.Type, field.Type.Next(&r))...)
		}
	case desc.KindArray:
		if first := t.Elem.Next(&r); t.Len > 1 && bytes.Equal(wire, bytes.Repeat(first, t.Len)) {
			i := jen.Id(loopVariable(t))
			return []jen.Code{jen.For(jen.Add(i).Op(":=").Range().Add(to())).Block(f.assignments(to.index(i), t.Elem, first)...)}
		}
		r = bytecursor.NewReader(wire)
		for i := range t.Len {
			index := jen.Lit(i)
			if t.Index != nil {
				index = f.literal(t.Index.Type, uint64(i))
			}
			all = append(all, f.assignments(to.index(index), t.Elem, t.Elem.Next(&r))...)
		}
	case desc.KindList:
		for i := range t.Elements(&r) {
			if t.Elem.Scalar() {
				all = append(all, to().Dot("Append").Call(f.literal(t.Elem, t.Elem.Bits(&r))))
				continue
			}
			element := func() *jen.Statement { return to().Dot("Slice").Call().Index(jen.Lit(i)) }
			all = append(all, to().Dot("Append").Call(f.goType(t.Elem).Values()))
			all = append(all, f.assignments(element, t.Elem, t.Elem.Next(&r))...)
		}
	case desc.KindString:
		all = append(all, to().Dot("Set").Call(jen.Lit(string(r.Text(t.Len)))))
	default:
		all = append(all, to().Op("=").Add(f.literal(t, t.Bits(&r))))
	}
	return all
}

// loopVariable differs between a sequence and every sequence inside its elements.
func loopVariable(t *desc.Type) string {
	if n := nesting(t.Elem); n > 0 {
		return fmt.Sprint("i", n)
	}
	return "i"
}

func nesting(t *desc.Type) int {
	if t.Elem != nil {
		return 1 + nesting(t.Elem)
	}
	n := 0
	if t.Record != nil {
		for _, field := range t.Record.Fields {
			n = max(n, nesting(field.Type))
		}
	}
	return n
}

func (f *file) literal(t *desc.Type, bits uint64) *jen.Statement {
	switch t.Kind {
	case desc.KindBool:
		return jen.Lit(bits != 0)
	case desc.KindInt:
		return jen.Op(strconv.FormatInt(t.Int(bits), 10))
	case desc.KindFloat:
		if v := t.Float(bits); math.IsInf(v, 0) || v == 0 && bits != 0 { // Go has no literal for these
			return jen.Qual("math", fmt.Sprintf("Float%dfrombits", 8*t.Size)).Call(jen.Op(fmt.Sprintf("%#x", bits)))
		}
		return jen.Op(strconv.FormatFloat(t.Float(bits), 'g', -1, 8*t.Size))
	case desc.KindEntity:
		return ecs("Entity").Values()
	case desc.KindEnum:
		if i, named := t.Enum.Find(bits); named {
			return f.named(t.Name + t.Enum.Values[i].Name)
		}
	case desc.KindFlags:
		return f.flagsLiteral(t, bits)
	case desc.KindTemplate:
		for _, template := range f.g.schema.Templates {
			if uint64(desc.ID(template.Name)) == bits {
				return f.named(template.Name + "Template")
			}
		}
	}
	return jen.Op(strconv.FormatUint(bits, 10))
}

func (f *file) flagsLiteral(t *desc.Type, bits uint64) *jen.Statement {
	var set []jen.Code
	for i, value := range t.Enum.Values {
		if bits&t.Enum.Bits(i) != 0 {
			set = append(set, f.named(t.Name+value.Name))
		}
	}
	if set == nil {
		return jen.Lit(0)
	}
	return jen.Custom(jen.Options{Separator: "|"}, set...)
}
