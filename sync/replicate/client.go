package replicate

import (
	"encoding/binary"
	"errors"
	"math"
	"slices"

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
	*Session
	mirror
	playback
	prediction
	core *peer.Client
	sync *syncdata.World
	// interval is the ticks between updates, or 0 before the start.
	interval uint64

	// newest is the number of the latest datagram. Bit n of arrived is the one n before it.
	newest, arrived uint64
	unacknowledged  int
	// newestTick is the latest that the host has sent, when it had run confirmed inputs.
	newestTick, confirmed uint64

	// inputs holds the latest of the sampled ones, with this peer's handles.
	inputs  [inputWindow][]byte
	sampled uint64

	// ticked counts the ticks of its own clock, from 0.
	ticked uint64

	records []record
	decoded state
	guess   state
}

func (c *client) update(elapsed float64) {
	p := c.peer
	if p.State == session.Running {
		c.advance(elapsed)
	}
	if p.State != session.Ended {
		c.core.Receive()
	}
	if c.core.Lost != nil && p.State != session.Ended {
		p.Fail(c.core.Lost)
	}
	if p.State != session.Running {
		return
	}
	p.GiveCommands(0)
	if p.Pace.Paused {
		p.Clock.Due = c.ticked
	}
	sampled := c.sampled
	for range c.due(c.ticked) {
		c.ticked++
		if input, ok := p.Input(c.newestTick + c.sampled - c.confirmed); ok && len(input) > 0 {
			slot := &c.inputs[c.sampled%inputWindow]
			*slot, c.sampled, c.outdated = append((*slot)[:0], input...), c.sampled+1, true
		}
	}
	if c.unacknowledged > 0 || c.sampled > sampled {
		c.sendInput()
	}
	c.present()
	p.AnnouncePause(c.shownTick)
}

func (c *client) Tick() uint64 { return c.shownTick }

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
		c.takeState(unseal(e.Payload))
	case e.Delivery == transport.Unreliable:
		c.stats.Damaged++
	case !c.takeNotice(e.Payload[0], e.Payload[1:]):
		return errors.New("it is malformed")
	}
	return nil
}

func (c *client) takeNotice(kind byte, payload []byte) bool {
	r := blit.NewReader(payload)
	first, running := r.Uvarint(), c.peer.State == session.Running
	switch {
	case r.Err() != nil || first > maxCounter:
		return false
	case kind == kindStart && !running && first > 0:
		seats, tick := syncdata.Seats{Taken: r.Uvarint(), Absent: r.Uvarint()}, r.Uvarint()
		if r.Finish() != nil {
			return false
		}
		c.clearWorld()
		c.interval, *c.sync.Seats() = first, seats
		c.peer.StartClock(0)
		c.peer.Start(tick)
	case kind == kindSeat && running:
		seat, change, seats := r.Uvarint(), r.Uvarint(), syncdata.Seats{Taken: r.Uvarint(), Absent: r.Uvarint()}
		if r.Finish() != nil || max(seat, change) > math.MaxUint8 {
			return false
		}
		*c.sync.Seats() = seats
		return c.peer.TellSeat(first, syncdata.ChangeSeat{Seat: uint8(seat), Change: syncdata.Change(change)})
	case kind == kindEvents && running:
		count := r.Uvarint()
		return r.Err() == nil && c.takeEvents(first, count, r.Rest())
	case kind == kindEnd && running && first > 0:
		// It skips the interpolation delay or takes back an extrapolation, and drops the inputs that will never run.
		c.shownTick = min(c.shownTick, first-1)
		c.time, c.sampled, c.outdated = float64(first), c.confirmed, true
		c.present()
		c.peer.State = session.Ended
	default:
		return false
	}
	return r.Err() == nil
}

// takeState keeps and acknowledges all of a datagram, or nothing.
func (c *client) takeState(payload []byte) {
	r := blit.NewReader(payload)
	number, tick, confirmed, count := r.Uvarint(), r.Uvarint(), r.Uvarint(), r.Uvarint()
	switch behind := c.newest - number; {
	case r.Err() != nil || number == 0 || tick == 0 || max(number, tick) > maxCounter || confirmed > c.sampled:
		c.stats.Damaged++
		return
	case c.peer.State != session.Running, behind < 64 && c.arrived>>behind&1 != 0: // it overtook the start, or is a duplicate
		return
	case number < c.newest && behind >= 64, tick+horizonSeconds*c.rate < c.newestTick:
		c.stats.Late++
		return
	}
	if fault := c.decode(tick, count, r.Rest()); fault != nil {
		*fault++
		return
	}
	for i := range c.records {
		c.keep(&c.records[i], tick, confirmed)
	}
	if number > c.newest {
		c.newest, c.arrived = number, c.arrived<<(number-c.newest)
	}
	c.arrived |= 1 << (c.newest - number)
	if c.outdated = true; tick > c.newestTick {
		c.steer(tick)
		c.newestTick, c.confirmed = tick, confirmed
	}
	if c.unacknowledged++; c.unacknowledged >= maxBurst {
		c.sendInput()
	}
}

// decode fills c.records, or returns the counter of the fault that it found.
func (c *client) decode(tick, count uint64, bits []byte) (fault *uint64) {
	s := &c.codec.stream
	s.Read(bits)
	c.records, c.decoded = c.records[:0], c.decoded[:0]
	var l listing
	for range count {
		var r record
		if c.codec.head(&l, &r); s.Failed() {
			return &c.stats.Damaged
		}
		if !r.gone {
			base, guess, ok := c.baselines(&r, tick)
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

func (c *client) baselines(r *record, tick uint64) (base, guess state, ok bool) {
	if r.age == 0 {
		base = c.codec.origin(r.id, r.template, r.owned)
		return base, base, true
	}
	known := c.replica(r.id)
	if base, ok = known.stateAt(tick - r.age); !ok || !r.guessed {
		return base, base, ok
	}
	older, ok := known.stateAt(tick - r.age - r.span)
	if !ok || !c.codec.sameShape(base, older) {
		return nil, nil, false
	}
	c.guess = c.codec.appendGuess(c.guess[:0], base, older, r.manner)
	return base, c.guess, true
}

// sendInput acknowledges, and repeats as many of the inputs that have yet to run as fit.
func (c *client) sendInput() {
	input := func(n uint64) []byte { return c.inputs[n%inputWindow] }
	first := c.sampled
	for size := 0; first > c.confirmed && c.sampled-first < inputWindow; first-- {
		if size += 2; first == c.sampled || !slices.Equal(input(first-1), input(first)) {
			size += len(input(first - 1))
		}
		if size > maxBits/8 {
			break
		}
	}
	b := peer.Numbers(c.buffer, kindInput, c.newest, ^c.arrived, first)
	for n := first; n < c.sampled; n++ {
		if n > first && slices.Equal(input(n), input(n-1)) {
			b = append(b, 0)
			continue
		}
		b = append(binary.AppendUvarint(b, uint64(len(input(n)))), input(n)...)
		c.toNetwork(c.world.Schema().Input.Type, b[len(b)-len(input(n)):])
	}
	c.buffer, c.unacknowledged = seal(b), 0
	c.core.Offer(transport.Unreliable, c.buffer)
}

// toNetwork replaces the handles in a value with IDs.
func (c *client) toNetwork(t *desc.Type, wire []byte) {
	translate(t, wire, func(handle uint64) uint64 { return uint64(c.idOf(ecs.EntityFromBits(handle))) })
}
