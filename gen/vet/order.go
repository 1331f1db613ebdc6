package vet

import (
	"go/ast"
	"go/types"
	"slices"
)

const (
	mapRule  = "maporder"
	sortRule = "sort"
)

func checkMapOrder(s *scan, n ast.Node) {
	const remedy = "is in random order: use slices.Sorted(maps.Keys(m)), or a slice"
	if loop, ok := n.(*ast.RangeStmt); ok && loop.Key != nil && is[*types.Map](s.info.TypeOf(loop.X)) {
		if !s.sortedNext(collected(loop), loop, s.stack[len(s.stack)-1]) {
			s.fault(mapRule, n, "a range over a map "+remedy)
		}
	}
	switch path, receiver, name := s.named(n); {
	case among(path, "maps golang.org/x/exp/maps") && among(name, "Keys Values All"):
		if call, outer := s.enclosingCall(n); call == nil || !s.orderIsDropped(outer) {
			s.fault(mapRule, n, "maps.%s "+remedy, name)
		}
	case path == "sync" && name == "Range", path == "reflect" && among(name, "MapKeys MapRange"):
		s.fault(mapRule, n, "%s.%s.%s "+remedy, path, receiver, name)
	}
}

// orderIsDropped reports whether the ancestors of a sequence sort it or put it in a map.
func (s *scan) orderIsDropped(outer []ast.Node) bool {
	call, ok := outer[len(outer)-1].(*ast.CallExpr)
	if !ok {
		return false
	}
	switch path, _, name := s.named(calleeName(call.Fun)); path + "." + name {
	case "slices.Sorted", "maps.Collect", "maps.Insert":
		return true
	case "slices.SortedFunc", "slices.SortedStableFunc":
		return s.totalOrder(call)
	case "slices.Collect", "slices.AppendSeq":
		assign, ok := outer[len(outer)-2].(*ast.AssignStmt)
		return ok && len(assign.Lhs) == 1 && s.sortedNext(assign.Lhs[0], assign, outer[len(outer)-3])
	}
	return false
}

// collected returns list if all that a loop does is list = append(list, key), or else nil.
func collected(loop *ast.RangeStmt) ast.Expr {
	if len(loop.Body.List) != 1 {
		return nil
	}
	assign, ok := loop.Body.List[0].(*ast.AssignStmt)
	if !ok {
		return nil
	}
	for _, item := range []ast.Expr{loop.Key, loop.Value} {
		if item != nil && types.ExprString(assign.Rhs[0]) == "append("+types.ExprString(assign.Lhs[0])+", "+types.ExprString(item)+")" {
			return assign.Lhs[0]
		}
	}
	return nil
}

// sortedNext reports whether the statement that follows after in block puts list in a total order.
func (s *scan) sortedNext(list ast.Expr, after ast.Stmt, block ast.Node) bool {
	var statements []ast.Stmt
	switch block := block.(type) {
	case *ast.BlockStmt:
		statements = block.List
	case *ast.CaseClause:
		statements = block.Body
	}
	i := slices.Index(statements, after) + 1
	if list == nil || i == 0 || i == len(statements) {
		return false
	}
	next, ok := statements[i].(*ast.ExprStmt)
	if !ok {
		return false
	}
	call, ok := next.X.(*ast.CallExpr)
	if !ok || len(call.Args) == 0 || types.ExprString(call.Args[0]) != types.ExprString(list) {
		return false
	}
	path, _, name := s.named(calleeName(call.Fun))
	return among(path+"."+name, "slices.Sort sort.Ints sort.Strings sort.Float64s") ||
		path == "slices" && among(name, "SortFunc SortStableFunc") && s.totalOrder(call)
}

func checkSort(s *scan, n ast.Node) {
	path, receiver, name := s.named(n)
	if receiver != "" {
		return
	}
	var stable string
	switch path + "." + name {
	case "sort.Sort":
		stable = "Stable"
	case "sort.Slice":
		stable = "SliceStable"
	case "slices.SortFunc":
		stable = "SortStableFunc"
	case "slices.SortedFunc":
		stable = "SortedStableFunc"
	default:
		return
	}
	if call, _ := s.enclosingCall(n); call == nil || !s.totalOrder(call) {
		s.fault(sortRule, n, "%s.%s orders ties as the Go version likes: use %[1]s.%[3]s", path, name, stable)
	}
}

// totalOrder reports whether a sort compares whole elements, so that only equal ones tie.
func (s *scan) totalOrder(sort *ast.CallExpr) bool {
	if len(sort.Args) != 2 {
		return false
	}
	compare := sort.Args[1]
	if lit, ok := compare.(*ast.FuncLit); ok && len(lit.Body.List) == 1 {
		result, ok := lit.Body.List[0].(*ast.ReturnStmt)
		if !ok || len(result.Results) != 1 {
			return false
		}
		call, ok := result.Results[0].(*ast.CallExpr)
		if !ok {
			return false
		}
		operands := call.Args
		if method, ok := call.Fun.(*ast.SelectorExpr); ok && len(operands) == 1 {
			operands = []ast.Expr{method.X, operands[0]}
		}
		for p := range s.info.TypeOf(lit).(*types.Signature).Params().Variables() {
			if !slices.ContainsFunc(operands, func(e ast.Expr) bool { return types.ExprString(e) == p.Name() }) {
				return false
			}
		}
		compare = call.Fun
	}
	path, receiver, name := s.named(calleeName(compare))
	return name == "Compare" && (among(path, "cmp strings") || trusted(path) && receiver == "Entity")
}
