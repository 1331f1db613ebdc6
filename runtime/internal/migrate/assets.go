package migrate

import (
	"maps"
	"slices"

	"github.com/ecsgen/ecsgen/runtime/blit"
	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/runtime/internal/store"
)

// Assets returns the assets of an old build, which must be valid in from, as they are in
// the schema to, and what was lost. today holds the new build's own, which supply what the old
// ones lack, since its systems may need that. It fails only if the result could take more than budget bytes.
func Assets(from, to *desc.Schema, old, today store.AssetSource, budget int64) (store.AssetSource, []*Risk, error) {
	m := assetMigration{budget: budget, same: from.Fingerprint == to.Fingerprint}
	now := store.AssetSource{Data: map[string][]byte{}}
	maps.Copy(now.Data, today.Data)
	for _, t := range today.Templates {
		own := *t
		now.Templates = append(now.Templates, &own)
	}
	m.Plan = NewPlan(from, to, DataFiles{New: now.Templates})
	heirs := m.pairFiles(old.Templates, &now)
	m.Plan = NewPlan(from, to, DataFiles{New: now.Templates}) // for the IDs that values hold
	gained := m.gainedFragments()
	for i, t := range old.Templates {
		if heirs[i] != nil {
			heirs[i].Parts = m.moveParts(t.Parts, heirs[i].Parts, gained)
		}
	}
	for i, s := range m.steps(desc.ClassAsset, buffers(from.Assets), buffers(to.Assets)) {
		switch elements := old.Data[from.Assets[i].Name]; {
		case len(elements) == 0:
		case s.to < 0:
			m.lose(s.gone)
		case to.Assets[s.to].Entries != nil && !m.same:
			heir := to.Assets[s.to]
			now.Data[heir.Name] = m.moveEntries(elements, today.Data[heir.Name], from.Assets[i], heir)
		default:
			now.Data[to.Assets[s.to].Name] = m.moveElements(elements, s.convert, from.Assets[i].Type, to.Assets[s.to].Type)
		}
	}
	if m.budget < 0 {
		return now, nil, store.ErrTooLarge
	}
	return now, m.Losses(), nil
}

type assetMigration struct {
	*Plan
	// same says that the schema is unchanged. Names and values then stay, as the checksums need.
	same   bool
	budget int64
}

// afford counts a value twice: as wire bytes, and in memory.
func (m *assetMigration) afford(t *desc.Type) bool {
	m.budget -= int64(t.MaxWire + t.Size)
	return m.budget >= 0
}

// pairFiles returns the template of now that takes the values of each old one, or nil where the
// schema has that template. One without an heir is added to now, under its old name.
func (m *assetMigration) pairFiles(old []*desc.Template, now *store.AssetSource) []*desc.Template {
	taken := map[string]bool{}
	for _, t := range old {
		taken[t.Name] = true
	}
	heirs := make([]*desc.Template, len(old))
	for i, t := range old {
		heir := m.templates[desc.ID(t.Name)]
		if heir == nil || heir.Name != t.Name && (m.same || taken[heir.Name]) {
			heir = &desc.Template{Name: t.Name}
			now.Templates = append(now.Templates, heir)
		}
		taken[heir.Name] = true
		if m.to.Lookup(heir.Name).Class != desc.ClassTemplate {
			heirs[i] = heir
		}
	}
	return heirs
}

// gainedFragments names those that are new, or that a template of the schema has gained. A template
// of a data file gains these with the schema. Any other is an edit of the file, which a replay ignores.
func (m *assetMigration) gainedFragments() map[string]bool {
	gained := map[string]bool{}
	for _, r := range m.to.Fragments {
		gained[r.Name] = true
	}
	for _, s := range m.fragments {
		if s.to >= 0 {
			delete(gained, m.to.Fragments[s.to].Name)
		}
	}
	for _, t := range m.from.Templates {
		heir, had := m.templates[desc.ID(t.Name)], map[int]bool{}
		if heir == nil {
			continue
		}
		for _, part := range t.Parts {
			had[m.fragments[m.from.Fragment(part.Fragment).Index].to] = true
		}
		for _, part := range heir.Parts {
			if !had[m.to.Fragment(part.Fragment).Index] {
				gained[part.Fragment] = true
			}
		}
	}
	return gained
}

// moveParts takes new fields and gained fragments from today's parts of the template.
func (m *assetMigration) moveParts(old, today []desc.Part, gained map[string]bool) (now []desc.Part) {
	find := func(parts []desc.Part, fragment string) int {
		return slices.IndexFunc(parts, func(p desc.Part) bool { return p.Fragment == fragment })
	}
	for _, part := range old {
		from := m.from.Fragment(part.Fragment)
		s := m.fragments[from.Index]
		if s.to < 0 {
			m.lose(s.gone)
			continue
		}
		to := m.to.Fragments[s.to]
		if !m.afford(to.Type) {
			return nil
		}
		if part.Off && s.off != nil {
			m.lose(s.off)
		}
		if !m.same {
			if i := find(today, to.Name); i >= 0 {
				s.convert = m.converter(to.Name, plain(from.Type), place{to.Type, valueOf(today[i], to)})
			}
			part = desc.Part{Fragment: to.Name, Value: s.convert(nil, valueOf(part, from)), Off: part.Off && to.Toggle}
		}
		now = append(now, part)
	}
	for _, part := range today {
		if gained[part.Fragment] && find(now, part.Fragment) < 0 {
			now = append(now, part)
		}
	}
	return now
}

func (m *assetMigration) moveElements(old []byte, convert converter, from, to *desc.Type) (now []byte) {
	if m.same {
		convert = keep
	}
	for r := blit.NewReader(old); r.Len() > 0 && m.afford(to); {
		now = convert(now, from.Next(&r))
	}
	return now
}

// moveEntries keeps each element with its name. New entries and new fields come from today's.
func (m *assetMigration) moveEntries(old, today []byte, from, to *desc.Buffer) []byte {
	whole := from.Entries
	if whole == nil {
		whole = &desc.Type{Kind: desc.KindArray, Elem: from.Type}
		for r := blit.NewReader(old); r.Len() > 0 && m.afford(from.Type); whole.Len++ {
			from.Type.Next(&r)
		}
	}
	if !m.afford(to.Entries) {
		return nil
	}
	if len(today) == 0 {
		today = to.Entries.AppendDefault(nil)
	}
	return m.converter(to.Name, plain(whole), place{to.Entries, today})(nil, old)
}
