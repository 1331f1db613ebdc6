package asset

import (
	"maps"
	"slices"

	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/schema/source"
)

// collectAssets only notes what a file gives, since an asset may be spread over several.
func collectAssets(r *Reader, section *source.Node) {
	entries, _ := section.Entries(r.Errors)
	for _, e := range entries {
		if name, _, ok := r.Scope.Resolve(e.Key, desc.ClassAsset); ok {
			r.given[name] = append(r.given[name], e)
		}
	}
}

func (r *Reader) readAssets() {
	for _, name := range slices.Sorted(maps.Keys(r.given)) {
		asset := r.Scope.Lookup(name).Buffer
		if asset.Entries != nil {
			r.data[name], _ = r.Scope.Entries(r.given[name], asset.Entries)
			continue
		}
		for _, items := range r.listsInOrder(r.given[name]) {
			list := listOf(asset, len(items.Items()))
			if wire, ok := r.Scope.Value(items, list, nil); ok {
				r.data[name] = append(r.data[name], wire[list.MinWire:]...)
			}
		}
	}
}

// A part is a piece of an asset's list. A file that gives the whole list has the number whole.
type part struct {
	number int
	key    *source.Node
	items  *source.Node
}

const (
	whole   = -1
	maxPart = 1_000_000_000
)

// listsInOrder returns an asset's one list, or those of its parts. Parts are numbered so that
// neither renaming a file nor leaving a copy of it around can change an asset unnoticed.
func (r *Reader) listsInOrder(given []source.Entry) (lists []*source.Node) {
	var parts []part
	for _, e := range given {
		if p, ok := r.readPart(e); ok {
			parts = append(parts, p)
		}
	}
	slices.SortStableFunc(parts, func(a, b part) int { return a.number - b.number })
	for i, p := range parts {
		switch {
		case i == 0:
		case parts[0].number == whole:
			r.Errors.Add(p.key.Pos, "%s is given twice, and whole at %s: keep one, or number each as in {part: 1, items: [...]}", p.key.Text, parts[0].key.Pos)
		case parts[i-1].number == p.number:
			r.Errors.Add(p.key.Pos, "part %d of %s is given twice, first at %s: give each part its own number", p.number, p.key.Text, parts[i-1].key.Pos)
		}
		if p.items != nil {
			lists = append(lists, p.items)
		}
	}
	return lists
}

func (r *Reader) readPart(e source.Entry) (part, bool) {
	var unreported source.Errors
	if fields, _ := e.Value.Fields(&unreported, "part", "items"); len(fields) == 0 {
		return part{whole, e.Key, e.Value}, true
	}
	fields, ok := e.Value.Fields(r.Errors, "part", "items")
	if ok && fields["part"].Key == nil {
		r.Errors.Add(e.Key.Pos, "these items of %s have no part: add a number, such as part: 1, which orders the parts", e.Key.Text)
		return part{}, false
	}
	number, numbered := r.Scope.Int(fields["part"], 0, maxPart)
	return part{number, e.Key, fields["items"].Value}, ok && numbered
}

// listOf returns the type that reads n values of an asset, so that they get every
// check of a list in a schema. An asset may outgrow the length prefix, which is dropped.
func listOf(b *desc.Buffer, n int) *desc.Type {
	const prefix = 2
	size := min(int64(n)*int64(b.Type.MaxWire), source.MaxValueBytes+1)
	return &desc.Type{Kind: desc.KindList, Elem: b.Type, Len: b.MaxLength(), MinWire: prefix, MaxWire: prefix + int(size)}
}
