package lockstep

import (
	"cmp"
	"log/slog"
	"time"

	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/sync/internal/messages"
	"github.com/ecsgen/ecsgen/sync/internal/peer"
	"github.com/ecsgen/ecsgen/sync/internal/timeline"
	"github.com/ecsgen/ecsgen/sync/session"
	"github.com/ecsgen/ecsgen/sync/transport"
)

// controls is an alias so that the embedded field is not exported.
type controls = peer.Controls

var _ session.Session = (*Session)(nil)

// A Session is one peer of a match, with all the methods of a [session.Session]. It alone may step
// or change its world once the match has started. Use it from one goroutine at a time.
type Session struct {
	controls

	peer   *peer.Peer
	line   *timeline.Timeline
	config Config
	role   role

	rules messages.Start
	// cut is the tick before which End stopped the match, or MaxTick. It is apart from the
	// rules, which say what is compared, since a client may learn of it after that tick.
	cut     uint64
	cutTime time.Time
	ending  ending

	// given is the first tick without the local player's input. It only grows, so no input is given twice.
	given uint64
	// pulses has those inputs until their ticks are sealed, if the schema has pulses.
	pulses timeline.Window
	// told is the first tick that OnConfirm has not had.
	told uint64
	// checksums has this peer's own after each confirmed tick.
	checksums timeline.Log
	coder     deltaCoder
	buffer    []byte

	stall stall
	// held says that an inspector refused the last tick that was due.
	held, fastForwarding bool
	// replaced counts the times that the host's state replaced the world's.
	replaced uint64
}

// A role is what differs between the host and a client.
type role interface {
	// receive handles all that has arrived.
	receive()
	// input takes the local player's input for a tick.
	input(tick uint64, wire []byte)
	// seal extends the log as far as this peer can by itself.
	seal()
	// sealed returns where the host's log is known to end.
	sealed() uint64
	// awaited returns whom the log is waiting for.
	awaited() ecs.Seat
	// unverified returns the tick of the oldest state that a desync may call for.
	unverified() uint64
	// flush sends what the update has left to send.
	flush()
	// conclude reports whether the session may end, now that its last tick is confirmed.
	conclude() bool
}

// Host installs the session that seals the frames of a match. The match starts from
// the state that the world is in then, be it a setup or a save. To play alone, give it
// [transport.NewSolo]. The session closes the transport when it is closed.
func Host(schedule *ecs.Schedule, t transport.Transport, c Config) (*Session, error) {
	if c.StallLimit == Forever {
		c.Limits.Reconnect = cmp.Or(c.Limits.Reconnect, Forever)
	}
	s, err := newSession(schedule, c, !c.Dedicated)
	if err != nil {
		return nil, err
	}
	if err := c.checkRules(s.peer.World); err != nil {
		return nil, err
	}
	h := &host{s: s, inMemory: isInMemory(t), patience: patience{drops: c.StallLimit != 0}}
	s.config.fillHostDefaults(h.inMemory, s.peer.World.TickRate())
	if err := s.peer.Listen(t, h); err != nil {
		return nil, err
	}
	h.core = s.peer.Host
	s.install(h, t)
	return s, nil
}

// Join installs a client's session. Whether it joins before the start or after, the
// host's state replaces its world's. The session closes the transport when it is closed.
func Join(schedule *ecs.Schedule, t transport.Transport, c Config) (*Session, error) {
	s, err := newSession(schedule, c, !c.Spectate)
	if err != nil {
		return nil, err
	}
	own := &client{s: s}
	if err := s.peer.Dial(t, own, longestMessage(s.peer.World)); err != nil {
		return nil, err
	}
	own.core = s.peer.Client
	s.install(own, t)
	return s, nil
}

// effectDrift is how many ticks a rollback may move an event that stays the same one.
const effectDrift = 4

func newSession(schedule *ecs.Schedule, c Config, plays bool) (*Session, error) {
	p, err := peer.New(schedule, c.Config, peer.Options{Name: "lockstep", Protocol: protocol, Plays: plays, Unready: c.Unready, Drift: effectDrift})
	if err = cmp.Or(err, c.check()); err != nil {
		return nil, err
	}
	c.Config, c.History, c.Backlog = p.Config, cmp.Or(c.History, 128), cmp.Or(c.Backlog, 60*p.World.TickRate())
	c.HistoryBytes = cmp.Or(c.HistoryBytes, 128<<20)
	s := &Session{controls: peer.NewControls(p), peer: p, config: c, cut: peer.MaxTick}
	s.line = timeline.New(timeline.Config{
		Schedule: schedule, Effects: p.Effects, Predict: c.Predict, Sealed: s.checkPulses, Confirm: s.confirm, FirstRun: c.OnTick, Keeps: s.compares,
	})
	return s, nil
}

func (s *Session) install(r role, t transport.Transport) {
	s.role = r
	s.peer.Claim(s, t, "lockstep", func(t session.Stats) []slog.Attr {
		return []slog.Attr{slog.Int("input delay, ticks", t.InputDelay), slog.Int("last rollback, ticks", t.RollbackDepth), slog.Uint64("rollbacks", t.Rollbacks)}
	})
}

// Update receives, runs the ticks that are due at now, and sends. It
// never waits. Call it every frame, with time.Now or any other steady clock.
//
// After an error that ends the session, State is Ended and Update keeps returning
// that error; one more call cancels the effects that are still predicted. The only other error is
// a sample that doesn't fit the schema, such as a NaN: it is not sent, and the next update samples again.
func (s *Session) Update(now time.Time) error {
	p := s.peer
	p.BeginUpdate(now)
	s.line.ResetDeepest()
	if p.Err == nil {
		s.role.receive()
	}
	if p.State == session.Running {
		s.drive()
	}
	if p.Err == nil {
		s.role.flush()
		s.finishIfDone()
	}
	if p.State == session.Ended {
		p.Effects.End()
	} else {
		p.Effects.CaughtUp()
	}
	return p.EndUpdate()
}

// closing gives the last commands their tick, and lets the replay's last ticks be verified.
func (s *Session) closing() {
	if s.peer.State == session.Running {
		s.peer.GiveCommands(s.given)
		s.peer.RecordEnd(s.line.ConfirmedState())
	}
}
