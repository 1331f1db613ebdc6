package replicate

import (
	"errors"
	"math"
	"slices"

	"github.com/ecsgen/ecsgen/runtime/delta"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/sync/internal/gate"
	"github.com/ecsgen/ecsgen/sync/internal/peer"
	"github.com/ecsgen/ecsgen/sync/session"
	"github.com/ecsgen/ecsgen/sync/transport"
)

// host runs the ticks, and sends each client what it sees. It is a [peer.HostModel].
type host struct {
	session *Session
	// These are the session's.
	peer   *peer.Peer
	world  *ecs.World
	codec  *codec
	config *Config
	stats  *session.Stats

	registry   registry
	interest   interest
	sender     sender
	news       news
	actors     actorLog
	buffers    bufferSender
	core       *peer.Host
	remotes    []*remote
	properties properties
	// welcomed counts the connections that have entered the match.
	welcomed uint64
	secret   secret
	// judged has the time of each seat's latest moment, which outlasts a connection.
	judged [ecs.MaxSeats]uint64

	// stamp is the present time, and paused how much of it was spent in pauses. The rest follows the
	// world's tick, except that it never goes back when the game restores that.
	stamp, paused uint64
	// interval is the ticks between updates at the present speed, and sent the time of the last.
	interval uint64
	sent     updateTime
	frame    ecs.Frame
	previous *ecs.World
	// checksum and assets are the world's after the last tick that was recorded.
	checksum, assets uint64
	// ending says that the next update is the last, and held that the last tick that was due did not run.
	ending, held bool
}

func newHost(s *Session) *host {
	h := &host{session: s, peer: s.peer, world: s.world, codec: s.codec, config: &s.config, stats: &s.stats}
	h.registry = registry{session: s, world: s.world, codec: s.codec, round: 1}
	h.interest = interest{registry: &h.registry, world: s.world, config: &s.config, scan: delta.NewScan(s.world)}
	h.registry.flights, h.interest.shot = newFlights(&h.registry), s.world.Schema().Fragment("projectile.Shot")
	if h.registry.flights != nil {
		h.interest.ignoreFlight()
	}
	h.actors, h.buffers = newActorLog(s.world), newBufferSender(markedBuffers(s.world))
	return h
}

func (h *host) update() {
	p := h.peer
	h.core.Receive()
	if h.core.Ready() {
		h.begin()
	}
	if p.State != session.Running {
		return
	}
	if h.ending { // the last update needs a tick
		p.Pace.Paused = false
	}
	h.interval = h.session.intervalAt(h.normalInterval())
	ticks := h.session.due(h.stamp)
	if p.Pace.Paused {
		h.wait(uint64(ticks))
	} else {
		h.run(ticks)
	}
	if p.Err != nil {
		return
	}
	p.AnnouncePause(h.Tick())
	last := h.ending && ticks > 0
	if last || h.stamp/h.interval != h.sent.stamp/h.interval {
		h.broadcast()
	}
	if last {
		p.State = session.Ended
		for _, r := range h.remotes {
			h.tell(r, peer.Numbers(h.session.buffer, kindEnd, h.stamp))
		}
	}
	h.core.Flush()
}

func (h *host) normalInterval() uint64 {
	return uint64(max(math.Round(float64(h.session.rate)/float64(h.config.UpdateRate)), 1))
}

// run runs ticks until the game pauses or an inspector holds it.
func (h *host) run(ticks int) {
	p := h.peer
	for i := 0; i < ticks && p.Err == nil && (!p.Pace.Paused || h.Tick() < p.Pace.PauseTick); i++ {
		h.held = !h.ending && !p.MayStep()
		if h.held {
			p.Clock.Due = h.stamp
			return
		}
		h.step()
	}
}

// wait lets the ticks of a pause pass. The last tick before them gets an update of its own.
func (h *host) wait(ticks uint64) {
	if h.sent.tick != h.Tick() {
		h.broadcast()
	}
	h.stamp, h.paused, h.held = h.stamp+ticks, h.paused+ticks, true
}

// End ends the match after the next update that runs a tick. That update goes reliably, with
// the singletons and as many entities as a client's budget allows, and each client ends on
// it. It fails on a client.
func (s *Session) End() error {
	err := s.peer.CheckControl("end the match")
	if err == nil {
		s.host.ending = true
	}
	return err
}

func (h *host) begin() {
	h.stamp = h.world.Tick()
	h.sent = updateTime{h.stamp, h.stamp}
	h.followFlights()
	h.peer.StartClock(h.stamp)
	h.peer.Start(h.stamp)
	h.recordState()
	h.core.Begin()
	h.logActors()
	for _, r := range h.remotes {
		h.welcome(r)
	}
}

func (h *host) welcome(r *remote) {
	r.heardStamp = h.stamp
	r.actors = h.newActorCursor()
	h.welcomed++
	if h.codec.predicts {
		r.seed = h.secret.connectionSeed(h.world.Seed(), h.welcomed)
	}
	h.tell(r, startMessage(h.session.buffer, h.normalInterval(), h.core.Seats(), h.Tick(), r.seed))
}

// tell sends a message that must arrive.
func (h *host) tell(r *remote, payload []byte) {
	h.session.buffer = payload
	h.core.Tell(r.Guest, payload)
}

func (h *host) remoteOf(g *peer.Guest) *remote {
	return h.remotes[slices.IndexFunc(h.remotes, func(r *remote) bool { return r.Guest == g })]
}

func (h *host) Tick() uint64     { return h.stamp - h.paused }
func (h *host) Unsealed() uint64 { return h.Tick() }
func (*host) Closing()           {}

func (h *host) Vacated(seat ecs.Seat, _ bool) { h.actors.vacate(seat) }

func (h *host) Connected(g *peer.Guest) {
	r := newRemote(g, h.config.BytesPerSecond)
	r.buffers = h.buffers.newCursors()
	h.remotes = append(h.remotes, r)
	if h.peer.State == session.Running {
		h.core.Enter(g.Seat)
		h.welcome(r)
	}
}

func (h *host) Disconnected(g *peer.Guest) {
	h.remoteOf(g).disconnected = true
	h.stats.LostInputs += h.remoteOf(g).inputs.waiting()
	h.remotes = slices.DeleteFunc(h.remotes, func(r *remote) bool { return r.Guest == g })
}

func (h *host) Handle(g *peer.Guest, e gate.Event) error {
	switch {
	case h.peer.State == session.Ended:
	case e.Payload[0] == kindInput && h.takeInput(h.remoteOf(g), unseal(e.Payload)):
	case e.Delivery == transport.Unreliable:
		h.stats.Damaged++
	default:
		return errors.New("it is not a client's to send")
	}
	return nil
}

// Import turns the IDs in a command into handles. It runs as soon as it can, so it names no tick.
func (h *host) Import(g *peer.Guest, earliest uint64, id ecs.CommandID, wire []byte) error {
	if earliest != 0 {
		return errors.New("a command names a tick")
	}
	translate(h.codec.commands[id], wire, h.remoteOf(g).handleOf)
	return nil
}

// compose makes h.frame that of the next tick.
func (h *host) compose() {
	p := h.peer
	h.frame.Reset()
	if wire, ok := p.Input(h.Tick()); ok && h.world.Schema().Input != nil {
		h.frame.SetInputWire(p.Seat, wire)
	}
	for _, r := range h.remotes {
		h.composeInput(r)
	}
	h.composeEntityKeys()
	p.GiveCommands(0)
	h.core.ReadSeats() // the game may have restored its world
	h.core.Compose(&h.frame, h.Tick(), h.core.Connections())
}

func (h *host) step() {
	p := h.peer
	h.compose()
	if h.previous != nil {
		h.previous.CopyFrom(h.world)
	}
	if p.Recording() && (h.world.Checksum() != h.checksum || h.world.Assets().Hash() != h.assets) {
		h.recordState()
	}
	if err := p.Schedule.StepFrame(&h.frame); err != nil {
		p.Fail(err)
		return
	}
	h.noteSpawns()
	if !delta.UsedEntityKeys(h.world) { // a replay needs them only for the ticks that draw for an entity
		h.frame.SetEntityKeys(nil)
	}
	if p.Recording() {
		h.checksum = h.world.Checksum()
		p.RecordTick(&h.frame, h.world, h.checksum)
	}
	h.tellSeats()
	h.gatherEvents()
	p.Effects.Happened(h.world, h.Tick())
	h.stamp++
	h.followFlights()
	h.logActors()
	if h.config.OnTick != nil {
		h.config.OnTick(h.Tick()-1, &h.frame)
	}
}

// recordState records the first state, or one that the game has changed between ticks.
func (h *host) recordState() {
	if h.peer.RecordState(); h.peer.Recording() {
		h.checksum, h.assets = h.world.Checksum(), h.world.Assets().Hash()
	}
}

// tellSeats tells every peer of the frame's changes of seats.
func (h *host) tellSeats() {
	for c := range h.frame.Commands() {
		change, ok := peer.SeatChange(c)
		if !ok {
			continue
		}
		h.peer.TellSeat(h.Tick(), change)
		h.interest.seatChanged(change)
		seats := h.core.Seats()
		for _, r := range h.remotes {
			h.tell(r, peer.Numbers(h.session.buffer, kindSeat, h.Tick(), uint64(change.Seat), uint64(change.Change), seats.Taken, seats.Absent))
		}
	}
}

func (h *host) broadcast() {
	h.sent = updateTime{h.stamp, h.Tick()}
	if h.peer.Pace.Paused {
		h.followFlights()
	}
	h.interest.refresh(slices.ContainsFunc(h.remotes, func(r *remote) bool { return h.interest.seesAll(r.Seat) }))
	h.scanBuffers()
	h.gatherSingletons()
	for _, r := range h.remotes {
		h.updateView(r)
		h.sendState(r, h.sendActors(r)+h.sendEvents(r))
	}
	h.settleActors()
	h.news.clearNews()
	h.registry.endRound()
}
