package check

import (
	"go/ast"
	"go/constant"
	"go/token"
	"math"
	"math/big"
	"strings"

	"github.com/ecsgen/ecsgen/gen/internal/kernel/internal/form"
	"github.com/ecsgen/ecsgen/runtime/desc"
)

// maxShift bounds the shift of an untyped constant.
const maxShift = 512

// untyped returns n as a value. It refuses what float64 cannot approach, so that
// exact arithmetic stays cheap.
func (c *checker) untyped(at ast.Node, n constant.Value) value {
	f, _ := constant.Float64Val(n)
	if n.Kind() == constant.Unknown || math.IsInf(f, 0) || f == 0 && constant.Sign(n) != 0 {
		return c.errorf(at, "the constant %s is beyond the range of float64: use one nearer to 1", c.text(at))
	}
	return value{number: n}
}

// represent returns the untyped number v as a constant of type t.
func (c *checker) represent(at ast.Node, v value, t *desc.Type) value {
	var bits uint64
	var fits bool
	if isFloat(t) {
		bits, fits = floatBits(v.number, t)
	} else {
		whole := constant.ToInt(v.number)
		if whole.Kind() != constant.Int {
			return c.errorf(at, "%s is not a whole number, so it is no %s: convert the other operand to a float", c.text(at), t)
		}
		bits, fits = integerBits(whole, t)
	}
	if !fits {
		return c.errorf(at, "%s does not fit in %s: use a value in its range, or a wider type", c.text(at), t)
	}
	e := form.Constant(t, bits)
	e.Constant = v.declared
	return scalar(e)
}

func floatBits(n constant.Value, t *desc.Type) (bits uint64, fits bool) {
	f, _ := constant.Float64Val(n)
	bits = math.Float64bits(f)
	if t.Size == 4 {
		narrow, _ := constant.Float32Val(n)
		f, bits = float64(narrow), uint64(math.Float32bits(narrow))
	}
	if f == 0 {
		return 0, true // as in Go, no constant is -0
	}
	return bits, !math.IsInf(f, 0)
}

func integerBits(n constant.Value, t *desc.Type) (bits uint64, fits bool) {
	if t.Kind == desc.KindInt {
		i, exact := constant.Int64Val(n)
		return uint64(i), exact && t.Int(uint64(i)) == i
	}
	u, exact := constant.Uint64Val(n)
	return u, exact && u>>(8*t.Size) == 0
}

func truth(b bool) value {
	if b {
		return scalar(form.Constant(form.Bool, 1))
	}
	return zero(form.Bool)
}

func (c *checker) schemaConstant(at ast.Node, k *desc.Constant) value {
	if k.Value == "true" || k.Value == "false" {
		v := truth(k.Value == "true")
		v.leaves[0].Constant = k
		return v
	}
	digits, negative := strings.CutPrefix(k.Value, "-")
	n := constant.MakeFromLiteral(digits, token.INT, 0)
	if n.Kind() == constant.Unknown {
		n = constant.MakeFromLiteral(digits, token.FLOAT, 0)
	}
	if negative {
		n = constant.UnaryOp(token.SUB, n, 0)
	}
	v := c.untyped(at, n)
	v.declared = k
	if t := desc.Builtin(k.TypeName); t != nil {
		return c.as(at, v, t)
	}
	return v
}

// fold applies a binary operator to untyped numbers, exactly, as Go does.
func (c *checker) fold(at ast.Node, op token.Token, x, y constant.Value) value {
	whole := x.Kind() == constant.Int && y.Kind() == constant.Int
	switch op {
	case token.EQL, token.NEQ, token.LSS, token.LEQ, token.GTR, token.GEQ:
		return truth(constant.Compare(x, op, y))
	case token.ADD, token.SUB, token.MUL:
	case token.QUO, token.REM:
		switch {
		case constant.Sign(y) == 0 && whole:
			return value{number: y}
		case constant.Sign(y) == 0:
			return c.errorf(at, "%s divides a constant by zero: change the divisor", c.text(at))
		case op == token.QUO && whole:
			op = token.QUO_ASSIGN // go/constant's name for integer division
		}
		fallthrough
	default:
		if !whole && op != token.QUO {
			return c.errorf(at, "%s needs whole numbers: drop the decimal point", op)
		}
	}
	if op != token.SHL && op != token.SHR {
		return c.untyped(at, constant.BinaryOp(x, op, y))
	}
	count, exact := constant.Uint64Val(y)
	if !exact || count > maxShift {
		return c.errorf(at, "the count of this shift must be from 0 to %d", maxShift)
	}
	return c.untyped(at, constant.Shift(x, op, uint(count)))
}

// precise returns n with far more digits than any type holds.
func precise(n constant.Value) *big.Float {
	f := new(big.Float).SetPrec(2048)
	switch n := constant.Val(n).(type) {
	case int64:
		f.SetInt64(n)
	case *big.Int:
		f.SetInt(n)
	case *big.Rat:
		f.SetRat(n)
	case *big.Float:
		f.Set(n)
	}
	return f
}

// foldCall applies abs, floor, sqrt, min or max to untyped numbers.
func (c *checker) foldCall(at ast.Node, op form.Op, args []value) value {
	n := args[0].number
	switch negative := constant.Sign(n) < 0; op {
	case form.Abs:
		if negative {
			n = constant.UnaryOp(token.SUB, n, 0)
		}
	case form.Floor:
		whole, accuracy := precise(n).Int(nil)
		if accuracy == big.Above {
			whole.Sub(whole, big.NewInt(1))
		}
		n = constant.ToFloat(constant.Make(whole))
	case form.Sqrt:
		if negative {
			return c.errorf(at, "%s is the root of a negative constant: change its sign", c.text(at))
		}
		f := precise(n)
		n = constant.Make(f.Sqrt(f))
	default:
		for _, arg := range args[1:] {
			float := n.Kind() == constant.Float || arg.number.Kind() == constant.Float
			if constant.Compare(arg.number, token.LSS, n) == (op == form.Min) {
				n = arg.number
			}
			if float {
				n = constant.ToFloat(n)
			}
		}
	}
	return c.untyped(at, n)
}
