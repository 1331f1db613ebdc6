package gameplay_test

import (
	"errors"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/ecsgen/ecsgen/runtime/gameplay"
	"github.com/ecsgen/ecsgen/runtime/gameplay/internal/duel"
)

func TestALoadedActorIsNeverCreatedOrConstructed(t *testing.T) {
	door := started(t).only("Door")
	equal(t, door.hooks(), loaded)
	equal(t, door.actor.Transform().Position.Z, 3)
}

func TestALevelsActorsAreAllInitializedBeforeOneBegins(t *testing.T) {
	p := started(t)
	if slices.Index(p.log, "Knight post") > slices.Index(p.log, "Door begin") {
		t.Error(p.log)
	}
}

func TestASpawnedLocalActorPlaysAtOnce(t *testing.T) {
	a := started(t).spawn("Spark")
	equal(t, probeOf(a).hooks(), spawned)
	equal(t, a.Playing() && a.ID() == 0 && a.Entity().IsZero(), true)
}

func TestASpawnedReplicatedActorBeginsWithItsEntity(t *testing.T) {
	p := started(t)
	var alive bool
	p.on["Ghost pre"] = func(a *gameplay.Actor) { alive = p.world.Alive(a.Entity()) }
	a := p.spawn("Ghost")
	equal(t, probeOf(a).hooks(), "spawned created construct")
	p.run(1)
	equal(t, probeOf(a).hooks(), spawned)
	actor, _ := p.world.Core.Actor(a.Entity())
	equal(t, alive && actor.ID == a.ID() && actor.Class.String() == "Ghost", true)
	equal(t, p.ActorOf(a.Entity()), a)
	equal(t, p.Actor(a.ID()), a)
}

func TestADeferredSpawnWaitsBeforeConstructionAndCarriesItsChanges(t *testing.T) {
	p := started(t)
	a, err := p.SpawnDeferred("Knight", origin)
	check(t, err)
	p.run(3)
	equal(t, probeOf(a).hooks(), "spawned created")
	equal(t, probeOf(a).ticks, 0)
	duel.HealthKey.Set(a.Template(), duel.Health{Points: 7})
	at := origin
	at.Position.Y = 4
	a.SetTransform(at)
	p.on["Knight construct"] = func(a *gameplay.Actor) { duel.ScoreKey.Set(a.Template(), duel.Score{Points: 9}) }
	check(t, a.Finish())
	p.run(1)
	health, _ := p.world.HealthPoints(a.Entity())
	score, _ := p.world.ScorePoints(a.Entity())
	placed, _ := p.world.Core.Transform(a.Entity())
	equal(t, probeOf(a).hooks(), spawned)
	equal(t, health == 7 && score == 9 && placed == at && a.Finish() != nil, true)
}

func TestAPreviewDuplicatesActorsAndEndsThemAlone(t *testing.T) {
	p := started(t)
	probeOf(p.spawn("Spark")).value, p.only("Door").value = 1, 2
	inherit := func(a *gameplay.Actor) { probeOf(a).value = probeOf(a.Original()).value }
	p.on["Spark duplicated"], p.on["Door duplicated"] = inherit, inherit
	before := p.world.Checksum()
	preview := p.Preview()
	check(t, preview.Update(frameTime))
	duel.NewSchedule(duel.Bind(preview.World()), duel.Rules{}).Step()
	check(t, preview.Close())
	for i, class := range []string{"Spark", "Door"} {
		equal(t, p.all(class)[0].actor.Playing(), true)
		equal(t, p.all(class)[1].hooks(), "duplicated "+begins+ends(gameplay.PreviewEnded))
		equal(t, p.all(class)[1].value, i+1)
	}
	equal(t, p.world.Checksum(), before)
}

func TestEachWayOutEndsPlayOnceWithItsReason(t *testing.T) {
	for reason, leave := range map[gameplay.Reason]func(*peer, *gameplay.Actor) error{
		gameplay.Destroyed:    func(_ *peer, a *gameplay.Actor) error { return errors.Join(a.Destroy(), a.Destroy()) },
		gameplay.LevelChanged: func(p *peer, _ *gameplay.Actor) error { return p.ChangeLevel(field) },
		gameplay.Expired:      func(_ *peer, a *gameplay.Actor) error { a.SetLifespan(frameTime); return nil }, //nolint:unparam // the table fixes the signature
		gameplay.Quit:         func(p *peer, _ *gameplay.Actor) error { return p.Close() },
	} {
		for _, class := range []string{"Spark", "Ghost"} {
			p := started(t)
			a := p.spawn(class)
			p.run(1)
			probe, e := probeOf(a), a.Entity()
			if check(t, leave(p, a)); reason != gameplay.Quit {
				p.run(2)
				equal(t, p.world.Alive(e), false)
			}
			equal(t, probe.hooks(), spawned+ends(reason))
		}
	}
}

func TestALifespanCountsPlayedTime(t *testing.T) {
	p := started(t)
	a := p.spawn("Spark")
	a.SetLifespan(3 * frameTime)
	p.run(2)
	equal(t, a.Lifespan(), frameTime)
	p.run(1)
	equal(t, p.only("Spark").ticks == 3 && !a.Playing(), true)
}

func TestDestructionFollowsEndPlayAndBeginsForAllBeforeItFinishes(t *testing.T) {
	p := started(t)
	a, b := p.spawn("Spark"), p.spawn("Spark")
	p.log = nil
	check(t, errors.Join(a.Destroy(), b.Destroy()))
	equal(t, len(p.log), 2)
	p.run(1)
	equal(t, strings.Join(p.log[2:], ","), "Spark destroy,Spark destroy,Spark finish,Spark finish")
	equal(t, probeOf(a), nil)
}

func TestAWeakReferenceIsEmptyFromEndPlayOn(t *testing.T) {
	p := started(t)
	a := p.spawn("Spark")
	ref, during := a.Ref(), a
	equal(t, ref.Get(), a)
	p.on["Spark end:Destroyed"] = func(*gameplay.Actor) { during = ref.Get() }
	check(t, a.Destroy())
	equal(t, during == nil && ref.Get() == nil && gameplay.Ref{}.Get() == nil, true)
}

func TestAnActorThatNeverBeganNeverEnds(t *testing.T) {
	for hook, want := range map[string]string{
		"construct": "spawned created construct destroy finish",
		"init":      "spawned created construct pre init destroy finish",
		"begin":     spawned + ends(gameplay.Destroyed),
	} {
		p := started(t)
		p.on["Spark "+hook] = func(a *gameplay.Actor) { check(t, a.Destroy()) }
		p.spawn("Spark")
		p.run(1)
		equal(t, p.only("Spark").hooks(), want)
		equal(t, p.only("Spark").ticks, 0)
	}
}

func TestAnActorThatComesAndGoesBetweenTwoFramesLosesNoHook(t *testing.T) {
	p := started(t)
	check(t, p.spawn("Ghost").Destroy())
	p.run(1)
	equal(t, p.only("Ghost").hooks(), spawned+ends(gameplay.Destroyed))
	p.run(700) // past the life of its record
	equal(t, len(p.all("Ghost")), 1)
	equal(t, p.world.Gameplay.Lives().Count(), strings.Count(p.cast(), "\n")+1)
}

func TestSystemsMaySpawnAndDespawnActors(t *testing.T) {
	p := started(t)
	pawn := probeOf(p.LocalPlayer().Pawn())
	p.input.Hold = true
	p.run(duel.Fatal + 1)
	equal(t, pawn.hooks(), spawned+ends(gameplay.Destroyed))
	equal(t, p.only("Ghost").hooks(), spawned)
	equal(t, p.LocalPlayer().Pawn(), nil)
}

type ordered struct {
	order int
	log   *[]string
	name  string
}

func (o *ordered) TickOrder() int                      { return o.order }
func (o *ordered) Tick(*gameplay.Actor, time.Duration) { *o.log = append(*o.log, o.name) }

func TestTicksFollowTheirOrderAndThenThatOfBeginning(t *testing.T) {
	p := started(t)
	var log []string
	p.onTick = func(a *gameplay.Actor) { log = append(log, a.Class()) }
	a := p.spawn("Spark")
	a.Add(&ordered{250, &log, "late"})
	a.Add(&ordered{-250, &log, "early"})
	p.step()
	equal(t, len(log), 0) // actors tick outside the step
	check(t, p.Update(frameTime))
	equal(t, strings.Join(log, " "), "Instance Mode early Human Door Knight State Player Knight Spark Camera late HUD")
}

func TestAComponentThatIsAddedLaterIsInitializedAndBegins(t *testing.T) {
	p := started(t)
	built, late := &probe{peer: p}, &probe{peer: p}
	p.on["Spark construct"] = func(a *gameplay.Actor) {
		if len(a.Components()) == 1 {
			a.Add(built)
		}
	}
	p.spawn("Spark").Add(late)
	equal(t, built.hooks(), "construct "+begins)
	equal(t, late.hooks(), "init begin")
}

func TestAnActorFollowsItsEntityButNeverMovesIt(t *testing.T) {
	p := started(t)
	pawn, far := p.LocalPlayer().Pawn(), origin
	far.Position.X = 50
	pawn.SetTransform(far)
	p.run(1)
	equal(t, pawn.Transform(), far)
	p.input.Move = 2
	p.run(1)
	equal(t, pawn.Transform().Position.X, 2)
}

func TestABadSpawnIsAnErrorAndReachesNoWorld(t *testing.T) {
	p := started(t)
	entities, nan := p.world.Len(), origin
	nan.Position.X = float32(math.NaN())
	_, unknown := p.Spawn("Knigt", origin)
	_, misplaced := p.Spawn("Knight", nan)
	a, err := p.SpawnDeferred("Ghost", origin)
	check(t, err)
	a.SetTransform(nan)
	for cause, err := range map[string]error{"did you mean Knight": unknown, "at a NaN": misplaced, "core.Transform": a.Finish()} {
		if err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want %q", err, cause)
		}
	}
	p.run(2)
	equal(t, p.world.Len(), entities)
	equal(t, p.only("Ghost").hooks(), "spawned created construct destroy finish")
}
