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
	name    string
	target  portable.Target
	program *form.Program
	reason  string
}

// Compile checks a kernel. It returns either the kernel or all its errors, in order.
func Compile(spec Spec) (*Kernel, []Error) {
	p, errs := check.Kernel(spec.env(), spec.Source)
	if errs != nil {
		return nil, export(errs)
	}
	p.On, p.Off = spec.On, spec.Off
	return &Kernel{name: spec.Name, target: spec.target(), program: p, reason: vector.Obstacle(p)}, nil
}

// PortableReason says why the kernel runs as portable Go on every CPU. It is empty if
// the kernel is vectorized.
func (k *Kernel) PortableReason() string { return k.reason }

// Assigns returns, in order, the indexes in cols of the columns that the kernel writes.
func (k *Kernel) Assigns() (columns []int) {
	form.Walk(k.program.Body, nil, func(v *form.Var) {
		if v.InRow() {
			columns = append(columns, v.Source.Index)
		}
	})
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

func (s Spec) target() portable.Target { return portable.Target{Module: s.Module, Paths: s.Paths} }

func (s Spec) env() check.Env {
	env := check.Env{Schema: s.Schema, Module: s.Module}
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
