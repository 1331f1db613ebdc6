package delta

import (
	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/internal/schedule"
	"github.com/ecsgen/ecsgen/runtime/internal/store"
)

// A Scan finds the replicated entities that are new, or whose position, extent or owner has
// changed, by comparing columns with a copy.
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

// Changes calls found for each entity that is new or has changed since the last call.
func (s *Scan) Changes(found func(Sighting)) {
	(*store.Scan)(s).Changes(func(seen store.Sighting) { found(Sighting(seen)) })
}

// Any reports whether some entity has a fragment.
func (s *Scan) Any(fragment *desc.Record) bool { return (*store.Scan)(s).Any(fragment) }

// Origin returns a number that only this life of e has, and the template that it was
// spawned from. The number is 0 if e is dead, and the template if a save did not say.
func Origin(w *ecs.World, e ecs.Entity) (birth uint64, template ecs.TemplateID) {
	s := (*store.World)(w)
	return s.Birth(e), ecs.TemplateID(s.TemplateOf(e))
}

// Show sets the tick of a world that mirrors another and drops its events and
// removals. The events that emit then emits become those of the last step.
func Show(w *ecs.World, tick uint64, emit func()) { (*store.World)(w).Show(tick, emit) }

// Rehearse runs some of a schedule's systems as the given tick, with one seat's
// checked input. Its edges are those since the input before. Either may be nil.
func Rehearse(s *ecs.Schedule, systems []*desc.System, tick uint64, seat ecs.Seat, before, input []byte) {
	w := (*store.World)(s.World())
	w.MustBeBetweenSteps()
	if before != nil {
		w.FeedInput(uint8(seat), before)
	}
	w.EndInputs()
	if input != nil {
		w.FeedInput(uint8(seat), input)
	}
	(*schedule.Schedule)(s).DryRun(systems, tick)
}
