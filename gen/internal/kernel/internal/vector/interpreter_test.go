package vector_test

import (
	"encoding/binary"
	"math"

	"github.com/ecsgen/ecsgen/gen/internal/kernel/internal/form"
	"github.com/ecsgen/ecsgen/runtime/desc"
)

// An interpreter runs one row of the programs that a generator makes. Arithmetic has its own test
// in package kernel, so it knows little. A pointer is a column's index, above an offset of 32 bits.
type interpreter struct {
	*generator
	columns [][]byte
	row     uint64
	locals  map[*form.Var]uint64
}

func (in *interpreter) read(column int, offset uint64, size int) uint64 {
	var bits [8]byte
	copy(bits[:], in.columns[column][offset:][:size])
	return binary.LittleEndian.Uint64(bits[:])
}

func (in *interpreter) offset(v *form.Var) uint64 {
	row := in.row
	if v.Source.Visit != nil {
		row = in.locals[v.Source.Visit.Candidate]
	}
	return row*in.shapes[v].stride + in.shapes[v].offset
}

func (in *interpreter) expr(e *form.Expr) uint64 {
	var args [4]uint64
	for i, arg := range e.Args {
		args[i] = in.expr(arg)
	}
	return form.Constant(e.Type, in.apply(e, args)).Bits
}

func (in *interpreter) apply(e *form.Expr, args [4]uint64) uint64 {
	a, b := args[0], args[1]
	switch e.Op {
	case form.Const:
		return e.Bits
	case form.Load:
		if e.Var.Source == nil {
			return in.locals[e.Var]
		}
		return in.read(e.Var.Source.Index, in.offset(e.Var), e.Type.Size)
	case form.Row:
		return in.row
	case form.Address:
		return uint64(e.Source.Index) << 32
	case form.Fetch:
		if a == 0 {
			return 0
		}
		s := in.shapes[e.Ref]
		return in.read(int(b>>32), args[2]*s.stride+s.offset+args[3]*uint64(e.Type.Size), e.Type.Size)
	case form.Convert:
		if from := e.Args[0].Type; from.Kind == desc.KindInt {
			return uint64(from.Int(a))
		}
		return a
	case form.Reinterpret:
		return a
	case form.Sqrt:
		return uint64(math.Float32bits(float32(math.Sqrt(form.Float32.Float(a)))))
	}
	bit := map[bool]uint64{true: 1}
	return map[form.Op]uint64{
		form.Add: a + b, form.Sub: a - b, form.Mul: a * b, form.And: a & b, form.Or: a | b, form.Xor: a ^ b, form.Shr: a >> b,
		form.Not: a ^ 1, form.Lt: bit[a < b], form.Ne: bit[a != b],
	}[e.Op]
}

func (in *interpreter) block(body []form.Stmt) {
	for _, s := range body {
		switch s := s.(type) {
		case *form.Define:
			in.locals[s.Var] = in.expr(s.Value)
		case *form.Assign:
			in.assign(s)
		case *form.If:
			in.block(map[uint64][]form.Stmt{0: s.Else, 1: s.Then}[in.expr(s.Cond)])
		case *form.Loop:
			for in.expr(s.While) != 0 {
				in.block(s.Body)
			}
		case *form.Visit:
			in.visit(s)
		}
	}
}

func (in *interpreter) assign(s *form.Assign) {
	var values []uint64
	for _, e := range s.Values {
		values = append(values, in.expr(e))
	}
	for i, v := range s.Targets {
		if v.Source == nil {
			in.locals[v] = values[i]
		} else {
			copy(in.columns[v.Source.Index][in.offset(v):], v.Type.AppendBits(nil, values[i]))
		}
	}
}

func (in *interpreter) visit(s *form.Visit) {
	for at := in.read(s.Firsts, in.row/form.Group*4, 4) * 4; in.read(s.Ranges, at+4, 4) != 0; at += 8 {
		for candidate := in.read(s.Ranges, at, 4); candidate < in.read(s.Ranges, at+4, 4); candidate++ {
			in.locals[s.Candidate] = candidate
			if s.While == nil || in.expr(s.While) != 0 {
				in.block(s.Body)
			}
		}
	}
}
