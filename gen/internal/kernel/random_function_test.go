package kernel_test

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/runtime/detmath"
	"github.com/ecsgen/ecsgen/runtime/kernelmath"
)

// A function is one of the schema's. apply returns the scalars of all its results.
type function struct {
	name, text      string
	params, results []*desc.Type
	apply           func(m *machine, args [][]uint64) []uint64
	// outs holds the results, and named says that the text knows them.
	outs  []place
	named bool
	// passes and size are what a call costs the interpreter and the compiler.
	passes, size int
}

func (a *author) newFunction() *function {
	defer func(outer scope) { a.scope = outer }(a.scope)
	f := &function{name: fmt.Sprint("F", a.id, "x", len(a.functions)), named: a.IntN(3) == 0}
	a.scope, a.deepest, a.inlined = scope{function: f, passes: 1}, 1, 0
	var params, results []string
	var begins []func(*machine, []uint64)
	for range 1 + a.IntN(3) {
		p, begin := a.local(a.anyType())
		f.params, params, begins = append(f.params, p.typ), append(params, p.text+" "+goName(p.typ.Name)), append(begins, begin)
	}
	for range 1 + a.IntN(3)/2 {
		visible := a.roots
		p, begin := a.local(a.anyType())
		if !f.named {
			a.roots, p.text = visible, ""
		}
		f.outs, f.results, results, begins = append(f.outs, p), append(f.results, p.typ), append(results, p.text+" "+goName(p.typ.Name)), append(begins, begin)
	}
	var parts []action
	for range a.IntN(4) {
		parts = append(parts, a.statement(2))
	}
	body := inOrder(append(parts, a.exit())...)
	f.text = "func(" + strings.Join(params, ", ") + ") (" + strings.Join(results, ", ") + ") {\n" + body.text + "}"
	f.passes, f.size = a.deepest, len(f.text)+a.inlined
	f.apply = func(m *machine, args [][]uint64) (results []uint64) {
		for _, t := range f.results {
			args = append(slices.Clip(args), load(scalars(t, nil)))
		}
		for i, begin := range begins {
			begin(m, args[i])
		}
		body.run(m)
		for _, out := range f.outs {
			results = append(results, out.term().eval(m)...)
		}
		return results
	}
	return f
}

// exit returns from the function or the kernel.
func (a *author) exit() action {
	var values []term
	f := a.function
	if f != nil && (!f.named || a.IntN(2) == 0) {
		for _, t := range f.results {
			values = append(values, a.expr(t, 2))
		}
	}
	return action{"return " + texts(values) + "\n", func(m *machine) jump {
		for i, value := range evaluate(m, values) {
			store(f.outs[i].scalars(m), value)
		}
		return returns
	}}
}

// callable returns a function that passes the test and is cheap enough here, or nil.
func (a *author) callable(test func(*function) bool) *function {
	fit := slices.DeleteFunc(slices.Clone(a.functions), func(f *function) bool {
		return !test(f) || a.passes*f.passes > mostPasses || a.inlined+f.size > 2500
	})
	if len(fit) == 0 {
		return nil
	}
	return pick(a.Rand, fit)
}

func (a *author) call(f *function, depth int) term {
	a.inlined, a.deepest = a.inlined+f.size, max(a.deepest, a.passes*f.passes)
	var args []term
	for _, t := range f.params {
		args = append(args, a.expr(t, depth))
	}
	return term{f.name + "(" + texts(args) + ")", func(m *machine) []uint64 { return f.apply(m, evaluate(m, args)) }}
}

// twins are the functions whose bits package kernelmath defines. Its own tests bound their errors.
var twins = map[string]func(x, y float32) float32{
	"sin": unary(kernelmath.Sin), "cos": unary(kernelmath.Cos), "tan": unary(kernelmath.Tan),
	"asin": unary(kernelmath.Asin), "acos": unary(kernelmath.Acos), "atan": unary(kernelmath.Atan),
	"exp": unary(kernelmath.Exp), "log": unary(kernelmath.Log), "atan2": kernelmath.Atan2, "pow": kernelmath.Pow,
}

func unary(f func(float32) float32) func(x, y float32) float32 {
	return func(x, _ float32) float32 { return f(x) }
}

func (a *author) transcendental(t *desc.Type, depth int) term {
	op := pick(a.Rand, []string{"sin", "cos", "tan", "asin", "acos", "atan", "exp", "log", "atan2", "pow"})
	if op == "atan2" || op == "pow" {
		return operation(op, t, a.pair(t, depth)...)
	}
	return operation(op, t, a.expr(t, depth))
}

func single(bits uint64) float32 { return math.Float32frombits(uint32(bits)) }

func singleBits(values ...float32) (all []uint64) {
	for _, f := range values {
		all = append(all, uint64(math.Float32bits(f)))
	}
	return all
}

func asVec3(v []uint64) detmath.Vec3 {
	return detmath.Vec3{X: single(v[0]), Y: single(v[1]), Z: single(v[2])}
}

func asQuat(v []uint64) detmath.Quat {
	return detmath.Quat{X: single(v[0]), Y: single(v[1]), Z: single(v[2]), W: single(v[3])}
}

func quatBits(q detmath.Quat) []uint64 { return singleBits(q.X, q.Y, q.Z, q.W) }

func (a *author) rotation(depth int) term {
	return apply("(%s * %s)", func(v ...[]uint64) []uint64 {
		turned := asQuat(v[0]).Rotate(asVec3(v[1]))
		return singleBits(turned.X, turned.Y, turned.Z)
	}, a.expr(quat, depth), a.expr(vec3, depth))
}

func (a *author) quaternion(depth int) term {
	switch a.IntN(5) {
	case 0:
		return apply("(%s * %s)", func(v ...[]uint64) []uint64 { return quatBits(asQuat(v[0]).Mul(asQuat(v[1]))) }, a.pair(quat, depth)...)
	case 1:
		return apply("conjugate(%s)", func(v ...[]uint64) []uint64 { return append(axes("neg", f32, v[0][:3], v[0][:3]), v[0][3]) }, a.expr(quat, depth))
	case 2:
		return apply("axisAngle(%s, %s)", func(v ...[]uint64) []uint64 {
			return quatBits(kernelmath.AxisAngle(asVec3(v[0]), single(v[1][0])))
		}, a.expr(vec3, depth), a.expr(f32, depth))
	case 3:
		return apply("normalize(%s)", func(v ...[]uint64) []uint64 { return normalize(v[0]) }, a.expr(quat, depth))
	default:
		return apply("quat(%s, %s)", joined, a.expr(vec3, depth), a.expr(f32, depth))
	}
}
