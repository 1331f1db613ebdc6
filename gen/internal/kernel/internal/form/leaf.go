package form

import (
	"slices"

	"github.com/ecsgen/ecsgen/runtime/desc"
)

// EachLeaf visits the scalars of t, each with its path after the given one.
func EachLeaf(t *desc.Type, path []Step, visit func(*desc.Type, []Step)) {
	switch path = slices.Clip(path); t.Kind {
	case desc.KindStruct:
		for _, f := range t.Record.Fields {
			EachLeaf(f.Type, append(path, Step{Field: f}), visit)
		}
	case desc.KindArray:
		for i := range t.Len {
			EachLeaf(t.Elem, append(path, Step{Index: i}), visit)
		}
	default:
		visit(t, path)
	}
}

// A Signature is that of a function, whose Program reads the Leaves of its parameters.
type Signature struct {
	Params, Results []*desc.Type
	Names           []string
	Leaves          [][]*Var
}
