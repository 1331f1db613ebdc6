package lockstep

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/bits"
	"slices"
	"time"

	"github.com/ecsgen/ecsgen/generated/syncdata"
	"github.com/ecsgen/ecsgen/runtime/blit"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/sync/session"
	"github.com/ecsgen/ecsgen/sync/transport"
)

// host feeds the sealer, and sends the log to each client.
type host struct {
	s       *Session
	net     *session.Host
	sealer  sealer
	remotes []*remote
	reasons [ecs.MaxSeats]string
	buffer  []byte
}

// A remote is a client as the host knows it.
type remote struct {
	peer transport.Peer
	seat ecs.Seat
	// sent is the first tick whose frame it has not been sent.
	sent     uint64
	desynced bool
}

func (h *host) receive(now time.Time) {
	for e, ok := h.net.Poll(now); ok; e, ok = h.net.Poll(now) {
		i := slices.IndexFunc(h.remotes, func(r *remote) bool { return r.peer == e.Peer })
		switch e.Kind {
		case session.Joined:
			h.remotes = append(h.remotes, &remote{peer: e.Peer, seat: e.Seat})
		case session.Message:
			if err := h.handle(h.remotes[i], e.Payload); err != nil {
				h.net.Drop(e.Peer, "the client sent a bad message: "+err.Error())
			}
		case session.Left:
			h.remotes = slices.Delete(h.remotes, i, i+1)
			h.reasons[e.Seat] = e.Reason
			if logged := h.sealer.leave(e.Seat); !logged && h.s.state != Waiting {
				h.refused(e.Reason)
			}
		case session.Refused:
			h.refused(e.Reason)
		}
	}
	if h.s.state == Waiting && bits.OnesCount64(h.net.Taken()) == h.s.config.Players {
		h.start(now)
	}
}

func (h *host) refused(reason string) {
	h.s.events.push(Event{Kind: Refused, Tick: h.s.world.Tick(), Seat: ecs.Host, Reason: reason})
}

func (h *host) start(now time.Time) {
	w, c := h.s.world, &h.s.config
	if err := c.checkRules(w); err != nil { // the world may have been restored since
		h.s.fail(err)
		return
	}
	rules := syncdata.StartMessage{
		Tick: w.Tick(), Checksum: w.Checksum(), EndTick: c.EndTick, InputDelay: uint8(c.InputDelay),
		ChecksumInterval: uint32(min(max(cmp.Or(c.ChecksumInterval, 1), 0), math.MaxInt32)),
	}
	h.s.start(now, rules)
	h.net.Lock("the match has started")
	h.sealer.start(w)
	size := 0
	if input := w.Schema().Input; input != nil {
		size = input.Type.MaxWire
	}
	for seat := range eachSeat(h.net.Taken()) {
		h.sealer.join(seat, newInputWindow(h.window(), size))
	}
	for _, r := range h.remotes {
		r.sent = rules.Tick
		if err := h.net.Send(r.peer, transport.Reliable, encode(&h.buffer, kindStart, rules, nil)); err != nil {
			h.net.Drop(r.peer, err.Error())
		}
	}
}

// window is how many unsealed ticks a player can have given input for.
func (h *host) window() int { return int(h.s.rules.InputDelay) + 1 }

// handle takes the seat from the connection: no message names one.
func (h *host) handle(from *remote, payload []byte) error {
	if h.s.state == Waiting {
		return errors.New("the match has not started")
	}
	r := blit.NewReader(payload[1:])
	switch payload[0] {
	case kindInput:
		return h.handleInput(from, &r)
	case kindCommand:
		return h.handleCommand(from, &r)
	case kindDesync:
		return h.handleDesync(from, &r)
	}
	return fmt.Errorf("kind %d is not a client's", payload[0])
}

// checkLead refuses a tick that no honest player has reached.
func (h *host) checkLead(tick uint64) error {
	if limit := h.s.log.end() + uint64(h.window()); tick > limit {
		return fmt.Errorf("tick %d is too far ahead of the log, which ends at %d", tick, h.s.log.end())
	}
	return nil
}

func (h *host) handleInput(from *remote, r *blit.Reader) error {
	var m syncdata.InputMessage
	m.ReadBlit(r)
	if err := cmp.Or(r.Err(), h.checkLead(m.To)); err != nil {
		return err
	}
	if m.From >= m.To {
		return fmt.Errorf("an input is for no tick: from %d to %d", m.From, m.To)
	}
	if h.sealer.hasInput || r.Len() > 0 {
		if err := h.s.world.CheckInput(r.Rest()); err != nil {
			return err
		}
	}
	h.sealer.put(from.seat, m.From, m.To, h.s.log.end(), r.Rest())
	return nil
}

func (h *host) handleCommand(from *remote, r *blit.Reader) error {
	var m syncdata.CommandMessage
	m.ReadBlit(r)
	id, wire, queue := ecs.CommandID(m.Command), r.Rest(), &h.sealer.commands[from.seat]
	if err := cmp.Or(r.Err(), h.checkLead(m.Tick), checkCommand(h.s.world, id, wire, playerQuota)); err != nil {
		return err
	}
	if queue.cost+cost(wire) > playerQuota.waiting {
		return fmt.Errorf("more than %d bytes of commands are waiting", playerQuota.waiting)
	}
	queue.push(m.Tick, id, wire)
	return nil
}

func (h *host) handleDesync(from *remote, r *blit.Reader) error {
	var m syncdata.DesyncMessage
	m.ReadBlit(r)
	if err := r.Finish(); err != nil {
		return err
	}
	if m.Tick >= h.s.next {
		return fmt.Errorf("a desync is at tick %d, which the host has not run", m.Tick)
	}
	if !from.desynced {
		from.desynced = true
		h.s.events.push(Event{Kind: Desynced, Tick: m.Tick, Seat: from.seat})
	}
	return nil
}

func (h *host) input(from, to uint64, wire []byte) {
	h.sealer.put(h.s.seat, from, to, h.s.log.end(), wire)
}

func (h *host) command(tick uint64, id ecs.CommandID, wire []byte) {
	h.sealer.commands[h.s.seat].push(tick, id, wire)
}

func (h *host) seal(now time.Time) {
	s := h.s
	for tick := s.log.end(); tick < s.horizon(); tick++ {
		if missing := h.sealer.missing(tick); missing != 0 {
			if tick != s.next || s.config.StallLimit == 0 || !s.stall.lasted(now, s.config.StallLimit) {
				return
			}
			h.sealer.timeOut(missing)
		}
		s.log.append(h.sealer.seal(tick))
	}
}

func (h *host) awaited() ecs.Seat {
	return ecs.Seat(bits.TrailingZeros64(h.sealer.missing(h.s.log.end())))
}

func (h *host) reason(seat ecs.Seat) string { return h.reasons[seat] }

// checksum follows the frame of its tick. A client that can't take it now misses it.
func (h *host) checksum(m syncdata.ChecksumMessage) {
	for _, r := range h.remotes {
		if h.sendFrames(r); r.sent > m.Tick && !r.desynced {
			h.send(r, encode(&h.buffer, kindChecksum, m, nil))
		}
	}
}

func (h *host) flush() {
	for _, r := range h.remotes {
		h.sendFrames(r)
	}
}

// sendFrames sends as much of the log as the connection takes.
func (h *host) sendFrames(r *remote) {
	log := &h.s.log
	if r.sent < log.first {
		h.net.Drop(r.peer, fmt.Sprintf("the client stopped reading, and fell more than %d ticks behind", history))
		return
	}
	for r.sent < log.end() && h.send(r, encode(&h.buffer, kindFrame, syncdata.FrameMessage{Tick: r.sent}, log.at(r.sent))) {
		r.sent++
	}
}

// send needs no more than a yes or no: a full connection is tried again, and the
// end of one arrives as an event.
func (h *host) send(r *remote, message []byte) bool {
	return h.net.Send(r.peer, transport.Reliable, message) == nil
}

func (h *host) close() error { return h.net.Close() }
