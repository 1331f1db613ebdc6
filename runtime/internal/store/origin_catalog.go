package store

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/ecsgen/ecsgen/runtime/blit"
	"github.com/ecsgen/ecsgen/runtime/desc"
)

// A Catalog numbers the templates that a world's entities can come from. It never changes.
type Catalog struct {
	// Templates holds the schema's in its order, and then the data files' by name.
	Templates []Listing
	numbers   map[uint32]Origin // by ID
	// encoded lists those of the data files, as a snapshot does.
	encoded []byte
}

// A Listing is a template without its values.
type Listing struct {
	Name string
	// Fragments are in the schema's order.
	Fragments []*desc.Record
}

// Origin returns the number of the template with that ID, or 0.
func (c *Catalog) Origin(id uint32) Origin { return c.numbers[id] }

// Encoded returns the section of a snapshot that lists the data files' templates. Do not change it.
func (c *Catalog) Encoded() []byte { return c.encoded }

func (c *Catalog) add(l *Layout, name string, key tableKey) {
	t := Listing{Name: name}
	for _, i := range key.indexes() {
		t.Fragments = append(t.Fragments, l.schema.Fragments[i])
	}
	c.Templates = append(c.Templates, t)
	if n := len(c.Templates); n < int(severalOrigins) {
		c.numbers[desc.ID(name)] = Origin(n)
	}
}

// catalogOf lists the schema's templates and those of data files.
func (l *Layout) catalogOf(files map[uint32]*Template) *Catalog {
	c := &Catalog{numbers: map[uint32]Origin{}, encoded: blit.AppendUint32(nil, uint32(len(files)))}
	for _, t := range l.schema.Templates {
		c.add(l, t.Name, l.templates[desc.ID(t.Name)].shape.key)
	}
	for _, t := range slices.SortedFunc(maps.Values(files), func(a, b *Template) int { return strings.Compare(a.name, b.name) }) {
		c.add(l, t.name, t.shape.key)
		c.encoded = append(blit.AppendUint32(c.encoded, uint32(len(t.name))), t.name...)
		c.encoded = append(blit.AppendUint32(c.encoded, uint32(len(t.shape.parts))), t.shape.key...)
	}
	return c
}

// readCatalog checks a snapshot's list of templates. Version 1 has none, and gives the schema's alone.
func (l *Layout) readCatalog(encoded []byte) (*Catalog, error) {
	if encoded == nil {
		return l.catalog, nil
	}
	c := &Catalog{Templates: slices.Clone(l.catalog.Templates), numbers: maps.Clone(l.catalog.numbers), encoded: slices.Clone(encoded)}
	r := blit.NewReader(encoded)
	for range r.Count(8) {
		name := string(r.Bytes(r.Count(1)))
		key := tableKey(r.Bytes(2 * r.Count(2)))
		last := -1
		for _, i := range key.indexes() {
			if i <= last || i >= len(l.fragments) {
				r.Invalid("fragment in its place", uint64(i))
			}
			last = i
		}
		if r.Err() != nil {
			break
		}
		c.add(l, name, key)
	}
	if err := r.Finish(); err != nil {
		return nil, fmt.Errorf("%w: its list of templates: %w", ErrDamaged, err)
	}
	return c, nil
}

// Catalog returns the templates that the world's origins number.
func (w *World) Catalog() *Catalog { return w.catalog }

// AdoptCatalog gives an empty world without assets the templates that a snapshot lists.
func (w *World) AdoptCatalog(encoded []byte) error {
	c, err := w.layout.readCatalog(encoded)
	if err == nil {
		w.setCatalog(c)
	}
	return err
}

// setCatalog leaves the slots to its caller, who replaces the state too.
func (w *World) setCatalog(c *Catalog) {
	if w.catalog == c {
		return
	}
	w.catalog = c
	for _, a := range w.archetypes {
		a.origin = c.numbers[a.shape.template]
		for _, t := range [...]*table{a.direct.to, a.staged.to} {
			if t != nil {
				t.allowOrigins(only(a.origin))
			}
		}
	}
}
