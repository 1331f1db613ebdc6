package gen

import (
	"fmt"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/schema/source"
)

func (g *generator) emitBlit() {
	f, described := g.newFile("blit"), g.described()
	for _, r := range g.module.Records() {
		v := f.receiver(origin{}, "v", desc.Local(r.Name))
		if g.claims[claim{"", v.typeName}] != g.recordOrigin(r) {
			continue // its name is taken, which is reported
		}
		if number, ok := described[r]; ok {
			describedSerializers(number).emit(v)
		} else {
			f.ownSerializers(r).emit(v)
		}
	}
}

func bytesParam() *jen.Statement { return jen.Id("b").Index().Byte() }

func readerParam() *jen.Statement { return jen.Id("r").Op("*").Add(blit("Reader")) }

func uintName(t *desc.Type) string { return fmt.Sprint("Uint", 8*t.Size) }

// described returns the records whose serializers the runtime derives from the descriptor, by their
// numbers there. The rest are what frames and messages carry, and get code of their own for speed.
func (g *generator) described() map[*desc.Record]int {
	numbers := map[*desc.Record]int{}
	for i, r := range slices.Concat(g.module.Fragments, g.module.Singletons) {
		numbers[r] = i
	}
	return numbers
}

// serializers are the bodies of a record's four methods.
type serializers struct{ appendBlit, readBlit, appendBinary, unmarshal []jen.Code }

func (s serializers) emit(v receiver) {
	v.method("AppendBlit", "appends v as packed little-endian bytes.").Params(bytesParam()).Index().Byte().Block(s.appendBlit...)
	v.byPointer().method("ReadBlit", "reads what AppendBlit wrote. Faults go to r.").Params(readerParam()).Block(s.readBlit...)
	v.method("AppendBinary", "is AppendBlit as an encoding.BinaryAppender.").Params(bytesParam()).Params(jen.Index().Byte(), jen.Error()).Block(s.appendBinary...)
	v.byPointer().method("UnmarshalBinary", "reads exactly one value. On error v is unchanged.").Params(jen.Id("data").Index().Byte()).Error().Block(s.unmarshal...)
}

func describedSerializers(number int) serializers {
	call := func(method, first string, value jen.Code) *jen.Statement {
		return jen.Id(moduleVar).Dot(method).Call(jen.Id(first), jen.Lit(number), value)
	}
	appended, v := call("AppendBlit", "b", addressOf("v")), unsafePointer().Call(jen.Id("v"))
	return serializers{
		appendBlit:   []jen.Code{jen.Return(appended)},
		readBlit:     []jen.Code{call("ReadBlit", "r", v)},
		appendBinary: []jen.Code{jen.Return(appended, jen.Nil())},
		unmarshal:    []jen.Code{jen.Return(call("Unmarshal", "data", v))},
	}
}

func (f *file) ownSerializers(r *desc.Record) serializers {
	var writes, reads []jen.Code
	for _, field := range r.Fields {
		writes = append(writes, f.appendValue(selector("v").dot(field.Name), field.Type)...)
		reads = append(reads, f.readValue(selector("v").dot(field.Name), field.Type)...)
	}
	return serializers{
		appendBlit:   append(writes, jen.Return(jen.Id("b"))),
		readBlit:     reads,
		appendBinary: []jen.Code{jen.Return(jen.Id("v").Dot("AppendBlit").Call(jen.Id("b")), jen.Nil())},
		unmarshal: []jen.Code{
			jen.Var().Id("read").Id(desc.Local(r.Name)),
			jen.Id("r").Op(":=").Add(blit("NewReader")).Call(jen.Id("data")),
			jen.Id("read").Dot("ReadBlit").Call(jen.Op("&").Id("r")),
			jen.If(jen.Err().Op(":=").Add(support("Finish")).Call(jen.Op("&").Id("r"), jen.Lit(r.Name)), jen.Err().Op("!=").Nil()).Block(jen.Return(jen.Err())),
			jen.Op("*").Id("v").Op("=").Id("read"),
			jen.Return(jen.Nil()),
		},
	}
}

// eachPart applies emit to the elements of an array or the axes of a vector,
// which have no serializers of their own.
func eachPart(at place, t *desc.Type, emit func(place, *desc.Type) []jen.Code) (code []jen.Code, ok bool) {
	switch {
	case t.Kind == desc.KindArray:
		return []jen.Code{jen.For(jen.Id("i").Op(":=").Range().Add(at())).Block(emit(at.index(jen.Id("i")), t.Elem)...)}, true
	case t.Kind == desc.KindStruct && desc.Builtin(t.Name) != nil:
		for _, axis := range t.Record.Fields {
			code = append(code, emit(at.dot(axis.Name), axis.Type)...)
		}
		return code, true
	default:
		return nil, false
	}
}

func (f *file) appendValue(from place, t *desc.Type) []jen.Code {
	if code, ok := eachPart(from, t, f.appendValue); ok {
		return code
	}
	var call *jen.Statement
	switch t.Kind {
	case desc.KindBool, desc.KindUint, desc.KindFloat:
		call = blit("Append"+source.GoName(t.Name)).Call(jen.Id("b"), from())
	case desc.KindEntity:
		call = blit("AppendUint64").Call(jen.Id("b"), from().Dot("Bits").Call())
	case desc.KindInt, desc.KindTemplate, desc.KindEnum, desc.KindFlags:
		call = blit("Append"+uintName(t)).Call(jen.Id("b"), jen.Id(lowerFirst(uintName(t))).Call(from()))
	default:
		call = from().Dot("AppendBlit").Call(jen.Id("b"))
	}
	return []jen.Code{jen.Id("b").Op("=").Add(call)}
}

func (f *file) readValue(to place, t *desc.Type) []jen.Code {
	if code, ok := eachPart(to, t, f.readValue); ok {
		return code
	}
	var value *jen.Statement
	switch t.Kind {
	case desc.KindBool, desc.KindUint, desc.KindFloat:
		value = jen.Id("r").Dot(source.GoName(t.Name)).Call()
	case desc.KindEntity:
		value = ecs("EntityFromBits").Call(jen.Id("r").Dot("Uint64").Call())
	case desc.KindInt, desc.KindTemplate:
		value = f.goType(t).Call(jen.Id("r").Dot(uintName(t)).Call())
	default:
		return []jen.Code{to().Dot("ReadBlit").Call(jen.Id("r"))}
	}
	return []jen.Code{to().Op("=").Add(value)}
}
