package migrate

import (
	"slices"

	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/runtime/internal/snapshot"
	"github.com/ecsgen/ecsgen/runtime/internal/store"
)

// This file gives entities what their templates have gained. infer.go finds the template of
// an entity whose save does not name one.

// A lineage is an old template and what became of it.
type lineage struct {
	name string
	// had holds the old fragments that it had. It may also have had those in perhaps,
	// which only a template that the save does not list has.
	had, perhaps map[*desc.Record]bool
	// heir is nil if it was removed.
	heir *desc.Template
	// anonymous says that it stands for several templates which give the same.
	anonymous bool
	// gained holds the parts of heir that it lacked.
	gained []desc.Part
	// converters is by new fragment, and filled on demand.
	converters map[*desc.Record]converter
}

// A Chooser returns the ID of the new template that e came from, or 0 for none. The
// candidates are those that fit, sorted by name.
type Chooser func(e store.Entity, candidates []uint32) uint32

// An ancestry is what a migration knows of the old build's templates.
type ancestry struct {
	// listed is by old origin. The first stands for an unknown template, and gains nothing.
	listed []*lineage
	// unlisted holds the new templates that no listed one became.
	unlisted []*lineage
	// byHeir holds one lineage for each new template.
	byHeir map[*desc.Template]*lineage
	// added and removed hold the old fragments that old systems declare to add and to remove.
	added, removed map[*desc.Record]bool
	choose         Chooser
}

func (m *migration) traceTemplates(old *store.Catalog, choose Chooser) {
	m.ancestry = ancestry{
		listed: []*lineage{{}}, byHeir: map[*desc.Template]*lineage{}, choose: choose,
		added: map[*desc.Record]bool{}, removed: map[*desc.Record]bool{},
	}
	forebears := map[string]*desc.Record{} // the old fragment of each new name
	for i, s := range m.fragments {
		if s.to >= 0 {
			forebears[m.to.Fragments[s.to].Name] = m.from.Fragments[i]
		}
	}
	gainedByAny := map[string]bool{}
	for _, t := range old.Templates {
		l := &lineage{name: t.Name, had: map[*desc.Record]bool{}, heir: m.templates[desc.ID(t.Name)]}
		for _, r := range t.Fragments {
			l.had[r] = true
		}
		m.listed = append(m.listed, l)
		if l.heir == nil {
			continue
		}
		for _, part := range l.heir.Parts {
			if !l.had[forebears[part.Fragment]] {
				l.gained, gainedByAny[part.Fragment] = append(l.gained, part), true
			}
		}
		if m.byHeir[l.heir] == nil || l.name == l.heir.Name {
			m.byHeir[l.heir] = l
		}
	}
	// What an unlisted template had is a guess: what it has now, less the fragments that are new,
	// and perhaps less those that others gained, since it may start from one of them.
	for _, t := range slices.Concat(m.to.Templates, m.files.New) {
		if m.byHeir[t] != nil {
			continue
		}
		l := &lineage{name: t.Name, had: map[*desc.Record]bool{}, perhaps: map[*desc.Record]bool{}, heir: t}
		for _, part := range t.Parts {
			if r := forebears[part.Fragment]; r == nil || gainedByAny[part.Fragment] {
				l.gained, l.perhaps[r] = append(l.gained, part), true
			} else {
				l.had[r] = true
			}
		}
		m.unlisted, m.byHeir[t] = append(m.unlisted, l), l
	}
	for _, s := range m.from.Systems {
		for _, name := range s.Add {
			m.added[m.from.Fragment(name)] = true
		}
		for _, name := range s.Remove {
			m.removed[m.from.Fragment(name)] = true
		}
	}
}

// lineages returns that of each row of an old table.
func (m *migration) lineages(t *snapshot.TableImage) []*lineage {
	all, named := make([]*lineage, len(t.Origins)), []*lineage(nil)
	if slices.Contains(t.Origins, 0) {
		named = m.selfNamed(t)
	}
	verdicts := map[*lineage]*verdict{}
	for row, origin := range t.Origins {
		l := m.listed[origin]
		if l.heir != nil {
			all[row] = l
			continue
		}
		if origin == 0 && named != nil && named[row] != nil {
			l = named[row]
		}
		if verdicts[l] == nil {
			verdicts[l] = m.infer(t, l)
		}
		all[row] = m.decide(verdicts[l], t.Entities.At(row))
	}
	return all
}

// converterFor converts a fragment so that its new fields get the template's values.
func (m *migration) converterFor(l *lineage, old, now *desc.Record) converter {
	if convert := l.converters[now]; convert != nil {
		return convert
	}
	convert := m.fragments[old.Index].convert
	if l.heir == nil {
		return convert
	}
	i := slices.IndexFunc(l.heir.Parts, func(p desc.Part) bool { return p.Fragment == now.Name })
	if i >= 0 && len(l.heir.Parts[i].Value) > 0 && m.afford(now.Type.MaxWire, 16) {
		convert = m.converter(now.Name, plain(old.Type), place{now.Type, l.heir.Parts[i].Value})
	}
	if l.converters == nil {
		l.converters = map[*desc.Record]converter{}
	}
	l.converters[now] = convert
	return convert
}

func valueOf(part desc.Part, fragment *desc.Record) []byte {
	if len(part.Value) > 0 {
		return part.Value
	}
	return fragment.Type.AppendDefault(nil)
}
