package avx2

import (
	"github.com/ecsgen/ecsgen/gen/internal/kernel/internal/form"
	"github.com/ecsgen/ecsgen/runtime/desc"
)

func laneLetter(t *desc.Type) string { return sizeLetter[max(t.Size, 4)] }

// wrap brings lanes back into the range of a type that is narrower than they are.
func (g *graph) wrap(t *desc.Type, a *node) *node {
	switch spare := uint64(32 - 8*t.Size); {
	case t.Size >= 4:
		return a
	case isSigned(t):
		return g.opImm("VPSRAD", spare, "yy", g.opImm("VPSLLD", spare, "yy", a))
	default:
		return g.commutative("VPAND", a, g.constant32(1<<(8*t.Size)-1))
	}
}

// integer applies op to anything of type t but floats and bools. An op of one operand ignores b.
func (g *graph) integer(op form.Op, t *desc.Type, a, b *node) *node {
	switch lane := laneLetter(t); op {
	case form.Add:
		return g.wrap(t, g.commutative("VPADD"+lane, a, b))
	case form.Sub:
		return g.wrap(t, g.binary("VPSUB"+lane, a, b))
	case form.Mul:
		return g.wrap(t, g.commutative("VPMULLD", a, b))
	case form.Div:
		return g.wrap(t, g.unlessZero(b, g.quotient(t, a, b)))
	case form.Rem:
		return g.unlessZero(b, g.binary("VPSUBD", a, g.commutative("VPMULLD", g.quotient(t, a, b), b)))
	case form.Neg:
		return g.integer(form.Sub, t, g.constant64(0), a)
	case form.Abs:
		if isWide(t) {
			return g.integer(form.Max, t, a, g.integer(form.Neg, t, a, a))
		}
		return g.wrap(t, g.op("VPABSD", "Yy", a))
	case form.Not:
		return g.commutative("VPXOR", a, g.constant(t, 1<<(8*t.Size)-1))
	case form.And:
		return g.commutative("VPAND", a, b)
	case form.Or:
		return g.commutative("VPOR", a, b)
	case form.Xor:
		return g.commutative("VPXOR", a, b)
	case form.AndNot:
		return g.binary("VPANDN", b, a)
	case form.Min, form.Max:
		return g.integerExtreme(op, t, a, b)
	default:
		return g.integerCompare(op, t, a, b)
	}
}

func (g *graph) integerExtreme(op form.Op, t *desc.Type, a, b *node) *node {
	name, beats := "VPMIN", form.Lt
	if op == form.Max {
		name, beats = "VPMAX", form.Gt
	}
	switch {
	case isWide(t):
		return g.blend(g.integerCompare(beats, t, a, b), a, b)
	case isSigned(t):
		return g.commutative(name+"SD", a, b)
	default:
		return g.commutative(name+"UD", a, b)
	}
}

func (g *graph) integerCompare(op form.Op, t *desc.Type, a, b *node) *node {
	switch op {
	case form.Eq:
		return g.commutative("VPCMPEQ"+laneLetter(t), a, b)
	case form.Ne:
		return g.not(g.integerCompare(form.Eq, t, a, b))
	case form.Lt:
		return g.integerCompare(form.Gt, t, b, a)
	case form.Le:
		return g.not(g.integerCompare(form.Gt, t, a, b))
	case form.Ge:
		return g.not(g.integerCompare(form.Gt, t, b, a))
	}
	if !isSigned(t) && t.Size >= 4 { // the only comparison is signed
		a, b = g.commutative("VPXOR", a, g.signBit(t)), g.commutative("VPXOR", b, g.signBit(t))
	}
	return g.binary("VPCMPGT"+laneLetter(t), a, b)
}

// quotient divides in floats, whose spare bits make the truncated result exact.
// It is arbitrary where b is zero.
func (g *graph) quotient(t *desc.Type, a, b *node) *node {
	via := form.Float32
	if t.Size == 4 {
		via = form.Float64
	}
	ratio := g.toFloat(a, t, via).zip(g.toFloat(b, t, via), func(a, b *node) *node { return g.float(form.Div, via, a, b) })
	return g.truncate(ratio, t)
}

func (g *graph) unlessZero(divisor, result *node) *node {
	if divisor.role == roleConstant && divisor.imm != 0 {
		return result
	}
	return g.binary("VPANDN", g.commutative("VPCMPEQD", divisor, g.constant32(0)), result)
}

// shift shifts a by the unsigned count. As in Go, a large count shifts out every bit.
func (g *graph) shift(e *form.Expr, a, count vector) vector {
	t, by := e.Type, e.Args[1]
	name := "VPSLL"
	switch {
	case e.Op == form.Shr && isSigned(t) && !isWide(t):
		name = "VPSRA"
	case e.Op == form.Shr:
		name = "VPSRL"
	}
	switch {
	case isWide(t):
		count = g.convert(count, by.Type, form.Uint64)
	case isWide(by.Type):
		count = vector{g.pack(count.each(func(n *node) *node { return g.integer(form.Min, by.Type, n, g.constant64(32)) }))}
	}
	move := func(a, count *node) *node {
		if by.Op == form.Const {
			return g.opImm(name+laneLetter(t), by.Bits, "yy", a)
		}
		return g.binary(name+"V"+laneLetter(t), a, count)
	}
	return a.zip(count, func(a, count *node) *node {
		switch {
		case e.Op == form.Shl:
			return g.wrap(t, move(a, count))
		case isSigned(t) && isWide(t): // AVX2 has no such shift, but complementing a negative number makes it one of zeros
			negative := g.integerCompare(form.Lt, t, a, g.constant64(0))
			return g.commutative("VPXOR", move(g.commutative("VPXOR", a, negative), count), negative)
		default:
			return move(a, count)
		}
	})
}
