package gen

import (
	"fmt"
	"strconv"

	"github.com/dave/jennifer/jen"

	"github.com/ecsgen/ecsgen/runtime/desc"
)

func (g *generator) emitEnums() {
	f := g.newFile("enums")
	for _, c := range g.module.Constants {
		name := desc.Local(c.Name)
		decl := f.open(g.docOf(c, name, "is a constant of the schema.")).Const().Id(g.claim("", name, g.originOf(c, "constant", c.Name)))
		if c.TypeName != "" {
			decl.Id(c.TypeName)
		}
		decl.Op("=").Op(c.Value)
	}
	for _, e := range g.module.Enums {
		if e.HasGaps() {
			f.enumWithGaps(e)
			continue
		}
		v := f.enumType(e, "enum", "is one of the values below.", jen.Iota())
		v.method("String", "returns the value's name in the schema.").Params().String().Block(
			jen.Return(support("EnumString").Call(append([]jen.Code{jen.Lit(v.typeName)}, valueAndNames(e)...)...)))
		f.enumReader(v, e, jen.Int().Call(jen.Op("*").Id("v")).Op(">=").Lit(len(e.Values)))
	}
	for _, e := range g.module.Flags {
		v := f.enumType(e, "flags", "is a set of the flags below.", jen.Lit(1).Op("<<").Iota())
		v.method("Has", "reports whether all of the given flags are set.").Params(jen.Id("flags").Id(v.typeName)).Bool().Block(
			jen.Return(jen.Id("v").Op("&").Id("flags").Op("==").Id("flags")))
		v.method("String", `joins the names of the set flags with "|".`).Params().String().Block(
			jen.Return(support("FlagsString").Call(valueAndNames(e)...)))
		var undeclared jen.Code
		if e.HasGaps() {
			undeclared = jen.Op("*").Id("v").Op("&^").Op(fmt.Sprintf("%#x", e.Mask())).Op("!=").Lit(0)
		} else if len(e.Values) < 8*e.Type.Size {
			undeclared = jen.Op("*").Id("v").Op(">>").Lit(len(e.Values)).Op("!=").Lit(0)
		}
		f.enumReader(v, e, undeclared)
	}
}

func (f *file) enumType(e *desc.Enum, kind, doc string, first jen.Code) receiver {
	g, name := f.g, desc.Local(e.Name)
	o := g.originOf(e, kind, e.Name)
	f.typeDecl(o, name, g.docOf(e, name, doc)).Id(fmt.Sprint("uint", 8*e.Type.Size))
	f.open("The values of " + name + ".").Const().DefsFunc(func(group *jen.Group) {
		for i := range e.Values {
			value := &e.Values[i]
			addComment(group, g.model.Doc(value))
			line := group.Id(g.claim("", name+value.Name, g.originOf(value, "value", e.Name+"."+value.Name)))
			if e.HasGaps() {
				line.Id(name).Op("=").Op(strconv.FormatUint(e.Bits(i), 10))
			} else if i == 0 {
				line.Id(name).Op("=").Add(first)
			}
		}
	})
	return f.receiver(o, "v", name)
}

func valueAndNames(e *desc.Enum) []jen.Code {
	args := []jen.Code{jen.Uint64().Call(jen.Id("v"))}
	for number := range e.Span() {
		name := ""
		if i, named := e.Find(number); named {
			name = e.Values[i].Name
		}
		args = append(args, jen.Lit(name))
	}
	return args
}

// enumWithGaps uses switches, because a table could have four billion rows.
func (f *file) enumWithGaps(e *desc.Enum) {
	v := f.enumType(e, "enum", "is one of the values below.", nil)
	var constants, cases []jen.Code
	for _, value := range e.Values {
		constant := jen.Id(v.typeName + value.Name)
		constants, cases = append(constants, constant), append(cases, jen.Case(constant).Block(jen.Return(jen.Lit(value.Name))))
	}
	unnamed := jen.Default().Block(jen.Return(support("EnumString").Call(jen.Lit(v.typeName), jen.Uint64().Call(jen.Id("v")))))
	v.method("String", "returns the value's name in the schema.").Params().String().Block(jen.Switch(jen.Id("v")).Block(append(cases, unnamed)...))
	f.enumReader(v, e, jen.Op("!").Id("v").Dot("declared").Call())
	f.open("declared reports whether the schema has the value.").Func().Params(jen.Id("v").Id(v.typeName)).Id("declared").Params().Bool().Block(
		jen.Switch(jen.Id("v")).Block(jen.Case(constants...).Block(jen.Return(jen.True())), jen.Default().Block(jen.Return(jen.False()))))
}

func (f *file) enumReader(v receiver, e *desc.Enum, undeclared jen.Code) {
	v.byPointer().method("ReadBlit", "reads a value, and fails r if the schema does not declare it.").Params(readerParam()).BlockFunc(func(body *jen.Group) {
		body.Op("*").Id("v").Op("=").Id(v.typeName).Call(jen.Id("r").Dot(uintName(e.Type)).Call())
		if undeclared != nil {
			body.If(undeclared).Block(jen.Id("r").Dot("Invalid").Call(jen.Lit(v.typeName), jen.Uint64().Call(jen.Op("*").Id("v"))))
		}
	})
}
