package kernel_test

import (
	"cmp"
	"math"
	"math/big"
	"slices"

	"github.com/ecsgen/ecsgen/runtime/desc"
)

// This file is the language's arithmetic on the bits of scalars, written from its reference.

var (
	boolType = desc.Builtin("bool")
	f32      = desc.Builtin("float32")
)

func wrap(t *desc.Type, bits uint64) uint64 { return bits & (1<<(8*t.Size) - 1) }

func floatBits(t *desc.Type, f float64) uint64 {
	if t.Size == 4 {
		return uint64(math.Float32bits(float32(f)))
	}
	return math.Float64bits(f)
}

func boolBits(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}

func exact(t *desc.Type, bits uint64) *big.Int {
	if t.Kind == desc.KindInt {
		return big.NewInt(t.Int(bits))
	}
	return new(big.Int).SetUint64(bits)
}

func wrapExact(t *desc.Type, n *big.Int) uint64 {
	return wrap(t, new(big.Int).And(n, new(big.Int).SetUint64(math.MaxUint64)).Uint64())
}

func compare[T cmp.Ordered](op string, a, b T) (result, ok bool) {
	i := slices.Index([]string{"==", "!=", "<", "<=", ">", ">="}, op)
	return i >= 0 && [...]bool{a == b, a != b, a < b, a <= b, a > b, a >= b}[i], i >= 0
}

// calculate applies an operator or function to operands of type t. Those of one operand ignore b.
func calculate(op string, t *desc.Type, a, b uint64) uint64 {
	if t.Kind == desc.KindFloat {
		if result, ok := compare(op, t.Float(a), t.Float(b)); ok {
			return boolBits(result)
		}
		if twin := twins[op]; twin != nil {
			return singleBits(twin(single(a), single(b)))[0]
		}
		// float64 is wide enough that rounding twice gives the right float32.
		return floatBits(t, calculateFloat(op, t.Float(a), t.Float(b)))
	}
	x, y, z := exact(t, a), exact(t, b), new(big.Int)
	if result, ok := compare(op, x.Cmp(y), 0); ok {
		return boolBits(result)
	}
	switch op {
	case "min", "max":
		if x.Cmp(y) < 0 == (op == "min") {
			return a
		}
		return b
	case "sign":
		z.SetInt64(int64(x.Sign()))
	case "neg":
		z.Neg(x)
	case "abs":
		z.Abs(x)
	case "not":
		z.Not(x)
	case "<<":
		z.Lsh(x, uint(min(b, 64)))
	case ">>":
		z.Rsh(x, uint(min(b, 64)))
	default:
		if b != 0 || op != "/" && op != "%" {
			map[string]func(x, y *big.Int) *big.Int{
				"+": z.Add, "-": z.Sub, "*": z.Mul, "/": z.Quo, "%": z.Rem, "&": z.And, "&&": z.And, "|": z.Or, "||": z.Or, "^": z.Xor, "&^": z.AndNot,
			}[op](x, y)
		}
	}
	return wrapExact(t, z)
}

func calculateFloat(op string, x, y float64) float64 {
	switch op {
	case "+":
		return x + y
	case "-":
		return x - y
	case "*":
		return x * y
	case "/":
		return x / y
	case "neg":
		return -x
	case "min", "max":
		if math.IsNaN(x) || math.IsNaN(y) {
			return math.NaN()
		}
		if (x < y || x == y && math.Signbit(x)) == (op == "min") {
			return x
		}
		return y
	case "sign":
		if x == 0 || math.IsNaN(x) {
			return x
		}
		return math.Copysign(1, x)
	default:
		return map[string]func(float64) float64{"abs": math.Abs, "floor": math.Floor, "ceil": math.Ceil, "round": math.Round, "sqrt": math.Sqrt}[op](x)
	}
}

func convert(from, to *desc.Type, bits uint64) uint64 {
	switch {
	case from.Kind == desc.KindFloat && to.Kind == desc.KindFloat:
		return floatBits(to, from.Float(bits))
	case to.Kind == desc.KindFloat:
		f, _ := new(big.Float).SetPrec(map[int]uint{4: 24, 8: 53}[to.Size]).SetInt(exact(from, bits)).Float64()
		return floatBits(to, f)
	case from.Kind != desc.KindFloat:
		return wrapExact(to, exact(from, bits))
	case math.IsNaN(from.Float(bits)):
		return 0
	}
	least := uint64(0)
	if to.Kind == desc.KindInt {
		least = 1 << (8*to.Size - 1)
	}
	switch n, _ := big.NewFloat(min(max(from.Float(bits), -1e30), 1e30)).Int(nil); {
	case n.Cmp(exact(to, least)) < 0:
		return least
	case n.Cmp(exact(to, wrap(to, ^least))) > 0:
		return wrap(to, ^least)
	default:
		return wrapExact(to, n)
	}
}

// axes applies op to each axis. A scalar stands for all of them.
func axes(op string, t *desc.Type, a, b []uint64) []uint64 {
	if t.Kind == desc.KindStruct {
		t = t.Record.Fields[0].Type
	}
	result := make([]uint64, max(len(a), len(b)))
	for i := range result {
		result[i] = calculate(op, t, a[i%len(a)], b[i%len(b)])
	}
	return result
}

func dot(a, b []uint64) []uint64 {
	products := axes("*", f32, a, b)
	sum := products[:1]
	for _, product := range products[1:] {
		sum = axes("+", f32, sum, []uint64{product})
	}
	return sum
}

func length(v []uint64) []uint64 { return axes("sqrt", f32, dot(v, v), v[:1]) }

func normalize(v []uint64) []uint64 {
	if f32.Float(length(v)[0]) == 0 {
		return make([]uint64, len(v))
	}
	return axes("/", f32, v, length(v))
}

func cross(a, b []uint64) []uint64 {
	turn := func(v []uint64) []uint64 { return []uint64{v[1], v[2], v[0]} }
	return axes("-", f32, axes("*", f32, turn(a), turn(turn(b))), axes("*", f32, turn(turn(a)), turn(b)))
}
