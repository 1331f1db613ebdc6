package replicate

import (
	"errors"
	"math"
	"time"

	"github.com/ecsgen/ecsgen/generated/syncdata"
	"github.com/ecsgen/ecsgen/runtime/blit"
	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/sync/internal/gate"
	"github.com/ecsgen/ecsgen/sync/internal/peer"
	"github.com/ecsgen/ecsgen/sync/session"
	"github.com/ecsgen/ecsgen/sync/transport"
)

type client struct {
	session *Session
	// These are the session's.
	peer   *peer.Peer
	world  *ecs.World
	codec  *codec
	config *Config
	stats  *session.Stats

	mirror     mirror
	playback   playback
	prediction prediction
	actors     actorMirror
	buffers    bufferMirror
	recorder   recorder
	// core is nil in a viewer, which plays a demo.
	core *peer.Client
	sync *syncdata.World
	// normalInterval is the ticks between updates, or 0 before the start, and interval the same at the present speed.
	normalInterval, interval uint64

	// newest is the number of the latest datagram. Bit n of arrived is the one n before it.
	newest, arrived uint64
	unacknowledged  int
	// newestStamp is the latest that the host has sent. A datagram from before horizon is too old.
	newestStamp, horizon uint64
	// servedStamp is the latest update from which the host has not withheld all records.
	servedStamp uint64
	updates     updateLog
	// tick is the one that the world shows.
	tick uint64
	// ending says that it is shown the last update.
	ending bool
	// unannounced is the first tick at which a pause would be news.
	unannounced uint64

	inputs outbox
	pacer  pacer
	// ticked counts the ticks of its own clock, from 0.
	ticked uint64

	records []record
	decoded state
	guess   state
}

func newClient(s *Session) *client {
	c := &client{session: s, peer: s.peer, world: s.world, codec: s.codec, config: &s.config, stats: &s.stats}
	c.sync, c.actors.actorModules = syncdata.Bind(s.world), bindActorModules(s.world)
	c.buffers = newBufferMirror(markedBuffers(s.world))
	return c
}

func (c *client) update(elapsed float64) {
	p := c.peer
	if p.State == session.Running {
		c.advance(elapsed)
		c.prediction.elapsed += elapsed
	}
	if p.State != session.Ended {
		c.core.Receive()
	}
	if c.core.Lost != nil && p.State != session.Ended {
		p.Fail(c.core.Lost)
	}
	if p.State != session.Running {
		c.closeEvents(math.MaxUint64)
		return
	}
	p.GiveCommands(0)
	c.interval = c.session.intervalAt(c.normalInterval)
	c.runClock(elapsed)
	if c.unacknowledged > 0 || c.inputs.due() {
		c.sendInput()
	}
	c.announcePause()
	c.present()
}

// runClock makes an input for each tick that is due. It makes up no more than one update may run:
// the host has gone on without the others, so they would only wait there.
func (c *client) runClock(elapsed float64) {
	p := c.peer
	if p.Pace.Paused {
		p.Clock.Due, c.pacer.measuring = c.ticked, false
		return
	}
	p.Clock.Shift(c.pacer.shift(&c.inputs, elapsed))
	ticks := c.session.due(c.ticked)
	for range ticks {
		c.sample()
	}
	c.ticked += uint64(ticks)
	p.Clock.Due = c.ticked
}

// announcePause tells the game of a pause once an update from within it is shown.
func (c *client) announcePause() {
	p, was := c.peer, c.peer.Paused
	passed, _ := c.updates.reach(uint64(max(c.playback.time, 0)))
	if pace := &p.Pace; !pace.Paused && pace.PauseTick >= c.unannounced && passed >= pace.PauseTick {
		pace.Paused = true // it was over before it could be shown
		p.AnnouncePause(passed)
		pace.Paused = false
	}
	p.AnnouncePause(passed)
	if passed >= p.Pace.PauseTick {
		c.unannounced = max(c.unannounced, p.Pace.PauseTick+1)
	}
	c.prediction.outdated = c.prediction.outdated || p.Paused != was
}

// showsHostState is true on a client that is paused or has ended.
func (c *client) showsHostState() bool { return c.peer.Paused || c.ending }

// predictionEnd returns the input that prediction stops before.
func (c *client) predictionEnd() uint64 {
	if c.showsHostState() {
		return c.inputs.confirmed
	}
	return c.inputs.sampled
}

func (c *client) Tick() uint64 { return c.tick }

func (c *client) Closing() {
	if c.peer.State == session.Running {
		c.peer.GiveCommands(0)
	}
}

func (c *client) Export(id ecs.CommandID, wire []byte) { c.toNetwork(c.codec.commands[id], wire) }

func (c *client) Handle(e gate.Event) error {
	switch {
	case c.peer.State == session.Ended:
	case e.Payload[0] == kindState:
		if payload := unseal(e.Payload); c.takeState(payload) {
			c.record(e.Payload[:1+len(payload)])
		}
	case e.Delivery == transport.Unreliable:
		c.stats.Damaged++
	case !c.takeNotice(e.Payload[0], e.Payload[1:]):
		return errors.New("it is malformed")
	default:
		c.record(e.Payload)
	}
	return nil
}

func (c *client) takeNotice(kind byte, payload []byte) bool {
	if kind == kindActors {
		return c.peer.State == session.Running && c.actors.take(payload)
	}
	r := blit.NewReader(payload)
	first, running := r.Uvarint(), c.peer.State == session.Running
	switch {
	case r.Err() != nil || first > maxCounter:
		return false
	case kind == kindStart && !running && first > 0:
		seats, tick := syncdata.Seats{Taken: r.Uvarint(), Absent: r.Uvarint()}, r.Uvarint()
		c.prediction.seed = r.Uvarint()
		if r.Finish() != nil {
			return false
		}
		c.clearWorld()
		c.normalInterval, c.interval, *c.sync.Seats() = first, c.session.intervalAt(first), seats
		c.peer.StartClock(1) // so that the first update makes an input to spare
		c.peer.Start(tick)
		c.unannounced = max(tick, 1)
		c.startRecording(tick)
	case kind == kindSeat && running:
		seat, change, seats := r.Uvarint(), r.Uvarint(), syncdata.Seats{Taken: r.Uvarint(), Absent: r.Uvarint()}
		if r.Finish() != nil || max(seat, change) > math.MaxUint8 {
			return false
		}
		*c.sync.Seats() = seats
		return c.peer.TellSeat(first, syncdata.ChangeSeat{Seat: uint8(seat), Change: syncdata.Change(change)})
	case kind == kindEvents && running:
		confirmed, count := r.Uvarint(), r.Uvarint()
		return r.Err() == nil && c.takeEvents(first, confirmed, count, r.Rest())
	case kind == kindBuffer && running:
		return c.takeBuffer(first, r.Rest())
	case kind == kindNamed && running && first > 0:
		return c.takeNamed(first, &r)
	case kind == kindEnd && running && first > 0:
		// It skips the interpolation delay or takes back an extrapolation, and drops the inputs that will never run.
		c.playback.shownStamp, c.ending = min(c.playback.shownStamp, first-1), true
		c.playback.time, c.prediction.outdated = float64(first), true
		c.peer.Pace.Paused = false
		c.peer.AnnouncePause(c.tick)
		c.present()
		c.peer.State = session.Ended
	default:
		return false
	}
	return r.Err() == nil
}

// takeState keeps and acknowledges all of a datagram, or nothing, and reports which.
func (c *client) takeState(payload []byte) bool {
	r := blit.NewReader(payload)
	header, ok := readStateHeader(&r)
	number, stamp := header.number, header.stamp
	switch behind := c.newest - number; {
	case !ok || !c.hasSent(header.confirmed+header.waiting):
		c.stats.Damaged++
		return false
	case c.peer.State != session.Running, behind < 64 && c.arrived>>behind&1 != 0: // it overtook the start, or is a duplicate
		return false
	case number < c.newest && behind >= 64, stamp < c.horizon:
		c.stats.Late++
		return false
	}
	if fault := c.decode(stamp, header.count, r.Rest()); fault != nil {
		*fault++
		return false
	}
	for i := range c.records {
		c.keep(&c.records[i], stamp, header.confirmed)
	}
	if number > c.newest {
		c.newest, c.arrived = number, c.arrived<<(number-c.newest)
	}
	c.arrived |= 1 << (c.newest - number)
	c.updates.add(header)
	if !header.withheld {
		c.servedStamp = max(c.servedStamp, stamp)
	}
	c.prediction.spawns.settled = max(c.prediction.spawns.settled, header.settled)
	c.prediction.outdated = true
	if stamp > c.newestStamp {
		c.takeUpdate(header)
	}
	if c.unacknowledged++; c.unacknowledged >= maxBurst && !c.isViewer() {
		c.sendInput()
	}
	return true
}

// hasSent reports whether the host can have so many of the player's inputs.
func (c *client) hasSent(inputs uint64) bool { return inputs <= c.inputs.sent || c.isViewer() }

// takeUpdate follows the host to an update that is newer than all before.
func (c *client) takeUpdate(m stateHeader) {
	if !c.isViewer() {
		c.steer(m.stamp)
		c.paceInputs(m)
	}
	c.newestStamp, c.horizon = m.stamp, max(c.horizon, m.stamp-min(m.stamp, horizonSeconds*c.session.second()))
}

func (c *client) paceInputs(m stateHeader) {
	o := &c.inputs
	o.confirmed, o.received = max(o.confirmed, m.confirmed), max(o.received, m.confirmed+m.waiting)
	c.pacer.observe(o, m.stamp, c.session.wholeTicks(time.Second/2+c.core.Net.Stats().RoundTrip), c.session.ticks(time.Second))
}

// decode fills c.records, or returns the counter of the fault that it found.
func (c *client) decode(stamp, count uint64, bits []byte) (fault *uint64) {
	s := &c.codec.stream
	s.Read(bits)
	c.records, c.decoded = c.records[:0], c.decoded[:0]
	var l listing
	for range count {
		var r record
		if c.codec.head(&l, &r); s.Failed() || r.endedAgo > stamp {
			return &c.stats.Damaged
		}
		if !r.gone {
			base, guess, ok := c.baselines(&r, stamp)
			if !ok {
				return &c.stats.Late
			}
			start, class := len(c.decoded), desc.ClassFragment
			if c.decoded = c.codec.read(c.decoded, base, guess); r.id == 0 {
				class = desc.ClassSingleton
			}
			if r.state = c.decoded[start:]; s.Failed() || !c.codec.valid(r.state, class) {
				return &c.stats.Damaged
			}
		}
		c.records = append(c.records, r)
	}
	if !s.Done() {
		return &c.stats.Damaged
	}
	return nil
}

func (c *client) baselines(r *record, stamp uint64) (base, guess state, ok bool) {
	if r.age == 0 {
		base = c.codec.origin(r.id, r.template, r.owned)
		return base, base, true
	}
	known := c.replica(r.id)
	if base, ok = known.stateAt(stamp - r.age); !ok || !r.guessed {
		return base, base, ok
	}
	older, ok := known.stateAt(stamp - r.age - r.span)
	if !ok || !c.codec.sameShape(base, older) {
		return nil, nil, false
	}
	c.guess = c.codec.appendGuess(c.guess[:0], base, older, r.age, r.span)
	return base, c.guess, true
}

// toNetwork replaces the handles in a value with IDs.
func (c *client) toNetwork(t *desc.Type, wire []byte) {
	translate(t, wire, func(handle uint64) uint64 { return uint64(c.idOf(ecs.EntityFromBits(handle))) })
}
