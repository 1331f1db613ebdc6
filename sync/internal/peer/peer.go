package peer

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/sync/internal/effects"
	"github.com/ecsgen/ecsgen/sync/internal/gate"
	"github.com/ecsgen/ecsgen/sync/internal/messages"
	"github.com/ecsgen/ecsgen/sync/session"
)

// A Peer is one end of a match. One of Host and Client is set once it is connected.
type Peer struct {
	Schedule *ecs.Schedule
	World    *ecs.World
	// Config has its defaults filled in.
	Config session.Config
	Host   *Host
	Client *Client

	State session.State
	// Err is why the session has ended, if that was no regular end.
	Err  error
	Seat ecs.Seat

	// Now is the time of this update, to measure the match's waits by. It leaves out the long gaps in
	// which this process did not run.
	Now     time.Time
	Clock   Clock
	Pace    messages.Pace
	Effects *effects.Tracker
	// Paused says that this peer has come to the tick of a pause.
	Paused bool
	// MayStep is false while an inspector holds a session that is alone. Call it once before each new tick.
	MayStep func() bool

	options   Options
	model     Model
	watch     gate.Stopwatch
	callerNow time.Time
	player    player
	events    eventQueue
	recorder  recorder
	buffer    []byte
}

// Options are what a model tells of itself.
type Options struct {
	// Name starts its errors, and Protocol changes whenever a message does.
	Name, Protocol string
	// Plays says that this peer wants a seat, and Unready that its player holds up the start.
	Plays, Unready bool
	// Drift is how many ticks a rollback may move an event that stays the same one.
	Drift int
}

// A Model is what a peer needs of its network model in either role.
type Model interface {
	// Tick returns the tick that this peer runs next.
	Tick() uint64
	// Closing sends reliably what is not known to have arrived.
	Closing()
}

// MaxInput lets an input fit a datagram.
const MaxInput = 1024

// New checks what every model's settings have, and returns a peer that is yet to Listen or Dial.
func New(schedule *ecs.Schedule, c session.Config, o Options) (*Peer, error) {
	c.Players = cmp.Or(c.Players, 1)
	c.MaxPlayers = cmp.Or(c.MaxPlayers, c.Players)
	w := schedule.World()
	p := &Peer{
		Schedule: schedule, World: w, Config: c, options: o, Seat: session.NoSeat,
		Pace: normalPace, Effects: effects.New(w.Schema(), o.Drift), player: player{unready: o.Unready},
	}
	switch input := w.Schema().Input; {
	case w.Schema().Module("sync") == nil:
		return nil, p.Errorf("the schema has no input or commands: declare some, or import sync")
	case input != nil && input.Type.MaxWire > MaxInput:
		return nil, p.Errorf("the input takes up to %d bytes, and %d fit: move the bulk to a command", input.Type.MaxWire, MaxInput)
	case input != nil && o.Plays && c.Input == nil:
		return nil, p.Errorf("the schema has input, but Config.Input is nil: set it with session.Sample")
	case input == nil && c.Input != nil:
		return nil, p.Errorf("Config.Input is set, but the schema has no input")
	case c.CatchUp < 0:
		return nil, p.Errorf("CatchUp is %d: give 1 or more, or 0 for the default", c.CatchUp)
	}
	return p, nil
}

// Unconnected returns a peer that will neither Listen nor Dial, for playing back what another received.
func Unconnected(w *ecs.World, name string) *Peer {
	return &Peer{World: w, options: Options{Name: name}, Seat: session.NoSeat, Pace: normalPace, Effects: effects.New(w.Schema(), 0)}
}

// Errorf returns an error that starts with the model's name.
func (p *Peer) Errorf(format string, args ...any) error {
	return fmt.Errorf("%s: %w", p.options.Name, fmt.Errorf(format, args...))
}

// BeginUpdate takes the caller's time, and moves the clock.
func (p *Peer) BeginUpdate(now time.Time) {
	p.Effects.Clear()
	p.player.sampled, p.player.err = false, nil
	p.callerNow, p.Now = now, time.Unix(0, 0).Add(p.watch.Set(now))
	if p.State > session.Waiting {
		p.Clock.Advance(p.Now)
	}
}

// EndUpdate returns what Update does.
func (p *Peer) EndUpdate() error {
	p.samplePulses()
	return cmp.Or(p.Err, p.player.err)
}

// Start has the match run from a tick.
func (p *Peer) Start(tick uint64) {
	p.State = session.Running
	p.Tell(session.Event{Kind: session.Started, Tick: tick, Seat: p.Seat})
}

// CatchUp returns the most new ticks of one update. The default follows the speed, which
// it would otherwise cap.
func (p *Peer) CatchUp() int {
	return cmp.Or(p.Config.CatchUp, max(8, p.World.TickRate()*max(int(p.Pace.Speed), normalSpeed)/normalSpeed/8))
}

// MostOwed returns how many ticks a host makes up, so that a long pause between updates isn't followed by a long rush.
func (p *Peer) MostOwed() uint64 { return uint64(max(p.World.TickRate()/2, p.CatchUp())) }

// Fail ends the session, unless an error has ended it already.
func (p *Peer) Fail(err error) {
	if p.Err != nil {
		return
	}
	if closing := p.close(err); closing != nil {
		p.Err = errors.Join(err, closing)
	}
}

func (p *Peer) close(why error) error {
	p.model.Closing()
	p.State, p.Err = session.Ended, why
	if p.Host != nil {
		return p.Host.Net.Close()
	}
	return p.Client.Net.Close()
}

// LinkStats returns those of a client's connection, or the worst and the sum of a host's.
func (p *Peer) LinkStats() (stats session.LinkStats) {
	if p.Client != nil {
		return p.Client.Net.Stats()
	}
	for _, g := range p.Host.Guests {
		stats = gate.MergeStats(stats, p.Host.Net.Stats(g.Peer))
	}
	return stats
}
