package kernel_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/ecsgen/ecsgen/gen/internal/kernel"
	"github.com/ecsgen/ecsgen/runtime/desc"
)

// An author makes up a kernel and its functions, both as text and as closures that a machine runs.
type author struct {
	*rand.Rand
	scope
	id, names int
	functions []*function
	// wild allows what does not vectorize.
	wild bool
	// favourites are the types that most of the kernel uses, so that its statements depend on each other.
	favourites []*desc.Type
	mayDraw    bool
	// visits says that the kernel has neighbours. deepest and inlined are the passes and size of the function in hand.
	visits           bool
	deepest, inlined int
}

// A scope is what a statement may name and leave.
type scope struct {
	roots, far, mates []root
	function          *function
	inLoop, inSwitch  bool
	passes            int
}

func typeNamed(name string) *desc.Type {
	switch d := schema.Lookup(name); {
	case d.Enum != nil:
		return d.Enum.Type
	case d.Record != nil:
		return d.Record.Type
	default:
		return desc.Builtin(name)
	}
}

var (
	vec2, vec3, quat = desc.Builtin("vec2"), desc.Builtin("vec3"), desc.Builtin("quat")
	ivec2, ivec3     = desc.Builtin("ivec2"), desc.Builtin("ivec3")
	i32, f64         = desc.Builtin("int32"), desc.Builtin("float64")
	buttons          = typeNamed("game.Buttons")
	ammo             = schema.Fragment("game.Gear").Field("Ammo").Type
)

func isLong(t *desc.Type) bool    { return t.Size == 8 && isInteger(t) }
func isInteger(t *desc.Type) bool { return t.Kind == desc.KindInt || t.Kind == desc.KindUint }
func isArithmetic(t *desc.Type) bool {
	return isInteger(t) || t.Kind == desc.KindFloat || swizzled[t] != nil
}

// randomKernel returns a kernel, and its author. id tells its functions from those of other kernels.
func randomKernel(rng *rand.Rand, id int) (action, *author) {
	a := &author{Rand: rng, id: id, wild: rng.IntN(8) == 0}
	for range 1 + rng.IntN(3) {
		names := append([]string{"float32", "float32", "float32", "float64", "vec2", "vec3", "quat", "ivec2", "ivec3", "game.Stop"}, scalarTypes...)
		a.favourites = append(a.favourites, typeNamed(pick(rng, names)))
	}
	for range rng.IntN(5) - 1 {
		a.functions = append(a.functions, a.newFunction())
	}
	a.scope, a.inlined = scope{roots: ownRoots(), far: farRoots(), passes: 1}, 0
	if rng.IntN(6) > 0 {
		return a.block(1+rng.IntN(5), 2+rng.IntN(2)), a
	}
	// More values than there are registers stay live across branches and loops.
	var parts []action
	first := len(a.roots)
	for range 8 + rng.IntN(12) {
		parts = append(parts, a.define())
	}
	parts = append(parts, a.branch(1), a.loop(1))
	for _, local := range a.roots[first:] {
		op := ""
		if isArithmetic(local.typ) {
			op = "-"
		}
		if target, ok := a.partOf(slices.DeleteFunc(ownRoots(), func(r root) bool { return !r.writable }), local.typ, 0); ok {
			parts = append(parts, update(target, op, local.name(a, 0).term()))
		}
	}
	return inOrder(parts...), a
}

// spec returns that of the author's kernel, in a schema that has its functions.
func (a *author) spec(name, source string, format func(string) string) kernel.Spec {
	var functions []*desc.Function
	for _, f := range a.functions {
		functions = append(functions, &desc.Function{Name: "game." + f.name, Source: format(f.text)})
	}
	return specIn(makeSchema(functions...), name, format(source))
}

// listing returns the kernel's text with that of its functions.
func (a *author) listing(body action) string {
	var b strings.Builder
	for _, f := range a.functions {
		fmt.Fprintf(&b, "%s: %s\n", f.name, f.text)
	}
	return b.String() + body.text
}

func (a *author) anyType() *desc.Type {
	switch n := a.IntN(32); {
	case n == 0 && a.function == nil && a.roots != nil:
		return ammo
	case n < 8:
		return typeNamed(pick(a.Rand, scalarTypes))
	default:
		return pick(a.Rand, a.favourites)
	}
}

func (a *author) typeWhere(ok func(*desc.Type) bool) *desc.Type {
	for {
		if t := a.anyType(); ok(t) {
			return t
		}
	}
}
