package source

import (
	"slices"
	"strings"

	"github.com/ecsgen/ecsgen/runtime/desc"
)

// A Scope reads names, values and templates against the declarations of some
// modules. For a data file, that is NewScope(errs, s.Root.Name, s.Modules...)
// with a linked schema s. It changes no declaration.
type Scope struct {
	// Incomplete says that an import is missing and was reported, so that names
	// of unknown modules fail without another error.
	Incomplete bool

	errs    *Errors
	module  string
	modules map[string]bool
	decls   map[symbol]desc.Decl
	moved   map[symbol]string // the present name of what has left a module
	names   map[desc.Class][]string
	flawed  map[string]bool
	used    map[*desc.Constant]bool
	parents map[*desc.Template]bool
	members map[*desc.Type]*members
	spent   int
}

// A symbol keeps systems apart, because they have names of their own.
type symbol struct {
	name   string
	system bool
}

// NewScope returns a scope that reports to errs, and in which a name without a
// qualifier belongs to module. Values can be read once the modules are linked.
func NewScope(errs *Errors, module string, modules ...*desc.Module) *Scope {
	s := &Scope{
		errs: errs, module: module, modules: map[string]bool{module: true}, decls: map[symbol]desc.Decl{},
		names: map[desc.Class][]string{}, flawed: map[string]bool{}, members: map[*desc.Type]*members{},
		used: map[*desc.Constant]bool{}, parents: map[*desc.Template]bool{}, moved: map[symbol]string{},
	}
	for _, m := range modules {
		s.modules[m.Name] = true
		for name, d := range m.Declarations() {
			s.Declare(name, d)
			for _, old := range d.Was() {
				if desc.ModuleOf(old) != m.Name {
					s.moved[symbol{old, d.Class == desc.ClassSystem}] = name
				}
			}
		}
	}
	return s
}

// Declare adds a declaration under its qualified name, such as a template of a data file.
func (s *Scope) Declare(name string, d desc.Decl) {
	s.modules[desc.ModuleOf(name)] = true
	s.decls[symbol{name, d.Class == desc.ClassSystem}] = d
	s.names[d.Class] = append(s.names[d.Class], s.short(name))
}

// Drop makes later uses of a declaration fail silently, because its fault was reported.
func (s *Scope) Drop(name string, class desc.Class) {
	s.decls[symbol{name, class == desc.ClassSystem}] = desc.Decl{}
	if class != desc.ClassSystem {
		s.Flaw(name)
	}
}

// Flaw notes that a record, enum or template lost a member to a reported fault,
// so that its unknown members fail silently.
func (s *Scope) Flaw(name string) { s.flawed[name] = true }

// Flawed reports whether a declaration other than a system was dropped or lost a member.
func (s *Scope) Flawed(name string) bool { return s.flawed[name] }

// Used reports whether a value or number that was read so far named the constant.
func (s *Scope) Used(c *desc.Constant) bool { return s.used[c] }

// Inherited reports whether a template that was read so far starts from t.
func (s *Scope) Inherited(t *desc.Template) bool { return s.parents[t] }

// Lookup returns the declaration, other than a system, of a qualified name, or the zero Decl.
func (s *Scope) Lookup(name string) desc.Decl { return s.decls[symbol{name: name}] }

// Qualify returns the qualified Go name that a scalar spells, declared or not.
func (s *Scope) Qualify(n *Node) (string, bool) {
	if module, local, ok := strings.Cut(n.Text, "."); ok && GoName(module) != "" && GoName(local) != "" {
		return module + "." + GoName(local), true
	}
	name, ok := n.Name(s.errs)
	return s.module + "." + name, ok
}

// Resolve returns the qualified name and the declaration that a scalar refers
// to, which must be of one of the classes. ClassSystem goes with no other.
// What has moved to another module is found by its old name too.
func (s *Scope) Resolve(n *Node, classes ...desc.Class) (string, desc.Decl, bool) {
	name, ok := s.Qualify(n)
	if !ok {
		return "", desc.Decl{}, false
	}
	id, module := symbol{name, classes[0] == desc.ClassSystem}, desc.ModuleOf(name)
	d, declared := s.decls[id]
	if heir := s.moved[id]; !declared && heir != "" && s.modules[module] {
		name, d = heir, s.decls[symbol{heir, id.system}]
	}
	switch {
	case slices.Contains(classes, d.Class):
		return name, d, true
	case d.Class != "":
		s.errs.Add(n.Pos, "%s is declared as %s: name %s here", n.Text, withArticle(d.Class), withArticle(classes...))
	case declared, s.Incomplete && !s.modules[module]:
	case !s.modules[module]:
		s.errs.Add(n.Pos, "%s is of module %s, which is not imported: %s", n.Text, module, s.remedy(name, classes, "add it to imports"))
	default:
		s.errs.Add(n.Pos, "%s is not %s: %s", n.Text, withArticle(classes...), s.remedy(name, classes, "declare it, or check the spelling"))
	}
	return "", desc.Decl{}, false
}

// maxSearches is how many errors get a search for the name that was meant, since each reads all names.
const maxSearches = 100

func (s *Scope) remedy(name string, classes []desc.Class, otherwise string) string {
	if len(*s.errs) > maxSearches {
		return otherwise
	}
	var candidates []string
	for _, class := range classes {
		candidates = append(candidates, s.names[class]...)
	}
	locals := make([]string, len(candidates))
	for i, candidate := range candidates {
		locals[i] = desc.Local(candidate)
	}
	meant := Suggest(s.short(name), candidates)
	if local := Suggest(desc.Local(name), locals); meant == "" && local != "" && desc.ModuleOf(name) == s.module {
		meant = candidates[slices.Index(locals, local)]
	}
	if meant == "" {
		return otherwise
	}
	return "did you mean " + meant + "?"
}

// short returns a name as this scope's files spell it.
func (s *Scope) short(name string) string { return strings.TrimPrefix(name, s.module+".") }

// withArticle returns "a fragment", or "an enum, flags or struct".
func withArticle(classes ...desc.Class) string {
	out := "a "
	if strings.ContainsRune("aeiou", rune(classes[0][0])) {
		out = "an "
	}
	for i, class := range classes {
		switch {
		case i == 0:
		case i == len(classes)-1:
			out += " or "
		default:
			out += ", "
		}
		if out += string(class); class == desc.ClassFlags {
			out += " type"
		}
	}
	return out
}

// members indexes the fields of a record or the values of an enum.
type members struct {
	names []string
	index map[string]int
}

// member returns the position of the field or value that a scalar names.
func (s *Scope) member(n *Node, t *desc.Type) (int, bool) {
	m, what := s.membersOf(t), "value"
	name, ok := n.Name(s.errs)
	i, found := m.index[name]
	if ok && !found && !s.flawed[t.Name] {
		if t.Record != nil {
			what = "field"
		}
		remedy := "check the spelling"
		if len(*s.errs) <= maxSearches {
			remedy = Remedy(name, m.names)
		}
		s.errs.Add(n.Pos, "%s has no %s %s: %s", s.short(t.Name), what, n.Text, remedy)
	}
	return i, found
}

func (s *Scope) membersOf(t *desc.Type) *members {
	if m := s.members[t]; m != nil {
		return m
	}
	m := &members{index: map[string]int{}}
	if t.Record != nil {
		for _, f := range t.Record.Fields {
			m.names = append(m.names, f.Name)
		}
	} else {
		for _, v := range t.Enum.Values {
			m.names = append(m.names, v.Name)
		}
	}
	for i, name := range m.names {
		m.index[name] = i
	}
	s.members[t] = m
	return m
}
