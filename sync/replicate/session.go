package replicate

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/ecsgen/ecsgen/generated/syncdata"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/sync/internal/effects"
	"github.com/ecsgen/ecsgen/sync/internal/figures"
	"github.com/ecsgen/ecsgen/sync/internal/gate"
	"github.com/ecsgen/ecsgen/sync/internal/model"
	"github.com/ecsgen/ecsgen/sync/session"
	"github.com/ecsgen/ecsgen/sync/transport"
)

// base is an alias so that the embedded field is not exported.
type base = model.Base //nolint:unused // model.Of calls its method

var _ session.Session = (*Session)(nil)

// A Session is one peer of a match, and a [session.Session]. Use it from one goroutine at a time.
type Session struct {
	base //nolint:unused // model.Of calls its method

	schedule *ecs.Schedule
	world    *ecs.World
	config   Config
	codec    *codec
	// One of these is nil.
	host   *host
	client *client

	state   session.State
	err     error
	seat    ecs.Seat
	events  fifo[session.Event]
	stats   session.Stats
	effects *effects.Tracker

	rate uint64
	last time.Time
	// owed is the time that has yet to be run, in billionths of a tick.
	owed int64

	// sample is this update's input, and badSample says what is wrong with it.
	sample    []byte
	badSample error
	// Scratch memory.
	buffer []byte
}

const wholeTick = int64(time.Second)

// Host installs the session that simulates a match. Between updates the game may change
// its world. The session closes the transport when it is closed.
func Host(schedule *ecs.Schedule, t transport.Transport, c Config) (*Session, error) {
	s, err := newSession(schedule, c, !c.Dedicated)
	if err != nil {
		return nil, err
	}
	net, err := gate.NewHost(s.world, t, gate.HostConfig(protocol, s.config.Config))
	if err != nil {
		return nil, err
	}
	if s.state, s.host = session.Waiting, newHost(s, net); !c.Dedicated {
		s.seat = 0
	}
	s.host.mayStep = figures.StateSync(schedule, s, t)
	return s, nil
}

// Join installs a client's session. When the match starts, it despawns each entity of its
// world that has a marked fragment; the host's take their place. The session closes the
// transport when it is closed.
func Join(schedule *ecs.Schedule, t transport.Transport, c Config) (*Session, error) {
	if c.Replay != nil {
		return nil, errors.New("replicate: a client sees only part of the match, and cannot record it: set Replay on the host")
	}
	s, err := newSession(schedule, c, !c.Spectate)
	if err != nil {
		return nil, err
	}
	net, err := gate.NewClient(s.world, t, gate.ClientConfig(protocol, s.config.Config))
	if err != nil {
		return nil, err
	}
	s.client = &client{Session: s, net: net, sync: syncdata.Bind(s.world)}
	figures.StateSync(schedule, s, t)
	return s, nil
}

func newSession(schedule *ecs.Schedule, c Config, plays bool) (*Session, error) {
	w := schedule.World()
	if err := c.complete(w, plays); err != nil {
		return nil, err
	}
	s := &Session{
		schedule: schedule, world: w, config: c, codec: newCodec(w), seat: ecs.Host,
		effects: effects.New(w.Schema(), 0), rate: uint64(w.TickRate()),
	}
	*model.Of(s) = model.Hooks{Effects: s.effects, Send: s.send, SendAsHost: s.sendAsHost}
	return s, nil
}

// Update receives and sends, and never waits. A host runs the ticks that are due at now.
// A client writes into its world what is to be seen at now, so call it just before drawing.
//
// After an error that ends the session, State is Ended and Update keeps returning that
// error. The only other error is a sample that doesn't fit the schema, such as a NaN: it
// is not used, and the next update samples again.
func (s *Session) Update(now time.Time) error {
	s.effects.Clear()
	if s.err != nil {
		return s.err
	}
	var elapsed int64
	if s.state == session.Running {
		elapsed = int64(min(max(now.Sub(s.last), 0), time.Minute)) * int64(s.rate)
	}
	s.last, s.badSample = now, nil
	s.owed = min(s.owed+elapsed, int64(max(int(s.rate/2), s.config.CatchUp)+1)*wholeTick)
	if s.host != nil {
		s.host.update(now)
	} else {
		s.client.update(now, float64(elapsed)/float64(wholeTick))
	}
	return cmp.Or(s.err, s.badSample)
}

// start makes a tick due, and half the next, so that a loop at the tick rate gets one each time.
func (s *Session) start(tick uint64) {
	s.state, s.owed = session.Running, wholeTick*3/2
	s.announce(session.Event{Kind: session.Started, Tick: tick})
}

// due takes the ticks to run in this update, and samples the input for them if there is any.
func (s *Session) due(tick uint64) (ticks int, input []byte) {
	ticks = min(int(s.owed/wholeTick), s.config.CatchUp)
	if s.owed -= int64(ticks) * wholeTick; ticks == 0 || s.seat == ecs.Host || s.config.Input == nil {
		return ticks, nil
	}
	s.sample = s.config.Input(s.sample[:0], s.seat, tick)
	if err := s.world.CheckInput(s.sample); err != nil {
		s.badSample = fmt.Errorf("replicate: the sample for tick %d was not used: %w", tick, err)
		return ticks, nil
	}
	return ticks, s.sample
}

// fraction returns how far time is from the last tick to the next.
func (s *Session) fraction() float64 { return min(float64(s.owed)/float64(wholeTick), 1) }

func (s *Session) ticks(d time.Duration) float64 { return d.Seconds() * float64(s.rate) }

// Close leaves the match and closes the transport. A host's clients end with [session.ErrDisconnected].
func (s *Session) Close() error { return s.end(session.ErrClosed) }

func (s *Session) end(why error) error {
	if s.err != nil {
		return nil
	}
	if s.state, s.err = session.Ended, why; s.host != nil {
		return s.host.net.Close()
	}
	return s.client.net.Close()
}
