package vet

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"math"
	"slices"
)

const toIntRule = "toint"

func checkToInt(s *scan, n ast.Node) {
	call, ok := n.(*ast.CallExpr)
	if !ok || !s.info.Types[call.Fun].IsType() {
		return
	}
	to, from := s.info.TypeOf(call), s.info.Types[call.Args[0]]
	if from.Value == nil && isBasic(from.Type, types.IsFloat) && isBasic(to, types.IsInteger) && !s.guarded(call) {
		sized := types.ExprString(call.Fun)
		if isWord(to) {
			sized = "int32"
		}
		s.fault(toIntRule, n, "%s differs by platform for NaN and values out of range: use detmath.ToInt[%s]", types.ExprString(call), sized)
	}
}

// guarded reports whether the conversion is of a local variable, inside ifs
// that hold it between constants which fit. Only a comparison that came out
// true rules out NaN, so an early return is no guard.
func (s *scan) guarded(conversion *ast.CallExpr) bool {
	id, ok := ast.Unparen(conversion.Args[0]).(*ast.Ident)
	to, basic := s.info.TypeOf(conversion).Underlying().(*types.Basic)
	if !ok || !basic {
		return false
	}
	v := s.info.Uses[id]
	low, high := math.Inf(-1), math.Inf(1)
	for _, n := range s.stack {
		if branch, ok := n.(*ast.IfStmt); ok && branch.Body.Pos() < id.Pos() && id.Pos() < branch.Body.End() && !s.changes(branch.Body, v) {
			s.narrow(branch.Cond, v, &low, &high)
		}
	}
	// int and uint have 32 bits on some CPUs.
	bits := int(8 * types.SizesFor("gc", "386").Sizeof(to))
	if to.Info()&types.IsUnsigned != 0 {
		return low > -1 && high < math.Ldexp(1, bits)
	}
	return low >= -math.Ldexp(1, bits-1) && high < math.Ldexp(1, bits-1)
}

// narrow tightens the bounds of v by a condition that is true.
func (s *scan) narrow(condition ast.Expr, v types.Object, low, high *float64) {
	e, ok := ast.Unparen(condition).(*ast.BinaryExpr)
	if !ok {
		return
	}
	small, large := e.X, e.Y
	switch e.Op {
	case token.LAND:
		s.narrow(e.X, v, low, high)
		s.narrow(e.Y, v, low, high)
		return
	case token.GTR, token.GEQ:
		small, large = large, small
	case token.LSS, token.LEQ:
	default:
		return
	}
	bound := func(limit ast.Expr, inwards float64) float64 {
		f, _ := constant.Float64Val(constant.ToFloat(s.info.Types[limit].Value))
		if e.Op == token.LSS || e.Op == token.GTR {
			return math.Nextafter(f, inwards)
		}
		return f
	}
	if s.names(small, v) && s.info.Types[large].Value != nil {
		*high = min(*high, bound(large, math.Inf(-1)))
	}
	if s.names(large, v) && s.info.Types[small].Value != nil {
		*low = max(*low, bound(small, math.Inf(1)))
	}
}

func (s *scan) names(e ast.Expr, v types.Object) bool {
	id, ok := ast.Unparen(e).(*ast.Ident)
	return ok && s.info.Uses[id] == v
}

// changes reports whether a block assigns to v or takes its address.
func (s *scan) changes(block ast.Node, v types.Object) bool {
	for n := range ast.Preorder(block) {
		var places []ast.Expr
		switch n := n.(type) {
		case *ast.AssignStmt:
			places = n.Lhs
		case *ast.IncDecStmt:
			places = []ast.Expr{n.X}
		case *ast.UnaryExpr:
			if n.Op == token.AND {
				places = []ast.Expr{n.X}
			}
		}
		if slices.ContainsFunc(places, func(e ast.Expr) bool { return s.names(e, v) }) {
			return true
		}
	}
	return false
}
