package gen

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/schema/source"
)

const runnersFunc = "EcsgenRunners"

func hasGoSystems(m *desc.Module) bool {
	return slices.ContainsFunc(m.Systems, func(s *desc.System) bool { return s.Kernel == "" })
}

func (g *generator) emitSchedule() {
	f := g.newFile("schedule")
	prepare := jen.Null()
	if g.hasViews() {
		f.systemsInterface()
	} else {
		f.typeDecl(origin{}, "Systems", "Systems are the module's systems that are written in Go. Its constructor makes them.").
			Func().Params(pointerTo(ecs("World"))).Add(support("Bodies"))
		prepare = jen.Id("bodies").Op(":=").Id("systems").Call(jen.Id("w").Dot("World"))
	}
	params := []jen.Code{jen.Id("w").Op("*").Id("World"), jen.Id("systems").Id("Systems")}
	modules := []jen.Code{jen.Id("w").Dot("World")}
	for _, m := range g.imports() {
		systems := jen.Nil()
		if m.Constructor != "" {
			systems = f.goName(m.Name, m.Constructor).Call()
		}
		modules = append(modules, f.inModule(m.Name, runnersFunc).Call(jen.Id("w").Dot(source.GoName(m.Name)), systems))
	}
	modules = append(modules, jen.Id(runnersFunc).Call(jen.Id("w"), jen.Id("systems")))
	f.function(origin{}, "NewSchedule", "returns the schedule of all of w's systems, imported ones too. systems may be nil if every system here is a kernel.").
		Params(params...).Add(pointerTo(ecs("Schedule"))).Block(jen.Return(support("NewSchedule").Add(lines("(", modules...))))

	body := f.function(origin{}, runnersFunc, "is for the generated code of packages that import this one.").Params(params...).Index().Add(support("Runner"))
	var runners []jen.Code
	for _, s := range g.module.Systems {
		runners = append(runners, f.runner(s))
	}
	check := jen.Null()
	if hasGoSystems(g.module) {
		check = jen.If(jen.Id("systems").Op("==").Nil()).Block(
			jen.Panic(jen.Lit(g.model.Package + ": the schema has systems written in Go: pass NewSchedule a value that implements Systems")))
	}
	body.Block(check, prepare, jen.Return(jen.Index().Add(support("Runner")).Add(lines("{", runners...))))
}

func (f *file) systemsInterface() {
	g := f.g
	f.typeDecl(origin{}, "Systems", "Systems are the schema's systems that are written in Go. Keep no state in them: only the world is saved and rolled back.").
		InterfaceFunc(func(group *jen.Group) {
			for _, s := range g.module.Systems {
				if name := desc.Local(s.Name); s.Kernel == "" {
					addComment(group, g.model.Doc(s))
					group.Id(name).Params(jen.Id("s").Id(name + "System"))
				}
			}
		})
}

func (f *file) runner(s *desc.System) jen.Code {
	name := desc.Local(s.Name)
	if s.Kernel != "" {
		args := []jen.Code{jen.Lit(s.Name), jen.Id(lowerFirst(name) + "Kernel"), f.condition(s)}
		k := f.g.kernels[s]
		if k == nil { // it has errors
			return jen.Null()
		}
		for _, column := range k.Assigns() {
			args = append(args, jen.Lit(column))
		}
		runner := support("Kernel").Call(args...)
		if k.HasPlan() {
			runner.Dot("Reaching").Call(jen.Op("&").Id(lowerFirst(name) + "KernelPlan"))
		}
		return runner
	}
	run := goBody(s)
	if !f.g.hasViews() {
		run = jen.Id("bodies").Index(jen.Lit(s.Name))
	}
	return support("Go").Call(jen.Lit(s.Name), run, f.condition(s))
}

// goBody returns the function that calls a Go system, where systems and w are in scope.
func goBody(s *desc.System) jen.Code {
	name := desc.Local(s.Name)
	return jen.Func().Params(jen.Id("s").Add(pointerTo(ecs("System")))).Block(
		jen.Id("systems").Dot(name).Call(jen.Id(name+"System").Values(jen.Id("s"), support("Lend").Call(jen.Id("s"), jen.Id("w")))))
}
