package collision

import (
	cd "github.com/ecsgen/ecsgen/generated/collisiondata"
	"github.com/ecsgen/ecsgen/runtime/collision/internal/scenery"
	"github.com/ecsgen/ecsgen/runtime/collision/internal/views"
	"github.com/ecsgen/ecsgen/runtime/spatial"
)

// waryRows is how many spheres are added at a time once one was refused, which wastes the work on those after it.
const waryRows = 512

func (systems) IndexColliders(s views.IndexCollidersSystem) {
	index, cache, rule := s.Colliders(), s.Scenery(), TeleportRuleOf(s.System, s.Teleport())
	updateShapes(s.System, s)
	if written(s.System, s.Patches(), &cache.Patches) {
		cache.ClearPatches()
		for r := range s.Patches().Rows() {
			cache.AddPatch(r.TilePatch())
		}
	}
	if written(s.System, s.Statics(), &cache.Statics) {
		for c := range s.Statics().Chunks() {
			gatherStatics(cache, bodiesOf(c, c.Collider()), c.HasLocalTransform(), nil)
		}
		cache.IndexGathered()
	}
	begin(index, cache, s.Ground())
	for c := range s.Chunks() {
		skipTeleports(rule, c)
		addMoves(s, c)
	}
	index.BuildIn(s.System, float32(*s.Reach()))
}

// begin leaves the index with all but the colliders that move.
func begin(index *spatial.Index, cache *scenery.Cache, ground cd.Ground) {
	index.Reset()
	cache.Tracks.Begin()
	index.SetStatic(&cache.Index)
	index.SetGround(ground.Normal, ground.Height, spatial.Layers(ground.Layers))
}

func addMoves(s views.IndexCollidersSystem, c views.IndexCollidersChunk) {
	index, all, collider := s.Colliders(), bodiesOf(c, c.ReadCollider()), c.Collider()
	before, tracked, most := previousOf(collider), collider.Tracked(), c.Len()
	var past histories
	kept, rewinds := c.ReadHistory()
	if rewinds {
		past = historiesOf(s.System, s.Teleport(), c.ReadCollider(), kept)
	}
	for i := 0; i < len(tracked); {
		// Spheres that are tracked, which is nearly all, go in as columns.
		if all.kind == scenery.Sphere && tracked[i] && !rewinds {
			run := leadingTrue(tracked[i:min(i+most, len(tracked))])
			moves := pathsOf(&before, &all.position, all.radius, i, i+run)
			n := index.AddSpheresIn(s.System, all.entities[i:i+run], &moves, all.layers[i:i+run])
			copy(moves.FromX[:n], moves.ToX)
			copy(moves.FromY[:n], moves.ToY)
			copy(moves.FromZ[:n], moves.ToZ)
			if i += n; n == run {
				continue
			}
			most = waryRows
		}
		body := all.get(i, s.Scenery())
		from := body.Position
		if tracked[i] {
			from = before.get(i)
		} else if rewinds && past.ticks[i] > 0 {
			c.Row(i).SetHistoryTicks(0)
		}
		if tracked[i] = body.AddTo(index, from); tracked[i] {
			before.set(i, body.Position)
			if rewinds {
				past.attach(index, &s.Scenery().Tracks, &all, i)
			}
		}
		i++
	}
}
