package view

import (
	"slices"

	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/runtime/ecs"
)

// A loose value is read by the names that a built-in module gives its parts. A file may be of
// another release, or forged, so whatever is missing or of another kind reads as zero.
type loose struct {
	t    *desc.Type
	wire []byte
}

func (v loose) exists() bool { return v.t != nil }

func (v loose) get(name string) loose {
	if v.t != nil && v.t.Kind == desc.KindStruct {
		if i := slices.IndexFunc(v.t.Record.Fields, func(f *desc.Field) bool { return f.Name == name }); i >= 0 {
			t, wire := member(v.t, v.wire, i)
			return loose{t, wire}
		}
	}
	return loose{}
}

func (v loose) element(i int) loose {
	if v.t == nil || v.t.Kind != desc.KindArray || i >= v.t.Len {
		return loose{}
	}
	t, wire := member(v.t, v.wire, i)
	return loose{t, wire}
}

func (v loose) bits() uint64 {
	if v.t == nil || !v.t.Scalar() {
		return 0
	}
	return bitsOf(v.t, v.wire)
}

func (v loose) float() float64 {
	if v.t == nil || !v.t.Scalar() {
		return 0
	}
	return toFloat(v.t, v.bits())
}

// index is for a count or a position in a list. It leaves room to add two of them in an int.
func (v loose) index() int { return within(v.float(), 1<<30-1) }

// is reports whether v is the named value of an enum.
func (v loose) is(name string) bool {
	return v.t != nil && v.t.Kind == desc.KindEnum && v.t.Format(v.wire) == name
}

func (v loose) vec() vec { return vec{v.get("X").float(), v.get("Y").float(), v.get("Z").float()} }

// within rounds down to a number from 0 to most. NaN gives 0.
func within(v float64, most int) int {
	if v > 0 {
		return int(min(v, float64(most)))
	}
	return 0
}

// fragmentReader returns a function that reads a fragment. Each result is valid until the next.
func (w *World) fragmentReader(name string) func(ecs.Entity) loose {
	r := w.schema.Fragment(name)
	var wire []byte
	return func(e ecs.Entity) loose {
		found := false
		if r != nil {
			wire, found = w.world.Dynamic().AppendFragment(wire[:0], e, r)
		}
		if !found {
			return loose{}
		}
		return loose{r.Type, wire}
	}
}

// listReader is fragmentReader for the n values of a singleton, buffer or asset.
func (w *World) listReader(name string) (read func(i int) loose, n int) {
	var t *desc.Type
	switch d := w.schema.Lookup(name); d.Class {
	case desc.ClassSingleton:
		t = d.Record.Type
	case desc.ClassBuffer, desc.ClassAsset:
		t = d.Buffer.Type
	default:
		return func(int) loose { return loose{} }, 0
	}
	values, _ := w.store.Array(name)
	var wire []byte
	return func(i int) loose {
		if i < 0 || i >= values.Len() {
			return loose{}
		}
		wire = values.AppendWire(wire[:0], i)
		return loose{t, wire}
	}, values.Len()
}

func (w *World) singleton(name string) loose {
	read, _ := w.listReader(name)
	return read(0)
}
