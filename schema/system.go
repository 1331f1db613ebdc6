package schema

import (
	"go/parser"
	"math"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/schema/source"
)

// What a system may list in write and read, beside fragments.
var (
	writable = []desc.Class{desc.ClassSingleton, desc.ClassBuffer, desc.ClassResource}
	readable = slices.Concat(writable, []desc.Class{desc.ClassAsset, desc.ClassEvent, desc.ClassCommand, desc.ClassInput})
)

func (b *builder) system(it *item) *desc.System {
	s := it.System
	f, ok := b.fields(it)
	a := &access{builder: b, broken: !ok}
	own := a.terms(f, readable, writable)
	_, reads := own.split("read")
	_, writes := own.split("write")
	s.Was, s.Query, s.Read, s.Write = b.was(it, f), own.query(""), names(reads), names(writes)
	if s.Query != nil {
		b.keys[s.Query] = it.key
	}
	for _, r := range reads {
		if r.Class == desc.ClassResource {
			b.resourceReads[resourceRead{s.Name, r.name}] = r.node.Pos
		}
	}
	s.Queries = b.systemQueries(f["queries"].Value)
	a.near(it, f["near"].Value)
	lookup := a.lookup(f["lookup"])
	s.LookupRead, s.LookupWrite = names(lookup["read"]), names(lookup["write"])
	s.Removed, s.Emit = a.list(f["removed"], desc.ClassFragment), a.list(f["emit"], desc.ClassEvent)
	s.Add, s.Remove = a.list(f["add"], desc.ClassFragment), a.list(f["remove"], desc.ClassFragment)
	a.spawn(s, f["spawn"].Value)
	s.Despawn, _ = f["despawn"].Value.Bool(&b.errs)
	s.Parallel, _ = f["parallel"].Value.Bool(&b.errs)
	s.Strict, _ = f["strict"].Value.Bool(&b.errs)
	if every, _ := b.scope.Int(f["every"], 1, math.MaxInt32); every > 1 {
		s.Every = every
		for _, r := range reads {
			if r.Class == desc.ClassCommand {
				b.errs.Add(r.node.Pos, "a command lasts one tick, so with every this system would miss most: remove every, or read %s in another system", r.node.Text)
			}
			if r.Class == desc.ClassInput && b.Schema.HasPulses() {
				b.errs.Add(r.node.Pos, "a pulse lasts one tick, so with every this system would miss most: remove every, or read the input in another system")
			}
		}
	}
	b.order(s, f)
	s.When, b.whens[s] = b.code(f["when"], "a condition"), f["when"].Value
	switch {
	case f["kernel"].Key != nil:
		s.Kernel, b.kernels[s] = b.code(f["kernel"], "statements"), f["kernel"].Value
		if !a.checkKernel(it, f, reads, writes) || a.broken {
			s.Kernel = ""
		}
	case s.Parallel:
		a.checkParallel(it, f, own, lookup)
		fallthrough
	default:
		b.goSystems++
	}
	return s
}

func (a *access) lookup(e source.Entry) terms {
	f := source.Fields{"read": e}
	if e.Value != nil && e.Value.Kind == source.Map {
		f, _ = e.Value.Fields(&a.errs, lookupKeys...)
	}
	return a.terms(f, nil, nil)
}

func (a *access) spawn(s *desc.System, n *source.Node) {
	items := slices.DeleteFunc(slices.Clone(n.Items()), func(n *source.Node) bool { return n.Text == "template" })
	s.SpawnAny = len(items) < len(n.Items())
	for _, r := range a.refs(items, desc.ClassTemplate) {
		if r.Template.Archetype {
			s.Spawn = append(s.Spawn, r.name)
		} else {
			a.errs.Add(r.node.Pos, "%s is a template without a Go struct: list the word template to spawn by ID, or move it to archetypes", r.node.Text)
		}
	}
}

func (b *builder) function(it *item) *desc.Function {
	f := it.Function
	if f.Source, b.functions[f] = b.code(source.Entry{Key: it.key, Value: it.value}, "a function"), it.value; f.Source == "" {
		return nil
	}
	return f
}

// code returns the text of a kernel, condition or function, or "" if it may use something broken.
func (b *builder) code(e source.Entry, what string) string {
	text, ok := e.Value.Scalar(&b.errs, what)
	if ok && e.Key != nil && strings.TrimSpace(text) == "" {
		b.errs.Add(e.Key.Pos, "%s is blank: write %s, or remove the key", e.Key.Text, what)
		return ""
	}
	if ok && e.Key != nil && e.Value.Folded() && (strings.Contains(text, "//") || !isStatements(text)) {
		b.errs.Add(e.Key.Pos, "YAML joins these lines into one: write %q and put them below it", e.Key.Text+": |")
		return ""
	}
	if b.scope.Incomplete {
		return ""
	}
	for _, word := range words(text) {
		name := source.GoName(word)
		for i, r := range name + "A" { // an enum's constants start with its name
			if i > 0 && !unicode.IsLower(r) && b.scope.Flawed(b.Module.Name+"."+name[:i]) {
				return ""
			}
		}
	}
	return text
}

func isStatements(text string) bool {
	_, err := parser.ParseExpr("func() {" + source.EscapeKeywords(text) + "\n}")
	return err == nil
}

func words(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

func (a *access) checkKernel(it *item, f source.Fields, reads, writes []ref) bool {
	const remedy = "remove it, or write the system in Go"
	before := len(a.errs)
	if it.System.Query == nil && !a.broken {
		a.errs.Add(it.key.Pos, "the kernel of %s has no entities to run on: list a fragment in write", it.key.Text)
	}
	for _, key := range goOnlyKeys {
		if e := f[key]; len(e.Value.Items()) > 0 {
			a.errs.Add(e.Key.Pos, "a system with a kernel cannot have %s: %s", key, remedy)
		}
	}
	if e := f["optional"]; len(e.Value.Items()) > 0 {
		a.errs.Add(e.Key.Pos, "a kernel cannot use an optional fragment: write one kernel that reads it and one without it, or write the system in Go")
	}
	for _, r := range slices.Concat(reads, writes) {
		if !slices.Contains([]desc.Class{desc.ClassSingleton, desc.ClassBuffer, desc.ClassAsset}, r.Class) {
			a.errs.Add(r.node.Pos, "a kernel reaches fragments, singletons, buffers and assets, and not the %s %s: %s", r.Class, r.node.Text, remedy)
		}
	}
	return len(a.errs) == before
}

// checkParallel refuses all that would let one worker see another's writes.
func (a *access) checkParallel(it *item, f source.Fields, own, lookup terms) {
	s := it.System
	refuse := func(pos source.Pos, what string) {
		a.errs.Add(pos, "a parallel system cannot %s: remove that, or remove parallel", what)
	}
	if s.Query == nil && !a.broken {
		a.errs.Add(f["parallel"].Key.Pos, "%s has no rows to split among workers: list a fragment in read or write, or remove parallel", it.key.Text)
	}
	for _, r := range own["write"] {
		if r.Class != desc.ClassFragment {
			refuse(r.node.Pos, "write the "+string(r.Class)+" "+r.node.Text)
		} else if r.Record.HasRelation() {
			refuse(r.node.Pos, "write "+r.node.Text+", which holds a relation")
		}
	}
	if len(s.Removed) > 0 {
		refuse(f["removed"].Key.Pos, "have removed")
	}
	for _, r := range lookup["write"] {
		refuse(r.node.Pos, "write "+r.node.Text+" by lookup")
	}
	written := set(names(own["write"]))
	for _, r := range lookup["read"] {
		if written[r.name] {
			refuse(r.node.Pos, "look up "+r.node.Text+", which its workers write")
		}
	}
	for _, q := range s.Queries {
		if q.Watches() {
			refuse(a.Pos(q), "use changed or added in the query "+q.Name)
		}
		if len(q.Write) > 0 {
			refuse(a.Pos(q), "write through the query "+q.Name)
			continue
		}
		for _, name := range fragmentsOf(q) {
			if written[name] {
				refuse(a.Pos(q), "use "+desc.Local(name)+", which its workers write, in the query "+q.Name)
			}
		}
	}
}

func (b *builder) readConstructor() {
	n := b.unit.constructor
	if n != nil && b.goSystems == 0 {
		b.errs.Add(n.Pos, "constructor makes the systems that are written in Go, and there are none: remove it")
	} else if n != nil {
		b.Module.Constructor = n.Text
	}
}

func (b *builder) readViews() {
	n := b.unit.views
	switch {
	case n == nil:
	case !isImportPath(n.Text) || !isPackageName(path.Base(n.Text)) || path.Base(n.Text) == "main":
		b.errs.Add(n.Pos, "%q is not an import path that ends in a package's name: write one such as example.com/lib/internal/views", n.Text)
	case b.goSystems == 0:
		b.errs.Add(n.Pos, "views holds the types of the systems that are written in Go, and there are none: remove it")
	default:
		b.Views = n.Text
	}
}
