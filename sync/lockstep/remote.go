package lockstep

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode"

	"github.com/ecsgen/ecsgen/runtime/blit"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/sync/internal/messages"
	"github.com/ecsgen/ecsgen/sync/session"
	"github.com/ecsgen/ecsgen/sync/transport"
)

// A remote is a client as the host knows it.
type remote struct {
	h              *host
	peer           transport.Peer
	seat           ecs.Seat
	ready, started bool
	// warned says that it has been told where End stopped the match.
	warned bool

	frames, checksums outbox
	inputs            inbox
	pulse             pulse
	// pace is what it was last told.
	pace messages.Pace
	// commands is the cost of all that it has sent.
	commands uint64

	upload upload
	// It has compared the checksums before verified.
	verified uint64
	// It is owed the state whose Tick is desync if asked is set, a second after served.
	desync uint64
	asked  bool
	served time.Time
	// owesReport says that it has yet to explain that desync.
	owesReport bool
}

// handle takes the seat from the connection: no message names one.
func (r *remote) handle(payload []byte) error {
	in := blit.NewReader(payload[1:])
	var err error
	switch kind := payload[0]; {
	case kind == kindReady:
		var m messages.Ready
		m.ReadBlit(&in)
		r.ready = m.Ready
	case !r.started:
		err = errors.New("the match has not started")
	case kind == kindInputs:
		r.frames.readAck(&in, &r.h.deltas)
		r.checksums.readAck(&in, &r.h.s.checksums)
		r.verified = max(r.verified, readTick(&in))
		err = r.handleInputs(&in)
	case kind == kindOldInputs:
		err = r.handleInputs(&in)
	case kind == kindCommand:
		return r.handleCommand(&in)
	case kind == kindDesync:
		err = r.handleDesync(&in)
	case kind == kindReport:
		return r.handleReport(in.Rest())
	default:
		err = fmt.Errorf("kind %d is not a client's", kind)
	}
	if err != nil {
		return err
	}
	return in.Finish()
}

func (r *remote) handleInputs(in *blit.Reader) error {
	h, s := r.h, r.h.s
	seen := r.inputs.seen
	r.inputs.have = max(r.inputs.have, s.log.end())
	r.inputs.lead = minus(s.log.end()+uint64(s.window()), r.inputs.have)
	err := r.inputs.read(in, func(tick uint64, wire []byte) error {
		if r.seat == session.NoSeat {
			return errors.New("a spectator has no input")
		}
		err := checkInput(s.world, wire)
		if err == nil {
			s.learn(r.seat, tick, wire)
			h.relay.note(r.seat, tick)
		}
		return err
	})
	if err == nil && r.inputs.seen > seen && r.seat != session.NoSeat {
		h.sealer.await(r.seat)
	}
	return err
}

// waiting returns the cost of its commands that are queued. The queue may also hold some
// from before a reconnect.
func (r *remote) waiting() uint64 {
	if r.seat == session.NoSeat {
		return 0
	}
	return min(r.commands, uint64(r.h.sealer.commands[r.seat].cost))
}

func (r *remote) handleCommand(in *blit.Reader) error {
	h, s := r.h, r.h.s
	var m messages.Command
	m.ReadBlit(in)
	c := ecs.FrameCommand{Sender: r.seat, ID: ecs.CommandID(m.Command), Wire: in.Rest()}
	switch err := cmp.Or(in.Err(), checkCommand(s.world, c.ID, c.Wire, playerQuota)); {
	case err != nil:
		return err
	case r.seat == session.NoSeat:
		return errors.New("a spectator has no commands")
	case m.Tick > s.log.end()+uint64(s.window()):
		return fmt.Errorf("tick %d is too far ahead of the log, which ends at %d", m.Tick, s.log.end())
	case int(r.waiting())+cost(c.Wire) > playerQuota.waiting || h.sealer.commands[r.seat].cost > 2*playerQuota.waiting:
		return fmt.Errorf("more than %d bytes of commands are waiting", playerQuota.waiting)
	}
	r.commands += uint64(cost(c.Wire))
	if err := h.propose(m.Tick, c); err != nil {
		rejection, reason := messages.Rejection{Command: m.Command}, err.Error()
		rejection.Reason.Set(strings.ToValidUTF8(reason[:min(len(reason), rejection.Reason.Cap())], ""))
		r.send(transport.Reliable, encode(&h.buffer, kindRejection, rejection, nil))
	}
	return nil
}

func (r *remote) handleDesync(in *blit.Reader) error {
	var m messages.Desync
	m.ReadBlit(in)
	switch s := r.h.s; {
	case in.Err() != nil:
		return in.Err()
	case m.Tick >= s.confirmed:
		return fmt.Errorf("a desync is at tick %d, which the host has not run", m.Tick)
	case r.asked || r.upload.active() || m.Tick < r.desync:
		return fmt.Errorf("a desync at tick %d is out of turn", m.Tick)
	}
	r.desync, r.asked, r.owesReport = m.Tick+1, true, true
	r.h.s.events.push(session.Event{Kind: session.Desynced, Tick: m.Tick, Seat: r.seat})
	return nil
}

// handleReport drops control characters, since the text is likely to be printed.
func (r *remote) handleReport(text []byte) error {
	if !r.owesReport || len(text) > maxReportText {
		return errors.New("a report is out of turn, or too long")
	}
	r.owesReport = false
	plain := strings.Map(func(c rune) rune {
		if c != '\n' && !unicode.IsPrint(c) {
			return -1
		}
		return c
	}, string(text))
	r.h.s.events.push(session.Event{Kind: session.Explained, Tick: r.desync - 1, Seat: r.seat, Reason: plain})
	return nil
}

// start brings it into the match, at a recent confirmed tick.
func (r *remote) start() {
	h, s := r.h, r.h.s
	if h.entry.packed == nil {
		h.entry.tick, h.entry.packed = s.confirmed, pack(s.confirmedState())
	}
	rules, tick := s.rules, h.entry.tick
	rules.Tick = tick
	var before []byte
	if tick > s.rules.Tick {
		before = s.log.at(tick - 1)
	}
	if r.started = r.send(transport.Reliable, encode(&h.buffer, kindStart, rules, before)); r.started {
		r.frames, r.checksums, r.verified = newOutbox(tick), newOutbox(tick), tick
		r.inputs = newInbox(tick, s.window(), maxInput, 0)
		r.upload = upload{packed: h.entry.packed}
	}
}

func (r *remote) flush(now time.Time) {
	h, s := r.h, r.h.s
	if !r.started {
		if r.start(); !r.started {
			return
		}
	}
	acked := max(min(r.frames.acked, r.checksums.acked), h.deltas.first)
	if behind := minus(s.confirmed, acked); behind > uint64(s.config.Backlog) || h.deltas.runSize(acked, h.deltas.end()) > maxLogSize {
		h.net.Drop(r.peer, fmt.Sprintf("the client stopped acknowledging, and fell %d ticks behind", behind))
		return
	}
	if r.pace != s.pace && r.send(transport.Reliable, encode(&h.buffer, kindPace, s.pace, nil)) {
		r.pace = s.pace
	}
	if r.asked && now.Sub(r.served).Abs() >= time.Second {
		r.asked, r.served = false, now
		r.upload = upload{packed: pack(cmp.Or(s.states.at(r.desync), s.confirmedState()))}
	}
	r.upload.proceed(&h.buffer, r.send)
	if r.frames.hasNews(&h.deltas) || r.pulse.due(now, s.world.TickRate()) {
		r.pulse.last = now
		b := blit.AppendUvarint(append(h.buffer[:0], kindFrames), s.clock.due)
		b = r.inputs.appendAck(append(b, byte(s.clock.part*256/wholeTick)))
		b = blit.AppendUvarint(b, r.commands-r.waiting())
		b = r.frames.appendRecent(b, &h.deltas, frameRepeats)
		h.buffer = r.checksums.appendRecent(b, &s.checksums, checksumRepeats)
		r.send(transport.Unreliable, h.buffer)
	}
	r.resend()
}

func (r *remote) resend() {
	h := r.h
	if h.s.cut != maxTick && !r.warned {
		h.buffer = blit.AppendUvarint(append(h.buffer[:0], kindEnd), h.s.cut)
		r.warned = r.send(transport.Reliable, h.buffer)
	}
	r.frames.resend(&h.buffer, kindOldFrames, &h.deltas, r.send)
	r.checksums.resend(&h.buffer, kindOldChecksums, &h.s.checksums, r.send)
}

// send needs no more than a yes or no: a full connection is tried again, and the
// end of one arrives as an event.
func (r *remote) send(delivery transport.Delivery, message []byte) bool {
	return r.h.net.Send(r.peer, delivery, message) == nil
}
