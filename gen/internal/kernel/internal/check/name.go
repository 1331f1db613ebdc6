package check

import (
	"go/ast"
	"maps"
	"slices"
	"strings"

	"github.com/ecsgen/ecsgen/gen/internal/kernel/internal/form"
	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/schema/source"
)

// spell returns a qualified name as this module writes it.
func (c *checker) spell(name string) string {
	if desc.ModuleOf(name) == c.Module {
		return desc.Local(name)
	}
	return name
}

func (c *checker) local(name string) (value, bool) {
	for _, scope := range slices.Backward(c.scopes) {
		if v, ok := scope[name]; ok {
			return v, true
		}
	}
	return value{}, false
}

func (c *checker) ident(id *ast.Ident) value {
	if v, ok := c.local(id.Name); ok {
		return v
	}
	switch id.Name {
	case "true", "false":
		return truth(id.Name == "true")
	case "none":
		return value{none: true}
	}
	name := source.GoName(id.Name)
	if v, ok := c.member(id, c.Module, name); ok {
		return v
	}
	found := slices.DeleteFunc(slices.Clone(c.roots), func(r *root) bool { return desc.Local(r.Record.Name) != name })
	switch len(found) {
	case 0:
		if id.Name == "self" && !c.condition && !c.inFunction() {
			return scalar(c.self())
		}
		return c.unknown(id, c.Module, id.Name)
	case 1:
		return value{typ: found[0].Record.Type, root: found[0]}
	default:
		return c.errorf(id, "%s is ambiguous: write %s or %s", id.Name, found[0].Record.Name, found[1].Record.Name)
	}
}

// member returns the value that a module gives to a Go name.
func (c *checker) member(at ast.Node, module, name string) (value, bool) {
	qualified := module + "." + name
	for _, r := range c.roots {
		if r.Record.Name == qualified {
			return value{typ: r.Record.Type, root: r}, true
		}
	}
	switch d := c.Schema.Lookup(qualified); d.Class {
	case desc.ClassConstant:
		return c.schemaConstant(at, d.Constant), true
	case desc.ClassTemplate:
		if !slices.ContainsFunc(c.Bindings, func(b Binding) bool { return desc.Local(b.Record.Name) == name }) || isQualified(at) {
			return scalar(form.Constant(desc.Builtin("template"), uint64(desc.ID(qualified)))), true
		}
	}
	m := c.Schema.Module(module)
	for _, e := range slices.Concat(m.Enums, m.Flags) {
		prefix := desc.Local(e.Name)
		if len(name) <= len(prefix) || name[:len(prefix)] != prefix {
			continue
		}
		if i := slices.IndexFunc(e.Values, func(v desc.EnumValue) bool { return v.Name == name[len(prefix):] }); i >= 0 {
			return scalar(form.Constant(e.Type, e.Bits(i))), true
		}
	}
	return value{}, false
}

func isQualified(at ast.Node) bool {
	_, ok := at.(*ast.SelectorExpr)
	return ok
}

// qualifier returns the module that e names before its dot, if it does.
func (c *checker) qualifier(e *ast.SelectorExpr) (string, bool) {
	id, ok := e.X.(*ast.Ident)
	if !ok || c.Schema.Module(id.Name) == nil {
		return "", false
	}
	if _, hidden := c.local(id.Name); hidden {
		return "", false
	}
	// A fragment may be typed as its module is: projectile.Speed is then a
	// field, unless the module declares a Speed.
	name := source.GoName(e.Sel.Name)
	isField := slices.ContainsFunc(c.Bindings, func(b Binding) bool {
		return desc.Local(b.Record.Name) == source.GoName(id.Name) && b.Record.Field(name) != nil
	})
	return id.Name, !isField || c.Schema.Lookup(id.Name+"."+name).Class != ""
}

// unknown explains why a word has no value in a module.
func (c *checker) unknown(at ast.Node, module, word string) value {
	name := source.GoName(word)
	modules := []*desc.Module{c.Schema.Module(module)}
	if !isQualified(at) {
		if _, ok := functions[word]; ok {
			return c.errorf(at, "%s is a function: call it, as in %[1]s(x)", word)
		}
		if slices.Contains([]string{"dt", "dt64", "self"}, word) && c.inFunction() {
			return c.errorf(at, "a function cannot read %s: pass it as an argument", word)
		}
		if c.nearNamed(at.(ast.Expr)) >= 0 {
			return c.errorf(at, "%s has no value: loop over it, as in for m := range %[1]s", word)
		}
		if word == "dt" || word == "dt64" {
			return c.errorf(at, "a condition cannot read %s: use singletons and constants", word)
		}
		modules = append(modules, c.Schema.Modules...)
	}
	for _, m := range modules {
		qualified := m.Name + "." + name
		switch d := c.Schema.Lookup(qualified); {
		case (d.Record != nil || d.Buffer != nil) && c.inFunction():
			return c.errorf(at, "a function cannot read %s: pass what it needs as an argument", c.spell(qualified))
		case d.Buffer != nil && !c.condition:
			return c.errorf(at, "the %s %s is not used whole: declare it under read or write, and take an element or its len", d.Class, c.spell(qualified))
		case d.Function != nil:
			return c.errorf(at, "%s is a function: call it as %s(…)", word, c.spell(qualified))
		case d.Class == desc.ClassFragment && c.condition:
			return c.errorf(at, "%s is a fragment, and a condition has no entity: read a singleton", c.text(at))
		case d.Class == desc.ClassFragment && len(d.Record.Fields) == 0:
			return c.errorf(at, "%s is a tag and has no value: declare it under the system's with or without", c.text(at))
		case d.Class == desc.ClassFragment:
			return c.errorf(at, "the system does not declare the fragment %s: declare it under read or write", c.spell(qualified))
		case d.Class == desc.ClassSingleton:
			return c.errorf(at, "the system does not declare the singleton %s: declare it under read", c.spell(qualified))
		case d.Enum != nil && len(d.Enum.Values) > 0:
			return c.errorf(at, "%s is a type: its values are written like %s%s", c.text(at), c.spell(qualified), d.Enum.Values[0].Name)
		case d.Class != "" && d.Class != desc.ClassConstant && d.Class != desc.ClassTemplate:
			return c.errorf(at, "the %s %s has no value here: use a system written in Go", d.Class, c.spell(qualified))
		}
		if _, ok := c.member(at, m.Name, name); ok {
			return c.errorf(at, "%s is of another module: write %s", word, qualified)
		}
	}
	for _, m := range c.Schema.Modules {
		if isQualified(at) && slices.Contains(c.Schema.Lookup(m.Name+"."+name).Was(), module+"."+name) {
			return c.errorf(at, "%s has moved to another module: write %s.%s", c.text(at), m.Name, name)
		}
	}
	return c.errorf(at, "unknown name %s: %s", c.text(at), suggest(word, c.candidates(module, !isQualified(at)),
		"check its spelling, or declare it"))
}

func (c *checker) candidates(module string, unqualified bool) []string {
	var names []string
	if unqualified {
		for _, scope := range c.scopes {
			names = append(names, slices.Sorted(maps.Keys(scope))...)
		}
		for _, m := range c.Schema.Modules {
			names = append(names, m.Name)
		}
		names = append(names, "true", "false", "none")
	}
	for _, b := range c.Bindings {
		if unqualified || desc.ModuleOf(b.Record.Name) == module {
			names = append(names, desc.Local(b.Record.Name))
		}
	}
	m := c.Schema.Module(module)
	for _, k := range m.Constants {
		names = append(names, desc.Local(k.Name))
	}
	for _, e := range slices.Concat(m.Enums, m.Flags) {
		for _, v := range e.Values {
			names = append(names, desc.Local(e.Name)+v.Name)
		}
	}
	return names
}

func suggest(word string, candidates []string, otherwise string) string {
	if near := source.Suggest(word, candidates); near != "" {
		return "did you mean " + near + "?"
	}
	return otherwise
}

// qualified returns the name that e would be in the schema, or "".
func (c *checker) qualified(e ast.Expr) string {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		if _, hidden := c.local(e.Name); !hidden {
			return c.Module + "." + source.GoName(e.Name)
		}
	case *ast.SelectorExpr:
		if module, ok := c.qualifier(e); ok {
			return module + "." + source.GoName(e.Sel.Name)
		}
	}
	return ""
}

// typeOf returns the type that e names, or nil.
func (c *checker) typeOf(e ast.Expr) *desc.Type {
	var name string
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		if e.Name == "byte" {
			return desc.Builtin("uint8")
		}
		if t := desc.Builtin(e.Name); t != nil && (!strings.HasPrefix(e.Name, "ivec") || c.Schema.Lookup(c.Module+"."+source.GoName(e.Name)).Class == "") {
			return t
		}
		if c.inPrelude() {
			return map[string]*desc.Type{"T": c.generic}[e.Name]
		}
		name = c.Module + "." + source.GoName(e.Name)
	case *ast.SelectorExpr:
		module, _ := c.qualifier(e)
		name = module + "." + source.GoName(e.Sel.Name)
	}
	switch d := c.Schema.Lookup(name); {
	case d.Enum != nil:
		return d.Enum.Type
	case d.Record != nil:
		return d.Record.Type
	default:
		return nil
	}
}

var typeNames = []string{
	"float32", "float64", "int8", "int16", "int32", "int64", "uint8", "uint16", "uint32", "uint64", "bool", "vec2", "vec3", "quat", "ivec2", "ivec3",
}

// notType reports that e is no type, nor one of the other names.
func (c *checker) notType(e ast.Expr, what string, others []string, otherwise string) value {
	word := c.text(e)
	if word == "int" || word == "uint" {
		return c.errorf(e, "%s has another size on some platforms: use %[1]s32 or %[1]s64", word)
	}
	if _, plain := e.(*ast.Ident); plain {
		for _, m := range c.Schema.Modules {
			name := m.Name + "." + source.GoName(word)
			if d := c.Schema.Lookup(name); m.Name != c.Module && (d.Function != nil && what == "function" || d.Enum != nil || d.Record != nil) {
				return c.errorf(e, "%s is of another module: write %s", word, name)
			}
		}
	}
	names := slices.Concat(others, typeNames)
	for _, m := range c.Schema.Modules {
		for _, enum := range slices.Concat(m.Enums, m.Flags) {
			names = append(names, c.spell(enum.Name))
		}
	}
	return c.errorf(e, "unknown %s %s: %s", what, word, suggest(word, names, otherwise))
}

// wholeType returns the type that e must name, or nil after an error.
func (c *checker) wholeType(e ast.Expr) *desc.Type {
	t := c.typeOf(e)
	if t == nil {
		c.notType(e, "type", nil, "use a built-in type, or one of the schema")
	} else if !c.holdable(e, t) {
		return nil
	}
	return t
}
