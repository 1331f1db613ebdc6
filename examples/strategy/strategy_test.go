package strategy

import (
	"slices"
	"strings"
	"testing"

	"github.com/ecsgen/ecsgen/examples/strategy/game"
	"github.com/ecsgen/ecsgen/runtime/detmath"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/spatial"
)

var palisade = ecs.TemplateNamed("game.Palisade")

type match struct {
	*game.World
	schedule *ecs.Schedule
	frame    ecs.Frame
}

// emptyMatch returns a match without barracks.
func emptyMatch() *match {
	w, schedule, err := New(game.WithHomes([]detmath.Vec3{}))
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

func at(x, y float32) detmath.Vec3 { return detmath.Vec3{X: x, Y: y} }

func (m *match) place(kind ecs.TemplateID, seat uint8, place detmath.Vec3) ecs.Entity {
	e := m.Spawn(kind)
	m.SetOwnerSeat(e, seat)
	m.Core.SetTransformPosition(e, place)
	return e
}

func (m *match) move(seat ecs.Seat, to detmath.Vec3, units ...ecs.Entity) {
	order := game.Move{To: to}
	order.Units.Assign(units...)
	ecs.AddCommand(&m.frame, seat, order)
}

func (m *match) position(e ecs.Entity) detmath.Vec3 {
	place, _ := m.Core.TransformPosition(e)
	return place
}

func (m *match) near(e ecs.Entity, place detmath.Vec3) bool {
	return m.position(e).Sub(place).Length() < 1.5
}

func (m *match) health(e ecs.Entity) int32 {
	health, _ := m.HealthCurrent(e)
	return health
}

func TestOnlyTheOwnerCommandsAUnit(t *testing.T) {
	m := emptyMatch()
	first, second, enemy, dead := m.place(scout, 0, at(2, 2)), m.place(scout, 0, at(4, 2)), m.place(scout, 1, at(20, 2)), m.place(scout, 0, at(24, 2))
	m.Despawn(dead)
	heir := m.place(scout, 0, at(24, 2))
	m.move(0, at(8, 16), first, enemy, dead, ecs.EntityFromBits(1<<40|9999), second)
	m.move(ecs.Host, at(8, 16), enemy)
	m.run(240)
	if !m.near(first, at(8, 16)) || !m.near(second, at(8, 16)) || m.position(enemy) != at(20, 2) || m.position(heir) != at(24, 2) || m.Marching().Count() != 0 {
		t.Errorf("units are at %v, %v, %v and %v, and %d march", m.position(first), m.position(second), m.position(enemy), m.position(heir), m.Marching().Count())
	}
}

func TestRecruitsComeFromTheRosterAndFillTheirOwnersBarracks(t *testing.T) {
	m := emptyMatch()
	base, hut := m.place(game.BarracksTemplate, 1, at(50, 10)), m.place(palisade, 1, at(50, 50))
	m.place(game.BarracksTemplate, 0, at(10, 50))
	ecs.AddCommand(&m.frame, 1, game.Recruit{Barracks: base, Kind: soldier, Count: 15})
	ecs.AddCommand(&m.frame, 1, game.Recruit{Barracks: base, Kind: tank, Count: 2})
	ecs.AddCommand(&m.frame, 1, game.Recruit{Barracks: base, Kind: ecs.TemplateNamed("game.Cannon"), Count: 1})
	ecs.AddCommand(&m.frame, 1, game.Recruit{Barracks: hut, Kind: soldier, Count: 1})
	ecs.AddCommand(&m.frame, 0, game.Recruit{Barracks: base, Kind: soldier, Count: 1})
	ecs.AddCommand(&m.frame, 7, game.Recruit{Kind: soldier, Count: 1})
	ecs.AddCommand(&m.frame, 1, game.Recruit{Barracks: base, Kind: scout, Count: 200}) // 33 fit
	m.run(1)
	if want := (game.Match{Reserves: [4]int32{100, 50, 100, 100}, Forces: [4]int32{1, 52}}); *m.Match() != want || m.Len() != 55 {
		t.Errorf("got %+v and %d entities, want %+v and 55", *m.Match(), m.Len(), want)
	}
}

func TestUnitsCrossByTheNearestFordThatIsNotWalledUp(t *testing.T) {
	m := emptyMatch()
	e := m.place(scout, 0, at(22, 24))
	// cross returns the row of the map in which the scout was in mid-river, or -1.
	cross := func() (row int) {
		m.Core.SetTransformPosition(e, at(22, 24))
		m.move(0, at(42, 24+float32(m.Tick())/1e4), e) // the same order again would change nothing
		row = -1
		for m.run(1); m.MarchOn(e) && m.Tick() < 3000; m.run(1) {
			if p := m.position(e); p.X > 31 && p.X < 33 {
				row = int(p.Y / 4)
			}
		}
		return row
	}
	rows := []int{cross()}
	ecs.AddCommand(&m.frame, 1, game.Build{Kind: palisade, At: at(30, 18)}) // in that player's fog
	ecs.AddCommand(&m.frame, 0, game.Build{Kind: palisade, At: at(99, 99)})
	ecs.AddCommand(&m.frame, 0, game.Build{Kind: scout, At: at(30, 18)})
	rows = append(rows, cross())
	ecs.AddCommand(&m.frame, 0, game.Build{Kind: palisade, At: at(30, 18)})
	rows = append(rows, cross())
	ecs.AddCommand(&m.frame, 0, game.Build{Kind: palisade, At: at(30, 46)})
	if rows, want := append(rows, cross()), []int{4, 4, 11, -1}; !slices.Equal(rows, want) || m.Match().Forces != [4]int32{3} {
		t.Errorf("it crossed in the rows %v, want %v; the forces are %v", rows, want, m.Match().Forces)
	}
}

func TestAUnitIsHitWhereItsWalkHasPutItOnThatTick(t *testing.T) {
	m := emptyMatch()
	e := m.place(scout, 0, at(2, 2))
	m.move(0, at(20, 2), e)
	m.run(20)
	radius, _ := m.Collision.ColliderRadius(e)
	hit, ok := m.Collision.Colliders().Cast(spatial.Probe{Center: m.position(e).Add(at(2, 0))}, at(-2, 0), spatial.Filter{Mask: spatial.AllLayers})
	if want := m.position(e).Add(at(radius, 0)); !ok || hit.Point.Distance(want) > 1e-3 {
		t.Errorf("a ray meets it at %v, want %v", hit.Point, want)
	}
}

func TestFogHidesATargetUntilSomeoneSeesIt(t *testing.T) {
	m := emptyMatch()
	m.place(tank, 0, at(2, 2))
	victim := m.place(scout, 1, at(18, 2))
	if m.run(120); m.health(victim) != 40 {
		t.Fatalf("health is %d in the fog, want 40", m.health(victim))
	}
	m.place(scout, 0, at(2, 6))
	if m.run(90); m.Alive(victim) {
		t.Errorf("the victim has %d health after a shell", m.health(victim))
	}
}

func TestAPalisadeStopsArrows(t *testing.T) {
	m := emptyMatch()
	m.place(soldier, 0, at(3.5, 18))
	wall, victim := m.place(palisade, 0, at(6, 18)), m.place(scout, 1, at(9, 18))
	if m.run(60); m.health(victim) != 40 || m.health(wall) != 500 {
		t.Fatalf("the victim has %d health and the wall %d", m.health(victim), m.health(wall))
	}
	m.Despawn(wall)
	if m.run(45); m.health(victim) == 40 {
		t.Error("the victim is not hit without the wall either")
	}
}

func TestATurretFollowsItsVehicleAndDiesWithIt(t *testing.T) {
	m := emptyMatch()
	vehicle := m.place(tank, 1, at(2, 2))
	m.move(1, at(10, 10), vehicle)
	m.run(200)
	turrets := slices.Collect(m.Core.Children(vehicle))
	if len(turrets) != 1 {
		t.Fatalf("the tank has %d turrets", len(turrets))
	}
	if m.position(turrets[0]) != m.position(vehicle).Add(detmath.Vec3{Z: 1}) || !m.near(vehicle, at(10, 10)) {
		t.Errorf("the turret is at %v, and the tank at %v", m.position(turrets[0]), m.position(vehicle))
	}
	m.SetHealthCurrent(vehicle, 0)
	if m.run(1); m.Len() != 0 || m.Match().Forces[1] != 0 {
		t.Errorf("%d entities remain, and the census is %v", m.Len(), m.Match().Forces)
	}
}

func TestAMarcherStandsToFightAndTheLastDeathEndsTheMatch(t *testing.T) {
	m := emptyMatch()
	marcher, victim := m.place(soldier, 0, at(2, 2)), m.place(scout, 1, at(16, 2))
	m.move(0, at(26, 2), marcher)
	if m.run(120); m.position(marcher).X > 10 || !m.Alive(victim) || m.Match().Over {
		t.Fatalf("the marcher is at %v in %+v", m.position(marcher), *m.Match())
	}
	if m.run(90); m.Alive(victim) || !m.Match().Over || m.HasWeapon(marcher) {
		t.Errorf("the victim has %d health in %+v", m.health(victim), *m.Match())
	}
}

func TestSpritesFollowEntitiesThroughARollback(t *testing.T) {
	m, past := emptyMatch(), emptyMatch()
	view := NewView(m.World, 0)
	m.place(scout, 0, at(2, 2))
	past.CopyFrom(m.World)
	friend := m.place(scout, 0, at(6, 2))
	view.Update()
	m.CopyFrom(past.World)
	enemy := m.place(soldier, 1, at(6, 2))
	for range 15 {
		m.run(1)
		view.Update()
	}
	if first, second := view.Draw(), view.Draw(); enemy != friend || !strings.HasPrefix(first, "*b") || !strings.HasPrefix(second, "ab") {
		t.Errorf("handles %v and %v are drawn as\n%s\nand then\n%s", friend, enemy, first, second)
	}
}
