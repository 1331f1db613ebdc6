package ecs

import (
	"slices"
	"strings"

	"github.com/ecsgen/ecsgen/runtime/blit"
	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/runtime/internal/snapshot"
	"github.com/ecsgen/ecsgen/runtime/internal/store"
)

// A census finds the entities of an image by index, for a diff.
type census struct {
	tables []*censusTable
	slots  []resident
}

type censusTable struct {
	snapshot.TableImage
	key string
	// rows caches where the values start in columns whose values vary in size.
	rows map[*byte][][]byte
}

// A resident is a living entity and its place, or zero.
type resident struct {
	entity Entity
	table  *censusTable
	row    int
}

func newCensus(m *snapshot.Image) *census {
	c := &census{slots: make([]resident, m.Slots)}
	for _, image := range m.Tables {
		t := &censusTable{image, image.Key(), map[*byte][][]byte{}}
		c.tables = append(c.tables, t)
		for row := range t.Entities.Len() {
			c.slots[t.Entities.At(row).Index()] = resident{t.Entities.At(row), t, row}
		}
	}
	return c
}

func (c *census) at(index int) resident {
	if index >= len(c.slots) {
		return resident{}
	}
	return c.slots[index]
}

// value returns the resident's value among those of its table.
func (r resident) value(t *desc.Type, values []byte) []byte {
	if t.MinWire == t.MaxWire {
		return values[r.row*t.MinWire:][:t.MinWire]
	}
	rows := r.table.rows[&values[0]]
	if rows == nil {
		for rest := blit.NewReader(values); rest.Len() > 0; {
			rows = append(rows, t.Next(&rest))
		}
		r.table.rows[&values[0]] = rows
	}
	return rows[r.row]
}

func (t *censusTable) name() string {
	names := make([]string, len(t.Parts))
	for i, p := range t.Parts {
		names[i] = p.Record.Name
	}
	return "{" + strings.Join(names, ", ") + "}"
}

// parts calls visit for each fragment that either resident has, with nil for one that lacks it.
func parts(a, b resident, visit func(x, y *snapshot.PartImage)) {
	for x, y := a.table.Parts, b.table.Parts; len(x)+len(y) > 0; {
		switch {
		case len(y) == 0 || len(x) > 0 && x[0].Record.Index < y[0].Record.Index:
			visit(&x[0], nil)
			x = x[1:]
		case len(x) == 0 || y[0].Record.Index < x[0].Record.Index:
			visit(nil, &y[0])
			y = y[1:]
		default:
			visit(&x[0], &y[0])
			x, y = x[1:], y[1:]
		}
	}
}

func (d *differ) entities(x, y *census) {
	for i := range max(len(x.slots), len(y.slots)) {
		a, b := x.at(i), y.at(i)
		if a.entity == b.entity && a.table != nil {
			d.fragments(a, b)
			continue
		}
		if at := (Difference{Kind: DiffEntity, Entity: a.entity}); a.table != nil && !d.omit(at) {
			d.add(at, a.table.name(), absent)
		}
		if at := (Difference{Kind: DiffEntity, Entity: b.entity}); b.table != nil && !d.omit(at) {
			d.add(at, absent, b.table.name())
		}
	}
}

func (d *differ) fragments(a, b resident) {
	parts(a, b, func(x, y *snapshot.PartImage) {
		at := Difference{Kind: DiffFragment, Entity: a.entity}
		switch {
		case y == nil:
			at.Name = x.Record.Name
			d.add(at, x.Record.Type.Format(a.value(x.Record.Type, x.Values)), absent)
		case x == nil:
			at.Name = y.Record.Name
			d.add(at, absent, y.Record.Type.Format(b.value(y.Record.Type, y.Values)))
		default:
			t := x.Record.Type
			at.Name = x.Record.Name
			d.value(at, t, a.value(t, x.Values), b.value(t, y.Values))
			if states := [...]string{"on", "off"}; x.Record.Toggle {
				at.Kind = DiffToggle
				d.add(at, states[x.Off[a.row]], states[y.Off[b.row]])
			}
		}
	})
}

func (d *differ) shadows(x, y *census) {
	l := d.world.Layout()
	watchers := make([][]store.Watcher, len(l.Schema().Fragments))
	for i, r := range l.Schema().Fragments {
		watchers[i] = l.Watchers(r)
	}
	states := [...]string{"unseen", "seen"}
	for i, a := range x.slots {
		b := y.at(i)
		if a.table == nil || a.entity != b.entity {
			continue
		}
		parts(a, b, func(p, q *snapshot.PartImage) {
			if p == nil || q == nil {
				return
			}
			for k, w := range watchers[p.Record.Index] {
				at := Difference{Kind: DiffShadow, Entity: a.entity, Name: p.Record.Name, System: w.System.Name}
				d.add(at, states[p.Shadows[k].Seen[a.row]], states[q.Shadows[k].Seen[b.row]])
				if t := p.Record.Type; w.Valued {
					d.value(at, t, a.value(t, p.Shadows[k].Values), b.value(t, q.Shadows[k].Values))
				}
			}
		})
	}
}

// rowOrder leaves out entities that are not in the same table of both worlds, which are reported already.
func (d *differ) rowOrder(x, y *census) {
	for _, t := range x.tables {
		var shared []resident // as y has them, in the order of x
		for row := range t.Entities.Len() {
			e := t.Entities.At(row)
			if b := y.at(int(e.Index())); b.entity == e && b.table.key == t.key {
				shared = append(shared, b)
			}
		}
		other := slices.SortedFunc(slices.Values(shared), func(a, b resident) int { return a.row - b.row })
		for i, r := range shared {
			if r != other[i] {
				at := Difference{Kind: DiffRowOrder, Name: t.name()}.index(x.slots[r.entity.Index()].row)
				d.add(at, r.entity.String(), other[i].entity.String())
				break
			}
		}
	}
}
