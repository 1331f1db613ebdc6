// Package asset reads data files: YAML that adds templates to a schema and gives
// values to its assets. Files are checked as strictly as a schema is.
//
// [Load] serves most games. A [Loader] also reads the [Section] of a module or
// game that has a format of its own.
package asset

import (
	"fmt"
	"io/fs"
	"slices"

	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/schema/source"
)

// Load reads files of fsys as one set, for [ecs.WithAssets]. A pattern is a file,
// a glob or a folder; with none, all of fsys is read. Globs and folders give their
// .yaml and .yml files, except hidden ones.
//
// Faults in the files come all at once, as a [source.Errors]. For a pattern that
// gives no file the error wraps [fs.ErrNotExist].
func Load(schema *desc.Schema, fsys fs.FS, patterns ...string) (*ecs.Assets, error) {
	return Loader{Schema: schema}.Load(fsys, patterns...)
}

// A Loader reads files that may hold Sections beside `templates` and `assets`.
type Loader struct {
	Schema   *desc.Schema
	Sections []Section
}

// A Section is a top-level key of data files. Declare and Read get the key's value
// once for each file that has one, in order of path. Each may be nil.
type Section struct {
	Key string
	// Declare runs first, to make names known with [Reader.AddTemplate].
	Declare func(*Reader, *source.Node)
	// Read runs once the templates of all files are complete.
	Read func(*Reader, *source.Node)
	// Describe returns the value's shape for [Loader.JSONSchema], or nil to leave the key out. Without it any value passes.
	Describe func(*Describer) Shape
}

// Load is the function [Load] with l's sections. After an error, discard what they read.
func (l Loader) Load(fsys fs.FS, patterns ...string) (*ecs.Assets, error) {
	files, err := ReadFiles(fsys, patterns...)
	if err != nil {
		return nil, err
	}
	return l.Parse(files)
}

func (l Loader) allSections() []Section {
	return append([]Section{
		{Key: "templates", Declare: declareTemplates, Describe: describeTemplates},
		{Key: "assets", Declare: collectAssets, Describe: describeAssets},
	}, l.Sections...)
}

// Parse is [Loader.Load] for files that are already in memory.
func (l Loader) Parse(files []source.File) (*ecs.Assets, error) {
	sections := l.allSections()
	r := newReader(l.Schema)
	roots := parse(files, keysOf(sections), r.Errors)
	if len(roots) < len(files) { // the others would seem full of unknown names
		return nil, r.Errors.Err()
	}
	pass := func(key string, f func(*Reader, *source.Node)) {
		for _, root := range roots {
			if n := root[key].Value; n != nil && f != nil {
				f(r, n)
			}
		}
	}
	for _, s := range sections {
		pass(s.Key, s.Declare)
	}
	templates := r.completeTemplates()
	r.readAssets()
	for _, s := range sections {
		pass(s.Key, s.Read)
	}
	if err := r.Errors.Err(); err != nil {
		return nil, err
	}
	return ecs.NewAssets(l.Schema, templates, r.data)
}

func keysOf(sections []Section) []string {
	var keys []string
	for _, s := range sections {
		if slices.Contains(keys, s.Key) {
			panic(fmt.Sprintf("asset: two sections have the key %q: give the Loader only one", s.Key))
		}
		keys = append(keys, s.Key)
	}
	return keys
}

// parse returns the top-level entries of the files that are readable.
func parse(files []source.File, keys []string, errs *source.Errors) []source.Fields {
	var roots []source.Fields
	for _, f := range files {
		if root, ok := source.Parse(f, errs); ok {
			if fields, _ := root.Fields(errs, keys...); fields != nil {
				roots = append(roots, fields)
			}
		}
	}
	return roots
}
