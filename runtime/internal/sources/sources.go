// Package sources works out, from a schema, the state that a resource is derived from. A rollback
// that changes none of it keeps the resource. A stale resource is a desync, so every doubt counts as a source.
package sources

import (
	"slices"
	"strings"

	"github.com/ecsgen/ecsgen/runtime/desc"
)

// A Set is the sources of one resource. Assets are left out, since every resource may depend on them.
type Set struct {
	// Unbounded says that it may depend on anything, and the other fields mean nothing.
	Unbounded bool

	Fragments, Singletons []*desc.Record
	Buffers               []*desc.Buffer
	// Entities says that it depends on which entities live.
	Entities bool
	// Writers are the systems whose declarations gave these. What they use without declaring it is a source too.
	Writers []*desc.System
}

// Of returns the sources of the named resource: its `from`, or else all that its writers declare.
func Of(schema *desc.Schema, resource string) Set {
	f := finder{schema: schema, seen: map[string]bool{}}
	f.add(resource)
	return f.Set
}

type finder struct {
	Set
	schema *desc.Schema
	seen   map[string]bool
}

func (f *finder) add(names ...string) {
	for _, name := range names {
		if f.seen[name] {
			continue
		}
		f.seen[name] = true
		switch d := f.schema.Lookup(name); d.Class {
		case desc.ClassFragment:
			f.Fragments = append(f.Fragments, d.Record)
		case desc.ClassSingleton:
			f.Singletons = append(f.Singletons, d.Record)
		case desc.ClassBuffer:
			f.Buffers = append(f.Buffers, d.Buffer)
		case desc.ClassResource:
			f.addResource(d.Resource)
		case desc.ClassAsset:
		default: // the input, commands and events pass, and leave nothing to compare
			f.Unbounded = true
		}
	}
}

func (f *finder) addResource(r *desc.Resource) {
	if len(r.From) > 0 {
		f.add(r.From...)
		return
	}
	written := false
	for _, s := range f.schema.Systems {
		if slices.Contains(s.Write, r.Name) {
			written = true
			f.addWriter(s)
		}
	}
	f.Unbounded = f.Unbounded || !written
}

func (f *finder) addWriter(s *desc.System) {
	if slices.Contains(f.Writers, s) {
		return
	}
	f.Writers = append(f.Writers, s)
	// `every` depends on the tick, and `removed`, `changed` and `added` on when the system last ran.
	f.Unbounded = f.Unbounded || s.Every > 1 || len(s.Removed) > 0
	f.Entities = f.Entities || s.SpawnAny || s.Despawn || len(s.Spawn)+len(s.Add)+len(s.Remove) > 0
	f.add(slices.Concat(s.Read, s.Write, s.LookupRead, s.LookupWrite, s.Add, s.Remove)...)
	for _, q := range s.AllQueries() {
		f.Unbounded = f.Unbounded || len(q.Changed)+len(q.Added) > 0
		f.Entities = f.Entities || len(q.Required()) == 0
		f.add(slices.Concat(q.Write, q.Read, q.With, q.Without, q.Optional)...)
	}
	f.addCondition(s.When)
}

// addCondition adds every singleton whose name occurs in the text of a `when`, however it is spelt.
func (f *finder) addCondition(when string) {
	plain := func(text string) string { return strings.ToLower(strings.ReplaceAll(text, "_", "")) }
	for _, r := range f.schema.Singletons {
		if strings.Contains(plain(when), plain(desc.Local(r.Name))) {
			f.add(r.Name)
		}
	}
}
