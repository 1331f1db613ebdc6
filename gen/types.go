package gen

import (
	"fmt"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/ecsgen/ecsgen/runtime/desc"
)

var classDocs = map[desc.Class]string{
	desc.ClassStruct:    "is a struct of the schema.",
	desc.ClassFragment:  "is a fragment.",
	desc.ClassSingleton: "is a singleton.",
	desc.ClassEvent:     "is an event.",
	desc.ClassCommand:   "is a command.",
	desc.ClassInput:     "is one player's input for one tick.",
}

func (g *generator) emitTypes() {
	f := g.newFile("types")
	for _, r := range g.module.Records() {
		f.record(r)
	}
}

func (f *file) record(r *desc.Record) {
	g, name := f.g, desc.Local(r.Name)
	o, class := g.recordOrigin(r), g.schema.Lookup(r.Name).Class
	f.typeDecl(o, name, g.docOf(r, name, classDocs[class])).StructFunc(func(group *jen.Group) {
		for _, field := range r.Fields {
			addComment(group, g.model.Doc(field))
			line := group.Id(g.claim(name, field.Name, g.fieldOrigin(r, field))).Add(f.goType(field.Type))
			if field.IndexName != "" {
				line.Comment("indexed by " + strings.TrimPrefix(field.IndexName, g.module.Name+"."))
			}
		}
	})
	if len(r.Fields) > 0 {
		f.defaultFunc(o, name, f.assignments(selector("v"), r.Type, r.Type.AppendDefault(nil)))
	}
	v := f.receiver(o, "v", name)
	switch class {
	case desc.ClassFragment:
		f.open(name + "Key reaches " + name + " in an ecs.Template.").Var().Id(g.claim("", name+"Key", o)).Op("=").
			Add(support("Key")).Types(jen.Id(name)).Call(jen.Lit(r.Name))
	case desc.ClassEvent:
		v.method("EventName", "returns the event's qualified name in the schema.").Params().String().Block(jen.Return(jen.Lit(r.Name)))
	case desc.ClassCommand:
		v.method("CommandID", "returns the number that stands for "+r.Name+" in a frame.").Params().Add(ecs("CommandID")).Block(jen.Return(id(r.Name)))
	case desc.ClassInput:
		v.method("IsInput", "lets the type be put in an ecs.Frame.").Params().Block()
	}
}

func (f *file) defaultFunc(o origin, name string, assignments []jen.Code) {
	decl := f.function(o, "Default"+name, "returns the schema's defaults.").Params().Id(name)
	if len(assignments) == 0 {
		decl.Block(jen.Return(jen.Id(name).Values()))
		return
	}
	decl.Block(append(append([]jen.Code{jen.Var().Id("v").Id(name)}, assignments...), jen.Return(jen.Id("v")))...)
}

func id(name string) *jen.Statement { return jen.Op(fmt.Sprintf("0x%08x", desc.ID(name))) }
