package desc

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
)

// A footprint holds the names of the state that systems touch, and whether they write each.
type footprint map[string]bool

// allRelations stands in a footprint for the bookkeeping that all relations share. No declaration has this name.
const allRelations = "relations"

func (s *Schema) footprintOf(d *System) footprint {
	names := slices.Concat(d.Read, d.Write, d.LookupRead, d.LookupWrite, d.Emit, s.tested(d))
	written := slices.Concat(d.Write, d.LookupWrite, d.Emit)
	for _, q := range d.AllQueries() {
		on, off := q.Toggles(s)
		names, written = slices.Concat(names, q.Accessed(), q.Changed, on, off), append(written, q.Write...)
	}
	for _, n := range d.Near {
		names = append(names, n.To.Fragment)
	}
	f := footprint{}
	for _, name := range names {
		f[name] = false
	}
	for _, name := range written {
		f[name] = true
		if r := s.Fragment(name); r != nil && r.HasRelation() {
			f[allRelations] = true
		}
	}
	return f
}

func (f footprint) add(other footprint) {
	for name, writes := range other {
		f[name] = f[name] || writes
	}
}

// conflicts reports whether one of the two writes what the other touches.
func (f footprint) conflicts(other footprint) bool {
	for name, otherWrites := range other {
		if writes, touches := f[name]; touches && (writes || otherWrites) {
			return true
		}
	}
	return false
}

// tested returns the singletons that a system's condition may read: all whose own name is a word of it.
// A condition may spell MatchRules as matchRules or match_rules.
func (s *Schema) tested(d *System) (names []string) {
	if d.When == "" {
		return nil
	}
	words := strings.FieldsFunc(strings.ReplaceAll(d.When, "_", ""), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	for _, r := range s.Singletons {
		if slices.ContainsFunc(words, func(word string) bool { return strings.EqualFold(word, Local(r.Name)) }) {
			names = append(names, r.Name)
		}
	}
	return names
}

// restructures reports whether the system may spawn, despawn, add or remove.
func (s *System) restructures() bool {
	return s.SpawnAny || s.Despawn || len(s.Spawn)+len(s.Add)+len(s.Remove) > 0
}

func (s *System) phase() string { return cmp.Or(s.Phase, PhaseUpdate) }
