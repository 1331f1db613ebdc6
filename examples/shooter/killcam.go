package shooter

import (
	"time"

	"github.com/ecsgen/ecsgen/examples/shooter/game"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/sync/replicate"
	"github.com/ecsgen/ecsgen/sync/session"
)

// killCamTime is a little less than a player is dead for.
const killCamTime = 1500 * time.Millisecond

// A KillCam shows a state-sync client's player how it died, while the match goes on.
type KillCam struct {
	// World is a second one from New. Draw it while the cam is Playing, from behind the fighter of the seat Killer.
	World  *game.World
	Killer ecs.Seat

	player *replicate.Player
}

// Update follows each update of the session.
func (k *KillCam) Update(s *replicate.Session, now time.Time) (err error) {
	seat, _ := s.Seat()
	for death := range session.Effects[game.Killed](s) {
		if ecs.Seat(death.Event.Victim) == seat {
			k.Killer = ecs.Seat(death.Event.Killer)
			k.player, err = s.PlayRecent(k.World.World)
		}
	}
	if !k.Playing() {
		return err
	}
	return k.player.Update(now)
}

// Playing reports whether World is to be drawn in place of the match.
func (k *KillCam) Playing() bool { return k.player != nil && k.player.State() != session.Ended }
