// Package shooter is a small arena without a window: fighters with rifles, rockets and grenades, who die and come back.
// The same systems run under state sync, lockstep and rollback. Start with game/schema.yaml; docs/build-a-shooter.md walks through it.
package shooter

import (
	"github.com/ecsgen/ecsgen/examples/shooter/game"
	"github.com/ecsgen/ecsgen/generated/collisiondata"
	"github.com/ecsgen/ecsgen/runtime/detmath"
	"github.com/ecsgen/ecsgen/runtime/ecs"
)

type vec = detmath.Vec3

// rules implements game.Systems. It has no fields: only the world is saved.
type rules struct{}

// walls has the center and the half size of each: four around the arena, and four pillars.
var walls = [...][2]vec{
	{{X: 41}, {X: 1, Y: 42, Z: 6}}, {{X: -41}, {X: 1, Y: 42, Z: 6}}, {{Y: 41}, {X: 42, Y: 1, Z: 6}}, {{Y: -41}, {X: 42, Y: 1, Z: 6}},
	{{X: 9}, {X: 1, Y: 2, Z: 3}}, {{X: -9}, {X: 1, Y: 2, Z: 3}}, {{Y: 9}, {X: 2, Y: 1, Z: 3}}, {{Y: -9}, {X: 2, Y: 1, Z: 3}},
}

// New returns an arena with nobody in it, and the schedule that plays it.
func New(options ...ecs.Option) (*game.World, *ecs.Schedule) {
	w := game.NewWorld(options...)
	w.Collision.Ground().Layers = 1
	for _, box := range walls {
		wall := collisiondata.DefaultWall()
		wall.Transform.Position, wall.Box.HalfSize = box[0], box[1]
		w.Collision.SpawnWall(wall)
	}
	return w, game.NewSchedule(w, rules{})
}

// ticks rounds a time down to whole ticks.
func ticks(s *ecs.System, milliseconds int) uint16 { return uint16(milliseconds * s.TickRate() / 1000) }
