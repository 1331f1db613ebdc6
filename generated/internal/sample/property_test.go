package sample

import (
	"bytes"
	"flag"
	"maps"
	"os"
	"reflect"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/ecsgen/ecsgen/generated/core"
	"github.com/ecsgen/ecsgen/runtime/detmath"
	"github.com/ecsgen/ecsgen/runtime/ecs"
)

// TestMain fixes rapid's seed. Pass -rapid.seed and -rapid.checks to search further.
func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "150", "rapid.steps": "80", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

// A machine does the same to the model and to two worlds. The twin is rebuilt
// now and then from a snapshot or a copy, into a world with another past.
type machine struct {
	model       *model
	world, twin *World
	spare       *World
	handles     []ecs.Entity
	saved       *model
	savedWorld  *World
	// sprites holds each living entity's birth, as the model numbers them.
	sprites *ecs.Sidecar[int]
	births  int
}

// both runs f on the two worlds, and requires of each the result that the model gave.
func both[T any](t *rapid.T, m *machine, want T, f func(*World) T) {
	t.Helper()
	for _, w := range []*World{m.world, m.twin} {
		if got := f(w); !reflect.DeepEqual(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	}
}

func (m *machine) entity(t *rapid.T) ecs.Entity {
	return rapid.SampledFrom(m.handles).Draw(t, "entity")
}

func number(t *rapid.T) int { return rapid.IntRange(0, 9).Draw(t, "n") }

func someKind(t *rapid.T) kind { return kinds[rapid.IntRange(0, len(kinds)-1).Draw(t, "kind")] }

func (m *machine) spawn(t *rapid.T) {
	soldier, n := DefaultSoldier(), number(t)
	fragments := map[string]any{"Stunned": true, "Health": soldier.Health, "Shield": Shield{}, "Position": Position{}, "Route": soldier.Route, "Frozen": true}
	spawn, off := func(w *World) []ecs.Entity { return []ecs.Entity{w.SpawnSoldier(soldier)} }, []string{"Stunned"}
	switch rapid.IntRange(0, 3).Draw(t, "how") {
	case 0:
		mover := Mover{Position{1, float64(n)}, Velocity{float64(n), 2}}
		fragments, off = map[string]any{"Position": mover.Position, "Velocity": mover.Velocity}, nil
		spawn = func(w *World) []ecs.Entity { return w.SpawnMoverBatch(mover, n*n) }
	case 1:
		fragments["Health"], fragments["Orders"] = Health{Current: 80, Side: TeamRed}, Orders{}
		spawn = func(w *World) []ecs.Entity { return []ecs.Entity{w.Spawn(VeteranTemplate)} }
	case 2:
		delete(fragments, "Health")
		fragments["Velocity"], off = Velocity{X: 3}, []string{"Stunned", "Shield"}
		spawn = func(w *World) []ecs.Entity {
			template := w.Template(SoldierTemplate)
			HealthKey.Remove(template)
			VelocityKey.Set(template, Velocity{X: 3})
			ShieldKey.SetOn(template, false)
			return w.SpawnFromBatch(template, n%3)
		}
	}
	spawned := spawn(m.world)
	if other := spawn(m.twin); !slices.Equal(spawned, other) {
		t.Fatalf("one world hands out %v, and its twin %v", spawned, other)
	}
	for _, e := range spawned {
		if m.model.alive(e) {
			t.Fatalf("%v is handed out twice", e)
		}
		m.births++
		m.model.spawn(e, m.births, fragments, off...)
	}
	m.handles = append(m.handles, spawned[:min(len(spawned), 3)]...)
}

func (m *machine) kill(t *rapid.T) {
	e := m.entity(t)
	both(t, m, m.model.kill(e), func(w *World) bool { return w.Despawn(e) })
}

func (m *machine) add(t *rapid.T, k kind) {
	e, v := m.entity(t), k.value(number(t), m.entity(t))
	both(t, m, m.model.add(e, k.name, v), func(w *World) bool { return k.add(w, e, v) })
}

func (m *machine) remove(t *rapid.T) {
	e, k := m.entity(t), someKind(t)
	both(t, m, m.model.remove(e, k.name), func(w *World) bool { return k.remove(w, e) })
}

func (m *machine) set(t *rapid.T) {
	e, k := m.entity(t), someKind(t)
	v := k.value(number(t), m.entity(t))
	both(t, m, m.model.set(e, k.name, v), func(w *World) bool { return k.set(w, e, v) })
}

func (m *machine) toggle(t *rapid.T) {
	e, on, name, set := m.entity(t), rapid.Bool().Draw(t, "on"), "Shield", (*World).SetShieldOn
	if rapid.Bool().Draw(t, "stunned") {
		name, set = "Stunned", (*World).SetStunnedOn
	}
	has := m.model.things[e].has(name)
	if has {
		m.model.things[e].off[name] = !on
	}
	both(t, m, has, func(w *World) bool { return set(w, e, on) })
}

// loop makes structural changes while both worlds are inside a loop, which must
// visit exactly the entities that it began with.
func (m *machine) loop(t *rapid.T) {
	want := m.model.selectAll(isMover)
	var visited []ecs.Entity
	for r := range m.world.Movers().Rows() {
		if visited = append(visited, r.Entity()); len(visited) > 1 {
			continue
		}
		for range m.twin.Movers().Chunks() {
			for range number(t) {
				switch k := someKind(t); {
				case k.name == "Target":
					m.kill(t)
				case k.name == "Parent": // whether a parent is refused depends on earlier changes, which are still queued
					m.add(t, kinds[6])
				case k.name == "Orders":
					m.spawn(t)
				case rapid.Bool().Draw(t, "add"):
					m.add(t, k)
				default:
					m.remove(t)
				}
			}
			break
		}
	}
	m.model.settle()
	if !slices.Equal(sorted(visited), want) {
		t.Fatalf("visited %v, want %v", visited, want)
	}
}

func (m *machine) batch(t *rapid.T) {
	match, query := isMover, func(w *World) ecs.Selection { return w.Movers() }
	if rapid.Bool().Draw(t, "filtered") {
		match, query = isShielded, func(w *World) ecs.Selection { return w.Shielded() }
	}
	health := Health{Current: int32(number(t))}
	changes := []struct {
		one func(ecs.Entity) bool
		all func(*World) int
	}{
		{m.model.kill, func(w *World) int { return w.DespawnBatch(query(w)) }},
		{func(e ecs.Entity) bool { return m.model.add(e, "Health", health) }, func(w *World) int { return w.AddHealthBatch(query(w), health) }},
		{func(e ecs.Entity) bool { return m.model.add(e, "Shield", Shield{7}) }, func(w *World) int { return w.AddShieldBatch(query(w), Shield{7}) }},
		{func(e ecs.Entity) bool { return m.model.remove(e, "Health") }, func(w *World) int { return w.RemoveHealthBatch(query(w)) }},
		{func(e ecs.Entity) bool { return m.model.remove(e, "Velocity") }, func(w *World) int { return w.RemoveVelocityBatch(query(w)) }},
	}
	change, n := changes[rapid.IntRange(0, len(changes)-1).Draw(t, "change")], 0
	for _, e := range m.model.selectAll(match) {
		if change.one(e) {
			n++
		}
	}
	m.model.settle()
	both(t, m, n, change.all)
}

// step feeds a frame whose input and command each raise a tile.
func (m *machine) step(t *rapid.T) {
	var frame ecs.Frame
	seat, tile := ecs.Seat(number(t)), number(t)
	ecs.SetInput(&frame, seat, Input{Held: ButtonsFire})
	ecs.AddCommand(&frame, seat, Build{At: detmath.Vec2{X: float32(tile)}})
	m.model.tiles[seat] += uint8(ButtonsFire)
	m.model.tiles[tile] += uint8(seat)
	event := Died{Who: m.entity(t), Side: TeamBlue}
	both(t, m, m.model.step(event), func(w *World) report {
		r := report{Lost: map[loss]int{}, Events: map[string][]Died{}}
		if err := NewSchedule(w, r.systems(event)).StepFrame(&frame); err != nil {
			t.Fatal(err)
		}
		r.note("presentation", w.DiedEvents())
		return report{sorted(r.Changed), sorted(r.Added), r.Lost, r.Events}
	})
}

func (r *report) note(reader string, events []Died) {
	if len(events) > 0 {
		r.Events[reader] = slices.Clone(events)
	}
}

func (r *report) systems(event Died) logic {
	return logic{
		early: func(s EarlySystem) {
			r.note("Early", s.DiedEvents())
			for seat, input := range s.Inputs() {
				s.Tiles()[seat] += uint8(input.Held)
			}
			for sender, build := range s.BuildCommands() {
				s.Tiles()[int(build.At.X)] += uint8(sender)
			}
		},
		watch: func(s WatchSystem) {
			for c := range s.Chunks() {
				r.Changed = append(r.Changed, c.Entities()...)
			}
			for e, health := range s.RemovedHealth() {
				r.Lost[loss{e, health}]++
			}
			s.EmitDied(event)
		},
		greet: func(s GreetSystem) {
			r.note("Greet", s.DiedEvents())
			for row := range s.Rows() {
				r.Added = append(r.Added, row.Entity())
			}
		},
		work: func(s WorkSystem) {
			for row := range s.Rows() {
				if e := row.Entity(); uint64(e.Index())%7 == s.Tick()%7 {
					s.AddHealth(e, Health{Current: int32(s.Tick())})
				}
			}
		},
		late: func(s LateSystem) { r.note("Late", s.DiedEvents()) },
	}
}

// outside writes a singleton and emits an event between steps.
func (m *machine) outside(t *rapid.T) {
	event := Died{Who: m.entity(t)}
	m.model.emit(event)
	m.model.paused = rapid.Bool().Draw(t, "paused")
	for _, w := range []*World{m.world, m.twin} {
		w.EmitDied(event)
		w.Rules().Paused = m.model.paused
	}
}

func (m *machine) rebuildTwin(t *rapid.T) {
	m.twin, m.spare = m.spare, m.twin
	if rapid.Bool().Draw(t, "copy") {
		m.twin.CopyFrom(m.world)
	} else if err := m.twin.Restore(m.world.AppendSnapshot(nil)); err != nil {
		t.Fatal(err)
	}
}

func (m *machine) rollBack(t *rapid.T) {
	if m.saved == nil || rapid.Bool().Draw(t, "save") {
		m.saved = m.model.clone()
		m.savedWorld.CopyFrom(m.world)
		return
	}
	m.model = m.saved.clone()
	m.world.CopyFrom(m.savedWorld)
	m.rebuildTwin(t)
}

func (m *machine) check(t *rapid.T) {
	both(t, m, nil, func(w *World) error { return w.Dynamic().Verify() })
	both(t, m, len(m.model.things), (*World).Len)
	both(t, m, m.model.tiles[:], (*World).Tiles)
	both(t, m, m.model.paused, func(w *World) bool { return w.Rules().Paused })
	if m.sprites.Sync(); m.sprites.Len() != len(m.model.things) {
		t.Fatalf("%d sprites for %d entities", m.sprites.Len(), len(m.model.things))
	}
	for e, birth := range m.sprites.All() {
		if *birth != m.model.things[e].birth {
			t.Fatalf("%v has the sprite of another entity", e)
		}
	}
	if m.world.Checksum() != m.twin.Checksum() || !bytes.Equal(m.world.AppendSnapshot(nil), m.twin.AppendSnapshot(nil)) {
		t.Fatal("the twins differ")
	}
	for _, e := range slices.AppendSeq(slices.Clone(m.handles), maps.Keys(m.model.things)) {
		m.checkEntity(t, e)
	}
	for _, e := range m.handles {
		children := m.model.selectAll(func(th thing) bool { return !e.IsZero() && th.fragments["Parent"] == core.Parent{Entity: e} })
		both(t, m, children, func(w *World) []ecs.Entity { return slices.Collect(w.Core.Children(e)) })
	}
	shielded := m.model.selectAll(isShielded)
	both(t, m, len(shielded), func(w *World) int { return w.Shielded().Count() })
	both(t, m, shielded, func(w *World) (all []ecs.Entity) {
		for r := range w.Shielded().Rows() {
			all = append(all, r.Entity())
		}
		return sorted(all)
	})
	for r := range m.world.Living().Rows() {
		th := m.model.things[r.Entity()]
		route, hasRoute := r.Route()
		if _, on := r.Shield(); on != th.on("Shield") || r.HasFrozen() != th.has("Frozen") || hasRoute != th.has("Route") || hasRoute && route != th.fragments["Route"] {
			t.Fatalf("the optional terms of %v are not those of %v", r.Entity(), th)
		}
	}
}

func (m *machine) checkEntity(t *rapid.T, e ecs.Entity) {
	th := m.model.things[e]
	for _, w := range []*World{m.world, m.twin} {
		if w.Alive(e) != m.model.alive(e) || w.ShieldOn(e) != th.on("Shield") || w.StunnedOn(e) != th.on("Stunned") {
			t.Fatalf("%v is not alive and switched as %v", e, th)
		}
		for _, k := range kinds {
			if got, ok := k.get(w, e); ok != th.has(k.name) || ok && got != th.fragments[k.name] {
				t.Fatalf("%s of %v is %v, %v; want %v", k.name, e, got, ok, th.fragments[k.name])
			}
		}
	}
}

func TestWorldAgreesWithAPlainModel(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m := &machine{
			model: newModel(), world: NewWorld(), twin: NewWorld(ecs.WithWorkers(3)), spare: NewWorld(), savedWorld: NewWorld(),
			handles: []ecs.Entity{{}, ecs.EntityFromBits(1<<32 | 1<<31)},
		}
		m.sprites = ecs.NewSidecar(m.world.World, nil, func(e ecs.Entity) int { return m.model.things[e].birth }, nil)
		m.spare.AddHealth(m.spare.SpawnLimb(Limb{}), Health{})
		t.Repeat(map[string]func(*rapid.T){
			"": m.check, "spawn": m.spawn, "remove": m.remove, "set": m.set, "toggle": m.toggle, "loop": m.loop,
			"batch": m.batch, "step": m.step, "rebuild": m.rebuildTwin, "rollBack": m.rollBack, "outside": m.outside,
			"add":     func(t *rapid.T) { m.add(t, someKind(t)) },
			"relate":  func(t *rapid.T) { m.add(t, kinds[rapid.IntRange(6, 7).Draw(t, "relation")]) },
			"despawn": func(t *rapid.T) { m.kill(t); m.model.settle() },
		})
	})
}
