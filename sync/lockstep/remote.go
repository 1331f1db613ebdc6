package lockstep

import (
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode"

	"github.com/ecsgen/ecsgen/runtime/blit"
	"github.com/ecsgen/ecsgen/sync/internal/messages"
	"github.com/ecsgen/ecsgen/sync/internal/peer"
	"github.com/ecsgen/ecsgen/sync/session"
	"github.com/ecsgen/ecsgen/sync/transport"
)

// A remote is a client as the host knows it.
type remote struct {
	*peer.Guest
	h       *host
	started bool
	// warned says that it has been told where End stopped the match, and hasFinal the last checksum.
	warned, hasFinal bool
	// compared says that it has compared the last tick, and explained any desync.
	compared bool

	frames, checksums outbox
	inputs            inbox
	heartbeat         heartbeat
	progress          progress
	trips             trips
	approach          approach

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
	case !r.started:
		err = errors.New("the match has not started")
	case kind == kindInputs:
		r.readAcks(&in)
		err = r.handleInputs(&in)
	case kind == kindOldInputs:
		err = r.handleInputs(&in)
	case kind == kindDesync:
		err = r.handleDesync(&in)
	case kind == kindCompared:
		err = r.handleCompared()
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

// readAcks takes what it has received and compared.
func (r *remote) readAcks(in *blit.Reader) {
	h, frames, acked := r.h, r.frames.acked, r.acked()
	r.frames.readAck(in, &h.deltas)
	r.checksums.readAck(in, &h.s.checksums)
	if r.frames.acked > frames {
		r.timeTrip(frames)
	}
	verified, received := peer.ReadTick(in), in.Uvarint()
	if r.acked() > acked || verified > r.verified || received > r.progress.received {
		r.advance(received)
	}
	r.verified = max(r.verified, verified)
}

// acked returns the first tick whose frame or checksum it may lack.
func (r *remote) acked() uint64 { return min(r.frames.acked, r.checksums.acked) }

func (r *remote) handleInputs(in *blit.Reader) error {
	h, s := r.h, r.h.s
	seen := r.inputs.seen
	r.inputs.have = max(r.inputs.have, s.line.Sealed())
	r.inputs.lead = minus(s.line.Sealed()+uint64(s.window()), r.inputs.have)
	err := r.inputs.read(in, func(tick uint64, wire []byte) error {
		if r.Seat == session.NoSeat {
			return errors.New("a spectator has no input")
		}
		var err error
		if w := s.peer.World; w.Schema().Input != nil || len(wire) > 0 { // without input, the empty one keeps peers in step
			err = w.CheckInput(wire)
		}
		if err == nil {
			s.line.Learn(r.Seat, tick, wire)
			h.relay.note(r.Seat, tick)
		}
		return err
	})
	if err == nil && r.inputs.seen > seen && r.Seat != session.NoSeat && r.isLevel() {
		h.await(r.Seat)
	}
	return err
}

func (r *remote) handleDesync(in *blit.Reader) error {
	var m messages.Desync
	m.ReadBlit(in)
	switch s := r.h.s; {
	case in.Err() != nil:
		return in.Err()
	case m.Tick >= s.line.Confirmed():
		return fmt.Errorf("a desync is at tick %d, which the host has not run", m.Tick)
	case r.asked || r.upload.active() || m.Tick < r.desync:
		return fmt.Errorf("a desync at tick %d is out of turn", m.Tick)
	}
	r.desync, r.asked, r.owesReport = m.Tick+1, true, true
	r.h.s.peer.Tell(session.Event{Kind: session.Desynced, Tick: m.Tick, Seat: r.Seat})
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
	r.h.s.peer.Tell(session.Event{Kind: session.Explained, Tick: r.desync - 1, Seat: r.Seat, Reason: plain})
	return nil
}

// start brings it into the match, at a recent confirmed tick.
func (r *remote) start() {
	h, s := r.h, r.h.s
	if h.entry.pack == nil {
		h.entry.tick, h.entry.pack = s.line.Confirmed(), newPack(s.line.ConfirmedState())
	}
	rules, tick := s.rules, h.entry.tick
	rules.Tick, rules.Sealed = tick, h.sealed()
	var before []byte
	if tick > s.rules.Tick {
		h.frame.Reset() // the next delta needs the inputs alone, and a command may be long
		for seat, wire := range s.line.Frame(tick - 1).Inputs() {
			h.frame.SetInputWire(seat, wire)
		}
		before, _ = h.frame.AppendBinary(nil) // it never fails
	}
	if r.started = r.send(transport.Reliable, peer.Encode(&h.buffer, kindStart, rules, before)); r.started {
		r.frames, r.checksums, r.verified = newOutbox(tick), newOutbox(tick), tick
		r.inputs = newInbox(tick, s.window(), peer.MaxInput, 0)
		r.upload = upload{pack: h.entry.pack}
		r.advance(0)
	}
}

// prepareUpload takes the snapshot that it is owed, if any: to start from, or to explain a desync.
func (r *remote) prepareUpload() {
	s, now := r.h.s, r.h.s.peer.Now
	if !r.started {
		r.start()
	} else if r.asked && now.Sub(r.served).Abs() >= time.Second {
		r.asked, r.served = false, now
		state := s.line.State(r.desync)
		if state == nil {
			state = s.line.ConfirmedState()
		}
		t := newThrottle(now, r.h.core.Net.Stats(r.Peer).RoundTrip, r.progress.received)
		r.upload = upload{pack: newPack(state), throttle: &t}
	}
}

func (r *remote) flush() {
	h, s, now := r.h, r.h.s, r.h.s.peer.Now
	if reason := r.tooFarBehind(); reason != "" {
		h.core.Net.Lose(r.Peer, reason)
		return
	}
	room := uploadPerUpdate
	if t := r.upload.throttle; t != nil {
		room = t.room(now, h.core.Net.ReliableBytes(r.Peer), r.progress.received)
	}
	r.upload.proceed(&h.buffer, room, r.send)
	due := r.frames.hasNews(&h.deltas) || r.heartbeat.due(now, s.peer.World.TickRate())
	if r.lagging() {
		// It could not keep the newest frames yet, so it gets them once, in order, and in batches.
		due = now.Sub(r.heartbeat.last) >= batchInterval
		if due {
			r.frames.wanted, r.checksums.wanted = h.deltas.End(), s.checksums.End()
		}
	}
	if due {
		r.heartbeat.last = now
		b := blit.AppendUvarint(append(h.buffer[:0], kindFrames), s.peer.Clock.Due)
		b = r.inputs.appendAck(append(b, byte(s.peer.Clock.Part*256/peer.WholeTick)))
		b = r.frames.appendRecent(b, &h.deltas, frameRepeats)
		h.buffer = r.checksums.appendRecent(b, &s.checksums, checksumRepeats)
		r.send(transport.Unreliable, h.buffer)
	}
	r.resend()
}

func (r *remote) resend() {
	h := r.h
	if h.s.cut != peer.MaxTick && !r.warned {
		h.buffer = blit.AppendUvarint(append(h.buffer[:0], kindEnd), h.s.cut)
		r.warned = r.send(transport.Reliable, h.buffer)
	}
	if h.s.ending.begun && h.s.rules.ChecksumInterval != 0 && !r.hasFinal {
		r.hasFinal = r.send(transport.Reliable, peer.Encode(&h.buffer, kindFinal, h.s.ending.final, nil))
	}
	r.frames.resend(&h.buffer, kindOldFrames, &h.deltas, r.send)
	r.checksums.resend(&h.buffer, kindOldChecksums, &h.s.checksums, r.send)
}

// send needs no more than a yes or no: a full connection is tried again, and the
// end of one arrives as an event.
func (r *remote) send(delivery transport.Delivery, message []byte) bool {
	return r.h.core.Offer(r.Guest, delivery, message)
}
