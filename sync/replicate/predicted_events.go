package replicate

import (
	"math"
	"slices"

	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/sync/internal/effects"
)

// predictedEvents pairs the marked events that replays emit with each other and with the host's, so that
// the game is told of each once. Only the host cancels one, by showing the ticks that it could be in without it.
type predictedEvents struct {
	// open is oldest first. Past its length are elements whose memory is for later ones.
	open []predictedEvent
	// round counts replays.
	round uint64
	// received counts the host's messages of events.
	received uint64
	emitted  state
}

type predictedEvent struct {
	// state is as it was last emitted, by input, in round. Its entities are IDs.
	state        state
	input, round uint64
	// id is 0 until the game is told of wire and tick.
	id, tick uint64
	wire     []byte
	// confirmed keeps a replay from predicting it anew.
	confirmed bool
}

const (
	// maxPredictedEvents bounds those that await their outcome. More are told when the host's arrive.
	maxPredictedEvents = 256
	// floatTolerance is how far a float may differ between two events that are the same. A
	// client starts from rounded values, so it does not compute the host's bits.
	floatTolerance = 1
)

// collectEvents takes the marked events that input n has emitted.
func (c *client) collectEvents(n uint64) {
	k, d, l := c.codec, c.world.Dynamic(), &c.prediction.events
	for i := range k.pieces {
		p := &k.pieces[i]
		if p.Class != desc.ClassEvent || !p.predicted || i > 0 && k.pieces[i-1].Record == p.Record {
			continue
		}
		for index := range d.Len(p.Record.Name) {
			k.wire, c.mirror.local = d.AppendValue(k.wire[:0], p.Record.Name, index), c.mirror.local[:0]
			for j := i; j < len(k.pieces) && k.pieces[j].Record == p.Record; j++ {
				c.mirror.local, _ = k.pieces[j].appendTo(c.mirror.local, k.wire, true)
			}
			l.emitted = k.appendView(l.emitted[:0], c.mirror.local, true, c.idInReplay)
			if c.concernsPlayer(newItem(l.emitted, p.Piece, k.wire)) {
				c.predictEvent(l.emitted, n)
			}
		}
	}
}

// concernsPlayer is false for an event of another seat, or one that names only others' entities. Those
// are shown in the past, so what a replay has them do says nothing of the ticks that it predicts.
func (c *client) concernsPlayer(it item) bool {
	if it.subject == desc.KindUint {
		return it.seat == c.peer.Seat
	}
	others := false
	for at := 0; at < len(it.state); {
		p, lanes, end := c.codec.next(it.state, at)
		for _, i := range p.refs {
			id := NetworkID(lanes[i])
			if id == 0 || id == unnamed {
				continue
			}
			if r := c.replica(id); id >= firstLocalID || r != nil && r.newest().owned {
				return true
			}
			others = true
		}
		at = end
	}
	return !others
}

// predictEvent takes an event for the nearest that an earlier replay emitted, or else for a new one.
func (c *client) predictEvent(s state, n uint64) {
	p, l := &c.prediction, &c.prediction.events
	var same *predictedEvent
	least := c.drift() + 1
	for i := range l.open {
		e := &l.open[i]
		// One from before this replay has moved into it only if a correction has changed an input's outcome.
		couldMove := e.input >= p.first || n < p.fresh && !e.confirmed
		if gap := distance(e.input, n); gap < least && e.round != l.round && couldMove && c.sameEvent(e.state, s) {
			same, least = e, gap
		}
	}
	if same == nil {
		if len(l.open) == maxPredictedEvents {
			return
		}
		l.open = slices.Grow(l.open, 1)[:len(l.open)+1]
		same = &l.open[len(l.open)-1]
		*same = predictedEvent{state: same.state, wire: same.wire, tick: c.tickOf(n)}
	}
	same.state, same.input, same.round = append(same.state[:0], s...), n, l.round
}

// sameEvent compares the identity fields that both have. If either cannot name an
// entity there, as one that lived for less than an update, it compares all the fields instead.
func (c *client) sameEvent(predicted, other state) bool {
	k := c.codec
	if k.pieces[predicted[0]>>1].Record != k.pieces[other[0]>>1].Record {
		return false
	}
	vague, differs := false, false
	for at := 0; at < len(other); {
		p, lanes, end := k.next(other, at)
		for i, mine := range k.lanesOf(predicted, p) {
			same, sure := c.sameLane(&p.Lanes[i], mine, lanes[i])
			if !same && p.identifies[i] {
				return false
			}
			vague, differs = vague || !sure && p.identifies[i], differs || !same
		}
		at = end
	}
	return !vague || !differs
}

func (c *client) sameLane(l *desc.Lane, predicted, other uint64) (same, sure bool) {
	switch l.Kind {
	case desc.KindEntity:
		a, b := c.localID(predicted), c.localID(other)
		if a == unnamed || b == unnamed || a >= firstLocalID && b == 0 {
			return true, false
		}
		return a == b, true
	case desc.KindFloat:
		return predicted == other || math.Abs(apart(l, predicted, other))*unit(l) <= floatTolerance, true
	default:
		return predicted == other, true
	}
}

// localID returns the local ID of an entity that was a spawn, and any other ID as it is.
func (c *client) localID(id uint64) NetworkID {
	if r := c.replica(NetworkID(id)); r != nil && r.localID != 0 {
		return r.localID
	}
	return NetworkID(id)
}

// tellPredictedEvents follows showSpawns, which makes the entities that they name.
func (c *client) tellPredictedEvents() {
	for i := range c.prediction.events.open {
		e := &c.prediction.events.open[i]
		if e.id != 0 {
			continue
		}
		c.mirror.local = c.codec.appendView(c.mirror.local[:0], e.state, true, func(id uint64) uint64 {
			if r := c.named(NetworkID(id)); r != nil {
				return r.latest.Bits()
			}
			return 0
		})
		record, wire := c.restoreEvent(c.mirror.local)
		e.wire = append(e.wire[:0], wire...)
		e.id = c.peer.Effects.Tell(record, e.wire, e.tick, effects.Predicted, 0)
	}
}

// confirmEvent returns the ID that an event of the host's was predicted under, or 0. The
// event came with an update that reflected so many inputs.
func (c *client) confirmEvent(s state, confirmed uint64) uint64 {
	var same *predictedEvent
	least, earliest := c.drift()+1, confirmed-min(confirmed, c.interval)
	for i := range c.prediction.events.open {
		e := &c.prediction.events.open[i]
		gap := distance(e.input, min(max(e.input, earliest), max(confirmed, 1)-1))
		if gap < least && !e.confirmed && c.sameEvent(e.state, s) {
			same, least = e, gap
		}
	}
	if same == nil {
		return 0
	}
	same.confirmed = true
	return same.id
}

// judgeEvents cancels the predictions that the host's events have been shown without.
func (c *client) judgeEvents() {
	if c.updates.queue.Len() == 0 {
		return
	}
	shown, waiting := c.updates.queue.Front(), &c.playback.happenings
	if shown.stamp <= c.playback.shownStamp && shown.events <= c.prediction.events.received && (waiting.Len() == 0 || waiting.Front().stamp > shown.stamp) {
		c.closeEvents(shown.confirmed - min(shown.confirmed, c.drift()))
	}
}

// closeEvents forgets the predictions of the inputs before one, and cancels those that are not confirmed.
func (c *client) closeEvents(before uint64) {
	open, kept := c.prediction.events.open, 0
	for i := range open {
		switch e := &open[i]; {
		case e.input >= before:
			open[kept], open[i] = open[i], open[kept]
			kept++
		case !e.confirmed:
			c.peer.Effects.Tell(c.codec.pieces[e.state[0]>>1].Record, e.wire, e.tick, effects.Cancelled, e.id)
		}
	}
	c.prediction.events.open = open[:kept]
}
