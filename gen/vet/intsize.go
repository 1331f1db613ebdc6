package vet

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
)

// A word is an int, uint or uintptr: it has 32 bits on some CPUs and 64 on others.
// Sums and products of words have the same low 32 bits everywhere, so one that
// may overflow is a fault only where its high bits are exposed. overflow.go
// judges which may overflow.
const intSizeRule = "intsize"

var sizes32, sizes64 = types.SizesFor("gc", "386"), types.SizesFor("gc", "amd64")

func isWord(t types.Type) bool {
	return slices.ContainsFunc(shapes(t), func(s types.Type) bool {
		b, ok := s.(*types.Basic)
		return ok && (b.Kind() == types.Int || b.Kind() == types.Uint || b.Kind() == types.Uintptr)
	})
}

// wordSized lists what the standard library defines by the CPU.
var wordSized = map[string]string{
	"math":         "MaxInt MinInt MaxUint",
	"math/bits":    "UintSize LeadingZeros TrailingZeros Reverse ReverseBytes RotateLeft Add Sub Mul Div Rem",
	"math/rand":    "Int",
	"math/rand/v2": "Int Uint",
	"strconv":      "IntSize",
	"runtime":      "GOARCH",
}

func checkIntSize(s *scan, n ast.Node) {
	const remedy = " differs between 32-bit and 64-bit CPUs: "
	switch n := n.(type) {
	case *ast.Ident:
		object := s.info.Uses[n]
		if object == nil || object.Pkg() == nil || !among(n.Name, wordSized[object.Pkg().Path()]) {
			return
		}
		// The global random functions break another rule already.
		if path, receiver, _ := s.named(n); receiver != "" || !among(path, "math/rand math/rand/v2") {
			s.fault(intSizeRule, n, "%s.%s"+remedy+"use a form for 32 or 64 bits", object.Pkg().Name(), n.Name)
		}
	case *ast.UnaryExpr:
		if tv := s.info.Types[n]; n.Op == token.XOR && tv.Value != nil && isWord(tv.Type) && isBasic(tv.Type, types.IsUnsigned) {
			s.fault(intSizeRule, n, "%s"+remedy+"use uint32 or uint64", types.ExprString(n))
		}
	case *ast.CallExpr:
		if name := s.builtinName(n); among(name, "Sizeof Alignof Offsetof") && !s.sameLayout(name, n.Args[0]) {
			s.fault(intSizeRule, n, "%s"+remedy+"write the number", types.ExprString(n))
		}
	}
}

// sameLayout reports whether a function of package unsafe says the same of e on every CPU.
func (s *scan) sameLayout(function string, e ast.Expr) bool {
	t := s.info.TypeOf(e)
	if selector, ok := ast.Unparen(e).(*ast.SelectorExpr); ok && function == "Offsetof" {
		if t = s.info.TypeOf(selector.X); is[*types.Pointer](t) {
			t = elem(t)
		}
	}
	return plain(t) && sizes32.Sizeof(t) == sizes64.Sizeof(t) && (function != "Alignof" || sizes32.Alignof(t) == sizes64.Alignof(t))
}

// expose notes that the code at pos depends on the high bits of words.
func (t *tracer) expose(flows []flow, pos token.Pos) {
	here := t.site(pos)
	if allows(t.allowedAt(here), intSizeRule) {
		return
	}
	for _, f := range flows {
		switch f.Origin {
		case fromParam:
			f.At = ""
			grow(t, f.Name, &t.node(f.Name).Exposes, f)
		case fromOverflow:
			message := f.Name + " may not fit in 32 bits, which is all that int and uint have on some CPUs"
			if here.File != f.Site.File || here.Line != f.Site.Line {
				message += ", and " + brief(here) + " depends on it"
			}
			t.addFault(t.fn.key, fault{Rule: intSizeRule, Site: f.Site, From: here, Message: message + ": use a sized type, such as int64"})
		}
	}
}

// wordOperation returns the flows of x op y, which has the given type.
func (t *tracer) wordOperation(x ast.Expr, op token.Token, y ast.Expr, result types.Type) []flow {
	if !isWord(result) && (!isWord(t.info.TypeOf(x)) || !isBasic(result, types.IsBoolean)) {
		return nil
	}
	left, right := integers(t.value(x)), integers(t.value(y))
	switch op {
	case token.ADD, token.SUB, token.MUL, token.SHL:
		return t.arithmetic(x, op, y, fmt.Sprint(types.ExprString(x), " ", op, " ", types.ExprString(y)))
	case token.OR, token.XOR:
		return merge(left, right...)
	case token.AND_NOT:
		return left
	case token.AND:
		// A mask keeps high bits only if it has some.
		if t.isNegative(x) || t.isNegative(y) || overflows(left) && overflows(right) {
			return merge(left, right...)
		}
	case token.SHR:
		t.expose(left, x.Pos())
	case token.QUO, token.REM:
		t.expose(merge(left, right...), x.Pos())
	default:
		if !t.isBoundsCheck(x, y) {
			t.expose(merge(left, right...), x.Pos())
		}
	}
	return nil
}

func (t *tracer) isNegative(e ast.Expr) bool {
	value := t.info.Types[e].Value
	return value != nil && constant.Sign(value) < 0
}

// isBoundsCheck reports whether a comparison is with a length, is the half of
// such a check that compares with zero, or ends a loop that counts.
func (t *tracer) isBoundsCheck(x, y ast.Expr) bool {
	if t.isLength(x) || t.isLength(y) {
		return true
	}
	if loop, ok := t.stack[len(t.stack)-1].(*ast.ForStmt); ok {
		if post, ok := loop.Post.(*ast.IncDecStmt); ok && post.Tok == token.INC && types.ExprString(post.X) == types.ExprString(x) {
			return true
		}
	}
	if value := t.info.Types[y].Value; value == nil || constant.Sign(value) != 0 {
		return false
	}
	for _, n := range t.stack {
		if both, ok := n.(*ast.BinaryExpr); ok && (both.Op == token.LAND || both.Op == token.LOR) {
			for inner := range ast.Preorder(both) {
				if c, ok := inner.(*ast.BinaryExpr); ok && types.ExprString(c.X) == types.ExprString(x) && t.isLength(c.Y) {
					return true
				}
			}
		}
	}
	return false
}

func (t *tracer) isLength(e ast.Expr) bool {
	if value := t.onlyValue(t.variable(e)); value != nil {
		return t.isLength(value)
	}
	call, ok := ast.Unparen(e).(*ast.CallExpr)
	if !ok {
		return false
	}
	if t.info.Types[call.Fun].IsType() {
		return t.isLength(call.Args[0])
	}
	_, _, name := t.named(calleeName(call.Fun))
	return among(t.builtinName(call), "len cap") || among(name, "Len Count")
}

// assignedWord is wordOperation for an assignment such as +=.
func (t *tracer) assignedWord(n *ast.AssignStmt) []flow {
	place, op := n.Lhs[0], n.Tok-token.ADD_ASSIGN+token.ADD
	flows := t.wordOperation(place, op, n.Rhs[0], t.info.TypeOf(place))
	return slices.Concat(flows, t.compounded(place, &ast.BinaryExpr{X: place, Op: op, Y: n.Rhs[0]}))
}

// invertedWord returns the overflow of ^x or -x for a uint, whose high bits they set.
func (t *tracer) invertedWord(e *ast.UnaryExpr) []flow {
	if of := t.info.TypeOf(e); e.Op == token.ADD || !isWord(of) || !onlyUnsigned(of) {
		return nil
	}
	return t.overflow(e.Pos(), types.ExprString(e), 0)
}

func onlyUnsigned(t types.Type) bool {
	return !slices.ContainsFunc(shapes(t), func(s types.Type) bool { return !isBasic(s, types.IsUnsigned) })
}

// extremeWord returns the flows of a call of min or max, which compares its arguments.
func (t *tracer) extremeWord(call *ast.CallExpr) (flows []flow) {
	if !isWord(t.info.TypeOf(call)) {
		return nil
	}
	for _, arg := range call.Args {
		flows = merge(flows, integers(t.value(arg))...)
	}
	t.expose(flows, call.Pos())
	if t.sizedBits(call) < 31 {
		return nil
	}
	return slices.DeleteFunc(flows, func(f flow) bool { return f.Origin != fromInteger })
}

// convertWord returns the flows of a conversion between numbers.
func (t *tracer) convertWord(call *ast.CallExpr) []flow {
	arg := call.Args[0]
	to, from := t.info.TypeOf(call), t.info.TypeOf(arg)
	flows := integers(t.value(arg))
	switch {
	case isWord(from) && isWord(to):
		return flows
	case isWord(from):
		if b, ok := to.Underlying().(*types.Basic); ok && b.Info()&types.IsInteger != 0 && sizes64.Sizeof(b) <= 4 {
			flows = slices.DeleteFunc(flows, func(f flow) bool { return f.Bits != anyBitDiffers })
		}
		t.expose(flows, call.Pos())
	case !isWord(to) || t.guarded(call):
	case isBasic(from, types.IsInteger):
		bits := t.sizedBits(arg)
		if onlyUnsigned(to) && bits <= 32 && (onlyUnsigned(from) || bits < typeBits(from)) {
			return integer(bits)
		}
		if onlyUnsigned(to) || bits > 31 { // a negative number becomes a huge uint
			return t.overflow(call.Pos(), types.ExprString(call), 0)
		}
		return integer(bits)
	case !isBasic(from, types.IsNumeric): // an address
		return t.overflow(call.Pos(), types.ExprString(call), anyBitDiffers)
	}
	return nil
}
