package migrate

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/ecsgen/ecsgen/runtime/blit"
	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/runtime/internal/snapshot"
	"github.com/ecsgen/ecsgen/runtime/internal/store"
)

// A verdict says what becomes of a table's entities that have no known template in the new build.
type verdict struct {
	// settled is nil if they could have come from templates that now give different things.
	settled    *lineage
	candidates []uint32
	risk       *Risk
}

// selfNamed returns, by row, the template that a field with `default: self` names. It is nil
// if the table has no such field.
func (m *migration) selfNamed(t *snapshot.TableImage) []*lineage {
	for _, part := range t.Parts {
		self := slices.IndexFunc(part.Record.Fields, func(f *desc.Field) bool { return f.Self })
		if self < 0 {
			continue
		}
		named, values := make([]*lineage, t.Entities.Len()), blit.NewReader(part.Values)
		for row := range named {
			for i, f := range part.Record.Fields {
				wire := f.Type.Next(&values)
				if i != self {
					continue
				}
				// The game may have set the field to a template of another kind.
				if l := m.byHeir[m.templates[uint32(bitsOf(f.Type, wire))]]; l != nil && (l.had[part.Record] || l.perhaps[part.Record]) {
					named[row] = l
				}
			}
		}
		return named
	}
	return nil
}

// infer judges the rows of t of which only hint is known: nothing, a template that was removed,
// or one that a field names.
func (m *migration) infer(t *snapshot.TableImage, hint *lineage) *verdict {
	unknown := m.listed[0]
	has := map[*desc.Record]bool{}
	for _, part := range t.Parts {
		has[part.Record] = true
	}
	removed := hint.heir == nil && hint != unknown
	candidates, likely := []*lineage{hint}, true
	switch {
	case removed: // it may only have been renamed, or have started from one that has gained something
		candidates, _ = m.nearest(has, slices.Concat(m.listed, m.unlisted), hint)
		likely = false
	case hint == unknown && m.files.Unlisted:
		inFiles := slices.DeleteFunc(slices.Clone(m.unlisted), func(l *lineage) bool { return m.to.Lookup(l.name).Template != nil })
		candidates, likely = m.nearest(has, slices.Concat(m.listed, inFiles), nil)
	case hint == unknown:
		candidates, likely = m.nearest(has, m.listed, nil)
	}
	if len(candidates) == 0 {
		return &verdict{settled: unknown}
	}
	outcomes, safest := map[string]bool{}, candidates[0]
	for _, l := range candidates {
		outcome, static := m.outcome(t, l)
		outcomes[outcome] = true
		if !static {
			safest = l
		}
		for r := range l.perhaps {
			likely = likely && (has[r] || !m.removed[r]) // else it may have had r, and lost it to the game
		}
	}
	if !likely {
		outcome, _ := m.outcome(t, unknown)
		outcomes[outcome] = true
	}
	switch {
	case len(outcomes) > 1:
		return m.doubt(t, candidates, hint)
	case !likely:
		return &verdict{settled: unknown}
	case len(candidates) == 1:
		return &verdict{settled: candidates[0]}
	}
	// They all give the same this time. The next patch may tell them apart, so the origin stays unknown.
	anyOne := *safest
	anyOne.anonymous = true
	return &verdict{settled: &anyOne}
}

// nearest returns the templates from which the fewest changes that no system declares lead to an
// entity with these fragments. They are not likely if such changes must both add and remove.
func (m *migration) nearest(has map[*desc.Record]bool, all []*lineage, except *lineage) (nearest []*lineage, likely bool) {
	least := math.MaxInt
	for _, l := range all {
		if l == m.listed[0] || l == except || !m.afford(len(has)+len(l.had), 1) {
			continue
		}
		shared, extra, missing := 0, 0, 0
		for r := range has {
			if l.had[r] || l.perhaps[r] {
				shared++
			} else if !m.added[r] {
				extra++
			}
		}
		for r := range l.had {
			if !has[r] && !m.removed[r] {
				missing++
			}
		}
		switch distance := extra + missing; {
		case shared == 0 && distance > 0 || distance > least:
		case distance < least:
			least, nearest, likely = distance, []*lineage{l}, extra == 0 || missing == 0
		default:
			nearest, likely = append(nearest, l), likely || extra == 0 || missing == 0
		}
	}
	return nearest, likely
}

// staticTag came to the built-in Wall after format 1, through no change of a game's. It puts nothing in doubt, since
// a collider without it behaves as it did when it was saved.
const staticTag = "collision.Static"

// outcome is equal for two lineages that make the same of a table's rows, but for whether they gain staticTag.
func (m *migration) outcome(t *snapshot.TableImage, l *lineage) (outcome string, static bool) {
	m.muted = true
	var b []byte
	for _, p := range m.route(t, l).parts {
		if p.from < 0 && p.record.Name == staticTag {
			static = true
			continue
		}
		if b = blit.AppendUint32(b, uint32(p.record.Index)); p.from >= 0 {
			b = p.convert(b, t.Parts[p.from].Record.Type.AppendDefault(nil))
		} else {
			b = blit.AppendBool(append(b, valueOf(p.gained, p.record)...), p.gained.Off)
		}
	}
	m.muted = false
	m.afford(len(b), 1)
	return string(b), static
}

// doubt names the risk of a table whose entities may come from any of the candidates.
func (m *migration) doubt(t *snapshot.TableImage, candidates []*lineage, hint *lineage) *verdict {
	var names, heirs, fragments []string
	for _, l := range candidates {
		if l.heir == nil {
			names = append(names, l.name)
		} else {
			names, heirs = append(names, l.heir.Name), append(heirs, l.heir.Name)
		}
	}
	slices.Sort(names)
	slices.Sort(heirs)
	v := &verdict{}
	for _, name := range slices.Compact(heirs) {
		v.candidates = append(v.candidates, desc.ID(name))
	}
	const shown = 8
	either := strings.Join(names[:min(len(names), shown)], " or ")
	if len(names) > shown {
		either += fmt.Sprintf(" or %d more", len(names)-shown)
	}
	if hint.heir == nil && hint != m.listed[0] {
		v.risk = m.risk(hint.name, "the template was removed, so its entities would lack what "+either+" has gained")
	} else {
		for _, part := range t.Parts {
			fragments = append(fragments, part.Record.Name)
		}
		v.risk = m.risk(names[0], fmt.Sprintf("the save does not say whether its entities of {%s} came from %s, and so what they gain", strings.Join(fragments, ", "), either))
		v.risk.Ambiguous = true
	}
	v.risk.stray = true
	return v
}

// decide asks the caller about an entity that is in doubt. If nobody decides, it gains nothing, which is a loss.
func (m *migration) decide(v *verdict, e store.Entity) *lineage {
	if v.settled != nil {
		return v.settled
	}
	if m.choose == nil {
		m.lose(v.risk)
		return m.listed[0]
	}
	id := m.choose(e, v.candidates)
	l := m.byHeir[m.templates[id]]
	switch {
	case id == 0:
		return m.listed[0]
	case l == nil:
		panic(fmt.Sprintf("ecs: ChooseTemplate returned %#08x, which is no template of this world: return a candidate, or 0 for none", id))
	}
	return l
}
