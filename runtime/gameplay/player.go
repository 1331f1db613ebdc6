package gameplay

import (
	"errors"
	"iter"
	"slices"

	"github.com/ecsgen/ecsgen/generated/core"
	"github.com/ecsgen/ecsgen/generated/gameplaydata"
	"github.com/ecsgen/ecsgen/runtime/ecs"
)

// A Player is a human or a bot, for one level. It joins its state, which every peer has,
// to its pawn and to the local actors that serve it.
type Player struct {
	seat                                 ecs.Seat
	state, controller, hud, camera, pawn *Actor
	joined, left, releasing              bool
}

// Players yields the humans and bots in the order that they joined.
func (g *Game) Players() iter.Seq[*Player] {
	return func(yield func(*Player) bool) {
		for _, p := range g.players {
			if !p.left && !yield(p) {
				return
			}
		}
	}
}

// LocalPlayer returns this peer's human, or nil.
func (g *Game) LocalPlayer() *Player {
	for p := range g.Players() {
		if p.Local() {
			return p
		}
	}
	return nil
}

// AddBot has a bot join, and returns its state. Destroy that to have it leave. A bot has
// no seat and no input: its controller acts through [Send].
func (g *Game) AddBot() (*Actor, error) {
	return g.spawnState(g.config.PlayerState, &core.Player{Seat: uint8(ecs.Host)})
}

// Seat returns a human's seat. ok is false for a bot.
func (p *Player) Seat() (seat ecs.Seat, ok bool) { return p.seat, p.seat != ecs.Host }

// Local reports whether it is this peer's human.
func (p *Player) Local() bool {
	seat, ok := p.state.game.seat()
	return ok && seat == p.seat
}

// State returns its state, whose entity holds what every peer sees of it.
func (p *Player) State() *Actor { return p.state }

// Controller returns its controller or AI controller, or nil on a peer that has none.
func (p *Player) Controller() *Actor { return p.controller.Ref().Get() }

// HUD returns the local human's HUD, and otherwise nil.
func (p *Player) HUD() *Actor { return p.hud.Ref().Get() }

// Camera returns the local human's camera, and otherwise nil.
func (p *Player) Camera() *Actor { return p.camera.Ref().Get() }

// Pawn returns the actor that it possesses, or nil.
func (p *Player) Pawn() *Actor { return p.pawn }

// Possess has it let go of its pawn and take this one, from another player if need be.
// The pawn is a replicated actor, which may have been spawned just now, or nil for none.
func (p *Player) Possess(pawn *Actor) error {
	d := gameplaydata.Decision{Verb: gameplaydata.VerbPossess, Actor: p.state.id}
	if pawn != nil {
		if pawn.id == 0 || pawn.state == ended || pawn.player != nil && pawn.player.state == pawn {
			return errors.New("gameplay: a pawn must be a replicated actor that is finished, has not ended and is no player's state")
		}
		d.Pawn = pawn.id
	}
	return p.state.game.decide(&d)
}

func (g *Game) seatActor(a *Actor, life *gameplaydata.Life) {
	if life.Plays {
		a.player = &Player{seat: ecs.Seat(life.Seat), state: a}
		g.players = append(g.players, a.player)
	}
}

func (g *Game) followPlayers() {
	g.players = slices.DeleteFunc(g.players, func(p *Player) bool { return p.left })
	for _, p := range g.players {
		if p.serve(); !p.joined && !p.left {
			p.joined = true
			tellAll(g, func(c PlayerWatcher, a *Actor) { c.PlayerJoined(a, p) })
		}
	}
	// A predicted despawn changes nothing here: the pawn or the player is lost when it ends.
	for _, p := range g.players {
		if body, ok := g.world.Core.PlayerPawn(p.state.Entity()); ok && p.pawn != nil && p.pawn.body != body {
			p.unpossess()
		}
	}
	for _, p := range g.players {
		if body, _ := g.world.Core.PlayerPawn(p.state.Entity()); p.pawn == nil && !p.left && !body.IsZero() {
			// Not ActorOf, which would miss a pawn that is despawned but has yet to end.
			if i := slices.IndexFunc(g.actors, func(a *Actor) bool { return a.body == body && a.Playing() && a.player == nil }); i >= 0 {
				p.pawn, g.actors[i].player = g.actors[i], p
				p.tell(PossessionWatcher.Possessed)
			}
		}
	}
}

// serve keeps the local actors that this peer should have for the player.
func (p *Player) serve() {
	g := p.state.game
	c, local := &g.config, p.Local()
	controller := c.Controller
	if p.seat == ecs.Host {
		controller = c.AIController
	}
	g.keep(&p.controller, !p.left && controller != "" && (local || g.Authority()), controller, controllerOrder, p)
	g.keep(&p.camera, !p.left && c.Camera != "" && local, c.Camera, cameraOrder, p)
	g.keep(&p.hud, !p.left && c.HUD != "" && local, c.HUD, hudOrder, p)
}

func (p *Player) tell(hook func(PossessionWatcher, *Actor, *Player)) {
	for _, a := range [...]*Actor{p.pawn, p.state, p.controller, p.camera, p.hud} {
		tell(a, func(c PossessionWatcher, a *Actor) { hook(c, a, p) })
	}
}

// unpossess tells the hooks while Pawn still answers.
func (p *Player) unpossess() {
	if pawn := p.pawn; pawn != nil && !p.releasing {
		p.releasing = true
		p.tell(PossessionWatcher.Unpossessed)
		p.pawn, pawn.player, p.releasing = nil, nil, false
	}
}

func (p *Player) leave(reason Reason) {
	if p.left {
		return
	}
	if p.left = true; p.joined {
		tellAll(p.state.game, func(c PlayerWatcher, a *Actor) { c.PlayerLeft(a, p) })
	}
	p.unpossess()
	p.hud.end(reason)
	p.camera.end(reason)
	p.controller.end(reason)
}
