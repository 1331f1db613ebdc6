// Package avx2 compiles a kernel's intermediate form to AVX2 assembly.
//
// One pass of the loop runs eight rows. Branches become masks and blends, which
// leaves a graph of instructions; the package allocates its registers itself,
// because avo neither spills nor stops at Y15.
package avx2

import (
	"bytes"
	"fmt"
	"strconv"

	"github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/printer"

	"github.com/ecsgen/ecsgen/gen/internal/kernel/internal/form"
	"github.com/ecsgen/ecsgen/runtime/desc"
)

// Lanes is how many rows the assembly runs at once.
const Lanes = 8

// Obstacle says why p cannot be vectorized, or returns "".
func Obstacle(p *form.Program) string {
	if len(p.Body) == 0 {
		return "it changes no field"
	}
	if packed := form.Vars(p.Body, func(v *form.Var) bool { return v.InRow() && v.Source.Record.Packed }); len(packed) > 0 {
		return fmt.Sprintf("%s has layout: packed, so its fields are not in columns", packed[0].Source.Record.Name)
	}
	reason := ""
	form.Walk(p.Body, func(e *form.Expr) {
		if reason == "" {
			reason = obstacle(e)
		}
	}, nil)
	return reason
}

func obstacle(e *form.Expr) string {
	long := func(t *desc.Type) bool { return isWide(t) && !isFloat(t) }
	switch {
	case e.Op == form.Mul && long(e.Type):
		return "AVX2 cannot multiply 64-bit integers"
	case (e.Op == form.Div || e.Op == form.Rem) && long(e.Type):
		return "AVX2 cannot divide 64-bit integers"
	case e.Op == form.Convert && (long(e.Type) && isFloat(e.Args[0].Type) || isFloat(e.Type) && long(e.Args[0].Type)):
		return "AVX2 cannot convert between floats and 64-bit integers"
	default:
		return ""
	}
}

func isWide(t *desc.Type) bool   { return t.Size == 8 }
func isFloat(t *desc.Type) bool  { return t.Kind == desc.KindFloat }
func isSigned(t *desc.Type) bool { return t.Kind == desc.KindInt }

// Params returns the parameters that follow cols, lo and hi: each of the
// program's Uniforms, as one lane holds it. Go computes them, so they may use
// what AVX2 lacks.
func Params(p *form.Program) []*form.Var {
	var params []*form.Var
	for i, v := range p.Uniforms() {
		t := v.Type
		switch {
		case isFloat(t):
		case isWide(t):
			t = form.Uint64
		case isSigned(t) || t == form.Bool:
			t = form.Int32
		default:
			t = form.Uint32
		}
		params = append(params, &form.Var{Name: "u" + strconv.Itoa(i), Type: t})
	}
	return params
}

// A File collects the assembly of one package.
type File struct{ sections []ir.Section }

// Add compiles p, which has no Obstacle, to the function called name.
func (f *File) Add(name string, p *form.Program) error {
	sections, err := assemble(name, p)
	f.sections = append(f.sections, sections...)
	return err
}

// Text returns the file, with preamble in place of avo's header.
func (f *File) Text(preamble string) ([]byte, error) {
	text, err := printer.NewGoAsm(printer.Config{}).Print(&ir.File{Includes: []string{"textflag.h"}, Sections: f.sections})
	_, text, _ = bytes.Cut(text, []byte("\n\n"))
	return append([]byte(preamble), text...), err
}
