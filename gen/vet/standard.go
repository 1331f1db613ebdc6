package vet

import (
	"go/ast"
	"go/types"
	"strings"
)

// neverAdds lists the standard functions that neither add a float that they are
// given nor hand it back. Any other may be inlined, so it counts as a sum. A
// test runs those of package math on a CPU that fuses.
var neverAdds = map[string]string{
	"math": "Abs Ceil Copysign FMA Floor IsInf IsNaN Max Min Round RoundToEven Signbit Sqrt Trunc",
	"cmp":  "Compare Less",
	"slices": "BinarySearch Clip Compact Compare Contains Delete Equal Grow Index Insert IsSorted Replace Reverse " +
		"Sort SortFunc SortStableFunc",
	"strconv": "AppendFloat FormatFloat",
}

func isStandard(path string) bool {
	first, _, _ := strings.Cut(path, "/")
	return !strings.Contains(first, ".") && first != "command-line-arguments"
}

// callLibrary stands in for the summary of a function of the standard library,
// whose source is not read, and returns the flows of its result.
func (t *tracer) callLibrary(f *types.Func, args []argument, at ast.Expr) []flow {
	path, _, name := split(f)
	_, isCall := at.(*ast.CallExpr)
	if path == runtimePath+"detmath" && name == "ToInt" && isCall && isWord(t.info.TypeOf(at)) {
		return t.overflow(at.Pos(), types.ExprString(at), anyBitDiffers)
	}
	// A module's path need not have a dot, but each of its packages has a unit.
	if !isStandard(path) || f.Pkg() == nil || f.Pkg() == t.pass.Pkg || t.summarised[path] {
		return nil
	}
	params := f.Origin().Signature().Params()
	for i := range min(params.Len(), len(args)-1) {
		flows, declared := args[i+1].flows, params.At(i).Type()
		if path != "slices" || !isWord(declared) { // else it is an index or a length
			t.expose(flows, at.Pos())
		}
		if is[*types.Signature](declared) { // such as the comparison of a sort
			t.expose(t.follow(flows, called+step("0")), at.Pos())
		}
		if among(name, neverAdds[path]) {
			continue
		}
		if is[*types.Slice](declared) {
			flows, declared = project(flows, deref), elem(declared)
		}
		if _, generic := declared.(*types.TypeParam); generic || isBasic(declared, inexact) {
			t.sum(flows, t.site(at.Pos()), at.Pos())
		}
	}
	switch {
	case path == "math" && isCall && among(name, "Pow10 Ldexp"): // they end in a product
		return t.unrounded(at)
	case path == "slices" && among(name, "AppendSeq Clone Collect Concat Grow Insert Replace Sorted SortedFunc SortedStableFunc"):
		return []flow{{Origin: fromAppend}}
	}
	return nil
}
