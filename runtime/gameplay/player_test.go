package gameplay_test

import (
	"errors"
	"testing"

	"github.com/ecsgen/ecsgen/runtime/gameplay"
)

func withBot(t *testing.T) (p *peer, human, bot *gameplay.Player) {
	p = started(t)
	state, err := p.AddBot()
	check(t, err)
	p.run(3)
	return p, p.LocalPlayer(), state.Player()
}

func TestOnlyTheLocalHumanHasAHUDAndACamera(t *testing.T) {
	p, human, bot := withBot(t)
	equal(t, human.HUD() == p.only("HUD").actor && human.Camera() == p.only("Camera").actor, true)
	equal(t, human.Controller() == p.only("Human").actor && bot.Controller() == p.only("Bot").actor, true)
	equal(t, bot.HUD() == nil && bot.Camera() == nil && !bot.Local(), true)
}

func TestAHumansInputMovesOnlyThePawnThatItPossesses(t *testing.T) {
	p, human, bot := withBot(t)
	p.input.Move = 1
	p.run(4)
	equal(t, human.Pawn().Transform().Position.X, 4)
	equal(t, bot.Pawn().Transform().Position.X, 0)
}

func TestEitherKindOfControllerMayTakeAPawnFromTheOther(t *testing.T) {
	p, human, bot := withBot(t)
	mine, its := human.Pawn(), bot.Pawn()
	check(t, bot.Possess(mine))
	p.run(1)
	equal(t, human.Pawn() == nil && bot.Pawn() == mine && its.Player() == nil, true)
	equal(t, p.world.Core.HasPossession(its.Entity()), false)
	check(t, errors.Join(bot.Possess(its), human.Possess(its), human.Possess(mine)))
	p.run(1)
	equal(t, probeOf(mine).heard("possessed"), "possessed:0 unpossessed:0 possessed:bot unpossessed:bot possessed:0")
	equal(t, p.only("Camera").heard("possessed"), "possessed:0 unpossessed:0 possessed:0")
	player, _ := p.world.Core.PossessionPlayer(mine.Entity())
	equal(t, player == human.State().Entity() && !p.world.Core.HasPossession(its.Entity()), true)
	check(t, human.Possess(nil))
	p.run(1)
	equal(t, human.Pawn() == nil && !p.world.Core.HasPossession(mine.Entity()), true)
	equal(t, human.Possess(p.spawn("Spark")) != nil && human.Possess(bot.State()) != nil, true)
}

func TestAPlayersStateAndControllerOutliveItsPawn(t *testing.T) {
	p, human, _ := withBot(t)
	next := p.spawn("Knight")
	check(t, errors.Join(human.Pawn().Destroy(), human.Possess(next)))
	p.run(1)
	equal(t, human.Pawn(), next)
	equal(t, p.only("Human").heard("possessed"), "possessed:0 unpossessed:0 possessed:0")
	equal(t, probeOf(human.State()).hooks(), spawned)
}

func TestAPawnThatEndsOnTheTickOfItsPossessionHearsOfIt(t *testing.T) {
	p := started(t)
	brief := p.spawn("Ghost")
	check(t, errors.Join(p.LocalPlayer().Possess(brief), brief.Destroy()))
	p.run(1)
	equal(t, p.only("Ghost").heard("possessed"), "possessed:0 unpossessed:0")
}

func TestABotLeavesWithItsState(t *testing.T) {
	p, _, bot := withBot(t)
	pawn := bot.Pawn()
	check(t, bot.State().Destroy())
	p.run(2)
	equal(t, p.only("Mode").heard("bot"), "joined:bot left:bot")
	equal(t, p.only("Bot").hooks(), spawned+ends(gameplay.Destroyed))
	equal(t, pawn.Playing(), false)
}

func TestASeatWhoseStateIsDestroyedGetsANewOne(t *testing.T) {
	p := started(t)
	check(t, p.LocalPlayer().State().Destroy())
	p.run(4)
	equal(t, p.only("Mode").heard(":0"), "joined:0 left:0 joined:0")
}
