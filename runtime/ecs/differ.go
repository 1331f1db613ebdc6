package ecs

import (
	"bytes"
	"fmt"
	"strconv"

	"github.com/ecsgen/ecsgen/runtime/blit"
	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/runtime/internal/snapshot"
	"github.com/ecsgen/ecsgen/runtime/internal/store"
)

const absent = "absent"

// A differ compares two images of one schema. Its methods take, as at, the
// Difference that they would report, without its values.
type differ struct {
	Differences
	limit int
	// keep is nil for all.
	keep  func(Difference) bool
	world *store.World
}

// omit reports whether a difference goes unnamed, and counts it if that is for lack of room.
func (d *differ) omit(at Difference) bool {
	if d.keep != nil && !d.keep(at) {
		return true
	}
	full := len(d.Entries) == d.limit
	if full {
		d.Omitted++
	}
	return full
}

func (d *differ) add(at Difference, a, b string) {
	if a != b && !d.omit(at) {
		at.A, at.B = a, b
		d.Entries = append(d.Entries, at)
	}
}

func (d *differ) number(at Difference, a, b int) { d.add(at, strconv.Itoa(a), strconv.Itoa(b)) }

func (d Difference) field(name string) Difference {
	d.Path += "." + name
	return d
}

func (d Difference) index(i int) Difference { return d.element(strconv.Itoa(i)) }

func (d Difference) element(name string) Difference {
	d.Path += "[" + name + "]"
	return d
}

func (d *differ) images(a, b *snapshot.Image) {
	l := d.world.Layout()
	s := l.Schema()
	d.add(Difference{Kind: DiffTick}, fmt.Sprint(a.Tick), fmt.Sprint(b.Tick))
	d.add(Difference{Kind: DiffSeed}, fmt.Sprint(a.Seed), fmt.Sprint(b.Seed))
	d.number(Difference{Kind: DiffTickRate}, a.TickRate, b.TickRate)
	for i, r := range s.Singletons {
		if !r.Unchecked {
			d.value(Difference{Kind: DiffSingleton, Name: r.Name}, r.Type, a.Singletons[i].Wire, b.Singletons[i].Wire)
		}
	}
	x, y := newCensus(a), newCensus(b)
	d.entities(x, y)
	for i, r := range s.Buffers {
		d.run(Difference{Kind: DiffBuffer, Name: r.Name}, r.Type, a.Buffers[i], b.Buffers[i])
	}
	for i, r := range s.Events {
		at, p, q := Difference{Kind: DiffEvent, Name: r.Name}, a.Events[i], b.Events[i]
		d.run(at, r.Type, p.Run, q.Run)
		d.add(at, fmt.Sprintf("shows [%d:%d]", p.From, p.To), fmt.Sprintf("shows [%d:%d]", q.From, q.To))
		for k, reader := range l.Readers(r) {
			at.System = reader.Name
			d.add(at, fmt.Sprint(p.Cursors[k], " read"), fmt.Sprint(q.Cursors[k], " read"))
		}
	}
	d.shadows(x, y)
	for i, r := range s.Fragments {
		for k, mourner := range l.Mourners(r) {
			d.removals(Difference{Kind: DiffRemoval, Name: r.Name, System: mourner.Name}, r.Type, a.Removals[i][k], b.Removals[i][k])
		}
	}
	d.rowOrder(x, y)
	d.freeList(a.Dead, b.Dead)
}

func (d *differ) value(at Difference, t *desc.Type, a, b []byte) {
	if bytes.Equal(a, b) {
		return
	}
	x, y := blit.NewReader(a), blit.NewReader(b)
	switch t.Kind {
	case desc.KindStruct:
		for _, f := range t.Record.Fields {
			if p, q := f.Type.Next(&x), f.Type.Next(&y); !bytes.Equal(p, q) {
				d.value(at.field(f.Name), f.Type, p, q)
			}
		}
	case desc.KindArray:
		for i := range t.Len {
			if p, q := t.Elem.Next(&x), t.Elem.Next(&y); !bytes.Equal(p, q) {
				d.value(at.element(t.ElementName(i)), t.Elem, p, q)
			}
		}
	case desc.KindList:
		m, n := t.Elements(&x), t.Elements(&y)
		d.run(at, t.Elem, snapshot.Run{Len: m, Wire: x.Rest()}, snapshot.Run{Len: n, Wire: y.Rest()})
	default:
		if d.omit(at) {
			return
		}
		p, q := d.format(t, a), d.format(t, b)
		if p == q { // as two NaNs are
			p, q = fmt.Sprintf("%s (%#x)", p, t.Bits(&x)), fmt.Sprintf("%s (%#x)", q, t.Bits(&y))
		}
		d.add(at, p, q)
	}
}

func (d *differ) format(t *desc.Type, wire []byte) string {
	if r := blit.NewReader(wire); t.Kind == desc.KindTemplate {
		if name := d.world.TemplateName(r.Uint32()); name != "" {
			return name
		}
	}
	return t.Format(wire)
}

func (d *differ) run(at Difference, t *desc.Type, a, b snapshot.Run) {
	x, y := blit.NewReader(a.Wire), blit.NewReader(b.Wire)
	if a.Len != b.Len {
		d.add(at, fmt.Sprint("length ", a.Len), fmt.Sprint("length ", b.Len))
	}
	if bytes.Equal(a.Wire, b.Wire) {
		return
	}
	for i := range max(a.Len, b.Len) {
		switch p, q := t.Next(&x), t.Next(&y); {
		case i < min(a.Len, b.Len):
			if !bytes.Equal(p, q) {
				d.value(at.index(i), t, p, q)
			}
		case d.omit(at.index(i)):
		case i < a.Len:
			d.add(at.index(i), d.format(t, p), absent)
		default:
			d.add(at.index(i), absent, d.format(t, q))
		}
	}
}

func (d *differ) removals(at Difference, t *desc.Type, a, b snapshot.LogImage) {
	m, n := a.Entities.Len(), b.Entities.Len()
	d.run(at, desc.Builtin("entity"), snapshot.Run{Len: m, Wire: a.Entities}, snapshot.Run{Len: n, Wire: b.Entities})
	x, y := blit.NewReader(a.Values), blit.NewReader(b.Values)
	for i := range min(m, n) {
		if p, q := t.Next(&x), t.Next(&y); a.Entities.At(i) == b.Entities.At(i) {
			at.Entity = a.Entities.At(i)
			d.value(at.index(i), t, p, q)
		}
	}
}

func (d *differ) freeList(a, b snapshot.Handles) {
	name := func(h snapshot.Handles, i int) string {
		if i == h.Len() {
			return absent
		}
		return fmt.Sprintf("%dv%d", h.At(i).Index(), h.At(i).Generation())
	}
	i := 0
	for i < min(a.Len(), b.Len()) && a.At(i) == b.At(i) {
		i++
	}
	d.add(Difference{Kind: DiffFreeList}.index(i), name(a, i), name(b, i))
}
