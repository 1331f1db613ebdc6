package schema

import (
	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/schema/source"
)

// declareEdges adds the records behind the edges of this module's input, if it has any.
func (b *builder) declareEdges() {
	m := b.Module
	if m.Input == nil {
		return
	}
	buttons, held := desc.EdgeRecords(m.Input)
	if held == nil {
		return
	}
	if b.edgesNameTaken(buttons) || b.edgesNameTaken(held) {
		for _, f := range m.Input.Fields {
			f.Edges = false
		}
		return
	}
	m.Structs, m.Singletons = append(m.Structs, buttons), append(m.Singletons, held)
	pos := b.Pos(m.Input)
	b.keys[buttons] = &source.Node{Pos: pos, Doc: desc.Local(buttons.Name) + " has the input's buttons with edges, as Pressed and Released return them."}
	b.keys[held] = &source.Node{Pos: pos, Doc: desc.Local(held.Name) + " has the buttons that each seat held in the last tick. Every step sets it."}
}

func (b *builder) edgesNameTaken(r *desc.Record) bool {
	it := b.byName[part{name: r.Name}]
	if it != nil {
		b.errs.Add(it.key.Pos, "an input with edges needs the name %s: rename this %s", desc.Local(r.Name), it.Class)
	}
	return it != nil
}
