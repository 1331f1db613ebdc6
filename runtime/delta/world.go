package delta

import (
	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/internal/store"
)

// A Scan finds what was written to replicated entities, at the cost of the blocks that were written.
type Scan store.Scan

// A Sighting is an entity as a Scan found it.
type Sighting struct {
	Entity ecs.Entity
	// At is its position, if it is Placed.
	At     [3]float32
	Placed bool
	// Always says that it is in range for everyone.
	Always bool
	// Radius and HalfSize are the sums of its extents. Rotation turns the latter, and is zero if it is not known.
	Radius   float32
	HalfSize [3]float32
	Rotation [4]float32
	// Owner is its seat, or 255.
	Owner uint8
}

// NewScan returns a scan to which every entity is new.
func NewScan(w *ecs.World) *Scan { return (*Scan)(store.NewScan((*store.World)(w))) }

// Changes tells what has happened since the last call. It calls found for each entity that is new or
// whose position, extent or owner has changed. It then calls written for those whose marked fragments may have
// changed, and adopted for those, replicated or not, whose core.Parent may have. They must not change the world, or keep a sighting.
func (s *Scan) Changes(found func(*Sighting), written, adopted func(ecs.Entity)) {
	(*store.Scan)(s).Changes(func(seen *store.Sighting) { found((*Sighting)(seen)) }, written, adopted)
}

// Ignore keeps an entity that has a fragment from counting as written, if applies says so and its marked
// fragments are unchanged but for some fields. Those are not packed. It comes before the first Changes.
func (s *Scan) Ignore(fragment *desc.Record, fields []desc.Member, applies func(ecs.Entity) bool) {
	(*store.Scan)(s).Ignore(fragment, fields, applies)
}

// Any reports whether some entity has a fragment.
func (s *Scan) Any(fragment *desc.Record) bool { return (*store.Scan)(s).Any(fragment) }

// A SlotScan finds the entities of one world that may have been spawned or despawned, or have
// gained or lost a fragment. To the zero value all are new.
type SlotScan store.SlotScan

// Changes calls found with the index of each such handle since the last call, and the entity that
// has it now, or none. It may name one twice. found must not change the world.
func (s *SlotScan) Changes(w *ecs.World, found func(index uint32, e ecs.Entity)) {
	(*store.SlotScan)(s).Changes((*store.World)(w), found)
}

// Origin returns a number that only this life of e has, and the template that it was
// spawned from. The number is 0 if e is dead, and the template if a save did not say.
func Origin(w *ecs.World, e ecs.Entity) (birth uint64, template ecs.TemplateID) {
	s := (*store.World)(w)
	return s.Birth(e), ecs.TemplateID(s.TemplateOf(e))
}

// Show sets the tick of a world that mirrors another and drops its events and
// removals. The events that emit then emits become those of the last step.
func Show(w *ecs.World, tick uint64, emit func()) { (*store.World)(w).Show(tick, emit) }
