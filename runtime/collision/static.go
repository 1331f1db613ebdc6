package collision

import (
	cd "github.com/ecsgen/ecsgen/generated/collisiondata"
	"github.com/ecsgen/ecsgen/runtime/collision/internal/scenery"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/internal/schedule"
	"github.com/ecsgen/ecsgen/runtime/internal/store"
)

// This file keeps the resource Scenery current. It goes by the world's write tracking, so it needs no word of a restore.

func written(s *ecs.System, q ecs.Selection, seen *schedule.Seen) bool {
	return (*schedule.System)(s).Written((*store.Query)(ecs.QueryOf(q)), seen)
}

// gatherStatics lists a chunk's colliders. It asks unplaced, unless that is nil, whether to leave out a child that is at the origin.
func gatherStatics(cache *scenery.Cache, all bodies, children bool, unplaced func(ecs.Entity) bool) {
	for i := range all.entities {
		body := all.get(i, cache)
		if children && body.Position == (vec{}) {
			cache.Statics = schedule.Seen{} // the answer depends on its ancestors, whose writes are not watched
			if unplaced != nil && unplaced(body.Entity) {
				continue
			}
		}
		cache.Gathered = append(cache.Gathered, body)
	}
}

// An indexer is IndexEarly, IndexUpdated or IndexColliders.
type indexer interface {
	Scenery() *scenery.Cache
	Shapes() ecs.ReadOnly[cd.TerrainShape]
	Tiles() ecs.ReadOnly[bool]
	Heights() ecs.ReadOnly[float32]
	Corners() ecs.ReadOnly[vec]
}

func updateShapes[S indexer](system *ecs.System, s S) {
	if hash, cache := (*schedule.System)(system).World().Assets().Hash(), s.Scenery(); hash != cache.Assets {
		cache.SetShapes(hash, scenery.Data{Shapes: s.Shapes(), Tiles: s.Tiles(), Heights: s.Heights(), Corners: s.Corners()})
	}
}
