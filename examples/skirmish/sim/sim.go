// Package sim has the systems of Skirmish: all that happens within a tick, and so is the
// same on every peer. It knows nothing of networks or screens.
package sim

import (
	"embed"

	"github.com/ecsgen/ecsgen/examples/skirmish/game"
	"github.com/ecsgen/ecsgen/generated/collisiondata"
	"github.com/ecsgen/ecsgen/generated/projectiledata"
	"github.com/ecsgen/ecsgen/projectile/config"
	"github.com/ecsgen/ecsgen/runtime/asset"
	"github.com/ecsgen/ecsgen/runtime/detmath"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/gameplay"
	"github.com/ecsgen/ecsgen/runtime/spatial"
)

//go:embed data
var data embed.FS

// The templates of the data files.
var (
	Arena   = ecs.TemplateNamed("game.Arena")
	Bolt    = ecs.TemplateNamed("game.Bolt")
	Shell   = ecs.TemplateNamed("game.Shell")
	Tracer  = ecs.TemplateNamed("game.Tracer")
	Mine    = ecs.TemplateNamed("game.Mine")
	Missile = ecs.TemplateNamed("game.Missile")
)

// systems has no fields, because only the world is rolled back.
type systems struct{}

// New returns an empty world, and the schedule that steps it.
func New(seed uint64) (*game.World, *ecs.Schedule, error) {
	loader := asset.Loader{Schema: game.Schema(), Sections: []asset.Section{config.Section(), gameplay.Levels(nil)}}
	assets, err := loader.Load(data)
	if err != nil {
		return nil, nil, err
	}
	w := game.NewWorld(ecs.WithAssets(assets), ecs.WithSeed(seed), ecs.WithTickRate(game.TickRate))
	return w, game.NewSchedule(w, systems{}), nil
}

// Home returns where a side's ships and drones enter the arena.
func Home(side game.Side) detmath.Vec3 {
	if side == game.SideCyan {
		return detmath.Vec3{X: 8 - game.HalfWidth}
	}
	return detmath.Vec3{X: game.HalfWidth - 8}
}

// Collider returns that of a side's unit. Each side has a team, which spares it from its own
// shots, and a layer, which lets a query look for it alone.
func Collider(side game.Side, radius float32) collisiondata.Collider {
	return collisiondata.Collider{Radius: radius, Team: uint8(side) + 1, Layers: uint32(layer(side))}
}

// SideOf returns the side of a collider's or a shot's team.
func SideOf(team uint8) game.Side { return game.Side(team-1) & 1 }

func layer(side game.Side) spatial.Layers { return 1 << side }

func foe(side game.Side) game.Side { return 1 - side }

// A shooter is a system that may spawn projectiles.
type shooter interface {
	Spawn(ecs.TemplateID) ecs.Entity
	SetTransformPosition(ecs.Entity, detmath.Vec3) bool
	SetLaunchParams(ecs.Entity, projectiledata.Params) bool
}

func fire[S shooter](s S, weapon ecs.TemplateID, by ecs.Entity, from, to detmath.Vec3) {
	params := projectiledata.DefaultParams()
	params.Instigator, params.Target = by, to
	shot := s.Spawn(weapon)
	s.SetTransformPosition(shot, from)
	s.SetLaunchParams(shot, params)
}
