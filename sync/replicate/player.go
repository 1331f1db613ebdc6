package replicate

import (
	"errors"
	"fmt"
	"io"
	"math"
	"time"

	"github.com/ecsgen/ecsgen/runtime/blit"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	demos "github.com/ecsgen/ecsgen/runtime/record"
	"github.com/ecsgen/ecsgen/sync/internal/model"
	"github.com/ecsgen/ecsgen/sync/internal/peer"
	"github.com/ecsgen/ecsgen/sync/session"
)

// viewing is an alias so that the embedded field is not exported.
type viewing = Session

var _ session.Session = (*Player)(nil)

// A Player shows a client's demo in a world, and runs no system. It is a [session.Session], so the code
// that draws a match and reads its effects serves for a demo too. Its Seat is that of the client that
// recorded, and its network IDs are the match's.
type Player struct {
	*viewing

	demo     *demos.Demo
	messages *demos.DemoReader
	// stop is why no more is read: io.EOF, or a fault.
	stop error

	speed  float64
	paused bool
	// last is the time of the last Update, or zero if the next is not to move on.
	last     time.Time
	restarts uint64
}

const (
	// longestLap is the most time that one Update makes up for, so that a hitch is not followed by a jump.
	longestLap       = time.Second / 4
	maxPlaybackSpeed = 16
)

var errPlayingBack = errors.New("replicate: a demo has no host to send to")

// NewPlayer has w show the start of a demo. Like [Join], it despawns each entity that has a marked
// fragment, and leaves the rest. w must have the schema and the assets that the demo was recorded with.
func NewPlayer(demo *demos.Demo, w *ecs.World) (*Player, error) {
	var config Config
	switch h := demo.Header(); {
	case h.Fingerprint != w.Schema().Fingerprint:
		return nil, fmt.Errorf("replicate: the demo cannot be played: %w (%016x, and this is %016x)", ecs.ErrSchema, h.Fingerprint, w.Schema().Fingerprint)
	case h.Assets != w.Assets().Hash():
		return nil, errors.New("replicate: the demo was recorded with other assets: give the world those")
	}
	if err := config.complete(w); err != nil {
		return nil, err
	}
	p := &Player{viewing: newViewer(w, config, uint64(demo.Header().TickRate)).session, demo: demo, speed: 1}
	if err := p.restart(); err != nil {
		return nil, err
	}
	return p, nil
}

// newViewer returns a client that has no connection, and takes its messages from takeRecorded.
func newViewer(w *ecs.World, config Config, rate uint64) *client {
	p := peer.Unconnected(w, "replicate")
	s := &Session{controls: peer.NewControls(p), peer: p, world: w, config: config, codec: newCodec(w, int(rate)), rate: rate}
	refuse := func(ecs.CommandID, []byte) error { return errPlayingBack }
	model.Of(s).Send, model.Of(s).SendAsHost = refuse, refuse
	s.client = newClient(s)
	return s.client
}

func (c *client) isViewer() bool { return c.core == nil }

// takeRecorded takes a message of a demo, other than its first.
func (c *client) takeRecorded(message []byte) error {
	var ok bool
	switch kind, payload := message[0], message[1:]; kind {
	case kindState:
		ok = c.takeState(payload)
	case kindSpeed:
		r := blit.NewReader(payload)
		speed := r.Uvarint()
		if ok = r.Finish() == nil && speed > 0 && speed <= math.MaxUint16; ok {
			c.peer.Pace.Speed = uint16(speed)
			c.interval = c.session.intervalAt(c.normalInterval)
		}
	default:
		ok = kind != kindEnd && c.takeNotice(kind, payload)
	}
	if !ok {
		return fmt.Errorf("%w: a message after tick %d is malformed", ecs.ErrDamaged, c.updates.newest().tick)
	}
	return nil
}

// showUnheard shows a stamp, and tells nobody of the events up to it.
func (c *client) showUnheard(time float64) {
	c.playback.time = time
	c.present()
	c.peer.Effects.Clear()
}

// restart shows the first update.
func (p *Player) restart() error {
	p.messages, p.stop, p.restarts = p.demo.Messages(), nil, p.restarts+1
	first, err := p.messages.Next()
	if err != nil {
		return unplayable(err)
	}
	r := blit.NewReader(first[1:])
	seat := r.Uvarint()
	switch {
	case first[0] != kindDemo || r.Err() != nil || seat >= ecs.MaxSeats && seat != uint64(session.NoSeat):
		return unplayable(fmt.Errorf("%w: its first message is malformed", ecs.ErrDamaged))
	case string(r.Rest()) != protocol:
		return unplayable(fmt.Errorf("%w: its messages are of the protocol %.32q, and this ecsgen has %q", ecs.ErrVersion, r.Rest(), protocol))
	}
	p.peer.State, p.peer.Seat, p.client = session.Waiting, ecs.Seat(seat), newClient(p.viewing)
	c := p.client
	for p.stop == nil && c.newestStamp == 0 {
		p.read()
	}
	if c.newestStamp == 0 {
		return unplayable(p.stop)
	}
	start := float64(c.newestStamp)
	p.readPast(start)
	c.showUnheard(start)
	return nil
}

func unplayable(why error) error {
	if errors.Is(why, io.EOF) {
		why = fmt.Errorf("%w: it ends before its first update", demos.ErrTruncated)
	}
	return fmt.Errorf("replicate: the demo cannot be played: %w", why)
}

func (p *Player) read() {
	message, err := p.messages.Next()
	if err == nil {
		err = p.client.takeRecorded(message)
	}
	p.stop = err
}

// readPast reads a few updates beyond a stamp, so that what was lost and sent again is there in time.
func (p *Player) readPast(stamp float64) {
	for c := p.client; p.stop == nil && float64(c.newestStamp) <= stamp+float64(6*c.interval); {
		p.read()
	}
}

// show moves on towards a stamp, in steps that leave no replica with more samples than it can
// keep. It skips an outage of more than a second.
func (p *Player) show(stamp float64) {
	for c := p.client; p.peer.State == session.Running; {
		time := min(stamp, c.playback.time+float64(16*c.interval))
		p.readPast(time)
		if next := c.updates.after(c.playback.time); float64(next) > time+float64(p.second()+c.interval) {
			time = float64(next)
		}
		c.ending = p.stop != nil && time >= float64(c.newestStamp)
		c.playback.time = min(time, float64(c.newestStamp))
		c.present()
		if c.ending {
			p.peer.State = session.Ended
		}
		if time >= stamp {
			return
		}
	}
}

// Update writes into the world what is to be seen at now. The first call shows the start. At the end
// of the demo State is Ended. If that is where the file is damaged or cut short, Update then returns
// an error that matches [ecs.ErrDamaged] or record.ErrTruncated.
func (p *Player) Update(now time.Time) error {
	p.peer.Effects.Clear()
	if !p.last.IsZero() && !p.paused {
		lap := min(max(now.Sub(p.last), 0), longestLap)
		p.show(p.client.playback.time + float64(p.ticks(lap)*p.speed))
	}
	p.last = now
	return p.fault()
}

func (p *Player) fault() error {
	if p.peer.State != session.Ended || p.stop == nil || errors.Is(p.stop, io.EOF) {
		return nil
	}
	return fmt.Errorf("replicate: the demo stops at tick %d: %w", p.client.tick, p.stop)
}

// Seek shows a tick, or the nearest that the demo has, and tells none of the effects on the
// way. It decodes all from where it is, or to go back from the start, which gives every entity a new handle.
func (p *Player) Seek(tick uint64) error {
	if float64(tick) < p.Moment() {
		if err := p.restart(); err != nil {
			return err
		}
	}
	for c := p.client; c.tick < tick && p.peer.State == session.Running; {
		p.show(math.Floor(c.playback.time) + float64(min(tick-c.tick, 16*c.interval)))
		p.peer.Effects.Clear()
	}
	p.last = time.Time{}
	return p.fault()
}

// SetSpeed has the demo play from 0.01 to 16 times as fast as it was seen.
func (p *Player) SetSpeed(speed float64) error {
	if !(speed >= 0.01 && speed <= maxPlaybackSpeed) {
		return fmt.Errorf("replicate: the speed cannot be %v: give 0.01 to %d", speed, maxPlaybackSpeed)
	}
	p.speed = speed
	return nil
}

// Speed returns what SetSpeed was last given, or 1.
func (p *Player) Speed() float64 { return p.speed }

// SetPaused stops playback or lets it go on.
func (p *Player) SetPaused(paused bool) error {
	p.paused = paused
	return nil
}

// End ends playback where it is.
func (p *Player) End() error {
	p.peer.State, p.stop = session.Ended, io.EOF
	return nil
}

// Close is End. It leaves the demo's file open.
func (p *Player) Close() error { return p.End() }

// Restores counts the start, and each seek backwards.
func (p *Player) Restores() uint64 { return p.restarts }

// Token returns none: a demo holds no token.
func (*Player) Token() (none session.Token) { return none }

// Stats returns zeros.
func (*Player) Stats() (none session.Stats) { return none }

// SendCommand fails.
func (*Player) SendCommand(ecs.Command) error { return errPlayingBack }
