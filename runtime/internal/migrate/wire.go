package migrate

import (
	"encoding/json"

	"github.com/ecsgen/ecsgen/runtime/desc"
)

// WireChanges yields what gives two schemas different fingerprints, by name.
func WireChanges(from, to *desc.Schema, yield func(name, reason string)) {
	if from.Fingerprint == to.Fingerprint {
		return
	}
	if from.Root.Name != to.Root.Name {
		yield(to.Root.Name, "the root module was "+from.Root.Name+", so its names and IDs all differ")
		return
	}
	found := false
	report := func(d declaration, what string) {
		found = true
		yield(d.name, "the "+string(d.class)+" "+what)
	}
	oldOrder, old := essentials(from)
	order, now := essentials(to)
	for _, d := range oldOrder {
		if _, kept := now[d]; !kept {
			report(d, "was removed or renamed")
		}
	}
	for _, d := range order {
		if before, ok := old[d]; !ok {
			report(d, "is new")
		} else if before != now[d] {
			report(d, "changed")
		}
	}
	if !found {
		yield(to.Root.Name, "the imports, the phases or the order of declarations changed")
	}
}

type declaration struct {
	class desc.Class
	name  string
}

// essentials returns the declarations, and each one as the fingerprint sees it.
func essentials(s *desc.Schema) (order []declaration, encoded map[declaration]string) {
	if stripped, err := desc.DecodeSchema(s.Encoded); err == nil { // else it is too large for any snapshot
		s = stripped
	}
	encoded = map[declaration]string{}
	for _, m := range s.Modules {
		for name, d := range m.Declarations() {
			text, _ := json.Marshal(d) // plain data always encodes
			key := declaration{d.Class, name}
			order, encoded[key] = append(order, key), string(text)
		}
	}
	if r := s.Replication; r != nil {
		rules := *r
		rules.Marks = nil
		text, _ := json.Marshal(rules)
		key := declaration{"replicate section", s.Root.Name}
		order, encoded[key] = append(order, key), string(text)
		for _, m := range r.Marks {
			text, _ = json.Marshal(m)
			key = declaration{"replication mark", m.Record}
			order, encoded[key] = append(order, key), string(text)
		}
	}
	return order, encoded
}
