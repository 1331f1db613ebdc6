package migrate

import (
	"strings"

	"github.com/ecsgen/ecsgen/runtime/desc"
)

// Additions holds the qualified names of the fields, declarations and systems that a schema has
// gained. An old state says nothing of them.
type Additions map[string]bool

// NewAdditions compares two schemas.
func NewAdditions(from, to *desc.Schema) Additions {
	a, p := Additions{}, &Plan{from: from, to: to}
	state := func(s *desc.Schema) [][]member {
		return [][]member{records(s.Fragments), records(s.Singletons), records(s.Events), buffers(s.Buffers), systems(s.Systems)}
	}
	old := state(from)
	for i, now := range state(to) {
		a.compare("", old[i], p.rerooted(now))
	}
	return a
}

func (a Additions) compare(prefix string, old, now []member) {
	for _, m := range now {
		a[prefix+m.name] = true
	}
	for i, heir := range pair(old, now) {
		if heir < 0 {
			continue
		}
		name := prefix + now[heir].name
		delete(a, name)
		if from, to := structIn(old[i].typ), structIn(now[heir].typ); from != nil && to != nil {
			a.compare(name+".", fields(from), fields(to))
		}
	}
}

// structIn returns the struct that t is, or that its elements are, or nil.
func structIn(t *desc.Type) *desc.Record {
	switch {
	case t == nil:
		return nil
	case t.Kind == desc.KindStruct:
		return t.Record
	default:
		return structIn(t.Elem)
	}
}

// Covers reports whether a path, such as "game.Route.Stops[2].At", leads to or through an addition.
func (a Additions) Covers(path string) bool {
	var buffer [128]byte
	name := buffer[:0]
	for part := range strings.SplitSeq(path, ".") {
		field, _, _ := strings.Cut(part, "[")
		if name = append(name, field...); a[string(name)] {
			return true
		}
		name = append(name, '.')
	}
	return false
}
