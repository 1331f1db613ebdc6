package gameplay_test

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/ecsgen/ecsgen/generated/core"
	"github.com/ecsgen/ecsgen/generated/syncdata"
	"github.com/ecsgen/ecsgen/runtime/alloctest"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/gameplay"
	"github.com/ecsgen/ecsgen/runtime/gameplay/internal/duel"
	"github.com/ecsgen/ecsgen/sync/lockstep"
	"github.com/ecsgen/ecsgen/sync/session"
	"github.com/ecsgen/ecsgen/sync/transport"
	"github.com/ecsgen/ecsgen/sync/transport/simnet"
)

// A match is a host and its clients on a bad network.
type match struct {
	t           *testing.T
	net         *simnet.Network
	members     []*member
	host, guest *member
}

type member struct {
	*peer
	session *lockstep.Session
	link    transport.Transport
	sums    map[uint64]uint64
	script  func(tick uint64) duel.Input
}

func inBothModes(t *testing.T, test func(*testing.T, *match)) {
	for name, c := range map[string]lockstep.Config{"lockstep": {InputDelay: 12}, "rollback": {Rollback: 20}} {
		t.Run(name, func(t *testing.T) { play(t, c, test) })
	}
}

func play(t *testing.T, c lockstep.Config, test func(*testing.T, *match)) {
	m := &match{t: t, net: simnet.New(1, simnet.Link{Latency: 75 * time.Millisecond, Jitter: 20 * time.Millisecond, Loss: 0.05})}
	c.Players, c.MaxPlayers, c.Spectators, c.StallLimit = 2, 4, 1, time.Second
	m.host = m.connect(newPeer(t), lockstep.Host, m.net.Host(), c)
	m.guest = m.join(newPeer(t), lockstep.Config{})
	m.run(180)
	test(t, m)
	m.run(120)
	for _, p := range m.members {
		equal(t, p.cast(), m.host.cast())
		equal(t, p.Match(), m.host.Match())
		equal(t, p.warnings.String(), "")
		for tick, sum := range p.sums {
			if want, ok := m.host.sums[tick]; ok && sum != want {
				t.Fatalf("the checksums of tick %d differ", tick)
			}
		}
	}
}

func (m *match) connect(p *peer, install func(*ecs.Schedule, transport.Transport, lockstep.Config) (*lockstep.Session, error), link transport.Transport, c lockstep.Config) *member {
	one := &member{peer: p, link: link, sums: map[uint64]uint64{}, script: func(uint64) duel.Input { return p.input }}
	c.Input = session.Sample(func(_ ecs.Seat, tick uint64) duel.Input { return one.script(tick) })
	c.OnConfirm = func(tick uint64, _ *ecs.Frame, after *ecs.World) { one.sums[tick] = after.Checksum() }
	c.DesyncDir = m.t.TempDir()
	var err error
	one.session, err = install(p.schedule, link, c)
	check(m.t, err)
	p.SetSession(one.session)
	m.members = append(m.members, one)
	return one
}

func (m *match) join(p *peer, c lockstep.Config) *member {
	return m.connect(p, lockstep.Join, m.net.Dial(), c)
}

func (m *match) forget(p *member) {
	m.members = slices.DeleteFunc(m.members, func(other *member) bool { return other == p })
}

func (m *match) run(frames int) {
	for range frames {
		m.net.Advance(frameTime)
		for _, p := range m.members {
			check(m.t, p.session.Update(m.net.Now()))
			check(m.t, p.Update(frameTime))
		}
	}
}

func TestTheModeAndEveryDecisionAreTheAuthoritys(t *testing.T) {
	inBothModes(t, func(t *testing.T, m *match) {
		g := m.guest
		equal(t, m.host.Mode() != nil && g.Mode() == nil && len(g.all("Mode")) == 0, true)
		_, spawn := g.Spawn("Ghost", origin)
		_, bot := g.AddBot()
		for _, err := range []error{
			spawn, bot, g.SetPhase(core.PhasePlaying), g.ChangeLevel(field), g.StreamIn(cellar), g.StreamOut(arena),
			g.State().Destroy(), g.LocalPlayer().Possess(nil),
		} {
			equal(t, errors.Is(err, gameplay.ErrNotAuthority), true)
		}
		g.spawn("Spark")
		m.run(60)
		equal(t, len(m.host.all("Spark")), 0)
	})
}

func TestEveryPeerSeesTheStatesButOnlyItsOwnInstanceAndController(t *testing.T) {
	inBothModes(t, func(t *testing.T, m *match) {
		watcher := m.join(newPeer(t), lockstep.Config{Config: session.Config{Spectate: true}})
		bot, err := m.host.AddBot()
		check(t, err)
		m.run(120)
		check(t, gameplay.Send(m.host.Game, duel.Award{To: bot.Entity(), Points: 3}))
		check(t, gameplay.Send(m.guest.Game, duel.Award{To: bot.Entity(), Points: 100})) // the system sees its seat
		check(t, m.host.SetPhase(core.PhasePlaying))
		m.run(60)
		for p, want := range map[*member][4]int{m.host: {2, 1, 1, 1}, m.guest: {1, 0, 1, 1}, watcher: {}} {
			equal(t, [4]int{len(p.all("Human")), len(p.all("Bot")), len(p.all("HUD")), len(p.all("Camera"))}, want)
			points, _ := p.world.ScorePoints(p.Actor(bot.ID()).Entity())
			equal(t, points, 3)
			equal(t, len(slices.Collect(p.Players())), 3)
			equal(t, p.only("State").heard("Playing"), "Playing")
			equal(t, p.only("Instance").actor.Replicated(), false)
		}
	})
}

func TestLevelsAndLifespansChangeOnEveryPeer(t *testing.T) {
	inBothModes(t, func(t *testing.T, m *match) {
		m.host.spawn("Flare")
		check(t, errors.Join(m.host.StreamIn(cellar), m.host.StreamOut(cellar)))
		m.run(60)
		check(t, m.host.ChangeLevel(field))
		m.run(90)
		for _, p := range m.members {
			equal(t, p.only("Flare").hooks(), spawned+ends(gameplay.Expired))
			equal(t, p.all("Door")[0].hooks(), loaded+ends(gameplay.LevelChanged))
			equal(t, p.all("Door")[1].hooks(), loaded+ends(gameplay.StreamedOut))
			equal(t, p.all("Door")[2].hooks(), loaded)
			equal(t, p.LocalPlayer().Pawn().Playing(), true)
		}
	})
}

// The guest lets go just before each death, and the host predicts that it holds on.
func TestRollbackNeverRunsAHookTwiceOrLosesOne(t *testing.T) {
	play(t, lockstep.Config{Rollback: 20}, func(t *testing.T, m *match) {
		id := m.guest.LocalPlayer().Pawn().ID()
		pawns := []*probe{probeOf(m.host.Actor(id)), probeOf(m.guest.Actor(id))}
		m.guest.script = func(tick uint64) duel.Input { return duel.Input{Hold: tick%15 < duel.Fatal-1} }
		ticks, predictedDeaths := pawns[0].ticks, 0
		for range 300 {
			if m.run(1); pawns[0].actor.Entity().IsZero() {
				predictedDeaths++
			}
		}
		if predictedDeaths < 20 || m.host.session.Restores() < 20 {
			t.Fatalf("only %d frames with a predicted death", predictedDeaths)
		}
		equal(t, pawns[0].ticks-ticks, 300)
		for i, p := range m.members {
			equal(t, pawns[i].hooks(), spawned)
			equal(t, len(p.all("Ghost")), 0)
		}
		m.guest.script = func(uint64) duel.Input { return duel.Input{Hold: true} }
		m.run(90)
		for i, p := range m.members {
			equal(t, pawns[i].hooks(), spawned+ends(gameplay.Destroyed))
			equal(t, pawns[i].heard("possessed"), "possessed:1 unpossessed:1")
			equal(t, p.only("Ghost").hooks(), spawned)
		}
	})
}

func TestALateJoinerRebuildsItsActorsFromTheWorld(t *testing.T) {
	inBothModes(t, func(t *testing.T, m *match) {
		m.host.spawn("Flare")
		m.host.spawn("Ghost")
		check(t, errors.Join(m.host.StreamIn(cellar), m.host.SetPhase(core.PhasePlaying)))
		m.run(60)
		late := m.join(newPeer(t), lockstep.Config{})
		m.run(180)
		equal(t, len(late.all("Flare")), 0)
		equal(t, late.only("Ghost").hooks(), spawned)
		equal(t, late.all("Door")[1].hooks(), loaded)
		equal(t, late.only("Instance").heard("joined"), "joined:0 joined:1 joined:2")
		equal(t, late.LocalPlayer().Pawn().Playing() && late.LocalPlayer().HUD().Playing(), true)
	})
}

func TestActorsGoOnThroughAReconnect(t *testing.T) {
	inBothModes(t, func(t *testing.T, m *match) {
		guest, pawn := m.guest.peer, m.guest.LocalPlayer().Pawn()
		m.guest.link.(*simnet.Client).Vanish()
		m.forget(m.guest)
		check(t, m.host.only("Door").actor.Destroy())
		m.host.spawn("Ghost")
		m.run(180)
		m.join(guest, lockstep.Config{Config: session.Config{Token: m.guest.session.Token()}})
		m.run(180)
		equal(t, guest.LocalPlayer().Pawn(), pawn)
		equal(t, probeOf(pawn).hooks(), spawned)
		equal(t, guest.only("Door").hooks(), loaded+ends(gameplay.Destroyed))
		equal(t, guest.only("Ghost").hooks(), spawned)
		equal(t, m.host.only("Mode").heard(":1"), "joined:1")
	})
}

func TestAPlayerWhoLeavesIsToldToTheModeWithItsPawn(t *testing.T) {
	inBothModes(t, func(t *testing.T, m *match) {
		pawn := m.host.Actor(m.guest.LocalPlayer().Pawn().ID())
		check(t, m.guest.session.Close())
		m.forget(m.guest)
		m.run(90)
		equal(t, m.host.only("Mode").heard(":1"), "joined:1 left:1")
		equal(t, !pawn.Playing() && len(slices.Collect(m.host.Players())) == 1, true)
	})
}

// inSolo returns a game that has started in a session of its own, and what runs one more frame.
func inSolo(t *testing.T) (p *peer, s *lockstep.Session, frame func()) {
	m := &match{t: t, net: simnet.New(1, simnet.Link{})}
	host := m.connect(newPeer(t), lockstep.Host, transport.NewSolo(), lockstep.Config{})
	m.run(10)
	return host.peer, host.session, func() { m.run(1) }
}

func TestDecisionsAfterTheEndOfTheMatchAreDropped(t *testing.T) {
	p, s, frame := inSolo(t)
	check(t, s.End())
	for range 3 {
		check(t, p.SetPhase(core.PhaseOvertime))
		frame()
	}
	check(t, p.Close())
	equal(t, s.State(), session.Ended)
	equal(t, p.Match().Phase, core.PhaseWaiting)
}

func TestTheAuthoritySendsAnyCommandButTheSessionsOwn(t *testing.T) {
	p, _, frame := inSolo(t)
	if gameplay.Send(p.Game, syncdata.ClaimSeat{}) == nil || gameplay.Send(p.Game, syncdata.ChangeSeat{}) == nil {
		t.Error("a command of the session's was taken")
	}
	check(t, gameplay.Send(p.Game, duel.Plan{}))
	check(t, p.SetPhase(core.PhasePlaying))
	frame()
	frame()
	frame()
	equal(t, p.Match().Phase, core.PhasePlaying)
}

// A script is a session that the test steps.
type script struct {
	frame ecs.Frame
	room  int
}

var errFull = errors.New("full")

func (*script) Seat() (ecs.Seat, bool) { return 0, true }
func (*script) Authority() bool        { return true }
func (*script) FastForwarding() bool   { return false }
func (*script) Restores() uint64       { return 0 }
func (s *script) SendCommand(c ecs.Command) error {
	if s.frame.CommandCount() == s.room {
		return errFull
	}
	ecs.AddCommand(&s.frame, ecs.Host, c)
	return nil
}

func (s *script) run(p *peer) error {
	check(p.t, p.schedule.StepFrame(&s.frame))
	s.frame.Reset()
	return p.Update(frameTime)
}

func TestDecisionsWaitInOrderForABusySession(t *testing.T) {
	p, s := started(t), &script{room: 1}
	p.SetSession(s)
	check(t, errors.Join(p.SetPhase(core.PhaseCountdown), p.SetPhase(core.PhasePlaying), p.SetPhase(core.PhaseOvertime)))
	for range 2 {
		equal(t, s.run(p), errFull)
	}
	check(t, errors.Join(s.run(p), s.run(p)))
	equal(t, strings.Join(p.only("Mode").news, " "), "joined:0 Countdown Playing Overtime")
}

func TestASteadyFrameInASessionAllocatesNothing(t *testing.T) {
	p, s := started(t), &script{room: 9}
	p.SetSession(s)
	frames := func() {
		for range 1000 {
			check(t, gameplay.Send(p.Game, duel.Push{Pawn: p.LocalPlayer().Pawn().Entity(), By: 1}))
			check(t, s.run(p))
		}
	}
	equal(t, alloctest.Steady(frames), 0)
}

func TestAPlaybackFollowsTheFramesAlsoAfterASeek(t *testing.T) {
	p, viewer := newPeer(t), newPeer(t)
	viewer.SetSession(gameplay.Playback())
	both := func(frames int) {
		for range frames {
			p.run(1)
			check(t, errors.Join(viewer.schedule.StepFrame(&p.frame), viewer.Update(frameTime)))
		}
	}
	both(5)
	keyframe, cast := p.world.AppendSnapshot(nil), p.cast()
	p.input.Hold = true
	both(duel.Fatal + 1)
	equal(t, viewer.cast() == p.cast() && viewer.cast() != cast && viewer.Mode() == nil && viewer.LocalPlayer() == nil, true)
	check(t, viewer.world.Restore(keyframe))
	viewer.SetSession(gameplay.Playback())
	check(t, viewer.Update(frameTime))
	equal(t, viewer.cast(), cast)
}

func TestRecoveringFromAnOlderStateRepeatsNoHook(t *testing.T) {
	p, s := started(t), &script{room: 9}
	p.SetSession(s)
	p.spawn("Ghost")
	check(t, errors.Join(p.only("Door").actor.Destroy(), s.run(p)))
	var sealed ecs.Frame
	sealed.CopyFrom(&s.frame)
	older := p.world.AppendSnapshot(nil)
	check(t, errors.Join(s.run(p), p.world.Restore(older), p.Update(frameTime)))
	s.frame.CopyFrom(&sealed)
	check(t, s.run(p))
	equal(t, p.only("Ghost").hooks(), spawned)
	equal(t, p.only("Door").hooks(), loaded+ends(gameplay.Destroyed))
}
