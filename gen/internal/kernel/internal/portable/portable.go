// Package portable writes the Go side of a kernel: the plain loop that defines
// its meaning, and the entry point that chooses between that and assembly.
package portable

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/ecsgen/ecsgen/gen/internal/kernel/internal/form"
)

// A Writer writes the functions of one program.
type Writer struct {
	Target
	stem    string
	program *form.Program
	namer   *namer
	locals  map[*form.Var]string
	sources map[*form.Source]string
	// row is the index of the row whose statements are being written.
	row jen.Code
	// params spells the scalars of a function's parameters, and labels names the blocks.
	params map[*form.Var]func() *jen.Statement
	labels map[*form.Block]string
	// condition says that singletons come from the world, and not from cols.
	condition bool
}

func newWriter(target Target, stem string, p *form.Program) *Writer {
	return &Writer{
		Target: target, stem: stem, program: p, namer: newNamer(target, stem),
		locals: map[*form.Var]string{}, sources: map[*form.Source]string{}, row: jen.Id("i"),
		params: map[*form.Var]func() *jen.Statement{}, labels: map[*form.Block]string{},
	}
}

// NewWriter returns a writer of functions whose names start with stem.
func NewWriter(target Target, stem string, p *form.Program) *Writer {
	w := newWriter(target, stem, p)
	for _, v := range form.Vars(slices.Concat(p.Setup, p.Body), func(v *form.Var) bool { return v.Named }) {
		w.local(v) // the author's names have first pick
	}
	return w
}

func (w *Writer) local(v *form.Var) string {
	if v.Param {
		return v.Name
	}
	if w.locals[v] == "" {
		w.locals[v] = w.namer.fresh(v.Name)
	}
	return w.locals[v]
}

func (w *Writer) source(s *form.Source) string {
	if w.sources[s] == "" {
		w.sources[s] = w.namer.fresh(s.Name)
	}
	return w.sources[s]
}

// sourcesOf returns the columns and singletons that body touches, in column order.
func sourcesOf(body []form.Stmt) []*form.Source {
	var sources []*form.Source
	for _, v := range form.Vars(body, func(v *form.Var) bool { return v.Source != nil }) {
		if !slices.Contains(sources, v.Source) {
			sources = append(sources, v.Source)
		}
	}
	slices.SortStableFunc(sources, func(a, b *form.Source) int { return a.Index - b.Index })
	return sources
}

// prologue returns the statements that compute what all rows share.
func (w *Writer) prologue() []jen.Code {
	var code []jen.Code
	for _, s := range sourcesOf(w.program.Setup) {
		code = append(code, jen.Id(w.source(s)).Op(":=").Qual(supportPath, "KernelSingleton").Types(w.goType(s.Type)).Call(jen.Id("cols"), jen.Lit(s.Index)))
	}
	return append(code, w.block(w.program.Setup)...)
}

func column(name string, t jen.Code, index int) jen.Code {
	return jen.Id(name).Op(":=").Qual(supportPath, "KernelColumn").Types(t).Call(jen.Id("cols"), jen.Lit(index), jen.Id("lo"), jen.Id("rows"))
}

// rangeParams are the first parameters of every kernel function.
func rangeParams() []jen.Code {
	return []jen.Code{jen.Id("cols").Qual("unsafe", "Pointer"), jen.List(jen.Id("lo"), jen.Id("hi")).Int()}
}

func function(name, doc string, body ...jen.Code) jen.Code {
	params := append(rangeParams(), jen.Id("dt").Float32(), jen.Id("dt64").Float64())
	return jen.Comment(name + " " + doc).Line().Func().Id(name).Params(params...).Block(body...)
}

// Loop returns the function that runs the kernel on any CPU.
func (w *Writer) Loop() jen.Code {
	name, p := w.stem+"KernelPortable", w.program
	if len(p.Body) == 0 {
		return function(name, "does nothing, because the kernel changes no field.")
	}
	code := []jen.Code{
		jen.Id("rows").Op(":=").Id("hi").Op("-").Id("lo"),
		jen.If(jen.Id("rows").Op("<=").Lit(0)).Block(jen.Return()),
	}
	for _, s := range sourcesOf(p.Body) {
		if s.Visit != nil {
			code = append(code, jen.Id(w.source(s)).Op(":=").Add(w.address(s)))
		} else {
			code = append(code, column(w.source(s), w.goType(s.Type), s.Index))
		}
	}
	var row []jen.Code
	for i, index := range slices.Concat(p.On, p.Off) {
		toggle, skip := w.namer.fresh("off"), "!="
		if i >= len(p.On) {
			skip = "=="
		}
		code = append(code, column(toggle, jen.Uint8(), index))
		row = append(row, jen.If(jen.Id(toggle).Index(jen.Id("i")).Op(skip).Lit(0)).Block(jen.Continue()))
	}
	code = append(code, w.prologue()...)
	if body := w.block(p.Body); len(row) == 0 && isShort(p.Body, len(body)) {
		code = append(code, w.inPairs(body)...)
	} else {
		code = append(code, jen.For(jen.Id("i").Op(":=").Range().Id("rows")).Block(append(row, body...)...))
	}
	return function(name, "runs the kernel on rows [lo, hi), and defines its meaning.", code...)
}

// isShort reports whether a body of so many lines only assigns, and so little that the loop itself would show in its time.
func isShort(body []form.Stmt, lines int) bool {
	return lines <= 3 && !slices.ContainsFunc(body, func(s form.Stmt) bool {
		_, assigns := s.(*form.Assign)
		return !assigns
	})
}

// inPairs returns a loop that runs two rows in a pass, and then the odd one.
func (w *Writer) inPairs(body []jen.Code) []jen.Code {
	// Go drops the bounds checks of i+1 only if the limit is spelt as a length.
	i, last := jen.Id("i"), jen.Len(jen.Id(w.source(sourcesOf(w.program.Body)[0]))).Op("-").Lit(1)
	w.row = i.Clone().Op("+").Lit(1)
	next := w.block(w.program.Body)
	w.row = i
	return []jen.Code{
		jen.For(i.Clone().Op(":=").Lit(0), i.Clone().Op("<").Add(last), i.Clone().Op("+=").Lit(2)).Block(slices.Concat(body, next)...),
		jen.If(i.Clone().Op(":=").Add(last), i.Clone().Op("%").Lit(2).Op("==").Lit(0)).Block(body...),
	}
}

func (w *Writer) callLoop(lo, hi jen.Code) jen.Code {
	return jen.Id(w.stem+"KernelPortable").Call(jen.Id("cols"), lo, hi, jen.Id("dt"), jen.Id("dt64"))
}

const entryDoc = "runs the kernel on rows [lo, hi) of the columns that cols lists."

// PlainEntry returns the entry point where there is no assembly.
func (w *Writer) PlainEntry() jen.Code {
	return function(w.stem+"Kernel", entryDoc, w.callLoop(jen.Id("lo"), jen.Id("hi")))
}
