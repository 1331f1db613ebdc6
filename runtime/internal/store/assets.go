package store

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"unsafe"

	"github.com/zeebo/xxh3"

	"github.com/ecsgen/ecsgen/runtime/blit"
	"github.com/ecsgen/ecsgen/runtime/desc"
)

// Assets are templates and data that never change, so worlds share them.
type Assets struct {
	templates map[uint32]*Template
	// data is by qualified name.
	data map[string]Array
	// fingerprint is that of the schema they were checked against.
	fingerprint uint64
	hash        uint64
	// catalog is nil if there are no templates.
	catalog *Catalog
}

var noAssets = &Assets{}

// NewAssets checks templates, and the wire bytes of each asset's elements, against a schema.
func NewAssets(l *Layout, templates []*desc.Template, data map[string][]byte) (*Assets, error) {
	a := &Assets{templates: map[uint32]*Template{}, data: map[string]Array{}, fingerprint: l.schema.Fingerprint}
	for _, d := range templates {
		if err := l.schema.CheckTemplate(d); err != nil {
			return nil, err
		}
		id := desc.ID(d.Name)
		for _, other := range []*Template{l.templates[id], a.templates[id]} {
			if other != nil {
				return nil, fmt.Errorf("template %s has the same ID as %s: rename one", d.Name, other.name)
			}
		}
		a.templates[id] = l.newTemplate(d)
	}
	for _, name := range slices.Sorted(maps.Keys(data)) {
		d := l.schema.Lookup(name)
		if d.Class != desc.ClassAsset {
			return nil, fmt.Errorf("%s is not an asset of the schema", name)
		}
		array := Array{codec: l.codecs[d.Buffer.Type]}
		for r := blit.NewReader(data[name]); r.Len() > 0; {
			wire := d.Buffer.Type.Next(&r)
			err := r.Err()
			if err == nil {
				err = d.Buffer.Type.Check(wire)
			}
			if err == nil && array.len == d.Buffer.MaxLength() {
				err = fmt.Errorf("an asset takes at most %d bytes", desc.MaxBufferSize)
			}
			if err != nil {
				return nil, fmt.Errorf("asset %s, element %d: %w", name, array.len, err)
			}
			array.codec.decodeValid(array.push(), wire)
		}
		if err := checkEntries(d.Buffer, array.len); err != nil {
			return nil, fmt.Errorf("asset %s: %w", name, err)
		}
		a.data[name] = array
	}
	a.catalog = l.catalogOf(a.templates)
	a.seal()
	return a, nil
}

// checkEntries refuses a length at which some reference to the asset would find no entry. One that is not given is empty.
func checkEntries(asset *desc.Buffer, n int) error {
	if t := asset.Entries; t != nil && n != 0 && n != t.Len {
		return fmt.Errorf("it has %d elements, and %s indexes %d: give one for each", n, t.Index.Name, t.Len)
	}
	return nil
}

// AssetOf returns a copy of values as the named asset, whose Go type T must be.
func AssetOf[T any](l *Layout, name string, values []T) *Assets {
	d := l.schema.Lookup(name)
	if d.Class != desc.ClassAsset {
		panic(fmt.Sprintf("ecs: an option gives asset %s, which this world lacks: import its module", name))
	}
	if err := checkEntries(d.Buffer, len(values)); err != nil {
		panic(fmt.Sprintf("ecs: an option gives asset %s, but %v", name, err))
	}
	array := Array{codec: l.codecs[d.Buffer.Type]}
	array.resize(len(values))
	copy(unsafe.Slice((*T)(array.data), array.len), values)
	a := &Assets{data: map[string]Array{name: array}, fingerprint: l.schema.Fingerprint}
	a.seal()
	return a
}

// mergeAssets joins sets. Where two have the same name, the later one wins.
func mergeAssets(l *Layout, sets []*Assets) *Assets {
	for _, a := range sets {
		if a != noAssets && a.fingerprint != l.schema.Fingerprint {
			panic("ecs: the assets are of another schema: load them with this world's")
		}
	}
	switch len(sets) {
	case 0:
		return noAssets
	case 1:
		return sets[0]
	}
	merged := &Assets{templates: map[uint32]*Template{}, data: map[string]Array{}, fingerprint: l.schema.Fingerprint}
	for _, a := range sets {
		for id, t := range a.templates {
			if other := merged.templates[id]; other != nil && other.name != t.name {
				panic(fmt.Sprintf("ecs: template %s has the same ID as %s: rename one", t.name, other.name))
			}
			merged.templates[id] = t
		}
		maps.Copy(merged.data, a.data)
	}
	merged.catalog = l.catalogOf(merged.templates)
	merged.seal()
	return merged
}

func (a *Assets) seal() {
	var b []byte
	for _, id := range slices.Sorted(maps.Keys(a.templates)) {
		b = a.templates[id].appendCanonical(blit.AppendUint32(b, id))
	}
	for _, name := range slices.Sorted(maps.Keys(a.data)) {
		if array := a.data[name]; array.len > 0 {
			b = blit.AppendUint64(append(b, name...), xxh3.Hash(array.codec.encode(nil, array.data, array.len)))
		}
	}
	if len(b) > 0 {
		a.hash = xxh3.Hash(b)
	}
}

// Hash is equal for equal assets on every platform, and 0 for none.
func (a *Assets) Hash() uint64 { return a.hash }

// TemplateNames returns the names of its templates, sorted.
func (a *Assets) TemplateNames() []string {
	var names []string
	for _, t := range a.templates {
		names = append(names, t.name)
	}
	slices.Sort(names)
	return names
}

// DescribeTemplates returns its templates, sorted by name.
func (a *Assets) DescribeTemplates() []*desc.Template {
	var all []*desc.Template
	for _, name := range a.TemplateNames() {
		all = append(all, a.templates[desc.ID(name)].describe())
	}
	return all
}

// Assets returns all that the world was given.
func (w *World) Assets() *Assets { return w.assets }

func (w *World) setAssets(a *Assets) {
	if w.assets == a {
		return
	}
	w.assets = a
	w.setCatalog(cmp.Or(a.catalog, w.layout.catalog))
	for i, d := range w.layout.schema.Assets {
		w.assetData[i] = a.data[d.Name]
	}
}
