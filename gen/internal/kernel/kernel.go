// Package kernel compiles a schema's kernels to portable Go and to AVX2 and NEON assembly,
// which agree bit for bit. docs/kernels.md describes the language.
//
// [Compile] checks one kernel, and [Emit] writes the files for all the kernels of
// a package. Each gets the entry point
//
//	func <Name>Kernel(cols unsafe.Pointer, lo, hi int, dt float32, dt64 float64)
//
// where cols points at an array of unsafe.Pointer. It runs rows [lo, hi), touches
// no others and allocates nothing. <Name>KernelPortable does the same without assembly.
package kernel

import (
	"cmp"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/ecsgen/ecsgen/gen/internal/kernel/internal/check"
	"github.com/ecsgen/ecsgen/gen/internal/kernel/internal/form"
	"github.com/ecsgen/ecsgen/gen/internal/kernel/internal/portable"
	"github.com/ecsgen/ecsgen/gen/internal/kernel/internal/vector"
	"github.com/ecsgen/ecsgen/runtime/desc"
)

// A Spec is source text with all that it may name.
type Spec struct {
	// Name is an unexported Go identifier such as "fly". Every top-level
	// identifier emitted for it starts with Name+"Kernel" or Name+"When".
	Name   string
	Source string
	// Schema is linked, and has the Module that the code is generated for.
	Schema *desc.Schema
	Module string
	// Paths holds the Go import path of every other module.
	Paths    map[string]string
	Bindings []Binding
	// On and Off are the indexes in cols of toggle bytes (0 on, 1 off) that must
	// be on and off for a row to run. None of those pointers may be nil.
	On, Off []int
	// System declares what else it may reach, or is nil. Its desc.Needs follow the first Addresses pointers of cols.
	System    *desc.System
	Addresses int
}

// A Binding is a fragment or singleton that a system declares.
type Binding struct {
	Record           *desc.Record
	Singleton, Write bool
	// Column is the index in cols of the fragment's first column, or of the
	// pointer to the singleton's Go struct.
	Column int
}

// An Error is a fault in a Spec's Source, with its remedy.
type Error struct {
	// Line and Col count lines and characters from 1.
	Line, Col int
	Message   string
}

// A Kernel is a compiled kernel.
type Kernel struct {
	name   string
	target portable.Target
	// program defines the meaning. vector is nil if there is a reason.
	program, vector *form.Program
	reason          string
	addresses       int
}

// Compile checks a kernel. It returns either the kernel or all its errors, in order.
func Compile(spec Spec) (*Kernel, []Error) {
	p, wide, errs := check.Kernel(spec.env(), spec.Source)
	if errs != nil {
		return nil, export(errs)
	}
	p.On, p.Off = spec.On, spec.Off
	k := &Kernel{name: spec.Name, target: spec.target(), program: p, addresses: spec.Addresses}
	if wide == nil {
		k.reason = "every row has an effect, or writes to an array or list that it reaches in memory"
	} else if k.reason = vector.Obstacle(wide); k.reason == "" {
		k.vector, wide.On, wide.Off = wide, spec.On, spec.Off
	}
	return k, nil
}

// PortableReason says why the kernel runs as portable Go on every CPU. It is empty if
// the kernel is vectorized.
func (k *Kernel) PortableReason() string { return k.reason }

// HasPlan reports whether the kernel needs the variable <Name>KernelPlan, which [Emit] writes, given to its runner.
func (k *Kernel) HasPlan() bool { return len(k.program.Needs) > 0 }

// Assigns returns, in order, the indexes in cols of the query's columns that the kernel writes.
func (k *Kernel) Assigns() []int {
	var sources []*form.Source
	form.Walk(k.program.Body, nil, func(v *form.Var) { sources = append(sources, v.Source) })
	form.Each(k.program.Body, func(s form.Stmt) {
		if poke, ok := s.(*form.Poke); ok {
			sources = append(sources, poke.At.Args[1].Source)
		}
	})
	return k.columns(sources)
}

// sources returns all that the code for any CPU touches, and some nils.
func (k *Kernel) sources() (sources []*form.Source) {
	note := func(v *form.Var) { sources = append(sources, v.Source) }
	for _, p := range []*form.Program{k.program, cmp.Or(k.vector, k.program)} {
		form.Walk(slices.Concat(p.Setup, p.Body), func(e *form.Expr) {
			if sources = append(sources, e.Source); e.Var != nil {
				note(e.Var)
			}
		}, note)
	}
	return sources
}

// uses is Assigns for the columns that the kernel touches, but for those that each row overwrites unread.
func (k *Kernel) uses() []int {
	overwritten := map[*form.Source]bool{}
	for _, s := range k.program.Body {
		if assign, ok := s.(*form.Assign); ok {
			for _, v := range assign.Targets {
				overwritten[v.Source] = v.InRow() && len(v.Path) == 0
			}
		}
	}
	form.Walk(k.program.Body, func(e *form.Expr) {
		if delete(overwritten, e.Source); e.Var != nil {
			delete(overwritten, e.Var.Source)
		}
	}, nil)
	columns := k.columns(k.sources(), slices.Concat(k.program.On, k.program.Off)...)
	for s, is := range overwritten {
		columns = slices.DeleteFunc(columns, func(i int) bool { return is && i == s.Index })
	}
	for _, n := range k.needs() {
		if n.Kind == desc.NeedFound {
			columns = append(columns, n.Handle)
		}
	}
	return k.columns(nil, columns...)
}

// needs leaves out the copies of other entities' columns that no code reads.
func (k *Kernel) needs() []desc.Need {
	needs, sources := slices.Clone(k.program.Needs), k.sources()
	for i, n := range needs {
		isCopy := n.Kind == desc.NeedNeighbourColumn || n.Kind == desc.NeedNeighbourEntity || n.Kind == desc.NeedFound
		if isCopy && !slices.ContainsFunc(sources, func(s *form.Source) bool { return s != nil && s.Index == k.addresses+i }) {
			needs[i] = desc.Need{Kind: desc.NeedNothing}
		}
	}
	return needs
}

func (k *Kernel) columns(sources []*form.Source, columns ...int) []int {
	for _, s := range sources {
		if s != nil && !s.Singleton && s.Visit == nil && (s.Index < k.addresses || !k.HasPlan()) {
			columns = append(columns, s.Index)
		}
	}
	slices.Sort(columns)
	return slices.Compact(columns)
}

// Condition checks a boolean expression over singletons, which every Binding must
// be. It returns the declaration of func <Name>When(w *World) bool, which reads
// them as w.Score() or, from another module, w.Core.Match().
func Condition(spec Spec) (jen.Code, []Error) {
	p, errs := check.Condition(spec.env(), spec.Source)
	if errs != nil {
		return nil, export(errs)
	}
	return portable.NewWriter(spec.target(), spec.Name, p).Condition(), nil
}

func (s Spec) target() portable.Target {
	return portable.Target{Schema: s.Schema, Module: s.Module, Paths: s.Paths}
}

func (s Spec) env() check.Env {
	env := check.Env{Schema: s.Schema, Module: s.Module, System: s.System, FirstNeed: s.Addresses}
	for _, b := range s.Bindings {
		env.Bindings = append(env.Bindings, check.Binding(b))
	}
	return env
}

func export(errs []check.Error) []Error {
	out := make([]Error, len(errs))
	for i, e := range errs {
		out[i] = Error(e)
	}
	return out
}
