package check

import (
	"go/ast"
	"slices"

	"github.com/ecsgen/ecsgen/gen/internal/kernel/internal/form"
	"github.com/ecsgen/ecsgen/runtime/desc"
)

// effects are the statements that change the world outside the row, and how each is written.
var effects = map[string]string{
	"emit":    "emit(Event{…})",
	"spawn":   "spawn(Archetype{Fragment: …}) or spawn(template)",
	"despawn": "despawn() or despawn(entity)",
	"add":     "add(Fragment{…}) or add(entity, Fragment{…})",
	"remove":  "remove(Fragment) or remove(entity, Fragment)",
	"toggle":  "toggle(Fragment, on) or toggle(entity, Fragment, on)",
}

// effectCall checks a statement that is a call, and reports whether it is an effect.
func (c *checker) effectCall(e *ast.CallExpr) bool {
	name := c.text(e.Fun)
	usage, ok := effects[name]
	if !ok || c.functionNamed(e.Fun) != nil {
		return false
	}
	if c.inFunction() {
		c.errorf(e, "a function is pure, so it cannot %s: return what the kernel needs to decide", name)
		return true
	}
	// Some effects take an entity first, which is the row's if it is left out.
	args, rest, who := e.Args, map[string]int{"despawn": 0, "toggle": 2, "emit": 1, "spawn": 1, "add": 1, "remove": 1}[name], value{}
	switch {
	case len(args) == rest:
		who = scalar(c.self())
	case len(args) == rest+1 && name != "emit" && name != "spawn":
		who, args = c.as(args[0], c.expr(args[0]), entityType), args[1:]
	default:
		c.errorf(e, "wrong number of arguments: write %s", usage)
	}
	if who.valid() {
		c.checkEffect(e, name, who.leaves[0], args)
	}
	return true
}

func (c *checker) checkEffect(e *ast.CallExpr, name string, who *form.Expr, args []ast.Expr) {
	s, none := c.System, form.Constant(form.Uint32, 0)
	switch name {
	case "despawn":
		if !s.Despawn {
			c.errorf(e, "the system does not declare that it despawns: give it despawn: true")
		}
		c.effect(form.Site{Kind: form.Despawn}, who, none)
	case "remove":
		if fragment, ok := c.declaredUnder(args[0], "remove", s.Remove); ok {
			c.effect(form.Site{Kind: form.RemoveFragment, Name: fragment}, who, none)
		}
	case "toggle":
		c.toggle(who, len(e.Args) == len(args), args[0], c.boolean(args[1]))
	case "spawn":
		c.spawn(args[0])
	default:
		kind, declared := form.Emit, s.Emit
		if name == "add" {
			kind, declared = form.AddFragment, s.Add
		}
		if v := c.expr(args[0]); v.valid() && (v.typ == nil || !slices.Contains(declared, v.typ.Name)) {
			c.errorf(args[0], "%s is %s, which the system does not declare under %s: list it there, and write %s", c.text(args[0]), c.spell(v.typeName()), name, effects[name])
		} else if v.valid() {
			c.effect(form.Site{Kind: kind, Name: v.typ.Name, Values: []*desc.Type{v.typ}}, who, none, v.leaves...)
		}
	}
}

func (c *checker) declaredUnder(e ast.Expr, key string, names []string) (string, bool) {
	name, ok := c.among(e, names)
	if !ok {
		c.errorf(e, "the system does not declare %s under %s: list it there", c.text(e), key)
	}
	return name, ok
}

func (c *checker) effect(site form.Site, who, index *form.Expr, values ...*form.Expr) {
	c.need(desc.Need{Kind: desc.NeedQueue})
	c.out = append(c.out, &form.Effect{Site: len(c.sites), Args: append([]*form.Expr{who, index}, values...)})
	c.sites = append(c.sites, site)
}

// toggle switches the row's own toggle at once if it may write it, and any other when all rows have run.
func (c *checker) toggle(who *form.Expr, own bool, fragment ast.Expr, on *form.Expr) {
	names := c.System.LookupWrite
	for _, r := range c.roots {
		if own && r.Write && !r.Singleton {
			names = append(slices.Clip(names), r.Record.Name)
		}
	}
	name, ok := c.declaredUnder(fragment, "write, or for another entity lookup's write", names)
	if !ok {
		return
	}
	i := slices.IndexFunc(c.roots, func(r *root) bool { return own && r.Write && r.Record.Name == name })
	switch r := c.Schema.Fragment(name); {
	case !r.Toggle:
		c.errorf(fragment, "%s is no toggle: give it toggle: true, or add and remove it", c.spell(name))
	case i < 0:
		c.effect(form.Site{Kind: form.Toggle, Name: name, Values: []*desc.Type{form.Bool}}, who, form.Constant(form.Uint32, 0), on)
	default:
		off := c.whole(form.Source{Index: c.roots[i].Column + len(r.Columns), Name: desc.Local(name) + "Off", Record: r, Type: form.Bool})
		c.out = append(c.out, form.Set(off, c.op(form.Not, form.Bool, on)))
	}
}

func (c *checker) spawn(e ast.Expr) {
	none, noIndex := form.Constant(entityType, 0), form.Constant(form.Uint32, 0)
	literal, isLiteral := ast.Unparen(e).(*ast.CompositeLit)
	if _, isArchetype := c.among(e, c.System.Spawn); isArchetype {
		literal, isLiteral = &ast.CompositeLit{Type: e}, true
	}
	if !isLiteral || literal.Type == nil {
		id := c.as(e, c.expr(e), desc.Builtin("template"))
		if id.valid() && !c.System.SpawnAny {
			c.errorf(e, "the system does not declare that it spawns %s: list its archetype, or the word template, under spawn", c.text(e))
		} else if id.valid() {
			c.effect(form.Site{Kind: form.SpawnTemplate, Values: []*desc.Type{id.typ}}, none, noIndex, id.leaves...)
		}
		return
	}
	name, ok := c.declaredUnder(literal.Type, "spawn", c.System.Spawn)
	if !ok {
		return
	}
	var fragments []string
	for _, p := range c.Schema.Lookup(name).Template.Parts {
		fragments = append(fragments, p.Fragment)
	}
	site, leaves := form.Site{Kind: form.Spawn, Name: name}, []*form.Expr(nil)
	for _, element := range literal.Elts {
		pair, isPair := element.(*ast.KeyValueExpr)
		if !isPair {
			c.errorf(element, "name each fragment that differs from the archetype's, as in %s{Health: Health{…}}", c.spell(name))
			return
		}
		fragment, has := c.among(pair.Key, fragments)
		if r := c.Schema.Fragment(fragment); !has || len(r.Fields) == 0 || slices.Contains(site.Values, r.Type) {
			c.errorf(pair.Key, "%s is not a fragment with fields of %s, or is given twice: remove it", c.text(pair.Key), c.spell(name))
			return
		}
		v := c.as(pair.Value, c.expr(pair.Value), c.Schema.Fragment(fragment).Type)
		site.Values, leaves = append(site.Values, v.typ), append(leaves, v.leaves...)
	}
	c.effect(site, none, noIndex, leaves...)
}
