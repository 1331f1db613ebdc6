package check

import (
	"go/ast"
	"math"

	"github.com/ecsgen/ecsgen/gen/internal/kernel/internal/form"
	"github.com/ecsgen/ecsgen/runtime/desc"
)

// A span holds the least and the greatest value that an integer can have.
type span struct{ lo, hi float64 }

func spanOf(t *desc.Type) span {
	count := math.Ldexp(1, 8*t.Size)
	if t.Kind == desc.KindInt {
		return span{-count / 2, count/2 - 1}
	}
	return span{0, count - 1}
}

// bound returns the most that an integer can be. It relies on no local where the expression sets a limit itself, as min(n, 8) does.
func (c *checker) bound(e *form.Expr) float64 {
	definitions := c.definitions
	c.definitions = nil
	most := c.rangeOf(e, 0).hi
	if c.definitions = definitions; most < spanOf(e.Type).hi && c.passes*most <= maxPasses {
		return most
	}
	return c.rangeOf(e, 0).hi
}

// rangeOf follows locals a few steps back to their definitions. Such a local may not be assigned later.
func (c *checker) rangeOf(e *form.Expr, depth int) span {
	all := spanOf(e.Type)
	if depth > 8 || len(e.Args) > 0 && !isInteger(e.Args[0].Type) {
		return all
	}
	var a, b, s span
	if len(e.Args) > 0 && e.Op != form.Fetch {
		a = c.rangeOf(e.Args[0], depth+1)
		b = c.rangeOf(e.Args[len(e.Args)-1], depth+1)
	}
	switch known, isCounter := c.spans[e.Var]; {
	case e.Op == form.Const && e.Type.Kind == desc.KindInt:
		s = span{float64(e.Type.Int(e.Bits)), float64(e.Type.Int(e.Bits))}
	case e.Op == form.Const:
		s = span{float64(e.Bits), float64(e.Bits)}
	case isCounter:
		s = known
	case c.definitions[e.Var] != nil:
		s = c.rangeOf(c.definitions[e.Var], depth+1)
		c.bounding[e.Var] = c.bounding[e.Var] || s != all
	case e.Op == form.Convert:
		s = a
	case e.Op == form.Min:
		s = span{min(a.lo, b.lo), min(a.hi, b.hi)}
	case e.Op == form.Max:
		s = span{max(a.lo, b.lo), max(a.hi, b.hi)}
	case e.Op == form.Add:
		s = span{a.lo + b.lo, a.hi + b.hi}
	case e.Op == form.Sub:
		s = span{a.lo - b.hi, a.hi - b.lo}
	case e.Op == form.Mul && a.lo >= 0 && b.lo >= 0:
		s = span{0, a.hi * b.hi}
	case e.Op == form.And && b.lo >= 0:
		s = span{0, b.hi}
	case e.Op == form.And && a.lo >= 0:
		s = span{0, a.hi}
	case e.Op == form.Shr:
		s = span{min(a.lo, 0), max(a.hi, 0)}
	case e.Op == form.Div && b.lo >= 0:
		s = span{min(a.lo, 0), math.Floor(max(a.hi, 0) / max(b.lo, 1))}
	case e.Op == form.Rem && b.lo > 0:
		s = span{min(max(a.lo, 1-b.hi), 0), b.hi - 1}
	default:
		return all
	}
	if s.lo < all.lo || s.hi > all.hi || max(-s.lo, s.hi) > 1<<52 && e.Op != form.Min && e.Op != form.Max && e.Op != form.Load { // it wraps, or may have
		return all
	}
	return s
}

// assigned forgets what is known of a local's value.
func (c *checker) assigned(at ast.Node, v *form.Var) {
	if c.bounding[v] {
		c.errorf(at, "%s bounds a loop above, so it cannot change: use another variable", c.text(at))
	}
	delete(c.definitions, v)
}
