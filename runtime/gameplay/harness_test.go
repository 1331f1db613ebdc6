package gameplay_test

import (
	"bytes"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/ecsgen/ecsgen/generated/core"
	"github.com/ecsgen/ecsgen/runtime/asset"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/gameplay"
	"github.com/ecsgen/ecsgen/runtime/gameplay/internal/duel"
)

const frameTime = time.Second / 60

var (
	arena, cellar, field = ecs.TemplateNamed("duel.Arena"), ecs.TemplateNamed("duel.Cellar"), ecs.TemplateNamed("duel.Field")
	origin               = core.DefaultTransform()
	stageNames           = strings.Fields("loaded duplicated spawned created construct pre init post destroy finish")
)

// The hooks that follow each way in.
const (
	begins  = "pre init post begin"
	spawned = "spawned created construct " + begins
	loaded  = "loaded " + begins
)

func ends(reason gameplay.Reason) string { return fmt.Sprintf(" end:%v destroy finish", reason) }

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T comparable](t testing.TB, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

// A probe records the hooks of its actor.
type probe struct {
	peer       *peer
	actor      *gameplay.Actor
	life, news []string
	ticks      int
	value      int
}

func (p *probe) note(list *[]string, a *gameplay.Actor, hook string) {
	if p.actor == nil {
		p.actor, p.peer.probes = a, append(p.peer.probes, p)
	}
	*list = append(*list, hook)
	p.peer.log = append(p.peer.log, a.Class()+" "+hook)
	if f := p.peer.on[a.Class()+" "+hook]; f != nil {
		f(a)
	}
}

func (p *probe) Stage(a *gameplay.Actor, s gameplay.Stage) { p.note(&p.life, a, stageNames[s]) }
func (p *probe) BeginPlay(a *gameplay.Actor)               { p.note(&p.life, a, "begin") }
func (p *probe) EndPlay(a *gameplay.Actor, r gameplay.Reason) {
	p.note(&p.life, a, "end:"+r.String())
}

func (p *probe) Tick(a *gameplay.Actor, _ time.Duration) {
	if p.ticks++; p.peer.onTick != nil {
		p.peer.onTick(a)
	}
}
func (p *probe) PhaseChanged(a *gameplay.Actor, phase core.Phase) { p.note(&p.news, a, phase.String()) }
func (p *probe) PlayerJoined(a *gameplay.Actor, who *gameplay.Player) {
	if p.note(&p.news, a, "joined:"+nameOf(who)); a.Class() == "Mode" {
		pawn, err := a.Game().Spawn("Knight", origin)
		check(p.peer.t, err)
		check(p.peer.t, who.Possess(pawn))
	}
}

func (p *probe) PlayerLeft(a *gameplay.Actor, who *gameplay.Player) {
	if p.note(&p.news, a, "left:"+nameOf(who)); a.Class() == "Mode" && who.Pawn() != nil {
		if err := who.Pawn().Destroy(); !errors.Is(err, gameplay.ErrClosed) {
			check(p.peer.t, err)
		}
	}
}
func (p *probe) Possessed(a *gameplay.Actor, who *gameplay.Player) {
	p.note(&p.news, a, "possessed:"+nameOf(who))
}

func (p *probe) Unpossessed(a *gameplay.Actor, who *gameplay.Player) {
	p.note(&p.news, a, "unpossessed:"+nameOf(who))
}

func (p *probe) hooks() string { return strings.Join(p.life, " ") }

// heard returns the news that contain a word.
func (p *probe) heard(word string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(p.news), func(s string) bool { return !strings.Contains(s, word) }), " ")
}

func nameOf(p *gameplay.Player) string {
	if seat, ok := p.Seat(); ok {
		return fmt.Sprint(uint8(seat))
	}
	return "bot"
}

func probeOf(a *gameplay.Actor) *probe {
	p, _ := gameplay.Find[*probe](a)
	return p
}

// A peer is a game in which every class has a probe.
type peer struct {
	*gameplay.Game
	t        testing.TB
	world    *duel.World
	schedule *ecs.Schedule
	frame    ecs.Frame
	input    duel.Input
	probes   []*probe
	log      []string
	warnings bytes.Buffer
	on       map[string]func(*gameplay.Actor)
	onTick   func(*gameplay.Actor)
}

func (p *peer) config() gameplay.Config {
	classes := gameplay.Classes{
		"Knight": {Replicated: true, Template: "Knight"},
		"Player": {Replicated: true, Template: "duel.Card"},
		"State":  {Replicated: true, Template: "Card"},
		"Door":   {Replicated: true},
		"Ghost":  {Replicated: true},
		"Flare":  {Replicated: true, Lifespan: 10 * frameTime},
	}
	for _, name := range strings.Fields("Instance Mode Human Bot HUD Camera Spark") {
		classes[name] = gameplay.Class{}
	}
	for name, class := range classes {
		class.Components = func() []gameplay.Component { return []gameplay.Component{&probe{peer: p}} }
		classes[name] = class
	}
	return gameplay.Config{
		Classes: classes, Level: arena, Instance: "Instance", Mode: "Mode", GameState: "State", PlayerState: "Player",
		Controller: "Human", AIController: "Bot", HUD: "HUD", Camera: "Camera", Logger: slog.New(slog.NewTextHandler(&p.warnings, nil)),
	}
}

func newPeer(t testing.TB) *peer {
	p := &peer{t: t, on: map[string]func(*gameplay.Actor){}}
	c := p.config()
	assets, err := asset.Loader{Schema: duel.Schema(), Sections: []asset.Section{gameplay.Levels(c.Classes)}}.Load(os.DirFS("internal/duel"), "levels.yaml")
	check(t, err)
	p.world = duel.NewWorld(ecs.WithAssets(assets))
	p.schedule = duel.NewSchedule(p.world, duel.Rules{})
	p.Game, err = gameplay.New(p.world.World, c)
	check(t, err)
	return p
}

// started returns an offline game whose human has a pawn.
func started(t testing.TB) *peer {
	p := newPeer(t)
	p.run(5)
	return p
}

func (p *peer) step() {
	p.frame.Reset()
	ecs.SetInput(&p.frame, 0, p.input)
	p.Fill(&p.frame)
	check(p.t, p.schedule.StepFrame(&p.frame))
}

func (p *peer) run(frames int) {
	for range frames {
		p.step()
		check(p.t, p.Update(frameTime))
	}
}

func (p *peer) spawn(class string) *gameplay.Actor {
	p.t.Helper()
	a, err := p.Spawn(class, origin)
	check(p.t, err)
	return a
}

// all returns the probes of all the actors of a class that there have been.
func (p *peer) all(class string) []*probe {
	return slices.DeleteFunc(slices.Clone(p.probes), func(p *probe) bool { return p.actor.Class() != class })
}

func (p *peer) only(class string) *probe {
	p.t.Helper()
	all := p.all(class)
	if len(all) != 1 {
		p.t.Fatalf("there have been %d actors of class %s", len(all), class)
	}
	return all[0]
}

// cast describes the replicated actors in play, in a way that all peers should share.
func (p *peer) cast() string {
	var cast []string
	for a := range p.Actors() {
		if a.Replicated() {
			line := fmt.Sprint(a.ID(), a.Class(), a.Entity())
			if who := a.Player(); who != nil {
				line += " of " + nameOf(who)
			}
			cast = append(cast, line)
		}
	}
	slices.Sort(cast)
	return strings.Join(cast, "\n")
}
