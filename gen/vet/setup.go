package vet

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// Code that runs before the first tick may write outside the world, read the
// clock and start goroutines. What it leaves for the systems must keep the other rules.
const allowedInSetup = " " + outsideRule + " " + readOnlyRule + " " + clockRule + " " + goroutineRule

// A setup is a write to something that a system may read and that no snapshot holds.
type setup struct {
	key  string // the node of what is written
	decl ast.Decl
	pos  token.Pos
}

// findSystemFields notes the fields of each type with a method that takes a system.
func (s *scan) findSystemFields(decls []ast.Decl) {
	s.systemFields = map[*types.Var]bool{}
	for _, decl := range decls {
		d, ok := decl.(*ast.FuncDecl)
		if !ok || d.Recv == nil || !s.function(d).entry {
			continue
		}
		receiver := s.info.TypeOf(d.Recv.List[0].Type)
		if is[*types.Pointer](receiver) {
			receiver = elem(receiver)
		}
		if record, ok := shape[*types.Struct](receiver); ok {
			for field := range record.Fields() {
				s.systemFields[field] = true
			}
		}
	}
}

func (t *tracer) noteSetup(field *types.Var, pos token.Pos) {
	if t.systemFields[field] {
		t.setups = appendNew(t.setups, setup{varKey(field), t.decl, pos})
	}
}

// linkSetup makes the use of a constant, a package variable or a system's field
// reach the statements that compute it. The rest of their function stays
// unreached, since that may be main.
func (s *scan) linkSetup(decls []ast.Decl, setups []setup) {
	for _, decl := range decls {
		if d, ok := decl.(*ast.GenDecl); ok && d.Tok == token.CONST {
			for _, spec := range d.Specs {
				for _, name := range spec.(*ast.ValueSpec).Names {
					setups = append(setups, setup{constKey(s.info.Defs[name].(*types.Const)), decl, name.Pos()})
				}
			}
		}
	}
	faults := map[ast.Decl][]fault{}
	for _, f := range s.sortedFunctions() {
		faults[f.decl] = append(faults[f.decl], s.node(f.key).Faults...)
	}
	for _, write := range setups {
		key := "setup of " + write.key
		s.addEdge(write.key, edge{To: key, Site: s.site(write.pos), Allowed: allowedInSetup})
		s.fn = &function{key: key}
		for _, statement := range s.computation(write) {
			for _, f := range faults[write.decl] {
				if within(s.pos(f.Site), statement) || within(s.pos(f.From), statement) {
					s.addFault(key, f)
				}
			}
			ast.Inspect(statement, s.linkInSetup)
		}
	}
	s.fn = nil
}

func (s *scan) linkInSetup(n ast.Node) bool {
	switch n := n.(type) {
	case *ast.Ident:
		s.linkName(n)
	case *ast.FuncLit:
		s.addEdge(s.fn.key, edge{To: s.literalKey(n), Site: s.site(n.Pos())})
		return false
	}
	return true
}

// computation returns the statement that makes a write, and those that may
// have changed a local variable that it depends on.
func (s *scan) computation(write setup) []ast.Node {
	var all []ast.Node
	var last ast.Node
	end := write.pos
	for n := range ast.Preorder(write.decl) {
		if isLoop(n) && within(write.pos, n) {
			end = max(end, n.End())
		}
		switch n := n.(type) {
		case *ast.AssignStmt, *ast.ValueSpec, *ast.ExprStmt, *ast.IncDecStmt, *ast.RangeStmt:
			all = append(all, n)
			if within(write.pos, n) {
				last = n
			}
		case *ast.CompositeLit:
			// A field's value is set up by itself, not by the whole literal.
			s.elements(n, func(field *types.Var, value ast.Expr) {
				if s.systemFields[field] && value.Pos() == write.pos {
					last = value
				}
			})
		}
	}
	if last == nil {
		return nil
	}
	found, seen := []ast.Node{last}, map[*types.Var]bool{}
	if assign, ok := last.(*ast.AssignStmt); ok {
		for _, place := range assign.Lhs {
			seen[s.holder(s.root(place))] = within(write.pos, place) // its other fields are not wanted
		}
	}
	for i := 0; i < len(found); i++ {
		for n := range ast.Preorder(found[i]) {
			id, _ := n.(*ast.Ident)
			v, ok := s.info.Uses[id].(*types.Var)
			if !ok || v.IsField() || isGlobal(v) || seen[v] {
				continue
			}
			seen[v] = true
			for _, statement := range all {
				if statement.Pos() < end && s.mayChange(statement, v) {
					if loop, ok := statement.(*ast.RangeStmt); ok {
						statement = loop.X
					}
					found = appendNew(found, statement)
				}
			}
		}
	}
	return found
}

// mayChange reports whether a statement assigns to a part of v, or hands it to a call that could.
func (s *scan) mayChange(statement ast.Node, v *types.Var) bool {
	var places []ast.Expr
	switch n := statement.(type) {
	case *ast.AssignStmt:
		places = n.Lhs
	case *ast.RangeStmt:
		places = []ast.Expr{n.Key, n.Value}
	case *ast.ValueSpec:
		return slices.ContainsFunc(n.Names, func(name *ast.Ident) bool { return s.info.Defs[name] == v })
	case *ast.ExprStmt:
		if call, ok := n.X.(*ast.CallExpr); ok {
			places = slices.DeleteFunc(slices.Clone(call.Args), func(arg ast.Expr) bool { return !indirect(s.info.TypeOf(arg)) })
			places = append(places, call.Fun)
		}
	}
	return slices.ContainsFunc(places, func(place ast.Expr) bool { return s.holder(s.root(place)) == v })
}
