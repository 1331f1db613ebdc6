package replicate

import (
	"errors"
	"fmt"
	"math"
	"math/bits"
	"slices"
	"time"

	"github.com/ecsgen/ecsgen/generated/syncdata"
	"github.com/ecsgen/ecsgen/runtime/blit"
	"github.com/ecsgen/ecsgen/runtime/delta"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	recording "github.com/ecsgen/ecsgen/runtime/record"
	"github.com/ecsgen/ecsgen/sync/internal/gate"
	"github.com/ecsgen/ecsgen/sync/replay"
	"github.com/ecsgen/ecsgen/sync/session"
	"github.com/ecsgen/ecsgen/sync/transport"
)

type host struct {
	interest
	sender
	news
	net     *gate.Host
	remotes []*remote

	// tick follows the world's, except that it never goes back when the game restores that.
	tick, interval, sentTick uint64
	// frame gathers the next tick's inputs and commands.
	frame, ran  ecs.Frame
	own, orders commands
	seats       syncdata.Seats
	// leaving has the seats whose Left is in frame.
	leaving  uint64
	previous *ecs.World
	asked    []byte
	// ending says that the next update is the last.
	ending   bool
	recorder *replay.Recorder
	// held says that mayStep, which is an inspector's, refused the last tick that was due.
	mayStep func() bool
	held    bool
}

func newHost(s *Session, net *gate.Host) *host {
	h := &host{net: net, interval: uint64(max(math.Round(float64(s.rate)/float64(s.config.UpdateRate)), 1))}
	h.Session, h.scan, h.round = s, delta.NewScan(s.world), 1
	return h
}

func (h *host) update(now time.Time) {
	for e, ok := h.net.Poll(now); ok; e, ok = h.net.Poll(now) {
		h.handle(e)
	}
	if h.state == session.Waiting && bits.OnesCount64(h.net.Taken()) >= h.config.Players {
		h.begin()
	}
	if h.state != session.Running {
		return
	}
	ticks, input := h.due(h.tick)
	for i := 0; i < ticks && h.err == nil; i++ {
		if h.held = !h.ending && !h.mayStep(); !h.held {
			h.step(input)
		}
	}
	last := h.ending && ticks > 0
	if (last || h.tick/h.interval != h.sentTick/h.interval) && h.err == nil {
		h.sentTick = h.tick
		h.broadcast()
	}
	if last && h.err == nil {
		h.state = session.Ended
		h.net.Lock("the match has ended")
		for _, r := range h.remotes {
			h.tell(r, message(h.buffer, kindEnd, h.tick))
		}
	}
}

// End ends the match after the next update that runs a tick. That update goes reliably, with
// the singletons and as many entities as a client's budget allows, and each client ends on
// it. It fails on a client.
func (s *Session) End() error {
	switch {
	case s.host == nil:
		return errors.New("replicate: only the host can end the match")
	case s.state != session.Running:
		return fmt.Errorf("replicate: cannot end the match while the session is %v", s.state)
	}
	s.host.ending = true
	return nil
}

func (h *host) begin() {
	h.tick, h.sentTick = h.world.Tick(), h.world.Tick()
	if h.start(h.tick); h.config.Replay != nil {
		var err error
		h.recorder, err = replay.NewRecorder(h.config.Replay, h.schedule, recording.Config{GameVersion: h.config.GameVersion})
		h.recorded(err)
	}
	for _, r := range h.remotes {
		h.welcome(r)
	}
	for taken := h.net.Taken(); taken != 0; taken &= taken - 1 {
		h.changeSeat(ecs.Seat(bits.TrailingZeros64(taken)), syncdata.ChangeJoined, "")
	}
}

func (h *host) welcome(r *remote) {
	r.heardTick = h.tick
	h.tell(r, message(h.buffer, kindStart, h.interval, h.seats.Taken, h.seats.Absent, h.tick))
}

// tell sends a message that must arrive.
func (h *host) tell(r *remote, payload []byte) {
	h.buffer = payload
	if err := h.net.Send(r.peer, transport.Reliable, payload); errors.Is(err, transport.ErrQueueFull) {
		h.net.Drop(r.peer, "the client is not keeping up")
	}
}

func (h *host) handle(e gate.Event) {
	i := slices.IndexFunc(h.remotes, func(r *remote) bool { return r.peer == e.Peer })
	switch e.Kind {
	case gate.Joined:
		h.announce(session.Event{Kind: session.Connected, Tick: h.tick, Seat: e.Seat})
		r := newRemote(e.Peer, e.Seat)
		if h.remotes = append(h.remotes, r); h.state != session.Running {
			return
		}
		if h.welcome(r); h.seats.Taken>>e.Seat&1 != 0 {
			h.changeSeat(e.Seat, syncdata.ChangeReturned, "")
		} else {
			h.changeSeat(e.Seat, syncdata.ChangeJoined, "")
		}
	case gate.Message:
		h.receive(h.remotes[i], e)
	case gate.Left:
		h.announce(session.Event{Kind: session.Disconnected, Tick: h.tick, Seat: e.Seat, Reason: e.Reason})
		r := h.remotes[i]
		h.spare = append(h.spare, r.ghosts[1:]...)
		if h.remotes = slices.Delete(h.remotes, i, i+1); h.state != session.Running {
			h.net.Release(e.Seat)
		} else if r.commands.moveTo(&h.frame, r.seat, playerWaiting); e.Lost {
			h.changeSeat(e.Seat, syncdata.ChangeTimedOut, e.Reason)
		} else {
			h.changeSeat(e.Seat, syncdata.ChangeLeft, e.Reason)
		}
	case gate.Expired:
		h.changeSeat(e.Seat, syncdata.ChangeLeft, e.Reason)
	case gate.Refused:
		h.announce(session.Event{Kind: session.Refused, Tick: h.tick, Seat: ecs.Host, Reason: e.Reason})
	}
}

func (h *host) changeSeat(seat ecs.Seat, change syncdata.Change, reason string) {
	if seat == session.NoSeat {
		return
	}
	bit := uint64(1) << seat
	h.seats.Taken, h.seats.Absent = h.seats.Taken|bit, h.seats.Absent&^bit
	switch change {
	case syncdata.ChangeTimedOut:
		h.seats.Absent |= bit
	case syncdata.ChangeLeft:
		h.seats.Taken, h.leaving = h.seats.Taken&^bit, h.leaving|bit
		h.net.Withhold(h.leaving)
	}
	ecs.AddCommand(&h.frame, ecs.Host, syncdata.ChangeSeat{Seat: uint8(seat), Change: change})
	h.announce(session.Event{Kind: gate.SeatEvents[change], Tick: h.tick, Seat: seat, Reason: reason})
	for _, r := range h.remotes {
		h.tell(r, message(h.buffer, kindSeat, h.tick, uint64(seat), uint64(change), h.seats.Taken, h.seats.Absent))
	}
}

// Kick has the host drop a player and free its seat, also one that is kept for a reconnect.
func (s *Session) Kick(seat ecs.Seat, reason string) error {
	switch r := s.seated(seat); {
	case r != nil:
		s.host.net.Drop(r.peer, reason)
	case s.host != nil && s.host.net.Release(seat):
		s.host.changeSeat(seat, syncdata.ChangeLeft, reason)
	default:
		return fmt.Errorf("replicate: this peer hosts no client on %v", seat)
	}
	return nil
}

func (h *host) receive(r *remote, e gate.Event) {
	switch kind := e.Payload[0]; {
	case h.state == session.Ended:
	case kind == kindInput && h.takeInput(r, unseal(e.Payload)):
	case e.Delivery == transport.Unreliable:
		h.stats.Damaged++
	case kind != kindCommand || r.seat == session.NoSeat:
		h.net.Drop(r.peer, "the client sent a message that is not its to send")
	default:
		if err := h.takeCommand(r, e.Payload[1:]); err != nil {
			h.net.Drop(r.peer, err.Error())
		}
	}
}

func (h *host) takeCommand(r *remote, payload []byte) error {
	reader := blit.NewReader(payload)
	id := ecs.CommandID(min(reader.Uvarint(), math.MaxUint32))
	h.asked = append(h.asked[:0], reader.Rest()...)
	if err := h.admitCommand(id, h.asked, r.commands.cost(), playerFrame, playerWaiting); err != nil {
		return err
	}
	translate(h.codec.commands[id], h.asked, r.handleOf)
	if approve := h.config.Approve; approve != nil {
		if err := approve(ecs.FrameCommand{Sender: r.seat, ID: id, Wire: h.asked}); err != nil {
			r.settled += len(h.asked) + commandOverhead
			h.tell(r, fmt.Appendf(message(h.buffer, kindRejection, h.tick, uint64(id)), "%.256s", err))
			return nil
		}
	}
	r.commands.push(id, h.asked)
	return nil
}

func (h *host) step(input []byte) {
	if input != nil {
		h.frame.SetInputWire(h.seat, input)
	}
	h.orders.moveTo(&h.frame, ecs.Host, hostFrame)
	h.own.moveTo(&h.frame, h.seat, playerFrame)
	for _, r := range h.remotes {
		if wire := r.inputs.take(h.rate); wire != nil {
			h.buffer = append(h.buffer[:0], wire...)
			translate(h.world.Schema().Input.Type, h.buffer, r.handleOf)
			h.frame.SetInputWire(r.seat, h.buffer)
		}
		r.settled += r.commands.moveTo(&h.frame, r.seat, playerFrame)
	}
	if h.previous != nil {
		h.previous.CopyFrom(h.world)
	}
	if err := h.stepFrame(); err != nil {
		h.err = errors.Join(err, h.end(err))
		return
	}
	h.gatherEvents()
	h.effects.Happened(h.world, h.tick)
	h.frame, h.ran, h.leaving = h.ran, h.frame, 0 // OnTick may kick a player, which goes in the next frame
	h.frame.Reset()
	h.net.Withhold(0)
	if h.tick++; h.config.OnTick != nil {
		h.config.OnTick(h.tick-1, &h.ran)
	}
}

// stepFrame runs the frame, and records it if it can: a failed write doesn't end the match.
func (h *host) stepFrame() error {
	if h.recorder == nil {
		return h.schedule.StepFrame(&h.frame)
	}
	before := h.world.Tick()
	err := h.recorder.StepFrame(&h.frame)
	if h.world.Tick() == before {
		return err
	}
	h.recorded(err)
	return nil
}

func (h *host) recorded(err error) {
	if err != nil {
		h.recorder = nil
		h.announce(session.Event{Kind: session.RecordingFailed, Tick: h.tick, Seat: h.seat, Reason: err.Error()})
	}
}

func (h *host) broadcast() {
	h.refresh()
	h.gatherSingletons()
	for _, r := range h.remotes {
		h.look(r.seat)
		h.reconcile(r)
		h.sendState(r, h.sendEvents(r))
		if r.settled > 0 {
			h.tell(r, message(h.buffer, kindSettled, uint64(r.settled)))
			r.settled = 0
		}
	}
	h.clearNews()
}
