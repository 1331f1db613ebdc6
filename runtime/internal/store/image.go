package store

import (
	"encoding/binary"
	"slices"

	"github.com/ecsgen/ecsgen/runtime/blit"
	"github.com/ecsgen/ecsgen/runtime/desc"
)

// An Image is a snapshot's state taken apart, for migrating and comparing it.
// Its lists follow the schema's, and its values are wire bytes, one whole value
// after another whatever the fragment's layout.
type Image struct {
	Tick, Seed      uint64
	TickRate, Slots int
	// Dead holds the next handles in order, and then the retired slots.
	Dead                Handles
	Tables              []TableImage
	Singletons, Buffers []Run
	Events              []QueueImage
	// Removals is by fragment, and then as Layout.Mourners.
	Removals [][]LogImage
}

// Handles are entities as wire bytes.
type Handles []byte

// Len returns their number.
func (h Handles) Len() int { return len(h) / 8 }

// At returns the i-th.
func (h Handles) At(i int) Entity { return EntityFromBits(binary.LittleEndian.Uint64(h[8*i:])) }

// A Run is Len values of one type.
type Run struct {
	Len  int
	Wire []byte
}

// A TableImage holds the entities that have one set of fragments, in row order.
type TableImage struct {
	Entities Handles
	// Origins is by row. Only ReadImage fills it in.
	Origins []Origin
	Parts   []PartImage
}

// A PartImage holds one fragment of every row of a table.
type PartImage struct {
	Record *desc.Record
	Values []byte
	// Off has a byte a row if the fragment is a toggle.
	Off []byte
	// Shadows is as Layout.Watchers.
	Shadows []ShadowImage
}

// A ShadowImage has a byte a row that is 1 once a system has seen the fragment,
// and for a Valued watcher the values that it saw.
type ShadowImage struct{ Seen, Values []byte }

// A QueueImage holds pending events. Presentation sees those from From to To.
type QueueImage struct {
	Run
	From, To int
	// Cursors is as Layout.Readers.
	Cursors []int
}

// A LogImage holds the removals that a system has yet to hear of.
type LogImage struct {
	Entities Handles
	Values   []byte
}

// A Watcher is a system with an added term, or if Valued a changed term.
type Watcher struct {
	System *desc.System
	Valued bool
}

// Watchers returns the systems that have a shadow of the fragment.
func (l *Layout) Watchers(fragment *desc.Record) []Watcher {
	var all []Watcher
	for _, w := range l.fragments[fragment.Index].watchers {
		all = append(all, Watcher{w.system, w.valued})
	}
	return all
}

// Mourners returns the systems that are told of the fragment's removal.
func (l *Layout) Mourners(fragment *desc.Record) []*desc.System {
	return l.fragments[fragment.Index].mourners
}

// Readers returns the systems that read the event.
func (l *Layout) Readers(event *desc.Record) []*desc.System { return l.readers[event.Index] }

// Key sorts tables as a world does, and is equal for equal sets of fragments.
func (t *TableImage) Key() string {
	indexes := make([]int, len(t.Parts))
	for i, p := range t.Parts {
		indexes[i] = p.Record.Index
	}
	return string(keyOf(indexes))
}

// Image returns a copy of the world's state.
func (w *World) Image() *Image {
	return w.layout.readImage(w.appendState(make([]byte, 0, w.minSnapshotSize())))
}

// ReadImage checks a snapshot as RestoreState does, and takes it apart. The image
// shares memory with the snapshot, and w is unchanged.
func (w *World) ReadImage(s Snapshot, budget int64) (*Image, error) {
	if err := w.validate(s, budget); err != nil {
		return nil, err
	}
	m := w.layout.readImage(s.State)
	for i := range m.Tables {
		t := &m.Tables[i]
		t.Origins = make([]Origin, t.Entities.Len())
		for row := range t.Origins {
			t.Origins[row] = w.spareSlots[t.Entities.At(row).index].origin()
		}
	}
	return m, nil
}

// Cut takes the first n rows off t and returns them.
func (t *TableImage) Cut(n int) TableImage {
	cut := func(b *[]byte, size int) []byte {
		head := (*b)[:min(size, len(*b))] // a column that the fragment lacks is empty
		*b = (*b)[len(head):]
		return head
	}
	values := func(b *[]byte, typ *desc.Type) []byte {
		if typ.MinWire == typ.MaxWire || len(*b) == 0 {
			return cut(b, n*typ.MinWire)
		}
		r := blit.NewReader(*b)
		for range n {
			typ.Next(&r)
		}
		return cut(b, len(*b)-r.Len())
	}
	head := TableImage{Entities: t.Entities[:8*n], Origins: t.Origins[:n], Parts: make([]PartImage, len(t.Parts))}
	t.Entities, t.Origins = t.Entities[8*n:], t.Origins[n:]
	for i := range t.Parts {
		p := &t.Parts[i]
		head.Parts[i] = PartImage{Record: p.Record, Values: values(&p.Values, p.Record.Type), Off: cut(&p.Off, n)}
		for k := range p.Shadows {
			s := &p.Shadows[k]
			head.Parts[i].Shadows = append(head.Parts[i].Shadows, ShadowImage{cut(&s.Seen, n), values(&s.Values, p.Record.Type)})
		}
	}
	return head
}

// readImage trusts state.
func (l *Layout) readImage(state []byte) *Image {
	r, s := blit.NewReader(state), l.schema
	count := func() int { return int(r.Uint32()) }
	run := func(t *desc.Type, n int) Run { return Run{n, l.codecs[t].take(&r, n)} }
	m := &Image{Tick: r.Uint64(), Seed: r.Uint64(), TickRate: count(), Slots: count()}
	m.Dead = r.Bytes(8 * count())
	m.Tables = make([]TableImage, count())
	for i := range m.Tables {
		t, indexes := &m.Tables[i], tableKey(r.Bytes(2*count())).indexes()
		t.Entities, t.Parts = r.Bytes(8*count()), make([]PartImage, len(indexes))
		for k, index := range indexes {
			t.Parts[k] = l.fragments[index].readPart(&r, t.Entities.Len())
		}
	}
	for _, d := range s.Singletons {
		m.Singletons = append(m.Singletons, run(d.Type, 1))
	}
	for _, d := range s.Buffers {
		m.Buffers = append(m.Buffers, run(d.Type, count()))
	}
	for _, d := range s.Events {
		q := QueueImage{Run: run(d.Type, count()), From: count(), To: count()}
		for range l.Readers(d) {
			q.Cursors = append(q.Cursors, count())
		}
		m.Events = append(m.Events, q)
	}
	m.Removals = make([][]LogImage, len(s.Fragments))
	for i, d := range s.Fragments {
		for range l.Mourners(d) {
			entities := Handles(r.Bytes(8 * count()))
			m.Removals[i] = append(m.Removals[i], LogImage{entities, run(d.Type, entities.Len()).Wire})
		}
	}
	return m
}

// take consumes n values and returns their bytes.
func (c *codec) take(r *blit.Reader, n int) []byte {
	rest := r.Rest()
	c.skip(r, n)
	return slices.Clip(rest[:len(rest)-r.Len()])
}

func (f *fragmentLayout) readPart(r *blit.Reader, rows int) PartImage {
	p := PartImage{Record: f.record, Values: f.readColumns(r, rows), Shadows: make([]ShadowImage, len(f.watchers))}
	if f.record.Toggle {
		p.Off = r.Bytes(rows)
	}
	for i, w := range f.watchers {
		if p.Shadows[i].Seen = r.Bytes(rows); w.valued {
			p.Shadows[i].Values = f.readColumns(r, rows)
		}
	}
	return p
}

// readColumns interleaves the value columns into whole values.
func (f *fragmentLayout) readColumns(r *blit.Reader, rows int) []byte {
	if len(f.cells) == 1 {
		return f.columns[0].take(r, rows)
	}
	columns, before := make([]blit.Reader, len(f.cells)), r.Len()
	for i := range columns {
		columns[i] = blit.NewReader(f.columns[i].take(r, rows))
	}
	values := make([]byte, 0, before-r.Len())
	for len(values) < cap(values) {
		for i := range columns {
			values = append(values, f.columns[i].typ.Next(&columns[i])...)
		}
	}
	return values
}

// Snapshot returns the image as w's RestoreState reads it. Its tables must be in key order,
// and its origins numbered as in w's catalog.
func (m *Image) Snapshot(w *World) Snapshot {
	s := Snapshot{Descriptor: w.layout.schema.Encoded, State: m.appendState(nil), templates: w.catalog.encoded}
	for _, t := range m.Tables {
		s.origins = appendRowOrigins(s.origins, len(t.Origins), func(row int) Origin { return t.Origins[row] })
	}
	return s
}

func (m *Image) appendState(b []byte) []byte {
	put := func(n int, wire []byte) { b = append(blit.AppendUint32(b, uint32(n)), wire...) }
	b = blit.AppendUint64(blit.AppendUint64(b, m.Tick), m.Seed)
	put(m.TickRate, nil)
	put(m.Slots, nil)
	put(m.Dead.Len(), m.Dead)
	put(len(m.Tables), nil)
	for _, t := range m.Tables {
		put(len(t.Parts), []byte(t.Key()))
		put(t.Entities.Len(), t.Entities)
		for _, p := range t.Parts {
			b = append(appendColumns(b, p.Record, p.Values), p.Off...)
			for _, s := range p.Shadows {
				b = appendColumns(append(b, s.Seen...), p.Record, s.Values)
			}
		}
	}
	for _, run := range m.Singletons {
		b = append(b, run.Wire...)
	}
	for _, run := range m.Buffers {
		put(run.Len, run.Wire)
	}
	for _, q := range m.Events {
		put(q.Len, q.Wire)
		for _, n := range append([]int{q.From, q.To}, q.Cursors...) {
			put(n, nil)
		}
	}
	for _, log := range slices.Concat(m.Removals...) {
		put(log.Entities.Len(), log.Entities)
		b = append(b, log.Values...)
	}
	return b
}

// appendColumns is the inverse of readColumns.
func appendColumns(b []byte, fragment *desc.Record, values []byte) []byte {
	if len(fragment.Columns) <= 1 {
		return append(b, values...)
	}
	columns := make([][]byte, len(fragment.Columns))
	for r := blit.NewReader(values); r.Len() > 0; {
		for i, c := range fragment.Columns {
			columns[i] = append(columns[i], c.Type.Next(&r)...)
		}
	}
	for _, column := range columns {
		b = append(b, column...)
	}
	return b
}
