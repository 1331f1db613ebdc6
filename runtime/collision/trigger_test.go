package collision_test

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	cd "github.com/ecsgen/ecsgen/generated/collisiondata"
	"github.com/ecsgen/ecsgen/runtime/detmath"
	"github.com/ecsgen/ecsgen/runtime/ecs"
)

func (g *game) zone(at v3, radius float32) ecs.Entity {
	zone := cd.DefaultZone()
	zone.Transform.Position, zone.Trigger.Radius = at, radius
	return g.SpawnZone(zone)
}

func (g *game) events() string { return fmt.Sprint(len(g.EnteredEvents()), len(g.ExitedEvents())) }

func TestEventsKeepAPlainSetOfWhoIsInside(t *testing.T) {
	g, random := newGame(t), detmath.NewRand(9)
	g.Teleport().Distance, g.Teleport().Speed = 0, 0
	place := func() v3 { return v3{X: random.Range(0, 12), Y: random.Range(0, 12)} }
	zones, units := make([]ecs.Entity, 5), make([]ecs.Entity, 20)
	history, sets, events := ecs.NewHistory(g.World.World), []map[cd.Presence]bool{{}}, 0
	for range 150 {
		for _, list := range [][]ecs.Entity{zones, units} {
			for i, e := range list {
				switch spawned := g.Alive(e); {
				case !spawned && len(list) == len(zones):
					list[i] = g.zone(place(), 2)
				case !spawned:
					list[i] = g.unit(place())
				case random.IntN(30) == 0:
					g.Despawn(e)
				case random.IntN(6) == 0:
					g.Core.SetTransformPosition(e, place())
					g.SetColliderTracked(e, false)
				}
			}
		}
		told, want, recorded := maps.Clone(sets[g.Tick()]), map[cd.Presence]bool{}, map[cd.Presence]bool{}
		sets = append(sets[:g.Tick()+1], told)
		g.run(1)
		for _, e := range g.ExitedEvents() {
			if !told[cd.Presence(e)] {
				t.Fatalf("tick %d: %v was not inside", g.Tick(), e)
			}
			delete(told, cd.Presence(e))
		}
		for _, e := range g.EnteredEvents() {
			if events++; told[cd.Presence(e)] {
				t.Fatalf("tick %d: %v was inside already", g.Tick(), e)
			}
			told[cd.Presence(e)] = true
		}
		all := slices.Collect(g.Entities(nil))
		for _, zone := range all {
			if p, ok := g.Presence(zone); ok {
				recorded[p] = true
			}
			for _, unit := range all {
				a, _ := g.Core.TransformPosition(zone)
				if b, _ := g.Core.TransformPosition(unit); g.HasTrigger(zone) && g.HasCollider(unit) && a.Distance(b) <= 2.5 {
					want[cd.Presence{Trigger: zone, Visitor: unit}] = true
				}
			}
		}
		if !maps.Equal(told, want) || !maps.Equal(recorded, want) {
			t.Fatalf("tick %d: the events give %v and the world %v, want %v", g.Tick(), told, recorded, want)
		}
		if history.Save(); random.IntN(8) == 0 {
			history.Restore(g.Tick() - 1)
		}
	}
	if events < 300 {
		t.Errorf("only %d entered", events)
	}
}

func TestWhatPassesThroughInOneTickEntersAndExits(t *testing.T) {
	g := newGame(t)
	g.AddBox(g.zone(v3{}, 0), cd.Box{HalfSize: v3{Y: 5, Z: 5}})
	unit := g.unit(v3{X: -0.9})
	for i, step := range []struct {
		x    float32
		want string
	}{{-0.9, "0 0"}, {0.9, "1 1"}, {-30, "0 0"}, {-30, "0 0"}, {0, "1 0"}, {0.4, "0 0"}, {-1, "0 1"}} {
		g.Core.SetTransformPosition(unit, v3{X: step.x})
		if g.run(1); g.events() != step.want {
			t.Errorf("step %d: entered and exited %s, want %s", i, g.events(), step.want)
		}
	}
}

func TestATriggerPassesOverStaticsOtherLayersAndItsCarrier(t *testing.T) {
	g := newGame(t)
	carrier := g.unit(v3{X: 50})
	zone := g.attach(g.zone(v3{}, 1), carrier, v3{})
	g.AddCollider(zone, cd.DefaultCollider())
	g.AddCapsule(zone, cd.Capsule{HalfAxis: v3{Y: 4}})
	g.SetTriggerMask(zone, 1)
	g.wall(v3{X: 50})
	g.SetColliderLayers(g.unit(v3{X: 50}), 2)
	guest := g.unit(v3{X: 50, Y: 5.4})
	if g.run(1); !slices.Equal(g.EnteredEvents(), []cd.Entered{{Trigger: zone, Visitor: guest}}) {
		t.Errorf("got %v", g.EnteredEvents())
	}
}
