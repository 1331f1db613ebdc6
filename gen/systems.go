package gen

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/ecsgen/ecsgen/runtime/desc"
)

func (g *generator) emitSystems() {
	f := g.newFile("systems")
	for _, s := range g.module.Systems {
		if s.Kernel == "" {
			f.system(s)
		}
	}
}

func (g *generator) systemOrigin(s *desc.System) origin { return g.originOf(s, "system", s.Name) }

func (f *file) system(s *desc.System) {
	g, name := f.g, desc.Local(s.Name)
	o := g.systemOrigin(s)
	h := host{
		receiver: f.receiver(o, "s", name+"System"), world: selector("s").dot("w"), system: selector("s").dot("System"), parallel: s.Parallel,
		names: slices.Concat(s.Read, s.Write, s.LookupRead, s.LookupWrite, s.Removed, s.Emit, s.Spawn, s.Add, s.Remove),
	}
	doc := h.typeName + " offers what the schema declares for " + name + "."
	if s.Parallel {
		doc += " The system is called once for each part of its rows, from several threads at once."
	}
	f.typeDecl(o, h.typeName, doc).Struct(pointerTo(ecs("System")), jen.Id("w").Op("*").Id("World"))
	g.reserve(h.typeName, "System", "Tick", "TickRate", "Dt", "Dt64", "Random", "Alive", "Count")
	h.systemState(s)
	h.systemChanges(s)
	queries := s.AllQueries()
	for i, d := range queries[:len(queries)-len(s.Near)] {
		if d == s.Query {
			query{f, o, d, name}.emit(h.receiver, support("Spans").Call(h.system()), jen.Null())
			continue
		}
		q := query{f, origin{g.model.Pos(d), "query " + d.Name + " of system " + name}, d, name + d.Name}
		handle := q.queryType(q.stem + "Query is the query " + d.Name + " of " + name + ".")
		h.onBehalfOf(q.origin).method(d.Name, "returns the query.").Params().Id(handle.typeName).Block(
			jen.Return(jen.Id(handle.typeName).Values(support("Query").Call(h.system(), jen.Lit(i)))))
		q.emit(handle, support("QuerySpans").Call(jen.Id("q").Dot("Query")), jen.Null())
	}
	for i := range s.Near {
		h.near(s, i)
	}
}

func seq2(key, value jen.Code) *jen.Statement { return jen.Qual("iter", "Seq2").Types(key, value) }

func (h host) systemState(s *desc.System) {
	events := 0
	for _, name := range slices.Concat(s.Read, s.Write) {
		d, writable := h.g.schema.Lookup(name), slices.Contains(s.Write, name)
		switch d.Class {
		case desc.ClassSingleton:
			h.singleton(d.Record, writable)
		case desc.ClassBuffer, desc.ClassAsset:
			h.array(d.Buffer, writable)
		case desc.ClassResource:
			h.resource(d.Resource)
		case desc.ClassEvent:
			h.method(h.name(name)+"Events", "returns the events emitted since the system last began, in order.").Params().Add(readOnly(h.named(name))).Block(
				jen.Return(support("Unread").Types(h.named(name)).Call(h.system(), jen.Lit(events))))
			events++
		case desc.ClassCommand:
			commands := h.handle(name, "Commands", pointerTo(support("Commands")), jen.Id("b").Dot("Commands").Call(jen.Lit(name)))
			h.method(h.name(name)+"Commands", "yields this tick's commands with their senders, in the frame's order.").Params().Add(seq2(ecs("Seat"), h.named(name))).Block(
				jen.Return(support("Sent").Types(h.named(name)).Call(commands())))
		case desc.ClassInput:
			h.input(h.named(name))
			if buttons := h.g.schema.Edges; buttons != nil && s.Every <= 1 { // with every, it would miss most
				h.edges("Pressed", "holds now and did not in the last tick.", h.named(buttons.Name))
				h.edges("Released", "held in the last tick and does not now. A seat without an input holds none.", h.named(buttons.Name))
			}
		}
	}
	for _, name := range slices.Concat(s.LookupRead, s.LookupWrite) {
		h.lookup(h.g.schema.Fragment(name), slices.Contains(s.LookupWrite, name))
	}
	for i, name := range s.Removed {
		h.method("Removed"+h.name(name), "yields each entity that lost the fragment or was despawned since the system last ran, with its last value.").
			Params().Add(seq2(ecs("Entity"), h.named(name))).Block(jen.Return(support("Removed").Types(h.named(name)).Call(h.system(), jen.Lit(i))))
	}
}

func (h host) input(typ jen.Code) {
	h.method("Input", "returns a seat's input for this tick. ok is false if the seat is empty or absent.").
		Params(jen.Id("seat").Add(ecs("Seat"))).Params(jen.Id("v").Add(typ), jen.Id("ok").Bool()).Block(
		jen.Return(support("Input").Types(typ).Call(h.system(), jen.Id("seat"))))
	h.method("Inputs", "yields this tick's inputs by ascending seat.").Params().Add(seq2(ecs("Seat"), typ)).Block(
		jen.Return(support("Inputs").Types(typ).Call(h.system())))
}

func (h host) edges(name, doc string, typ jen.Code) {
	h.method(name, "returns the buttons that a seat "+doc).Params(jen.Id("seat").Add(ecs("Seat"))).Add(typ).Block(
		jen.Return(support(name).Types(typ).Call(h.system(), jen.Id("seat"))))
}

func (h host) systemChanges(s *desc.System) {
	for _, name := range s.Emit {
		h.emit(h.g.schema.Lookup(name).Record)
	}
	for _, name := range s.Spawn {
		h.spawn(h.g.schema.Lookup(name).Template)
	}
	for _, name := range s.Add {
		h.add(h.g.schema.Fragment(name))
	}
	for _, name := range s.Remove {
		h.remove(h.g.schema.Fragment(name))
	}
	if s.SpawnAny {
		h.spawnAny()
	}
	switch {
	case !s.Despawn:
	case h.parallel:
		h.method("Despawn", "ends e"+whenPartsAreDone).Params(entityParam()).Block(h.part().Dot("QueueDespawn").Call(jen.Id("e")))
	default:
		h.forward("Despawn", "ends e, and returns true only the first time. Its row stays until the system ends.", jen.Bool(), param{"e", ecs("Entity")})
		h.forward("DespawnBatch", "despawns every entity of q, and returns how many.", jen.Int(), param{"q", ecs("Selection")})
	}
}

func (h host) spawnAny() {
	id, template := param{"id", ecs("TemplateID")}, param{"t", pointerTo(ecs("Template"))}
	if h.parallel {
		h.method("Spawn", "makes an entity from a template"+whenPartsAreDone+" It reports whether the ID is known.").Params(jen.Id(id.name).Add(id.typ)).Bool().Block(
			jen.Return(h.part().Dot("QueueTemplate").Call(jen.Uint32().Call(jen.Id(id.name)))))
		return
	}
	h.forward("Spawn", "makes an entity from a template, or returns the zero Entity for an unknown ID.", ecs("Entity"), id)
	batch := func(single string, what param) {
		h.method(single+"Batch", "is "+single+" n times."+untilNextStep).Params(jen.Id(what.name).Add(what.typ), jen.Id("n").Int()).Add(handleSlice()).Block(
			jen.Return(support(single+"Batch").Call(h.system(), jen.Id(what.name), jen.Id("n"))))
	}
	batch("Spawn", id)
	h.forward("CopyTemplate", "copies a template into t, to change and pass to SpawnFrom. Keep t in a resource, so that its memory is reused.", jen.Bool(), template, id)
	h.forward("SpawnFrom", "makes an entity from a template that code may have changed.", ecs("Entity"), template)
	batch("SpawnFrom", template)
}

type param struct {
	name string
	typ  jen.Code
}

// forward emits a method that calls the one of the same name on ecs.World.
func (h host) forward(name, doc string, result jen.Code, params ...param) {
	var declared, args []jen.Code
	for _, p := range params {
		declared, args = append(declared, jen.Id(p.name).Add(p.typ)), append(args, jen.Id(p.name))
	}
	h.method(name, doc).Params(declared...).Add(result).Block(jen.Return(h.world().Dot("World").Dot(name).Call(args...)))
}
