package gen

import (
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/ecsgen/ecsgen/gen/internal/kernel"
	"github.com/ecsgen/ecsgen/runtime/desc"
)

func (g *generator) emitFunctions() {
	f := g.newFile("functions")
	for _, d := range g.module.Functions {
		name := g.claim("", desc.Local(d.Name), g.originOf(d, "function", d.Name))
		code, errs := kernel.Function(kernel.Spec{Name: name, Schema: g.schema, Module: g.module.Name, Paths: g.model.Paths}, d)
		for _, err := range errs {
			g.errs.Add(g.model.FunctionPos(d, err.Line, byteColumn(d.Source, err)), "%s", err.Message)
		}
		f.open(g.docOf(d, name, "is the schema's function, with the bits that it has in kernels.")).Add(code)
	}
}

func (g *generator) compileKernels() {
	for _, s := range g.module.Systems {
		if s.Kernel == "" {
			continue
		}
		spec := g.kernelSpec(s)
		g.claim("", spec.Name+"Kernel", g.systemOrigin(s))
		g.claim("", spec.Name+"KernelPortable", g.systemOrigin(s))
		k, errs := kernel.Compile(spec)
		for _, err := range errs {
			g.errs.Add(g.model.KernelPos(s, err.Line, byteColumn(s.Kernel, err)), "%s", err.Message)
		}
		g.kernels[s] = k
	}
}

// byteColumn converts an error's column, which counts characters.
func byteColumn(source string, err kernel.Error) int {
	lines := strings.Split(source, "\n")
	line := []rune(lines[min(err.Line, len(lines))-1])
	return len(string(line[:min(err.Col-1, len(line))])) + 1
}

func (g *generator) spec(s *desc.System, source string) kernel.Spec {
	return kernel.Spec{Name: lowerFirst(desc.Local(s.Name)), Source: source, Schema: g.schema, Module: desc.ModuleOf(s.Name), Paths: g.model.Paths}
}

func (g *generator) kernelSpec(s *desc.System) kernel.Spec {
	spec, addresses := g.spec(s, s.Kernel), g.schema.Addresses(s.Query, s)
	spec.System, spec.Addresses = s, len(addresses)
	for _, name := range s.Query.Accessed() {
		r := g.schema.Fragment(name)
		first := slices.Index(addresses, desc.Address{Kind: desc.AddressColumn, Record: r})
		spec.Bindings = append(spec.Bindings, kernel.Binding{Record: r, Write: slices.Contains(s.Query.Write, name), Column: first})
	}
	for i, a := range addresses {
		switch a.Kind {
		case desc.AddressOn, desc.AddressWatch:
			spec.On = append(spec.On, i)
		case desc.AddressOff:
			spec.Off = append(spec.Off, i)
		case desc.AddressSingleton:
			spec.Bindings = append(spec.Bindings, kernel.Binding{Record: a.Record, Singleton: true, Write: slices.Contains(s.Write, a.Record.Name), Column: i})
		}
	}
	return spec
}

// condition emits a system's when function, and returns the func() bool that calls it, or nil.
func (f *file) condition(s *desc.System) jen.Code {
	if s.When == "" {
		return jen.Nil()
	}
	g := f.g
	spec := g.spec(s, s.When)
	for _, r := range g.schema.Singletons {
		spec.Bindings = append(spec.Bindings, kernel.Binding{Record: r, Singleton: true})
	}
	code, errs := kernel.Condition(spec)
	for _, err := range errs {
		g.errs.Add(g.model.WhenPos(s, err.Line, byteColumn(s.When, err)), "%s", err.Message)
	}
	f.open("").Add(code)
	return jen.Func().Params().Bool().Block(jen.Return(jen.Id(g.claim("", spec.Name+"When", g.systemOrigin(s))).Call(jen.Id("w"))))
}
