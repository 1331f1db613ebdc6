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
	outer := c.out
	c.out = nil
	c.scoped(func() {
		for _, s := range list {
			c.stmt(s)
		}
	})
	body := c.out
	c.out = outer
	return body
}

func (c *checker) scoped(check func()) {
	c.scopes = append(c.scopes, map[string]value{})
	check()
	c.scopes = c.scopes[:len(c.scopes)-1]
}

func (c *checker) stmt(s ast.Stmt) {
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
		if c.expr(s.X).valid() {
			c.errorf(s, "the value of %s is not used: assign it", c.text(s))
		}
	case *ast.ForStmt, *ast.RangeStmt:
		c.errorf(s, "a kernel has no loops, and runs once for each entity: use a system written in Go")
	case *ast.ReturnStmt, *ast.BranchStmt:
		c.errorf(s, "a kernel cannot %s: put the statements to skip under an if", c.text(s))
	case *ast.SwitchStmt:
		c.errorf(s, "a kernel has no switch: use if and else if")
	default:
		c.errorf(s, "this statement is not in the kernel language: use assignments and if, or a system written in Go")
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

// target returns the loaded value of e, whose leaves must be assignable.
func (c *checker) target(e ast.Expr) value {
	place := c.place(e)
	b := place.binding
	switch {
	case !place.valid() || place.variable:
		return c.charge(e, place)
	case b == nil:
		return c.errorf(e, "%s cannot be assigned: assign to a field, or declare a variable with :=", c.text(e))
	case b.Singleton:
		return c.errorf(e, "%s is a singleton, which a kernel can only read: write it from a system written in Go", c.spell(b.Record.Name))
	case !b.Write:
		return c.errorf(e, "the system only reads %s: move it from read to write", c.spell(b.Record.Name))
	}
	for _, f := range b.Record.Fields {
		if f.Relation != "" && (len(place.path) == 0 || place.path[0].Field == f) {
			return c.errorf(e, "%s.%s is a relation, which a kernel can only read: set it from a system written in Go", c.spell(b.Record.Name), f.Name)
		}
	}
	return c.charge(e, c.load(e, place))
}

// store adds the assignment of v to target, if both are valid.
func (c *checker) store(s *form.Assign, target value, v operand) {
	if !target.valid() {
		return
	}
	for i, leaf := range c.as(v.at, v.value, target.typ).leaves {
		s.Targets, s.Values = append(s.Targets, target.leaves[i].Var), append(s.Values, leaf)
	}
}

// update checks x op= y.
func (c *checker) update(at ast.Node, x ast.Expr, op token.Token, y operand) {
	target, s := c.target(x), &form.Assign{}
	if target.valid() && isInteger(target.typ) && isStep(y.value) {
		c.errorf(y.at, "%s is a fraction of a second, and %s is %s: count ticks, or make it a float", c.text(y.at), c.text(x), target.typ)
		return
	}
	c.store(s, target, operand{at, c.binary(at, op, operand{x, target}, y)})
	c.out = append(c.out, s)
}

// values checks the right side of an assignment to n names, and returns n values.
func (c *checker) values(at ast.Node, n int, list []ast.Expr) []operand {
	values := make([]operand, n)
	if len(list) != n {
		c.errorf(at, "the left side has %d names and the right has %d values: give each name one", n, len(list))
		return values
	}
	for i, e := range list {
		values[i] = operand{e, c.expr(e)}
	}
	return values
}

func (c *checker) assign(s *ast.AssignStmt) {
	values, lowered := c.values(s, len(s.Lhs), s.Rhs), &form.Assign{}
	scope, fresh := c.scopes[len(c.scopes)-1], s.Tok == token.ASSIGN
	for i, lhs := range s.Lhs {
		id, _ := lhs.(*ast.Ident)
		if id != nil && id.Name == "_" {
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
		c.store(lowered, c.target(lhs), values[i])
	}
	if !fresh {
		c.errorf(s, "%s is declared already: use = to assign to it", c.text(s.Lhs[0]))
	}
	c.out = append(c.out, lowered)
}

// define declares a variable. One with an invalid value is known, but causes no more errors.
func (c *checker) define(id *ast.Ident, v value) {
	local := value{typ: v.typ, variable: true}
	if v.valid() {
		eachLeaf(v.typ, nil, func(t *desc.Type, path []form.Step) {
			leaf := &form.Var{Name: id.Name + pathName(path), Type: t, Named: true}
			c.out = append(c.out, &form.Define{Var: leaf, Value: v.leaves[len(local.leaves)]})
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
			case slices.ContainsFunc(v.leaves, func(e *form.Expr) bool { return e.Op != form.Const }):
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
		values = c.values(s, len(s.Names), s.Values)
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
