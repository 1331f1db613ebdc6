// Package actors has the few things in Skirmish that need identity and callbacks: the game
// mode, the bots, each ship's missile, and the local player's HUD and camera. They run
// between ticks, and change the world only by commands.
package actors

import (
	"github.com/ecsgen/ecsgen/examples/skirmish/game"
	"github.com/ecsgen/ecsgen/examples/skirmish/sim"
	"github.com/ecsgen/ecsgen/projectile/actor"
	"github.com/ecsgen/ecsgen/runtime/gameplay"
)

type parts = []gameplay.Component

// New returns the actors of a world.
func New(w *game.World) (*gameplay.Game, error) {
	return gameplay.New(w.World, gameplay.Config{
		Level: sim.Arena, Mode: "Referee", AIController: "Bot", HUD: "HUD", Camera: "Camera",
		Classes: gameplay.Classes{
			"Referee": {Components: func() parts { return parts{&referee{w: w}} }},
			"Bot":     {Components: func() parts { return parts{&bot{w: w}} }},
			"HUD":     {Components: func() parts { return parts{new(HUD)} }},
			"Camera":  {Components: func() parts { return parts{new(Camera)} }},
			"Ship":    {Replicated: true, Template: "Flagship", Components: func() parts { return parts{&launcher{w: w}} }},
			"Missile": {Replicated: true, Components: func() parts { return parts{actor.New(sim.Missile), new(warhead)} }},
		},
	})
}

// warn logs a decision that failed. The match goes on without it.
func warn(a *gameplay.Actor, err error) {
	if err != nil {
		a.Game().Logger().Warn("a decision failed", "class", a.Class(), "err", err)
	}
}
