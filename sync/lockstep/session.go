package lockstep

import (
	"cmp"
	"errors"
	"time"

	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/sync/internal/effects"
	"github.com/ecsgen/ecsgen/sync/internal/figures"
	"github.com/ecsgen/ecsgen/sync/internal/gate"
	"github.com/ecsgen/ecsgen/sync/internal/messages"
	"github.com/ecsgen/ecsgen/sync/internal/model"
	"github.com/ecsgen/ecsgen/sync/session"
	"github.com/ecsgen/ecsgen/sync/transport"
)

// base is an alias so that the embedded field is not exported.
type base = model.Base //nolint:unused // model.Of calls its method

var _ session.Session = (*Session)(nil)

// A Session is one peer of a match, and a [session.Session]. It alone may step or change
// its world once the match has started. Use it from one goroutine at a time.
type Session struct {
	base //nolint:unused // model.Of calls its method

	schedule *ecs.Schedule
	world    *ecs.World
	config   Config
	role     role

	state session.State
	err   error
	seat  ecs.Seat
	rules messages.Start
	pace  messages.Pace
	// cut is the tick before which End stopped the match, or maxTick. It is apart from the
	// rules, which say what is compared, since a client may learn of it after that tick.
	cut     uint64
	cutTime time.Time

	// The ticks before confirmed have run on sealed frames, and those from there to next
	// on guesses, at most depth of them.
	confirmed, next, depth uint64
	// OnTick has had the ticks before ran, and OnConfirm those before told.
	ran, told uint64

	// log has the sealed frames, and checksums this peer's own after them.
	log, checksums tickLog
	coder          deltaCoder
	// inputs are those known for unsealed ticks. learnt says that a guess may be out of date.
	inputs  [ecs.MaxSeats]window
	learnt  bool
	guesses []ecs.Frame
	states  states
	frame   ecs.Frame
	buffer  []byte

	clock    clock
	stall    stall
	player   player
	events   eventQueue
	effects  *effects.Tracker
	recorder recorder
	// held says that mayStep, which is an inspector's, refused the last tick that was due.
	mayStep func() bool
	held    bool

	paused, fastForwarding bool
	rolledBack             int
	rollbacks, restores    uint64
	previous               *ecs.World
	previousTick           uint64
}

// A role is what differs between the host and a client.
type role interface {
	// receive handles all that has arrived.
	receive(now time.Time)
	// input takes the local player's input for a tick.
	input(tick uint64, wire []byte)
	// command takes the local player's command.
	command(tick uint64, id ecs.CommandID, wire []byte)
	// unsettled returns the cost of those commands that are not known to be sealed.
	unsettled() int
	// seal extends the log as far as this peer can by itself.
	seal(now time.Time)
	// sealed returns where the host's log is known to end.
	sealed() uint64
	// awaited returns whom the log is waiting for.
	awaited() ecs.Seat
	// unverified returns the tick of the oldest state that a desync may call for.
	unverified() uint64
	// reason returns why a seat's player left, if this peer knows.
	reason(seat ecs.Seat) string
	// flush sends what the update has left to send.
	flush(now time.Time)
	// close sends reliably what is not known to have arrived, and closes the transport.
	close() error
}

// Host installs the session that seals the frames of a match. The match starts from
// the state that the world is in then, be it a setup or a save. To play alone, give it
// [transport.NewSolo]. The session closes the transport when it is closed.
func Host(schedule *ecs.Schedule, t transport.Transport, c Config) (*Session, error) {
	w := schedule.World()
	c.Players = cmp.Or(c.Players, 1)
	c.MaxPlayers = cmp.Or(c.MaxPlayers, c.Players)
	if err := cmp.Or(c.check(w, !c.Dedicated), c.checkRules(w)); err != nil {
		return nil, err
	}
	net, err := gate.NewHost(w, t, gate.HostConfig(protocol, c.Config))
	if err != nil {
		return nil, err
	}
	s := newSession(schedule, t, c)
	s.role, s.state = &host{s: s, net: net}, session.Waiting
	if !c.Dedicated {
		s.seat = 0
	}
	return s, nil
}

// Join installs a client's session. Whether it joins before the start or after, the
// host's state replaces its world's. The session closes the transport when it is closed.
func Join(schedule *ecs.Schedule, t transport.Transport, c Config) (*Session, error) {
	if err := c.check(schedule.World(), !c.Spectate); err != nil {
		return nil, err
	}
	net, err := gate.NewClient(schedule.World(), t, gate.ClientConfig(protocol, c.Config))
	if err != nil {
		return nil, err
	}
	s := newSession(schedule, t, c)
	s.role = &client{s: s, net: net}
	return s, nil
}

// effectDrift is how many ticks a rollback may move an event that stays the same one.
const effectDrift = 4

func newSession(schedule *ecs.Schedule, t transport.Transport, c Config) *Session {
	w := schedule.World()
	c.History = cmp.Or(c.History, 128)
	c.Backlog = cmp.Or(c.Backlog, 60*w.TickRate())
	s := &Session{
		schedule: schedule, world: w, config: c, seat: ecs.Host, cut: maxTick, player: player{unready: c.Unready},
		pace: messages.Pace{Speed: normalSpeed}, effects: effects.New(w.Schema(), effectDrift),
	}
	*model.Of(s) = model.Hooks{Effects: s.effects, Send: s.send, SendAsHost: s.sendAsHost}
	s.mayStep = figures.Lockstep(schedule, s, t)
	return s
}

// Update receives, runs the ticks that are due at now, and sends. It
// never waits. Call it every frame, with time.Now or any other steady clock.
//
// After an error that ends the session, State is Ended and Update keeps returning
// that error. The only other error is a sample that doesn't fit the schema, such as
// a NaN: it is not sent, and the next update samples again.
func (s *Session) Update(now time.Time) error {
	s.effects.Clear()
	if s.err != nil {
		s.effects.End() // Close may have left predictions open
		return s.err
	}
	s.player.sampled, s.player.err, s.rolledBack = false, nil, 0
	if s.state > session.Waiting {
		s.clock.advance(now)
	}
	s.role.receive(now)
	if s.state == session.Running {
		s.drive(now)
	}
	if s.err == nil {
		s.role.flush(now)
	}
	if s.state == session.Ended {
		s.effects.End()
	} else {
		s.effects.CaughtUp()
	}
	return cmp.Or(s.err, s.player.err)
}

// State returns how far the session has come.
func (s *Session) State() session.State { return s.state }

// Seat returns the local player's seat. ok is false on a dedicated host, a spectator,
// and a client that has yet to get one.
func (s *Session) Seat() (seat ecs.Seat, ok bool) { return s.seat, s.seat != ecs.Host }

// Close leaves the match for good and closes the transport. If this is the host, its
// clients run the frames that it has sealed and then end with [session.ErrDisconnected]. One more
// Update cancels the effects that are still predicted.
func (s *Session) Close() error {
	if s.err != nil {
		return nil
	}
	if s.state == session.Running {
		s.giveCommands()
	}
	s.state, s.err = session.Ended, session.ErrClosed
	s.recordEnd()
	return s.role.close()
}

// fail ends the session, unless an error has ended it already.
func (s *Session) fail(err error) {
	if s.err == nil {
		s.state, s.err = session.Ended, err
		s.recordEnd()
		if err := s.role.close(); err != nil {
			s.err = errors.Join(s.err, err)
		}
	}
}
