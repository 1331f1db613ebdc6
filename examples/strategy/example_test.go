package strategy_test

import (
	"fmt"
	"log"

	"github.com/ecsgen/ecsgen/examples/strategy"
	"github.com/ecsgen/ecsgen/examples/strategy/game"
	"github.com/ecsgen/ecsgen/runtime/detmath"
	"github.com/ecsgen/ecsgen/runtime/ecs"
)

func start() (*game.World, *ecs.Schedule) {
	w, schedule, err := strategy.New()
	if err != nil {
		log.Fatal(err)
	}
	return w, schedule
}

// A scout walks to the ford and lifts the fog around it.
func Example() {
	w, schedule := start()
	view := strategy.NewView(w, 0)
	var frame ecs.Frame
	for range 180 {
		if err := schedule.StepFrame(&frame); err != nil {
			log.Fatal(err)
		}
		view.Update()
		frame.Reset()
		for base := range w.Entities(w.Bases()) { // the orders for other players' barracks are ignored
			order := game.Move{To: detmath.Vec3{X: 26, Y: 18}}
			for e := range w.Members(base) {
				order.Units.Append(e)
			}
			if order.Units.Len() == 0 {
				ecs.AddCommand(&frame, 0, game.Recruit{Barracks: base, Kind: ecs.TemplateNamed("game.Scout"), Count: 1})
			}
			ecs.AddCommand(&frame, 0, order)
		}
	}
	fmt.Print(view.Draw())
	// Output:
	// .......~~...????
	// .......~~...????
	// ..A....~~...????
	// .......~~...????
	// ......a.....????
	// .......~~...????
	// ?.TT...~~...????
	// ?.TTT..~~..T????
	// ?..TT..~~..T????
	// ?......~~...????
	// ????????????????
	// ????????????????
	// ????????????????
	// ????????????????
	// ????????????????
	// ????????????????
}

func Example_entities() {
	w := game.NewWorld(ecs.WithSeed(7))
	unit := game.DefaultUnit()
	unit.Owner.Seat = 1
	e := w.SpawnUnit(unit)

	w.SetHealthCurrent(e, 60)
	w.AddWeapon(e, game.DefaultWeapon())
	fmt.Println(w.Health(e)) // {60} true
	w.Despawn(e)
	fmt.Println(w.Health(e)) // {0} false
	// Output:
	// {60} true
	// {0} false
}

func Example_rowsAndChunks() {
	w := game.NewWorld()
	e := w.SpawnUnit(game.DefaultUnit())
	for r := range w.Units().Rows() {
		if _, marching := r.March(); !marching {
			r.SetHealthCurrent(r.HealthCurrent() + 5)
		}
	}
	for c := range w.Units().Chunks() {
		health, height := c.Health().Current(), c.Transform().PositionZ()
		for i := range health {
			if height[i] <= 0 {
				health[i]--
			}
		}
	}
	fmt.Println(w.HealthCurrent(e))
	// Output: 104 true
}

func Example_deferred() {
	w := game.NewWorld()
	w.SpawnUnit(game.DefaultUnit())
	for r := range w.Units().Rows() {
		heir := w.SpawnUnit(game.DefaultUnit())
		w.AddWeapon(heir, game.DefaultWeapon())
		w.Despawn(r.Entity())
		fmt.Println(w.Alive(heir), w.HasWeapon(heir), w.Alive(r.Entity())) // true false false
	}
	// Output: true false false
}

func Example_toggles() {
	w := game.NewWorld()
	e := w.SpawnUnit(game.DefaultUnit())
	fmt.Println(w.HasMarch(e), w.MarchOn(e), w.Marching().Count()) // true false 0
	w.SetMarchOn(e, true)
	fmt.Println(w.HasMarch(e), w.MarchOn(e), w.Marching().Count()) // true true 1
	// Output:
	// true false 0
	// true true 1
}

func Example_relations() {
	w := game.NewWorld()
	vehicle, turret := w.Spawn(game.UnitTemplate), w.Spawn(game.TurretTemplate)
	w.Core.SetParentEntity(turret, vehicle)
	for child := range w.Core.Children(vehicle) {
		fmt.Println(child == turret) // true
	}
	w.Despawn(vehicle)
	fmt.Println(w.Alive(turret)) // false
	// Output:
	// true
	// false
}

func Example_templates() {
	w, _ := start()
	t := w.Template(ecs.TemplateNamed("game.Soldier"))
	game.OwnerKey.Set(t, game.Owner{Seat: 1})
	game.SightKey.Remove(t)
	squad := w.SpawnFromBatch(t, 8)
	owner, _ := w.OwnerSeat(squad[7])
	fmt.Println(owner, w.HasSight(squad[0]), w.HasWeapon(squad[0]))
	// Output: 1 false true
}

func Example_batches() {
	w := game.NewWorld()
	w.SpawnUnitBatch(game.DefaultUnit(), 100)
	armed := w.AddWeaponBatch(w.Units(), game.DefaultWeapon())
	fmt.Println(armed, w.DespawnBatch(w.Units())) // 100 100
	// Output: 100 100
}

func Example_frames() {
	w, schedule := start()
	unit := w.SpawnUnit(game.DefaultUnit())
	order := game.Move{To: detmath.Vec3{X: 3, Y: 4}}
	order.Units.Append(unit)

	var frame ecs.Frame
	ecs.AddCommand(&frame, 0, order)
	if err := schedule.StepFrame(&frame); err != nil {
		log.Fatal(err)
	}
	frame.Reset()
	fmt.Println(w.MarchOn(unit))
	// Output: true
}

func Example_sidecar() {
	w := game.NewWorld()
	e := w.SpawnUnit(game.DefaultUnit())
	labels := ecs.NewSidecar(w.World, w.Units(),
		func(e ecs.Entity) string { return fmt.Sprint("unit ", e.Index()) },
		func(_ ecs.Entity, label string) { fmt.Println(label, "is gone") })
	labels.Sync()
	fmt.Println(*labels.Get(e)) // unit 0
	w.Despawn(e)
	labels.Sync() // unit 0 is gone
	// Output:
	// unit 0
	// unit 0 is gone
}

func Example_rollback() {
	w, schedule := start()
	past := game.Bind(w.Clone())
	snapshot := w.AppendSnapshot(nil)

	schedule.Step()
	w.CopyFrom(past)
	fmt.Println(w.Tick()) // 0

	schedule.Step()
	if err := w.Restore(snapshot); err != nil {
		log.Fatal(err)
	}
	fmt.Println(w.Checksum() == past.Checksum()) // true
	// Output:
	// 0
	// true
}

func Example_history() {
	w, schedule := start()
	history, start := ecs.NewHistory(w.World), w.Tick()
	for range 8 {
		schedule.Step()
		history.Save()
	}
	history.Restore(start + 5) // and drops the states after it
	history.Forget(start + 2)
	fmt.Println(history.At(start+3).Tick() - start) // 3
	// Output: 3
}

func Example_concurrentSystems() {
	w := game.NewWorld(ecs.WithWorkers(4), ecs.WithConcurrentSystems())
	fmt.Println(w.Checksum() == game.NewWorld().Checksum())
	// Output: true
}
