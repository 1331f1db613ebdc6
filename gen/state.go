package gen

import (
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/schema/source"
)

// emitState covers what is not stored by entity: singletons, buffers, assets, resources and events.
func (g *generator) emitState() {
	f := g.newFile("state")
	for _, r := range g.module.Singletons {
		f.worldHost(g.recordOrigin(r)).singleton(r, true)
	}
	for _, b := range g.module.Buffers {
		o, name := g.originOf(b, "buffer", b.Name), desc.Local(b.Name)
		f.worldHost(o).array(b, true)
		f.function(o, "With"+name+"Length", "makes a world whose "+name+" has n elements.").Params(jen.Id("n").Int()).Add(ecs("Option")).Block(
			jen.Return(support("WithLength").Call(jen.Lit(b.Name), jen.Id("n"))))
	}
	for _, b := range g.module.Assets {
		o, name := g.originOf(b, "asset", b.Name), desc.Local(b.Name)
		f.worldHost(o).array(b, false)
		f.function(o, "With"+name, "makes a world whose asset "+name+" is a copy of values.").Params(jen.Id("values").Index().Add(f.goType(b.Type))).Add(ecs("Option")).Block(
			jen.Return(support("WithAsset").Call(jen.Lit(b.Name), jen.Id("values"))))
	}
	for _, r := range g.module.Resources {
		if !r.Private {
			f.worldHost(g.originOf(r, "resource", r.Name)).resource(r)
		}
	}
	for _, r := range g.module.Events {
		w := f.worldHost(g.recordOrigin(r))
		w.emit(r)
		w.method(desc.Local(r.Name)+"Events", "returns the events of the last step, and those emitted just before it, for presentation. It is valid until the next step.").
			Params().Add(readOnly(f.goType(r.Type))).Block(jen.Return(support("Shown").Types(f.goType(r.Type)).Call(w.events(r)())))
	}
}

// documented puts the schema's comment on a declaration after doc, on the world.
func (h host) documented(node any, doc string) string {
	if own := h.g.model.Doc(node); own != "" && h.system == nil {
		return doc + "\n\n" + own
	}
	return doc
}

func (h host) singleton(r *desc.Record, writable bool) {
	name, typ := h.name(r.Name), h.goType(r.Type)
	value := h.handle(r.Name, "Singleton", pointerTo(typ), support("Singleton").Types(typ).Call(jen.Id("b"), jen.Lit(r.Name)))
	if writable {
		h.method(name, "returns the singleton, to read and write in place.").Params().Add(pointerTo(typ)).Block(jen.Return(value()))
		return
	}
	h.method(name, "returns a copy of the singleton.").Params().Add(typ).Block(jen.Return(jen.Op("*").Add(value())))
	for _, l := range sequences(r) {
		viewType, view := h.view(l.typ(), l.in(value()), false)
		h.method(name+l.name(), "returns a view of the field.").Params().Add(viewType).Block(h.returnSlice(view, false)...)
	}
}

func (h host) array(b *desc.Buffer, writable bool) {
	name, element := h.name(b.Name), h.goType(b.Type)
	array := h.slice(b, "Array", "Keep")
	method := h.method(name, h.documented(b, "returns the "+string(h.g.schema.Lookup(b.Name).Class)+". Ask again after a restore or copy.")).
		Params().Add(sliceType(element, writable))
	if !writable {
		method.Block(h.returnSlice(array(), false)...)
		return
	}
	buffer := h.handle(b.Name, "Buffer", pointerTo(support("Buffer")), jen.Id("b").Dot("Buffer").Call(jen.Lit(b.Name)))
	if h.system != nil {
		method.Block(append([]jen.Code{buffer().Dot("Written").Op("=").True()}, h.returnSlice(array(), true)...)...)
	} else { // a field of the World, so that a read of a cell pays for one store and no load
		held := h.field("Held", handle{declaration: b.Name, typ: jen.Bool(), keeper: "Hold"})
		method.Block(held().Op("=").True(), jen.Return(array()))
	}
	h.unlessTaken("Read"+name, func(name string) {
		h.method(name, "returns the buffer to read, which costs copies and checksums nothing.").Params().Add(readOnly(element)).Block(h.returnSlice(array(), false)...)
	})
	h.unlessTaken("Set"+name+"Cell", func(name string) {
		h.method(name, "overwrites one element, so that copies and checksums look at its block alone.").Params(jen.Id("i").Int(), jen.Id("v").Add(element)).Block(
			array().Index(jen.Id("i")).Op("=").Id("v"), buffer().Dot("WroteCell").Call(jen.Id("i")))
	})
}

// unlessTaken has a method emitted last, and only if no declaration of the schema needs its name.
func (h host) unlessTaken(name string, emit func(name string)) {
	h.g.last = append(h.g.last, func() {
		if _, taken := h.g.claims[claim{h.typeName, name}]; !taken {
			emit(name)
		}
	})
}

func (h host) resource(r *desc.Resource) {
	module := desc.ModuleOf(r.Name)
	typ := h.goName(module, r.GoType)
	if r.Private && !strings.Contains(r.GoType, ".") {
		typ = jen.Id(r.GoType) // it is declared beside the systems' types
	}
	value := h.world().Dot(source.GoName(module)).Dot(desc.Local(r.Name)).Call()
	if r.Private || h.g.own(r.Name) && !h.g.isViews {
		value = h.handle(r.Name, "Resource", pointerTo(typ), support("Resource").Types(typ).Call(jen.Id("b"), jen.Lit(r.Name)))()
	}
	h.method(h.name(r.Name), h.documented(r, "returns the resource, which every restore and copy resets, and a rollback that changes its sources.")).Params().Add(pointerTo(typ)).Block(jen.Return(value))
}

func (h host) events(r *desc.Record) place {
	return h.handle(r.Name, "Events", pointerTo(support("Events")), jen.Id("b").Dot("Events").Call(jen.Lit(r.Name)))
}

func (h host) emit(r *desc.Record) {
	value, address := h.valueOf(r)
	call := h.events(r)().Dot("Emit").Call(address)
	if h.parallel {
		call = h.part().Dot("QueueEmit").Call(h.events(r)(), address)
	}
	h.method("Emit"+h.name(r.Name), "sends the event to every system that reads it, and to presentation.").Params(value).Block(call)
}
