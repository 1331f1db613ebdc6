package gameplay

import (
	"time"

	"github.com/ecsgen/ecsgen/generated/core"
	"github.com/ecsgen/ecsgen/generated/gameplaydata"
)

// A Component is a part of an actor: any Go value, usually a pointer. It gets the hooks
// of whichever it implements of [Stager], [Beginner], [Ticker], [Orderer], [PreEnder],
// [Ender], [PhaseWatcher], [PlayerWatcher] and [PossessionWatcher].
type Component any

// A Stage is a step on an actor's way into play or out of it.
type Stage uint8

// An actor passes StageLoaded, or StageDuplicated, or StageSpawned to StageConstruct.
// Then come the three of initialization, BeginPlay, EndPlay, and the two of destruction.
const (
	// StageLoaded is for an actor of a level.
	StageLoaded Stage = iota
	// StageDuplicated is for an actor of a preview: copy from [Actor.Original].
	StageDuplicated
	// StageSpawned is the first for any other actor.
	StageSpawned
	// StageCreated is the last before [Game.SpawnDeferred] returns.
	StageCreated
	// StageConstruct may add components, and on the authority change [Actor.Template].
	StageConstruct
	// StagePreInitialize is the first in which a replicated actor has its entity, if this peer sees that.
	StagePreInitialize
	StageInitialize
	StagePostInitialize
	// StageBeginDestroy comes at the end of the update, for all actors that ended in it.
	StageBeginDestroy
	// StageFinishDestroy follows when they have all had that.
	StageFinishDestroy
)

// A Reason says why an actor's play ended.
type Reason = gameplaydata.Reason

// The reasons.
const (
	Destroyed    = gameplaydata.ReasonDestroyed
	LevelChanged = gameplaydata.ReasonLevelChanged
	StreamedOut  = gameplaydata.ReasonStreamedOut
	Expired      = gameplaydata.ReasonExpired
	PreviewEnded = gameplaydata.ReasonPreviewEnded
	Quit         = gameplaydata.ReasonQuit
)

// A Stager is told of each [Stage], after the components before it.
type Stager interface {
	Stage(a *Actor, stage Stage)
}

// A Beginner begins play once every actor that came with its own is initialized.
type Beginner interface {
	BeginPlay(a *Actor)
}

// A Ticker ticks once in each [Game.Update] while it is in play.
type Ticker interface {
	Tick(a *Actor, dt time.Duration)
}

// An Orderer is a [Ticker] that says when it ticks: lower goes first, and ties in order
// of beginning. It is asked once. Without it, the instance has -400, the mode -300,
// controllers -200, the camera 200, the HUD 300 and any other actor 0.
type Orderer interface {
	TickOrder() int
}

// A PreEnder is told that its replicated actor has ended in the world, while it is still
// in play. A peer may learn in one update of an actor's last ticks and of its end, and
// then gives it no further Tick. If it is not ready, the actor plays on and it is asked
// again in the next update, for as long as the world remembers the actor.
type PreEnder interface {
	PreEndPlay(a *Actor) (ready bool)
}

// An Ender is told once that play has ended, if it began. Components end last to first.
type Ender interface {
	EndPlay(a *Actor, reason Reason)
}

// A PhaseWatcher is told of each change of the match's phase, on every peer.
type PhaseWatcher interface {
	PhaseChanged(a *Actor, phase core.Phase)
}

// A PlayerWatcher is told of the humans and bots that come and go, on every peer. In
// PlayerLeft the player still has its pawn.
type PlayerWatcher interface {
	PlayerJoined(a *Actor, p *Player)
	PlayerLeft(a *Actor, p *Player)
}

// A PossessionWatcher on a pawn, or on a player's state, controller, HUD or camera, is
// told when that pawn or player is possessed or possesses. The calls alternate.
type PossessionWatcher interface {
	Possessed(a *Actor, p *Player)
	Unpossessed(a *Actor, p *Player)
}

// Find returns the first component of a that is a T. A nil or destroyed actor has none.
func Find[T any](a *Actor) (component T, ok bool) {
	if a != nil {
		for _, c := range a.components {
			if component, ok = c.(T); ok {
				break
			}
		}
	}
	return component, ok
}

// tell calls hook on each component of a that is a T and in play.
func tell[T any](a *Actor, hook func(T, *Actor)) {
	for i := 0; a.Playing() && i < a.begun; i++ {
		if c, ok := a.components[i].(T); ok {
			hook(c, a)
		}
	}
}

// tellAll is tell for every actor, except those that the hooks spawn.
func tellAll[T any](g *Game, hook func(T, *Actor)) {
	for _, a := range g.actors {
		tell(a, hook)
	}
}
