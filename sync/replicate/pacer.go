package replicate

import "math"

// A pacer shifts a client's clock so that a few of its inputs wait on the host. More would be
// latency, and with none the slightest jitter would make one late. It measures the shortest
// queue of a period, shifts by whole ticks to keep the clock's phase, and measures again once the host
// has the inputs from after the shift.
type pacer struct {
	// owed is the ticks that the clock has yet to gain, or to lose if negative, and share the part of its speed that goes to that.
	owed, share float64
	// settled is the first input since the last shift.
	settled uint64
	// least is the shortest queue since the stamp that began the period.
	least, since uint64
	measuring    bool
}

// observe takes what an update says of the queue. period and second are in ticks.
func (p *pacer) observe(o *outbox, stamp, period uint64, second float64) {
	if p.owed != 0 || o.received <= p.settled {
		p.measuring = false
		return
	}
	waiting := o.received - o.confirmed
	if !p.measuring {
		p.least, p.since, p.measuring = waiting, stamp, true
	}
	p.least = min(p.least, waiting)
	if stamp < p.since+period {
		return
	}
	switch least, cushion := float64(p.least), max(math.Round(second/30), 2); {
	case least > cushion+1:
		p.owed = cushion - least
	case least == 0:
		p.owed = math.Floor(cushion / 2)
	}
	p.share, p.measuring = min(max(-p.owed/second, 1.0/8), 1.0/2), false
}

// shift returns how far to shift a clock that has moved by elapsed ticks.
func (p *pacer) shift(o *outbox, elapsed float64) float64 {
	if p.owed == 0 {
		return 0
	}
	paid := min(max(p.owed, -elapsed*p.share), elapsed*p.share)
	p.owed, p.settled = p.owed-paid, o.sampled
	return paid
}
