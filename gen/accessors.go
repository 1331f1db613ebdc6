package gen

import (
	"github.com/dave/jennifer/jen"

	"github.com/ecsgen/ecsgen/runtime/desc"
)

// A host is the world or a system: a receiver that reaches state through the World.
type host struct {
	receiver
	world place
	// system is the embedded *ecs.System, or nil on the world.
	system place
	// parallel hosts queue their changes, and so learn nothing of their results.
	parallel bool
	// names are all that the host declares, for telling apart equal local names.
	names []string
}

func (f *file) worldHost(o origin) host {
	return host{receiver: f.receiver(o, "w", "World").byPointer(), world: selector("w")}
}

func (h host) name(qualified string) string { return h.g.shortName(qualified, h.names) }

func (h host) part() *jen.Statement { return support("Part").Call(h.system()) }

func (g *generator) emitAccessors() {
	f := g.newFile("accessors")
	for _, r := range g.module.Fragments {
		w := f.worldHost(g.recordOrigin(r))
		w.lookup(r, true)
		w.add(r)
		w.remove(r)
	}
}

func (h host) fragment(r *desc.Record) place {
	return h.handle(r.Name, "Fragment", pointerTo(support("Fragment")), jen.Id("b").Dot("Fragment").Call(jen.Lit(r.Name)))
}

// ifDebug guards a statement that only builds with the tag ecsdebug have.
func ifDebug(statement jen.Code) *jen.Statement { return jen.If(support("Debug")).Block(statement) }

// returnSlice is the body of a method that returns a slice of the world. A system's expires with its call.
func (h host) returnSlice(slice jen.Code, writable bool) []jen.Code {
	if h.system == nil {
		return []jen.Code{jen.Return(slice)}
	}
	return []jen.Code{ifDebug(jen.Return(support("LendSlice").Call(h.system(), slice, jen.Lit(writable)))), jen.Return(slice)}
}

// lookup emits the accessors by handle.
func (h host) lookup(r *desc.Record, writable bool) {
	name, fragment := h.name(r.Name), h.fragment(r)
	h.method("Has"+name, "reports whether e is alive and has the fragment.").Params(entityParam()).Bool().Block(
		jen.Return(fragment().Dot("Has").Call(jen.Id("e"))))
	if r.Toggle {
		h.method(name+"On", "reports whether e has the toggle and it is on.").Params(entityParam()).Bool().Block(
			jen.Return(fragment().Dot("On").Call(jen.Id("e"))))
	}
	columns := func() *jen.Statement { return cast(jen.Id(h.g.columnType(h.origin, r, rawColumns)), jen.Id("c")) }
	system, viewsEnd := jen.Nil(), "the next structural change"
	if h.system != nil {
		system, viewsEnd = h.system(), "the system returns"
	}
	site{
		receiver: h.receiver, at: cells{h.file, r, columns, selector("i")}, name: name, writable: writable,
		params:  []jen.Code{entityParam()},
		guard:   []jen.Code{jen.List(jen.Id("c"), jen.Id("i")).Op(":=").Add(fragment()).Dot("Find").Call(jen.Id("e")), jen.Id("c").Op("!=").Nil()},
		missing: "e is dead or lacks it", fragment: fragment, entity: selector("e"), viewsEnd: viewsEnd, held: h.system == nil,
		lend: ifDebug(jen.Id("c").Op("=").Add(support("LendColumns")).Call(fragment(), system, jen.Id("e"), jen.Lit(writable))),
	}.accessors()
	for _, field := range r.Fields {
		if field.Relation != "" {
			h.sources(r, field)
		}
	}
}

func (h host) sources(r *desc.Record, field *desc.Field) {
	relation := h.handle(r.Name+field.Name, "Relation", pointerTo(support("Relation")), jen.Id("b").Dot("Relation").Call(jen.Lit(r.Name), jen.Lit(field.Name)))
	name, system := field.Inverse, jen.Nil()
	if name == "" {
		name = h.name(r.Name) + field.Name + "Sources"
	}
	if h.system != nil {
		system = h.system()
	}
	h.method(name, "yields the entities whose "+desc.Local(r.Name)+"."+field.Name+" is target, by ascending index.").
		Params(jen.Id("target").Add(ecs("Entity"))).Qual("iter", "Seq").Types(ecs("Entity")).Block(
		jen.Return(support("Sources").Call(relation(), system, jen.Id("target"))))
}

// valueOf returns the parameter that carries a record, if it has fields, and its address.
func (f *file) valueOf(r *desc.Record) (param, address jen.Code) {
	if len(r.Fields) == 0 {
		return jen.Null(), jen.Nil()
	}
	return jen.Id("v").Add(f.goType(r.Type)), addressOf("v")
}

func selectionParam() *jen.Statement { return jen.Id("q").Add(ecs("Selection")) }

const whenPartsAreDone = " when the system ends."

func (h host) add(r *desc.Record) {
	name, fragment := "Add"+h.name(r.Name), h.fragment(r)
	value, address := h.valueOf(r)
	if h.parallel {
		h.method(name, "gives e the fragment, or overwrites it,"+whenPartsAreDone).Params(entityParam(), value).Block(
			h.part().Dot("QueueAdd").Call(fragment(), jen.Id("e"), address))
		return
	}
	doc := "gives e the fragment, or overwrites it. It returns false if e is dead."
	if r.HasRelation() {
		doc = "gives e the fragment, or overwrites it. It returns false if e or a target is dead, or a target would close a cycle."
	}
	h.method(name, doc).Params(entityParam(), value).Bool().Block(jen.Return(fragment().Dot("Add").Call(jen.Id("e"), address)))
	h.method(name+"Batch", "is "+name+" on every entity of q, and returns how many took it.").Params(selectionParam(), value).Int().Block(
		jen.Return(support("AddBatch").Call(fragment(), jen.Id("q"), address)))
}

func (h host) remove(r *desc.Record) {
	name, fragment := "Remove"+h.name(r.Name), h.fragment(r)
	if h.parallel {
		h.method(name, "takes the fragment from e"+whenPartsAreDone).Params(entityParam()).Block(h.part().Dot("QueueRemove").Call(fragment(), jen.Id("e")))
		return
	}
	h.method(name, "takes the fragment from e. It returns false if e is dead or lacks it.").Params(entityParam()).Bool().Block(
		jen.Return(fragment().Dot("Remove").Call(jen.Id("e"))))
	h.method(name+"Batch", "is "+name+" on every entity of q, and returns how many had it.").Params(selectionParam()).Int().Block(
		jen.Return(support("RemoveBatch").Call(fragment(), jen.Id("q"))))
}
