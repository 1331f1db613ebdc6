package lockstep

import (
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/ecsgen/ecsgen/generated/syncdata"
	"github.com/ecsgen/ecsgen/runtime/blit"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/sync/session"
	"github.com/ecsgen/ecsgen/sync/transport"
)

// maxLogSize bounds the frames that a client holds, in bytes.
const maxLogSize = 64 << 20

// client sends the local player's part, and copies the host's log.
type client struct {
	s   *Session
	net *session.Client
	// lost is why the connection ended. The session ends when the log has run out.
	lost error

	// unsent is the run of ticks that the current sample is for.
	unsent syncdata.InputMessage
	sample []byte

	checksums comparison
	// checked is the first tick that the host's next checksum may be for.
	checked  uint64
	desynced bool
	buffer   []byte
}

func (c *client) receive(now time.Time) {
	for e, ok := c.net.Poll(now); ok; e, ok = c.net.Poll(now) {
		switch e.Kind {
		case session.Joined:
			c.s.state, c.s.seat = Waiting, e.Seat
		case session.Message:
			if err := c.handle(now, e.Payload); err != nil {
				c.net.Leave(err.Error())
			}
		case session.Left:
			c.lost = fmt.Errorf("%w: %s", ErrDisconnected, e.Reason)
		case session.Refused:
			c.lost = fmt.Errorf("%w: %s", ErrRefused, e.Reason)
		}
	}
}

func (c *client) handle(now time.Time, payload []byte) error {
	r := blit.NewReader(payload[1:])
	var err error
	switch kind, started := payload[0], c.s.state != Waiting; {
	case kind == kindStart && !started:
		err = c.handleStart(now, &r)
	case kind == kindFrame && started:
		err = c.handleFrame(&r)
	case kind == kindChecksum && started:
		err = c.handleChecksum(&r)
	default:
		err = fmt.Errorf("the host sent an unexpected message of kind %d", kind)
	}
	if r.Err() != nil || errors.Is(err, blit.ErrTrailing) {
		return fmt.Errorf("the host sent a damaged message: %w", err)
	}
	return err
}

func (c *client) handleStart(now time.Time, r *blit.Reader) error {
	var m syncdata.StartMessage
	m.ReadBlit(r)
	if err := r.Finish(); err != nil {
		return err
	}
	w := c.s.world
	if sum := w.Checksum(); m.Tick != w.Tick() || m.Checksum != sum {
		return fmt.Errorf("the starting state differs (host %016x at tick %d, client %016x at tick %d): give every world the same seed and setup",
			m.Checksum, m.Tick, sum, w.Tick())
	}
	if m.Tick > math.MaxInt64 || m.EndTick != 0 && m.EndTick <= m.Tick {
		return fmt.Errorf("the host's match cannot run from tick %d to %d", m.Tick, m.EndTick)
	}
	c.s.start(now, m)
	c.unsent = syncdata.InputMessage{From: m.Tick, To: m.Tick}
	return nil
}

func (c *client) handleFrame(r *blit.Reader) error {
	var m syncdata.FrameMessage
	m.ReadBlit(r)
	switch log := &c.s.log; {
	case r.Err() != nil:
		return r.Err()
	case m.Tick != log.end():
		return fmt.Errorf("the host sent the frame of tick %d in place of %d", m.Tick, log.end())
	case log.size()+r.Len() > maxLogSize:
		return fmt.Errorf("the client fell more than %d bytes of frames behind", maxLogSize)
	default:
		log.append(r.Rest())
		return nil
	}
}

func (c *client) handleChecksum(r *blit.Reader) error {
	var m syncdata.ChecksumMessage
	m.ReadBlit(r)
	if err := r.Finish(); err != nil {
		return err
	}
	if m.Tick < c.checked || m.Tick >= c.s.log.end() || !c.s.compares(m.Tick) {
		return fmt.Errorf("the host sent a checksum for tick %d out of turn", m.Tick)
	}
	c.checked = m.Tick + 1
	c.compare(&c.checksums.host, m)
	return nil
}

func (c *client) checksum(m syncdata.ChecksumMessage) { c.compare(&c.checksums.own, m) }

func (c *client) compare(side *queue[syncdata.ChecksumMessage], m syncdata.ChecksumMessage) {
	if c.desynced {
		return
	}
	side.push(m)
	if tick, found := c.checksums.mismatch(); found {
		c.desynced = true
		c.s.events.push(Event{Kind: Desynced, Tick: tick, Seat: c.s.seat})
		c.send(encode(&c.buffer, kindDesync, syncdata.DesyncMessage{Tick: tick}, nil))
	}
}

// input only extends the run, since all calls of one update have the same sample.
func (c *client) input(_, to uint64, wire []byte) {
	c.unsent.To, c.sample = to, append(c.sample[:0], wire...)
}

func (c *client) command(tick uint64, id ecs.CommandID, wire []byte) {
	c.send(encode(&c.buffer, kindCommand, syncdata.CommandMessage{Tick: tick, Command: uint32(id)}, wire))
}

func (c *client) flush() {
	// An absent player stays silent until it has caught up, since the host then waits for it.
	if c.unsent.From < c.unsent.To && c.unsent.To >= c.s.log.end() {
		c.send(encode(&c.buffer, kindInput, c.unsent, c.sample))
		c.unsent.From = c.unsent.To
	}
	if c.lost != nil && c.s.state != Ended && c.s.next == c.s.log.end() {
		c.s.fail(c.lost)
	}
}

// send leaves the end of a connection to arrive as an event, with its reason.
func (c *client) send(message []byte) {
	if err := c.net.Send(transport.Reliable, message); errors.Is(err, transport.ErrQueueFull) {
		c.net.Leave("the host stopped reading")
	} else if errors.Is(err, transport.ErrClosed) {
		c.net.Leave("the transport was closed")
	}
}

func (*client) seal(time.Time)         {}
func (*client) awaited() ecs.Seat      { return ecs.Host }
func (*client) reason(ecs.Seat) string { return "" }
func (c *client) close() error         { return c.net.Close() }
