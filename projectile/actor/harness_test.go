package actor_test

import (
	"bytes"
	"fmt"
	"log/slog"
	"strings"
	"testing"
	"time"

	"github.com/ecsgen/ecsgen/generated/core"
	pd "github.com/ecsgen/ecsgen/generated/projectiledata"
	"github.com/ecsgen/ecsgen/projectile/actor"
	"github.com/ecsgen/ecsgen/projectile/actor/internal/hangar"
	"github.com/ecsgen/ecsgen/runtime/detmath"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/gameplay"
)

const frameTime = time.Second / 60

type vec = detmath.Vec3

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

func near(t testing.TB, got, want vec) {
	t.Helper()
	if !(got.Distance(want) < 1e-3) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func at(position vec) core.Transform {
	t := core.DefaultTransform()
	t.Position = position
	return t
}

// An ear records what its actor hears.
type ear struct{ heard []string }

func (e *ear) ProjectileHit(_ *gameplay.Actor, _ *actor.Component, hit pd.Hit) {
	e.heard = append(e.heard, fmt.Sprint("hit:", hit.Damage))
}

func (e *ear) ProjectileDied(_ *gameplay.Actor, _ *actor.Component, died pd.Died) {
	e.heard = append(e.heard, "died:"+died.Reason.String())
}

// A rig is an actor with an ear and a component.
type rig struct {
	*actor.Component
	actor *gameplay.Actor
	ear   *ear
}

func rigOf(a *gameplay.Actor) rig {
	c, _ := gameplay.Find[*actor.Component](a)
	e, _ := gameplay.Find[*ear](a)
	return rig{c, a, e}
}

func (r rig) heard() string { return strings.Join(r.ear.heard, " ") }

type peer struct {
	*gameplay.Game
	t        testing.TB
	world    *hangar.World
	schedule *ecs.Schedule
	frame    ecs.Frame
	warnings bytes.Buffer
	// spawned counts the rigs that it has made.
	spawned int
}

func (p *peer) parts() []gameplay.Component {
	p.spawned++
	c, e := actor.New(hangar.MissileTemplate), new(ear)
	c.OnInitialized = func(*actor.Component) { e.heard = append(e.heard, "initialized") }
	return []gameplay.Component{e, c}
}

func newPeer(t testing.TB, options ...ecs.Option) *peer {
	p := &peer{t: t, world: hangar.NewWorld(options...)}
	p.schedule = hangar.NewSchedule(p.world, hangar.Rules{})
	var err error
	p.Game, err = gameplay.New(p.world.World, gameplay.Config{
		Classes: gameplay.Classes{"Local": {Components: p.parts}, "Shared": {Components: p.parts, Replicated: true}},
		Logger:  slog.New(slog.NewTextHandler(&p.warnings, nil)),
	})
	check(t, err)
	return p
}

func (p *peer) run(frames int) {
	for range frames {
		p.frame.Reset()
		p.Fill(&p.frame)
		check(p.t, p.schedule.StepFrame(&p.frame))
		check(p.t, p.Update(frameTime))
	}
}

func (p *peer) spawn(class string, setups ...func(*actor.Component)) rig {
	p.t.Helper()
	a, err := p.SpawnDeferred(class, at(vec{Z: 1}))
	check(p.t, err)
	r := rigOf(a)
	for _, setup := range setups {
		setup(r.Component)
	}
	check(p.t, a.Finish())
	return r
}

func manual(c *actor.Component) { c.Manual = true }

// towards has the projectile travel in a line at 10 m/s.
func towards(target vec) func(*actor.Component) {
	return func(c *actor.Component) { c.Params.Mode, c.Params.Target = pd.ModeInterped, target }
}

func (p *peer) place(e ecs.Entity) core.Transform {
	t, _ := p.world.Core.Transform(e)
	return t
}

func (p *peer) drum(position vec) ecs.Entity {
	e := p.world.Spawn(hangar.DrumTemplate)
	p.world.Core.SetTransformPosition(e, position)
	return e
}

func (p *peer) projectiles() (n int) {
	for e := range p.world.Entities(nil) {
		if p.world.Projectile.HasShot(e) {
			n++
		}
	}
	return n
}
