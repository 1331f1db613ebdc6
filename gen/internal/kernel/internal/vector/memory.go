package vector

import "github.com/ecsgen/ecsgen/gen/internal/kernel/internal/form"

// An Address is where a scalar lies: in the first row of the pass or, if Visit is set, in that loop's candidate.
type Address struct {
	Column, Stride, Offset int
	Visit                  *form.Visit
}

// Row returns the address of the same scalar n rows on.
func (a Address) Row(n int) Address {
	a.Offset += n * a.Stride
	return a
}

func locate(v *form.Var) Address {
	at := Address{Column: v.Source.Index, Visit: v.Source.Visit}
	at.Stride, _ = layout(v.Source.Type)
	at.Offset, _ = follow(v.Source.Type, v.Path)
	return at
}

// load returns the field v as it is in memory.
func (g *Graph) load(v *form.Var) Value {
	var value Value
	if v.InRow() {
		value = g.cpu.Load(locate(v), v.Type)
	} else {
		value = repeat(g.cpu.Broadcast(locate(v), v.Type), v.Type)
	}
	if v.Type == form.Bool {
		return g.toMask(value)
	}
	return value
}

func (g *Graph) toMask(number Value) Value {
	return Value{g.cpu.Integer(form.Gt, form.Int32, number[0], g.Constant32(0))}
}

func (g *Graph) store(v *form.Var, value Value) {
	if v.Type == form.Bool {
		value = g.convert(value, form.Bool, form.Uint32)
	}
	g.cpu.Store(locate(v), v.Type, value)
}
