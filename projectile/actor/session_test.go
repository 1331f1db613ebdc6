package actor_test

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	pd "github.com/ecsgen/ecsgen/generated/projectiledata"
	"github.com/ecsgen/ecsgen/projectile/actor"
	"github.com/ecsgen/ecsgen/projectile/actor/bindingdata"
	"github.com/ecsgen/ecsgen/projectile/actor/internal/hangar"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/gameplay"
	"github.com/ecsgen/ecsgen/sync/lockstep"
	"github.com/ecsgen/ecsgen/sync/session"
	"github.com/ecsgen/ecsgen/sync/transport/simnet"
)

type member struct {
	*peer
	session *lockstep.Session
	link    *simnet.Client
	holds   func(tick uint64) bool
	// after runs at the end of each of its frames.
	after func()
}

// of returns this peer's side of a replicated rig.
func (p *member) of(r rig) rig { return rigOf(p.Actor(r.actor.ID())) }

// A table is a host and its clients on a bad network. It fails on a desync.
type table struct {
	t           *testing.T
	net         *simnet.Network
	present     []*member
	host, guest *member
}

var modes = map[string]lockstep.Config{"lockstep": {InputDelay: 12}, "rollback": {Rollback: 20}}

func newTable(t *testing.T, c lockstep.Config, host *peer) *table {
	m := &table{t: t, net: simnet.New(2, simnet.Link{Latency: 75 * time.Millisecond, Jitter: 20 * time.Millisecond, Loss: 0.05})}
	c.Players, c.MaxPlayers, c.StallLimit = 2, 3, time.Second
	m.host = m.seat(host, c)
	m.guest = m.seat(newPeer(t), lockstep.Config{})
	m.run(120)
	return m
}

func inBothModes(t *testing.T, test func(*testing.T, *table)) {
	for name, c := range modes {
		t.Run(name, func(t *testing.T) { test(t, newTable(t, c, newPeer(t))) })
	}
}

// seat makes the host, and after that clients.
func (m *table) seat(p *peer, c lockstep.Config) *member {
	one := &member{peer: p, holds: func(uint64) bool { return false }, after: func() {}}
	c.Input = session.Sample(func(_ ecs.Seat, tick uint64) hangar.Input { return hangar.Input{Hold: one.holds(tick)} })
	c.DesyncDir = m.t.TempDir()
	var err error
	if m.host == nil {
		one.session, err = lockstep.Host(p.schedule, m.net.Host(), c)
	} else {
		one.link = m.net.Dial()
		one.session, err = lockstep.Join(p.schedule, one.link, c)
	}
	check(m.t, err)
	p.SetSession(one.session)
	m.present = append(m.present, one)
	return one
}

func (m *table) run(frames int) {
	for range frames {
		m.net.Advance(frameTime)
		for _, p := range m.present {
			check(m.t, errors.Join(p.session.Update(m.net.Now()), p.Update(frameTime)))
			for e := range p.session.Events() {
				if e.Kind == session.Desynced {
					m.t.Fatal(e)
				}
			}
			p.after()
		}
	}
}

// bound checks that every peer's owner is at the same projectile as the host's.
func (m *table) bound(r rig) {
	m.t.Helper()
	for _, p := range m.present {
		own := p.of(r)
		if own.Entity().IsZero() || own.Entity() != r.Entity() || own.ID() != r.ID() || actor.Of(p.Game, r.Entity()) != own.Component {
			m.t.Fatalf("bound to %v as %d, and the host to %v as %d", own.Entity(), own.ID(), r.Entity(), r.ID())
		}
		equal(m.t, own.actor.Transform().Position, p.place(own.Entity()).Position)
	}
}

func TestOnlyTheAuthoritySpawnsAndOnlyForAReplicatedOwner(t *testing.T) {
	inBothModes(t, func(t *testing.T, m *table) {
		local, shared := m.host.spawn("Local"), m.host.spawn("Shared")
		m.guest.spawn("Local")
		m.run(60)
		m.bound(shared)
		for _, p := range m.present {
			equal(t, p.projectiles() == 1 && p.warnings.Len() == 0, true)
		}
		equal(t, strings.Contains(local.Initialize().Error(), "make class Local Replicated"), true)
		equal(t, m.guest.spawn("Local", manual).Initialize(), gameplay.ErrNotAuthority)
	})
}

func TestTheSpawnCommandWaitsForTheTickAndCarriesEveryParameterAndChange(t *testing.T) {
	inBothModes(t, func(t *testing.T, m *table) {
		r := m.host.spawn("Shared", manual, towards(vec{X: 500}))
		m.host.after = func() {
			if r.actor.Playing() && !r.Initialized() {
				template, err := r.Template()
				check(t, err)
				hangar.PayloadKey.Set(template, hangar.Payload{Charge: 4})
				r.Params.Multipliers.Interped.Damage, r.Params.Instigator = 5, r.actor.Entity()
				before := m.host.world.Checksum()
				check(t, r.InitializeFrom(template))
				equal(t, r.Entity().IsZero() && m.host.world.Checksum() == before, true)
			}
		}
		m.run(60) // the guest's class is in mode Static, and not manual
		m.bound(r)
		shot, _ := m.guest.world.Projectile.Shot(r.Entity())
		charge, _ := m.guest.world.PayloadCharge(r.Entity())
		equal(t, shot.Mode == pd.ModeInterped && shot.Damage == 5 && shot.Instigator == r.actor.Entity() && charge == 4, true)
		equal(t, m.guest.of(r).heard(), "initialized")
	})
}

func TestAnOrderRunsOnceInItsTurnAndOnlyFromTheHost(t *testing.T) {
	p := newPeer(t)
	spawn := bindingdata.Order{Number: 1, Key: bindingdata.Key{ID: 1}, Template: pd.StaticTemplate}
	step := func(sender ecs.Seat, orders ...bindingdata.Order) {
		var frame ecs.Frame
		for _, o := range orders {
			ecs.AddCommand(&frame, sender, o)
		}
		check(t, p.schedule.StepFrame(&frame))
	}
	step(1, spawn)
	equal(t, p.projectiles(), 0)
	step(ecs.Host, spawn, spawn)
	step(ecs.Host, spawn)
	equal(t, p.projectiles(), 1)
	e := p.world.Spawn(pd.StaticTemplate)
	order := func(number uint64, verb bindingdata.Verb, id uint64) bindingdata.Order {
		return bindingdata.Order{Number: number, Verb: verb, Key: bindingdata.Key{ID: id}, Template: pd.StaticTemplate, Projectile: e}
	}
	step(ecs.Host, order(2, bindingdata.VerbSpawn, 2), order(3, bindingdata.VerbDespawn, 2), order(4, bindingdata.VerbBind, 4), order(5, bindingdata.VerbUnbind, 4))
	equal(t, p.projectiles() == 2 && p.world.Alive(e) && !p.world.Binding.HasBinding(e), true)
}

func TestEndingPlayInASessionSendsADespawnAndUnbinds(t *testing.T) {
	inBothModes(t, func(t *testing.T, m *table) {
		r := m.host.spawn("Shared")
		m.run(60)
		theirs := m.guest.of(r)
		check(t, r.actor.Destroy())
		for r.actor.Playing() {
			m.run(1)
		}
		equal(t, !r.Initialized() && m.host.projectiles() == 1, true)
		m.run(60)
		equal(t, !theirs.Initialized() && m.host.projectiles()+m.guest.projectiles() == 0, true)
	})
}

func TestTheAuthorityPoolsOnEveryPeerAndAClientOnlyFollows(t *testing.T) {
	inBothModes(t, func(t *testing.T, m *table) {
		first, second := m.host.spawn("Shared", towards(vec{X: 500})), m.host.spawn("Shared", manual)
		m.run(60)
		e, trail := first.Entity(), m.guest.spawn("Local", manual)
		first.Unbind()
		check(t, errors.Join(second.Bind(e), trail.Bind(e)))
		m.run(60)
		equal(t, trail.actor.Transform().Position, m.guest.place(e).Position)
		check(t, trail.actor.Destroy())
		m.run(60)
		m.bound(second)
		equal(t, second.Entity() == e && first.Entity().IsZero() && m.guest.of(first).Entity().IsZero(), true)
	})
}

func TestASessionIsNeverWrittenToAndWhileItFastForwardsTheEntityRules(t *testing.T) {
	m := newTable(t, modes["lockstep"], newPeer(t))
	r := m.host.spawn("Shared", towards(vec{X: 500}))
	m.run(60)
	own, far := m.guest.of(r), at(vec{Y: 99})
	own.Position = actor.ActorToEntity
	own.actor.SetTransform(far)
	m.run(30)
	equal(t, own.actor.Transform() == far && !m.guest.world.Projectile.HasHeld(own.Entity()), true)

	m.present = m.present[:1]
	m.run(300)
	m.present = append(m.present, m.guest)
	ruled := 0
	m.guest.after = func() {
		if m.guest.session.FastForwarding() {
			ruled++
			equal(t, own.actor.Transform().Position, m.guest.place(own.Entity()).Position)
		}
	}
	m.run(120)
	equal(t, ruled > 0, true)
}

// The guest lets go just before each trap springs, and the host predicts that it holds on.
func TestABoundProjectileSurvivesRollbackAndItsEventsAreToldOnce(t *testing.T) {
	host := newPeer(t)
	host.world.Spawn(hangar.TrapTemplate)
	m := newTable(t, modes["rollback"], host)
	r := m.host.spawn("Shared", towards(vec{X: 500}))
	m.run(60)
	predictedDeaths, rebinds := 0, 0
	r.OnRebound = func(c *actor.Component) {
		rebinds++
		equal(t, c.Entity().IsZero(), false)
	}
	m.host.after = func() {
		if r.Entity().IsZero() {
			predictedDeaths++
		}
	}
	m.guest.holds = func(tick uint64) bool { return tick%15 < 4 }
	m.run(300)
	m.guest.holds = func(uint64) bool { return false }
	m.run(60)
	if m.bound(r); predictedDeaths < 20 || rebinds < 20 || r.heard() != "initialized" {
		t.Fatalf("after %d frames with a predicted death and %d rebinds it heard %s", predictedDeaths, rebinds, r.heard())
	}
	m.guest.holds = func(uint64) bool { return true }
	m.run(90)
	for _, p := range m.present {
		equal(t, p.of(r).heard(), "initialized hit:1 died:Spent")
	}
}

func TestABoundProjectileSurvivesALateJoin(t *testing.T) {
	inBothModes(t, func(t *testing.T, m *table) {
		r := m.host.spawn("Shared", towards(vec{X: 50}))
		m.run(60)
		late := m.seat(newPeer(t), lockstep.Config{})
		m.run(120)
		m.bound(r)
		m.run(300)
		equal(t, late.of(r).heard(), "initialized died:Arrival")
	})
}

func TestALateJoinerHearsNoOldDeath(t *testing.T) {
	inBothModes(t, func(t *testing.T, m *table) {
		r := m.host.spawn("Shared", towards(vec{X: 1}))
		m.run(120)
		fresh, practised := newPeer(t), newPeer(t)
		practised.run(5)
		for _, p := range []*peer{fresh, practised} {
			late := m.seat(p, lockstep.Config{})
			m.run(120)
			equal(t, late.of(r).heard(), "")
			check(t, late.session.Close())
			m.present = m.present[:2]
			m.run(60)
		}
		equal(t, r.heard(), "initialized died:Arrival")
	})
}

func TestABoundProjectileSurvivesAReconnect(t *testing.T) {
	inBothModes(t, func(t *testing.T, m *table) {
		lasting, brief := m.host.spawn("Shared", towards(vec{X: 500})), m.host.spawn("Shared", manual, towards(vec{X: 1}))
		m.run(60)
		own := m.guest.of(lasting)
		own.Scale = actor.EntityToActor
		m.guest.link.Vanish()
		m.present = slices.Delete(m.present, 1, 2)
		check(t, brief.Initialize())
		m.run(180)
		back := m.seat(m.guest.peer, lockstep.Config{Config: session.Config{Token: m.guest.session.Token()}})
		m.run(120)
		m.bound(lasting)
		equal(t, back.of(lasting).Component == own.Component && own.Scale == actor.EntityToActor, true)
		equal(t, own.heard(), "initialized initialized")
		equal(t, back.of(brief).heard(), "initialized died:Arrival")
	})
}

// The authority destroys an owner when it hears of the death, so a slow peer learns of both at once.
func TestAnOwnerHearsItsLastEventsBeforeItEnds(t *testing.T) {
	inBothModes(t, func(t *testing.T, m *table) {
		r := m.host.spawn("Shared", towards(vec{X: 12}))
		m.run(60)
		own := m.guest.of(r)
		for range 120 { // the guest's session goes on, but it draws no frame
			m.net.Advance(frameTime)
			check(t, errors.Join(m.host.session.Update(m.net.Now()), m.host.Update(frameTime), m.guest.session.Update(m.net.Now())))
			if strings.Contains(r.heard(), "died") {
				check(t, r.actor.Destroy())
			}
		}
		m.run(1)
		equal(t, own.actor.Playing(), false)
		equal(t, own.heard(), "initialized died:Arrival")
	})
}
