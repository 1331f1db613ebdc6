package actors

import (
	"errors"
	"math/bits"
	"time"

	"github.com/ecsgen/ecsgen/examples/skirmish/game"
	"github.com/ecsgen/ecsgen/examples/skirmish/sim"
	"github.com/ecsgen/ecsgen/generated/collisiondata"
	"github.com/ecsgen/ecsgen/generated/core"
	"github.com/ecsgen/ecsgen/runtime/gameplay"
)

const countdownSeconds = 3

// TicksLeft returns how long the countdown or the battle has yet to run.
func TicksLeft(w *game.World) uint64 {
	match, seconds := w.Core.Match(), uint64(0)
	switch match.Phase {
	case core.PhaseCountdown:
		seconds = countdownSeconds
	case core.PhasePlaying:
		seconds = uint64(w.Rules().Seconds)
	default:
	}
	return max(match.Since+seconds*game.TickRate, w.Tick()) - w.Tick()
}

// The referee is the game mode, which exists on the host alone.
type referee struct {
	w *game.World
	// phase is the last that it decided on. The world follows a little later.
	phase core.Phase
	bots  []*gameplay.Actor
	ships [2]int
}

var nextPhase = map[core.Phase]core.Phase{
	core.PhaseWaiting:   core.PhaseCountdown,
	core.PhaseCountdown: core.PhasePlaying,
	core.PhasePlaying:   core.PhaseFinished,
}

func (r *referee) Tick(a *gameplay.Actor, _ time.Duration) {
	g := a.Game()
	if next, ok := nextPhase[r.phase]; ok && g.Match().Phase == r.phase && TicksLeft(r.w) == 0 {
		r.phase = next
		warn(a, g.SetPhase(next))
	}

	// Bots fly the ships that humans don't.
	wanted := max(int(r.w.Rules().Ships)-bits.OnesCount64(r.w.Sync.Seats().Taken), 0)
	for len(r.bots) < wanted {
		bot, err := g.AddBot()
		warn(a, err)
		r.bots = append(r.bots, bot)
	}
	for _, bot := range r.bots[wanted:] {
		warn(a, bot.Destroy())
	}
	r.bots = r.bots[:wanted]
}

// PlayerJoined gives a human or a bot a ship on the smaller side.
func (r *referee) PlayerJoined(a *gameplay.Actor, p *gameplay.Player) {
	side := game.SideCyan
	if r.ships[game.SideAmber] < r.ships[game.SideCyan] {
		side = game.SideAmber
	}
	at := core.DefaultTransform()
	at.Position = sim.Home(side).Scale(0.7)
	at.Position.Y = []float32{0, -24, 24, -12, 12}[r.ships[side]%5]
	ship, err := a.Game().SpawnDeferred("Ship", at)
	if err == nil {
		r.ships[side]++
		game.UnitKey.Set(ship.Template(), game.Unit{Side: side, Health: game.ShipHealth})
		collisiondata.ColliderKey.Set(ship.Template(), sim.Collider(side, 1.8))
		err = errors.Join(ship.Finish(), p.Possess(ship))
	}
	warn(a, err)
}

func (r *referee) PlayerLeft(a *gameplay.Actor, p *gameplay.Player) {
	if ship := p.Pawn(); ship != nil {
		side, _ := r.w.UnitSide(ship.Entity())
		r.ships[side]--
		warn(a, ship.Destroy())
	}
}

// Announce has the referee tell the players that the server is stopping. It reports whether it
// did, which it cannot on a client, or before the first level.
func Announce(g *gameplay.Game) bool {
	_, ok := gameplay.Find[*referee](g.Mode())
	if ok {
		warn(g.Mode(), gameplay.Send(g, game.Announce{Shutdown: game.ShutdownAnnounced}))
	}
	return ok
}

// Finish has the referee call the match off early. If that is for a shutdown, nobody wins. It
// does nothing on a client, or before the first level.
func Finish(g *gameplay.Game, shutdown bool) {
	r, ok := gameplay.Find[*referee](g.Mode())
	if !ok || r.phase == core.PhaseFinished {
		return
	}
	if shutdown {
		warn(g.Mode(), gameplay.Send(g, game.Announce{Shutdown: game.ShutdownCutShort}))
	}
	r.phase = core.PhaseFinished
	warn(g.Mode(), g.SetPhase(r.phase))
}
