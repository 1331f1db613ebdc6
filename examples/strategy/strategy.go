// Package strategy is a four-player strategy game with orders, buildings, fog and projectiles, on the
// modules navigation, collision and projectile. Start with game/schema.yaml; the units are in data.
// [NewBattle] fills a large map with squads, which is the benchmark of a whole game.
package strategy

import (
	"embed"

	"github.com/ecsgen/ecsgen/examples/strategy/game"
	"github.com/ecsgen/ecsgen/generated/navigationdata"
	"github.com/ecsgen/ecsgen/runtime/asset"
	"github.com/ecsgen/ecsgen/runtime/detmath"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/navigation"
	"github.com/ecsgen/ecsgen/runtime/navigation/mapfile"
)

// TickRate is the game's ticks in a second.
const TickRate = 30

//go:embed data map.yaml
var files embed.FS

// rules implements game.Systems. It has no fields: only the world is saved.
type rules struct{}

// New returns a match on the map of map.yaml at its start, and the schedule that plays it.
func New(options ...ecs.Option) (*game.World, *ecs.Schedule, error) {
	ground, err := mapfile.Load(files, "map.yaml")
	if err != nil {
		return nil, nil, err
	}
	return newMatch(ground, options)
}

func newMatch(ground navigation.Map, options []ecs.Option) (*game.World, *ecs.Schedule, error) {
	assets, err := asset.Load(game.Schema(), files, "data")
	if err != nil {
		return nil, nil, err
	}
	side := int(game.FogSide(navigationdata.Grid{Size: detmath.IVec2{X: int32(ground.Width), Y: int32(ground.Height)}, CellSize: ground.CellSize}))
	own := []ecs.Option{ecs.WithAssets(assets), ecs.WithTickRate(TickRate), navigation.WithMap(ground), game.WithVisibleLength(side * side)}
	w := game.NewWorld(append(own, options...)...)
	return w, game.NewSchedule(w, rules{}), nil
}
