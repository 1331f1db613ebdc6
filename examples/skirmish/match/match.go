// Package match joins a world and its actors to a session or a replay. The game, the server
// and the tests all run it, and it reads no clock.
package match

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/ecsgen/ecsgen/examples/skirmish/actors"
	"github.com/ecsgen/ecsgen/examples/skirmish/game"
	"github.com/ecsgen/ecsgen/examples/skirmish/sim"
	"github.com/ecsgen/ecsgen/generated/core"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/gameplay"
	"github.com/ecsgen/ecsgen/sync/lockstep"
	"github.com/ecsgen/ecsgen/sync/replicate"
	"github.com/ecsgen/ecsgen/sync/session"
	"github.com/ecsgen/ecsgen/sync/transport"
)

// version stands for package sim, which the schema's fingerprint does not cover. Change it with that.
const version = "skirmish 2"

// A Stage is a world with its actors: what both a match and a replay play on.
type Stage struct {
	World    *game.World
	Schedule *ecs.Schedule
	Actors   *gameplay.Game
	last     time.Time
}

func newStage(seed uint64) (s Stage, err error) {
	if s.World, s.Schedule, err = sim.New(seed); err == nil {
		s.Actors, err = actors.New(s.World)
	}
	return s, err
}

// lap returns the time since the last call.
func (s *Stage) lap(now time.Time) time.Duration {
	dt := now.Sub(cmp.Or(s.last, now))
	s.last = now
	return dt
}

// A Match is one peer of a match.
type Match struct {
	Stage
	Session session.Session
	options Options
	link    transport.Transport
	// guest is nil on the host.
	guest     *guest
	recording recording
	over      bool
}

// Host opens a match to the clients of a transport, which it will close.
func Host(link transport.Transport, o Options) (*Match, error) {
	return open(&Match{options: o, link: link})
}

func open(m *Match) (_ *Match, err error) {
	m.recording.path = m.options.Record
	m.Stage, err = newStage(cmp.Or(m.options.Seed, rand.Uint64()))
	if err == nil && !m.options.follows {
		err = m.recording.check()
	}
	if err == nil {
		*m.World.Rules() = m.options.Rules
		err = m.install(m.options.Token)
	}
	if err != nil {
		return nil, errors.Join(err, m.release())
	}
	return m, nil
}

// sampler reads the controls in every frame, and reports a trigger as pulled in the one where it goes down.
func sampler(controls func() game.Controls) session.Sampler {
	var held game.Weapons
	return session.Sample(func(ecs.Seat, uint64) game.Input {
		c := controls()
		pulled := c.Fire &^ held
		held = c.Fire
		return game.Input{Controls: c, Pulled: pulled}
	})
}

// install makes a session on the link. After an error, the old one is still in place.
func (m *Match) install(token session.Token) (err error) {
	o, hosts := m.options, m.guest == nil
	common := session.Config{
		GameVersion: version, Credentials: cmp.Or(o.Ticket, "match="+o.Name), Dedicated: o.Controls == nil, Spectate: o.Controls == nil,
		Players: int(o.Players), MaxPlayers: int(max(o.Players, o.Rules.Ships)), Spectators: 8,
		Token: token, Limits: session.Limits{Reconnect: o.Grace}, // then a bot takes over
	}
	if o.Controls != nil {
		common.Input = sampler(o.Controls)
	}
	if o.OnTick != nil {
		common.OnTick = func(uint64, *ecs.Frame) { o.OnTick(m.World) }
	}
	if o.Record != "" {
		if o.Mode == State && !hosts {
			return errors.New("under state sync only the host can record")
		}
		if err := m.recording.close(); err != nil { // a replay is of one session
			return err
		}
		common.Replay = &m.recording
	}
	if o.Configure != nil {
		common = o.Configure(common)
	}

	// This is all that differs between the models.
	mirrored := replicate.Config{Config: common, UpdateRate: 15, BytesPerSecond: 512 << 10}
	locked := lockstep.Config{Config: common, MaxInputDelay: 12, StallLimit: o.Patience, Recover: true}
	if o.Mode == Rollback {
		locked.Rollback = 6
	}
	var s session.Session
	switch {
	case o.Mode == State && hosts:
		s, err = replicate.Host(m.Schedule, m.link, mirrored)
	case o.Mode == State:
		s, err = replicate.Join(m.Schedule, m.link, mirrored)
	case hosts:
		s, err = lockstep.Host(m.Schedule, m.link, locked)
	default:
		s, err = lockstep.Join(m.Schedule, m.link, locked)
	}
	if err == nil {
		m.Session = s
		m.Actors.SetSession(s)
	}
	return err
}

// Mode returns the network model, which a client learns from its host.
func (m *Match) Mode() Mode { return m.options.Mode }

// Update brings the match up to now. Call it every frame.
func (m *Match) Update(now time.Time) error {
	err := m.Session.Update(now)
	for e := range m.Session.Events() {
		m.options.Log.Info(e.Kind.String(), "tick", e.Tick, "detail", e.String())
	}
	if m.guest != nil {
		err = m.stayConnected(now, err)
	}
	if err != nil {
		return err
	}
	return m.Act(now)
}

// Act is the part of Update that follows the session's. A dedicated server, which updates the session itself, calls only this.
func (m *Match) Act(now time.Time) error {
	if m.Session.State() == session.Ended && !m.over && !m.Reconnecting() {
		m.over = true
		m.keep(session.Token{})
		m.logResult()
	}
	if m.Session.State() != session.Running {
		return nil
	}
	if err := m.Actors.Update(m.lap(now)); err != nil {
		return err
	}
	// The last explosions get half a second.
	if match := m.Actors.Match(); m.Session.Authority() && match.Phase == core.PhaseFinished && m.World.Tick() >= match.Since+game.TickRate/2 {
		return m.Session.End()
	}
	return nil
}

// Ship returns the local player's, or none.
func (s Stage) Ship() ecs.Entity {
	if p := s.Actors.LocalPlayer(); p != nil && p.Pawn() != nil {
		return p.Pawn().Entity()
	}
	return ecs.Entity{}
}

// Link returns the transport that the match uses now.
func (m *Match) Link() transport.Transport { return m.link }

// Over reports whether the match has come to its end, as opposed to an error.
func (m *Match) Over() bool { return m.over }

func (m *Match) logResult() {
	log, points := m.options.Log, m.World.Score().Points
	if m.options.Mode != State || m.Session.Authority() { // a mirror has only part of the state
		log = log.With("checksum", fmt.Sprintf("%016x", m.World.Checksum()))
	}
	log.Info("match over", "tick", m.World.Tick(), "cyan", points[game.SideCyan], "amber", points[game.SideAmber])
}

// Close leaves the match, and gives the other peers a moment to hear of it.
func (m *Match) Close() error { return errors.Join(m.Session.Close(), m.release()) }

func (m *Match) release() error {
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	if err := transport.Shutdown(ctx, m.link); err != nil {
		m.options.Log.Warn("a peer may have missed the last messages", "err", err)
	}
	return m.recording.close()
}
