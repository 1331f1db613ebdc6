package vet

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

func column(t types.Type) []flow {
	if isReadOnly(t) {
		return []flow{{Origin: fromColumn}}
	}
	return nil
}

// value returns where the value of e may come from. Callers must not change the result.
func (t *tracer) value(e ast.Expr) []flow {
	flows, ok := t.values[e]
	if ok {
		return flows
	}
	if tv := t.info.Types[e]; tv.Value == nil && !tv.IsType() {
		flows = slices.Clip(t.evaluate(e))
		if tv.Type != nil {
			b, ok := tv.Type.Underlying().(*types.Basic)
			if ok && b.Info()&inexact == 0 && b.Kind() != types.UnsafePointer && !isWord(b) {
				flows = nil
			}
		}
	}
	t.values[e] = flows
	return flows
}

func (t *tracer) evaluate(e ast.Expr) []flow {
	if id, ok := calleeName(e).(*ast.Ident); ok {
		if f, ok := t.info.Uses[id].(*types.Func); ok {
			t.bindReceiver(e, f)
			return []flow{{Origin: fromFunc, Name: funcKey(f), Site: t.site(id.Pos())}}
		}
	}
	if v := t.variable(e); v != nil {
		if isGlobal(v) {
			return append(t.foreign(v), column(v.Type())...)
		}
		return append(t.local(v, e.Pos()), t.foreign(v)...)
	}
	if outer, steps := t.outer(e); outer != nil {
		return append(project(t.value(outer), steps), column(t.info.TypeOf(e))...)
	}
	switch e := e.(type) {
	case *ast.ParenExpr:
		return t.value(e.X)
	case *ast.TypeAssertExpr:
		return t.value(e.X)
	case *ast.SliceExpr:
		if is[*types.Array](t.info.TypeOf(e.X)) {
			return t.address(e.X)
		}
		return t.value(e.X)
	case *ast.UnaryExpr:
		switch e.Op {
		case token.AND:
			return t.address(e.X)
		case token.ADD, token.SUB, token.XOR:
			return slices.Concat(t.value(e.X), t.invertedWord(e))
		}
	case *ast.BinaryExpr:
		return append(t.product(e), t.wordOperation(e.X, e.Op, e.Y, t.info.TypeOf(e))...)
	case *ast.FuncLit:
		return []flow{{Origin: fromFunc, Name: t.literalKey(e)}}
	case *ast.CompositeLit:
		return t.literal(e)
	case *ast.CallExpr:
		return t.call(e)
	}
	return nil
}

func (t *tracer) literal(lit *ast.CompositeLit) (flows []flow) {
	t.elements(lit, func(field *types.Var, value ast.Expr) {
		part := t.value(value)
		if field != nil {
			t.hold(field, part, value)
			t.noteSetup(field, value.Pos())
			part = nest(part, step(field.Name()))
		}
		flows = merge(flows, part...)
	})
	if indirect(t.info.TypeOf(lit)) {
		return nest(flows, deref)
	}
	return flows
}

// variable returns the local or package variable that e names, or nil.
func (t *tracer) variable(e ast.Expr) *types.Var {
	e = ast.Unparen(e)
	if selector, ok := e.(*ast.SelectorExpr); ok && t.info.Selections[selector] == nil {
		e = selector.Sel
	}
	if id, ok := e.(*ast.Ident); ok && id.Name != "_" {
		v, _ := t.info.ObjectOf(id).(*types.Var)
		return v
	}
	return nil
}

// foreign returns the origin of a variable that the function in hand does not own.
func (t *tracer) foreign(v *types.Var) []flow {
	if isGlobal(v) {
		return []flow{{Origin: fromGlobal, Name: v.Pkg().Name() + "." + v.Name(), Owner: varKey(v)}}
	}
	owner := t.fn
	for owner.parent != nil && (v.Pos() < owner.syntax.Pos() || v.Pos() >= owner.syntax.End()) {
		owner = owner.parent
	}
	if owner == t.fn {
		return nil
	}
	return []flow{{Origin: fromCaptured, Name: v.Name(), Owner: owner.key}}
}

// outer takes a field, an element or a dereference apart. It returns nil for anything else.
func (t *tracer) outer(e ast.Expr) (ast.Expr, path) {
	switch e := ast.Unparen(e).(type) {
	case *ast.StarExpr:
		return e.X, deref
	case *ast.IndexExpr:
		if indirect(t.info.TypeOf(e.X)) {
			return e.X, deref
		}
		return e.X, ""
	case *ast.SelectorExpr:
		if s := t.info.Selections[e]; s != nil && s.Kind() == types.FieldVal {
			steps, _ := fields(s.Recv(), s.Index())
			return e.X, steps
		}
	}
	return nil, ""
}

// fields follows a selection's indices, and returns the path and the type at its end.
func fields(t types.Type, indices []int) (p path, end types.Type) {
	for _, i := range indices {
		if is[*types.Pointer](t) {
			p, t = p+deref, elem(t)
		}
		record, ok := shape[*types.Struct](t)
		if !ok {
			break
		}
		p, t = p+step(record.Field(i).Name()), record.Field(i).Type()
	}
	return p, t
}

// address returns the flows of &e.
func (t *tracer) address(e ast.Expr) []flow { return t.addressOfPart(e, "") }

// addressOfPart returns the flows of a pointer to the part p of e.
func (t *tracer) addressOfPart(e ast.Expr, p path) []flow {
	contents := nest(project(t.value(e), p), deref)
	for {
		if pointer, ok := p.lastPointer(); ok {
			return append(contents, whole(project(t.value(e), pointer))...)
		}
		if v := t.variable(e); v != nil {
			return append(contents, t.foreign(v)...)
		}
		if e, p = t.outer(e); e == nil {
			return contents
		}
	}
}
