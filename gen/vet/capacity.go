package vet

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// How much room append leaves depends on the size of a pointer, on what escapes
// to the heap, and on Go's version.
const capacityRule = "capacity"

func checkCapacity(s *scan, n ast.Node) {
	if call, ok := n.(*ast.CallExpr); ok && s.builtinName(call) == "cap" && is[*types.Slice](s.info.TypeOf(call.Args[0])) {
		if !s.fixedCapacity(call.Args[0], map[*types.Var]bool{}) && !s.onlyMakesRoom(call) {
			s.fault(capacityRule, n, "%s depends on how append grew the slice, which differs by platform: use len, or keep the limit yourself", types.ExprString(call))
		}
	}
	path, receiver, name := s.named(n)
	if among(path+"."+receiver, "bytes.Buffer strings.Builder reflect.Value") && among(name, "Cap Available") {
		s.fault(capacityRule, n, "%s.%s.%s depends on how the memory grew, which differs by platform: use Len", path, receiver, name)
	}
}

// builtinName returns the name of the built-in function that e calls, or "".
func (s *scan) builtinName(e ast.Expr) string {
	if call, ok := ast.Unparen(e).(*ast.CallExpr); ok && s.info.Types[call.Fun].IsBuiltin() {
		if id, ok := calleeName(call.Fun).(*ast.Ident); ok {
			return id.Name
		}
	}
	return ""
}

// fixedCapacity reports whether the code itself sets the capacity of the slice e.
func (s *scan) fixedCapacity(e ast.Expr, seen map[*types.Var]bool) bool {
	switch e := ast.Unparen(e).(type) {
	case nil:
		return false
	case *ast.CompositeLit:
		return true
	case *ast.CallExpr:
		path, _, name := s.named(calleeName(e.Fun))
		return s.builtinName(e) == "make" || path == "slices" && name == "Clip"
	case *ast.SliceExpr:
		return e.Slice3 || !is[*types.Slice](s.info.TypeOf(e.X)) || s.fixedCapacity(e.X, seen)
	}
	v := s.holder(e)
	if v == nil || seen[v] {
		return seen[v] || s.info.Types[e].IsNil()
	}
	seen[v] = true
	// Another package may assign to what is exported.
	return !v.Exported() && len(s.assigned[v]) > 0 &&
		!slices.ContainsFunc(s.assigned[v], func(value ast.Expr) bool { return !s.fixedCapacity(value, seen) })
}

// onlyMakesRoom reports whether a call of cap is in the condition of an if that
// does nothing but allocate, as in if cap(s) < n { s = make([]T, n) }, or sizes an allocation.
func (s *scan) onlyMakesRoom(call *ast.CallExpr) bool {
	allocates := func(e ast.Expr) bool {
		c, ok := e.(*ast.CallExpr)
		if !ok {
			return false
		}
		_, _, name := s.named(calleeName(c.Fun))
		return name == "Grow" || s.builtinName(c) == "make"
	}
	for _, n := range s.stack {
		if c, ok := n.(*ast.CallExpr); ok && s.builtinName(c) == "make" && len(c.Args) == 3 && call.Pos() >= c.Args[2].Pos() {
			return true
		}
		branch, ok := n.(*ast.IfStmt)
		if !ok || !within(call.Pos(), branch.Cond) || branch.Else != nil {
			continue
		}
		return !slices.ContainsFunc(branch.Body.List, func(statement ast.Stmt) bool {
			assign, ok := statement.(*ast.AssignStmt)
			return !ok || slices.ContainsFunc(assign.Rhs, func(e ast.Expr) bool { return !allocates(e) })
		})
	}
	return false
}

func within(pos token.Pos, n ast.Node) bool { return n.Pos() <= pos && pos < n.End() }

func grown(flows []flow) bool { return slices.Contains(flows, flow{Origin: fromAppend}) }

// checkSharedAppend finds b := append(a, x) where a was grown by append and is
// used again. The two share memory only if a had room to spare.
func (t *tracer) checkSharedAppend(call *ast.CallExpr, first []flow) {
	v := t.variable(call.Args[0])
	if v == nil || !grown(first) || slices.Contains(t.assigned[v], ast.Expr(call)) || t.returned() {
		return
	}
	usedAgain := slices.ContainsFunc(t.stack, func(n ast.Node) bool { return isLoop(n) && v.Pos() < n.Pos() })
	var replaced []ast.Expr
	for n := range ast.Preorder(t.decl) {
		if assign, ok := n.(*ast.AssignStmt); ok {
			replaced = append(replaced, assign.Lhs...)
		}
		// The next mention decides: a new value, as in a = b, ends the sharing.
		if id, ok := n.(*ast.Ident); ok && id.Pos() > call.End() && t.info.Uses[id] == v {
			usedAgain = !slices.Contains(replaced, ast.Expr(id))
			break
		}
	}
	if usedAgain {
		t.fault(capacityRule, call, "the result shares memory with %s only if that has room to spare, which differs by platform: append to slices.Clone(%[1]s)", v.Name())
	}
}

func isLoop(n ast.Node) bool {
	switch n.(type) {
	case *ast.ForStmt, *ast.RangeStmt:
		return true
	}
	return false
}

// returned reports whether the node in hand is a result of its function.
func (t *tracer) returned() bool {
	_, ok := t.stack[len(t.stack)-1].(*ast.ReturnStmt)
	return ok
}

// checkStalePointer finds a write through p := &s[i] after s = append(s, x). It
// reaches s only if s had room to spare.
func (t *tracer) checkStalePointer(place ast.Expr) {
	root := t.root(place)
	address, ok := t.onlyValue(t.variable(root)).(*ast.UnaryExpr)
	if !ok || root == ast.Unparen(place) {
		return
	}
	element, ok := ast.Unparen(address.X).(*ast.IndexExpr)
	if !ok {
		return
	}
	list := types.ExprString(element.X)
	for _, value := range t.assigned[t.holder(element.X)] {
		if value != nil && t.builtinName(value) == "append" && address.End() < value.Pos() && value.End() < place.Pos() &&
			types.ExprString(ast.Unparen(value).(*ast.CallExpr).Args[0]) == list {
			t.fault(capacityRule, place, "%s points into %s only if append did not move that, which differs by platform: index it again", types.ExprString(root), list)
		}
	}
}
