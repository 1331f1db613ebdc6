package gen

import (
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/ecsgen/ecsgen/gen/internal/kernel"
	"github.com/ecsgen/ecsgen/runtime/desc"
	runtimesupport "github.com/ecsgen/ecsgen/runtime/support"
)

// Importers find a package's descriptor by these names, so they never change.
const (
	descriptorFile  = "ecs_descriptor.gen.go"
	descriptorConst = "ecsgenDescriptor"
	moduleVar       = "EcsgenModule"
)

func (g *generator) emitDescriptor() {
	g.relink()
	f := g.newFile("descriptor")
	f.versionCheck()
	args := []jen.Code{jen.Lit(g.module.Name), jen.Id(descriptorConst)}
	for _, imported := range g.module.Imports {
		args = append(args, f.inModule(imported.Name, moduleVar))
	}
	module := support("NewModule").Call(args...)
	if g.schema.Replication != nil {
		module.Dot("WithCoders").Call(jen.Id(codersVar))
	}
	f.open(moduleVar + " is for the generated code of packages that import this one.").
		Var().Id(g.claim("", moduleVar, origin{})).Op("=").Add(module)
	// One declaration a line keeps diffs short. Quotes inside JSON strings are escaped, so only structure matches.
	declaration := `{"name":"` + g.module.Name + "."
	text := strings.NewReplacer(declaration, "\n"+declaration, "`", `\u0060`, "\ufeff", `\ufeff`).Replace(string(desc.EncodeModule(g.module)))
	f.open(descriptorConst + " is the schema as the runtime, and ecsgen in importing packages, read it.").
		Const().Id(descriptorConst).Op("=").Op("`" + text + "`")
}

// versionCheck emits an array whose length is negative with any other runtime, so that the compiler quotes the remedy.
func (f *file) versionCheck() {
	difference := jen.Parens(support("Version").Op("^").Lit(runtimesupport.Version))
	f.open("This compiles only with the runtime that the code was generated for.").Type().Id("_").
		Index(jen.Op("-").Add(difference).Op("*").Len(jen.Lit("this code is from another version of ecsgen: run go generate"))).Byte()
}

// relink gives the schema the fingerprint that the generated code will have:
// that of kernels in canonical form, in imported modules too.
func (g *generator) relink() {
	for _, m := range g.schema.Modules {
		for _, f := range m.Functions {
			f.Source = kernel.Format(f.Source)
		}
		for _, s := range m.Systems {
			s.Kernel, s.When = kernel.Format(s.Kernel), kernel.Format(s.When)
		}
	}
	linked, err := desc.Link(g.module, g.imports()...)
	if err != nil {
		g.errs.Add(g.model.Pos(g.module), "%v", err)
		return
	}
	g.schema = linked
}
