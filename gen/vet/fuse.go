package vet

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"path/filepath"
	"slices"
	"strings"
)

const fuseRule = "fuse"

const inexact = types.IsFloat | types.IsComplex

func brief(s site) string { return fmt.Sprintf("%s:%d", filepath.Base(s.File), s.Line) }

func checkComplex(s *scan, n ast.Node) {
	var result ast.Expr
	switch n := n.(type) {
	case *ast.BinaryExpr:
		if n.Op == token.MUL || n.Op == token.QUO {
			result = n
		}
	case *ast.AssignStmt:
		if n.Tok == token.MUL_ASSIGN || n.Tok == token.QUO_ASSIGN {
			result = n.Lhs[0]
		}
	}
	if tv := s.info.Types[result]; tv.Value == nil && isBasic(tv.Type, types.IsComplex) {
		s.fault(fuseRule, n, "complex products and quotients fuse on some CPUs: compute the parts, and round each product")
	}
}

// product returns the flow of a float product or quotient. Quotients count
// because the compiler multiplies where the divisor turns out a power of two.
func (t *tracer) product(e *ast.BinaryExpr) []flow {
	if e.Op != token.MUL && e.Op != token.QUO || !isBasic(t.info.TypeOf(e), types.IsFloat) {
		return nil
	}
	return t.unrounded(e)
}

func (t *tracer) unrounded(e ast.Expr) []flow {
	f := flow{Origin: fromProduct, Name: types.ExprString(e), Site: t.site(e.Pos())}
	if name, ok := t.typeName(t.info.TypeOf(e), e.Pos()); ok {
		end := t.site(e.End()).Offset
		f.Open, f.Close = edit{f.Site.Offset, f.Site.Offset, name + "("}, edit{end, end, ")"}
	}
	return t.unlessAllowed(f)
}

// assignedProduct is product for *= and /=.
func (t *tracer) assignedProduct(n *ast.AssignStmt) []flow {
	place, factor := n.Lhs[0], n.Rhs[0]
	if !isBasic(t.info.TypeOf(place), types.IsFloat) {
		return nil
	}
	text, op := types.ExprString(place), n.Tok.String()[:1]
	f := flow{Origin: fromProduct, Name: text + " " + op + " " + types.ExprString(factor), Site: t.site(n.Pos())}
	// The fix names the place twice, so it must hold no call, receive or literal.
	if name, ok := t.typeName(t.info.TypeOf(place), n.Pos()); ok && !strings.ContainsAny(text, "(<{") {
		end := t.site(n.End()).Offset
		f.Open = edit{t.site(n.TokPos).Offset, t.site(factor.Pos()).Offset, "= " + name + "(" + text + " " + op + " "}
		f.Close = edit{end, end, ")"}
		if _, ok := factor.(*ast.BinaryExpr); ok {
			f.Open.Text, f.Close.Text = f.Open.Text+"(", "))"
		}
	}
	return t.unlessAllowed(f)
}

func (t *tracer) unlessAllowed(product flow) []flow {
	if allows(t.allowedAt(product.Site), fuseRule) {
		return nil
	}
	// Its generator would undo a fix.
	if t.generated[product.Site.File] {
		product.Open, product.Close = edit{}, edit{}
	}
	return []flow{product}
}

// typeName spells a type as the code at pos can, if it can.
func (t *tracer) typeName(of types.Type, pos token.Pos) (string, bool) {
	var object types.Object
	switch of := of.(type) {
	case *types.Basic:
		object = types.Universe.Lookup(of.Name())
	case interface{ Obj() *types.TypeName }:
		object = of.Obj()
	}
	if generic, ok := of.(interface{ TypeArgs() *types.TypeList }); object == nil || ok && generic.TypeArgs().Len() > 0 {
		return "", false
	}
	scope := t.pass.Pkg.Scope().Innermost(pos)
	if scope == nil {
		return "", false
	}
	if _, found := scope.LookupParent(object.Name(), pos); found == object {
		return object.Name(), true
	}
	for outer := scope; outer != nil && object.Exported(); outer = outer.Parent() {
		if outer.Parent() != t.pass.Pkg.Scope() {
			continue
		}
		for _, name := range outer.Names() {
			_, found := scope.LookupParent(name, pos)
			if imported, ok := found.(*types.PkgName); ok && imported.Imported() == object.Pkg() {
				return name + "." + object.Name(), true
			}
		}
	}
	return "", false
}

func (t *tracer) sumOperands(pos token.Pos, operands ...ast.Expr) {
	for _, e := range operands {
		if isBasic(t.info.TypeOf(e), inexact) {
			t.sum(whole(t.value(e)), t.site(pos), pos)
		}
	}
}

// sum notes that the code at pos brings values to the addition at adder.
func (t *tracer) sum(flows []flow, adder site, pos token.Pos) {
	here := t.site(pos)
	if allows(t.allowedAt(here), fuseRule) {
		return
	}
	for _, f := range flows {
		switch f.Origin {
		case fromParam:
			if n := t.node(f.Name); f.Bits == 0 && !hasEffect(n.Sums, f, "") {
				grow(t, f.Name, &n.Sums, effect{Param: f.Param, From: f.From, Site: adder})
			}
		case fromProduct:
			where := "a sum"
			if adder.File != f.Site.File || adder.Line != f.Site.Line {
				where += " at " + brief(adder)
			}
			found := fault{Rule: fuseRule, Site: f.Site, From: here}
			found.Message = fmt.Sprintf("%s may fuse with %s on some CPUs: round it with a conversion to its own type", f.Name, where)
			if f.Open.Text != "" {
				found.Edits = []edit{f.Open, f.Close}
			}
			t.addFault(t.fn.key, found)
		}
	}
}

func products(flows []flow) []flow {
	return slices.DeleteFunc(slices.Clone(flows), func(f flow) bool { return f.Origin != fromProduct })
}

func hasEffect(effects []effect, on flow, allowed string) bool {
	return slices.ContainsFunc(effects, func(e effect) bool { return e.Param == on.Param && e.From == on.From && e.Allowed == allowed })
}

// leaveProducts notes the products that are stored behind a parameter v, where
// the caller's next load may take them straight from a register. With params
// set, what a parameter holds may be such a product, as it is in a setter.
func (t *tracer) leaveProducts(v *types.Var, pos token.Pos, stored []flow, params bool) {
	for _, f := range stored {
		if f.Origin != fromProduct && (!params || f.Origin != fromParam) || !strings.HasPrefix(string(f.At), string(deref)) {
			continue
		}
		for _, p := range whole(t.local(v, pos)) {
			if p.Origin == fromParam && p.From == "" {
				grow(t, p.Name, &t.node(p.Name).Stores, store{p.Param, f})
			}
		}
	}
}
