package strategy

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/ecsgen/ecsgen/examples/strategy/game"
	"github.com/ecsgen/ecsgen/runtime/alloctest"
	"github.com/ecsgen/ecsgen/runtime/detmath"
	"github.com/ecsgen/ecsgen/runtime/ecs"
)

var (
	soldier = ecs.TemplateNamed("game.Soldier")
	scout   = ecs.TemplateNamed("game.Scout")
	tank    = ecs.TemplateNamed("game.Tank")
)

type match struct {
	*game.World
	schedule *ecs.Schedule
	frame    ecs.Frame
}

func newMatch(options ...ecs.Option) *match {
	w, schedule, err := New(options...)
	if err != nil {
		panic(err)
	}
	return &match{World: w, schedule: schedule}
}

// run steps, with the frame's commands in the first tick.
func (m *match) run(ticks int) {
	for range ticks {
		if err := m.schedule.StepFrame(&m.frame); err != nil {
			panic(err)
		}
		m.frame.Reset()
	}
}

func (m *match) place(kind ecs.TemplateID, seat, x, y uint8) ecs.Entity {
	e := m.Spawn(kind)
	m.SetOwnerSeat(e, seat)
	m.Core.SetTransformPosition(e, game.Cell{X: x, Y: y}.Centre())
	return e
}

func (m *match) move(seat ecs.Seat, x, y uint8, units ...ecs.Entity) {
	order := game.Move{To: game.Cell{X: x, Y: y}}
	order.Units.Assign(units...)
	ecs.AddCommand(&m.frame, seat, order)
}

func (m *match) cell(e ecs.Entity) game.Cell {
	at, _ := m.Core.TransformPosition(e)
	return game.CellAt(at)
}

// march runs until e stops, and returns the cells that it entered.
func (m *match) march(e ecs.Entity) []game.Cell {
	way := []game.Cell{m.cell(e)}
	for range 2000 {
		if m.run(1); !m.GoalOn(e) {
			break
		}
		way = slices.Compact(append(way, m.cell(e)))
	}
	return way[1:]
}

func TestOnlyTheOwnerCommandsAUnit(t *testing.T) {
	m := newMatch()
	first, second, enemy, dead := m.place(scout, 0, 0, 0), m.place(scout, 0, 1, 0), m.place(scout, 1, 2, 0), m.place(scout, 0, 3, 0)
	m.Despawn(dead)
	heir := m.place(scout, 0, 3, 0)
	m.move(0, 2, 4, first, enemy, dead, ecs.EntityFromBits(1<<40|9999), second)
	m.move(0, 200, 4, heir)
	m.move(ecs.Host, 2, 4, enemy)
	m.run(200)
	got := []game.Cell{m.cell(first), m.cell(second), m.cell(enemy), m.cell(heir)}
	if want := []game.Cell{{X: 2, Y: 4}, {X: 2, Y: 4}, {X: 2}, {X: 3}}; !slices.Equal(got, want) || m.Marching().Count() != 0 {
		t.Errorf("units are at %v, and %d march; want all at rest at %v", got, m.Marching().Count(), want)
	}
}

func TestRecruitsComeFromTheRosterAndTheReserves(t *testing.T) {
	m := newMatch()
	ecs.AddCommand(&m.frame, 1, game.Recruit{Kind: soldier, Count: 15})
	ecs.AddCommand(&m.frame, 1, game.Recruit{Kind: scout, Count: 6})
	ecs.AddCommand(&m.frame, 1, game.Recruit{Kind: tank, Count: 2})
	ecs.AddCommand(&m.frame, 0, game.Recruit{Kind: ecs.TemplateNamed("game.Cannon"), Count: 1})
	ecs.AddCommand(&m.frame, 7, game.Recruit{Kind: soldier, Count: 1})
	m.run(1)
	if want := (game.Match{Reserves: [2]int32{20, 3}, Units: [2]int32{0, 17}}); *m.Match() != want || m.Len() != 19 {
		t.Errorf("got %+v and %d entities, want %+v and 19", *m.Match(), m.Len(), want)
	}
	for e := range m.Entities(nil) {
		if m.cell(e) != m.Homes()[1] {
			t.Errorf("%v is at %v, away from home", e, m.cell(e))
		}
	}
}

func TestUnitsTakeTheShortestWayAroundWaterAndWalls(t *testing.T) {
	m := newMatch()
	e := m.place(scout, 0, 4, 5)
	cross := func(wantSteps int, ford uint8) {
		t.Helper()
		m.Core.SetTransformPosition(e, game.Cell{X: 4, Y: 5}.Centre())
		m.move(0, 7, 5, e)
		if way := m.march(e); len(way) != wantSteps || wantSteps > 0 && !slices.Contains(way, game.Cell{X: 5, Y: ford}) {
			t.Errorf("the way is %v, want %d steps by row %d", way, wantSteps, ford)
		}
	}
	cross(9, 2)
	ecs.AddCommand(&m.frame, 1, game.Build{At: game.Cell{X: 5, Y: 2}}) // in that player's fog
	ecs.AddCommand(&m.frame, 0, game.Build{At: game.Cell{X: 99, Y: 99}})
	cross(9, 2)
	ecs.AddCommand(&m.frame, 0, game.Build{At: game.Cell{X: 5, Y: 2}})
	cross(13, 10)
	ecs.AddCommand(&m.frame, 0, game.Build{At: game.Cell{X: 5, Y: 10}})
	cross(0, 0)
}

func TestFogHidesATargetUntilSomeoneSeesIt(t *testing.T) {
	m := newMatch()
	m.place(tank, 0, 0, 0)
	victim := m.place(scout, 1, 4, 0)
	health := func() int32 { h, _ := m.HealthCurrent(victim); return h }
	if m.run(60); health() != 40 {
		t.Fatalf("health is %d in the fog, want 40", health())
	}
	m.place(scout, 0, 0, 1)
	if m.run(1); m.Alive(victim) || len(m.DiedEvents()) != 1 || m.DiedEvents()[0].Who != victim {
		t.Errorf("the victim is alive: %t, with events %v", m.Alive(victim), m.DiedEvents())
	}
}

func TestATurretFollowsItsVehicleAndDiesWithIt(t *testing.T) {
	m := newMatch()
	vehicle := m.place(tank, 1, 0, 0)
	m.move(1, 3, 3, vehicle)
	m.march(vehicle)
	turrets := slices.Collect(m.Core.Children(vehicle))
	if len(turrets) != 1 {
		t.Fatalf("the tank has %d turrets", len(turrets))
	}
	below, _ := m.Core.TransformPosition(vehicle)
	if at, _ := m.Core.TransformPosition(turrets[0]); at != below.Add(detmath.Vec3{Z: 0.5}) || m.cell(vehicle) != (game.Cell{X: 3, Y: 3}) {
		t.Errorf("the turret is at %v, and the tank at %v", at, below)
	}
	m.SetHealthCurrent(vehicle, 0)
	if m.run(1); m.Len() != 0 || m.Match().Units[1] != 0 {
		t.Errorf("%d entities remain, and the census is %v", m.Len(), m.Match().Units)
	}
}

func TestTheLastDeathClearsTargetsAndEndsTheMatch(t *testing.T) {
	m := newMatch()
	a, b, victim := m.place(soldier, 0, 1, 1), m.place(soldier, 0, 1, 2), m.place(soldier, 1, 2, 1)
	m.run(120) // four volleys of 20
	if got := slices.Collect(m.Attackers(victim)); !slices.Equal(got, []ecs.Entity{a, b}) || m.Match().Over {
		t.Fatalf("the attackers are %v in %+v", got, *m.Match())
	}
	m.run(1)
	target, _ := m.TargetWho(a)
	health, _ := m.HealthCurrent(a)
	if m.Alive(victim) || !target.IsZero() || health != 50 || !m.Match().Over || m.HasWeapon(a) || m.HasWeapon(b) {
		t.Errorf("target %v, health %d, armed %t in %+v", target, health, m.HasWeapon(a), *m.Match())
	}
}

func TestSpritesFollowEntitiesThroughARollback(t *testing.T) {
	m, past := newMatch(), newMatch()
	view := NewView(m.World, 0)
	m.place(scout, 0, 0, 0)
	past.CopyFrom(m.World)
	friend := m.place(scout, 0, 1, 0)
	view.Update()
	m.CopyFrom(past.World)
	enemy := m.place(soldier, 1, 1, 0)
	m.run(1)
	view.Update()
	if first, second := view.Draw(), view.Draw(); enemy != friend || !strings.HasPrefix(first, "*B") || !strings.HasPrefix(second, "AB") {
		t.Errorf("handles %v and %v are drawn as\n%s\nand then\n%s", friend, enemy, first, second)
	}
}

// newWar returns a match that play can keep going for ever.
func newWar(options ...ecs.Option) *match {
	m := newMatch(options...)
	m.Match().Reserves = [2]int32{1e6, 1e6}
	m.Match().Units = [2]int32{1, 1} // never lost, so that the match never ends
	return m
}

// play gives both players' orders from the state alone, and returns how many units died.
func (m *match) play(ticks int) (deaths int) {
	for range ticks {
		random := detmath.NewRand(m.Tick())
		seat := ecs.Seat(random.IntN(game.Players))
		if m.Match().Units[seat] < 20 {
			ecs.AddCommand(&m.frame, seat, game.Recruit{Kind: m.Roster()[random.IntN(3)], Count: 2})
		}
		if m.Tick()%20 == 0 {
			order := game.Move{To: game.Cell{X: uint8(4 + random.IntN(4)), Y: uint8(2 + 8*random.IntN(2))}}
			for r := range m.Units().Rows() {
				if r.OwnerSeat() == uint8(seat) && !r.GoalOn() && !order.Units.Append(r.Entity()) {
					break
				}
			}
			ecs.AddCommand(&m.frame, seat, order)
		}
		if m.Tick()%70 == 0 {
			ecs.AddCommand(&m.frame, seat, game.Build{At: game.Cell{X: 3 + 5*uint8(seat), Y: uint8(3 + random.IntN(6))}})
		}
		m.run(1)
		deaths += len(m.DiedEvents())
	}
	return deaths
}

func TestRunSaveRestoreRunEqualsAnUnbrokenRun(t *testing.T) {
	unbroken, resumed := newWar(), newWar()
	deaths := 0
	for round := range 40 {
		snapshot := unbroken.AppendSnapshot(nil)
		if round%2 == 0 {
			resumed = newMatch(ecs.WithSeed(99))
		} else {
			resumed.play(50)
		}
		if err := resumed.Restore(snapshot); err != nil {
			t.Fatal(err)
		}
		deaths += unbroken.play(37)
		if resumed.play(37); !bytes.Equal(resumed.AppendSnapshot(nil), unbroken.AppendSnapshot(nil)) {
			t.Fatalf("the runs differ at tick %d", unbroken.Tick())
		}
	}
	if deaths < 50 || !slices.Contains(unbroken.Walls(), true) {
		t.Errorf("only %d deaths, or no wall: the run shows little", deaths)
	}
}

func TestThePathCacheChangesNoResult(t *testing.T) {
	warm, cold := newWar(), newWar()
	for range 1000 {
		cold.Paths().Reset()
		warm.play(1)
		if cold.play(1); warm.Checksum() != cold.Checksum() {
			t.Fatalf("the runs differ at tick %d", warm.Tick())
		}
	}
}

func TestWorkersChangeNoResult(t *testing.T) {
	var sums []uint64
	for _, workers := range []int{1, 2, 8} {
		m, random := newWar(ecs.WithWorkers(workers)), detmath.NewRand(1)
		for i := range 2500 { // three parts of Aim
			m.place(soldier, uint8(i%2), uint8(random.IntN(5)), uint8(random.IntN(game.Width)))
		}
		if m.play(35) == 0 {
			t.Fatal("nobody died")
		}
		sums = append(sums, m.Checksum())
	}
	if len(slices.Compact(slices.Clone(sums))) != 1 {
		t.Errorf("1, 2 and 8 workers give the checksums %x", sums)
	}
}

func TestSteadyTicksDoNotAllocate(t *testing.T) {
	m, past := newWar(), newWar()
	view := NewView(m.World, 0)
	snapshot, deaths := make([]byte, 0, 1<<16), 0
	thousand := func() {
		deaths = 0
		for range 1000 {
			deaths += m.play(1)
			view.Update()
			past.CopyFrom(m.World)
			snapshot = m.AppendSnapshot(snapshot[:0])
			m.Checksum()
		}
	}
	for range 5 {
		thousand()
	}
	if mallocs := alloctest.Steady(thousand); mallocs != 0 || deaths < 50 {
		t.Errorf("%v mallocs in 1,000 ticks with %d deaths", mallocs, deaths)
	}
}
