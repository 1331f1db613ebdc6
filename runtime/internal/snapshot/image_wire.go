package snapshot

import (
	"encoding/binary"
	"slices"

	"github.com/ecsgen/ecsgen/runtime/blit"
	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/runtime/internal/store"
)

// readImage trusts state.
func readImage(l *store.Layout, state []byte) *Image {
	r, s := blit.NewReader(state), l.Schema()
	count := func() int { return int(r.Uint32()) }
	run := func(t *desc.Type, n int) Run { return Run{n, take(&r, t, n)} }
	m := &Image{Tick: r.Uint64(), Seed: r.Uint64(), TickRate: count(), Slots: count()}
	m.Dead = r.Bytes(8 * count())
	m.Tables = make([]TableImage, count())
	for i := range m.Tables {
		t, key := &m.Tables[i], r.Bytes(2*count())
		t.Entities, t.Parts = r.Bytes(8*count()), make([]PartImage, len(key)/2)
		for k := range t.Parts {
			fragment := s.Fragments[binary.BigEndian.Uint16(key[2*k:])]
			t.Parts[k] = readPart(&r, fragment, l.Watchers(fragment), t.Entities.Len())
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

// take consumes n values that are known to be valid, and returns their bytes.
func take(r *blit.Reader, t *desc.Type, n int) []byte {
	if t.MinWire == t.MaxWire {
		return slices.Clip(r.Bytes(n * t.MinWire))
	}
	rest := r.Rest()
	for range n {
		t.Next(r)
	}
	return slices.Clip(rest[:len(rest)-r.Len()])
}

func readPart(r *blit.Reader, fragment *desc.Record, watchers []store.Watcher, rows int) PartImage {
	p := PartImage{Record: fragment, Values: readColumns(r, fragment, rows), Shadows: make([]ShadowImage, len(watchers))}
	if fragment.Toggle {
		p.Off = r.Bytes(rows)
	}
	for i, w := range watchers {
		if p.Shadows[i].Seen = r.Bytes(rows); w.Valued {
			p.Shadows[i].Values = readColumns(r, fragment, rows)
		}
	}
	return p
}

// readColumns interleaves the value columns into whole values.
func readColumns(r *blit.Reader, fragment *desc.Record, rows int) []byte {
	if len(fragment.Columns) == 1 {
		return take(r, fragment.Columns[0].Type, rows)
	}
	columns, before := make([]blit.Reader, len(fragment.Columns)), r.Len()
	for i := range columns {
		columns[i] = blit.NewReader(take(r, fragment.Columns[i].Type, rows))
	}
	values := make([]byte, 0, before-r.Len())
	for len(values) < cap(values) {
		for i := range columns {
			values = append(values, fragment.Columns[i].Type.Next(&columns[i])...)
		}
	}
	return values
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
