package lockstep

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/ecsgen/ecsgen/generated/syncdata"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/sync/session"
	"github.com/ecsgen/ecsgen/sync/transport"
)

// Errors that end a session. Update wraps them with the reason.
var (
	// ErrRefused says that a client got no seat.
	ErrRefused = errors.New("lockstep: could not join")
	// ErrDisconnected says that a client's connection ended before the match did.
	ErrDisconnected = errors.New("lockstep: disconnected")
	// ErrClosed follows Close.
	ErrClosed = errors.New("lockstep: the session is closed")
)

// State is how far a session has come.
type State uint8

// The states, in order.
const (
	// Connecting is a client that has no seat yet.
	Connecting State = iota
	// Waiting is for the other players.
	Waiting
	// Running includes stalls.
	Running
	// Ended follows Config.EndTick, Close, or an error that ends the session.
	Ended
)

func (s State) String() string {
	return name(s, "connecting", "waiting", "running", "ended")
}

// A Session is one peer of a match. It alone may step or change its world once the
// match has started. Use it from one goroutine at a time.
type Session struct {
	schedule *ecs.Schedule
	world    *ecs.World
	config   Config
	role     role

	state State
	err   error
	seat  ecs.Seat
	rules syncdata.StartMessage

	// next is the first tick that has not run.
	next   uint64
	log    frameLog
	frame  ecs.Frame
	clock  clock
	stall  stall
	player player
	events eventQueue
}

// A role is what differs between the host and a client.
type role interface {
	// receive handles all that has arrived.
	receive(now time.Time)
	// input takes the local player's input for the ticks in [from, to).
	input(from, to uint64, wire []byte)
	// command takes the local player's command.
	command(tick uint64, id ecs.CommandID, wire []byte)
	// seal extends the log as far as this peer can by itself.
	seal(now time.Time)
	// awaited returns whom the log is waiting for.
	awaited() ecs.Seat
	// checksum takes the world's checksum after a confirmed tick.
	checksum(m syncdata.ChecksumMessage)
	// reason returns why a seat's player left, if this peer knows.
	reason(seat ecs.Seat) string
	// flush sends what the update has left to send.
	flush()
	close() error
}

// Host installs the session that seals the frames of a match. To play alone, give
// it [transport.NewSolo]. The session closes the transport when it is closed.
func Host(schedule *ecs.Schedule, t transport.Transport, c Config) (*Session, error) {
	w := schedule.World()
	c.Players = cmp.Or(c.Players, 1)
	if err := cmp.Or(c.check(w, !c.Dedicated), c.checkRules(w)); err != nil {
		return nil, err
	}
	net, err := session.NewHost(w, t, c.session())
	if err != nil {
		return nil, err
	}
	s := newSession(schedule, c)
	s.role, s.state = &host{s: s, net: net}, Waiting
	if !c.Dedicated {
		s.seat = 0
	}
	return s, nil
}

// Join installs a client's session. When the match starts, its world must be in the
// same state as the host's. The session closes the transport when it is closed.
func Join(schedule *ecs.Schedule, t transport.Transport, c Config) (*Session, error) {
	if err := c.check(schedule.World(), true); err != nil {
		return nil, err
	}
	net, err := session.NewClient(schedule.World(), t, c.session())
	if err != nil {
		return nil, err
	}
	s := newSession(schedule, c)
	s.role = &client{s: s, net: net}
	return s, nil
}

func newSession(schedule *ecs.Schedule, c Config) *Session {
	w := schedule.World()
	c.CatchUp = cmp.Or(c.CatchUp, max(8, w.TickRate()/8))
	return &Session{schedule: schedule, world: w, config: c, seat: ecs.Host}
}

// Update receives, runs the ticks that are due at now and sealed, and sends. It
// never waits. Call it every frame, with time.Now or any other steady clock.
//
// After an error that ends the session, State is Ended and Update keeps returning
// that error. The only other error is a sample that doesn't fit the schema, such as
// a NaN: it is not sent, and the next update samples again.
func (s *Session) Update(now time.Time) error {
	if s.err != nil {
		return s.err
	}
	s.player.sampled, s.player.err = false, nil
	s.role.receive(now)
	if s.state == Running {
		s.drive(now)
	}
	if s.err == nil {
		s.role.flush()
	}
	return cmp.Or(s.err, s.player.err)
}

// State returns how far the session has come.
func (s *Session) State() State { return s.state }

// Seat returns the local player's seat. ok is false on a dedicated host, and on a
// client that has yet to get one.
func (s *Session) Seat() (seat ecs.Seat, ok bool) { return s.seat, s.seat != ecs.Host }

// Close leaves the match and closes the transport. If this is the host, its clients
// run the frames that it has sealed and then end with [ErrDisconnected].
func (s *Session) Close() error {
	if s.err != nil {
		return nil
	}
	if s.state == Running {
		s.giveCommands()
	}
	s.role.flush()
	s.state, s.err = Ended, ErrClosed
	return s.role.close()
}

// fail ends the session, unless an error has ended it already.
func (s *Session) fail(err error) {
	if s.err == nil {
		s.state, s.err = Ended, err
		if err := s.role.close(); err != nil {
			s.err = errors.Join(s.err, err)
		}
	}
}

func name[T ~uint8](value T, names ...string) string {
	if int(value) < len(names) {
		return names[value]
	}
	return fmt.Sprint(uint8(value))
}
