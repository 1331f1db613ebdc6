package gameplay_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/ecsgen/ecsgen/generated/core"
	"github.com/ecsgen/ecsgen/generated/gameplaydata"
	"github.com/ecsgen/ecsgen/runtime/alloctest"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/gameplay"
	"github.com/ecsgen/ecsgen/runtime/gameplay/internal/duel"
)

func TestTheInstanceOutlivesLevelsAndEndsLast(t *testing.T) {
	p := started(t)
	check(t, p.ChangeLevel(field))
	p.run(5)
	equal(t, probeOf(p.Instance()), p.only("Instance"))
	equal(t, p.Instance().Destroy() != nil, true)
	p.log = nil
	check(t, p.Close())
	quits := slices.DeleteFunc(p.log, func(s string) bool { return !strings.HasSuffix(s, "end:Quit") })
	equal(t, quits[len(quits)-1], "Instance end:Quit")
	equal(t, p.only("Instance").hooks(), spawned+ends(gameplay.Quit))
	_, err := p.Spawn("Spark", origin)
	equal(t, errors.Is(err, gameplay.ErrClosed) && errors.Is(p.Update(0), gameplay.ErrClosed), true)
}

func TestTheModeAndTheStatesLastOneLevel(t *testing.T) {
	p := started(t)
	check(t, p.SetPhase(core.PhaseFinished))
	check(t, p.ChangeLevel(field))
	equal(t, p.Mode(), nil)
	p.run(5)
	for _, class := range strings.Fields("Mode State Player Human HUD Camera") {
		equal(t, p.all(class)[0].hooks(), spawned+ends(gameplay.LevelChanged))
		equal(t, p.all(class)[1].hooks(), spawned)
	}
	equal(t, p.Mode() == p.all("Mode")[1].actor && p.State() == p.all("State")[1].actor, true)
	equal(t, p.Match(), core.Match{Level: field, Visit: 2, Phase: core.PhaseWaiting, Since: 5})
}

func TestTheModeFindsItsLevelAndStateWhenItBegins(t *testing.T) {
	p, found := newPeer(t), false
	p.on["Mode begin"] = func(*gameplay.Actor) { found = p.State() != nil && p.only("Door").actor.Playing() }
	p.run(2)
	equal(t, found, true)
}

func TestEveryChangeOfPhaseIsToldOnceAndInOrder(t *testing.T) {
	p := started(t)
	for _, phase := range []core.Phase{core.PhaseCountdown, core.PhasePlaying, core.PhasePlaying} {
		check(t, p.SetPhase(phase))
	}
	equal(t, p.Match().Phase, core.PhaseWaiting)
	p.run(3)
	equal(t, strings.Join(p.only("HUD").news, " "), "joined:0 possessed:0 Countdown Playing")
	equal(t, p.SetPhase(99) != nil, true)
}

func TestAHookMayCloseTheGame(t *testing.T) {
	for _, hook := range []string{"Door loaded", "Door begin", "Mode begin", "Human begin", "HUD possessed:0"} {
		p := newPeer(t)
		p.on[hook] = func(*gameplay.Actor) { check(t, p.Close()) }
		for i := 0; i < 9 && p.Update(frameTime) == nil; i++ {
			p.step()
		}
		for _, probe := range p.probes {
			if !strings.HasSuffix(probe.hooks(), "destroy finish") {
				t.Errorf("closed in %s, %s had %s", hook, probe.actor.Class(), probe.hooks())
			}
		}
	}
}

func TestLoadingASaveKeepsTheActorsThatItShares(t *testing.T) {
	p := started(t)
	save, cast := p.world.AppendSnapshot(nil), p.cast()
	check(t, p.only("Door").actor.Destroy())
	p.spawn("Ghost")
	p.run(3)
	check(t, p.world.Load(save))
	p.run(3)
	equal(t, p.cast(), cast)
	equal(t, p.only("Ghost").hooks(), spawned+ends(gameplay.Destroyed))
	equal(t, p.all("Door")[1].hooks(), loaded)
	equal(t, p.only("State").hooks(), spawned)

	p.input.Hold = true // and confirmation works again
	p.run(duel.Fatal + 1)
	equal(t, p.LocalPlayer().Pawn(), nil)
}

func TestADecisionCountsOnceAndOnlyFromTheHost(t *testing.T) {
	p := started(t)
	p.spawn("Ghost")
	p.step()
	entities := p.world.Len()
	check(t, p.schedule.StepFrame(&p.frame))
	p.frame.Reset()
	ecs.AddCommand(&p.frame, 0, gameplaydata.Decision{Number: 99, Verb: gameplaydata.VerbChangeLevel})
	check(t, p.schedule.StepFrame(&p.frame))
	equal(t, p.world.Len(), entities)
}

func TestAnEntityOfAnUnknownClassGetsAWarningAndABareActor(t *testing.T) {
	p := started(t)
	var actor core.Actor
	actor.Class.Set("Gost")
	e := p.world.Spawn(duel.CardTemplate)
	p.world.Core.AddActor(e, actor)
	p.run(2)
	equal(t, p.ActorOf(e).Playing(), true)
	equal(t, strings.Count(p.warnings.String(), "did you mean Ghost"), 1)
}

func TestABadConfigNamesItsFault(t *testing.T) {
	p := newPeer(t)
	for cause, spoil := range map[string]func(*gameplay.Config){
		"use one of Bot":          func(c *gameplay.Config) { c.Mode = "Mood" },
		"needs Replicated: false": func(c *gameplay.Config) { c.Mode = "Door" },
		"needs Replicated: true":  func(c *gameplay.Config) { c.GameState = "Spark" },
		"no such level":           func(c *gameplay.Config) { c.Level = ecs.TemplateNamed("Arena") },
		"and no level":            func(c *gameplay.Config) { c.Level = ecs.TemplateNamed("duel.ArenaGate") },
		"unknown template Tank":   func(c *gameplay.Config) { c.Classes["A"] = gameplay.Class{Replicated: true, Template: "Tank"} },
		"set Replicated":          func(c *gameplay.Config) { c.Classes["A"] = gameplay.Class{Template: "Card"} },
		"1 to 32 bytes":           func(c *gameplay.Config) { c.Classes[strings.Repeat("A", 33)] = gameplay.Class{} },
	} {
		c := p.config()
		spoil(&c)
		if _, err := gameplay.New(p.World(), c); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want %q", err, cause)
		}
	}
	if _, err := gameplay.New(core.NewWorld().World, gameplay.Config{}); err == nil || !strings.Contains(err.Error(), "add it to imports") {
		t.Error(err)
	}
}

func TestASteadyFrameAllocatesNothing(t *testing.T) {
	p := started(t)
	bot, err := p.AddBot()
	check(t, err)
	p.input.Move = 1
	p.onTick = func(a *gameplay.Actor) {
		if a.Class() == "Bot" && a.Player().Pawn() != nil {
			check(t, gameplay.Send(p.Game, duel.Push{Pawn: a.Player().Pawn().Entity(), By: 1}))
			p.Confirmed(p.world.Tick())
		}
	}
	p.run(10)
	equal(t, alloctest.Steady(func() { p.run(1000) }), 0)
	equal(t, bot.Player().Pawn().Transform().Position.X > 2000, true)
}
