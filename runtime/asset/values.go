package asset

import (
	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/schema/source"
)

func readAssets(r *Reader, section *source.Node) {
	entries, _ := section.Entries(r.Errors)
	for _, e := range entries {
		name, d, ok := r.Scope.Resolve(e.Key, desc.ClassAsset)
		if !ok {
			continue
		}
		r.claim(name, e.Key)
		if d.Buffer.Entries != nil {
			r.data[name], _ = r.Scope.Entries(e, d.Buffer.Entries)
			continue
		}
		list := listOf(d.Buffer, len(e.Value.Items()))
		if wire, ok := r.Scope.Value(e.Value, list, nil); ok {
			r.data[name] = wire[list.MinWire:]
		}
	}
}

// listOf returns the type that reads n values of an asset, so that they get every
// check of a list in a schema. An asset may outgrow the length prefix, which is dropped.
func listOf(b *desc.Buffer, n int) *desc.Type {
	const prefix = 2
	size := min(int64(n)*int64(b.Type.MaxWire), source.MaxValueBytes+1)
	return &desc.Type{Kind: desc.KindList, Elem: b.Type, Len: b.MaxLength(), MinWire: prefix, MaxWire: prefix + int(size)}
}
