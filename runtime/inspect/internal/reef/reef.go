// Package reef is the game that the inspector is tested on. It has every kind of field.
package reef

//go:generate go run ../../../../cmd/ecsgen generate schema.yaml

import (
	"math"

	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/runtime/detmath"
	"github.com/ecsgen/ecsgen/runtime/ecs"
)

// Hostile is a string that would act if a page or a terminal did not treat it as text.
const Hostile = "<img src=x onerror=alert(1)><b>\x1b[2J\u202e"

// Rules are the game's systems.
type Rules struct{}

// Hunt has each shark bite its target.
func (Rules) Hunt(s HuntSystem) {
	for r := range s.Rows() {
		if points, ok := s.HealthPoints(r.HunterTarget()); ok {
			s.SetHealthPoints(r.HunterTarget(), points-1)
			s.Tide().Bites++
			s.EmitBitten(Bitten{Who: r.HunterTarget()})
		}
	}
}

// A Game is a reef with a few entities that tests know by name.
type Game struct {
	*World
	Schedule *ecs.Schedule
	// Shark hunts Prey and has eaten Eaten. Sleeper is a shark with a Hostile name.
	Shark, Sleeper, Prey, Eaten, Buoy ecs.Entity
}

// Minnow is a template that the schema lacks, as those of data files are.
var Minnow = ecs.TemplateNamed("reef.Minnow")

func dataFiles() *ecs.Assets {
	assets, err := ecs.NewAssets(Schema(), []*desc.Template{{Name: "reef.Minnow", Parts: []desc.Part{{Fragment: "reef.Health"}}}}, nil)
	if err != nil {
		panic(err)
	}
	return assets
}

func foods() []FoodStats {
	return []FoodStats{FoodKrill: {Energy: 3}, FoodSquid: {Energy: 25}, FoodKelp: {Energy: 1}}
}

// New returns a reef with those entities, 40 corals, and so many more fish in shoals.
func New(fish int) *Game {
	w := NewWorld(ecs.WithSeed(math.MaxUint64), ecs.WithAssets(dataFiles()), WithFoods(foods()))
	g := &Game{World: w, Schedule: NewSchedule(w, Rules{})}
	prey := DefaultFish()
	prey.Body.Position, prey.Mind = detmath.Vec3{X: 30, Y: -20}, Mind{Mood: MoodAfraid, Senses: SensesSight | SensesCurrent}
	g.Prey, g.Eaten = w.SpawnFish(prey), w.SpawnFish(prey)
	w.Despawn(g.Eaten)

	shark := DefaultShark()
	shark.Body.Position, shark.Mind = detmath.Vec3{X: 8, Y: 4}, Mind{Mood: MoodHungry, Senses: SensesSight | SensesSmell}
	shark.Hunter.Name.Set("Old Notch")
	shark.Hunter.Target, shark.Hunter.Diet = g.Prey, FishTemplate
	shark.Hunter.Meals.Append(Meal{Prey: g.Eaten, At: detmath.Vec2{X: 1.5, Y: -2}})
	g.Shark = w.SpawnShark(shark)

	sleeper := DefaultShark()
	sleeper.Body.Position = detmath.Vec3{X: -100, Y: -100}
	sleeper.Hunter.Name.Set(Hostile)
	sleeper.Hunter.Diet = Minnow
	g.Sleeper = w.SpawnShark(sleeper)
	w.SetAsleepOn(g.Sleeper, true)

	buoy := DefaultBuoy()
	buoy.Body.Position = detmath.Vec3{X: 100, Y: 100}
	buoy.Tracker = Tracker{Serial: math.MaxUint64, Offset: math.MinInt64 + 1, Reading: math.NaN(), Working: true}
	g.Buoy = w.SpawnBuoy(buoy)

	for i := range w.Depths() {
		w.Depths()[i] = uint16(1000 + i)
	}
	g.scatter(fish)
	return g
}

func (g *Game) scatter(fish int) {
	random := detmath.NewRand(1)
	around := func(angle, radius float32) detmath.Vec3 {
		return detmath.Vec3{X: detmath.Cos(angle), Y: detmath.Sin(angle)}.Scale(radius)
	}
	for range 40 {
		coral := DefaultCoral()
		coral.Body.Position = around(random.Range(0, 7), random.Range(85, 98))
		g.SpawnCoral(coral)
	}
	for i, e := range g.SpawnFishBatch(DefaultFish(), fish) {
		along := random.Float32()
		arm := around(float32(float32(i%3)*2.1)+float32(along*2.6), 20+float32(along*55))
		g.SetBodyPosition(e, arm.Add(around(random.Range(0, 7), random.Range(0, 10))))
		g.SetHealthPoints(e, int32(1+i%100))
	}
}
