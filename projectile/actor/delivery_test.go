package actor_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/ecsgen/ecsgen/generated/core"
	pd "github.com/ecsgen/ecsgen/generated/projectiledata"
	"github.com/ecsgen/ecsgen/projectile/actor"
	"github.com/ecsgen/ecsgen/projectile/actor/internal/hangar"
	"github.com/ecsgen/ecsgen/runtime/alloctest"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/gameplay"
	"github.com/ecsgen/ecsgen/sync/replicate"
	"github.com/ecsgen/ecsgen/sync/session"
	"github.com/ecsgen/ecsgen/sync/transport"
	"github.com/ecsgen/ecsgen/sync/transport/simnet"
)

// A viewer is a peer that writes down every hook of every actor, by ID.
type viewer struct {
	*gameplay.Game
	world    *hangar.World
	schedule *ecs.Schedule
	session  session.Session
	link     *simnet.Client
	stories  map[uint64]string
	// wire is all that it has received reliably.
	wire []byte
}

func (v *viewer) note(a *gameplay.Actor, word string) { v.stories[a.ID()] += word + " " }

func (v *viewer) BeginPlay(a *gameplay.Actor)                  { v.note(a, "begin") }
func (v *viewer) EndPlay(a *gameplay.Actor, r gameplay.Reason) { v.note(a, r.String()) }
func (v *viewer) ProjectileSpawned(a *gameplay.Actor, _ *actor.Component, _ pd.Spawned) {
	v.note(a, "spawned")
}
func (v *viewer) ProjectileHit(a *gameplay.Actor, _ *actor.Component, _ pd.Hit) { v.note(a, "hit") }
func (v *viewer) ProjectileDied(a *gameplay.Actor, _ *actor.Component, _ pd.Died) {
	v.note(a, "died")
	_ = a.Destroy()
}

// A tap copies what a viewer receives.
type tap struct {
	*simnet.Client
	v *viewer
}

func (t tap) Poll() (transport.Event, bool) {
	e, ok := t.Client.Poll()
	if t.v.wire != nil && e.Delivery == transport.Reliable {
		t.v.wire = append(t.v.wire, e.Payload...)
	}
	return e, ok
}

func newViewer(t *testing.T) *viewer {
	v := &viewer{world: hangar.NewWorld(), stories: map[uint64]string{}, wire: []byte{}}
	v.schedule = hangar.NewSchedule(v.world, hangar.Rules{})
	missile := func() []gameplay.Component { return []gameplay.Component{actor.New(hangar.MissileTemplate), v} }
	plain := func() []gameplay.Component { return []gameplay.Component{v} }
	var err error
	v.Game, err = gameplay.New(v.world.World, gameplay.Config{Classes: gameplay.Classes{
		"Missile": {Replicated: true, Components: missile},
		"Flash":   {Replicated: true, Components: plain, Lifespan: time.Millisecond},
		"Secret":  {Replicated: true, Components: plain},
		"Statue":  {Replicated: true, Components: plain},
	}})
	check(t, err)
	return v
}

// An arena is a state-sync match whose clients see 30 m from the origin.
type arena struct {
	t       *testing.T
	net     *simnet.Network
	config  replicate.Config
	host    *viewer
	viewers []*viewer
}

func newArena(t *testing.T, link simnet.Link, c replicate.Config) *arena {
	c.MaxPlayers, c.ViewRadius = 4, 30
	c.Viewpoints = func(dst []vec, _ ecs.Seat) []vec { return append(dst, vec{}) }
	c.Input = session.Sample(func(ecs.Seat, uint64) hangar.Input { return hangar.Input{} })
	m := &arena{t: t, net: simnet.New(1, link), config: c, host: newViewer(t)}
	var err error
	m.host.session, err = replicate.Host(m.host.schedule, m.net.Host(), c)
	check(t, err)
	m.host.SetSession(m.host.session)
	m.viewers = []*viewer{m.host}
	return m
}

func (m *arena) join(v *viewer) *viewer {
	c := m.config
	if v.session != nil {
		c.Token = v.session.Token()
	}
	var err error
	v.link = m.net.Dial()
	v.session, err = replicate.Join(v.schedule, tap{v.link, v}, c)
	check(m.t, err)
	v.SetSession(v.session)
	m.viewers = append(m.viewers, v)
	return v
}

func (m *arena) run(frames int) {
	for range frames {
		m.net.Advance(frameTime)
		for _, v := range m.viewers {
			check(m.t, errors.Join(v.session.Update(m.net.Now()), v.Update(frameTime)))
		}
	}
}

func (m *arena) spawn(class string, from, to vec) uint64 {
	a, err := m.host.SpawnDeferred(class, at(from))
	check(m.t, err)
	if c, ok := gameplay.Find[*actor.Component](a); ok {
		towards(to)(c)
	}
	check(m.t, a.Finish())
	return a.ID()
}

func (m *arena) drum(position vec) {
	e := m.host.world.Spawn(hangar.DrumTemplate)
	m.host.world.Core.SetTransformPosition(e, position)
}

// knows reports whether the viewer's world or wire has these bytes.
func (v *viewer) knows(secret []byte) bool {
	return bytes.Contains(v.wire, secret) || bytes.Contains(v.world.AppendSnapshot(nil), secret)
}

func bitsOf(x float32) []byte { return binary.LittleEndian.AppendUint32(nil, math.Float32bits(x)) }

func TestTheGamesRulesHideActorsAndEvents(t *testing.T) {
	for name, rule := range map[string]func(ecs.Seat, vec) bool{"entities": nil, "places too": func(_ ecs.Seat, p vec) bool { return p.Y < 5 }} {
		t.Run(name, func(t *testing.T) {
			var m *arena
			m = newArena(t, simnet.Link{}, replicate.Config{VisiblePlace: rule, Visible: func(_ ecs.Seat, e ecs.Entity) bool {
				position, _ := m.host.world.Core.TransformPosition(e)
				return position.Y < 5
			}})
			v := m.join(newViewer(t))
			m.run(60)
			var seen []uint64
			for _, y := range []float32{0, 12.345, 0, 12.345, 0, 12.345} {
				m.drum(vec{X: 5, Y: y})
				missile, flash := m.spawn("Missile", vec{Y: y}, vec{X: 9, Y: y}), m.spawn("Flash", vec{Y: y}, vec{})
				if m.run(61); y == 0 {
					seen = append(seen, missile, flash)
				}
			}
			for _, id := range seen {
				equal(t, v.stories[id], m.host.stories[id])
			}
			equal(t, len(v.stories) == len(seen) && !v.knows(bitsOf(12.345)), true)
		})
	}
}

func TestABriefActorIsHiddenWithItsParent(t *testing.T) {
	var hidden ecs.Entity
	m := newArena(t, simnet.Link{}, replicate.Config{Visible: func(_ ecs.Seat, e ecs.Entity) bool { return e != hidden }})
	v := m.join(newViewer(t))
	shown, hidden := m.host.world.Spawn(hangar.DrumTemplate), m.host.world.Spawn(hangar.DrumTemplate)
	m.run(60)
	for range 3 { // once on each tick between two updates
		for parent, story := range map[ecs.Entity]string{shown: "begin Expired ", hidden: ""} {
			a, err := m.host.SpawnDeferred("Flash", at(vec{}))
			check(t, err)
			core.ParentKey.Set(a.Template(), core.Parent{Entity: parent})
			core.LocalTransformKey.Set(a.Template(), core.DefaultLocalTransform())
			check(t, a.Finish())
			m.run(30)
			equal(t, v.stories[a.ID()], story)
		}
		m.run(1)
	}
}

func TestAClientHearsTheLastEventsOfAMatch(t *testing.T) {
	m := newArena(t, simnet.Link{Latency: 50 * time.Millisecond, Loss: 0.2}, replicate.Config{})
	v := m.join(newViewer(t))
	m.run(120)
	id := m.spawn("Missile", vec{}, vec{X: 2})
	for !strings.Contains(m.host.stories[id], "died") {
		m.run(1)
	}
	check(t, m.host.session.End())
	for m.viewers = m.viewers[1:]; v.session.State() != session.Ended; m.run(1) {
		check(t, m.host.session.Update(m.net.Now()))
	}
	equal(t, v.stories[id], "begin spawned died Destroyed ")
}

func TestSteadyUpdatesWithActorsAllocateNothing(t *testing.T) {
	m := newArena(t, simnet.Link{}, replicate.Config{})
	m.join(newViewer(t)).wire = nil
	m.run(30)
	m.spawn("Missile", vec{}, vec{X: 500})
	m.spawn("Secret", vec{}, vec{})
	m.run(600)
	equal(t, alloctest.Steady(func() { m.run(3) }), 0)
}
