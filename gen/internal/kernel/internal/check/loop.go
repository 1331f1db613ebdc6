package check

import (
	"go/ast"
	"go/token"
	"math"

	"github.com/ecsgen/ecsgen/gen/internal/kernel/internal/form"
	"github.com/ecsgen/ecsgen/runtime/desc"
)

// maxPasses bounds those of a loop times those of the loops around it.
const maxPasses = 1 << 16

// exits are the blocks that break, continue and return leave. The first two may be nil.
type exits struct{ breaks, continues, returns *form.Block }

// leavable adds the statements of build as a block, which *exit is meanwhile.
func (c *checker) leavable(exit **form.Block, build func()) {
	outer, b := *exit, &form.Block{}
	*exit = b
	b.Body = c.nested(build)
	*exit = outer
	c.out = append(c.out, b.Statements()...)
}

func (c *checker) jump(s *ast.BranchStmt) {
	to := map[token.Token]*form.Block{token.BREAK: c.breaks, token.CONTINUE: c.continues}[s.Tok]
	switch {
	case s.Label != nil || s.Tok == token.GOTO:
		c.errorf(s, "a kernel has no labels: set a bool, or return")
	case s.Tok == token.FALLTHROUGH:
		c.errorf(s, "a kernel has no fallthrough: list the values in one case")
	case to == nil:
		c.errorf(s, "%s is not in a loop: use return to end the row", s.Tok)
	default:
		c.out = append(c.out, &form.Exit{Block: to})
	}
}

func (c *checker) rangeLoop(s *ast.RangeStmt) {
	if s.Tok == token.ASSIGN {
		c.errorf(s, "a loop declares its variables: use := in place of =")
		return
	}
	c.leavable(&c.breaks, func() {
		if near := c.nearNamed(s.X); near >= 0 {
			c.visit(s, near)
		} else if b := c.bufferNamed(s.X); b != nil {
			c.errorf(s.X, "the schema does not bound the length of %s: range over min(len(%[1]s), 100), or the like", c.text(s.X))
		} else {
			c.countedLoop(s)
		}
	})
}

func (c *checker) countedLoop(s *ast.RangeStmt) {
	over := c.place(s.X)
	sequence := over.typ != nil && over.typ.Elem != nil
	var n value
	if sequence {
		n = scalar(c.op(form.Convert, form.Int32, c.length(s.X, over)))
	} else {
		n = c.typed(s.X, c.load(s.X, over))
	}
	switch {
	case !n.valid():
		return
	case !isInteger(n.typ):
		c.errorf(s.X, "%s is %s: range over an integer, an array, a list or a near", c.text(s.X), n.typeName())
		return
	case s.Value != nil && !sequence:
		c.errorf(s.Value, "a loop over an integer gives one value: remove %s", c.text(s.Value))
		return
	}
	outer := c.passes
	defer func() { c.passes = outer }()
	if c.passes *= max(c.rangeOf(n.leaves[0], 0).hi, 1); c.passes > maxPasses {
		c.errorf(s.X, "nothing in the schema bounds this loop, with those around it, to %d passes: range over a constant, a len, or min(%s, 100)", maxPasses, c.text(s.X))
		return
	}
	limit, next := c.temporary("limit", n.leaves[0]), c.temporary("next", form.Constant(n.typ, 0))
	body := c.nested(func() {
		i := c.temporary("pass", next)
		c.out = append(c.out, form.Set(next.Var, c.op(form.Add, n.typ, next, form.Constant(n.typ, 1))))
		c.spans[i.Var] = span{0, max(c.rangeOf(n.leaves[0], 0).hi-1, 0)}
		c.pass(s, func(id *ast.Ident) {
			if sequence && over.typ.Index != nil {
				c.define(id, scalar(c.op(form.Convert, over.typ.Index.Type, i)))
			} else {
				c.define(id, scalar(i))
			}
		}, func(id *ast.Ident) { c.define(id, c.charge(id, c.load(s.X, c.element(s.X, over, i)))) })
	})
	c.out = append(c.out, &form.Loop{While: c.op(form.Lt, form.Bool, next, limit), Body: body})
}

// pass adds one pass of a loop, after declaring its variables. value may be nil.
func (c *checker) pass(s *ast.RangeStmt, key, value func(*ast.Ident)) {
	c.scoped(func() {
		if id, ok := s.Key.(*ast.Ident); ok {
			key(id)
		}
		if id, ok := s.Value.(*ast.Ident); ok && value != nil {
			value(id)
		}
		c.leavable(&c.continues, func() { c.stmt(s.Body) })
	})
}

// A span holds the least and the greatest value that an integer can have.
type span struct{ lo, hi float64 }

func spanOf(t *desc.Type) span {
	count := math.Ldexp(1, 8*t.Size)
	if t.Kind == desc.KindInt {
		return span{-count / 2, count/2 - 1}
	}
	return span{0, count - 1}
}

// rangeOf follows locals a few steps back to their definitions. Such a local may not be assigned later.
func (c *checker) rangeOf(e *form.Expr, depth int) span {
	all := spanOf(e.Type)
	if depth > 8 || len(e.Args) > 0 && !isInteger(e.Args[0].Type) {
		return all
	}
	var a, b, s span
	if len(e.Args) > 0 && e.Op != form.Fetch {
		a = c.rangeOf(e.Args[0], depth+1)
		b = c.rangeOf(e.Args[len(e.Args)-1], depth+1)
	}
	switch known, isCounter := c.spans[e.Var]; {
	case e.Op == form.Const && e.Type.Kind == desc.KindInt:
		s = span{float64(e.Type.Int(e.Bits)), float64(e.Type.Int(e.Bits))}
	case e.Op == form.Const:
		s = span{float64(e.Bits), float64(e.Bits)}
	case isCounter:
		s = known
	case c.definitions[e.Var] != nil:
		s = c.rangeOf(c.definitions[e.Var], depth+1)
		c.bounding[e.Var] = c.bounding[e.Var] || s != all
	case e.Op == form.Convert:
		s = a
	case e.Op == form.Min:
		s = span{min(a.lo, b.lo), min(a.hi, b.hi)}
	case e.Op == form.Max:
		s = span{max(a.lo, b.lo), max(a.hi, b.hi)}
	case e.Op == form.Add:
		s = span{a.lo + b.lo, a.hi + b.hi}
	case e.Op == form.Sub:
		s = span{a.lo - b.hi, a.hi - b.lo}
	case e.Op == form.Mul && a.lo >= 0 && b.lo >= 0:
		s = span{0, a.hi * b.hi}
	case e.Op == form.And && b.lo >= 0:
		s = span{0, b.hi}
	case e.Op == form.Rem && b.lo > 0:
		s = span{min(max(a.lo, 1-b.hi), 0), b.hi - 1}
	default:
		return all
	}
	if s.lo < all.lo || s.hi > all.hi || max(-s.lo, s.hi) > 1<<52 && e.Op != form.Min && e.Op != form.Max && e.Op != form.Load { // it wraps, or may have
		return all
	}
	return s
}

// assigned forgets what is known of a local's value.
func (c *checker) assigned(at ast.Node, v *form.Var) {
	if c.bounding[v] {
		c.errorf(at, "%s bounds a loop above, so it cannot change: use another variable", c.text(at))
	}
	delete(c.definitions, v)
}

func (c *checker) switchStmt(s *ast.SwitchStmt) {
	if s.Init != nil {
		c.stmt(s.Init)
	}
	var tag operand
	if s.Tag != nil {
		if tag = (operand{s.Tag, c.typed(s.Tag, c.expr(s.Tag))}); !tag.valid() {
			return
		}
		tag.value = c.snapshot("tag", tag.value)
	}
	c.leavable(&c.breaks, func() { c.cases(tag, s.Body.List, nil) })
}

// cases adds the tests of some clauses, and then the default, which may be among them.
func (c *checker) cases(tag operand, clauses []ast.Stmt, otherwise *ast.CaseClause) {
	if len(clauses) == 0 {
		if otherwise != nil {
			c.stmt(&ast.BlockStmt{List: otherwise.Body})
		}
		return
	}
	clause := clauses[0].(*ast.CaseClause)
	if clause.List == nil {
		if otherwise != nil {
			c.errorf(clause, "this switch has a default already: remove one")
		}
		c.cases(tag, clauses[1:], clause)
		return
	}
	var tests []*form.Expr
	for _, e := range clause.List {
		if tag.at == nil {
			tests = append(tests, c.boolean(e))
		} else if equal := c.binary(e, token.EQL, tag, operand{e, c.expr(e)}); equal.valid() {
			tests = append(tests, equal.leaves[0])
		}
	}
	if len(tests) == 0 {
		tests = truth(false).leaves
	}
	branch := &form.If{Cond: c.reduce(form.Or, tests), Then: c.block(clause.Body)}
	branch.Else = c.nested(func() { c.cases(tag, clauses[1:], otherwise) })
	c.out = append(c.out, branch)
}
