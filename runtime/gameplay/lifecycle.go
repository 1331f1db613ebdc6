package gameplay

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/ecsgen/ecsgen/generated/core"
	"github.com/ecsgen/ecsgen/generated/gameplaydata"
	"github.com/ecsgen/ecsgen/runtime/ecs"
)

// Spawn makes an actor of a class. A local one is in play when it returns. A replicated
// one begins on every peer, this one too, once the decision has run.
func (g *Game) Spawn(class string, at core.Transform) (*Actor, error) {
	a, err := g.SpawnDeferred(class, at)
	if err == nil {
		err = a.Finish()
	}
	if err != nil {
		return nil, err
	}
	return a, nil
}

// SpawnDeferred is [Game.Spawn] up to [StageCreated]. Set up the actor's components
// and its [Actor.Template], and then call [Actor.Finish].
func (g *Game) SpawnDeferred(class string, at core.Transform) (*Actor, error) {
	c, err := g.config.Classes.find(class)
	switch {
	case err != nil:
		return nil, fmt.Errorf("gameplay: %w", err)
	case g.closed:
		return nil, ErrClosed
	case c.Replicated && !g.Authority():
		return nil, ErrNotAuthority
	case !at.Position.IsFinite() || !at.Rotation.IsFinite() || !at.Scale.IsFinite():
		return nil, fmt.Errorf("gameplay: cannot spawn %s at a NaN or an infinity: %v", class, at)
	}
	g.Instance() // subsystems begin before any other actor
	a := g.newActor(class, c, at)
	if c.Replicated {
		a.template = g.world.Template(c.template(g.World()))
		core.TransformKey.Set(a.template, at)
	}
	a.stages(StageSpawned, StageCreated)
	return a, nil
}

// Finish completes [Game.SpawnDeferred]. If the template cannot be sent, the actor is
// destroyed without having played.
func (a *Actor) Finish() error {
	if a.state != unfinished {
		return errors.New("gameplay: the actor is finished or destroyed already")
	}
	a.state = awaited
	if a.stages(StageConstruct, StageConstruct); a.state == ended {
		return nil
	}
	if !a.replicated {
		begin(a)
		return nil
	}
	if a.transform != a.placed {
		core.TransformKey.Set(a.template, a.transform)
	}
	err := a.send()
	if err != nil {
		a.end(Destroyed)
	}
	return err
}

func (a *Actor) send() error {
	g, t := a.game, a.template
	a.template = nil
	var actor core.Actor
	actor.Class.Set(a.class)
	core.ActorKey.Set(t, actor)
	overrides, err := g.world.AppendOverrides(nil, t)
	if err != nil {
		return fmt.Errorf("gameplay: cannot spawn %s: %w", a.class, err)
	}
	d := gameplaydata.Decision{Verb: gameplaydata.VerbSpawn, Template: t.ID()}
	if !d.Overrides.Assign(overrides...) {
		return fmt.Errorf("gameplay: cannot spawn %s: its changed fragments take %d bytes, and %d fit: put them in its template", a.class, len(overrides), d.Overrides.Cap())
	}
	if err := g.decide(&d); err != nil {
		return err
	}
	a.id, g.replicated[d.Number] = d.Number, a
	return nil
}

// spawnState spawns the game's state, or with a player that player's. Neither has a place.
func (g *Game) spawnState(class string, player *core.Player) (*Actor, error) {
	if err := g.mayDecide(); err != nil {
		return nil, err
	}
	c := g.config.Classes[class]
	c.Replicated = true
	a := g.newActor(class, c, core.DefaultTransform())
	if a.template = g.world.Template(c.template(g.World())); player != nil {
		core.PlayerKey.Set(a.template, *player)
	}
	a.stages(StageSpawned, StageCreated)
	return a, a.Finish()
}

func (g *Game) newActor(name string, c Class, at core.Transform) *Actor {
	a := &Actor{game: g, class: name, replicated: c.Replicated, lifespan: c.Lifespan, transform: at, placed: at}
	if c.Components != nil {
		a.components = slices.Clip(c.Components())
	}
	g.actors = append(g.actors, a)
	return a
}

// stages stops if a hook ends the actor. It includes the components that hooks add.
func (a *Actor) stages(first, last Stage) {
	for stage := first; stage <= last; stage++ {
		for i := 0; i < len(a.components) && (a.state != ended || stage >= StageBeginDestroy); i++ {
			if stage == StageInitialize {
				a.initialized = i + 1
			}
			if c, ok := a.components[i].(Stager); ok {
				c.Stage(a, stage)
			}
		}
	}
}

// begin initializes all the actors, and then has them begin play.
func begin(actors ...*Actor) {
	for _, a := range actors {
		if a.state != ended {
			a.state = initializing
			a.stages(StagePreInitialize, StagePostInitialize)
		}
	}
	for _, a := range actors {
		if a.state != ended {
			a.state, a.original = playing, nil
			a.beginComponents()
		}
	}
}

func (a *Actor) beginComponents() {
	for a.state == playing && a.begun < len(a.components) {
		c := a.components[a.begun]
		if a.initialized == a.begun {
			a.initialized++
			if s, ok := c.(Stager); ok {
				s.Stage(a, StageInitialize)
			}
			continue
		}
		a.begun++
		a.game.addTicker(a, c)
		if b, ok := c.(Beginner); ok {
			b.BeginPlay(a)
		}
	}
}

// end is the one way out. It does nothing to a nil or ended actor.
func (a *Actor) end(reason Reason) {
	if a == nil || a.state == ended {
		return
	}
	if p := a.player; p != nil && p.state == a {
		p.leave(reason)
	} else if p != nil && p.pawn == a {
		p.unpossess()
	}
	if a.state == ended { // a hook got there first
		return
	}
	a.state = ended
	delete(a.game.replicated, a.id)
	for _, c := range slices.Backward(a.components[:a.begun]) {
		if e, ok := c.(Ender); ok {
			e.EndPlay(a, reason)
		}
	}
}

// collect destroys the actors that have ended, and those that their hooks end.
func (g *Game) collect() {
	isEnded := func(a *Actor) bool { return a.state == ended }
	for slices.ContainsFunc(g.actors, isEnded) {
		// A new list, since the caller of Close may be in a loop over the old one.
		var dead, alive []*Actor
		for _, a := range g.actors {
			if isEnded(a) {
				dead = append(dead, a)
			} else {
				alive = append(alive, a)
			}
		}
		g.actors = alive
		g.tickers = slices.DeleteFunc(g.tickers, func(t ticker) bool { return isEnded(t.actor) })
		for _, a := range dead {
			a.stages(StageBeginDestroy, StageBeginDestroy)
		}
		for _, a := range dead {
			a.stages(StageFinishDestroy, StageFinishDestroy)
			a.components, a.begun, a.player, a.template, a.body = nil, 0, nil, nil, ecs.Entity{}
		}
	}
}

type ticker struct {
	Ticker
	actor *Actor
	order int
}

func (g *Game) addTicker(a *Actor, c Component) {
	if t, ok := c.(Ticker); ok {
		order := a.order
		if o, ok := c.(Orderer); ok {
			order = o.TickOrder()
		}
		g.tickers, g.unsorted = append(g.tickers, ticker{t, a, order}), true
	}
}

// tick leaves the actors that begin meanwhile for the next update.
func (g *Game) tick(dt time.Duration) {
	if g.unsorted {
		slices.SortStableFunc(g.tickers, func(a, b ticker) int { return cmp.Compare(a.order, b.order) })
		g.unsorted = false
	}
	actors := g.actors
	for _, t := range g.tickers {
		if t.actor.state == playing {
			t.Tick(t.actor, dt)
		}
	}
	for _, a := range actors {
		if a.state != playing || a.lifespan == 0 {
			continue
		}
		if a.lifespan -= dt; a.lifespan <= 0 {
			a.lifespan = 0
			_ = a.destroy(Expired) // a client leaves a replicated actor to the authority
		}
	}
}
