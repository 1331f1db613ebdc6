package gen

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/schema/source"
)

// A handle is an unexported field of World, and the expression that binds it.
// One without an expression is a field that the runtime sets, once it was given to the function keeper.
type handle struct {
	name, declaration, keeper string
	typ, bind                 jen.Code
}

// handle returns the World's field for a declaration, and has it emitted.
func (h host) handle(name, kind string, typ, bind jen.Code) place {
	return h.field(kind, handle{declaration: name, typ: typ, bind: bind})
}

// slice is handle for the elements of a buffer or asset.
func (h host) slice(b *desc.Buffer, kind, keeper string) place {
	return h.field(kind, handle{declaration: b.Name, typ: jen.Index().Add(h.goType(b.Type)), keeper: keeper})
}

func (h host) field(kind string, field handle) place {
	g := h.g
	field.name = lowerFirst(g.stem(field.declaration)) + kind
	if key := kind + " " + field.declaration; !g.hasHandle[key] {
		g.hasHandle[key] = true
		g.claim("World", field.name, h.origin)
		g.handles = append(g.handles, field)
	}
	return h.world.dot(field.name)
}

// imports returns every other module of the world, directly imported or not.
func (g *generator) imports() []*desc.Module {
	return slices.DeleteFunc(slices.Clone(g.schema.Modules), func(m *desc.Module) bool { return m == g.module && !g.isViews })
}

func (g *generator) emitWorld() {
	f := g.newFile("world")
	// A schema may hide the other methods of ecs.World, which stay reachable through
	// the field. So a method that a later release adds breaks no schema.
	g.reserve("World", "World", "Alive", "Despawn", "DespawnBatch", "Len", "Tick", "Reset", "Checksum", "AppendSnapshot", "Restore", "Spawn", "SpawnBatch", "SpawnFrom", "SpawnFromBatch")
	fields, values := []jen.Code{pointerTo(ecs("World"))}, []jen.Code{jen.Id("World").Op(":").Id("w")}
	for _, m := range g.imports() {
		name := g.claim("World", source.GoName(m.Name), g.originOf(g.module, "imported module", m.Name))
		fields = append(fields, jen.Id(name).Add(pointerTo(f.inModule(m.Name, "World"))))
		values = append(values, jen.Id(name).Op(":").Add(f.inModule(m.Name, "Bind")).Call(jen.Id("w")))
	}
	for _, module := range g.heirs {
		fields = append(fields, pointerTo(jen.Id(embedded(module))))
		values = append(values, jen.Id(embedded(module)).Op(":").Add(f.inModule(module, "Bind")).Call(jen.Id("w")))
	}
	fields = append(fields, jen.Line())
	// One statement for each handle: in one literal, all their values would be live at once, which is slow to compile.
	bind := []jen.Code{jen.Id("v").Op(":=").Op("&").Id("World").Add(lines("{", values...))}
	for _, h := range g.handles {
		fields = append(fields, jen.Id(h.name).Add(h.typ))
		if h.bind != nil {
			bind = append(bind, jen.Id("v").Dot(h.name).Op("=").Add(h.bind))
		} else {
			bind = append(bind, support(h.keeper).Call(jen.Id("b"), jen.Lit(h.declaration), jen.Op("&").Id("v").Dot(h.name)))
		}
	}
	bind = append(bind, jen.Return(jen.Id("v")))
	world := pointerTo(jen.Id("World"))
	f.typeDecl(origin{}, "World", "World is a world as module "+g.module.Name+" sees it.").Struct(fields...)
	if !g.isViews {
		for _, line := range commentLines(g.model.Doc(g.module)) {
			f.PackageComment(line)
		}
		f.function(origin{}, "NewWorld", "returns an empty world of this schema and its imports.").Params(jen.Id("options").Op("...").Add(ecs("Option"))).Add(world).Block(
			jen.Return(jen.Id("Bind").Call(jen.Id(moduleVar).Dot("NewWorld").Call(jen.Id("options")))))
	}
	// Inlined, Bind would have its long function literal compiled again for each caller.
	f.openNotInlined("Bind returns this module's view of a world that holds it, such as a clone or an importer's world.").
		Func().Id(g.claim("", "Bind", origin{})).
		Params(jen.Id("w").Add(pointerTo(ecs("World")))).Add(world).Block(
		jen.Return(support("Bind").Call(f.inModule(g.module.Name, moduleVar), jen.Id("w"), jen.Func().Params(jen.Id("b").Add(support("Binder"))).Add(world).Block(bind...))))
	if g.isViews {
		return
	}
	f.function(origin{}, "Schema", "describes this module and its imports.").Params().Add(pointerTo(jen.Qual(descPath, "Schema"))).Block(
		jen.Return(jen.Id(moduleVar).Dot("Schema").Call()))
	f.worldHost(origin{}).method("CopyFrom", "makes w's state that of src. It is rollback's fast path.").Params(jen.Id("src").Add(world)).Block(
		jen.Id("w").Dot("World").Dot("CopyFrom").Call(jen.Id("src").Dot("World")))
}
