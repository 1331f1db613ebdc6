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

// A kind is one fragment's generated accessors, with its value as any.
type kind struct {
	name        string
	value       func(n int, target ecs.Entity) any
	get         func(*World, ecs.Entity) (any, bool)
	add, set    func(*World, ecs.Entity, any) bool
	remove      func(*World, ecs.Entity) bool
	hasRelation bool
}

func kindOf[T any](name string, value func(int, ecs.Entity) T, get func(*World, ecs.Entity) (T, bool), add, set func(*World, ecs.Entity, T) bool, remove func(*World, ecs.Entity) bool) kind {
	return kind{
		name: name, remove: remove, hasRelation: name == "Target" || name == "Parent",
		value: func(n int, target ecs.Entity) any { return value(n, target) },
		get:   func(w *World, e ecs.Entity) (any, bool) { return get(w, e) },
		add:   func(w *World, e ecs.Entity, v any) bool { return add(w, e, v.(T)) },
		set:   func(w *World, e ecs.Entity, v any) bool { return set(w, e, v.(T)) },
	}
}

func tagOf(name string, has, add, remove func(*World, ecs.Entity) bool) kind {
	return kindOf(name, func(int, ecs.Entity) bool { return true },
		func(w *World, e ecs.Entity) (bool, bool) { return true, has(w, e) },
		func(w *World, e ecs.Entity, _ bool) bool { return add(w, e) },
		func(w *World, e ecs.Entity, _ bool) bool { return has(w, e) }, remove)
}

func someRoute(n int, _ ecs.Entity) Route {
	r := Route{Loop: n%2 == 0, Ammo: [3]uint16{1, uint16(n), 3}}
	for range n % (MaxStops + 1) {
		r.Stops.Append(Waypoint{Wait: uint8(n), Cost: float64(n)})
	}
	r.Label.Set("abcdef"[:n%7])
	return r
}

func someOrders(n int, _ ecs.Entity) Orders {
	o := Orders{Next: Waypoint{Wait: 1, Cost: float64(n)}, Slots: [3]uint8{uint8(n), 2, 3}}
	o.Queue.Assign([]int16{-1, 2, -3, 4}[:n%5]...)
	return o
}

var kinds = []kind{
	kindOf("Position", func(n int, _ ecs.Entity) Position { return Position{float64(n), 1} }, (*World).Position, (*World).AddPosition, (*World).SetPosition, (*World).RemovePosition),
	kindOf("Velocity", func(n int, _ ecs.Entity) Velocity { return Velocity{2, float64(n)} }, (*World).Velocity, (*World).AddVelocity, (*World).SetVelocity, (*World).RemoveVelocity),
	kindOf("Health", func(n int, _ ecs.Entity) Health { return Health{int32(n), Team(n % 3), n%2 == 0} }, (*World).Health, (*World).AddHealth, (*World).SetHealth, (*World).RemoveHealth),
	kindOf("Route", someRoute, (*World).Route, (*World).AddRoute, (*World).SetRoute, (*World).RemoveRoute),
	kindOf("Orders", someOrders, (*World).Orders, (*World).AddOrders, (*World).SetOrders, (*World).RemoveOrders),
	kindOf("Shield", func(n int, _ ecs.Entity) Shield { return Shield{float32(n)} }, (*World).Shield, (*World).AddShield, (*World).SetShield, (*World).RemoveShield),
	kindOf("Target", func(n int, e ecs.Entity) Target { return Target{e, float32(n)} }, (*World).Target, (*World).AddTarget, (*World).SetTarget, (*World).RemoveTarget),
	kindOf("Parent", func(_ int, e ecs.Entity) core.Parent { return core.Parent{Entity: e} },
		func(w *World, e ecs.Entity) (core.Parent, bool) { return w.Core.Parent(e) },
		func(w *World, e ecs.Entity, v core.Parent) bool { return w.Core.AddParent(e, v) },
		func(w *World, e ecs.Entity, v core.Parent) bool { return w.Core.SetParent(e, v) },
		func(w *World, e ecs.Entity) bool { return w.Core.RemoveParent(e) }),
	tagOf("Frozen", (*World).HasFrozen, (*World).AddFrozen, (*World).RemoveFrozen),
	tagOf("Stunned", (*World).HasStunned, (*World).AddStunned, (*World).RemoveStunned),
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
		spawn = func(w *World) []ecs.Entity { return slices.Clone(w.SpawnMoverBatch(mover, n*n)) }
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
			return slices.Clone(w.SpawnFromBatch(template, n%3))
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
		m.model.spawn(e, fragments, off...)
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
				case k.hasRelation:
					m.kill(t)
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

func (m *machine) step(t *rapid.T) {
	tile := number(t)
	m.model.tiles[tile]++
	both(t, m, m.model.step(), func(w *World) report {
		r := report{Lost: map[loss]int{}}
		NewSchedule(w, logic{
			early: func(s EarlySystem) { s.Tiles()[tile]++ },
			watch: func(s WatchSystem) {
				for c := range s.Chunks() {
					r.Changed = append(r.Changed, c.Entities()...)
				}
				for e, health := range s.RemovedHealth() {
					r.Lost[loss{e, health}]++
					s.EmitDied(Died{Who: e})
				}
			},
			greet: func(s GreetSystem) {
				for row := range s.Rows() {
					r.Added = append(r.Added, row.Entity())
				}
			},
		}).Step()
		return report{sorted(r.Changed), sorted(r.Added), r.Lost}
	})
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
			model: newModel(), world: NewWorld(), twin: NewWorld(), spare: NewWorld(), savedWorld: NewWorld(),
			handles: []ecs.Entity{{}, ecs.EntityFromBits(1<<32 | 1<<31)},
		}
		m.spare.AddHealth(m.spare.SpawnLimb(Limb{}), Health{})
		t.Repeat(map[string]func(*rapid.T){
			"": m.check, "spawn": m.spawn, "remove": m.remove, "set": m.set, "toggle": m.toggle, "loop": m.loop,
			"batch": m.batch, "step": m.step, "rebuild": m.rebuildTwin, "rollBack": m.rollBack,
			"add":     func(t *rapid.T) { m.add(t, someKind(t)) },
			"relate":  func(t *rapid.T) { m.add(t, kinds[rapid.IntRange(6, 7).Draw(t, "relation")]) },
			"despawn": func(t *rapid.T) { m.kill(t); m.model.settle() },
		})
	})
}
