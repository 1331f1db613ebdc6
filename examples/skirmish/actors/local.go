package actors

import (
	"time"

	"github.com/ecsgen/ecsgen/generated/core"
	"github.com/ecsgen/ecsgen/runtime/detmath"
	"github.com/ecsgen/ecsgen/runtime/gameplay"
)

// A HUD has the news for the local player.
type HUD struct {
	// News is the latest, and Age how long ago it came.
	News string
	Age  time.Duration
}

func (h *HUD) show(news string) { h.News, h.Age = news, 0 }

// Tick implements [gameplay.Ticker].
func (h *HUD) Tick(_ *gameplay.Actor, dt time.Duration) { h.Age += dt }

// PhaseChanged implements [gameplay.PhaseWatcher].
func (h *HUD) PhaseChanged(_ *gameplay.Actor, phase core.Phase) {
	if phase == core.PhasePlaying {
		h.show("take the beacons")
	}
}

// A Camera trails the local player's ship.
type Camera struct {
	At detmath.Vec3
	// Shake dies down from 1.
	Shake float32
}

// Tick implements [gameplay.Ticker].
func (c *Camera) Tick(a *gameplay.Actor, dt time.Duration) {
	ease := min(4*float32(dt.Seconds()), 1)
	if ship := a.Player().Pawn(); ship != nil {
		c.At = c.At.Lerp(ship.Transform().Position, ease)
	}
	c.Shake -= c.Shake * ease
}
