package gameplay_test

import (
	"errors"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/ecsgen/ecsgen/generated/core"
	"github.com/ecsgen/ecsgen/runtime/asset"
	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/gameplay"
	"github.com/ecsgen/ecsgen/runtime/gameplay/internal/duel"
)

func TestAnEntryStartsFromItsClassesTemplate(t *testing.T) {
	p := started(t)
	health, _ := p.world.HealthPoints(p.all("Knight")[0].actor.Entity())
	equal(t, health, 250)
}

func TestAnActorThatStreamsInAgainStartsFresh(t *testing.T) {
	p := started(t)
	check(t, errors.Join(p.StreamIn(cellar), p.StreamIn(cellar)))
	p.run(1)
	first := p.all("Door")[1]
	first.value = 7
	ref, id := first.actor.Ref(), first.actor.ID()
	check(t, errors.Join(p.StreamOut(cellar), p.StreamIn(cellar)))
	p.run(1)
	second := p.all("Door")[2]
	equal(t, first.hooks(), loaded+ends(gameplay.StreamedOut))
	equal(t, second.hooks(), loaded)
	equal(t, second.value == 0 && second.actor.ID() != id && ref.Get() == nil && len(p.all("Door")) == 3, true)
}

func TestStreamingOutRemovesThatLevelAlone(t *testing.T) {
	p := started(t)
	cast := p.cast()
	others := func() int { return p.world.Len() - p.world.Gameplay.Lives().Count() }
	before := others()
	check(t, p.StreamIn(cellar))
	p.run(1)
	equal(t, p.Loaded(cellar) && others() == before+3, true)
	check(t, p.StreamOut(cellar))
	p.run(1)
	equal(t, !p.Loaded(cellar) && p.Loaded(arena) && others() == before && p.cast() == cast, true)
}

func TestALevelChangeClearsAllThatHasAPlaceAndTellsSystems(t *testing.T) {
	p := newPeer(t)
	early, placeless := p.world.Spawn(duel.KnightTemplate), p.world.Spawn(duel.CardTemplate)
	p.run(5)
	equal(t, p.world.Alive(early), true)
	check(t, errors.Join(p.StreamIn(cellar), p.ChangeLevel(field)))
	p.run(1)
	equal(t, !p.world.Alive(early) && p.world.Alive(placeless), true)
	equal(t, !p.Loaded(arena) && !p.Loaded(cellar) && p.Loaded(field), true)
	equal(t, p.world.Gameplay.LevelChangedEvents()[0].Level, field)
	equal(t, p.all("Door")[1].hooks(), loaded+ends(gameplay.LevelChanged))
	equal(t, p.StreamIn(duel.CardTemplate) != nil && p.StreamOut(0) != nil, true)
}

func loadLevels(schema *desc.Schema, text string) (*ecs.Assets, error) {
	levels := gameplay.Levels(new(peer).config().Classes)
	return asset.Loader{Schema: schema, Sections: []asset.Section{levels}}.Load(fstest.MapFS{"a.yaml": {Data: []byte(text)}})
}

func TestABadLevelFileIsRefusedWithFileLineAndRemedy(t *testing.T) {
	for entry, want := range map[string]string{
		"{class: Dor}":                         "a.yaml:3:16: unknown class \"Dor\": did you mean Door",
		"{class: Spark}":                       "a.yaml:3:16: class Spark is local, but a level's actors are on every peer: set its Replicated",
		"{class: Knigt, defaults: {Health: }}": "did you mean Knight",
		"{clsas: Door}":                        "did you mean class",
		"{class: [Door]}":                      "a class",
		"{from: Knigt}":                        "did you mean Knight",
		"{at: [1, 2]}":                         "a.yaml:3:13",
		"{at: [1, 2, .inf]}":                   "give finite numbers",
		"{class: Door, defaults: {Score: }}":   "add it to fragments",
		"Door":                                 "a.yaml:3:8",
		"{}\n  AB: {}":                         "given twice",
	} {
		_, err := loadLevels(duel.Schema(), "levels:\n  A:\n    B: "+entry)
		if err == nil || !strings.HasPrefix(err.Error(), "a.yaml:") || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "\n") {
			t.Errorf("%s: got %v, want %q", entry, err, want)
		}
	}
	if _, err := loadLevels(core.Schema(), "levels: {A: {}}"); err == nil || !strings.Contains(err.Error(), "add it to the schema's imports") {
		t.Error(err)
	}
}

func TestPeersWithOtherLevelsHaveOtherAssets(t *testing.T) {
	a, errA := loadLevels(duel.Schema(), "levels: {A: {B: {class: Door}}}")
	b, errB := loadLevels(duel.Schema(), "levels: {A: {B: {class: Ghost}}}")
	check(t, errors.Join(errA, errB))
	equal(t, a.Hash() != b.Hash(), true)
}

func TestASaveFollowsARenamedLevelAndItsEntries(t *testing.T) {
	before, errBefore := loadLevels(duel.Schema(), "levels: {Arena: {Gate: {from: core.Spatial}, Rock: {}, was: {}}}")
	after, errAfter := loadLevels(duel.Schema(), "levels: {Pit: {was: Arena, Door: {was: Gate, from: Knight}, Rock: {}}}")
	check(t, errors.Join(errBefore, errAfter))
	old, w := duel.NewWorld(ecs.WithAssets(before)), duel.NewWorld(ecs.WithAssets(after))
	old.Core.Match().Level = ecs.TemplateNamed("duel.Arena")
	gate := old.Spawn(ecs.TemplateNamed("duel.ArenaGate"))
	check(t, w.Load(old.AppendSnapshot(nil)))
	equal(t, w.Core.Match().Level, ecs.TemplateNamed("duel.Pit"))
	equal(t, w.HasHealth(gate), true)
}
