package lockstep

import (
	"errors"
	"fmt"
	"time"

	"github.com/ecsgen/ecsgen/runtime/blit"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/sync/internal/gate"
	"github.com/ecsgen/ecsgen/sync/internal/messages"
	"github.com/ecsgen/ecsgen/sync/internal/peer"
	"github.com/ecsgen/ecsgen/sync/internal/timeline"
	"github.com/ecsgen/ecsgen/sync/session"
	"github.com/ecsgen/ecsgen/sync/transport"
)

// earlyTicks is how far past a gap a client keeps what it receives.
const earlyTicks = 256

// client sends the local player's part, and copies the host's log. It is a [peer.ClientModel].
type client struct {
	s    *Session
	core *peer.Client

	frames, checksums inbox
	given             timeline.Log
	inputs            outbox
	heartbeat         heartbeat

	download download
	verifier verifier
	// level is the tick at which it was last level with the match.
	level uint64
	// progressed is when a reliable message of the host's last came.
	progressed time.Time
	buffer     []byte
}

func (c *client) Tick() uint64               { return c.s.line.Next() }
func (*client) Export(ecs.CommandID, []byte) {}

func (c *client) receive() {
	s, p := c.s, c.s.peer
	c.core.Receive()
	if p.State > session.Waiting && p.Pace.InputDelay > s.rules.MaxInputDelay {
		c.core.Net.Leave(fmt.Sprintf("the host's input delay of %d breaks the rules", p.Pace.InputDelay))
		p.Pace.InputDelay = s.rules.MaxInputDelay
	}
	if !s.FastForwarding() {
		c.level = s.line.Next()
	}
	// The host seals no further ahead of its own clock than the delay.
	p.Clock.Due = max(p.Clock.Due, minus(c.sealed(), s.delay()+s.unpredicted()))
}

func (c *client) Handle(e gate.Event) error {
	r := blit.NewReader(e.Payload[1:])
	if e.Delivery == transport.Reliable {
		c.progressed = c.s.peer.Now
	}
	var err error
	switch kind, started := e.Payload[0], c.s.peer.State != session.Waiting; {
	case !started && e.Delivery == transport.Unreliable: // it overtook the start
		return nil
	case !started && kind == kindStart:
		return c.handleStart(&r)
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
	case kind == kindEnd:
		err = c.handleEnd(&r)
	case kind == kindFinal:
		c.verifier.final.ReadBlit(&r)
		c.verifier.hasFinal = true
	default:
		err = fmt.Errorf("kind %d is unexpected", kind)
	}
	if err != nil {
		return err
	}
	return r.Finish()
}

func (c *client) handleStart(r *blit.Reader) error {
	s := c.s
	var m messages.Start
	if m.ReadBlit(r); r.Err() != nil {
		return r.Err()
	}
	if m.Tick > peer.MaxTick || m.EndTick != 0 && m.EndTick < m.Tick {
		return fmt.Errorf("a match cannot run from tick %d to %d", m.Tick, m.EndTick)
	}
	s.open(m)
	s.peer.State, c.level = session.Loading, m.Tick
	c.frames = newInbox(m.Tick, earlyTicks, peer.LongestFrame(s.peer.World), peer.MaxTick)
	c.checksums = newInbox(m.Tick, earlyTicks, 8, peer.MaxTick)
	c.given.Reset(m.Tick)
	c.inputs = newOutbox(m.Tick)
	c.verifier.reset(m.Tick)
	if r.Len() == 0 {
		return nil
	}
	return s.coder.last.UnmarshalBinary(r.Rest())
}

func (c *client) handleSnapshot(r *blit.Reader) error {
	s := c.s
	if s.peer.State != session.Loading && !c.verifier.asking {
		return errors.New("a snapshot is unexpected")
	}
	snapshot, done, err := c.download.read(r)
	if !done {
		return err
	}
	if s.peer.State != session.Loading {
		return c.explain(snapshot)
	}
	if err := c.restore(snapshot, s.rules.Tick); err != nil {
		return err
	}
	s.start()
	return nil
}

// restore gives the world the host's state of a tick.
func (c *client) restore(snapshot []byte, tick uint64) error {
	w := c.s.peer.World
	state, err := c.open(snapshot)
	if err != nil {
		return err
	}
	if state.Tick() != tick || state.TickRate() != w.TickRate() {
		return fmt.Errorf("its snapshot has tick %d and tick rate %d, not %d and %d", state.Tick(), state.TickRate(), tick, w.TickRate())
	}
	w.CopyFrom(state)
	c.s.replaced++
	return nil
}

// open builds the host's state. Load, unlike Restore, bounds its memory.
func (c *client) open(snapshot []byte) (*ecs.World, error) {
	state := c.s.peer.World.Clone()
	return state, state.Load(snapshot)
}

func (c *client) handleEnd(r *blit.Reader) error {
	tick := peer.ReadTick(r)
	if r.Err() == nil && tick < c.s.line.Sealed() {
		return fmt.Errorf("the match cannot end before tick %d, which is sealed", tick)
	}
	if r.Err() == nil {
		c.s.cutAt(tick)
	}
	return r.Err()
}

func (c *client) handleFrames(r *blit.Reader) error {
	s := c.s
	due, part := peer.ReadTick(r), int64(r.Uint8())*peer.WholeTick/256
	c.inputs.readAck(r, &c.given)
	if err := c.frames.read(r, c.takeFrame); err != nil {
		return err
	}
	if !s.peer.Pace.Paused {
		s.peer.Clock.Follow(minus(due, s.unpredicted()), part+s.peer.Clock.MovesIn(c.core.Net.Stats().RoundTrip/2), s.delay()+s.line.Depth())
	}
	return c.checksums.read(r, c.takeChecksum)
}

func (c *client) takeFrame(tick uint64, delta []byte) error {
	s := c.s
	if s.line.Log.Size() > maxLogSize {
		c.core.Net.Lose(fmt.Sprintf("the client fell more than %d bytes of frames behind", maxLogSize))
		return nil
	}
	if err := s.coder.read(delta, s.peer.World); err != nil {
		return fmt.Errorf("the frame of tick %d is bad: %w", tick, err)
	}
	s.line.Seal(&s.coder.last)
	return nil
}

// input starts the stream afresh after ticks that were sealed without this player.
func (c *client) input(tick uint64, wire []byte) {
	if tick != c.given.End() {
		c.given.Reset(tick)
		c.inputs = newOutbox(tick)
	}
	c.given.Append(wire)
}

func (c *client) flush() {
	s, p := c.s, c.s.peer
	if p.State > session.Waiting {
		c.verify()
		if c.inputs.hasNews(&c.given) || c.heartbeat.due(p.Now, p.World.TickRate()) {
			c.heartbeat.last = p.Now
			b := c.checksums.appendAck(c.frames.appendAck(append(c.buffer[:0], kindInputs)))
			b = blit.AppendUvarint(blit.AppendUvarint(b, c.verifier.next), c.core.Net.ReliableBytes())
			c.buffer = c.inputs.appendRecent(b, &c.given, inputRepeats)
			c.core.Offer(transport.Unreliable, c.buffer)
		}
		c.inputs.resend(&c.buffer, kindOldInputs, &c.given, c.core.Offer)
		c.given.Forget(max(c.inputs.acked, s.line.Sealed()))
	}
	// The session fails when the log has run out, unless that was the whole match.
	if lost := c.core.Lost; lost != nil && p.State != session.Ended && !s.atEnd() && (p.State != session.Running || s.line.Confirmed() == s.line.Sealed()) {
		s.line.RollBack(s.line.Confirmed())
		p.Fail(lost)
	}
}

func (c *client) Closing() {
	c.s.closing()
	c.inputs.wanted = c.given.End()
	c.inputs.resend(&c.buffer, kindOldInputs, &c.given, c.core.Offer)
}

func (c *client) sealed() uint64     { return c.frames.seen }
func (c *client) unverified() uint64 { return c.verifier.agreed }
func (*client) seal()                {}
func (*client) awaited() ecs.Seat    { return ecs.Host }
