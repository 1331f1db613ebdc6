// Package scenery has the collision module's private resource: the static colliders, the terrains and the histories, ready for queries.
package scenery

import (
	"slices"

	cd "github.com/ecsgen/ecsgen/generated/collisiondata"
	"github.com/ecsgen/ecsgen/runtime/collision/internal/history"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/internal/schedule"
	"github.com/ecsgen/ecsgen/runtime/spatial"
)

// Cache is checked against the world before each use, and makes again only what is out of date.
type Cache struct {
	// Index has the static colliders. Builds counts how often it was built.
	Index  spatial.Index
	Builds int
	// Gathered is for listing the static colliders, and indexed holds those that Index has.
	Gathered, indexed []Body

	// Tracks has the pasts of the colliders that are not static.
	Tracks history.Tracks

	// Statics and Patches are what it has seen of those queries, and Assets is the hash of those that it has read.
	Statics, Patches schedule.Seen
	Assets           uint64
	// AskedEarly and AskedUpdated say that the schema has a use for IndexEarly and IndexUpdated, once KnowsSchema is set.
	AskedEarly, AskedUpdated, KnowsSchema bool
	// RewindsUpdated says that a user of IndexUpdated may ask for a view.
	RewindsUpdated bool

	shapes map[ecs.TemplateID]*spatial.Terrain
	// edited has the first of grids, by entity.
	edited map[ecs.Entity]*grid
	grids  []*grid
}

// A grid is one entity's own tiles.
type grid struct {
	patches []cd.TilePatch
	// tiles is a copy of original with the patches, unless that is nil.
	tiles    spatial.Terrain
	original *spatial.Terrain
}

// Reset keeps all but Tracks, since a restore shows in the write tracking and the assets' hash.
func (c *Cache) Reset() { c.Tracks.Reset() }

// IndexGathered makes Index hold the gathered bodies, unless it does, and empties Gathered.
func (c *Cache) IndexGathered() {
	if !slices.Equal(c.Gathered, c.indexed) {
		c.Index.Reset()
		for i := range c.Gathered {
			c.Gathered[i].AddTo(&c.Index, c.Gathered[i].Position)
		}
		c.Index.BuildStatic()
		c.indexed = append(c.indexed[:0], c.Gathered...)
		c.Builds++
	}
	c.Gathered = c.Gathered[:0]
}

// SetShapes makes the terrains of other assets. It leaves out those that are malformed.
func (c *Cache) SetShapes(hash uint64, data Data) {
	c.Assets, c.shapes = hash, make(map[ecs.TemplateID]*spatial.Terrain, len(data.Shapes))
	for _, shape := range data.Shapes {
		c.shapes[shape.Name], _ = data.Terrain(shape)
	}
	// A patched grid keeps its address, whatever its new size.
	c.Statics, c.indexed = schedule.Seen{}, c.indexed[:0]
	c.Index.Reset()
}

// ClearPatches undoes every AddPatch.
func (c *Cache) ClearPatches() {
	clear(c.edited)
	c.Statics = schedule.Seen{}
}

// AddPatch notes a change to the tiles of an entity, for TerrainOf.
func (c *Cache) AddPatch(p cd.TilePatch) {
	g := c.edited[p.Grid]
	if g == nil {
		if c.edited == nil {
			c.edited = map[ecs.Entity]*grid{}
		}
		if len(c.edited) == len(c.grids) {
			c.grids = append(c.grids, new(grid))
		}
		g = c.grids[len(c.edited)]
		g.patches, g.original, c.edited[p.Grid] = g.patches[:0], nil, g
	}
	g.patches = append(g.patches, p)
}

// TerrainOf returns a shape with an entity's changes to it, or nil if there is no such shape.
func (c *Cache) TerrainOf(e ecs.Entity, shape ecs.TemplateID) *spatial.Terrain {
	original, g := c.shapes[shape], c.edited[e]
	if columns, _ := original.TileCount(); g == nil || columns == 0 {
		return original
	}
	if g.original != original {
		g.original = original
		g.tiles.CopyTiles(original)
		for _, p := range g.patches {
			g.tiles.SetBlock(int(p.X), int(p.Y), p.Changed, p.Solid)
		}
	}
	return &g.tiles
}
