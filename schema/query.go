package schema

import (
	"slices"

	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/schema/source"
)

// A ref is a resolved name in a list.
type ref struct {
	desc.Decl
	name string
	node *source.Node
}

// An access reads the lists of one query or system.
type access struct {
	*builder
	// broken says that a name was lost, or that its declaration is flawed.
	broken bool
}

// refs resolves a list without repeats.
func (a *access) refs(items []*source.Node, classes ...desc.Class) []ref {
	var out []ref
	seen := map[string]bool{}
	for _, n := range items {
		name, d, ok := a.resolve(n, classes)
		switch {
		case !ok:
			a.broken = true
		case d.Resource != nil && d.Resource.Private && desc.ModuleOf(name) != a.Module.Name:
			a.errs.Add(n.Pos, "the resource %s is private to its module: remove it here", name)
		case seen[name]:
			a.errs.Add(n.Pos, "%s is listed twice: remove one", n.Text)
		default:
			seen[name], out = true, append(out, ref{d, name, n})
			a.broken = a.broken || d.Record != nil && a.scope.Flawed(name)
		}
	}
	return out
}

// resolve takes the word input for the world's input, whichever module declares it.
func (a *access) resolve(n *source.Node, classes []desc.Class) (string, desc.Decl, bool) {
	if n.Text == "input" && slices.Contains(classes, desc.ClassInput) {
		if a.input != "" {
			return a.input, a.scope.Lookup(a.input), true
		}
		if a.byName[part{name: a.Module.Name + ".Input"}] == nil {
			if !a.scope.Incomplete {
				a.errs.Add(n.Pos, "no module declares an input: add one, such as input: {fields: {Move: vec2}}")
			}
			return "", desc.Decl{}, false
		}
	}
	return a.scope.Resolve(n, classes...)
}

func (a *access) list(e source.Entry, classes ...desc.Class) []string {
	return names(a.refs(e.Value.Items(), classes...))
}

func names(refs []ref) []string {
	var out []string
	for _, r := range refs {
		out = append(out, r.name)
	}
	return out
}

// terms holds the lists of a query or lookup by key.
type terms map[string][]ref

// conflicts lists the pairs of terms that cannot share a name, with the remedy.
var conflicts = []struct{ first, second, remedy string }{
	{"write", "read", "write includes reading, so remove it from read"},
	{"write", "without", noMatch}, {"read", "without", noMatch}, {"with", "without", noMatch},
	{"changed", "without", noMatch}, {"added", "without", noMatch},
	{"optional", "without", "it is never present, so remove one"},
	{"with", "optional", notOptional}, {"changed", "optional", notOptional}, {"added", "optional", notOptional},
}

const (
	noMatch     = "nothing can match, so remove one"
	notOptional = "that requires it, so remove one"
)

// terms reads the keys of a query. In read and write, the other classes are allowed too.
func (a *access) terms(f source.Fields, readable, writable []desc.Class) terms {
	t := terms{}
	for _, key := range termKeys {
		classes := []desc.Class{desc.ClassFragment}
		switch key {
		case "read":
			classes = append(classes, readable...)
		case "write":
			classes = append(classes, writable...)
		}
		t[key] = a.refs(f[key].Value.Items(), classes...)
	}
	for _, c := range conflicts {
		first := set(names(t[c.first]))
		t[c.second] = slices.DeleteFunc(t[c.second], func(r ref) bool {
			if first[r.name] {
				a.errs.Add(r.node.Pos, "%s is in both %s and %s: %s", r.node.Text, c.first, c.second, c.remedy)
			}
			return first[r.name]
		})
	}
	for _, r := range t["changed"] {
		if len(r.Record.Fields) == 0 && !a.scope.Flawed(r.name) {
			a.errs.Add(r.node.Pos, "%s has no fields that could change: use added, or with", r.node.Text)
		}
	}
	return t
}

func set(names []string) map[string]bool {
	out := make(map[string]bool, len(names))
	for _, name := range names {
		out[name] = true
	}
	return out
}

// split returns the names of a term's fragments, and the rest.
func (t terms) split(key string) (fragments []string, others []ref) {
	for _, r := range t[key] {
		if r.Class == desc.ClassFragment {
			fragments = append(fragments, r.name)
		} else {
			others = append(others, r)
		}
	}
	return fragments, others
}

// query returns nil if no term has a fragment.
func (t terms) query(name string) *desc.Query {
	q := &desc.Query{
		Name: name, With: names(t["with"]), Without: names(t["without"]),
		Optional: names(t["optional"]), Changed: names(t["changed"]), Added: names(t["added"]),
	}
	q.Write, _ = t.split("write")
	q.Read, _ = t.split("read")
	if len(fragmentsOf(q)) == 0 {
		return nil
	}
	return q
}

func fragmentsOf(q *desc.Query) []string {
	return slices.Concat(q.Write, q.Read, q.With, q.Without, q.Optional, q.Changed, q.Added)
}

// namedQuery reads a query that is not a system's own, or returns nil.
func (b *builder) namedQuery(name string, key *source.Node, f source.Fields, ok bool) *desc.Query {
	a := access{builder: b, broken: !ok}
	q := a.terms(f, nil, nil).query(name)
	if q == nil && !a.broken {
		b.errs.Add(key.Pos, "the query %s names no fragment: add a term, such as read: [Position]", key.Text)
	}
	return q
}

func (b *builder) worldQuery(it *item) *desc.Query {
	f, ok := b.fields(it)
	for _, key := range []string{"changed", "added"} {
		if e := f[key]; len(e.Value.Items()) > 0 {
			b.errs.Add(e.Key.Pos, "%s compares with the last run of a system: move this query to a system's queries", key)
			delete(f, key)
			ok = false
		}
	}
	q := b.namedQuery(it.name, it.key, f, ok)
	if q == nil {
		return nil
	}
	*it.Query = *q
	return it.Query
}

// systemQueries reads a system's further queries: terms, or the name of a world query to copy.
func (b *builder) systemQueries(n *source.Node) []*desc.Query {
	var out []*desc.Query
	entries, _ := n.Entries(&b.errs)
	siblings := map[string]*source.Node{}
	for _, e := range entries {
		name, named := b.memberName(e.Key, siblings)
		var q *desc.Query
		if e.Value.Kind != source.Scalar || e.Value.Empty() {
			f, ok := e.Value.Fields(&b.errs, termKeys...)
			q = b.namedQuery(name, e.Key, f, ok)
		} else if _, d, ok := b.scope.Resolve(e.Value, desc.ClassQuery); ok && b.scope.Spend(e.Value.Pos, 256*len(fragmentsOf(d.Query))) {
			q = new(*d.Query)
			q.Name = name
		}
		if named && q != nil {
			out, b.keys[q] = append(out, q), e.Key
		}
	}
	return out
}
