package vet

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
)

// A scan builds one package's unit.
type scan struct {
	*view
	pass    *analysis.Pass
	info    *types.Info
	allowed map[line]string
	funcs   map[ast.Node]*function

	stack []ast.Node // the ancestors of the node in hand
	fn    *function  // the function around it
}

// A function is a declaration, a literal, or the initialiser of package variables.
type function struct {
	key, name string
	syntax    ast.Node
	signature *types.Signature
	parent    *function
	entry     bool // it implements a method of a generated Systems interface
}

func sources(pass *analysis.Pass, tests bool) []*ast.File {
	return slices.DeleteFunc(slices.Clone(pass.Files), func(f *ast.File) bool {
		return !tests && strings.HasSuffix(pass.Fset.File(f.Pos()).Name(), "_test.go")
	})
}

func standard(pass *analysis.Pass) bool {
	first, _, _ := strings.Cut(pass.Pkg.Path(), "/")
	return !strings.Contains(first, ".") && first != "command-line-arguments" &&
		(pass.Module == nil || pass.Module.Path == "" || pass.Module.Path == "std")
}

func summarise(pass *analysis.Pass, tests bool) *view {
	v := &view{own: &unit{Nodes: map[string]*node{}}, files: map[string]*token.File{}}
	if trusted(pass.Pkg.Path()) || standard(pass) {
		return v
	}
	units := map[string]*unit{}
	for _, imported := range pass.Pkg.Imports() {
		if p := new(program); pass.ImportPackageFact(imported, p) {
			maps.Copy(units, p.Units)
		}
	}
	v.imports = sortedUnits(units)
	s := &scan{view: v, pass: pass, info: pass.TypesInfo, allowed: map[line]string{}, funcs: map[ast.Node]*function{}}
	var traced []ast.Decl
	for _, file := range sources(pass, tests) {
		tf := pass.Fset.File(file.Pos())
		v.files[tf.Name()] = tf
		readAllows(pass.Fset, file, s.allowed)
		// cgo marks its copies of people's files as generated, and keeps them outside the package's folder.
		generated := ast.IsGenerated(file) && filepath.Dir(pass.Fset.Position(file.Package).Filename) == filepath.Dir(tf.Name())
		for _, decl := range file.Decls {
			if !generated {
				s.visit(decl, s.inspect, nil)
			}
			if !generated || s.isRecordMethod(decl) {
				traced = append(traced, decl)
			}
		}
	}
	s.findRoots()
	trace(s, traced)
	units[pass.Pkg.Path()] = v.own
	pass.ExportPackageFact(&program{units})
	return v
}

func (s *scan) findRoots() {
	var takers []*function
	delegates := map[string]bool{}
	for _, f := range s.funcs {
		if f.takesSystem() {
			takers = append(takers, f)
			for _, e := range s.node(f.key).Edges {
				delegates[e.To] = delegates[e.To] || e.To != f.key
			}
		}
	}
	slices.SortFunc(takers, func(a, b *function) int { return strings.Compare(a.key, b.key) })
	// A finding names the first root that reaches it, so systems go before their helpers.
	var helpers []root
	for _, f := range takers {
		// A namesake that a system calls may belong to a resource; its caller is judged instead.
		if f.entry = f.entry && !delegates[f.key]; f.entry {
			s.own.Roots = append(s.own.Roots, root{f.key, f.name})
		} else {
			helpers = append(helpers, root{f.key, f.name})
		}
	}
	s.own.Roots = append(s.own.Roots, helpers...)
}

// isRecordMethod picks the generated methods that matter to their callers:
// those that may write to a record.
func (s *scan) isRecordMethod(decl ast.Decl) bool {
	d, ok := decl.(*ast.FuncDecl)
	if !ok || d.Recv == nil {
		return false
	}
	p, ok := s.info.Defs[d.Name].(*types.Func).Signature().Recv().Type().(*types.Pointer)
	return ok && plain(p.Elem())
}

func (f *function) takesSystem() bool {
	if f.signature == nil {
		return false
	}
	for p := range f.signature.Params().Variables() {
		if isSystem(p.Type()) {
			return true
		}
	}
	return f.signature.Recv() != nil && isSystem(f.signature.Recv().Type())
}

// function returns the function that n starts, or nil.
func (s *scan) function(n ast.Node) *function {
	f := &function{syntax: n, parent: s.fn}
	switch n := n.(type) {
	case *ast.FuncDecl:
		object := s.info.Defs[n.Name].(*types.Func)
		_, receiver, name := split(object)
		f.key, f.signature, f.name = funcKey(object), object.Signature(), s.pass.Pkg.Name()+"."+name
		if params := f.signature.Params(); receiver != "" {
			f.name = s.pass.Pkg.Name() + "." + receiver + "." + name
			if params.Len() == 1 && isSystem(params.At(0).Type()) {
				named, ok := types.Unalias(params.At(0).Type()).(*types.Named)
				f.entry = ok && named.Obj().Name() == name+"System"
			}
		}
	case *ast.FuncLit:
		f.key, f.name = s.literalKey(n), "a function in "+strings.TrimPrefix(s.fn.name, "a function in ")
		f.signature, _ = shape[*types.Signature](s.info.TypeOf(n))
	case *ast.GenDecl:
		f.key, f.name = s.literalKey(n), s.pass.Pkg.Name()
	}
	return f
}

func (s *scan) literalKey(n ast.Node) string { return "func " + s.site(n.Pos()).String() }

// visit calls before and after, either of which may be nil, around each node of decl.
func (s *scan) visit(decl ast.Decl, before, after func(ast.Node)) {
	ast.Inspect(decl, func(n ast.Node) bool {
		if n == nil {
			n, s.stack = s.stack[len(s.stack)-1], s.stack[:len(s.stack)-1]
			if after != nil {
				after(n)
			}
			if s.fn.syntax == n {
				s.fn = s.fn.parent
			}
			return true
		}
		if _, literal := n.(*ast.FuncLit); literal || n == decl {
			if s.funcs[n] == nil {
				s.funcs[n] = s.function(n)
			}
			s.fn = s.funcs[n]
		}
		if before != nil {
			before(n)
		}
		s.stack = append(s.stack, n)
		return true
	})
}

func (s *scan) inspect(n ast.Node) {
	s.link(n)
	for _, r := range rules {
		if r.check != nil {
			r.check(s, n)
		}
	}
}

func (s *scan) site(p token.Pos) site {
	at := s.pass.Fset.PositionFor(p, false)
	return site{at.Filename, at.Offset, at.Line, at.Column}
}

func (s *scan) allowedAt(at site) string { return s.allowed[line{at.File, at.Line}] }

func (s *scan) node(key string) *node {
	if s.own.Nodes[key] == nil {
		s.own.Nodes[key] = &node{}
	}
	return s.own.Nodes[key]
}

func (s *scan) addFault(key string, f fault) {
	if allows(s.allowedAt(f.Site), f.Rule) || allows(s.allowedAt(f.From), f.Rule) {
		return
	}
	n := s.node(key)
	if !slices.ContainsFunc(n.Faults, func(g fault) bool { return g.Site == f.Site && g.Rule == f.Rule }) {
		n.Faults = append(n.Faults, f)
	}
}

// fault notes that the function in hand breaks a rule at n.
func (s *scan) fault(rule string, n ast.Node, format string, args ...any) {
	f := fault{Rule: rule, Site: s.site(n.Pos()), Message: fmt.Sprintf(format, args...)}
	s.addFault(s.fn.key, f)
	// A function such as time.Now may be stored here and called elsewhere.
	if _, ok := n.(*ast.Ident); ok {
		s.addFault(f.Site.String(), f)
	}
}

// named returns the function that the identifier n uses, split into its parts.
func (s *scan) named(n ast.Node) (path, receiver, name string) {
	if id, ok := n.(*ast.Ident); ok {
		if f, ok := s.info.Uses[id].(*types.Func); ok {
			return split(f)
		}
	}
	return "", "", ""
}

// enclosingCall returns the call whose function is the identifier id, and its ancestors.
func (s *scan) enclosingCall(id ast.Node) (*ast.CallExpr, []ast.Node) {
	for i, n := range slices.Backward(s.stack) {
		if call, ok := n.(*ast.CallExpr); ok && calleeName(call.Fun) == id {
			return call, s.stack[:i]
		}
	}
	return nil, nil
}

// calleeName returns the identifier that ends an expression such as pkg.F[T], or nil.
func calleeName(e ast.Expr) ast.Node {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		return e
	case *ast.SelectorExpr:
		return e.Sel
	case *ast.IndexExpr:
		return calleeName(e.X)
	case *ast.IndexListExpr:
		return calleeName(e.X)
	}
	return nil
}
