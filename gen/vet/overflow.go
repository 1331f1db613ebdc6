package vet

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
)

// The world's state has sized types, so a word that was converted from one may
// need as many bits as that type has. Any other word is taken for an index, a
// length or a counter, and sums and products of those for more of the same.
const (
	countBits      = 15 // what such a word is taken to need
	multipliedBits = 16 // what a function is taken to add to a parameter that it multiplies

	// anyBitDiffers marks an overflow that even a conversion to 32 bits exposes.
	anyBitDiffers = -1
)

// integers keeps the flows that say how large a word is.
func integers(flows []flow) []flow {
	return slices.DeleteFunc(whole(flows), func(f flow) bool {
		return f.Origin != fromInteger && f.Origin != fromOverflow && f.Origin != fromParam
	})
}

func integer(bits int) []flow {
	if bits == 0 {
		return nil
	}
	return []flow{{Origin: fromInteger, Bits: bits}}
}

func overflows(flows []flow) bool {
	return slices.ContainsFunc(flows, func(f flow) bool { return f.Origin == fromOverflow })
}

func (t *tracer) overflow(pos token.Pos, text string, bits int) []flow {
	if allows(t.allowedAt(t.site(pos)), intSizeRule) {
		return nil
	}
	return []flow{{Origin: fromOverflow, Name: text, Site: t.site(pos), Bits: bits}}
}

// wordBits returns what a word may need, besides its sign, or 0 if it is a count.
func (t *tracer) wordBits(e ast.Expr) (bits int) {
	if t.info.Types[e].Value != nil {
		return t.sizedBits(e)
	}
	for _, f := range integers(t.value(e)) {
		if f.Origin == fromInteger {
			bits = max(bits, f.Bits)
		}
	}
	return bits
}

// arithmetic returns the flows of a sum, difference, product or left shift of words.
func (t *tracer) arithmetic(x ast.Expr, op token.Token, y ast.Expr, text string) []flow {
	left, right := integers(t.value(x)), integers(t.value(y))
	a, b := t.wordBits(x), t.wordBits(y)
	constantX, constantY := t.info.Types[x].Value != nil, t.info.Types[y].Value != nil
	bits, grows := max(a, b), op == token.MUL
	switch op {
	case token.SHL:
		right, grows = nil, true
		bits = orCount(a) + t.largestShift(y)
	case token.MUL:
		bits = orCount(a) + orCount(b)
	default:
		// A total of what a parameter holds grows as a product does.
		grows = slices.ContainsFunc(left, func(f flow) bool { return f.Origin == fromParam && slices.Contains(right, f) })
		if min(a, b) >= 31 || constantX && a >= 31 || constantY && b >= 31 {
			bits = 33
		}
	}
	limit := 31
	if onlyUnsigned(t.info.TypeOf(x)) {
		limit = 32
	}
	var flows []flow
	for _, f := range merge(left, right...) {
		if f.Origin == fromParam && grows && f.Bits == 0 && !allows(t.allowedAt(t.site(x.Pos())), intSizeRule) {
			flows = merge(flows, flow{Origin: fromParam, Name: f.Name, Param: f.Param, From: f.From, Bits: multipliedBits, Owner: text, Site: t.site(x.Pos())})
		}
		if f.Origin != fromInteger && (f.Origin != fromParam || f.Bits > 0 || op != token.MUL && op != token.SHL) {
			flows = merge(flows, f)
		}
	}
	switch {
	case bits > limit && !t.overflowsWithin(flows, x.Pos(), y.End()):
		return merge(flows, t.overflow(x.Pos(), text, 0)...)
	case bits > limit, (a == 0 || constantX) && (b == 0 || constantY || op == token.SHL):
		return flows
	}
	return merge(flows, integer(bits)...)
}

// overflowsWithin reports whether a part of the same expression overflows already.
func (t *tracer) overflowsWithin(flows []flow, from, to token.Pos) bool {
	return slices.ContainsFunc(flows, func(f flow) bool {
		return f.Origin == fromOverflow && from <= t.pos(f.Site) && t.pos(f.Site) < to
	})
}

func orCount(bits int) int {
	if bits == 0 {
		return countBits
	}
	return bits
}

// largestShift returns the most that the count of a shift may be.
func (t *tracer) largestShift(count ast.Expr) int {
	if value := t.info.Types[count].Value; value != nil {
		n, _ := constant.Uint64Val(constant.ToInt(value))
		return int(min(n, 64))
	}
	if call, ok := ast.Unparen(count).(*ast.CallExpr); ok && t.info.Types[call.Fun].IsType() {
		return t.largestShift(call.Args[0])
	}
	if e, ok := ast.Unparen(count).(*ast.BinaryExpr); ok && e.Op == token.REM && t.info.Types[e.Y].Value != nil {
		return t.largestShift(e.Y) - 1
	}
	// The counter of a loop up to a constant.
	for _, n := range t.stack {
		var counter, end ast.Expr
		switch loop := n.(type) {
		case *ast.RangeStmt:
			counter, end = loop.Key, loop.X
		case *ast.ForStmt:
			if c, ok := loop.Cond.(*ast.BinaryExpr); ok && c.Op == token.LSS {
				counter, end = c.X, c.Y
			}
		}
		if v := t.variable(count); v != nil && v == t.variable(counter) && t.info.Types[end].Value != nil && isBasic(t.info.TypeOf(end), types.IsInteger) {
			return t.largestShift(end) - 1
		}
	}
	if bits := t.sizedBits(count); bits > 0 && bits <= 6 {
		return 1<<bits - 1
	}
	return 64
}

func typeBits(t types.Type) (bits int) {
	for _, s := range shapes(t) {
		if b, ok := s.(*types.Basic); ok && b.Info()&types.IsInteger != 0 && b.Info()&types.IsUntyped == 0 {
			n := int(8 * sizes32.Sizeof(b))
			if b.Info()&types.IsUnsigned == 0 {
				n--
			}
			bits = max(bits, n)
		}
	}
	return bits
}

// sizedBits returns what an integer may need, besides its sign, as its type and
// its form show. It is 0 for a count.
func (t *tracer) sizedBits(e ast.Expr) int {
	if value := t.info.Types[e].Value; value != nil {
		return max(1, constant.BitLen(constant.ToInt(value)))
	}
	bits := typeBits(t.info.TypeOf(e))
	if value := t.onlyValue(t.variable(e)); value != nil {
		return min(bits, t.sizedBits(value))
	}
	if t.isLength(e) {
		return 0
	}
	switch e := ast.Unparen(e).(type) {
	case *ast.BinaryExpr:
		x, y := t.sizedBits(e.X), t.sizedBits(e.Y)
		isConstant := t.info.Types[e.Y].Value != nil
		switch {
		case e.Op == token.REM, e.Op == token.AND && !t.isNegative(e.X) && !t.isNegative(e.Y):
			return min(x, y)
		case e.Op == token.SHR && isConstant:
			return max(0, x-t.largestShift(e.Y))
		case e.Op == token.QUO && isConstant:
			return max(0, x-y+1)
		case e.Op == token.QUO, e.Op == token.SHR:
			return x
		case (e.Op == token.ADD || e.Op == token.SUB) && isBasic(t.info.TypeOf(e), types.IsInteger):
			// A count stays one when it is moved a little, and so does the time since a tick.
			if x == 0 && (y <= countBits || e.Op == token.SUB) || y == 0 && x <= countBits {
				return 0
			}
			return min(bits, max(x, y)+1)
		}
	case *ast.CallExpr:
		path, _, name := t.named(calleeName(e.Fun))
		switch {
		case trusted(path) && among(name, "Tick Index"):
			return 0
		case t.info.Types[e.Fun].IsType() && isWord(t.info.TypeOf(e.Args[0])):
			return min(bits, t.wordBits(e.Args[0]))
		case t.info.Types[e.Fun].IsType() && isBasic(t.info.TypeOf(e.Args[0]), types.IsInteger):
			if onlyUnsigned(t.info.TypeOf(e.Args[0])) || !onlyUnsigned(t.info.TypeOf(e)) {
				return min(bits, t.sizedBits(e.Args[0]))
			}
		case t.builtinName(e) == "min": // taken for a clamp
			for _, arg := range e.Args {
				bits = min(bits, t.sizedBits(arg))
			}
		}
	}
	return bits
}

// multipliedBy returns what becomes of an argument's flows, given what became of its parameter.
func (t *tracer) multipliedBy(param flow, arg []flow) (flows []flow) {
	if param.Bits == 0 {
		return arg
	}
	for _, f := range integers(arg) {
		switch {
		case f.Origin == fromParam && f.Bits == 0:
			f.Bits, f.Owner, f.Site = param.Bits, param.Owner, param.Site
		case f.Origin == fromInteger && f.Bits+param.Bits > 31:
			f = flow{Origin: fromOverflow, Name: param.Owner, Site: param.Site}
		case f.Origin == fromInteger:
			f.Bits += param.Bits
		}
		flows = merge(flows, f)
	}
	return flows
}

// compounded returns an overflow if a loop multiplies a word again and again, as
// a hash does, and never compares it.
func (t *tracer) compounded(place, value ast.Expr) []flow {
	v := t.variable(place)
	if v == nil || !isWord(v.Type()) {
		return nil
	}
	product := t.productOf(v, value)
	i := slices.IndexFunc(t.stack, func(n ast.Node) bool { return isLoop(n) && v.Pos() < n.Pos() })
	if product == nil || i < 0 {
		return nil
	}
	for n := range ast.Preorder(t.stack[i]) {
		if c, ok := n.(*ast.BinaryExpr); ok && c.Op.Precedence() == token.LSS.Precedence() && c.Op != token.EQL && c.Op != token.NEQ && t.mentions(c, v) {
			return nil
		}
	}
	return t.overflow(product.Pos(), types.ExprString(product), 0)
}

// productOf returns the product or left shift of v that e holds, unless e cuts it down again.
func (t *tracer) productOf(v *types.Var, e ast.Expr) ast.Expr {
	operation, ok := ast.Unparen(e).(*ast.BinaryExpr)
	if !ok {
		return nil
	}
	switch operation.Op {
	case token.MUL, token.SHL:
		if t.mentions(operation.X, v) || operation.Op == token.MUL && t.mentions(operation.Y, v) {
			return operation
		}
	case token.ADD, token.SUB, token.OR, token.XOR:
		if product := t.productOf(v, operation.X); product != nil {
			return product
		}
		return t.productOf(v, operation.Y)
	}
	return nil
}

func (s *scan) mentions(n ast.Node, v *types.Var) bool {
	for n := range ast.Preorder(n) {
		if id, ok := n.(*ast.Ident); ok && s.info.Uses[id] == v {
			return true
		}
	}
	return false
}
