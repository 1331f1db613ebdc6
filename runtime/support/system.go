package support

import (
	"iter"
	"math/bits"
	"slices"
	"unsafe"

	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/internal/schedule"
	"github.com/ecsgen/ecsgen/runtime/internal/store"
)

// A Runner is the code of one system.
type Runner struct{ r schedule.Runner }

// Kernel returns the runner of a kernel. when is nil for no condition, and assigns are the places of the columns that it writes.
//
//go:noinline
func Kernel(name string, kernel func(columns unsafe.Pointer, lo, hi int, dt float32, dt64 float64), when func() bool, assigns ...int) Runner {
	return Runner{schedule.Runner{Name: name, Kernel: kernel, Assigns: assigns, When: when}}
}

// Go returns the runner of a system written in Go. when is nil for no condition.
//
//go:noinline
func Go(name string, run func(*ecs.System), when func() bool) Runner {
	return Runner{schedule.Runner{Name: name, Run: func(s *schedule.System) { run((*ecs.System)(s)) }, When: when}}
}

// Bodies are a module's Go systems by qualified name, as its views package hands them over.
type Bodies map[string]func(*ecs.System)

// NewSchedule orders the runners of all modules as the world's schema does.
func NewSchedule(w *ecs.World, modules ...[]Runner) *ecs.Schedule {
	var runners []schedule.Runner
	for _, runner := range slices.Concat(modules...) {
		runners = append(runners, runner.r)
	}
	return (*ecs.Schedule)(schedule.New((*store.World)(w), runners))
}

// Streak returns a number above 0 that stays the same only while systems of one module run one after
// another in one step. What such a system noted under this number, no other module can have outdated.
func Streak(s *ecs.System) uint64 { return (*schedule.System)(s).Streak() }

// Share calls part with each of 0 to n-1, from several threads at once if the world has workers.
// The parts may read what the system may, but each writes only rows of its own.
func Share(s *ecs.System, n int, part func(i int)) { (*schedule.System)(s).Share(n, part) }

// Spans returns the rows of the system's own query that this call covers.
func Spans(s *ecs.System) []Span { return (*schedule.System)(s).Spans() }

// Query returns the system's i-th query, counting its own as the first.
func Query(s *ecs.System, i int) *ecs.Query {
	return (*ecs.Query)((*schedule.System)(s).Access().Queries[i])
}

// Sources yields the entities that target the given one. s is nil outside systems.
func Sources(r *Relation, s *ecs.System, target ecs.Entity) iter.Seq[ecs.Entity] {
	return (*store.Relation)(r).Sources((*schedule.System)(s).Handles(), target)
}

// SpawnBatch is ecs.World.SpawnBatch for a system. The handles lie in memory that the next step reuses.
func SpawnBatch(s *ecs.System, id ecs.TemplateID, n int) []ecs.Entity {
	w := (*schedule.System)(s).World()
	if t := w.Template(uint32(id)); t != nil {
		return w.SpawnBatchInStep(t, n)
	}
	return nil
}

// SpawnFromBatch is SpawnBatch for a template that code may have changed.
func SpawnFromBatch(s *ecs.System, t *ecs.Template, n int) []ecs.Entity {
	return (*schedule.System)(s).World().SpawnBatchInStep((*store.Template)(t).Filled(), n)
}

// Unread returns the events that the system has not seen, of the i-th kind that it reads.
func Unread[T any](s *ecs.System, i int) ecs.ReadOnly[T] {
	return store.Unread[T]((*schedule.System)(s).Access(), i)
}

// Removed yields the log of the i-th fragment whose removals the system is told of.
func Removed[T any](s *ecs.System, i int) iter.Seq2[ecs.Entity, T] {
	return func(yield func(ecs.Entity, T) bool) {
		entities, values := store.Removed[T]((*schedule.System)(s).Access(), i)
		for k, e := range entities {
			if !yield(e, values[k]) {
				return
			}
		}
	}
}

// Input returns a seat's input in the step in progress.
func Input[T any](s *ecs.System, seat ecs.Seat) (input T, ok bool) {
	(*schedule.System)(s).ReadsSeat(uint8(seat))
	inputs, present := store.Inputs[T]((*schedule.System)(s).World())
	if present>>seat&1 == 0 {
		return input, false
	}
	return inputs[seat], true
}

// Inputs yields the step's inputs by ascending seat.
func Inputs[T any](s *ecs.System) iter.Seq2[ecs.Seat, T] {
	return func(yield func(ecs.Seat, T) bool) {
		inputs, present := store.Inputs[T]((*schedule.System)(s).World())
		for ; present != 0; present &= present - 1 {
			seat := bits.TrailingZeros64(present)
			(*schedule.System)(s).ReadsSeat(uint8(seat))
			if !yield(ecs.Seat(seat), inputs[seat]) {
				return
			}
		}
	}
}

// Pressed returns the buttons of a seat that went down in this step.
func Pressed[T any](s *ecs.System, seat ecs.Seat) T {
	(*schedule.System)(s).ReadsSeat(uint8(seat))
	pressed, _ := store.Edges[T]((*schedule.System)(s).World(), uint8(seat))
	return pressed
}

// Released returns the buttons of a seat that went up in this step.
func Released[T any](s *ecs.System, seat ecs.Seat) T {
	(*schedule.System)(s).ReadsSeat(uint8(seat))
	_, released := store.Edges[T]((*schedule.System)(s).World(), uint8(seat))
	return released
}

// Sent yields the step's commands of one kind with their senders, in the frame's order.
func Sent[T any](c *Commands) iter.Seq2[ecs.Seat, T] {
	return func(yield func(ecs.Seat, T) bool) {
		commands, senders := store.Sent[T](c)
		for i, sender := range senders {
			if !yield(ecs.Seat(sender), commands[i]) {
				return
			}
		}
	}
}
