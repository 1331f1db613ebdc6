package collision

import (
	"slices"

	cd "github.com/ecsgen/ecsgen/generated/collisiondata"
	"github.com/ecsgen/ecsgen/generated/core"
	"github.com/ecsgen/ecsgen/runtime/collision/internal/scenery"
	"github.com/ecsgen/ecsgen/runtime/collision/internal/views"
	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/internal/schedule"
	"github.com/ecsgen/ecsgen/runtime/spatial"
)

// This file indexes the colliders where they are, without their moves, for the systems that run before IndexColliders.

func (systems) IndexEarly(s views.IndexEarlySystem) {
	index, cache := s.Colliders(), s.Scenery()
	studySchema(s.System, cache)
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
		addPlaces(s.System, s, c, true)
	}
	index.BuildIn(s.System, 0)
}

func (systems) IndexUpdated(s views.IndexUpdatedSystem) {
	index, cache := s.Colliders(), s.Scenery()
	studySchema(s.System, cache)
	if !cache.AskedUpdated {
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
		addPlaces(s.System, s, c, cache.RewindsUpdated)
	}
	index.BuildIn(s.System, 0)
}

// studySchema notes which of the two systems some other needs. A client that predicts may never run IndexColliders.
func studySchema(s *ecs.System, cache *scenery.Cache) {
	const early, updated, late, resource = "collision.IndexEarly", "collision.IndexUpdated", "collision.IndexColliders", "collision.Colliders"
	if cache.KnowsSchema {
		return
	}
	schema := (*schedule.System)(s).World().Layout().Schema()
	at := func(name string) int { return slices.Index(schema.Systems, schema.System(name)) }
	uses := func(d *desc.System) bool {
		return slices.Contains(d.Read, resource) || slices.Contains(d.Write, resource)
	}
	usedBetween := func(from, to string) bool { return slices.ContainsFunc(schema.Systems[at(from)+1:at(to)], uses) }
	predicts := func(name string) bool {
		return schema.Replication != nil && slices.Contains(schema.Replication.Predict, name)
	}
	cache.KnowsSchema, cache.AskedEarly = true, usedBetween(early, updated)
	cache.AskedUpdated = usedBetween(updated, late) || predicts(updated) && !predicts(late)
	// Characters move in the present, and their many small queries are quicker without the wide bounds of histories.
	cache.RewindsUpdated = slices.ContainsFunc(schema.Systems[at(updated)+1:at(late)], func(d *desc.System) bool {
		return uses(d) && desc.ModuleOf(d.Name) != "character"
	})
}

// A placeIndexer is IndexEarly or IndexUpdated.
type placeIndexer interface {
	Colliders() *spatial.Index
	Scenery() *scenery.Cache
	Transform(ecs.Entity) (core.Transform, bool)
	LocalTransform(ecs.Entity) (core.LocalTransform, bool)
	Teleport() cd.Teleport
	Parents
}

// A placedChunk is one of a placeIndexer.
type placedChunk interface {
	colliderChunk
	Collider() views.ColliderReadSlices
	History() (views.HistoryReadSlices, bool)
	HasLocalTransform() bool
}

func addPlaces[S placeIndexer, C placedChunk](system *ecs.System, s S, c C, mayRewind bool) {
	all, children := bodiesOf(c, c.Collider()), c.HasLocalTransform()
	index, cache, rows := s.Colliders(), s.Scenery(), len(all.entities)
	var past histories
	kept, rewinds := c.History()
	if rewinds = rewinds && mayRewind; rewinds {
		past = historiesOf(system, s.Teleport(), c.Collider(), kept)
	}
	for i, most := 0, rows; i < rows; {
		if all.kind == scenery.Sphere && !children && !rewinds {
			end := min(i+most, rows)
			places := pathsOf(&all.position, &all.position, all.radius, i, end)
			if i += index.AddSpheresIn(system, all.entities[i:end], &places, all.layers[i:end]); i == end {
				continue
			}
			most = waryRows
		}
		body := all.get(i, cache)
		placed := !children || body.Position != (vec{}) || !belongsElsewhere(s, body.Entity)
		if placed && body.AddTo(index, body.Position) && rewinds {
			past.attach(index, &cache.Tracks, &all, i)
		}
		i++
	}
}

// belongsElsewhere reports whether a child that is at the origin is only there because it has not been placed yet.
func belongsElsewhere[S placeIndexer](s S, e ecs.Entity) bool {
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
