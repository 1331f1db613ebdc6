package vet

import (
	"go/ast"
	"go/types"
	"slices"
)

// anyMethod prefixes the node of all methods of one name whose type is put in an interface.
const anyMethod = "method "

func (s *scan) addEdge(from string, e edge) {
	if n := s.node(from); !slices.ContainsFunc(n.Edges, func(old edge) bool { return old.To == e.To && old.Allowed == e.Allowed }) {
		n.Edges = append(n.Edges, e)
	}
}

// link adds n's edges to the call graph. To mention a function is to reach it.
func (s *scan) link(n ast.Node) {
	switch n := n.(type) {
	case *ast.FuncLit:
		s.addEdge(s.fn.parent.key, edge{To: s.fn.key, Site: s.site(n.Pos())})
	case *ast.Ident:
		s.linkName(n)
	case *ast.TypeAssertExpr:
		if n.Type != nil {
			s.assert(n.Type)
		}
	case *ast.CaseClause:
		for _, e := range n.List {
			if s.info.Types[e].IsType() {
				s.assert(e)
			}
		}
	}
	s.assignments(n, func(to types.Type, value ast.Expr, from types.Type) { s.convert(to, from, value) })
}

func (s *scan) linkName(id *ast.Ident) {
	object := s.info.Uses[id]
	var e edge
	switch o := object.(type) {
	case *types.Func:
		e.To = funcKey(o)
	case *types.Var:
		if isGlobal(o) || o.IsField() && (holdsFuncs(o.Type()) || s.systemFields[o]) {
			e.To = varKey(o)
		}
	case *types.Const:
		if isGlobal(o) {
			e.To = constKey(o)
		}
	}
	if e.To != "" {
		if e.Site = s.site(id.Pos()); object.Pkg() != s.pass.Pkg || s.generated[s.site(object.Pos()).File] {
			e.Allowed = s.allowedAt(e.Site)
		}
		s.addEdge(s.fn.key, e)
	}
	if instance, ok := s.info.Instances[id]; ok && object != nil {
		if generic, ok := object.Type().(interface{ TypeParams() *types.TypeParamList }); ok {
			for i := range min(generic.TypeParams().Len(), instance.TypeArgs.Len()) {
				s.convert(generic.TypeParams().At(i).Constraint(), instance.TypeArgs.At(i), id)
			}
		}
	}
}

// assert links an asserted interface to every method that it might find.
func (s *scan) assert(e ast.Expr) {
	if i, ok := s.info.TypeOf(e).Underlying().(*types.Interface); ok {
		for m := range i.Methods() {
			s.addEdge(funcKey(m), edge{To: anyMethod + m.Id(), Site: s.site(e.Pos())})
		}
	}
}

// convert links an interface's methods to those of a type that is put in it.
func (s *scan) convert(to, from types.Type, at ast.Expr) {
	if to == nil || from == nil || !types.IsInterface(to) || types.Identical(to, from) {
		return
	}
	wanted := types.NewMethodSet(to)
	for selection := range types.NewMethodSet(from).Methods() {
		m := selection.Obj().(*types.Func)
		e := edge{To: funcKey(m), Site: s.site(at.Pos())}
		s.addEdge(anyMethod+m.Id(), e)
		if w := wanted.Lookup(m.Pkg(), m.Name()); w != nil {
			s.addEdge(funcKey(w.Obj().(*types.Func)), e)
			// The standard library calls these on the caller's behalf, as sort.Stable calls Less.
			if w.Obj().Pkg() != nil && among(w.Obj().Pkg().Path(), "sort container/heap") {
				s.addEdge(s.fn.key, e)
			}
		}
	}
}

// assignments calls assign for each value that n gives to a place of a known type.
func (s *scan) assignments(n ast.Node, assign func(to types.Type, value ast.Expr, from types.Type)) {
	list := func(values []ast.Expr, to func(int) types.Type) {
		for i, v := range values {
			if tuple, ok := s.info.TypeOf(v).(*types.Tuple); ok {
				for j := range tuple.Len() {
					assign(to(j), v, tuple.At(j).Type())
				}
			} else {
				assign(to(i), v, s.info.TypeOf(v))
			}
		}
	}
	switch n := n.(type) {
	case *ast.AssignStmt:
		list(n.Rhs, func(i int) types.Type { return s.info.TypeOf(n.Lhs[i]) })
	case *ast.ValueSpec:
		list(n.Values, func(i int) types.Type { return s.info.TypeOf(n.Names[i]) })
	case *ast.ReturnStmt:
		list(n.Results, func(i int) types.Type { return s.fn.signature.Results().At(i).Type() })
	case *ast.SendStmt:
		assign(elem(s.info.TypeOf(n.Chan)), n.Value, s.info.TypeOf(n.Value))
	case *ast.CompositeLit:
		s.elements(n, func(field *types.Var, value ast.Expr) {
			to := elem(s.info.TypeOf(n))
			if field != nil {
				to = field.Type()
			}
			assign(to, value, s.info.TypeOf(value))
		})
	case *ast.CallExpr:
		callee := s.info.Types[n.Fun]
		if callee.IsType() {
			list(n.Args, func(int) types.Type { return callee.Type })
		} else if signature, ok := shape[*types.Signature](callee.Type); ok && signature.Params().Len() > 0 {
			last := signature.Params().Len() - 1
			list(n.Args, func(i int) types.Type {
				t := signature.Params().At(min(i, last)).Type()
				if signature.Variadic() && i >= last && !n.Ellipsis.IsValid() {
					return elem(t)
				}
				return t
			})
		}
	}
}

// elements yields the values of a literal, with their fields if it is a struct.
func (s *scan) elements(lit *ast.CompositeLit, yield func(*types.Var, ast.Expr)) {
	t := s.info.TypeOf(lit)
	if is[*types.Pointer](t) {
		t = elem(t)
	}
	record, isRecord := shape[*types.Struct](t)
	for i, value := range lit.Elts {
		var field *types.Var
		if pair, ok := value.(*ast.KeyValueExpr); ok {
			if value = pair.Value; isRecord {
				field, _ = s.info.Uses[pair.Key.(*ast.Ident)].(*types.Var)
			}
		} else if isRecord {
			field = record.Field(i)
		}
		yield(field, value)
	}
}

// nodes returns what each package knows of key.
func (s *scan) nodes(key string) (found []*node) {
	if n := s.own.Nodes[key]; n != nil {
		found = append(found, n)
	}
	for _, u := range s.imports {
		if n := u.Nodes[key]; n != nil {
			found = append(found, n)
		}
	}
	return found
}

// targets returns the functions that a call of key may run: itself, or for an
// interface's method, that of each type known to be put in the interface.
func (s *scan) targets(key string, abstract bool) []string {
	if !abstract {
		return []string{key}
	}
	var keys []string
	for _, n := range s.nodes(key) {
		for _, e := range n.Edges {
			keys = merge(keys, e.To)
		}
	}
	return keys
}
