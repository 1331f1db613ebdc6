package vector

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/ecsgen/ecsgen/gen/internal/kernel/internal/form"
)

// Pool is the symbol of a file's constants, each of which fills a vector.
const Pool = "kernelConstants<>"

// Next is the label that goes on to the next rows.
const Next = "next"

// Code is a run of assembly.
type Code struct {
	Lines []string
	// Based is what a printer's address register is known to point at, if anything.
	Based *Address
}

// Emit adds an instruction.
func (c *Code) Emit(op string, operands ...string) {
	c.Lines = append(c.Lines, strings.TrimRight("\t"+op+" "+strings.Join(operands, ", "), " "))
}

// Label adds a label.
func (c *Code) Label(name string) { c.Lines, c.Based = append(c.Lines, name+":"), nil }

// Append adds other code.
func (c *Code) Append(other Code) { c.Lines, c.Based = append(c.Lines, other.Lines...), nil }

// A Body is a function without its loop over rows.
type Body struct {
	// Setup runs once, and Rows in each pass. Detours belongs where nothing falls into it.
	Setup, Rows, Detours Code
	// Slots is how many vectors the frame must hold.
	Slots int
}

// A pool lists the 64 bits that each constant repeats.
type pool []uint64

func (p *pool) index(bits uint64) int {
	if !slices.Contains(*p, bits) {
		*p = append(*p, bits)
	}
	return slices.Index(*p, bits)
}

// A File collects the assembly of one package.
type File struct {
	Target *Target
	text   bytes.Buffer
	pool   pool
}

// Add compiles p, which has no Obstacle, to the function called name.
func (f *File) Add(name string, p *form.Program) {
	signature, size := "cols unsafe.Pointer, lo, hi int", 24
	var params []string
	for _, v := range Params(p) {
		size = alignUp(size, v.Type.Size)
		params = append(params, fmt.Sprintf("%s+%d(FP)", v.Name, size))
		signature, size = signature+", "+v.Name+" "+v.Type.Name, size+v.Type.Size
	}
	plan := newPlan(lower(f.Target, p, params))
	printer := f.Target.Printer(plan)

	// A first try shows how many registers the loop leaves for invariants.
	unused := f.Target.Scratch - allocate(f, plan, printer, 0).peak
	code, frame := printer.Function(&allocate(f, plan, printer, min(unused, len(plan.invariants))).Body)

	flags := ""
	if frame == 0 {
		flags = "NOSPLIT, "
	}
	fmt.Fprintf(&f.text, "\n// func %[1]s(%[2]s)\nTEXT ·%[1]s(SB), %[3]s$%[4]d-%[5]d\n", name, signature, flags, frame, size)
	f.text.WriteString(strings.Join(code.Lines, "\n") + "\n")
}

// Text returns the file, which starts with preamble.
func (f *File) Text(preamble string) []byte {
	text := fmt.Appendf(nil, "%s#include \"textflag.h\"\n%s", preamble, &f.text)
	if len(f.pool) == 0 {
		return text
	}
	words := f.Target.Lanes / 2
	text = append(text, "\n#define CONSTANT(at, bits)"...)
	for i := range words {
		text = fmt.Appendf(text, " \\\n\tDATA %s+(at+%d)(SB)/8, $bits;", Pool, 8*i)
	}
	text = append(text, "\n\n"...)
	for i, bits := range f.pool {
		text = fmt.Appendf(text, "CONSTANT(%d, 0x%016x)\n", 8*words*i, bits)
	}
	return fmt.Appendf(text, "GLOBL %s(SB), RODATA|NOPTR, $%d\n", Pool, 8*words*len(f.pool))
}
