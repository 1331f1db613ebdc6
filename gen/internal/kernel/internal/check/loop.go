package check

import (
	"go/ast"
	"go/token"

	"github.com/ecsgen/ecsgen/gen/internal/kernel/internal/form"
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
	for _, e := range []ast.Expr{s.Key, s.Value} {
		if e != nil && !isIdent(e) {
			c.errorf(e, "a loop declares its variables: write a name in place of %s", c.text(e))
			return
		}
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
	outer, most := c.passes, c.bound(n.leaves[0])
	defer func() { c.passes = outer }()
	if c.passes *= max(most, 1); c.passes > maxPasses {
		c.errorf(s.X, "nothing in the schema bounds this loop, with those around it, to %d passes: range over a constant, a len, or min(%s, 100)", maxPasses, c.text(s.X))
		return
	}
	limit, next := c.temporary("limit", n.leaves[0]), c.temporary("next", form.Constant(n.typ, 0))
	body := c.nested(func() {
		i := c.temporary("pass", next)
		c.out = append(c.out, form.Set(next.Var, c.op(form.Add, n.typ, next, form.Constant(n.typ, 1))))
		c.spans[i.Var] = span{0, max(most-1, 0)}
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
