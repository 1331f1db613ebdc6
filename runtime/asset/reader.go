package asset

import (
	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/schema/source"
)

// A Reader is one load in progress, as a [Section] sees it.
type Reader struct {
	// Scope resolves names and reads values, against the schema and the templates of all files.
	Scope *source.Scope
	// Errors collects the faults. Any one of them fails the load.
	Errors *source.Errors

	schema *desc.Schema
	// origins holds where each template was given, by qualified name.
	origins  map[string]source.Pos
	ids      map[uint32]string
	drafts   []*draft
	complete bool
	// given holds what the files say of each asset, and data its elements.
	given map[string][]source.Entry
	data  map[string][]byte
}

func newReader(schema *desc.Schema) *Reader {
	errs := new(source.Errors)
	r := &Reader{
		Scope: source.NewScope(errs, schema.Root.Name, schema.Modules...), Errors: errs,
		schema: schema, origins: map[string]source.Pos{}, ids: map[uint32]string{},
		given: map[string][]source.Entry{}, data: map[string][]byte{},
	}
	for _, t := range schema.Templates {
		r.ids[desc.ID(t.Name)] = t.Name
	}
	return r
}

// Template returns the template of that ID in the schema or the files, or nil. Its
// Parts are complete in a Section's Read.
func (r *Reader) Template(id ecs.TemplateID) *desc.Template {
	return r.Scope.Lookup(r.ids[uint32(id)]).Template
}

// AppendAsset adds elements, as their wire bytes, to the end of an asset of the schema, and returns
// how many bytes it had. Call it in a Section's Read, which comes after the files' own `assets`.
func (r *Reader) AppendAsset(name string, wire []byte) (before int) {
	before, r.data[name] = len(r.data[name]), append(r.data[name], wire...)
	return before
}

// claim reports whether key is the first in all files to give name.
func (r *Reader) claim(name string, key *source.Node) bool {
	first, taken := r.origins[name]
	if taken {
		r.Errors.Add(key.Pos, "%s is given twice, first at %s: keep one", key.Text, first)
	} else {
		r.origins[name] = key.Pos
	}
	return !taken
}
