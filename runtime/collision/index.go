package collision

import (
	"slices"

	cd "github.com/ecsgen/ecsgen/generated/collisiondata"
	"github.com/ecsgen/ecsgen/runtime/collision/internal/scenery"
	"github.com/ecsgen/ecsgen/runtime/collision/internal/views"
	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/internal/schedule"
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
	index.SetStatic(&cache.Index)
	index.SetGround(ground.Normal, ground.Height, spatial.Layers(ground.Layers))
}

func addMoves(s views.IndexCollidersSystem, c views.IndexCollidersChunk) {
	index, all, collider := s.Colliders(), bodiesOf(c, c.ReadCollider()), c.Collider()
	before, tracked, most := previousOf(collider), collider.Tracked(), c.Len()
	for i := 0; i < len(tracked); {
		// Spheres that are tracked, which is nearly all, go in as columns.
		if all.kind == scenery.Sphere && tracked[i] {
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
		}
		if tracked[i] = body.AddTo(index, from); tracked[i] {
			before.set(i, body.Position)
		}
		i++
	}
}

func (systems) IndexEarly(s views.IndexEarlySystem) {
	index, cache := s.Colliders(), s.Scenery()
	if !cache.KnowsSchema {
		cache.KnowsSchema, cache.AskedEarly = true, askedEarly((*schedule.System)(s.System).World().Layout().Schema())
	}
	if !cache.AskedEarly {
		index.Reset()
		return
	}
	updateShapes(s.System, s)
	if written(s.System, s.Patches(), &cache.Patches) {
		cache.ClearPatches()
		for r := range s.Patches().Rows() {
			cache.AddPatch(r.TilePatch())
		}
	}
	if written(s.System, s.Statics(), &cache.Statics) {
		for c := range s.Statics().Chunks() {
			gatherStatics(cache, bodiesOf(c, c.Collider()), c.HasLocalTransform(), func(e ecs.Entity) bool { return belongsElsewhere(s, e) })
		}
		cache.IndexGathered()
	}
	begin(index, cache, s.Ground())
	for c := range s.Chunks() {
		addPlaces(s, c)
	}
	index.BuildIn(s.System, 0)
}

// askedEarly reports whether a system can use Colliders before IndexColliders has run, as all do on a client that predicts.
func askedEarly(schema *desc.Schema) bool {
	const early, late, resource = "collision.IndexEarly", "collision.IndexColliders", "collision.Colliders"
	before := schema.Systems[:slices.Index(schema.Systems, schema.System(late))]
	return schema.Replication != nil && slices.Contains(schema.Replication.Predict, early) ||
		slices.ContainsFunc(before, func(d *desc.System) bool {
			return d.Name != early && (slices.Contains(d.Read, resource) || slices.Contains(d.Write, resource))
		})
}

func addPlaces(s views.IndexEarlySystem, c views.IndexEarlyChunk) {
	index, all, children, most := s.Colliders(), bodiesOf(c, c.Collider()), c.HasLocalTransform(), c.Len()
	for i := 0; i < c.Len(); {
		if all.kind == scenery.Sphere && !children {
			end := min(i+most, c.Len())
			places := pathsOf(&all.position, &all.position, all.radius, i, end)
			if i += index.AddSpheresIn(s.System, all.entities[i:end], &places, all.layers[i:end]); i == end {
				continue
			}
			most = waryRows
		}
		if body := all.get(i, s.Scenery()); !children || body.Position != (vec{}) || !belongsElsewhere(s, body.Entity) {
			body.AddTo(index, body.Position)
		}
		i++
	}
}

// belongsElsewhere reports whether a child that is at the origin is only there because it has not been placed yet.
func belongsElsewhere(s views.IndexEarlySystem, e ecs.Entity) bool {
	const rounding = 1e-3
	var at vec
	for {
		local, isLocal := s.LocalTransform(e)
		parent, _ := s.ParentEntity(e)
		if !isLocal || parent.IsZero() {
			root, _ := s.Transform(e)
			return root.Position.Add(root.Rotation.Normalize().Rotate(at.Mul(root.Scale))).Length() > rounding
		}
		at, e = local.Position.Add(local.Rotation.Normalize().Rotate(at.Mul(local.Scale))), parent
	}
}
