package delta

import (
	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/runtime/detmath"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/internal/schedule"
	"github.com/ecsgen/ecsgen/runtime/internal/store"
)

// DryRun steps only some of a schedule's systems, as the given tick. Of the frame it takes one seat's
// checked input and the keys. The input's edges are those since before, which may be nil.
func DryRun(s *ecs.Schedule, systems []*desc.System, tick uint64, seat ecs.Seat, before []byte, f *ecs.Frame) {
	w := (*store.World)(s.World())
	w.MustBeBetweenSteps()
	if before != nil {
		w.FeedInput(uint8(seat), before)
	}
	w.EndInputs()
	if input, ok := f.Input(seat); ok {
		w.FeedInput(uint8(seat), input)
		w.FeedSeatKey(uint8(seat), f.RandomKey(seat))
	}
	for _, k := range f.EntityKeys() {
		w.FeedEntityKey(k.Entity, k.Key)
	}
	(*schedule.Schedule)(s).DryRun(systems, tick)
}

// UsedEntityKeys reports whether the latest step drew a number that its frame's keys of entities bear on.
func UsedEntityKeys(w *ecs.World) bool { return (*store.World)(w).UsedEntityKeys() }

// An OwnedSpawn is an entity that a step has spawned for a seat.
type OwnedSpawn = store.OwnedSpawn

// OwnedSpawns returns those of the latest step that are alive, in order, until the next call or step.
func OwnedSpawns(w *ecs.World) []OwnedSpawn { return (*store.World)(w).OwnedSpawns() }

// Owns reports whether e is alive and the seat's.
func Owns(w *ecs.World, seat ecs.Seat, e ecs.Entity) bool {
	return seat < ecs.MaxSeats && (*store.World)(w).Owner(e) == uint8(seat)
}

// Owner returns the seat that owns e, for a built-in module's system, which cannot declare a game's fragment.
func Owner(s *ecs.System, e ecs.Entity) (ecs.Seat, bool) {
	seat := (*schedule.System)(s).World().Owner(e)
	return ecs.Seat(seat), seat < ecs.MaxSeats
}

// Position returns the position by which e is in view, or zero if it has none.
func Position(w *ecs.World, e ecs.Entity) detmath.Vec3 {
	at := (*store.World)(w).Position(e)
	return detmath.Vec3{X: at[0], Y: at[1], Z: at[2]}
}

// Unnoticed returns which changed and added terms have yet to see a living entity as it is.
func Unnoticed(w *ecs.World, e ecs.Entity) uint64 { return (*store.World)(w).Unnoticed(e) }

// Notice has all changed and added terms take a living entity as seen, but for those that Unnoticed returned.
func Notice(w *ecs.World, e ecs.Entity, unnoticed uint64) { (*store.World)(w).Notice(e, unnoticed) }

// ResetOutdated resets each resource but those that the last rollback kept, and whose sources have not changed since.
// On a client no system sees the host's changes happen, so none can keep a resource up with them.
func ResetOutdated(w *ecs.World) { (*store.World)(w).ResetOutdated() }
