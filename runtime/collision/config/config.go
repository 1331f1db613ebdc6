// Package config reads terrain from data files. Each tile grid, heightfield or mesh becomes a template:
//
//	terrain:
//	  Cellar:
//	    tiles: |
//	      #####
//	      #...#
//	  Hills: {heights: [[0, 1, 0], [1, 3, 1]], cell: [8, 8]}
//	  Ramp: {vertices: [[0, 0, 0], [4, 0, 1], [0, 4, 0]], triangles: [[0, 1, 2]]}
//
// It is apart from package collision so that a game without data files links no YAML parser.
package config

import (
	"cmp"
	"io/fs"
	"maps"
	"slices"

	cd "github.com/ecsgen/ecsgen/generated/collisiondata"
	"github.com/ecsgen/ecsgen/runtime/asset"
	"github.com/ecsgen/ecsgen/runtime/blit"
	"github.com/ecsgen/ecsgen/runtime/collision/internal/scenery"
	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/schema/source"
)

// Load is [asset.Load] for files that may also hold `terrain`.
func Load(schema *desc.Schema, fsys fs.FS, patterns ...string) (*ecs.Assets, error) {
	return asset.Loader{Schema: schema, Sections: []asset.Section{Section()}}.Load(fsys, patterns...)
}

// Section returns the section `terrain`, for an [asset.Loader] that reads others too. It serves one load at a time.
func Section() asset.Section {
	s := new(section)
	return asset.Section{Key: "terrain", Declare: s.declare, Read: s.store, Describe: describe}
}

func describe(d *asset.Describer) asset.Shape {
	if d.Schema.Lookup(base).Template == nil {
		return nil
	}
	value := func(typeName string) asset.Shape { return d.Value(d.Schema.TypeNamed(typeName)) }
	list := func(item asset.Shape) asset.Shape { return asset.Shape{"type": "array", "items": item} }
	either := func(a, b asset.Shape) asset.Shape { return asset.Shape{"anyOf": []asset.Shape{a, b}} }
	tiles, number := asset.Shape{"type": "string", "pattern": `^[#.\s]*$`}, value("float32")
	triangle := asset.Shape{"type": "array", "items": value("uint32"), "minItems": 3, "maxItems": 3}
	return d.Templates(map[string]asset.Shape{
		"tiles": either(tiles, list(tiles)), "heights": list(list(number)), "vertices": list(value("vec3")), "triangles": list(triangle),
		"cell": either(number, value("vec2")), "plane": value("collision.Plane"), "bottom": number, "top": number,
	})
}

// A section holds the terrains of a load until all are read.
type section struct{ terrains []terrain }

type terrain struct {
	name  string
	shape cd.TerrainShape
	data  scenery.Data
}

const (
	base     = "collision.Landscape"
	fragment = "collision.Terrain"
)

var keys = []string{"tiles", "heights", "vertices", "triangles", "cell", "plane", "bottom", "top"}

func (s *section) declare(r *asset.Reader, n *source.Node) {
	if r.Scope.Lookup(base).Template == nil {
		r.Errors.Add(n.Pos, "the schema has no module collision: add it to imports")
		return
	}
	entries, _ := n.Entries(r.Errors)
	for _, e := range entries {
		fields := source.Fields{"from": {Key: e.Key, Value: &source.Node{Kind: source.Scalar, Pos: e.Key.Pos, Text: base}}}
		given, _ := e.Value.Fields(r.Errors, slices.Concat(source.TemplateKeys(), keys)...)
		maps.Copy(fields, given)
		r.AddTemplate(e.Key, fields, func(t *desc.Template) { s.finish(r, t, e.Key, fields) })
	}
}

func (s *section) finish(r *asset.Reader, t *desc.Template, name *source.Node, fields source.Fields) {
	own := terrain{name: t.Name, shape: cd.TerrainShape{Name: ecs.TemplateNamed(t.Name)}}
	if own.read(r, name, fields) {
		s.terrains = append(s.terrains, own)
	}
	if i := slices.IndexFunc(t.Parts, func(p desc.Part) bool { return p.Fragment == fragment }); i >= 0 {
		t.Parts[i].Value = cd.Terrain{Shape: own.shape.Name}.AppendBlit(nil)
	} else if without := fields["without"].Value; without != nil && !r.Scope.Flawed(t.Name) {
		r.Errors.Add(without.Pos, "%s lacks %s, which all terrain needs: start from %s, and keep that", name.Text, fragment, base)
	} else if from := fields["from"].Value; !r.Scope.Flawed(t.Name) {
		r.Errors.Add(from.Pos, "%s has no %s: start from %s, or leave from out", from.Text, fragment, base)
	}
}

// store appends the terrains to the assets by name, so that those don't depend on which file holds what.
func (s *section) store(r *asset.Reader, _ *source.Node) {
	slices.SortFunc(s.terrains, func(a, b terrain) int { return cmp.Compare(a.name, b.name) })
	for _, t := range s.terrains {
		var wire []byte
		for _, solid := range t.data.Tiles {
			wire = blit.AppendBool(wire, solid)
		}
		for _, height := range t.data.Heights {
			wire = blit.AppendFloat32(wire, height)
		}
		for _, c := range t.data.Corners {
			wire = blit.AppendFloat32(blit.AppendFloat32(blit.AppendFloat32(wire, c.X), c.Y), c.Z)
		}
		name := [...]string{cd.FormTiles: "collision.Tiles", cd.FormHeightfield: "collision.Heights", cd.FormMesh: "collision.Corners"}[t.shape.Form]
		t.shape.First = uint32(r.AppendAsset(name, wire) / r.Scope.Lookup(name).Buffer.Type.MaxWire)
		r.AppendAsset("collision.Shapes", t.shape.AppendBlit(nil))
	}
	s.terrains = nil
}
