package replicate

import (
	"math"
	"time"
)

// A budget is the bytes a second that one client is sent. It follows what the link delivers.
//
// It judges the link in rounds. The link is full if even the quickest acknowledgement of a round was slow,
// which means a standing queue, or if more datagrams were lost than chance explains. Chance is measured on the
// first datagram of each update: a full buffer drops the later ones. On a full link the rate falls to a little
// under what was delivered. Otherwise it grows, slowly at first. A window on the bytes under way
// bounds the queue until a round has ended.
type budget struct {
	// rate is at most limit. growth is the share by which the next good round raises it.
	rate, limit, growth float64
	// grantedAt is when the last update was sent, and period the time between the last two.
	grantedAt time.Time
	period    time.Duration
	// sent counts all bytes, and settled those up to the newest datagram that was acknowledged.
	sent, settled int64
	// base is the round trip without a queue, and latest the last that was measured.
	base, latest time.Duration
	// chance is the share of datagrams that are lost whatever the rate.
	chance float64

	round round
	// cutAt is when the rate last fell, to cutTo. What was sent before says nothing of the new rate.
	cutTo float64
	cutAt time.Time
	// slow counts the rounds in a row that had a queue which did not shrink.
	slow int
}

// A round is what was learnt of a link since start.
type round struct {
	start time.Time
	// first and least are round trips, and updates counts those that were acknowledged.
	first, least     time.Duration
	updates          int
	delivered        int
	arrived, dropped int
}

// A departure is what a budget needs to know of a datagram.
type departure struct {
	at time.Time
	// bytes includes the events that went just before it, and total all that went earlier too.
	bytes int
	total int64
	// leads says that it is the first of its update.
	leads bool
}

const (
	// firstRate doubles in each round until the link is full.
	firstRate = 32 << 10
	// leastUpdate is the bytes that an update may always have.
	leastUpdate = 64

	roundTime    = 200 * time.Millisecond
	roundUpdates = 3
	// A round trip may exceed the base by an update's time, the jitter and queueSlack before it
	// counts as a queue, and by windowSlack more before the window closes.
	queueSlack  = 25 * time.Millisecond
	windowSlack = 100 * time.Millisecond
	// After so many slow rounds in a row, the path is longer than it was.
	pathRounds = 3
)

func newBudget(limit int) budget {
	return budget{rate: min(firstRate, float64(limit)), limit: float64(limit), growth: 1, chance: 0.2}
}

// grant returns the bytes for an update. period is the usual time between two.
func (b *budget) grant(now time.Time, period, jitter time.Duration) float64 {
	b.period = min(max(now.Sub(b.grantedAt), period/2), max(period, roundTime))
	b.grantedAt = now
	slack := b.period + queueSlack + min(jitter, queueSlack) // a queue of its own making shows as jitter too
	if b.round.updates >= roundUpdates && now.Sub(b.round.start) >= roundTime {
		b.judge(now, b.base+slack)
	}
	window := b.rate * (b.base + slack + windowSlack).Seconds()
	if b.base == 0 {
		window = b.rate / 4
	}
	room := max(window-float64(b.sent-b.settled), leastUpdate)
	return min(b.rate*b.period.Seconds(), room)
}

// judge ends a round. A round trip beyond usual has waited in a queue.
func (b *budget) judge(now time.Time, usual time.Duration) {
	r := b.round
	delivered := float64(r.delivered) / now.Sub(r.start).Seconds() / (1 - min(b.chance, 0.5))
	queued := r.least > usual
	switch {
	case queued && b.slow > 0 && b.latest < r.first-queueSlack/2: // the last cut is draining it
	case queued && b.slow+1 >= pathRounds:
		b.base, b.slow = r.least, 0
	case queued:
		b.slow++
		b.cut(now, min(b.rate, delivered)*max(1-(r.least-b.base).Seconds(), 0.6))
	case r.overflowed(b.chance):
		b.cut(now, max(min(b.rate, delivered)*0.9, b.rate/2))
	case b.latest <= usual:
		b.grow(delivered)
	}
	if !queued {
		b.slow = 0
	}
	b.round = round{}
}

func (b *budget) cut(now time.Time, rate float64) {
	b.rate, b.growth, b.cutAt = min(max(rate, leastUpdate/b.period.Seconds()), b.limit), 0.03, now
	b.cutTo = b.rate
}

// grow is careful near the rate that last filled the link, and once a queue begins to show.
func (b *budget) grow(delivered float64) {
	if b.rate < 2*b.cutTo {
		b.growth = min(b.growth, 0.12)
	}
	rate := b.rate * (1 + b.growth)
	if b.round.least > b.base+queueSlack && b.latest > b.round.first {
		rate = max(min(rate, delivered*1.2), b.rate)
	}
	b.rate, b.growth = min(rate, b.limit), min(b.growth*1.5, 1)
}

// overflowed reports whether the losses are three standard deviations above what chance gives.
func (r *round) overflowed(chance float64) bool {
	expected := float64(r.arrived+r.dropped) * chance
	return float64(r.dropped) > expected+3*math.Sqrt(expected*(1-chance))+1
}

// depart notes a datagram.
func (b *budget) depart(now time.Time, bytes int, leads bool) departure {
	b.sent += int64(bytes)
	return departure{now, bytes, b.sent, leads}
}

// acknowledge notes that a datagram has arrived.
func (b *budget) acknowledge(d departure, now time.Time) {
	b.settled = max(b.settled, d.total)
	trip := max(now.Sub(d.at), 1)
	if b.base == 0 || trip < b.base {
		b.base = trip
	}
	r := &b.round
	switch {
	case d.at.Before(b.cutAt):
		return
	case r.start.IsZero():
		r.start, r.first, r.least = now, trip, trip
	case now.After(r.start):
		r.delivered += d.bytes
	}
	r.least = min(r.least, trip)
	if d.leads {
		r.updates, b.latest = r.updates+1, trip
	}
}

// conclude notes the fate of a datagram, once that is certain.
func (b *budget) conclude(d departure, arrived bool) {
	switch {
	case d.leads && arrived:
		b.chance -= b.chance / 32
	case d.leads:
		b.chance += (1 - b.chance) / 32
	case d.at.Before(b.cutAt):
	case arrived:
		b.round.arrived++
	default:
		b.round.dropped++
	}
}
