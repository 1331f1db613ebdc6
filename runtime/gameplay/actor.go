package gameplay

import (
	"errors"
	"time"

	"github.com/ecsgen/ecsgen/generated/core"
	"github.com/ecsgen/ecsgen/generated/gameplaydata"
	"github.com/ecsgen/ecsgen/runtime/ecs"
)

type state uint8

const (
	unfinished state = iota
	// awaited is a replicated actor whose entity has yet to come.
	awaited
	initializing
	playing
	ended
)

// An Actor is a thing with identity and callbacks, made of components.
type Actor struct {
	game       *Game
	class      string
	components []Component
	// initialized and begun count the components that have got that far.
	initialized, begun int
	state              state
	order              int
	// role marks the instance, the mode, controllers, HUD and camera.
	role      bool
	player    *Player
	original  *Actor
	transform core.Transform
	lifespan  time.Duration

	replicated bool
	template   *ecs.Template
	id         uint64
	body       ecs.Entity
	born       uint64
	// placed is its entity's Transform as last seen.
	placed core.Transform
	// seen is the last pass over the world that found its record.
	seen   uint64
	doomed bool
}

// A Ref is a weak reference to an actor. The zero value is empty.
type Ref struct{ actor *Actor }

// Ref returns a weak reference to a, which may be nil.
func (a *Actor) Ref() Ref { return Ref{a} }

// Get returns the actor, or nil from its EndPlay on.
func (r Ref) Get() *Actor {
	if r.actor == nil || r.actor.state == ended {
		return nil
	}
	return r.actor
}

// Game returns the game that it is in.
func (a *Actor) Game() *Game { return a.game }

// Class returns the name of its class.
func (a *Actor) Class() string { return a.class }

// Playing reports whether a is not nil, has begun play and has not ended.
func (a *Actor) Playing() bool { return a != nil && a.state == playing }

// Replicated reports whether it has an entity and exists on every peer.
func (a *Actor) Replicated() bool { return a.replicated }

// ID returns its network ID, which is the same on every peer. It is 0 for a local or
// unfinished actor.
func (a *Actor) ID() uint64 { return a.id }

// Entity returns a replicated actor's entity. That is none while the world lacks it:
// before the spawn has run, and from a despawn that a rollback may yet undo.
func (a *Actor) Entity() ecs.Entity {
	if id, _ := a.game.world.Core.ActorID(a.body); id != a.id {
		return ecs.Entity{}
	}
	return a.body
}

// Player returns the player whose state, controller, HUD, camera or pawn it is, or nil.
func (a *Actor) Player() *Player { return a.player }

// Original returns the actor that it duplicates, until it begins play, and otherwise nil.
func (a *Actor) Original() *Actor { return a.original }

// Template returns what a replicated actor's entity will be made from. Changes to it
// reach every peer. It is nil except on the authority, up to [StageConstruct].
func (a *Actor) Template() *ecs.Template { return a.template }

// Transform returns where the actor is on this peer. It takes its entity's Transform
// whenever that changes.
func (a *Actor) Transform() core.Transform { return a.transform }

// SetTransform moves the actor on this peer. After the spawn it never moves its entity.
func (a *Actor) SetTransform(t core.Transform) { a.transform = t }

// Lifespan returns how long it has left, or 0 for no limit.
func (a *Actor) Lifespan() time.Duration { return a.lifespan }

// SetLifespan has it end with [Expired] after that much play, as Update's dt adds up.
// 0 removes the limit. For a replicated actor, only the authority's counts.
func (a *Actor) SetLifespan(d time.Duration) { a.lifespan = d }

// Components returns its components in order. Do not change the slice.
func (a *Actor) Components() []Component { return a.components }

// Add appends a component on this peer. If the actor is in play, the component gets
// [StageInitialize] and begins at once.
func (a *Actor) Add(c Component) {
	if a.state == ended {
		return
	}
	if a.components = append(a.components, c); a.state == playing {
		a.beginComponents()
	}
}

// Destroy ends a local actor at once. A replicated one ends on every peer, this one
// too, when the decision has run. Destroying twice does nothing.
func (a *Actor) Destroy() error {
	if a == a.game.instance {
		return errors.New("gameplay: the instance lasts as long as the game: call Close")
	}
	return a.destroy(Destroyed)
}

func (a *Actor) destroy(reason Reason) error {
	if a.id == 0 || a.state == ended {
		a.end(reason)
		return nil
	}
	if a.doomed {
		return nil
	}
	err := a.game.decide(&gameplaydata.Decision{Verb: gameplaydata.VerbEnd, Actor: a.id, Reason: reason})
	a.doomed = err == nil
	return err
}
