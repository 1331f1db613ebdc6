package actor_test

import (
	"errors"
	"slices"
	"testing"
	"time"

	"github.com/ecsgen/ecsgen/generated/core"
	pd "github.com/ecsgen/ecsgen/generated/projectiledata"
	"github.com/ecsgen/ecsgen/projectile/actor"
	"github.com/ecsgen/ecsgen/projectile/actor/internal/hangar"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/gameplay"
	"github.com/ecsgen/ecsgen/sync/replicate"
	"github.com/ecsgen/ecsgen/sync/session"
	"github.com/ecsgen/ecsgen/sync/transport/simnet"
)

// A mirrored match is a host and its clients under state sync, with losses.
type mirrored struct {
	t        *testing.T
	net      *simnet.Network
	peers    []*peer
	sessions []*replicate.Session
}

func newMirrored(t *testing.T, c replicate.Config) (m *mirrored, host, guest *peer) {
	m = &mirrored{t: t, net: simnet.New(3, simnet.Link{Latency: 50 * time.Millisecond, Jitter: 20 * time.Millisecond, Loss: 0.2})}
	host, guest = newPeer(t), newPeer(t)
	c.MaxPlayers = 3
	m.seat(host, c)
	m.seat(guest, replicate.Config{})
	m.run(120)
	return m, host, guest
}

func (m *mirrored) seat(p *peer, c replicate.Config) {
	c.Input = session.Sample(func(ecs.Seat, uint64) hangar.Input { return hangar.Input{} })
	var s *replicate.Session
	var err error
	if len(m.peers) == 0 {
		s, err = replicate.Host(p.schedule, m.net.Host(), c)
	} else {
		s, err = replicate.Join(p.schedule, m.net.Dial(), c)
	}
	check(m.t, err)
	p.SetSession(s)
	m.peers, m.sessions = append(m.peers, p), append(m.sessions, s)
}

func (m *mirrored) run(frames int) {
	for range frames {
		m.net.Advance(frameTime)
		for i, p := range m.peers {
			check(m.t, errors.Join(m.sessions[i].Update(m.net.Now()), p.Update(frameTime)))
		}
	}
}

// A diary records the phases that it is told of.
type diary []core.Phase

func (d *diary) PhaseChanged(_ *gameplay.Actor, phase core.Phase) { *d = append(*d, phase) }

func TestUnderStateSyncAnActorBeginsWhenItsEntityHasCome(t *testing.T) {
	m, host, guest := newMirrored(t, replicate.Config{})
	for range 100 { // more than a datagram holds
		host.spawn("Shared", manual)
	}
	for range 120 {
		m.run(1)
		for a := range guest.Actors() {
			if a.Replicated() && a.Entity().IsZero() {
				t.Fatalf("actor %d plays without its entity", a.ID())
			}
		}
	}
	equal(t, guest.spawned, 100)
	equal(t, len(slices.Collect(guest.Players())), 2)
}

func TestUnderStateSyncAKillCamHasTheActorsThatBeganBeforeIt(t *testing.T) {
	m, host, _ := newMirrored(t, replicate.Config{})
	m.seat(newPeer(t), replicate.Config{KeepRecent: time.Second})
	flying := host.spawn("Shared", towards(vec{X: 50}))
	m.run(150)
	second := newPeer(t)
	cam, err := m.sessions[2].PlayRecent(second.world.World)
	check(t, err)
	second.SetSession(cam)
	for range 20 {
		m.run(1)
		check(t, errors.Join(cam.Update(m.net.Now()), second.Update(frameTime)))
	}
	own := second.Actor(flying.actor.ID())
	equal(t, own != nil && cam.NetworkID(own.Entity()) == m.sessions[0].NetworkID(flying.actor.Entity()), true)
}

func TestUnderStateSyncALateJoinerIsBoundAndHearsNoHistory(t *testing.T) {
	m, host, _ := newMirrored(t, replicate.Config{})
	flying, gone := host.spawn("Shared", towards(vec{X: 50})), host.spawn("Shared", manual)
	check(t, errors.Join(gone.actor.Destroy(), host.SetPhase(core.PhaseCountdown), host.SetPhase(core.PhasePlaying)))
	m.run(60)
	late, phases := newPeer(t), new(diary)
	late.Instance().Add(phases)
	m.seat(late, replicate.Config{})
	m.run(120)
	own := rigOf(late.Actor(flying.actor.ID()))
	equal(t, own.ID(), flying.ID())
	equal(t, own.actor.Transform().Position == late.place(own.Entity()).Position && own.actor.Transform().Position.X > 10, true)
	check(t, host.SetPhase(core.PhaseFinished))
	m.run(240)
	equal(t, own.heard(), "initialized died:Arrival")
	equal(t, slices.Equal(*phases, diary{core.PhaseFinished}), true)
	equal(t, late.spawned, 1)
}

func TestUnderStateSyncEventsThatOvertakeEachOtherAreAllTold(t *testing.T) {
	m, host, guest := newMirrored(t, replicate.Config{})
	var rigs []rig
	for i := range 60 {
		rigs = append(rigs, host.spawn("Shared", func(c *actor.Component) {
			c.Params.Mode, c.Params.Target = pd.ModeInterped, vec{X: 20 + float32(i/10)/2}
		}))
	}
	m.run(300)
	for _, r := range rigs {
		equal(t, rigOf(guest.Actor(r.actor.ID())).heard(), "initialized died:Arrival")
	}
}

func TestUnderStateSyncAnActorLastsWhileItsEntityIsOutOfView(t *testing.T) {
	var eye vec
	m, host, guest := newMirrored(t, replicate.Config{ViewRadius: 10, Viewpoints: func(dst []vec, _ ecs.Seat) []vec { return append(dst, eye) }})
	r := host.spawn("Shared")
	m.run(60)
	own := rigOf(guest.Actor(r.actor.ID()))
	eye.X = 100
	m.run(60)
	equal(t, own.actor.Playing() && own.actor.Entity().IsZero() && own.Entity().IsZero(), true)
	eye.X = 0
	m.run(60)
	equal(t, guest.ActorOf(own.actor.Entity()) == own.actor && actor.Of(guest.Game, own.Entity()) == own.Component, true)
	check(t, host.ChangeLevel(0))
	m.run(90)
	equal(t, !own.actor.Playing() && guest.projectiles() == 0 && guest.LocalPlayer() != nil, true)
}

func TestUnderStateSyncActorsGoOnThroughAReconnect(t *testing.T) {
	m, host, guest := newMirrored(t, replicate.Config{})
	r := host.spawn("Shared", towards(vec{X: 80}))
	m.run(60)
	own, player, token := rigOf(guest.Actor(r.actor.ID())), guest.LocalPlayer(), m.sessions[1].Token()
	m.peers, m.sessions = m.peers[:1], m.sessions[:1]
	m.run(60)
	m.seat(guest, replicate.Config{Config: session.Config{Token: token}})
	m.run(480)
	equal(t, own.heard(), "initialized initialized died:Arrival")
	equal(t, guest.LocalPlayer(), player)
}

func TestAReportThatWasForgottenHoldsUpNoLaterOne(t *testing.T) {
	m, host, _ := newMirrored(t, replicate.Config{})
	host.spawn("Shared", towards(vec{X: 1}))
	m.run(720)
	late := newPeer(t)
	m.seat(late, replicate.Config{})
	r := host.spawn("Shared", towards(vec{X: 20}))
	m.run(180)
	equal(t, rigOf(late.Actor(r.actor.ID())).heard(), "initialized died:Arrival")
}

func TestAnActorDrivesItsProjectileOnAStateSyncHost(t *testing.T) {
	m, host, guest := newMirrored(t, replicate.Config{})
	r := host.spawn("Shared", towards(vec{X: 500}), func(c *actor.Component) { c.Position = actor.ActorToEntity })
	m.run(60)
	own := rigOf(guest.Actor(r.actor.ID()))
	own.Position = actor.ActorToEntity
	host.drum(vec{Y: 20, Z: 1})
	r.actor.SetTransform(at(vec{Y: 9, Z: 1}))
	m.run(60)
	near(t, own.actor.Transform().Position, vec{Y: 9, Z: 1})
	r.actor.SetTransform(at(vec{Y: 30, Z: 1}))
	m.run(60)
	equal(t, own.heard(), "initialized hit:1 died:Spent")

	r = host.spawn("Shared", towards(vec{X: 500}), func(c *actor.Component) { c.Position = actor.ActorToEntity })
	m.run(10)
	e := r.Entity()
	r.Unbind()
	m.run(10)
	equal(t, host.place(e).Position.X > 1, true)
}

func TestAProjectileThatComesBackIntoViewIsRebound(t *testing.T) {
	var eye vec
	m, host, guest := newMirrored(t, replicate.Config{ViewRadius: 10, Viewpoints: func(dst []vec, _ ecs.Seat) []vec { return append(dst, eye) }})
	r := host.spawn("Shared")
	m.run(60)
	rebinds := 0
	rigOf(guest.Actor(r.actor.ID())).OnRebound = func(*actor.Component) { rebinds++ }
	for _, eye.X = range []float32{0, 100, 0} {
		m.run(60)
	}
	equal(t, rebinds, 1)
}

func TestUnderStateSyncActorsFollowTheHostsRestore(t *testing.T) {
	m, host, guest := newMirrored(t, replicate.Config{})
	kept, revived := host.spawn("Shared", manual), host.spawn("Shared", manual)
	m.run(60)
	own, saved := guest.Actor(kept.actor.ID()), host.world.AppendSnapshot(nil)
	undone := host.spawn("Shared", towards(vec{X: 1}))
	check(t, revived.actor.Destroy())
	m.run(120)
	heard := rigOf(guest.Actor(undone.actor.ID()))
	check(t, host.world.Restore(saved))
	m.run(60)
	equal(t, own.Playing() && guest.Actor(revived.actor.ID()).Playing() && !heard.actor.Playing(), true)
	r := host.spawn("Shared", towards(vec{X: 1}))
	m.run(120)
	equal(t, rigOf(guest.Actor(r.actor.ID())).heard(), "initialized died:Arrival")
}

func TestUnderStateSyncMoreActorsThanOneUpdateHoldsAllArrive(t *testing.T) {
	m, host, guest := newMirrored(t, replicate.Config{})
	for range 1000 {
		host.spawn("Shared", manual)
	}
	m.run(120)
	equal(t, guest.spawned, 1000)
}
