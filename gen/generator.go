package gen

import (
	"fmt"
	"slices"
	"unicode"
	"unicode/utf8"

	"github.com/ecsgen/ecsgen/gen/internal/kernel"
	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/schema"
	"github.com/ecsgen/ecsgen/schema/source"
)

// A generator builds the syntax trees of one package. Building them is also the
// check for collisions, because every identifier is claimed as it is emitted.
type generator struct {
	model  *schema.Model
	module *desc.Module
	schema *desc.Schema
	errs   *source.Errors
	// isViews is set while it builds the package that the key views names.
	isViews bool

	files   []*file
	claims  map[claim]origin
	clashed map[[2]source.Pos]bool
	kernels map[*desc.System]*kernel.Kernel
	// lists holds the qualified name of the type generated for each list or string field.
	lists map[*desc.Type]string

	// What the emitters asked for, in order: fields of World, and fragments' column types.
	handles     []handle
	hasHandle   map[string]bool
	columnTypes []columnUse
	hasColumns  map[columnKey]bool
	// shared holds the get and set methods that several accessors call.
	shared map[columnKey]bool
	// heirs are the imports that declarations have moved to.
	heirs []string
	// last are emitters that wait until all other names are claimed.
	last []func()
}

// An origin is the declaration that some generated code is for. The zero origin
// is code that every package has.
type origin struct {
	pos  source.Pos
	what string
}

// A claim is an identifier in the package, or among the members of one of its types.
type claim struct{ scope, name string }

func newGenerator(model *schema.Model, errs *source.Errors) *generator {
	g := &generator{
		model: model, module: model.Module, schema: model.Schema, errs: errs,
		claims: map[claim]origin{}, clashed: map[[2]source.Pos]bool{}, kernels: map[*desc.System]*kernel.Kernel{},
		lists: map[*desc.Type]string{}, hasHandle: map[string]bool{}, hasColumns: map[columnKey]bool{},
	}
	for _, m := range g.schema.Modules {
		for _, r := range m.Records() {
			for _, f := range r.Fields {
				if f.Max > 0 {
					g.lists[f.Type] = r.Name + f.Name
				}
			}
		}
	}
	return g
}

// emit runs the emitters. Those at the end depend on what the others asked for.
func (g *generator) emit() {
	g.emitFunctions()
	g.shared = g.sharedMethods()
	g.compileKernels()
	g.emitEnums()
	g.emitTypes()
	g.emitLists()
	g.emitBlit()
	g.emitAccessors()
	g.emitState()
	g.emitArchetypes()
	g.emitQueries()
	if g.hasViews() {
		g.emitSystems()
	}
	g.emitSchedule()
	g.emitColumns()
	g.emitMoved()
	g.emitWorld()
	g.emitReplicate()
	g.emitDescriptor()
	for _, emit := range g.last {
		emit()
	}
}

// originOf describes a declaration of the module. node is as for schema.Model.Pos.
func (g *generator) originOf(node any, kind, name string) origin {
	return origin{g.model.Pos(node), kind + " " + desc.Local(name)}
}

func (g *generator) recordOrigin(r *desc.Record) origin {
	return g.originOf(r, string(g.schema.Lookup(r.Name).Class), r.Name)
}

func (g *generator) fieldOrigin(r *desc.Record, f *desc.Field) origin {
	return g.originOf(f, "field", r.Name+"."+f.Name)
}

// claim reserves an identifier, and reports a clash once, at the later declaration.
func (g *generator) claim(scope, name string, o origin) string {
	first, taken := g.claims[claim{scope, name}]
	if !taken {
		g.claims[claim{scope, name}] = o
		return name
	}
	if o.what == "" || first.what != "" && first.pos.File == o.pos.File && first.pos.Line > o.pos.Line {
		first, o = o, first
	}
	if pair := [2]source.Pos{first.pos, o.pos}; !g.clashed[pair] {
		g.clashed[pair] = true
		goName, other := name, "ecsgen uses it: choose another name"
		if scope != "" {
			goName = scope + "." + name
		}
		if first.what != "" {
			other = fmt.Sprintf("so does %s (line %d): rename one of them", first.what, first.pos.Line)
		}
		g.errs.Add(o.pos, "%s needs the Go name %s, but %s", o.what, goName, other)
	}
	return name
}

func (g *generator) reserve(scope string, names ...string) {
	for _, name := range names {
		g.claim(scope, name, origin{})
	}
}

func (g *generator) own(name string) bool { return desc.ModuleOf(name) == g.module.Name }

// stem returns a name that is unique across modules: "Health", "CoreTransform".
func (g *generator) stem(name string) string {
	if g.own(name) {
		return desc.Local(name)
	}
	return source.GoName(desc.ModuleOf(name)) + desc.Local(name)
}

// shortName returns what name is called among the names that one query, system
// or archetype lists: its local name, unless it is imported and shares that.
func (g *generator) shortName(name string, among []string) string {
	if slices.ContainsFunc(among, func(other string) bool { return other != name && desc.Local(other) == desc.Local(name) }) {
		return g.stem(name)
	}
	return desc.Local(name)
}

// lowerFirst makes an unexported name. Callers add a suffix, so it is never a keyword.
func lowerFirst(name string) string {
	r, size := utf8.DecodeRuneInString(name)
	if lower := unicode.ToLower(r); lower != r {
		return string(lower) + name[size:]
	}
	return "x" + name
}
