//go:build ecsdebug

package sample

import (
	"maps"
	"runtime"
	"slices"
	"testing"

	"github.com/ecsgen/ecsgen/runtime/ecs"
)

// The parts of the messages that tell the misuses apart.
const (
	pastLoop    = "after its loop or system ended"
	pastChange  = "after a spawn, despawn, add, remove, restore or copy"
	pastSpawn   = "after its next spawn or its end"
	pastStep    = "after the next step"
	pastRestore = "after a restore, copy or Reset"
	readOnly    = "wrote through an ecs.ReadOnly"
)

// A fixture has something in every kind of memory that a view can refer to.
type fixture struct {
	*World
	veteran ecs.Entity
}

func newFixture(options ...ecs.Option) fixture {
	w := NewWorld(append(options, WithTerrain([]float32{1, 2}))...)
	s := fixture{w, w.Spawn(VeteranTemplate)}
	w.AddTarget(s.veteran, Target{})
	w.SpawnMoverBatch(Mover{}, 3)
	w.Rules().Winners.Append(TeamRed)
	w.EmitDied(Died{})
	s.step(logic{})
	w.EmitDied(Died{})
	return s
}

func (s fixture) step(l logic) { NewSchedule(s.World, l).Step() }

func use[T any](value T) { runtime.KeepAlive(value) }

func first[T any](seq func(func(T) bool)) (item T) {
	for item = range seq {
		break
	}
	return item
}

func wantCaught(t *testing.T, name, want string, misuse func(fixture)) {
	t.Run(name, func(t *testing.T) {
		s := newFixture()
		wantPanic(t, want, func() {
			defer ecs.ExplainFault()
			misuse(s)
		})
	})
}

func TestRowsAndChunksExpireWithTheirLoop(t *testing.T) {
	wantCaught(t, "row", pastLoop, func(s fixture) { use(first(s.Movers().Rows()).PositionX()) })
	wantCaught(t, "chunk", pastLoop, func(s fixture) { use(first(s.Movers().Chunks()).Entities()[0]) })
	wantCaught(t, "slice in a later loop", pastLoop, func(s fixture) {
		var x []float64
		for c := range s.Movers().Chunks() {
			x = c.Position().X()
		}
		for range s.Movers().Chunks() {
			x[0] = 1
		}
	})
	wantCaught(t, "a row's view", pastLoop, func(s fixture) {
		var queue *OrdersQueue
		for r := range s.Planners().Rows() {
			queue = r.OrdersQueue()
		}
		queue.Append(1)
	})
}

var replacements = map[string]func(fixture){
	"restore": func(s fixture) { use(s.Restore(s.AppendSnapshot(nil))) },
	"load":    func(s fixture) { use(s.Load(s.AppendSnapshot(nil))) },
	"copy":    func(s fixture) { s.CopyFrom(newFixture().World) },
	"reset":   func(s fixture) { s.Reset() },
}

func TestAViewOfAFieldExpiresWithEveryStructuralChange(t *testing.T) {
	changes := map[string]func(fixture){
		"spawn":         func(s fixture) { s.SpawnMover(Mover{}) },
		"batch spawn":   func(s fixture) { s.SpawnBatch(VeteranTemplate, 2) },
		"despawn":       func(s fixture) { s.Despawn(s.veteran) },
		"batch despawn": func(s fixture) { s.DespawnBatch(s.Movers()) },
		"add":           func(s fixture) { s.AddVelocity(s.veteran, Velocity{}) },
		"batch add":     func(s fixture) { s.AddFrozenBatch(s.Movers()) },
		"remove":        func(s fixture) { s.RemoveFrozen(s.veteran) },
		"batch remove":  func(s fixture) { s.RemoveVelocityBatch(s.Movers()) },
		"reserve":       func(s fixture) { s.Reserve(VeteranTemplate, 100) },
		"deferred":      func(s fixture) { s.step(logic{late: func(l LateSystem) { l.Despawn(s.veteran) }}) },
	}
	maps.Copy(changes, replacements)
	for name, change := range changes {
		wantCaught(t, name, pastChange, func(s fixture) {
			slots, _ := s.OrdersSlots(s.veteran)
			change(s)
			use(slots[0])
		})
	}
	wantCaught(t, "of a new entity in a loop", pastSpawn, func(s fixture) {
		for range s.Movers().Rows() {
			label, _ := s.RouteLabel(s.Spawn(VeteranTemplate))
			s.Spawn(VeteranTemplate)
			label.Set("x")
		}
	})
}

func TestAllThatASystemHasExpiresWhenItReturns(t *testing.T) {
	for name, keep := range map[string]func(EarlySystem) func(){
		"s":           func(s EarlySystem) func() { return func() { s.SpawnMover(Mover{}) } },
		"s, to spawn": func(s EarlySystem) func() { return func() { s.Spawn(MoverTemplate) } },
		"s.Tick":      func(s EarlySystem) func() { return func() { s.Tick() } },
		"random":      func(s EarlySystem) func() { r := s.Random(); return func() { r.Float32() } },
		"buffer":      func(s EarlySystem) func() { tiles := s.Tiles(); return func() { tiles[0] = 1 } },
		"events":      func(s EarlySystem) func() { died := s.DiedEvents(); return func() { use(died[0].Side) } },
	} {
		wantCaught(t, name, pastLoop, func(s fixture) {
			var later func()
			s.step(logic{early: func(e EarlySystem) { later = keep(e) }, late: func(LateSystem) { later() }})
		})
	}
	for name, keep := range map[string]func(LateSystem) func(){
		"query": func(s LateSystem) func() { q := s.Walkers(); return func() { first(q.Rows()) } },
		"row":   func(s LateSystem) func() { r := first(s.Walkers().Rows()); return func() { r.SetPositionX(1) } },
		"view": func(s LateSystem) func() {
			slots, _ := s.OrdersSlots(newFixture().veteran)
			return func() { slots[0] = 1 }
		},
	} {
		wantCaught(t, name, pastLoop, func(s fixture) {
			var later func()
			s.step(logic{late: func(l LateSystem) { later = keep(l) }})
			later()
		})
	}
}

func TestEventsAndASystemsHandlesExpireWithTheNextStep(t *testing.T) {
	ends := map[string]func(fixture){"step": func(s fixture) { s.step(logic{}) }}
	maps.Copy(ends, replacements)
	for name, end := range ends {
		wantCaught(t, "events, "+name, pastStep, func(s fixture) {
			died := s.DiedEvents()
			end(s)
			use(died[0].Side)
		})
		wantCaught(t, "handles, "+name, pastStep, func(s fixture) {
			var squad []ecs.Entity
			s.step(logic{early: func(e EarlySystem) { squad = e.SpawnMoverBatch(Mover{}, 2) }})
			end(s)
			s.Despawn(squad[0])
		})
	}
}

func TestBuffersAndAssetsExpireWhenTheStateIsReplaced(t *testing.T) {
	for name, replace := range replacements {
		wantCaught(t, "buffer, "+name, pastRestore, func(s fixture) {
			tiles := s.Tiles()
			replace(s)
			tiles[0] = 1
		})
		wantCaught(t, "asset, "+name, pastRestore, func(s fixture) {
			terrain := s.Terrain()
			replace(s)
			use(terrain[0])
		})
	}
}

func TestAWriteThroughReadOnlyIsCaught(t *testing.T) {
	for name, write := range map[string]func(fixture){
		"column": func(s fixture) {
			for c := range s.Movers().Chunks() {
				c.Velocity().X()[0] = 1
			}
		},
		"handles": func(s fixture) {
			for c := range s.Movers().Chunks() {
				slices.Reverse(c.Entities())
			}
		},
		"relation": func(s fixture) {
			s.RemoveStunned(s.veteran)
			for c := range s.Living().Chunks() {
				target, _ := c.Target()
				target.Who()[0] = s.veteran
			}
		},
		"asset":             func(s fixture) { s.Terrain()[0] = 5 },
		"events":            func(s fixture) { s.DiedEvents()[0].Side = TeamBlue },
		"a system's events": func(s fixture) { s.step(logic{late: func(l LateSystem) { l.DiedEvents()[0].Side = TeamBlue }}) },
		"a singleton's list": func(s fixture) {
			s.step(logic{work: func(w WorkSystem) { w.RulesWinners()[0] = TeamBlue }})
		},
		"a look-up's array": func(s fixture) {
			s.step(logic{late: func(l LateSystem) {
				ammo, _ := l.RouteAmmo(s.veteran)
				ammo[0]++
			}})
		},
	} {
		wantCaught(t, name, readOnly, write)
	}
}

func TestAFaultInASystemIsExplainedUnasked(t *testing.T) {
	for _, workers := range []int{1, 4} {
		s := newFixture(ecs.WithWorkers(workers))
		s.SpawnMoverBatch(Mover{}, 5000)
		wantPanic(t, readOnly, func() {
			s.step(logic{work: func(w WorkSystem) { first(w.Chunks()).Position().X()[0] = 1 }})
		})
	}
}

func TestAParallelSystemThatWritesAResourceIsCaught(t *testing.T) {
	s := newFixture()
	s.step(logic{work: func(w WorkSystem) { use(w.Cache().Filled) }})
	wantPanic(t, "sample.Work wrote to the resource of type *sample.Cache", func() {
		s.step(logic{work: func(w WorkSystem) { w.Cache().Filled = true }})
	})
}

func TestViewsWorkUntilTheyExpire(t *testing.T) {
	s := newFixture()
	tiles, died := s.Tiles(), s.DiedEvents()
	slots, _ := s.OrdersSlots(s.veteran)
	for r := range s.Planners().Rows() {
		inner := first(s.Planners().Rows())
		s.SetHealthCurrent(s.veteran, 1)
		slots[0], inner.OrdersSlots()[1], tiles[0] = 7, 8, 9
		use(r.Entity())
	}
	runtime.GC()
	orders, _ := s.Orders(s.veteran)
	if orders.Slots != [3]uint8{7, 8} || slots[1] != 8 || Bind(s.Clone()).Tiles()[0] != 9 || died[0] != (Died{}) {
		t.Errorf("the views and the world disagree: %v", orders.Slots)
	}
}
