package view

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/ecsgen/ecsgen/runtime/blit"
	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/runtime/ecs"
)

// unordered is how NaN compares with a number.
const unordered = 2

// outcomes has, for each operator, the results of comparing that satisfy it.
var outcomes = map[string][]int{"=": {0}, "!=": {-1, 1, unordered}, "<": {-1}, "<=": {-1, 0}, ">": {1}, ">=": {0, 1}}

// comparison returns a test of one of the field's values.
func (w *World) comparison(f *field, operator, literal string) (func(wire []byte) bool, error) {
	t := f.leaf
	switch {
	case operator == "~" && t.Kind == desc.KindString:
		return func(wire []byte) bool { return contains(string(stringOf(t, wire)), literal) }, nil
	case operator == "~":
		return func(wire []byte) bool { return contains(w.text(t, wire), literal) }, nil
	case f.number():
		order, err := ordering(t, literal)
		wanted := outcomes[operator]
		return func(wire []byte) bool { return slices.Contains(wanted, order(bitsOf(t, wire))) }, err
	case operator == "=", operator == "!=":
		equal, err := w.equality(f, literal)
		return func(wire []byte) bool { return equal(wire) == (operator == "=") }, err
	default:
		return nil, errors.New("it is not a number: compare it with =, != or ~")
	}
}

func stringOf(t *desc.Type, wire []byte) []byte {
	r := blit.NewReader(wire)
	return r.Bytes(t.Elements(&r))
}

// ordering compares integers as integers, since a float64 cannot tell large ones apart.
func ordering(t *desc.Type, literal string) (func(bits uint64) int, error) {
	if n, err := strconv.ParseInt(literal, 10, 64); err == nil && t.Kind == desc.KindInt {
		return func(bits uint64) int { return cmp.Compare(t.Int(bits), n) }, nil
	}
	if n, err := strconv.ParseUint(literal, 10, 64); err == nil && t.Kind == desc.KindUint {
		return func(bits uint64) int { return cmp.Compare(bits, n) }, nil
	}
	size := 64
	if t.Kind == desc.KindFloat {
		size = 8 * t.Size // so that 0.1 finds a float32 that is shown as 0.1
	}
	x, err := strconv.ParseFloat(literal, size)
	if errors.Is(err, strconv.ErrSyntax) {
		return nil, fmt.Errorf("%q is not a number", literal)
	}
	return func(bits uint64) int {
		v := toFloat(t, bits)
		if math.IsNaN(v) != math.IsNaN(x) {
			return unordered
		}
		return cmp.Compare(v, x)
	}, nil
}

func (w *World) equality(f *field, literal string) (func(wire []byte) bool, error) {
	t := f.leaf
	is := func(bits uint64) func([]byte) bool {
		return func(wire []byte) bool { return bitsOf(t, wire) == bits }
	}
	switch t.Kind {
	case desc.KindString:
		return func(wire []byte) bool { return string(stringOf(t, wire)) == literal }, nil
	case desc.KindBool:
		bits, err := parseBool(literal)
		return is(bits), err
	case desc.KindEntity:
		if literal == "none" {
			return is(0), nil
		}
		e, err := w.ParseEntity(literal)
		return func(wire []byte) bool { return !e.IsZero() && bitsOf(t, wire) == e.Bits() }, err
	case desc.KindEnum:
		bits, err := w.parseMember(t, literal)
		return is(bits), err
	case desc.KindFlags:
		bit, err := w.parseMember(t, literal)
		return func(wire []byte) bool { return bitsOf(t, wire)&bit != 0 }, err
	default:
		// A file of format 1 lists no templates of data files, but their IDs are hashes of their names.
		ids, err := w.parseTemplate(literal)
		ids = append(ids, desc.ID(literal), desc.ID(w.schema.Root.Name+"."+literal))
		equal := func(wire []byte) bool { return slices.Contains(ids, uint32(bitsOf(t, wire))) }
		if err != nil && w.holds(f, equal) {
			err = nil
		}
		return equal, err
	}
}

// holds reports whether any entity has a value of f that passes a test.
func (w *World) holds(f *field, test func(wire []byte) bool) bool {
	for i, t := range w.tables {
		if slices.Contains(t.Fragments, f.fragment) &&
			slices.ContainsFunc(w.store.TableEntities(i), func(e ecs.Entity) bool { return w.passes(e, f, test) }) {
			return true
		}
	}
	return false
}
