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
	arrivals []*ghost

	waiting []candidate
	// views holds the states and guesses of waiting.
	views state
	ranks []rank
	// These are of the datagram in progress.
	listing listing
	parcels []parcel
	words   state
	// leading says that the next datagram is the first of an update, and follows eventBytes of events and blocks.
	leading    bool
	eventBytes int
	// withheld says that the update has no records, since the client does not answer.
	withheld bool
	// considered counts the ghosts that all updates have dealt with.
	considered uint64
}

// A candidate is a record that is due.
type candidate struct {
	record
	ghost                  *ghost
	base, guess            state
	changed, plain, chosen bool
	flown                  bool
	version, courseTick    uint32
	bits                   int
}

// A rank is the priority of the candidate with an index.
type rank struct {
	priority float32
	index    uint32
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
	// To a client that does not answer, only empty datagrams go out.
	answers := h.ending || h.stamp < r.heardStamp+h.session.second()+patience
	h.sender.withheld = !answers
	ghosts := r.ghosts
	if answers && r.agenda.partial {
		ghosts = r.agenda.due()
	}
	if answers {
		h.shortlist(r, ghosts, patience)
	}
	h.open()
	for i := range h.sender.waiting {
		c := &h.sender.waiting[i]
		before := h.codec.stream.Len()
		if h.write(c); h.codec.stream.Len() > maxBits && before > 0 {
			h.codec.stream.Rewind(before)
			h.dispatch(r)
			h.open()
			h.write(c)
		}
		h.commit(r, c)
	}
	h.dispatch(r)
	if a := &r.agenda; a.round == h.registry.round && (answers || !a.partial) {
		a.review(ghosts, len(h.sender.waiting), a.round)
	}
}

// shortlist makes candidates of the ghosts that are due, and keeps those that the credit allows once the buffers have had their share.
func (h *host) shortlist(r *remote, ghosts []*ghost, patience uint64) {
	total, unseen, second := 0, r.agenda.parked, h.session.second()
	for _, g := range ghosts {
		if g.parked {
			unseen--
		}
		if g.ignored(h.stamp, second) && !g.dropped {
			h.core.Net.Lose(r.Peer, "the client does not acknowledge its updates")
		}
		total += h.consider(r, g, patience)
	}
	h.sender.considered += uint64(len(ghosts))
	h.stats.Deferred += uint64(unseen)
	h.sendBuffers(r, float64(total+128)/8)
	if room := int(r.credit)*8 - 128; total > room {
		h.choose(r, room)
	}
}

// consider lists a ghost if it is due, and returns its likely size.
func (h *host) consider(r *remote, g *ghost, patience uint64) int {
	var now state
	var carrier NetworkID
	var version uint32
	plain := false
	switch {
	case g.dropped:
		return 0
	case g.leaving:
	case g.id == 0:
		now = h.singletonsFor(r)
	default:
		en := &h.registry.entries[g.entity.Index()]
		carrier = h.interest.carrierOf(r.Seat, g.entity.Index())
		now, version, plain = en.state, en.version, en.plain
		if !plain {
			start := len(h.sender.views)
			h.sender.views = h.codec.appendView(h.sender.views, now, g.owned, h.interest.seenID)
			now = h.sender.views[start:]
		}
	}
	tracked := h.tracksFlight(r, g)
	changed := g.dirty || tracked || !g.leaving && (g.owned != g.sentOwned || carrier != g.carrier || g.differs(now, version, plain))
	if !changed && !g.moving && (g.baseStamp >= g.changedStamp || h.stamp < g.resendStamp(patience)) {
		g.deferredIn = 0
		return 0
	}
	h.sender.waiting = append(h.sender.waiting, candidate{})
	c := &h.sender.waiting[len(h.sender.waiting)-1]
	c.ghost, c.changed, c.plain, c.version, c.bits = g, changed, plain, version, 16
	if c.id, c.gone = g.id, g.leaving; !g.leaving {
		c.still, c.owned, c.template, c.state = g.dirty || !changed, g.owned, g.template, now
		c.carrier = carrier
		if g.owned && g.baseStamp == 0 {
			c.cause = h.causeOf(r, g)
			c.still = c.still && (!g.dirty || c.cause == cause{}) // its owner must not take a new spawn to be at rest
		}
		h.baseline(c)
	}
	if h.codec.courses != nil {
		h.describeFlight(c, tracked)
	}
	return c.bits
}

// resendStamp returns when a record that has not been acknowledged goes again.
func (g *ghost) resendStamp(patience uint64) uint64 {
	switch {
	case g.flown: // the client flies on without it, so once it is overdue it goes in every update
		return g.changedStamp + patience
	case g.owned: // prediction starts from it
		return 0
	default:
		return g.sentStamp + patience
	}
}

// differs reports whether a state is not the one that was last sent. The registry has compared a plain one for all clients.
func (g *ghost) differs(now state, version uint32, plain bool) bool {
	switch {
	case plain && version == g.version:
		return false
	case g.baseStamp >= g.changedStamp:
		return !slices.Equal(now, g.base)
	default:
		return plain || !slices.Equal(now, g.last)
	}
}

// baseline picks what a candidate is coded against.
func (h *host) baseline(c *candidate) {
	g := c.ghost
	if c.base = g.base; g.baseStamp == 0 {
		c.base = h.codec.origin(g.id, g.template, g.owned)
	} else if c.age = h.stamp - g.baseStamp; g.olderStamp != 0 {
		c.span = g.baseStamp - g.olderStamp
	}
	guess := c.base
	if c.span > 0 && h.codec.sameShape(g.base, g.older) {
		start := len(h.sender.views)
		h.sender.views = h.codec.appendGuess(h.sender.views, g.base, g.older, c.age, c.span)
		guess = h.sender.views[start:]
	}
	base, to := h.codec.withoutCourse(c.base), h.codec.withoutCourse(c.state)
	fromBase, fromGuess := estimate(base, guess, to)
	c.guess, c.guessed, c.bits = c.base, fromGuess < fromBase, min(fromBase, fromGuess)+courseBits(c.base[len(base):], c.state[len(to):])
	if c.guessed {
		c.guess = guess
	}
}

// choose keeps the most urgent candidates. The last may overdraw the credit, so that none is too large.
func (h *host) choose(r *remote, room int) {
	s, round := &h.sender, h.registry.round
	s.ranks = s.ranks[:0]
	for i := range s.waiting {
		g := s.waiting[i].ghost
		if g.deferredIn != 0 { // it has also waited in the updates that left it in the backlog
			g.priority += float32(g.gain * float32(round-g.deferredIn-1))
		}
		g.gain, g.deferredIn = h.weigh(r, g), round
		g.priority += g.gain
		if h.ending && g.id == 0 { // the singletons hold the outcome, and get no later turn
			g.priority, room = math.MaxFloat32, max(room, 1)
		}
		s.ranks = append(s.ranks, rank{g.priority, uint32(i)})
	}
	slices.SortFunc(s.ranks, func(a, b rank) int { return cmp.Or(cmp.Compare(b.priority, a.priority), cmp.Compare(a.index, b.index)) })
	for k := 0; k < len(s.ranks) && room > 0; k++ {
		c := &s.waiting[s.ranks[k].index]
		c.chosen, room = true, room-c.bits
	}
	kept := s.waiting[:0]
	for i := range s.waiting {
		if s.waiting[i].chosen {
			kept = append(kept, s.waiting[i])
		}
	}
	h.stats.Deferred += uint64(len(s.waiting) - len(kept))
	s.waiting = kept
}

// weigh returns what a ghost's priority gains in an update that it waits.
func (h *host) weigh(r *remote, g *ghost) float32 {
	if g.leaving && h.isFlownWrongly(g) {
		return courseWeight
	}
	if g.id == 0 || g.leaving {
		return 1 + nearWeight
	}
	weight := h.registry.entries[g.entity.Index()].weight
	switch {
	case g.owned:
		weight = ownWeight
	case h.isFlownWrongly(g):
		weight = courseWeight
	case h.interest.unlimited: // a partial look may not have set it
		weight = 1
	}
	if h.config.Priority != nil {
		if p := h.config.Priority(r.Seat, g.entity); !math.IsNaN(float64(p)) {
			weight *= min(max(p, 1.0/64), 64)
		}
	}
	return weight
}

func (h *host) open() {
	h.codec.stream.Write()
	h.sender.listing, h.sender.parcels, h.sender.words = listing{}, h.sender.parcels[:0], h.sender.words[:0]
}

func (h *host) write(c *candidate) {
	if h.codec.head(&h.sender.listing, &c.record); !c.gone {
		h.codec.write(c.base, c.guess, c.state)
	}
}

func (h *host) commit(r *remote, c *candidate) {
	g := c.ghost
	if c.owned && !g.sentOwned {
		h.noteOwned(r, g)
	}
	if c.changed || g.moving {
		g.changedStamp, g.last = h.stamp, g.last[:0]
		if !c.plain {
			g.last = append(g.last, c.state...)
		}
	}
	g.version, g.deferredIn = c.version, 0
	// The end of a projectile that the client flies goes twice, so that one loss does not let it pass through a wall.
	g.dirty, g.moving, g.sentOwned = false, !c.still && !c.gone || c.gone && g.flown && g.dirty, g.owned
	g.carrier, g.courseTick, g.flown = c.carrier, c.courseTick, c.flown
	g.priority, g.sentStamp, g.sends, g.announced = 0, h.stamp, g.sends+1, true
	h.sender.parcels = append(h.sender.parcels, parcel{g, g.sends, uint32(len(c.state))})
	h.sender.words = append(h.sender.words, c.state...)
}

// dispatch sends a datagram. One that holds a single entity too large for that goes
// reliably, as does the last update.
func (h *host) dispatch(r *remote) {
	h.session.buffer = stateHeader{
		number: r.flights.End() + 1, updateTime: updateTime{h.stamp, h.Tick()}, count: uint64(len(h.sender.parcels)),
		confirmed: r.inputs.next, waiting: r.inputs.waiting(), settled: h.settledInputs(r), events: r.eventMessages,
		withheld: h.sender.withheld,
	}.encode(h.session.buffer)
	h.session.buffer = seal(append(h.session.buffer, h.codec.stream.Bytes()...))
	delivery := transport.Unreliable
	if len(h.session.buffer) > transport.MaxUnreliable || h.ending {
		delivery = transport.Reliable
	}
	f := flight{stamp: h.stamp, firstParcel: r.parcels.End(), firstWord: r.words.End(), parcels: len(h.sender.parcels), words: len(h.sender.words)}
	f.departure = r.budget.depart(h.peer.Now, h.sender.eventBytes+len(h.session.buffer), h.sender.leading)
	h.sender.leading, h.sender.eventBytes = false, 0
	r.flights.Push(f)
	r.parcels.Push(h.sender.parcels...)
	r.words.Push(h.sender.words...)
	r.credit -= float64(len(h.session.buffer))
	_ = h.core.Net.Send(r.Peer, delivery, h.session.buffer) // a failure is a loss, and the end of a connection arrives as an event
}
