package gameplay

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"log/slog"
	"slices"
	"time"

	"github.com/ecsgen/ecsgen/generated/core"
	"github.com/ecsgen/ecsgen/generated/gameplaydata"
	"github.com/ecsgen/ecsgen/runtime/ecs"
)

var (
	// ErrNotAuthority says that only the authority may do that.
	ErrNotAuthority = errors.New("gameplay: only the authority decides that: send it a command")
	// ErrClosed follows Close.
	ErrClosed = errors.New("gameplay: the game is closed")
)

// The default tick orders. See [Orderer].
const (
	instanceOrder   = -400
	modeOrder       = -300
	controllerOrder = -200
	cameraOrder     = 200
	hudOrder        = 300
)

// A Game is one peer's game instance: it has the actors of one world, and outlives
// levels and sessions. Use it from the world's goroutine, between steps.
type Game struct {
	world   *gameplaydata.World
	config  Config
	session Session
	outbox  outbox
	view    view

	// actors is in order of making, and keeps those that ended until the update's end.
	actors     []*Actor
	replicated map[uint64]*Actor
	tickers    []ticker
	players    []*Player
	instance   *Actor
	mode       *Actor
	// seating has the state that was last spawned for each seat.
	seating [ecs.MaxSeats]*Actor

	// quit is the reason that Close gives.
	quit                       Reason
	unsorted, updating, closed bool
}

// New returns a game on a world whose schema imports gameplay. It is offline until
// [Game.SetSession]. The first [Game.Update] starts it.
func New(w *ecs.World, c Config) (*Game, error) {
	if err := c.check(w); err != nil {
		return nil, fmt.Errorf("gameplay: %w", err)
	}
	return newGame(w, c, Quit), nil
}

func newGame(w *ecs.World, c Config, quit Reason) *Game {
	c.Logger = cmp.Or(c.Logger, slog.Default())
	return &Game{world: gameplaydata.Bind(w), config: c, replicated: map[uint64]*Actor{}, quit: quit}
}

// Update runs one frame that took dt: it begins and ends actors as the world says,
// ticks them, and gives the session their decisions. Call it after the session's own
// update, or after stepping.
//
// Its error is [ErrClosed], or the session's for a decision that it did not take. That
// one and those after it are offered again in the next update. Once the match has ended,
// decisions are dropped without an error.
func (g *Game) Update(dt time.Duration) error {
	if g.closed {
		return ErrClosed
	}
	if g.updating {
		panic("gameplay: Update was called from a hook, or after a hook panicked: call it from the game's loop")
	}
	g.updating = true
	g.Instance()
	g.follow()
	g.tick(dt)
	g.collect()
	g.requestConfirmation()
	g.updating = false
	return g.flush()
}

// Close ends every actor with [Quit], the instance last, or with [PreviewEnded] in a
// preview. It leaves the session open, and returns what it says to the last decisions.
func (g *Game) Close() error {
	if g.closed {
		return nil
	}
	g.closed = true
	for _, a := range slices.Backward(g.actors) {
		if a != g.instance {
			a.end(g.quit)
		}
	}
	g.instance.end(g.quit)
	if !g.updating {
		g.collect()
	}
	return g.flush()
}

// Preview returns an offline game on a clone of the world, with a duplicate of each
// actor in play. Nothing in it changes this game. The instance, mode, controllers, HUD
// and camera are made anew.
func (g *Game) Preview() *Game {
	p := newGame(g.world.Clone(), g.config, PreviewEnded)
	p.view.originals = slices.Collect(g.Actors())
	return p
}

// World returns the game's world. The generated Bind gives its typed view.
func (g *Game) World() *ecs.World { return g.world.World }

// Logger returns where components put their warnings.
func (g *Game) Logger() *slog.Logger { return g.config.Logger }

// Instance returns the actor whose components are the subsystems. It begins play in
// the first call or update.
func (g *Game) Instance() *Actor {
	g.keep(&g.instance, true, g.config.Instance, instanceOrder, nil)
	return g.instance
}

// Mode returns the game mode. It is nil on a client, and while the level changes.
func (g *Game) Mode() *Actor { return g.mode.Ref().Get() }

// State returns the game state, or nil before the first level.
func (g *Game) State() *Actor {
	for a := range g.Actors() {
		if a.class == g.config.GameState && a.class != "" {
			return a
		}
	}
	return nil
}

// Actors yields the actors in play, in the order that they were made.
func (g *Game) Actors() iter.Seq[*Actor] {
	return func(yield func(*Actor) bool) {
		for _, a := range g.actors {
			if a.Playing() && !yield(a) {
				return
			}
		}
	}
}

// Actor returns the replicated actor with that ID, or nil if it has ended or is unknown.
func (g *Game) Actor(id uint64) *Actor { return g.replicated[id] }

// ActorOf returns the actor of an entity, or nil.
func (g *Game) ActorOf(e ecs.Entity) *Actor {
	id, _ := g.world.Core.ActorID(e)
	if a := g.replicated[id]; a != nil && a.body == e {
		return a
	}
	return nil
}

// Match returns the world's level and phase.
func (g *Game) Match() core.Match { return *g.world.Core.Match() }

// SetPhase has the match's phase change on every peer.
func (g *Game) SetPhase(phase core.Phase) error {
	return g.decide(&gameplaydata.Decision{Verb: gameplaydata.VerbSetPhase, Phase: phase})
}

// keep makes or ends the local actor of a role, so that it exists only if it is wanted.
func (g *Game) keep(role **Actor, wanted bool, class string, order int, p *Player) {
	if !wanted {
		(*role).end(Destroyed)
		*role = nil
	} else if (*role).Ref().Get() == nil && !g.closed {
		a := g.newActor(class, g.config.Classes[class], core.DefaultTransform())
		*role, a.order, a.player, a.role = a, order, p, true
		a.stages(StageSpawned, StageConstruct)
		begin(a)
	}
}
