// Package config reads projectile configs from data files. Each becomes a template:
//
//	projectiles:
//	  Grenade:
//	    ballistic: {Speed: 20, Solver: HighArc}
//	    blast: {Radius: 4, Damage: 50}
//	    fragments: [Poison]
//
// It is apart from package projectile so that a game without data files links no YAML parser.
package config

import (
	"io/fs"
	"maps"
	"slices"

	"github.com/ecsgen/ecsgen/runtime/asset"
	"github.com/ecsgen/ecsgen/runtime/blit"
	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/schema/source"
)

// Load is [asset.Load] for files that may also hold `projectiles`.
func Load(schema *desc.Schema, fsys fs.FS, patterns ...string) (*ecs.Assets, error) {
	return asset.Loader{Schema: schema, Sections: []asset.Section{Section()}}.Load(fsys, patterns...)
}

// Section returns the section `projectiles`, for an [asset.Loader] that reads others too.
func Section() asset.Section {
	return asset.Section{Key: "projectiles", Declare: declare, Read: checkFamilies, Describe: describe}
}

func describe(d *asset.Describer) asset.Shape {
	if d.Schema.Lookup(base).Template == nil {
		return nil
	}
	shapes := map[string]asset.Shape{}
	for _, k := range keys {
		t := d.Schema.Fragment(module + k.fragment).Type
		if k.field != "" {
			t = t.Record.Field(k.field).Type
		}
		shapes[k.name] = d.Value(t)
	}
	return d.Templates(shapes)
}

// A key of a config sets one field of a fragment, or with no field, all of it.
type key struct{ name, fragment, field string }

var keys = []key{
	{"mode", "Shot", "Mode"},
	{"damage", "Shot", "Damage"},
	{"mask", "Shot", "Mask"},
	{"team", "Shot", "Team"},
	{"sides", "Shot", "Sides"},
	{"ends", "Shot", "Ends"},
	{"radius", "Flight", "Radius"},
	{"gravity", "Flight", "GravityScale"},
	{"lifespan", "Launch", "Lifespan"},
	{"interped", "Launch", "Interped"},
	{"ballistic", "Launch", "Ballistic"},
	{"tracking", "Launch", "Tracking"},
	{"pierce", "Pierce", ""},
	{"bounce", "Bounce", ""},
	{"blast", "Blast", ""},
	{"beam", "Beam", ""},
	{"children", "Offspring", "Children"},
}

const (
	module = "projectile."
	base   = module + "Ballistic"
)

func declare(r *asset.Reader, section *source.Node) {
	if r.Scope.Lookup(base).Template == nil {
		r.Errors.Add(section.Pos, "the schema has no module projectile: add it to imports")
		return
	}
	known := source.TemplateKeys()
	for _, k := range keys {
		known = append(known, k.name)
	}
	entries, _ := section.Entries(r.Errors)
	for _, e := range entries {
		fields := source.Fields{"from": {Key: e.Key, Value: &source.Node{Kind: source.Scalar, Pos: e.Key.Pos, Text: base}}}
		given, _ := e.Value.Fields(r.Errors, known...)
		maps.Copy(fields, given)
		r.AddTemplate(e.Key, fields, func(t *desc.Template) { finish(r, t, e.Key, fields) })
	}
}

func finish(r *asset.Reader, t *desc.Template, name *source.Node, fields source.Fields) {
	for _, needed := range r.Scope.Lookup(base).Template.Parts {
		if partOf(t, needed.Fragment) == nil {
			if without := fields["without"].Value; without != nil && !r.Scope.Flawed(t.Name) {
				r.Errors.Add(without.Pos, "%s lacks %s, which every projectile needs: start from a projectile, and keep that", name.Text, needed.Fragment)
			} else if from := fields["from"].Value; !r.Scope.Flawed(t.Name) {
				r.Errors.Add(from.Pos, "%s is not a projectile: start from one, or leave from out and list its fragments", from.Text)
			}
			return
		}
	}
	for _, k := range keys {
		if n := fields[k.name].Value; n != nil {
			set(r, t, k, n)
		}
	}
	checkValues(r, t, name, fields)
}

func partOf(t *desc.Template, fragment string) *desc.Part {
	if i := slices.IndexFunc(t.Parts, func(p desc.Part) bool { return p.Fragment == fragment }); i >= 0 {
		return &t.Parts[i]
	}
	return nil
}

// wireOf returns a fragment's value in t, or nil if t lacks it.
func wireOf(r *asset.Reader, t *desc.Template, fragment string) []byte {
	switch p := partOf(t, fragment); {
	case p == nil:
		return nil
	case len(p.Value) == 0:
		return r.Scope.Lookup(fragment).Record.Type.AppendDefault(nil)
	default:
		return p.Value
	}
}

// set reads a key's value over the one that t has so far.
func set(r *asset.Reader, t *desc.Template, k key, n *source.Node) {
	record := r.Scope.Lookup(module + k.fragment).Record
	if partOf(t, record.Name) == nil {
		t.Parts = append(t.Parts, desc.Part{Fragment: record.Name})
	}
	read := func(typ *desc.Type, old []byte) []byte {
		if wire, ok := r.Scope.Value(n, typ, old); ok {
			return wire
		}
		return old
	}
	part, old := partOf(t, record.Name), wireOf(r, t, record.Name)
	if k.field == "" {
		part.Value = read(record.Type, old)
		return
	}
	rest := blit.NewReader(old)
	part.Value = nil
	for _, f := range record.Fields {
		wire := f.Type.Next(&rest)
		if f.Name == k.field {
			wire = read(f.Type, wire)
		}
		part.Value = append(part.Value, wire...)
	}
}
