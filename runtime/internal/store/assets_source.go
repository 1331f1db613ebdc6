package store

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/ecsgen/ecsgen/runtime/blit"
	"github.com/ecsgen/ecsgen/runtime/desc"
)

// An AssetSource is what NewAssets makes assets from. Replays hold it, as docs/formats.md specifies.
type AssetSource struct {
	Templates []*desc.Template
	// Data holds, by qualified name, the elements of each asset that has any.
	Data map[string][]byte
}

// Source is the inverse of NewAssets.
func (a *Assets) Source() AssetSource {
	s := AssetSource{Templates: a.DescribeTemplates(), Data: map[string][]byte{}}
	for name, array := range a.data {
		if array.len > 0 {
			s.Data[name] = array.codec.encode(nil, array.data, array.len)
		}
	}
	return s
}

// Append appends the encoding that ReadAssetSource reads.
func (s AssetSource) Append(b []byte) []byte {
	count := func(n int) { b = blit.AppendUint32(b, uint32(n)) }
	sized := func(value []byte) {
		count(len(value))
		b = append(b, value...)
	}
	count(len(s.Templates))
	for _, t := range s.Templates {
		sized([]byte(t.Name))
		count(len(t.Parts))
		for _, part := range t.Parts {
			sized([]byte(part.Fragment))
			b = blit.AppendBool(b, part.Off)
			sized(part.Value)
		}
	}
	count(len(s.Data))
	for _, name := range slices.Sorted(maps.Keys(s.Data)) {
		sized([]byte(name))
		sized(s.Data[name])
	}
	return b
}

// ReadAssetSource checks untrusted bytes against their schema, and returns what is left of budget.
// The values point into encoded.
func ReadAssetSource(encoded []byte, schema *desc.Schema, budget int64) (s AssetSource, left int64, err error) {
	const declarationSize = 512 // of a template or a part, here and in the assets that are made of it
	r := blit.NewReader(encoded)
	sized := func() []byte { return r.Bytes(r.Count(1)) }
	declarations := func() int {
		n := r.Count(8)
		if budget -= declarationSize * int64(n); budget < 0 {
			r.Fail(ErrTooLarge)
			return 0
		}
		return n
	}
	for n := declarations(); n > 0 && r.Err() == nil; n-- {
		t := &desc.Template{Name: string(sized())}
		for range declarations() {
			t.Parts = append(t.Parts, desc.Part{Fragment: string(sized()), Off: r.Bool(), Value: sized()})
		}
		if err := schema.CheckTemplate(t); err != nil && r.Err() == nil {
			r.Fail(err)
		}
		s.Templates = append(s.Templates, t)
	}
	s.Data = map[string][]byte{}
	for n := declarations(); n > 0 && r.Err() == nil; n-- {
		name, elements := string(sized()), sized()
		if err := checkElements(schema.Lookup(name), elements); err != nil && r.Err() == nil {
			r.Fail(fmt.Errorf("asset %.64q: %w", name, err))
		}
		s.Data[name] = elements
	}
	if budget < 0 {
		return s, 0, ErrTooLarge
	}
	if err := r.Finish(); err != nil {
		return s, 0, fmt.Errorf("%w: %w", ErrDamaged, err)
	}
	return s, budget, nil
}

func checkElements(d desc.Decl, elements []byte) error {
	if d.Class != desc.ClassAsset {
		return errors.New("the schema has no such asset")
	}
	n := 0
	for r := blit.NewReader(elements); r.Len() > 0; n++ {
		before := r.Len()
		wire := d.Buffer.Type.Next(&r)
		if r.Len() == before && r.Err() == nil {
			return errors.New("it has bytes, and its elements have none")
		}
		if err := cmp.Or(r.Err(), d.Buffer.Type.Check(wire)); err != nil {
			return err
		}
	}
	return checkEntries(d.Buffer, n)
}

// Shorter names the assets of which a has fewer elements than other.
func (a *Assets) Shorter(other *Assets) (names []string) {
	for name, array := range other.data {
		if own, ok := a.data[name]; array.len > 0 && (!ok || own.len < array.len) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}
