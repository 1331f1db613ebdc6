package check

import (
	"go/ast"
	"go/constant"
	"go/token"
	"slices"

	"github.com/ecsgen/ecsgen/gen/internal/kernel/internal/form"
	"github.com/ecsgen/ecsgen/runtime/desc"
)

// block returns the lowered statements of a new scope.
func (c *checker) block(list []ast.Stmt) []form.Stmt {
	return c.nested(func() {
		c.scoped(func() {
			for _, s := range list {
				c.stmt(s)
			}
		})
	})
}

func (c *checker) scoped(check func()) {
	c.scopes = append(c.scopes, map[string]value{})
	check()
	c.scopes = c.scopes[:len(c.scopes)-1]
}

func (c *checker) stmt(s ast.Stmt) {
	if c.inFunction() && !c.spend(s, 1) { // its text is checked again at each call
		return
	}
	switch s := s.(type) {
	case *ast.EmptyStmt:
	case *ast.BlockStmt:
		body := c.block(s.List)
		c.out = append(c.out, body...)
	case *ast.IfStmt:
		c.scoped(func() { c.branch(s) })
	case *ast.AssignStmt:
		if s.Tok == token.ASSIGN || s.Tok == token.DEFINE {
			c.assign(s)
		} else if len(s.Lhs) != 1 || len(s.Rhs) != 1 {
			c.errorf(s, "%s takes one value on each side: split the statement", s.Tok)
		} else {
			c.update(s, s.Lhs[0], s.Tok-token.ADD_ASSIGN+token.ADD, operand{s.Rhs[0], c.expr(s.Rhs[0])})
		}
	case *ast.IncDecStmt:
		op := token.ADD
		if s.Tok == token.DEC {
			op = token.SUB
		}
		c.update(s, s.X, op, operand{s, value{number: constant.MakeInt64(1)}})
	case *ast.DeclStmt:
		c.declaration(s.Decl.(*ast.GenDecl))
	case *ast.ExprStmt:
		if call, ok := ast.Unparen(s.X).(*ast.CallExpr); (!ok || !c.effectCall(call)) && c.expr(s.X).valid() {
			c.errorf(s, "the value of %s is not used: assign it", c.text(s))
		}
	case *ast.RangeStmt:
		c.rangeLoop(s)
	case *ast.ForStmt:
		c.errorf(s, "nothing bounds this loop: write for i := range n, and break out of it")
	case *ast.ReturnStmt:
		c.returnStmt(s)
	case *ast.BranchStmt:
		c.jump(s)
	case *ast.SwitchStmt:
		c.scoped(func() { c.switchStmt(s) })
	default:
		c.errorf(s, "this statement is not in the kernel language: use assignments, if, for and switch, or a system written in Go")
	}
}

func (c *checker) branch(s *ast.IfStmt) {
	if s.Init != nil {
		c.stmt(s.Init)
	}
	lowered := &form.If{Cond: c.boolean(s.Cond), Then: c.block(s.Body.List)}
	if s.Else != nil {
		lowered.Else = c.block([]ast.Stmt{s.Else})
	}
	c.out = append(c.out, lowered)
}

// values checks the right side of an assignment to n names, and returns n values. If the first is unused, it may be invalid.
func (c *checker) values(at ast.Node, n int, list []ast.Expr, firstUnused bool) []operand {
	values := make([]operand, n)
	if len(list) == n {
		for i, e := range list {
			values[i] = operand{e, c.expr(e)}
		}
		return values
	}
	given := len(list)
	if given == 1 && c.work <= maxWork {
		e, v := list[0], c.place(list[0])
		ok := c.exists(v)
		switch {
		case !v.valid():
			return values
		case len(v.results) == n:
			for i, result := range v.results {
				values[i] = operand{e, result}
			}
			return values
		case n == 2 && ok != nil:
			if values[1] = (operand{e, scalar(ok)}); !firstUnused {
				values[0] = operand{e, c.charge(e, c.load(e, v))}
			}
			return values
		}
		given = max(len(v.results), 1)
	}
	c.errorf(at, "the left side has %d names and the right has %d values: give each name one", n, given)
	return values
}

func isBlank(e ast.Expr) bool {
	id, ok := e.(*ast.Ident)
	return ok && id.Name == "_"
}

func (c *checker) assign(s *ast.AssignStmt) {
	if len(s.Lhs) == 1 && len(s.Rhs) == 1 && s.Tok == token.ASSIGN && c.namesOutside(s.Lhs[0]) {
		if op, y, ok := selfUpdate(s.Lhs[0], s.Rhs[0]); ok {
			if target := c.target(s.Lhs[0]); target.valid() {
				c.accumulate(s.Lhs[0], target, op, operand{y, c.expr(y)})
			}
			return
		}
	}
	values := c.values(s, len(s.Lhs), s.Rhs, isBlank(s.Lhs[0]))
	scope, fresh := c.scopes[len(c.scopes)-1], s.Tok == token.ASSIGN
	var stores []store
	for i, lhs := range s.Lhs {
		id, _ := lhs.(*ast.Ident)
		if isBlank(lhs) {
			continue
		}
		if s.Tok == token.DEFINE {
			if id == nil {
				c.errorf(lhs, ":= declares a variable: use = to assign to %s", c.text(lhs))
				fresh = true
				continue
			}
			if _, old := scope[id.Name]; !old {
				c.define(id, c.typed(values[i].at, values[i].value))
				fresh = true
				continue
			}
		}
		stores = append(stores, store{lhs, c.target(lhs), values[i]})
	}
	if !fresh {
		c.errorf(s, "%s is declared already: use = to assign to it", c.text(s.Lhs[0]))
	}
	c.storeAll(stores...)
}

// namesOutside reports whether e is part of a singleton or buffer that the system writes.
func (c *checker) namesOutside(e ast.Expr) bool {
	if _, ok := c.among(e, c.System.Write); ok {
		return true
	}
	switch e := ast.Unparen(e).(type) {
	case *ast.SelectorExpr:
		return c.namesOutside(e.X)
	case *ast.IndexExpr:
		return c.namesOutside(e.X)
	default:
		return false
	}
}

// define declares a variable. One with an invalid value is known, but causes no more errors.
func (c *checker) define(id *ast.Ident, v value) {
	local := value{typ: v.typ, variable: true}
	if v.valid() {
		form.EachLeaf(v.typ, nil, func(t *desc.Type, path []form.Step) {
			leaf := &form.Var{Name: id.Name + pathName(path), Type: t, Named: !c.inPrelude()}
			c.out = append(c.out, &form.Define{Var: leaf, Value: v.leaves[len(local.leaves)]})
			c.definitions[leaf] = v.leaves[len(local.leaves)]
			local.leaves = append(local.leaves, form.Read(leaf))
		})
	}
	c.bind(id, local)
}

func (c *checker) bind(id *ast.Ident, v value) {
	scope := c.scopes[len(c.scopes)-1]
	if _, old := scope[id.Name]; old {
		c.errorf(id, "%s is declared already: choose another name", id.Name)
	} else if id.Name != "_" {
		scope[id.Name] = v
	}
}

func (c *checker) declaration(d *ast.GenDecl) {
	for _, spec := range d.Specs {
		s, ok := spec.(*ast.ValueSpec)
		if !ok {
			c.errorf(d, "a kernel declares no types: declare it in the schema")
			return
		}
		for i, v := range c.initial(s, d.Tok) {
			switch {
			case d.Tok == token.VAR:
				c.define(s.Names[i], c.typed(v.at, v.value))
			case v.mate != nil || slices.ContainsFunc(v.leaves, func(e *form.Expr) bool { return e.Op != form.Const }):
				c.bind(s.Names[i], c.errorf(v.at, "%s is not a plain constant: declare %s with :=", c.text(v.at), s.Names[i].Name))
			default:
				c.bind(s.Names[i], v.value)
			}
		}
	}
}

// initial returns the value of each name in a var or const declaration.
func (c *checker) initial(s *ast.ValueSpec, tok token.Token) []operand {
	values := make([]operand, len(s.Names))
	zeroed := len(s.Values) == 0 && s.Type != nil && tok == token.VAR
	if !zeroed {
		values = c.values(s, len(s.Names), s.Values, false)
	}
	if s.Type == nil {
		return values
	}
	t := c.wholeType(s.Type)
	for i, v := range values {
		switch {
		case t == nil:
			values[i].value = value{}
		case zeroed:
			values[i].value = c.charge(s, zero(t))
		default:
			values[i].value = c.as(v.at, v.value, t)
		}
	}
	return values
}
