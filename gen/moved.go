package gen

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/schema/source"
)

// emitMoved keeps the Go names of the declarations that have moved from this module to one
// that it imports, as their `was` says. World embeds that import's, and so keeps their methods.
func (g *generator) emitMoved() {
	var f *file
	for _, m := range g.imports() {
		for name, d := range m.Declarations() {
			if !slices.Contains(d.Was(), g.module.Name+"."+desc.Local(name)) {
				continue
			}
			if f == nil {
				f = g.newFile("moved")
			}
			if !slices.Contains(g.heirs, m.Name) {
				g.heirs = append(g.heirs, m.Name)
				f.alias(jen.Type(), embedded(m.Name), m.Name, "World")
			}
			f.aliases(m.Name, desc.Local(name), d)
		}
	}
}

// embedded names an import's World where this module's embeds it.
func embedded(module string) string { return lowerFirst(source.GoName(module)) + "World" }

func (f *file) aliases(module, name string, d desc.Decl) {
	isArchetype := d.Template != nil && d.Template.Archetype
	if d.Record != nil || isArchetype {
		f.alias(jen.Type(), name, module, name)
	}
	if defaults := "Default" + name; (d.Record != nil && len(d.Record.Fields) > 0 || isArchetype) && f.g.isFree(defaults) {
		f.function(origin{}, defaults, "returns the schema's defaults.").Params().Add(f.inModule(module, name)).Block(jen.Return(f.inModule(module, defaults).Call()))
	}
	if d.Class == desc.ClassFragment {
		f.alias(jen.Var(), name+"Key", module, name+"Key")
	}
	if d.Template != nil {
		f.alias(jen.Const(), name+"Template", module, name+"Template")
	}
}

func (f *file) alias(keyword *jen.Statement, name, module, target string) {
	if f.g.isFree(name) {
		f.open(name + " is the " + target + " of module " + module + ".").Add(keyword).Id(f.g.claim("", name, origin{})).Op("=").Add(f.inModule(module, target))
	}
}

func (g *generator) isFree(name string) bool {
	_, taken := g.claims[claim{"", name}]
	return !taken
}
