package view

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/ecsgen/ecsgen/runtime/blit"
	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/runtime/ecs"
)

// A Node is a named value: Text, or else its Parts.
type Node struct {
	Name string `json:"name"`
	Type string `json:"type"`
	Text string `json:"text,omitempty"`
	// Link says that Text is a living entity, and Dead that it was one.
	Link bool `json:"link,omitempty"`
	Dead bool `json:"dead,omitempty"`
	// Toggle is "on" or "off" for a fragment that is one.
	Toggle string `json:"toggle,omitempty"`
	List   bool   `json:"list,omitempty"`
	Parts  []Node `json:"parts,omitempty"`
}

const (
	// A node takes about nodeSize bytes beside its strings. A page ends after pageBytes of
	// nodes, and one entity or value is cut off after maxBytes.
	nodeSize  = 128
	pageBytes = 1 << 20
	maxBytes  = 32 << 20
)

func (w *World) node(name string, t *desc.Type, wire []byte) Node {
	n, r := Node{Name: name, Type: w.short(t.String())}, blit.NewReader(wire)
	switch t.Kind {
	case desc.KindStruct:
		n.Parts = w.parts(len(t.Record.Fields), func(parts []Node, i int) []Node {
			f := t.Record.Fields[i]
			return append(parts, w.node(f.Name, f.Type, f.Type.Next(&r)))
		})
	case desc.KindArray, desc.KindList:
		n.List = t.Index == nil // named elements are shown as fields are
		n.Parts = w.parts(t.Elements(&r), func(parts []Node, i int) []Node {
			element := t.Elem.Next(&r)
			if unused(t, i, element) {
				return parts
			}
			return append(parts, w.node(t.ElementName(i), t.Elem, element))
		})
	case desc.KindEntity:
		e := ecs.EntityFromBits(t.Bits(&r))
		n.Text, n.Link = e.String(), w.world.Alive(e)
		n.Dead = !n.Link && !e.IsZero()
	default:
		n.Text = w.text(t, wire)
	}
	w.spent += nodeSize + len(n.Name) + len(n.Type) + len(n.Text)
	return n
}

func (w *World) parts(n int, appendPart func(parts []Node, i int) []Node) (parts []Node) {
	for i := range n {
		if w.spent > maxBytes {
			return append(parts, Node{Name: "…", Text: fmt.Sprintf("%d more, too many to show", n-i)})
		}
		parts = appendPart(parts, i)
	}
	return parts
}

// text spells a scalar or a string. Strings are quoted, with what cannot be printed escaped.
func (w *World) text(t *desc.Type, wire []byte) string {
	if r := blit.NewReader(wire); t.Kind == desc.KindTemplate {
		if name := w.store.TemplateName(r.Uint32()); name != "" {
			return w.short(name)
		}
	}
	return t.Format(wire)
}

// String returns the value in YAML's flow style, without its name.
func (n Node) String() string {
	var b strings.Builder
	n.write(&b)
	return b.String()
}

func (n Node) write(b *strings.Builder) {
	if n.Toggle != "" {
		b.WriteString("(" + n.Toggle + ") ")
	}
	if n.Text != "" {
		b.WriteString(n.Text)
		if n.Dead {
			b.WriteString(" (dead)")
		}
		return
	}
	brackets := "{}"
	if n.List {
		brackets = "[]"
	}
	b.WriteByte(brackets[0])
	for i, part := range n.Parts {
		if i > 0 {
			b.WriteString(", ")
		}
		if !n.List {
			b.WriteString(part.Name + ": ")
		}
		part.write(b)
	}
	b.WriteByte(brackets[1])
}

// An Entity has no Fragments unless it is Alive.
type Entity struct {
	ID        string `json:"id"`
	Alive     bool   `json:"alive"`
	Fragments []Node `json:"fragments"`
	// Template is the one that it was spawned from, if that is known.
	Template string `json:"template,omitempty"`
	// Compared has the fields that the search which found it tests.
	Compared []Node `json:"compared,omitempty"`
}

// Entity returns all the values of e.
func (w *World) Entity(e ecs.Entity) Entity {
	d := w.world.Dynamic()
	w.spent = 0
	entity := Entity{ID: e.String(), Alive: w.world.Alive(e), Template: w.short(w.store.TemplateName(w.store.TemplateOf(e)))}
	for r := range d.Fragments(e) {
		n := w.node(w.short(r.Name), r.Type, w.fragment(e, r))
		if r.Toggle {
			if n.Toggle = "off"; d.On(e, r) {
				n.Toggle = "on"
			}
		}
		entity.Fragments = append(entity.Fragments, n)
	}
	return entity
}

// ParseEntity reads a handle as "12v3", or an index as "12", which stands for its present owner.
func (w *World) ParseEntity(text string) (ecs.Entity, error) {
	before, after, whole := strings.Cut(text, "v")
	index, err := strconv.ParseUint(before, 10, 32)
	if err == nil && !whole {
		return w.store.EntityAt(uint32(index)), nil
	}
	generation, other := strconv.ParseUint(after, 10, 32)
	if err != nil || other != nil {
		return ecs.Entity{}, fmt.Errorf("%q is not an entity: give one as 12v3, or its index as 12", text)
	}
	return ecs.EntityFromBits(generation<<32 | index), nil
}

// Values is a page of a [Global].
type Values struct {
	Total  int    `json:"total"`
	Offset int    `json:"offset"`
	Items  []Node `json:"items"`
	// Named says that the items are an asset's entries.
	Named bool `json:"named,omitempty"`
}

// length counts the values of a global, without the gaps among an asset's entries.
func (w *World) length(name string) int {
	n := w.world.Dynamic().Len(name)
	if b := w.schema.Lookup(name).Buffer; b != nil && b.Entries != nil && n > 0 {
		return len(b.Entries.Index.Values)
	}
	return n
}

// Values returns up to limit values of a global.
func (w *World) Values(name string, offset, limit int) (*Values, error) {
	var t, entries *desc.Type
	switch d := w.schema.Lookup(name); d.Class {
	case desc.ClassSingleton, desc.ClassEvent:
		t = d.Record.Type
	case desc.ClassBuffer, desc.ClassAsset:
		t, entries = d.Buffer.Type, d.Buffer.Entries
	default:
		return nil, fmt.Errorf("%q is not a singleton, event, buffer or asset", name)
	}
	v := &Values{Total: w.length(name), Offset: offset, Named: entries != nil}
	for i, size := offset, 0; i < v.Total && len(v.Items) < limit && size < pageBytes; i++ {
		index, label := i, strconv.Itoa(i)
		if entries != nil {
			index, label = int(entries.Index.Number(i)), entries.Index.Values[i].Name
		}
		w.wire, w.spent = w.world.Dynamic().AppendValue(w.wire[:0], name, index), 0
		v.Items = append(v.Items, w.node(label, t, w.wire))
		size += w.spent
	}
	return v, nil
}
