package migrate

import (
	"bytes"
	"cmp"
	"maps"
	"slices"

	"github.com/ecsgen/ecsgen/runtime/blit"
	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/runtime/internal/snapshot"
	"github.com/ecsgen/ecsgen/runtime/internal/store"
)

// A migration is one run of a plan.
type migration struct {
	*Plan
	before, after *store.Layout
	old, now      *snapshot.Image
	// catalog numbers the new world's templates.
	catalog *store.Catalog
	ancestry
	// budget is what the new values may still take. Once it is negative, none is made.
	budget int64
}

// Apply returns the state that old, read by the world from, has in the world to,
// which it leaves unchanged. Afterwards Losses tells what did not carry over.
// It fails only if the new values could take more than budget bytes. choose may be nil.
func (p *Plan) Apply(old *snapshot.Image, from, to *store.World, budget int64, choose Chooser) (*snapshot.Image, error) {
	m := migration{Plan: p, before: from.Layout(), after: to.Layout(), old: old, catalog: to.Catalog(), budget: budget}
	m.traceTemplates(from.Catalog(), choose)
	m.now = &snapshot.Image{Tick: old.Tick, Seed: old.Seed, TickRate: old.TickRate, Slots: old.Slots, Dead: old.Dead}
	m.moveTables()
	m.now.Singletons = m.moveRuns(p.singletons, old.Singletons, records(p.from.Singletons), records(p.to.Singletons), func(int) int { return 1 })
	m.now.Buffers = m.moveRuns(p.buffers, old.Buffers, buffers(p.from.Buffers), buffers(p.to.Buffers), func(i int) int { return to.BufferLength(p.to.Buffers[i]) })
	m.moveEvents()
	m.moveRemovals()
	if m.budget < 0 {
		return nil, store.ErrTooLarge
	}
	p.enforce(m.now)
	return m.now, nil
}

func (m *migration) afford(n, size int) bool {
	if m.budget >= 0 {
		m.budget -= int64(n) * int64(max(size, 1))
	}
	return m.budget >= 0
}

func (m *migration) convertRun(dst []byte, convert converter, from, to *desc.Type, run snapshot.Run) []byte {
	if !m.afford(run.Len, to.MaxWire) {
		return dst
	}
	dst = slices.Grow(dst, run.Len*to.MinWire)
	r := blit.NewReader(run.Wire)
	for range run.Len {
		dst = convert(dst, from.Next(&r))
	}
	return dst
}

// moveTables moves rows in their old order, also where tables merge or split.
func (m *migration) moveTables() {
	tables := map[string]*snapshot.TableImage{}
	for _, old := range m.old.Tables {
		for _, part := range old.Parts {
			if s := m.fragments[part.Record.Index]; s.to < 0 {
				s.gone.Count += old.Entities.Len()
			}
		}
		routes := map[*lineage]*route{}
		for lineages := m.lineages(&old); len(lineages) > 0 && m.budget >= 0; {
			l, n := lineages[0], 1
			for n < len(lineages) && lineages[n] == l {
				n++
			}
			if routes[l] == nil {
				routes[l] = m.route(&old, l)
				routes[l].table = tableFor(tables, m.after, routes[l].parts)
			}
			m.moveRows(routes[l], old.Cut(n))
			lineages = lineages[n:]
		}
	}
	for _, key := range slices.Sorted(maps.Keys(tables)) {
		m.now.Tables = append(m.now.Tables, *tables[key])
	}
}

// A route takes the rows of one old table and one lineage to their new table.
type route struct {
	origin store.Origin
	// parts are in the new schema's order.
	parts []routePart
	table *snapshot.TableImage
}

// A routePart fills one fragment: from the old table's part at that place, or if that is -1, from the template.
type routePart struct {
	record  *desc.Record
	from    int
	convert converter
	gained  desc.Part
}

func (m *migration) route(old *snapshot.TableImage, l *lineage) *route {
	r, has := &route{}, map[*desc.Record]bool{}
	if l.heir != nil && !l.anonymous {
		r.origin = m.catalog.Origin(desc.ID(l.heir.Name))
	}
	for i, part := range old.Parts {
		if s := m.fragments[part.Record.Index]; s.to >= 0 {
			now := m.to.Fragments[s.to]
			r.parts, has[now] = append(r.parts, routePart{record: now, from: i, convert: m.converterFor(l, part.Record, now)}), true
		}
	}
	for _, part := range l.gained {
		if now := m.to.Fragment(part.Fragment); !has[now] {
			r.parts = append(r.parts, routePart{record: now, from: -1, gained: part})
		}
	}
	slices.SortFunc(r.parts, func(a, b routePart) int { return cmp.Compare(a.record.Index, b.record.Index) })
	m.afford(len(r.parts)+1, 128)
	return r
}

func tableFor(tables map[string]*snapshot.TableImage, layout *store.Layout, parts []routePart) *snapshot.TableImage {
	t := &snapshot.TableImage{}
	for _, p := range parts {
		t.Parts = append(t.Parts, snapshot.PartImage{Record: p.record, Shadows: make([]snapshot.ShadowImage, len(layout.Watchers(p.record)))})
	}
	key := t.Key()
	tables[key] = cmp.Or(tables[key], t)
	return tables[key]
}

func (m *migration) moveRows(r *route, old snapshot.TableImage) {
	t, rows := r.table, old.Entities.Len()
	t.Entities = append(t.Entities, old.Entities...)
	for range rows {
		t.Origins = append(t.Origins, r.origin)
	}
	for i, p := range r.parts {
		if p.from >= 0 {
			m.movePart(&t.Parts[i], old.Parts[p.from], p.convert, rows)
		} else {
			m.gainPart(&t.Parts[i], p.gained, rows)
		}
	}
}

// gainPart fills rows as a spawn would, so systems see the fragment as added.
func (m *migration) gainPart(now *snapshot.PartImage, part desc.Part, rows int) {
	typ, watchers := now.Record.Type, m.after.Watchers(now.Record)
	if !m.afford(rows, (1+len(watchers))*(1+typ.MaxWire)) {
		return
	}
	now.Values = append(now.Values, bytes.Repeat(valueOf(part, now.Record), rows)...)
	if now.Record.Toggle {
		now.Off = append(now.Off, bytes.Repeat(blit.AppendBool(nil, part.Off), rows)...)
	}
	for i, w := range watchers {
		shadow := &now.Shadows[i]
		shadow.Seen = append(shadow.Seen, make([]byte, rows)...)
		if w.Valued {
			shadow.Values = append(shadow.Values, make([]byte, rows*typ.MinWire)...)
		}
	}
}

func (m *migration) movePart(now *snapshot.PartImage, old snapshot.PartImage, convert converter, rows int) {
	s, start := m.fragments[old.Record.Index], len(now.Values)
	now.Values = m.convertRun(now.Values, convert, old.Record.Type, now.Record.Type, snapshot.Run{Len: rows, Wire: old.Values})
	switch {
	case s.off != nil:
		s.off.Count += bytes.Count(old.Off, []byte{1})
	case old.Record.Toggle:
		now.Off = append(now.Off, old.Off...)
	case now.Record.Toggle:
		now.Off = append(now.Off, make([]byte, rows)...)
	}
	watchers := m.before.Watchers(old.Record)
	for i, w := range m.after.Watchers(now.Record) {
		size := 1
		if w.Valued {
			size += now.Record.Type.MaxWire
		}
		if !m.afford(rows, size) {
			return
		}
		shadow, valued := snapshot.ShadowImage{Seen: make([]byte, rows)}, false
		if k := slices.IndexFunc(watchers, func(old store.Watcher) bool { return m.heirs[old.System] == w.System }); k >= 0 {
			shadow, valued = old.Shadows[k], watchers[k].Valued
		}
		heir := &now.Shadows[i]
		switch heir.Seen = append(heir.Seen, shadow.Seen...); {
		case w.Valued && valued:
			heir.Values = m.appendShadow(heir.Values, shadow, convert, old.Record.Type, now.Record.Type)
		case w.Valued: // what the system has seen counts as unchanged
			shadow.Values = now.Values[start:]
			heir.Values = m.appendShadow(heir.Values, shadow, keep, now.Record.Type, now.Record.Type)
		}
	}
}

// appendShadow leaves unseen rows all zero, as a spawn does.
func (m *migration) appendShadow(dst []byte, shadow snapshot.ShadowImage, convert converter, from, to *desc.Type) []byte {
	m.muted = true
	r := blit.NewReader(shadow.Values)
	for _, seen := range shadow.Seen {
		if value := from.Next(&r); seen == 1 {
			dst = convert(dst, value)
		} else {
			dst = append(dst, make([]byte, to.MinWire)...)
		}
	}
	m.muted = false
	return dst
}

// moveRuns moves singletons or buffers. The i-th, if new, gets length(i) defaults.
func (m *migration) moveRuns(steps []step, old []snapshot.Run, from, to []member, length func(i int) int) []snapshot.Run {
	now, moved := make([]snapshot.Run, len(to)), make([]bool, len(to))
	for i, s := range steps {
		if s.to >= 0 {
			now[s.to], moved[s.to] = snapshot.Run{Len: old[i].Len, Wire: m.convertRun(nil, s.convert, from[i].typ, to[s.to].typ, old[i])}, true
			continue
		}
		initial := from[i].typ.AppendDefault(nil)
		for r := blit.NewReader(old[i].Wire); r.Len() > 0; {
			if !bytes.Equal(from[i].typ.Next(&r), initial) {
				m.lose(s.gone)
			}
		}
	}
	for i, d := range to {
		if n := length(i); !moved[i] && m.afford(n, d.typ.MaxWire) {
			now[i] = snapshot.Run{Len: n, Wire: bytes.Repeat(d.typ.AppendDefault(nil), n)}
		}
	}
	return now
}

// forebear returns the place among the old systems of the one that became s, or -1.
func (m *migration) forebear(old []*desc.System, s *desc.System) int {
	return slices.IndexFunc(old, func(o *desc.System) bool { return m.heirs[o] == s })
}

// moveEvents starts a new reader after the events of finished steps.
func (m *migration) moveEvents() {
	m.now.Events = make([]snapshot.QueueImage, len(m.to.Events))
	for i, r := range m.to.Events {
		m.now.Events[i].Cursors = make([]int, len(m.after.Readers(r)))
	}
	for i, s := range m.events {
		old, from := m.old.Events[i], m.from.Events[i]
		if s.to < 0 {
			s.gone.Count += old.Len - slices.Min(append([]int{old.From}, old.Cursors...))
			continue
		}
		q, to := &m.now.Events[s.to], m.to.Events[s.to]
		q.Len, q.Wire, q.From, q.To = old.Len, m.convertRun(nil, s.convert, from.Type, to.Type, old.Run), old.From, old.To
		for k, reader := range m.after.Readers(to) {
			q.Cursors[k] = old.To
			if at := m.forebear(m.before.Readers(from), reader); at >= 0 {
				q.Cursors[k] = old.Cursors[at]
			}
		}
	}
}

// moveRemovals drops the log of a system that no longer asks for it.
func (m *migration) moveRemovals() {
	m.now.Removals = make([][]snapshot.LogImage, len(m.to.Fragments))
	for i, r := range m.to.Fragments {
		m.now.Removals[i] = make([]snapshot.LogImage, len(m.after.Mourners(r)))
	}
	for i, s := range m.fragments {
		if s.to < 0 {
			continue
		}
		from, to := m.from.Fragments[i], m.to.Fragments[s.to]
		for k, mourner := range m.after.Mourners(to) {
			if at := m.forebear(m.before.Mourners(from), mourner); at >= 0 {
				log := m.old.Removals[i][at]
				log.Values = m.convertRun(nil, s.convert, from.Type, to.Type, snapshot.Run{Len: log.Entities.Len(), Wire: log.Values})
				m.now.Removals[s.to][k] = log
			}
		}
	}
}
