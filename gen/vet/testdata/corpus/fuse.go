package corpus

import (
	"cmp"
	"math"
	"slices"

	"github.com/ecsgen/ecsgen/runtime/detmath"
)

func DiffersProduct(in *Input) uint64 { return raw(in.A*in.B + in.C) }

func DiffersModf(in *Input) uint64 {
	_, fraction := math.Modf(in.A * in.B)
	return raw(fraction)
}

func fraction(x float64) float64 {
	_, f := math.Modf(x)
	return f
}

func DiffersModfInHelper(in *Input) uint64 { return raw(fraction(in.A * in.B)) }

func DiffersPow10(in *Input) uint64 { return raw(math.Pow10(50) + float64(in.A*1e50)) }

func DiffersReal(in *Input) uint64 { return raw(real(complex(in.A*in.B, 0)) + in.C) }

func DiffersComplexSum(in *Input) uint64 {
	return raw(imag(complex(0, in.A*in.B) + complex(in.A, in.C)))
}

func DiffersMinOfOne(in *Input) uint64 { return raw(min(in.A*in.B) + in.C) }

func FoundOr(in *Input) uint64 { return raw(cmp.Or(in.A*in.B) + in.C) }

func FoundSlicesMax(in *Input) uint64 { return raw(slices.Max([]float64{in.A * in.B}) + in.C) }

func FoundBitsAndBack(in *Input) uint64 {
	return raw(math.Float64frombits(math.Float64bits(in.A*in.B)) + in.C)
}

func add[T cmp.Ordered](a, b T) T { return a + b }

func DiffersGenericSum(in *Input) uint64 { return raw(add(in.A*in.B, in.C)) }

func same[T any](x T) T { return x }

func DiffersGenericIdentity(in *Input) uint64 { return raw(same[float64](in.A*in.B) + in.C) }

func times[T ~int | ~float64](a, b T) T { return a * b }

func DiffersGenericProduct(in *Input) uint64 { return raw(times(in.A, in.B) + in.C) }

func convert[To, From ~float32 | ~float64](x From) To { return To(x) }

func SameGenericConversion(in *Input) uint64 { return raw(convert[float64](in.A*in.B) + in.C) }

func plusResult[T ~float64](c T, f func() T) T { return c + f() }

func DiffersCallbackResult(in *Input) uint64 {
	return raw(plusResult(in.C, func() float64 { return in.A * in.B }))
}

func call[T any](f func() T) T { return f() }

func DiffersCallbackReturned(in *Input) uint64 {
	return raw(call(func() float64 { return in.A * in.B }) + in.C)
}

type box[T any] struct{ value T }

func (b *box[T]) set(x T) { b.value = x }

func (b *box[T]) get() T { return b.value }

func FoundGenericSetter(in *Input) uint64 {
	var b box[float64]
	b.set(in.A * in.B)
	return raw(b.get() + in.C)
}

func swap[T any](a, b *T) { *a, *b = *b, *a }

func FoundGenericSwap(in *Input) uint64 {
	x, y := in.A*in.B, in.C
	swap(&x, &y)
	return raw(y + in.C)
}

type metres float64

func (m metres) plus(n metres) metres { return m + n }

func total[T interface{ plus(T) T }](a, b T) T { return a.plus(b) }

func FoundConstraintMethod(in *Input) uint64 {
	a, b := metres(in.A), metres(in.B)
	return raw(float64(total(a*b, metres(in.C))))
}

func DiffersThroughPointer(in *Input) uint64 {
	var x float64
	p := &x
	*p = in.A * in.B
	return raw(x + in.C)
}

func FoundThroughAccessor(in *Input) uint64 {
	c := in.C
	in.column()[0] = in.A * in.B
	return raw(in.column()[0] + c)
}

func DiffersToInt(in *Input) uint64 { return uint64(int32(in.A * 1e12)) }

func SameRounded(in *Input) uint64 {
	_, f := math.Modf(float64(in.A * in.B))
	return raw(float64(in.A*in.B) + f)
}

func SameExactFunctions(in *Input) uint64 {
	return raw(math.Floor(in.A/in.B) + math.Sqrt(math.Abs(in.A*in.C)) + max(in.A*in.B, 0))
}

func SameDetmath(in *Input) uint64 {
	return raw(detmath.Sin(in.A*in.B) + detmath.Lerp(in.A*in.B, in.C, in.A))
}
