package vector_test

import (
	"encoding/binary"
	"math/rand/v2"
	"slices"

	"github.com/ecsgen/ecsgen/gen/internal/kernel/internal/form"
	"github.com/ecsgen/ecsgen/runtime/desc"
)

const rows = 32

// A shape is a scalar in a run of values, with its place worked out by hand.
type shape struct {
	elem, scalar   *desc.Type
	path           []form.Step
	stride, offset uint64
}

var shapes = makeShapes()

func makeShapes() []shape {
	u8, i16 := desc.Builtin("uint8"), desc.Builtin("int16")
	record := func(types ...*desc.Type) (*desc.Type, []form.Step) {
		r, steps := &desc.Record{}, []form.Step(nil)
		for _, t := range types {
			f := &desc.Field{Type: t}
			r.Fields, steps = append(r.Fields, f), append(steps, form.Step{Field: f})
		}
		return &desc.Type{Kind: desc.KindStruct, Record: r}, steps
	}
	array := func(t *desc.Type, n int) *desc.Type { return &desc.Type{Kind: desc.KindArray, Elem: t, Len: n} }
	big, b := record(u8, &desc.Type{Kind: desc.KindList, Elem: i16, Len: 2}, array(form.Uint64, 2), array(form.Uint32, 19), form.Bool)
	small, s := record(form.Uint32, array(form.Uint32, 2))
	all := []shape{
		{big, u8, b[:1], 104, 0},
		{big, desc.Builtin("uint16"), []form.Step{b[1], {Index: form.Length}}, 104, 2},
		{big, i16, []form.Step{b[1], {Index: 1}}, 104, 6},
		{big, form.Uint64, []form.Step{b[2], {Index: 1}}, 104, 16},
		{big, form.Uint32, []form.Step{b[3], {Index: 3}}, 104, 36},
		{big, form.Bool, b[4:], 104, 100},
		{small, form.Uint32, s[:1], 12, 0},
		{big, i16, []form.Step{b[1], {Index: form.Computed}}, 104, 4},
		{big, form.Uint64, []form.Step{b[2], {Index: form.Computed}}, 104, 8},
		{big, form.Uint32, []form.Step{b[3], {Index: form.Computed}}, 104, 24},
		{small, form.Uint32, []form.Step{s[1], {Index: form.Computed}}, 12, 4},
	}
	for _, t := range []*desc.Type{form.Uint32, form.Uint32, form.Uint32, form.Uint64, desc.Builtin("int8"), i16, form.Bool} {
		all = append(all, shape{t, t, nil, uint64(t.Size), 0})
	}
	return all
}

func (s shape) computed() bool { return slices.Contains(s.path, form.Step{Index: form.Computed}) }

// A generator makes a random program, and the memory that it runs on.
type generator struct {
	*rand.Rand
	// columns starts with one of pointers, four at a time.
	columns [][]byte
	// shapes has that of each Var in memory, and of each Ref.
	shapes             map[any]shape
	readable, writable []*form.Var
}

func pick[T any](g *generator, list ...T) T { return list[g.IntN(len(list))] }

func op(op form.Op, t *desc.Type, args ...*form.Expr) *form.Expr {
	return &form.Expr{Op: op, Type: t, Args: args}
}

func number(n int) *form.Expr { return form.Constant(form.Uint32, uint64(n)) }

func low(e *form.Expr, bits int) *form.Expr { return op(form.And, form.Uint32, e, number(1<<bits-1)) }

func generate(seed uint64) (*generator, *form.Program) {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 0)), columns: [][]byte{make([]byte, 8)}, shapes: map[any]shape{}}
	for range pick(g, 2, 6, 12, 40) {
		g.writable = append(g.writable, g.field(nil))
	}
	g.readable = slices.Clone(g.writable)
	p := &form.Program{Body: g.block(3)}
	if g.IntN(4) == 0 {
		p.On = []int{g.column(shape{scalar: form.Bool, stride: 1}).Index}
	}
	return g, p
}

// column adds a column whose last rows are alike, so that all lanes take one branch.
func (g *generator) column(s shape) *form.Source {
	data := make([]byte, rows*s.stride)
	for i := range data {
		switch {
		case i >= int(s.stride)*(rows-form.Group+1):
			data[i] = data[i-int(s.stride)]
		case s.scalar == form.Bool:
			data[i] = byte(g.IntN(2))
		default:
			data[i] = byte(g.Uint32())
		}
	}
	g.columns = append(g.columns, data)
	return &form.Source{Index: len(g.columns) - 1, Type: s.elem}
}

func (g *generator) field(visit *form.Visit) *form.Var {
	s := pick(g, slices.DeleteFunc(slices.Clone(shapes), shape.computed)...)
	v := &form.Var{Type: s.scalar, Source: g.column(s), Path: s.path}
	v.Source.Visit, g.shapes[v] = visit, s
	return v
}

func (g *generator) as(t *desc.Type, e *form.Expr) *form.Expr {
	switch {
	case e.Type == t:
		return e
	case t == form.Bool:
		return op(form.Lt, t, g.as(form.Uint64, e), form.Constant(form.Uint64, 1<<g.IntN(8*e.Type.Size)))
	default:
		return op(form.Convert, t, e)
	}
}

func (g *generator) expr(t *desc.Type, depth int) *form.Expr {
	switch kind := g.IntN(16); {
	case kind == 0:
		return g.as(t, op(form.Add, form.Uint32, op(form.Row, form.Uint32), number(g.IntN(99))))
	case depth == 0 || kind < 4:
		return g.as(t, form.Read(pick(g, g.readable...)))
	case kind < 6:
		return g.as(t, g.fetch(depth-1))
	case kind == 6: // dear enough to be skipped
		root := op(form.Sqrt, form.Float32, op(form.Reinterpret, form.Float32, low(g.expr(form.Uint32, depth-1), 30)))
		return g.as(t, op(form.Reinterpret, form.Uint32, root))
	case t == form.Bool && kind < 9:
		return op(form.Not, t, g.expr(t, depth-1))
	case t == form.Bool:
		return op(pick(g, form.And, form.Or, form.Ne), t, g.expr(t, depth-1), g.expr(t, depth-1))
	case kind == 7:
		return op(form.Xor, t, g.expr(t, depth-1), form.Constant(t, g.Uint64()))
	default:
		return op(pick(g, form.Add, form.Sub, form.Xor), t, g.expr(t, depth-1), g.expr(t, depth-1))
	}
}

// fetch returns a Fetch whose index is wild, or whose pointer is nil, where its bool is false.
func (g *generator) fetch(depth int) *form.Expr {
	read := func(s shape, args ...*form.Expr) *form.Expr {
		e := op(form.Fetch, s.scalar, args...)
		e.Ref = &form.Ref{Elem: s.elem, Path: s.path}
		g.shapes[e.Ref] = s
		return e
	}
	s, yes := pick(g, shapes...), form.Constant(form.Bool, 1)
	base, ok := &form.Expr{Op: form.Address, Type: form.Pointer, Source: g.column(s)}, yes
	if g.IntN(2) == 0 {
		first := number(len(g.columns[0]) / 8)
		for _, column := range []int{base.Source.Index, 0, g.column(s).Index, base.Source.Index} {
			g.columns[0] = binary.LittleEndian.AppendUint64(g.columns[0], uint64(column)<<32)
		}
		base.Source = &form.Source{}
		base = read(shape{form.Pointer, form.Pointer, nil, 8, 0}, yes, base, op(form.Add, form.Uint32, low(g.expr(form.Uint32, 0), 2), first))
		ok = op(form.Ne, form.Bool, base, form.Constant(form.Pointer, 0))
	}
	wild := op(form.And, form.Uint32, g.expr(form.Uint32, depth), form.Constant(form.Uint32, 0xc000003f))
	index := pick(g, number(0), low(g.expr(form.Uint32, depth), 5), wild)
	if index.Op != form.Const && index.Args[1].Bits >= rows {
		ok = op(form.And, form.Bool, ok, op(form.Lt, form.Bool, index, number(rows)))
	}
	if s.computed() {
		return read(s, ok, base, index, low(g.expr(form.Uint32, 0), 1))
	}
	return read(s, ok, base, index)
}

func (g *generator) block(depth int) (body []form.Stmt) {
	defer func(readable, writable int) { g.readable, g.writable = g.readable[:readable], g.writable[:writable] }(len(g.readable), len(g.writable))
	for range 2 + g.IntN(3) {
		switch kind := g.IntN(8); {
		case kind == 0:
			v := &form.Var{Type: pick(g, form.Uint32, form.Uint64, form.Bool)}
			body = append(body, &form.Define{Var: v, Value: g.expr(v.Type, 2)})
			g.readable, g.writable = append(g.readable, v), append(g.writable, v)
		case depth == 0 || kind < 4:
			body = append(body, g.assign())
		case kind < 6:
			body = append(body, &form.If{Cond: g.expr(form.Bool, 1), Then: g.block(depth - 1), Else: pick(g, nil, g.block(0))})
		default:
			body = append(body, g.loop(depth-1, kind == 6)...)
		}
	}
	return body
}

// assign may only shuffle variables, which makes cycles of moves where a loop repeats.
func (g *generator) assign() form.Stmt {
	s, shuffle := &form.Assign{}, g.IntN(3) == 0
	for _, i := range g.Perm(len(g.writable))[:min(len(g.writable), pick(g, 1, 1, 2, 2, 3, 30))] {
		s.Targets = append(s.Targets, g.writable[i])
	}
	for i, v := range s.Targets {
		if shuffle || len(s.Targets) > 3 {
			s.Values = append(s.Values, g.as(v.Type, form.Read(s.Targets[(i+1)%len(s.Targets)])))
		} else {
			s.Values = append(s.Values, g.expr(v.Type, g.IntN(3)))
		}
	}
	return s
}

func (g *generator) loop(depth int, visit bool) []form.Stmt {
	defer func(n int) { g.readable = g.readable[:n] }(len(g.readable))
	left := &form.Var{Type: form.Uint32}
	start := &form.Define{Var: left, Value: low(g.expr(form.Uint32, 1), 2)}
	while := op(form.Ne, form.Bool, form.Read(left), number(0))
	count := &form.Assign{Targets: []*form.Var{left}, Values: []*form.Expr{op(form.Sub, form.Uint32, form.Read(left), number(1))}}
	g.readable = append(g.readable, left)
	if !visit {
		return []form.Stmt{start, &form.Loop{While: op(form.And, form.Bool, while, pick(g, while, g.expr(form.Bool, 1))), Body: append(g.block(depth), count)}}
	}

	var firsts, ranges []byte
	for range rows / form.Group {
		firsts = binary.LittleEndian.AppendUint32(firsts, uint32(len(ranges)/4))
		for range g.IntN(3) {
			lo := g.Uint64N(rows)
			ranges = binary.LittleEndian.AppendUint64(ranges, min(lo+1+g.Uint64N(3), rows)<<32|lo)
		}
		ranges = binary.LittleEndian.AppendUint64(ranges, 0)
	}
	v := &form.Visit{Firsts: len(g.columns), Ranges: len(g.columns) + 1, Candidate: &form.Var{Type: form.Uint32}, While: pick(g, nil, while)}
	g.columns = append(g.columns, firsts, ranges)
	g.readable = append(g.readable, v.Candidate, g.field(v), g.field(v), g.field(v))
	v.Body = append(g.block(depth), count)
	return []form.Stmt{start, v}
}
