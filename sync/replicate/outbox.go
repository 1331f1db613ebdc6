package replicate

import (
	"slices"
	"time"

	"github.com/ecsgen/ecsgen/sync/internal/peer"
	"github.com/ecsgen/ecsgen/sync/transport"
)

// An outbox holds the player's inputs until the host has run them. It numbers them from 0, and
// sends each until it has arrived.
type outbox struct {
	// ring has this peer's handles.
	ring inputRing
	// The host has run those before confirmed, and has those before received. Those before sent have gone out at least once.
	confirmed, received, sent, sampled uint64
	// repair is the next to send again of those that no longer fit beside the newest.
	repair uint64
	// flowing says that the last tick of the clock made an input.
	flowing bool
}

const (
	// outageTime is how long a client goes on making inputs that the host does not run, beyond the round trip.
	outageTime = 750 * time.Millisecond
	// inputRoom is the bytes for inputs in a datagram.
	inputRoom = transport.MaxUnreliable - 48
)

// sample makes the player's input for one more tick. In a long outage it makes none, since they
// would all have to run afterwards, and the peer keeps the player's pulses for later inputs.
func (c *client) sample() {
	o, schema := &c.inputs, c.world.Schema()
	window := max(c.session.wholeTicks(c.core.Net.Stats().RoundTrip+outageTime), maxPredicted)
	o.flowing = false
	if o.sampled-o.confirmed >= min(window, maxInputs-1) {
		c.stats.LostInputs++
		return
	}
	if wire, ok := c.peer.Input(c.tickOf(o.sampled)); ok && len(wire) > 0 {
		o.ring.set(schema, o.sampled, input{wire, c.playback.shown}) // the player aimed at the last frame
		c.prediction.rewind.stamps[o.sampled%maxInputs] = c.playback.shownTime
		o.sampled++
		o.flowing, c.prediction.outdated = true, true
	}
}

// due reports whether new inputs should go out. The more are under way, the more go together, so
// that their datagrams do not swamp a thin link.
func (o *outbox) due() bool {
	return o.sampled-o.sent >= max((o.sampled-o.received)/12, 1)
}

// tickOf returns the tick that will run an input, if none is late.
func (c *client) tickOf(input uint64) uint64 {
	return max(c.updates.newest().tick+input, c.inputs.confirmed) - c.inputs.confirmed
}

// sendInput acknowledges, and sends the new inputs with as many as fit of those that have yet to arrive.
// If some do not fit, one more datagram has a part of those.
func (c *client) sendInput() {
	o := &c.inputs
	c.unacknowledged = 0
	if o.flowing && o.sent < o.sampled && !o.due() && !c.peer.Pace.Paused { // they will go with the next ones
		c.sendInputsFrom(o.sampled)
		return
	}
	first := min(o.sent, o.oldestThatFits())
	end := c.sendInputsFrom(first)
	for end < o.sampled {
		end = c.sendInputsFrom(end)
	}
	if o.received < first {
		if o.repair < o.received || o.repair >= first {
			o.repair = o.received
		}
		o.repair = c.sendInputsFrom(o.repair)
	}
	o.sent = o.sampled
}

// oldestThatFits returns where a datagram can start that ends with the newest input.
func (o *outbox) oldestThatFits() uint64 {
	first := o.sampled
	for size := maxInputHead; first > o.received; first-- {
		size += 3
		if wire := o.ring.at(first - 1).wire; first == o.sampled || !slices.Equal(wire, o.ring.at(first).wire) {
			size += len(wire)
		}
		if size > inputRoom {
			break
		}
	}
	return first
}

// sendInputsFrom sends one datagram, and returns the first input that it had no room for.
func (c *client) sendInputsFrom(n uint64) uint64 {
	o := &c.inputs
	b := peer.Numbers(c.session.buffer, kindInput, c.newest, ^c.arrived, c.stats.LostInputs, n)
	limit := len(b) + inputRoom
	for before := (input{}); n < o.sampled; n++ {
		start, in := len(b), o.ring.at(n)
		b = appendInput(b, before, in)
		if !slices.Equal(before.wire, in.wire) {
			c.toNetwork(c.world.Schema().Input.Type, b[len(b)-len(in.wire):])
		}
		before = in
		if len(b) > limit {
			b = b[:start]
			break
		}
	}
	c.session.buffer = seal(b)
	c.core.Offer(transport.Unreliable, c.session.buffer)
	return n
}
