package source

import (
	"github.com/ecsgen/ecsgen/runtime/blit"
	"github.com/ecsgen/ecsgen/runtime/desc"
)

// Entries returns the wire bytes of an asset whose entries an enum names, from one or more maps.
// Together they must give each entry once, so that no reference leads to a value that nobody wrote.
func (s *Scope) Entries(parts []Entry, t *desc.Type) ([]byte, bool) {
	e, enum := parts[0], t.Index
	if !s.Spend(e.Value.Pos, t.MaxWire) {
		return nil, false
	}
	w := writer{Scope: s}
	given := make([]*Node, len(enum.Values))
	for _, part := range parts {
		if part.Value.Kind != Map && !part.Value.Empty() {
			w.fail(part.Value.Pos, "%s has an entry for each %s: write a map such as {%s: ...}", part.Key.Text, s.short(enum.Name), enum.Values[0].Name)
			continue
		}
		for i, n := range w.byMember(part.Value, enum.Type) {
			if n != nil && given[i] != nil {
				w.fail(n.Pos, "%s is given twice, first at %s: keep one", enum.Values[i].Name, given[i].Pos)
			} else if n != nil {
				given[i] = n
			}
		}
	}
	var missing []string
	for i, n := range given {
		if n == nil {
			missing = append(missing, enum.Values[i].Name)
		}
	}
	switch {
	case w.failed: // a misspelt entry is a missing one too
	case len(missing) == 1:
		w.fail(e.Key.Pos, "%s lacks the entry %s: add it", e.Key.Text, missing[0])
	case len(missing) > 1:
		w.fail(e.Key.Pos, "%s lacks the entry %s and %d more: add one for each %s", e.Key.Text, missing[0], len(missing)-1, s.short(enum.Name))
	}
	w.elements(given, t, t.AppendDefault(nil))
	return w.out, !w.failed
}

// elements appends an array from what was given for each value of the enum that indexes it.
func (w *writer) elements(given []*Node, t *desc.Type, base []byte) {
	r := blit.NewReader(base)
	for number := range t.Len {
		var n *Node
		if i, named := t.Index.Find(uint64(number)); named {
			n = given[i]
		}
		w.over(n, t.Elem, t.Elem.Next(&r))
	}
}
