package lockstep

import (
	"errors"
	"fmt"
	"time"

	"github.com/ecsgen/ecsgen/runtime/blit"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/sync/internal/gate"
	"github.com/ecsgen/ecsgen/sync/internal/messages"
	"github.com/ecsgen/ecsgen/sync/session"
	"github.com/ecsgen/ecsgen/sync/transport"
)

// earlyTicks is how far past a gap a client keeps what it receives.
const earlyTicks = 256

// client sends the local player's part, and copies the host's log.
type client struct {
	s   *Session
	net *gate.Client
	// lost is why the connection ended. The session ends when the log has run out.
	lost error
	// ready is what the host was last told.
	ready bool

	frames, checksums inbox
	given             tickLog
	inputs            outbox
	pulse             pulse
	// commands is the cost of all that were sent, and settled of those sealed or rejected.
	commands, settled uint64

	download download
	verifier verifier
	// level is the tick at which it was last level with the match.
	level  uint64
	buffer []byte
}

func (c *client) receive(now time.Time) {
	s := c.s
	for e, ok := c.net.Poll(now); ok; e, ok = c.net.Poll(now) {
		switch e.Kind {
		case gate.Joined:
			s.state, s.seat = session.Waiting, e.Seat
		case gate.Message:
			if err := c.handle(now, e); err != nil {
				c.net.Leave("the host sent a bad message: " + err.Error())
			}
		case gate.Left:
			c.lost, s.pace.Paused = e.Err(), false
		case gate.Refused:
			c.lost = e.Err()
		}
	}
	if !s.fastForwarding {
		c.level = s.next
	}
	// The host seals no further ahead of its own clock than the delay.
	s.clock.due = max(s.clock.due, minus(c.sealed(), s.delay()+c.trail()))
}

// trail is how many ticks a spectator stays behind the host's clock, since it predicts none.
func (c *client) trail() uint64 { return uint64(c.s.rules.Rollback) - c.s.depth }

func (c *client) handle(now time.Time, e gate.Event) error {
	r := blit.NewReader(e.Payload[1:])
	var err error
	switch kind, started := e.Payload[0], c.s.state != session.Waiting; {
	case !started && e.Delivery == transport.Unreliable: // it overtook the start
		return nil
	case !started && kind == kindStart:
		return c.handleStart(now, &r)
	case !started:
		err = fmt.Errorf("kind %d comes before the start", kind)
	case kind == kindSnapshot:
		return c.handleSnapshot(&r)
	case kind == kindFrames:
		err = c.handleFrames(&r)
	case kind == kindRelay:
		err = c.handleRelay(&r)
	case kind == kindOldFrames:
		err = c.frames.read(&r, c.takeFrame)
	case kind == kindOldChecksums:
		err = c.checksums.read(&r, c.takeChecksum)
	case kind == kindPace:
		err = c.handlePace(&r)
	case kind == kindEnd:
		err = c.handleEnd(&r)
	case kind == kindRejection:
		var m messages.Rejection
		if m.ReadBlit(&r); r.Err() == nil {
			c.s.rejected(ecs.CommandID(m.Command), m.Reason.String())
		}
	default:
		err = fmt.Errorf("kind %d is unexpected", kind)
	}
	if err != nil {
		return err
	}
	return r.Finish()
}

func (c *client) handleStart(now time.Time, r *blit.Reader) error {
	s := c.s
	var m messages.Start
	if m.ReadBlit(r); r.Err() != nil {
		return r.Err()
	}
	if m.Tick > maxTick || m.EndTick != 0 && m.EndTick < m.Tick {
		return fmt.Errorf("a match cannot run from tick %d to %d", m.Tick, m.EndTick)
	}
	s.open(now, m)
	s.state, c.level = session.Loading, m.Tick
	c.frames = newInbox(m.Tick, earlyTicks, transport.MaxReliable, maxTick)
	c.checksums = newInbox(m.Tick, earlyTicks, 8, maxTick)
	c.given.reset(m.Tick)
	c.inputs = newOutbox(m.Tick)
	c.verifier.reset(m.Tick)
	if r.Len() == 0 {
		return nil
	}
	return s.coder.last.UnmarshalBinary(r.Rest())
}

func (c *client) handleSnapshot(r *blit.Reader) error {
	s := c.s
	if s.state != session.Loading && !c.verifier.asking {
		return errors.New("a snapshot is unexpected")
	}
	snapshot, done, err := c.download.read(r)
	if !done {
		return err
	}
	if s.state != session.Loading {
		return c.explain(snapshot)
	}
	if err := c.restore(snapshot, s.rules.Tick); err != nil {
		return err
	}
	if s.start(); s.confirmed == s.end() {
		s.state = session.Ended
	}
	return nil
}

// restore gives the world the host's state of a tick.
func (c *client) restore(snapshot []byte, tick uint64) error {
	w := c.s.world
	state, err := c.open(snapshot)
	if err != nil {
		return err
	}
	if state.Tick() != tick || state.TickRate() != w.TickRate() {
		return fmt.Errorf("its snapshot has tick %d and tick rate %d, not %d and %d", state.Tick(), state.TickRate(), tick, w.TickRate())
	}
	w.CopyFrom(state)
	c.s.restores++
	return nil
}

// open builds the host's state. Load, unlike Restore, bounds its memory.
func (c *client) open(snapshot []byte) (*ecs.World, error) {
	state := c.s.world.Clone()
	return state, state.Load(snapshot)
}

func (c *client) handlePace(r *blit.Reader) error {
	var m messages.Pace
	switch m.ReadBlit(r); {
	case r.Err() != nil:
		return r.Err()
	case m.InputDelay > c.s.rules.MaxInputDelay || m.Speed == 0 || m.Speed > 16*normalSpeed:
		return fmt.Errorf("the pace %+v breaks the rules", m)
	}
	c.s.pace, c.s.clock.speed = m, int64(m.Speed)
	return nil
}

func (c *client) handleEnd(r *blit.Reader) error {
	tick := readTick(r)
	if r.Err() == nil && tick < c.s.log.end() {
		return fmt.Errorf("the match cannot end before tick %d, which is sealed", tick)
	}
	if r.Err() == nil {
		c.s.cutAt(tick)
	}
	return r.Err()
}

func (c *client) handleFrames(r *blit.Reader) error {
	s := c.s
	due, part := readTick(r), int64(r.Uint8())*wholeTick/256
	c.inputs.readAck(r, &c.given)
	c.settled = max(c.settled, min(r.Uvarint(), c.commands))
	if err := c.frames.read(r, c.takeFrame); err != nil {
		return err
	}
	if !s.pace.Paused {
		s.clock.follow(minus(due, c.trail()), part+s.clock.ticksIn(c.net.Stats().RoundTrip/2), s.delay())
	}
	return c.checksums.read(r, c.takeChecksum)
}

func (c *client) takeFrame(tick uint64, delta []byte) error {
	s := c.s
	if s.log.size() > maxLogSize {
		return fmt.Errorf("the client fell more than %d bytes of frames behind", maxLogSize)
	}
	if err := s.coder.read(delta, s.world); err != nil {
		return fmt.Errorf("the frame of tick %d is bad: %w", tick, err)
	}
	s.extendLog()
	return nil
}

// input starts the stream afresh after ticks that were sealed without this player.
func (c *client) input(tick uint64, wire []byte) {
	if tick != c.given.end() {
		c.given.reset(tick)
		c.inputs = newOutbox(tick)
	}
	c.given.append(wire)
}

func (c *client) command(tick uint64, id ecs.CommandID, wire []byte) {
	c.commands += uint64(cost(wire))
	c.tell(encode(&c.buffer, kindCommand, messages.Command{Tick: tick, Command: uint32(id)}, wire))
}

func (c *client) flush(now time.Time) {
	s := c.s
	switch {
	case s.state == session.Waiting && c.ready == s.player.unready && s.seat != session.NoSeat:
		c.ready = !c.ready
		c.tell(encode(&c.buffer, kindReady, messages.Ready{Ready: c.ready}, nil))
	case s.state > session.Waiting:
		c.verify()
		if c.inputs.hasNews(&c.given) || c.pulse.due(now, s.world.TickRate()) {
			c.pulse.last = now
			b := c.checksums.appendAck(c.frames.appendAck(append(c.buffer[:0], kindInputs)))
			c.buffer = c.inputs.appendRecent(blit.AppendUvarint(b, c.verifier.next), &c.given, inputRepeats)
			c.send(transport.Unreliable, c.buffer)
		}
		c.inputs.resend(&c.buffer, kindOldInputs, &c.given, c.send)
		c.given.forget(max(c.inputs.acked, s.log.end()))
	}
	if c.lost != nil && s.state != session.Ended && (s.state != session.Running || s.confirmed == s.log.end()) {
		if s.confirmed < s.next {
			s.rollBack(s.confirmed)
		}
		s.fail(c.lost)
	}
}

func (c *client) send(delivery transport.Delivery, message []byte) bool {
	return c.net.Send(delivery, message) == nil
}

// tell sends what can't be sent later. It leaves the end of a connection to arrive as an
// event, with its reason.
func (c *client) tell(message []byte) {
	if err := c.net.Send(transport.Reliable, message); errors.Is(err, transport.ErrQueueFull) {
		c.net.Leave("the host stopped reading")
	} else if errors.Is(err, transport.ErrClosed) {
		c.net.Leave("the transport was closed")
	}
}

func (c *client) close() error {
	c.inputs.wanted = c.given.end()
	c.inputs.resend(&c.buffer, kindOldInputs, &c.given, c.send)
	return c.net.Close()
}

func (c *client) unsettled() int       { return int(c.commands - c.settled) }
func (c *client) sealed() uint64       { return c.frames.seen }
func (c *client) unverified() uint64   { return c.verifier.agreed }
func (*client) seal(time.Time)         {}
func (*client) awaited() ecs.Seat      { return ecs.Host }
func (*client) reason(ecs.Seat) string { return "" }
