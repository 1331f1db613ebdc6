package gen

import (
	"github.com/dave/jennifer/jen"

	"github.com/ecsgen/ecsgen/runtime/desc"
)

func (g *generator) emitArchetypes() {
	f := g.newFile("archetypes")
	for _, t := range g.module.Templates {
		name, kind := desc.Local(t.Name), "template"
		doc := name + "Template is the ID of " + t.Name + "."
		if t.Archetype {
			kind = "archetype"
		} else if own := g.model.Doc(t); own != "" {
			doc += "\n\n" + own
		}
		o := g.originOf(t, kind, t.Name)
		f.open(doc).Const().Id(g.claim("", name+"Template", o)).Add(ecs("TemplateID")).Op("=").Add(id(t.Name))
		if t.Archetype {
			f.archetype(o, t)
			f.worldHost(o).spawn(t)
		}
	}
}

// archetype emits the struct that the runtime reads by offset: each fragment
// with fields, in order, and a bool after each toggle.
func (f *file) archetype(o origin, t *desc.Template) {
	g, name := f.g, desc.Local(t.Name)
	var names []string
	for _, p := range t.Parts {
		names = append(names, p.Fragment)
	}
	var fields, defaults []jen.Code
	for _, p := range t.Parts {
		r, field := g.schema.Fragment(p.Fragment), g.shortName(p.Fragment, names)
		if len(r.Fields) > 0 {
			wire := p.Value
			if len(wire) == 0 {
				wire = r.Type.AppendDefault(nil)
			}
			fields = append(fields, jen.Id(g.claim(name, field, o)).Add(f.goType(r.Type)))
			defaults = append(defaults, f.assignments(selector("v").dot(field), r.Type, wire)...)
		}
		if r.Toggle {
			fields = append(fields, jen.Id(g.claim(name, field+"Off", o)).Bool())
		}
		if p.Off {
			defaults = append(defaults, jen.Id("v").Dot(field+"Off").Op("=").True())
		}
	}
	f.typeDecl(o, name, g.docOf(t, name, "is an archetype: the values of a new entity.")).Struct(fields...)
	f.defaultFunc(o, name, defaults)
}

const untilNextStep = " The slice is valid until the next step begins."

func handleSlice() *jen.Statement { return jen.Index().Add(ecs("Entity")) }

func (h host) spawn(t *desc.Template) {
	name, value := "Spawn"+h.name(t.Name), jen.Id("v").Add(h.named(t.Name))
	archetype := h.handle(t.Name, "Archetype", pointerTo(support("Archetype")), jen.Id("b").Dot("Archetype").Call(jen.Lit(t.Name)))
	if h.parallel {
		h.method(name, "makes an entity"+whenPartsAreDone).Params(value).Block(h.part().Dot("QueueSpawn").Call(archetype(), addressOf("v")))
		return
	}
	h.method(name, "makes an entity. Inside a loop its handle takes writes at once, and queries see it when the loop ends.").
		Params(value).Add(ecs("Entity")).Block(jen.Return(archetype().Dot("Spawn").Call(addressOf("v"))))
	count := jen.Id("n").Int()
	if h.system != nil {
		h.method(name+"Batch", "makes n equal entities."+untilNextStep).Params(value, count).Add(handleSlice()).Block(
			jen.Return(archetype().Dot("SpawnBatchInStep").Call(jen.Id("n"), addressOf("v"))))
		return
	}
	h.method(name+"Batch", "makes n equal entities. The slice is the caller's. For up to 4,096 handles it allocates only if the caller keeps it.").
		Params(value, count).Add(handleSlice()).Block(jen.Return(archetype().Dot("SpawnBatch").Call(jen.Id("n"), addressOf("v"))))
	h.method(name+"BatchInto", "is "+name+"Batch into dst, which is nil or has a length of at least n.").
		Params(jen.Id("dst").Add(handleSlice()), value, count).Block(archetype().Dot("SpawnBatchInto").Call(jen.Id("dst"), jen.Id("n"), addressOf("v")))
}
