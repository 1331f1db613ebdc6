package vet

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"
)

// A tracer follows values through a package until its summaries stop growing.
type tracer struct {
	*scan
	defs    map[*types.Var][]*def
	values  map[ast.Expr][]flow // of this pass over a declaration
	callers map[string][]ast.Decl
	decl    ast.Decl
	queue   []ast.Decl
	depth   int // of callValue

	accessors map[accessor]*types.Var
	setups    []setup
}

// A def is one assignment to a local variable or to a part of it.
type def struct {
	end   token.Pos
	block ast.Node // where it hides earlier assignments; nil if it is partial
	flows []flow
}

// trace also returns the writes that may prepare something for the systems.
func trace(s *scan, decls []ast.Decl) []setup {
	t := &tracer{scan: s, defs: map[*types.Var][]*def{}, callers: map[string][]ast.Decl{}, queue: decls, accessors: map[accessor]*types.Var{}}
	for len(t.queue) > 0 {
		t.decl, t.queue = t.queue[0], t.queue[1:]
		t.values = map[ast.Expr][]flow{}
		s.visit(t.decl, t.enter, t.leave)
	}
	return t.setups
}

func (t *tracer) again(decls ...ast.Decl) {
	for _, d := range decls {
		if !slices.Contains(t.queue, d) {
			t.queue = append(t.queue, d)
		}
	}
}

// grow adds to a part of the summary of the function key.
func grow[T comparable](t *tracer, key string, set *[]T, more ...T) {
	before := len(*set)
	if *set = merge(*set, more...); len(*set) > before {
		t.again(t.callers[key]...)
	}
}

func (t *tracer) enter(n ast.Node) {
	if n == t.fn.syntax && t.fn.signature != nil {
		params := append([]*types.Var{t.fn.signature.Recv()}, slices.Collect(t.fn.signature.Params().Variables())...)
		for i, p := range params {
			if p == nil {
				continue
			}
			f := flow{Origin: fromParam, Name: t.fn.key, Param: i}
			if isReadOnly(p.Type()) {
				f = flow{Origin: fromColumn}
			}
			t.define(p, n.Pos(), n, []flow{f})
		}
	}
	if body, ok := n.(*ast.BlockStmt); ok {
		if loop, ok := t.stack[len(t.stack)-1].(*ast.RangeStmt); ok {
			t.bindRange(loop, body)
		}
	}
	if v, ok := t.info.Implicits[n].(*types.Var); ok {
		if _, clause := n.(*ast.CaseClause); clause {
			guard := t.stack[len(t.stack)-2].(*ast.TypeSwitchStmt).Assign.(*ast.AssignStmt)
			t.define(v, n.Pos(), n, t.value(guard.Rhs[0]))
		}
	}
}

func (t *tracer) bindRange(loop *ast.RangeStmt, body *ast.BlockStmt) {
	over := t.info.TypeOf(loop.X)
	items := t.value(loop.X)
	if is[*types.Signature](over) {
		items = nil
	} else if indirect(over) {
		items = project(items, deref)
	}
	if loop.Key != nil {
		t.assign(loop.Key, body.Pos(), column(t.info.TypeOf(loop.Key)))
	}
	if loop.Value != nil {
		t.assign(loop.Value, body.Pos(), slices.Concat(items, column(t.info.TypeOf(loop.Value))))
	}
}

func (t *tracer) leave(n ast.Node) {
	switch n := n.(type) {
	case *ast.AssignStmt:
		switch n.Tok {
		case token.ASSIGN, token.DEFINE:
			t.assignAll(n.Lhs, n.Rhs, n.End())
		case token.MUL_ASSIGN, token.QUO_ASSIGN:
			t.assign(n.Lhs[0], n.End(), append(t.assignedProduct(n), t.assignedWord(n)...))
		default:
			t.sumOperands(n.Pos(), n.Lhs[0], n.Rhs[0])
			t.assign(n.Lhs[0], n.End(), t.assignedWord(n))
		}
	case *ast.ValueSpec:
		names := make([]ast.Expr, len(n.Names))
		for i, name := range n.Names {
			names[i] = name
		}
		if len(n.Values) > 0 {
			t.assignAll(names, n.Values, n.End())
		}
	case *ast.IncDecStmt:
		t.sumOperands(n.Pos(), n.X)
		t.assign(n.X, n.End(), integers(t.value(n.X)))
	case *ast.BinaryExpr:
		if n.Op == token.ADD || n.Op == token.SUB {
			t.sumOperands(n.OpPos, n.X, n.Y)
		}
		t.value(n)
	case *ast.SwitchStmt:
		if n.Tag != nil {
			t.expose(t.value(n.Tag), n.Tag.Pos())
		}
	case *ast.IndexExpr:
		if is[*types.Map](t.info.TypeOf(n.X)) {
			t.expose(t.value(n.Index), n.Index.Pos())
		}
	case *ast.SendStmt:
		t.write(t.value(n.Chan), effect{Site: t.site(n.Pos())}, "")
	case *ast.ReturnStmt:
		t.returns(n)
	case *ast.CallExpr, *ast.CompositeLit, *ast.SelectorExpr:
		t.value(n.(ast.Expr))
	}
}

func (t *tracer) returns(n *ast.ReturnStmt) {
	results := t.fn.signature.Results()
	for i := range results.Len() {
		var flows []flow
		if len(n.Results) == 0 {
			flows = t.local(results.At(i), n.Pos())
		} else {
			flows = t.nth(n.Results, i, results.Len())
		}
		grow(t, t.fn.key, &t.node(t.fn.key).Results, nest(flows, step(strconv.Itoa(i)))...)
	}
}

// nth returns value i of the n that a list of expressions gives.
func (t *tracer) nth(list []ast.Expr, i, n int) []flow {
	if len(list) == n {
		return t.value(list[i])
	}
	if _, ok := ast.Unparen(list[0]).(*ast.CallExpr); ok {
		return project(t.value(list[0]), step(strconv.Itoa(i)))
	}
	if i == 0 { // v, ok
		return t.value(list[0])
	}
	return nil
}

func (t *tracer) assignAll(places, values []ast.Expr, end token.Pos) {
	for i, place := range places {
		flows := t.nth(values, i, len(places))
		if len(values) == len(places) {
			flows = slices.Concat(flows, t.compounded(place, values[i]))
		}
		t.assign(place, end, flows)
	}
}

// assign writes a value to a place, with effect from end on.
func (t *tracer) assign(place ast.Expr, end token.Pos, flows []flow) {
	t.write(t.address(place), effect{Site: t.site(place.Pos())}, "")
	t.checkStalePointer(place)
	t.put(place, "", end, flows, true)
}

// put notes that the part p of a place now holds a value, which may replace the old one.
func (t *tracer) put(place ast.Expr, p path, end token.Pos, flows []flow, replace bool) {
	of := t.info.TypeOf(place)
	_, generic := of.(*types.TypeParam)
	holdsFloat := generic || isBasic(of, inexact)
	for {
		outer, steps := t.outer(place)
		if outer == nil {
			break
		}
		if selector, ok := ast.Unparen(place).(*ast.SelectorExpr); ok {
			field := t.info.Uses[selector.Sel].(*types.Var)
			t.hold(field, flows, place)
			t.noteSetup(field, place.Pos())
			// Another system may read it, and values are not followed that far.
			if p == "" && strings.HasPrefix(string(steps), string(deref)) {
				t.expose(whole(flows), place.Pos())
			}
		}
		place, p, replace = outer, steps+p, false
	}
	v := t.variable(place)
	if v == nil {
		v = t.accessed(place)
	}
	if v == nil {
		return
	}
	if isGlobal(v) {
		t.hold(v, flows, place)
		t.expose(flows, place.Pos())
		return
	}
	var block ast.Node
	if replace && len(t.stack) > 0 {
		block = t.stack[len(t.stack)-1]
		if _, post := block.(*ast.ForStmt); post {
			block = nil
		}
	}
	t.putThroughAlias(v, p, end, flows)
	flows = nest(flows, p)
	t.define(v, end, block, flows)
	t.leaveProducts(v, place.Pos(), flows, holdsFloat)
}

func (t *tracer) define(v *types.Var, end token.Pos, block ast.Node, flows []flow) {
	i := slices.IndexFunc(t.defs[v], func(d *def) bool { return d.end == end && d.block == block })
	if i < 0 {
		i, t.defs[v] = len(t.defs[v]), append(t.defs[v], &def{end: end, block: block})
	}
	d := t.defs[v][i]
	before := len(d.flows)
	// A loop or a closure lets an earlier expression see this assignment.
	if d.flows = merge(d.flows, flows...); len(d.flows) > before && end != t.fn.syntax.Pos() {
		t.again(t.decl)
	}
}

// local returns what a variable may hold at pos: the last assignment that is
// sure to have run, those after it, and those that a loop brings round.
func (t *tracer) local(v *types.Var, pos token.Pos) (flows []flow) {
	from, to := token.NoPos, pos
	for _, d := range t.defs[v] {
		if d.block != nil && d.end <= pos && pos < d.block.End() {
			from = max(from, d.end)
		}
	}
	for _, n := range t.stack {
		switch n.(type) {
		case *ast.ForStmt, *ast.RangeStmt:
			if n.Pos() >= from {
				to = max(to, n.End())
			}
		case *ast.FuncLit:
			if n.Pos() >= from {
				to = t.decl.End()
			}
		}
	}
	for _, d := range t.defs[v] {
		if from <= d.end && d.end <= to {
			flows = merge(flows, d.flows...)
		}
	}
	return flows
}

// hold links a field or package variable to the functions that are stored in it.
func (t *tracer) hold(v *types.Var, flows []flow, at ast.Node) {
	if holdsFuncs(v.Type()) {
		t.linkFuncs(varKey(v), flows, at)
	}
}

func paramKey(function string, i int) string { return function + " parameter " + strconv.Itoa(i) }

func (t *tracer) linkFuncs(from string, flows []flow, at ast.Node) {
	for _, f := range flows {
		switch f.Origin {
		case fromFunc:
			t.addEdge(from, edge{To: f.Name, Site: t.site(at.Pos())})
			t.addEdge(from, edge{To: f.Site.String(), Site: t.site(at.Pos())})
		case fromParam:
			t.addEdge(from, edge{To: paramKey(f.Name, f.Param), Site: t.site(at.Pos())})
		case fromGlobal:
			t.addEdge(from, edge{To: f.Owner, Site: t.site(at.Pos())})
		}
	}
}
