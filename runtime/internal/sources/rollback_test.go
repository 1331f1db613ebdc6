package sources_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/ecsgen/ecsgen/runtime/alloctest"
	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/internal/schedule"
	"github.com/ecsgen/ecsgen/runtime/internal/store"
	"github.com/ecsgen/ecsgen/schema"
	"github.com/ecsgen/ecsgen/schema/source"
	"github.com/ecsgen/ecsgen/sync/synctest"
)

const declarations = `
fragments:
  Tower: {toggle: true, fields: {V: uint8}}
  Unit: {fields: {V: uint8}}
singletons: {Gate: {fields: {V: uint8}}, Score: {fields: {V: uint8}}}
buffers: {Walls: {type: uint8, length: 1000}}
assets: {Terrain: {type: uint8}}
events: {Ping: {}}
commands: {Build: {}}
input: {fields: {V: uint8}}
archetypes: {Keep: {fragments: [Tower]}, Walker: {fragments: [Unit]}}
queries: {Towers: {with: Tower}}
resources: {Paths: {type: Cache, from: [%s]}, Other: {type: Cache}}
systems: {%s}
`

type cache struct {
	resets int
	filled bool
	value  uint8
}

func (c *cache) Reset() { c.resets, c.filled = c.resets+1, false }

// A game is a world of the declarations, without generated code.
type game struct {
	*store.World
	schedule     *ecs.Schedule
	paths, spare cache
	walls        []uint8
	towers       []store.Entity
}

// newGame gives every system the same code, which is told the system's name.
func newGame(t *testing.T, from, systems string, code func(g *game, name string, s *ecs.System)) *game {
	t.Helper()
	model, errs := schema.Load([]source.File{{Name: "schema.yaml", Data: fmt.Appendf(nil, declarations, from, systems)}}, schema.Options{Package: "game"})
	if err := errs.Err(); err != nil {
		t.Fatal(err)
	}
	g := &game{World: store.New(store.NewLayout(model.Schema, nil), store.Config{TickRate: 60, Workers: 1})}
	g.AddResource("game.Paths", &g.paths)
	g.AddSwap(func() { g.paths, g.spare = g.spare, g.paths })
	store.Keep(g.World, "game.Walls", &g.walls)
	for range 3 {
		g.towers = append(g.towers, g.spawn("Keep"))
	}
	var runners []schedule.Runner
	for _, d := range model.Schema.Systems {
		runners = append(runners, schedule.Runner{Name: d.Name, Run: func(s *schedule.System) {
			if code != nil {
				code(g, desc.Local(d.Name), (*ecs.System)(s))
			}
		}})
	}
	g.schedule = (*ecs.Schedule)(schedule.New(g.World, runners))
	return g
}

func (g *game) world() *ecs.World { return (*ecs.World)(g.World) }

func (g *game) spawn(name string) store.Entity {
	var e [1]store.Entity
	g.SpawnBatchInto(e[:], g.Template(desc.ID("game."+name)), 1)
	return e[0]
}

func (g *game) singleton(name string) *uint8 { return (*uint8)(g.Singleton("game." + name)) }

func (g *game) buildWall() {
	g.walls[700]++
	g.BufferOf("game.Walls").WroteCell(700)
}

var edits = []struct {
	name string
	do   func(g *game)
}{
	{"nothing", func(*game) {}},
	{"wall", (*game).buildWall},
	{"gate", func(g *game) { *g.singleton("Gate")++ }},
	{"write", func(g *game) {
		_, _ = g.world().Dynamic().SetFragment(ecs.EntityFromBits(g.towers[0].Bits()), g.world().Schema().Fragment("game.Tower"), []byte{9})
	}},
	{"toggle", func(g *game) { store.SetOn(g.Fragment("game.Tower"), g.towers[0], false) }},
	{"raise", func(g *game) { g.spawn("Keep") }},
	{"razeLast", func(g *game) { g.Despawn(g.towers[2]) }},
	{"razeAll", func(g *game) { g.Despawn(g.towers[2]); g.Despawn(g.towers[1]); g.Despawn(g.towers[0]) }},
	{"replace", func(g *game) { g.Despawn(g.towers[2]); g.spawn("Keep") }},
	{"walker", func(g *game) { g.spawn("Walker") }},
}

func TestARollbackResetsAResourceOnlyIfItUndoesAChangeToASource(t *testing.T) {
	const (
		structure = "raise razeLast razeAll replace"
		towers    = "write toggle " + structure
		lives     = structure + " walker"
		always    = "nothing wall gate " + towers + " walker"
	)
	for _, c := range []struct {
		from, systems, want string
		call                func(s *ecs.System)
	}{
		{systems: "Fill: {write: Paths, read: Terrain}"},
		{systems: "Fill: {write: Paths, read: Walls}, Walk: {write: Tower, read: [Paths, input]}", want: "wall"},
		{systems: "Fill: {write: Paths, read: Walls}, More: {write: [Paths, Gate]}", want: "wall gate"},
		{systems: "Fill: {write: Paths, when: gate.v > 0}", want: "gate"},
		{systems: "Fill: {write: Paths, read: Tower}", want: towers},
		{systems: "Fill: {write: Paths, lookup: [Tower]}", want: towers},
		{systems: "Fill: {write: Paths, queries: {Q: {with: Unit}}}", want: "walker"},
		{systems: "Fill: {write: Paths, without: Unit}", want: lives},
		{systems: "Fill: {write: Paths, despawn: true}", want: lives},
		{systems: "Fill: {write: Paths}", call: func(s *ecs.System) { s.Alive(ecs.Entity{}) }, want: lives},
		{systems: "First: {write: Other, read: Walls}, Fill: {write: Paths, read: Other}", want: "wall"},
		{systems: "First: {write: Other, read: Ping}, Fill: {write: Paths, read: Other}", want: always},
		{systems: "Idle: {read: Gate}", want: always},
		{systems: "Fill: {write: Paths, read: input}", want: always},
		{systems: "Fill: {write: Paths, read: Build}", want: always},
		{systems: "Fill: {write: Paths, removed: Unit}", want: always},
		{systems: "Fill: {write: Paths, changed: Unit}", want: always},
		{systems: "Fill: {write: Paths, every: 2}", want: always},
		{systems: "Fill: {write: Paths}", call: func(s *ecs.System) { s.Tick() }, want: always},
		{systems: "Fill: {write: Paths}", call: func(s *ecs.System) { s.Random() }, want: always},
		{systems: "Fill: {write: Paths}", call: func(s *ecs.System) { s.StandIn(0) }, want: always},
		{from: "Walls, Terrain", systems: "Fill: {write: [Paths, Tower], read: input}", call: func(s *ecs.System) { s.Tick() }, want: "wall"},
		{from: "Gate, Tower", systems: "Idle: {read: Gate}", want: "gate " + towers},
	} {
		var got []string
		for _, edit := range edits {
			g := newGame(t, c.from, c.systems, func(_ *game, _ string, s *ecs.System) {
				if c.call != nil {
					c.call(s)
				}
			})
			h := ecs.NewHistory(g.world())
			for tick := range 5 {
				if *g.singleton("Score")++; tick == 2 {
					edit.do(g)
				}
				g.schedule.Step()
				h.Save()
			}
			h.Restore(4)
			if h.Restore(3); g.paths.resets > 0 && c.want != always {
				t.Errorf("%s: reset by rollbacks that leave the edit %s", c.systems, edit.name)
			}
			g.paths.resets = 0
			if h.Restore(2); g.paths.resets > 0 {
				got = append(got, edit.name)
			}
		}
		if !slices.Equal(got, strings.Fields(c.want)) {
			t.Errorf("from [%s] with %s: reset by undoing %v, want %s", c.from, c.systems, got, c.want)
		}
	}
}

// The batch changes the order in which the writer visits its rows, and writes no slot.
func TestARollbackOfAWholeTablesMoveResetsWhatVisitsAllEntities(t *testing.T) {
	g := newGame(t, "", "Fill: {write: Paths, without: Unit}", nil)
	g.SpawnBatchInto(nil, g.Template(desc.ID("game.Keep")), 300)
	h := ecs.NewHistory(g.world())
	store.RemoveBatch(g.Fragment("game.Tower"), g.Query("game.Towers"))
	h.Restore(0)
	if g.paths.resets != 1 {
		t.Errorf("%d resets", g.paths.resets)
	}
}

func TestAllButARollbackResetsEveryResource(t *testing.T) {
	g := newGame(t, "Walls, Tower, Gate", "Idle: {read: Gate}", nil)
	w := g.world()
	h := ecs.NewHistory(w)
	if n := alloctest.Steady(func() { g.schedule.Step(); h.Restore(0) }); n != 0 || g.paths.resets != 0 {
		t.Errorf("rollbacks made %v allocations and %d resets", n, g.paths.resets)
	}
	w.CopyFrom(w.Clone())
	err := w.Restore(w.AppendSnapshot(nil))
	if w.Reset(); err != nil || g.paths.resets != 3 {
		t.Errorf("%d resets: %v", g.paths.resets, err)
	}
}

func TestTheSyncTestCatchesAnUnknownSource(t *testing.T) {
	// Fortify builds a wall at tick 9, when a frame says so. Steer adds what it has cached of the wall to the score.
	play := func(g *game, name string, s *ecs.System) {
		switch _, present := store.Inputs[uint8](g.World); {
		case name == "Steer":
			if !g.paths.filled {
				g.paths.value, g.paths.filled = g.walls[700], true
			}
			*g.singleton("Score") += g.paths.value
		case name == "Fortify" && present != 0:
			g.buildWall()
			g.paths.Reset()
		}
	}
	const declared = "Fortify: {read: input, write: [Walls, Paths]}, Steer: {read: Walls, write: [Paths, Score], every: %d}"
	for _, c := range []struct {
		from, systems string
		faulty        bool
	}{
		{"Walls", fmt.Sprintf(declared, 1), false},
		{"", fmt.Sprintf(declared, 1), false},
		{"Terrain", fmt.Sprintf(declared, 1), true},
		{"Terrain", fmt.Sprintf(declared, 5), true},                               // the same frames always reset it before its next use
		{"", "Fortify: {read: input, write: Walls}, Steer: {write: Paths}", true}, // all else is reached through the world
	} {
		g := newGame(t, c.from, c.systems, play)
		err := synctest.Run(g.schedule, 20, func(tick uint64, frame *ecs.Frame) {
			if tick == 9 {
				frame.SetInputWire(0, []byte{1})
			}
		})
		fault, _ := errors.AsType[*synctest.DivergenceError](err)
		switch {
		case !c.faulty && err == nil:
		case !c.faulty || fault == nil:
			t.Errorf("from [%s] with %s: %v", c.from, c.systems, err)
		case fault.System != "game.Steer" || !slices.Equal(fault.Kept, []string{"game.Paths"}) || !strings.Contains(err.Error(), "under its `from`"):
			t.Errorf("from [%s] with %s: unclear: %v", c.from, c.systems, err)
		}
	}
}
