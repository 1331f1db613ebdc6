package check

import (
	"cmp"
	_ "embed"
	"go/ast"
	"go/parser"
	"go/token"
	"slices"
	"strings"
	"sync"

	"github.com/ecsgen/ecsgen/gen/internal/kernel/internal/form"
	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/schema/source"
)

// preludeText holds the built-in functions that are written in the language itself.
//
//go:embed prelude.txt
var preludeText string

const preludePrefix = "package p\n"

var preludeFunctions = sync.OnceValue(func() map[string]*callee {
	files := token.NewFileSet()
	start := token.Pos(files.Base() + len(preludePrefix))
	file, err := parser.ParseFile(files, "", preludePrefix+preludeText, parser.SkipObjectResolution)
	if err != nil {
		panic(err) // any test finds it
	}
	all := map[string]*callee{}
	for _, d := range file.Decls {
		f := d.(*ast.FuncDecl)
		all[f.Name.Name] = &callee{name: f.Name.Name, code: code{source: preludeText, start: start}, typ: f.Type, body: f.Body}
	}
	return all
})

// A callee is a function that has been parsed. One of the prelude has no module.
type callee struct {
	name, module string
	code         code
	typ          *ast.FuncType
	body         *ast.BlockStmt
}

// A frame is what differs between a kernel and a function that it calls.
type frame struct {
	code
	Env
	exits
	roots  []*root
	scopes []map[string]value
	// calls are the functions in progress, and results are the locals that the last of them returns in.
	calls   []*callee
	results []value
	// generic is what the prelude means by T: the type of its first argument.
	generic *desc.Type
}

func (c *checker) inFunction() bool { return len(c.calls) > 0 }

func (c *checker) inPrelude() bool { return c.inFunction() && c.calls[len(c.calls)-1].module == "" }

// functionNamed returns the schema's function that e names, or nil.
func (c *checker) functionNamed(e ast.Expr) *desc.Function {
	if c.inPrelude() {
		return nil
	}
	return c.Schema.Lookup(c.qualified(e)).Function
}

// parseFunction returns nil after an error, which is reported within the function's own text.
func (c *checker) parseFunction(f *desc.Function) *callee {
	if known := c.callees[f]; known != nil {
		return known
	}
	outer := c.code
	defer func() { c.code = outer }()
	c.code = code{source: f.Source}
	e := c.parseExpr(source.EscapeKeywords)
	literal, ok := e.(*ast.FuncLit)
	if !ok {
		if e != nil {
			c.errorf(e, "a function is written as in func(x float32) float32 { return 2 * x }")
		}
		return nil
	}
	c.callees[f] = &callee{f.Name, desc.ModuleOf(f.Name), c.code, literal.Type, literal.Body}
	return c.callees[f]
}

// enter makes a function's frame the checker's, and returns the one before.
func (c *checker) enter(f *callee, generic *desc.Type) (outer frame) {
	outer = c.frame
	c.frame = frame{
		code: f.code, Env: Env{Schema: c.Schema, Module: cmp.Or(f.module, c.Module), System: &desc.System{}},
		scopes: []map[string]value{{}}, calls: append(slices.Clip(c.calls), f), generic: generic,
	}
	return outer
}

// A param is a parameter or result of a function. Its name may be nil.
type param struct {
	name *ast.Ident
	typ  *desc.Type
}

// params returns false after an error.
func (c *checker) params(list *ast.FieldList) (all []param, ok bool) {
	if list == nil {
		return nil, true
	}
	for _, field := range list.List {
		t := c.wholeType(field.Type)
		if t == nil {
			return nil, false
		}
		for _, name := range field.Names {
			all = append(all, param{name, t})
		}
		if field.Names == nil {
			all = append(all, param{nil, t})
		}
	}
	return all, true
}

// signature checks that of the function whose frame the checker has.
func (c *checker) signature(f *callee) (params, results []param, ok bool) {
	params, ok = c.params(f.typ.Params)
	results, valid := c.params(f.typ.Results)
	if valid && len(results) == 0 {
		c.errorf(f.body, "a function has no effects, so it must return something: give it a result")
	}
	return params, results, ok && len(results) > 0
}

// run adds the body of the function whose frame the checker has, and returns its results.
func (c *checker) run(f *callee, params, results []param, args []value) []value {
	for i, p := range params {
		if p.name != nil {
			c.define(p.name, args[i])
		}
	}
	for _, r := range results {
		if !c.spend(f.typ, leafCount(r.typ)) {
			return nil
		}
		v := c.snapshot("result", zero(r.typ))
		c.results = append(c.results, v)
		if v.variable = true; r.name != nil {
			c.bind(r.name, v)
		}
	}
	c.leavable(&c.returns, func() {
		for _, s := range f.body.List {
			c.stmt(s)
		}
		if !form.Terminates(c.out) && len(c.errors) == 0 {
			c.errorAt(int(f.body.Rbrace-c.start), "the function can come to its end: return a value there")
		}
	})
	return c.results
}

func (c *checker) returnStmt(s *ast.ReturnStmt) {
	named := c.inFunction() && c.calls[len(c.calls)-1].typ.Results.List[0].Names != nil
	switch {
	case !c.inFunction() && len(s.Results) > 0:
		c.errorf(s, "a kernel returns nothing: assign the value to a field")
	case c.inFunction() && (len(s.Results) > 0 || !named):
		var stores []store
		for i, v := range c.values(s, len(c.results), s.Results, false) {
			stores = append(stores, store{&ast.BadExpr{From: s.Pos(), To: s.End()}, c.results[i], v})
		}
		c.storeAll(stores...)
	}
	c.out = append(c.out, &form.Exit{Block: c.returns})
}

// inline checks a call by checking the function's body in its place. A fault in there is reported at the call.
func (c *checker) inline(at ast.Node, f *callee, generic *desc.Type, args []operand) value {
	if slices.Contains(c.calls, f) {
		return c.errorf(at, "%s calls itself, and no function may: use a loop", c.spell(f.name))
	}
	if len(c.calls) > maxDepth {
		return c.errorf(at, "calls nest more than %d deep: put some functions together", maxDepth)
	}
	if !c.spend(at, 8) {
		return value{}
	}
	var params, results []param
	var values []value
	inside := func(check func()) bool {
		outer, known := c.enter(f, generic), len(c.errors)
		check()
		c.frame = outer
		if len(c.errors) == known {
			return true
		}
		message := c.errors[known].Message
		if c.errors = c.errors[:known]; f.module != "" && message != tooLarge && !strings.HasPrefix(message, "in ") {
			message = "in " + c.spell(f.name) + ", " + message
		}
		c.errorf(at, "%s", message)
		return false
	}
	if !inside(func() { params, results, _ = c.signature(f) }) {
		return value{}
	}
	if len(args) != len(params) {
		return c.errorf(at, "%s takes %d arguments, not %d: give one for each parameter", c.spell(f.name), len(params), len(args))
	}
	for i, arg := range args {
		values = append(values, c.as(arg.at, arg.value, params[i].typ))
	}
	if slices.ContainsFunc(values, func(v value) bool { return !v.valid() }) || !inside(func() { values = c.run(f, params, results, values) }) || c.work > maxWork {
		return value{}
	}
	if len(values) == 1 {
		return values[0]
	}
	return value{results: values}
}

// prelude calls one of its functions on values that have types.
func (c *checker) prelude(at ast.Node, name string, args ...value) value {
	var operands []operand
	for _, v := range args {
		operands = append(operands, operand{at, v})
	}
	return c.inline(at, preludeFunctions()[name], args[0].typ, operands)
}

// Function checks one of the schema's by itself.
func Function(env Env, f *desc.Function) (*form.Program, form.Signature, []Error) {
	c := newChecker(env, f.Source)
	parsed := c.parseFunction(f)
	if parsed == nil {
		return nil, form.Signature{}, c.sortedErrors()
	}
	return c.function(parsed)
}

// PreludeFunction is Function for one of the prelude's.
func PreludeFunction(env Env, name string) (*form.Program, form.Signature, []Error) {
	return newChecker(env, "").function(preludeFunctions()[name])
}

func (c *checker) function(f *callee) (*form.Program, form.Signature, []Error) {
	c.enter(f, form.Float32)
	params, results, ok := c.signature(f)
	if !ok {
		return nil, form.Signature{}, c.sortedErrors()
	}
	var s form.Signature
	var args []value
	for _, p := range params {
		if !c.spend(f.typ, leafCount(p.typ)) {
			return nil, form.Signature{}, c.sortedErrors()
		}
		name, arg, leaves := "unused", value{typ: p.typ}, []*form.Var(nil)
		if p.name != nil && p.name.Name != "_" {
			name = p.name.Name
		}
		form.EachLeaf(p.typ, nil, func(t *desc.Type, path []form.Step) {
			leaves = append(leaves, &form.Var{Name: name, Type: t, Path: slices.Clone(path)})
			arg.leaves = append(arg.leaves, form.Read(leaves[len(leaves)-1]))
		})
		s.Params, s.Names, s.Leaves, args = append(s.Params, p.typ), append(s.Names, name), append(s.Leaves, leaves), append(args, arg)
	}
	p := &form.Program{}
	for _, v := range c.run(f, params, results, args) {
		s.Results, p.Results = append(s.Results, v.typ), append(p.Results, v.leaves...)
	}
	if !c.succeeded() {
		return nil, form.Signature{}, c.sortedErrors()
	}
	p.Body = c.out
	p.Prune()
	return p, s, nil
}
