// Package check parses a kernel or a condition, checks it and lowers it to the
// intermediate form.
package check

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/token"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/ecsgen/ecsgen/gen/internal/kernel/internal/form"
	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/schema/source"
)

// Limits, which keep the generator's time and memory small whatever it is given.
const (
	maxSource   = 64 << 10 // bytes
	maxDepth    = 200      // levels of the syntax tree
	maxBranches = 300      // levels of the checked form, which Go must be able to parse
	maxLeaves   = 256      // scalars in one value
	maxWork     = 20000    // scalars that all expressions yield together
)

// An Env is what source text may name.
type Env struct {
	Schema   *desc.Schema
	Module   string
	Bindings []Binding
	// System declares the rest of what a kernel reaches. It may be nil.
	System *desc.System
	// FirstNeed is the index of the first pointer that is free.
	FirstNeed int
}

// A Binding is a fragment or singleton that the system declares.
type Binding struct {
	Record           *desc.Record
	Singleton, Write bool
	Column           int
}

// An Error is a fault at a line and character, both counted from 1.
type Error struct {
	Line, Col int
	Message   string
}

// code is a text that is being checked.
type code struct {
	source string
	start  token.Pos // of its first byte
}

type checker struct {
	frame
	condition bool
	errors    []Error
	work      int
	callees   map[*desc.Function]*callee

	// out is the block being built, and first holds what goes before the whole body.
	out, first []form.Stmt
	// nesting counts the blocks around out.
	nesting    int
	sources    map[sourceKey]*form.Source
	cells      map[cellKey]*form.Var
	needs      []desc.Need
	sites      []form.Site
	reductions []reduction
	// reads holds where each scalar of a singleton is first read.
	reads map[*form.Var]ast.Node
	// draws counts the row's random numbers, if it draws any.
	draws *form.Var

	// passes is the most that the loops in progress can make together. definitions holds the values of
	// the locals that have not been assigned, bounding those that a loop relies on, and spans loops' counters.
	passes      float64
	definitions map[*form.Var]*form.Expr
	bounding    map[*form.Var]bool
	spans       map[*form.Var]span
}

func newChecker(env Env, source string) *checker {
	c := &checker{
		frame: frame{code: code{source: source}, Env: env}, callees: map[*desc.Function]*callee{},
		sources: map[sourceKey]*form.Source{}, cells: map[cellKey]*form.Var{}, reads: map[*form.Var]ast.Node{},
		passes: 1, definitions: map[*form.Var]*form.Expr{}, bounding: map[*form.Var]bool{}, spans: map[*form.Var]span{},
	}
	c.System = cmp.Or(c.System, &desc.System{})
	for _, b := range env.Bindings {
		c.roots = append(c.roots, &root{Binding: b})
	}
	return c
}

// Kernel checks the statements of a kernel. It returns the program that defines their meaning, and
// the one for vectors, which is nil if Go would run every row again. They have the same Needs.
func Kernel(env Env, source string) (scalar, vector *form.Program, errs []Error) {
	c := newChecker(env, source)
	if scalar = c.kernel(); scalar == nil {
		return nil, nil, c.sortedErrors()
	}
	scalar.KeepRowInLocals()
	scalar.Prune()
	scalar.Hoist()

	c = newChecker(env, source)
	vector = c.kernel()
	again := func() *form.Var {
		return c.whole(form.Source{Index: c.need(desc.Need{Kind: desc.NeedAgain}), Name: "again", Type: form.Bool})
	}
	if !vector.Predicated(again) {
		return scalar, nil, nil
	}
	scalar.Needs, vector.Needs = c.needs, c.needs
	vector.Prune()
	vector.Hoist()
	return scalar, vector, nil
}

func (c *checker) kernel() *form.Program {
	body := c.parseBody()
	if body == nil {
		return nil
	}
	step := func(name string, t *desc.Type) value {
		return scalar(form.Read(&form.Var{Name: name, Type: t, Param: true, Uniform: true}))
	}
	c.scopes = append(c.scopes, map[string]value{"dt": step("dt", form.Float32), "dt64": step("dt64", form.Float64)})
	p := &form.Program{}
	c.leavable(&c.returns, func() { c.stmt(body) })
	c.finishReductions(p)
	if !c.succeeded() {
		return nil
	}
	if len(c.sites) > len(c.reductions) {
		p.Queue = c.need(desc.Need{Kind: desc.NeedQueue})
	}
	p.Body, p.Needs, p.Sites = slices.Concat(c.first, c.out), c.needs, c.sites
	p.Prune()
	return p
}

// Condition checks a boolean expression.
func Condition(env Env, text string) (*form.Program, []Error) {
	c := newChecker(env, text)
	c.condition = true
	e := c.parseExpr(source.EscapeEveryKeyword)
	if e == nil {
		return nil, c.sortedErrors()
	}
	result := c.boolean(e)
	if !c.succeeded() {
		return nil, c.sortedErrors()
	}
	p := &form.Program{Body: c.out, Results: []*form.Expr{result}}
	p.Prune()
	return p, nil
}

// succeeded makes the last check of a whole text, and reports whether there has been no error.
func (c *checker) succeeded() bool {
	if len(c.errors) == 0 && form.Depth(c.out) > maxBranches {
		c.errorAt(0, fmt.Sprintf("more than %d cases, early exits and blocks follow from one another here: keep such a table in an array or an asset", maxBranches))
	}
	return len(c.errors) == 0
}

func (c *checker) errorAt(offset int, message string) {
	before := c.source[:min(max(offset, 0), len(c.source))]
	line := before[strings.LastIndexByte(before, '\n')+1:]
	c.errors = append(c.errors, Error{strings.Count(before, "\n") + 1, utf8.RuneCountInString(line) + 1, message})
}

// errorf reports a fault, and returns the invalid value, which causes no more reports.
func (c *checker) errorf(at ast.Node, format string, args ...any) value {
	c.errorAt(int(at.Pos()-c.start), fmt.Sprintf(format, args...))
	return value{}
}

// text returns the source of n, short enough for a message.
func (c *checker) text(n ast.Node) string {
	from, to := int(n.Pos()-c.start), int(n.End()-c.start)
	text := []rune(strings.Join(strings.Fields(c.source[from:min(to, len(c.source))]), " "))
	if len(text) > 48 {
		return string(text[:45]) + "..."
	}
	return string(text)
}

func (c *checker) sortedErrors() []Error {
	slices.SortStableFunc(c.errors, func(a, b Error) int { return cmp.Or(a.Line-b.Line, a.Col-b.Col) })
	return slices.Compact(c.errors)
}
