package replicate

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/ecsgen/ecsgen/sync/transport"
)

// A sender is the memory that the host's clients use in turn.
type sender struct {
	spare, arrivals []*ghost
	made            int

	waiting []candidate
	// views holds the states and guesses of waiting.
	views   state
	listing listing
	flight  flight
	// leading says that the next datagram is the first of an update, and follows eventBytes of events.
	leading    bool
	eventBytes int
}

// A candidate is a record that is due.
type candidate struct {
	record
	ghost       *ghost
	base, guess state
	changed     bool
	bits        int
}

// sendState sends what the budget allows, after events took some of it.
func (h *host) sendState(r *remote, spent int) {
	r.forget(h.stamp, h.session.second())
	link := h.core.Net.Stats(r.Peer)
	// patience is how long an acknowledgement may take.
	patience := uint64(h.session.ticks(link.RoundTrip*5/4+2*link.Jitter)) + h.interval + 1
	if h.ending { // there is no later update to make up for a loss
		patience = 0
	}
	period := time.Duration(float64(h.interval) / h.session.ticks(time.Second) * float64(time.Second))
	allowance := r.budget.grant(h.peer.Now, period, link.Jitter)
	// Events are charged in full on a thin link, but cannot starve the state.
	charge := min(float64(spent), r.budget.limit*period.Seconds()/2, allowance*7/8)
	r.credit = min(min(r.credit, 0)+allowance-charge, maxBurst*maxBits/8)
	h.sender.leading, h.sender.eventBytes = true, spent

	h.sender.waiting, h.sender.views = h.sender.waiting[:0], h.sender.views[:0]
	if h.ending || h.stamp < r.heardStamp+h.session.second()+patience { // or else only empty datagrams go out, until one is acknowledged
		total := 0
		for _, g := range r.ghosts {
			total += h.consider(r, g, patience)
		}
		if room := int(r.credit)*8 - 128; total > room {
			h.choose(r, room)
		}
	}
	h.open(r)
	for i := range h.sender.waiting {
		c := &h.sender.waiting[i]
		before := h.codec.stream.Len()
		if h.write(c); h.codec.stream.Len() > maxBits && before > 0 {
			h.codec.stream.Rewind(before)
			h.dispatch(r)
			h.open(r)
			h.write(c)
		}
		h.commit(r, c)
	}
	h.dispatch(r)
}

// consider lists a ghost if it is due, and returns its likely size.
func (h *host) consider(r *remote, g *ghost, patience uint64) int {
	var now state
	var carrier NetworkID
	switch {
	case g.dropped:
		return 0
	case g.ignored(h.stamp, h.session.second()):
		h.core.Net.Lose(r.Peer, "the client does not acknowledge its updates")
	case g.leaving:
	case g.id == 0:
		now = h.singletonsFor(r)
	default:
		en := &h.registry.entries[g.entity.Index()]
		carrier = h.interest.carrierOf(r.Seat, g.entity.Index())
		if now = en.state; !en.plain {
			start := len(h.sender.views)
			h.sender.views = h.codec.appendView(h.sender.views, now, g.owned, h.interest.seenID)
			now = h.sender.views[start:]
		}
	}
	changed := g.dirty || !g.leaving && (g.owned != g.sentOwned || carrier != g.carrier || !slices.Equal(now, g.last))
	// Prediction starts from what a client owns, so that is repeated until it has arrived.
	if !changed && !g.moving && (g.baseStamp >= g.changedStamp || !g.owned && h.stamp < g.sentStamp+patience) {
		return 0
	}
	h.sender.waiting = append(h.sender.waiting, candidate{ghost: g, changed: changed, bits: 16})
	c := &h.sender.waiting[len(h.sender.waiting)-1]
	if c.id, c.gone = g.id, g.leaving; !g.leaving {
		c.still, c.owned, c.template, c.state = g.dirty || !changed, g.owned, g.template, now
		c.carrier = carrier
		h.baseline(c)
	}
	return c.bits
}

// baseline picks what a candidate is coded against.
func (h *host) baseline(c *candidate) {
	g := c.ghost
	if c.base = g.base; g.baseStamp == 0 {
		c.base = h.codec.origin(g.id, g.template, g.owned)
	} else if c.age = h.stamp - g.baseStamp; g.olderStamp != 0 {
		c.span = g.baseStamp - g.olderStamp
	}
	c.guess, c.bits = c.base, estimate(c.base, c.base, c.state)
	if c.span > 0 && h.codec.sameShape(g.base, g.older) {
		start := len(h.sender.views)
		h.sender.views = h.codec.appendGuess(h.sender.views, g.base, g.older, c.manner)
		if bits := estimate(c.base, h.sender.views[start:], c.state); bits < c.bits {
			c.guessed, c.guess, c.bits = true, h.sender.views[start:], bits
		}
	}
}

// choose keeps the most urgent candidates. The last may overdraw the credit, so that none is too large.
func (h *host) choose(r *remote, room int) {
	for i := range h.sender.waiting {
		g, weight := h.sender.waiting[i].ghost, float32(1+nearWeight)
		if g.id != 0 && !g.leaving {
			if weight = h.registry.entries[g.entity.Index()].weight; h.config.Priority != nil {
				if p := h.config.Priority(r.Seat, g.entity); !math.IsNaN(float64(p)) {
					weight *= min(max(p, 1.0/64), 64)
				}
			}
		}
		if g.priority += weight; h.ending && g.id == 0 { // the singletons hold the outcome, and get no later turn
			g.priority, room = math.MaxFloat32, max(room, 1)
		}
	}
	slices.SortFunc(h.sender.waiting, func(a, b candidate) int {
		return cmp.Or(cmp.Compare(b.ghost.priority, a.ghost.priority), cmp.Compare(a.id, b.id))
	})
	n := 0
	for ; n < len(h.sender.waiting) && room > 0; n++ {
		room -= h.sender.waiting[n].bits
	}
	h.stats.Deferred += uint64(len(h.sender.waiting) - n)
	h.sender.waiting = h.sender.waiting[:n]
	slices.SortFunc(h.sender.waiting, func(a, b candidate) int { return cmp.Compare(a.id, b.id) })
}

func (h *host) open(r *remote) {
	h.codec.stream.Write()
	h.sender.listing, h.sender.flight = listing{}, flight{stamp: h.stamp, firstParcel: r.parcels.End(), firstWord: r.words.End()}
}

func (h *host) write(c *candidate) {
	if h.codec.head(&h.sender.listing, &c.record); !c.gone {
		h.codec.write(c.base, c.guess, c.state)
	}
}

func (h *host) commit(r *remote, c *candidate) {
	g := c.ghost
	if c.changed || g.moving {
		g.changedStamp, g.last = h.stamp, append(g.last[:0], c.state...)
	}
	g.dirty, g.moving, g.sentOwned = false, !c.still && !c.gone, g.owned
	g.carrier = c.carrier
	g.priority, g.sentStamp, g.sends = 0, h.stamp, g.sends+1
	r.parcels.Push(parcel{g, g.id, g.sends, len(c.state)})
	r.words.Push(c.state...)
	h.sender.flight.parcels++
	h.sender.flight.words += len(c.state)
}

// dispatch sends a datagram. One that holds a single entity too large for that goes
// reliably, as does the last update.
func (h *host) dispatch(r *remote) {
	h.session.buffer = stateHeader{r.flights.End() + 1, moment{h.stamp, h.Tick()}, r.inputs.next, r.inputs.waiting(), uint64(h.sender.flight.parcels)}.encode(h.session.buffer)
	h.session.buffer = seal(append(h.session.buffer, h.codec.stream.Bytes()...))
	delivery := transport.Unreliable
	if len(h.session.buffer) > transport.MaxUnreliable || h.ending {
		delivery = transport.Reliable
	}
	h.sender.flight.departure = r.budget.depart(h.peer.Now, h.sender.eventBytes+len(h.session.buffer), h.sender.leading)
	h.sender.leading, h.sender.eventBytes = false, 0
	r.flights.Push(h.sender.flight)
	r.credit -= float64(len(h.session.buffer))
	_ = h.core.Net.Send(r.Peer, delivery, h.session.buffer) // a failure is a loss, and the end of a connection arrives as an event
}
