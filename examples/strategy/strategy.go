// Package strategy is a small two-player strategy game, with all of its state in
// the world. Start with game/schema.yaml; the units and the map are in data.
package strategy

import (
	"embed"

	"github.com/ecsgen/ecsgen/examples/strategy/game"
	"github.com/ecsgen/ecsgen/runtime/asset"
	"github.com/ecsgen/ecsgen/runtime/ecs"
)

//go:embed data
var data embed.FS

// rules implements game.Systems. It has no fields: only the world is saved.
type rules struct{}

// New returns a match at its start, and the schedule that plays it.
func New(options ...ecs.Option) (*game.World, *ecs.Schedule, error) {
	assets, err := asset.Load(game.Schema(), data, "data")
	if err != nil {
		return nil, nil, err
	}
	w := game.NewWorld(append([]ecs.Option{ecs.WithAssets(assets)}, options...)...)
	return w, game.NewSchedule(w, rules{}), nil
}
