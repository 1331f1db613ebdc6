package vet

import (
	"go/ast"
	"go/token"
	"go/types"
	"strings"
)

// readAssignments notes every value that a declaration gives to a whole variable
// or field. It notes nil where no one expression is the value.
func (s *scan) readAssignments(decl ast.Decl) {
	note := func(place ast.Expr, values []ast.Expr, i, n int) {
		var value ast.Expr
		if len(values) == n {
			value = values[i]
		}
		if v := s.holder(place); v != nil {
			s.assigned[v] = append(s.assigned[v], value)
		}
	}
	for n := range ast.Preorder(decl) {
		switch n := n.(type) {
		case *ast.AssignStmt:
			for i, place := range n.Lhs {
				if n.Tok == token.ASSIGN || n.Tok == token.DEFINE {
					note(place, n.Rhs, i, len(n.Lhs))
				} else {
					note(place, nil, 0, 1)
				}
			}
		case *ast.ValueSpec:
			for i, name := range n.Names {
				if len(n.Values) > 0 {
					note(name, n.Values, i, len(n.Names))
				}
			}
		case *ast.CompositeLit:
			s.elements(n, func(field *types.Var, value ast.Expr) {
				if field != nil {
					s.assigned[field.Origin()] = append(s.assigned[field.Origin()], value)
				}
			})
		case *ast.FuncType:
			for _, param := range n.Params.List {
				for _, name := range param.Names {
					note(name, nil, 0, 1)
				}
			}
		case *ast.RangeStmt:
			note(n.Key, nil, 0, 1)
			note(n.Value, nil, 0, 1)
		case *ast.IncDecStmt:
			note(n.X, nil, 0, 1)
		case *ast.UnaryExpr:
			if n.Op == token.AND {
				note(n.X, nil, 0, 1)
			}
		}
	}
}

// holder returns the variable or field that e names, or nil.
func (s *scan) holder(e ast.Expr) *types.Var {
	e = ast.Unparen(e)
	if selector, ok := e.(*ast.SelectorExpr); ok {
		e = selector.Sel
	}
	if id, ok := e.(*ast.Ident); ok {
		if v, ok := s.info.ObjectOf(id).(*types.Var); ok {
			return v.Origin()
		}
	}
	return nil
}

// onlyValue returns the value of a local variable that is assigned once, or else nil.
func (s *scan) onlyValue(v *types.Var) ast.Expr {
	if v == nil || v.Kind() != types.LocalVar || len(s.assigned[v]) != 1 {
		return nil
	}
	value := s.assigned[v][0]
	// Only a declaration's value stands before the variable's scope, so it cannot name the variable.
	if value == nil || v.Parent() == nil {
		return nil
	}
	if _, found := v.Parent().LookupParent(v.Name(), value.Pos()); found == v {
		return nil
	}
	return ast.Unparen(value)
}

// root returns the expression of which e is a part, a slice or the address.
func (s *scan) root(e ast.Expr) ast.Expr {
	switch e := ast.Unparen(e).(type) {
	case *ast.StarExpr:
		return s.root(e.X)
	case *ast.IndexExpr:
		return s.root(e.X)
	case *ast.SliceExpr:
		return s.root(e.X)
	case *ast.UnaryExpr:
		return s.root(e.X)
	case *ast.SelectorExpr:
		if s.info.Selections[e] != nil {
			return s.root(e.X)
		}
	}
	return ast.Unparen(e)
}

// putThroughAlias notes a product that is stored behind v under the other name
// of that memory too: after p := &u, a store to p.x is one to u.x.
func (t *tracer) putThroughAlias(v *types.Var, p path, end token.Pos, flows []flow) {
	rest, behind := strings.CutPrefix(string(p), string(deref))
	flows = products(flows)
	if !behind || len(flows) == 0 {
		return
	}
	switch value := t.onlyValue(v).(type) {
	case nil:
	case *ast.UnaryExpr:
		t.put(value.X, path(rest), end, flows, false)
	case *ast.SliceExpr:
		if is[*types.Array](t.info.TypeOf(value.X)) {
			p = path(rest)
		}
		t.put(value.X, p, end, flows, false)
	default:
		t.put(value, p, end, flows, false)
	}
}

// An accessor is a method that returns a slice or pointer, such as a column, as one declaration calls it.
type accessor struct {
	decl ast.Decl
	call string
}

// accessed returns a variable that stands for the result of an accessor, so that
// what is stored through one call is seen through the next. It is nil for any other e.
func (t *tracer) accessed(e ast.Expr) *types.Var {
	call, ok := ast.Unparen(e).(*ast.CallExpr)
	if !ok || !indirect(t.info.TypeOf(call)) {
		return nil
	}
	id := calleeName(call.Fun)
	if _, receiver, _ := t.named(id); receiver == "" {
		return nil
	}
	key := accessor{t.decl, types.ExprString(call.Fun)}
	if t.accessors[key] == nil {
		t.accessors[key] = types.NewVar(call.Pos(), nil, key.call, t.info.TypeOf(call))
	}
	return t.accessors[key]
}
