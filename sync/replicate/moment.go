package replicate

import (
	"math"
	"time"

	"github.com/ecsgen/ecsgen/runtime/ecs"
)

// A moment is what a client shows: the world part/256 of the way from the session's tick from, over
// span ticks. Those are the two updates that it draws between, so a host that blends the same two
// ticks has what the client drew, also of an entity that turned between them.
type moment struct {
	from uint64
	span uint16
	part uint8
}

const (
	// partBits is the size of a moment's fraction.
	partBits = 8
	// widestSpan is how many intervals between updates a client may claim to draw across.
	widestSpan = 4
	// momentSlack is allowed beyond the measured latency, for the frame that was last drawn and for an input that had to be sent again.
	momentSlack = 50 * time.Millisecond
)

// time returns the tick, in 256ths.
func (m moment) time() uint64 { return m.from<<partBits + uint64(m.span)*uint64(m.part) }

func (m moment) to() uint64 { return m.from + uint64(m.span) }

// momentAt returns the moment at a time, between the two nearest ticks.
func momentAt(time uint64) moment {
	return moment{from: time >> partBits, span: uint16(min(uint8(time), 1)), part: uint8(time)}
}

// momentOf returns the moment of the stamp that is shown.
func (u *updateLog) momentOf(stamp float64) moment {
	u.reach(uint64(max(stamp, 0)))
	known := u.queue.All()
	if len(known) == 0 || stamp < float64(known[0].stamp) {
		return moment{}
	}
	last, since := known[0], stamp-float64(known[0].stamp)
	if len(known) == 1 || known[1].tick-last.tick > math.MaxUint16 { // it is extrapolating
		return moment{last.tick + uint64(since), 1, uint8(uint64(since * (1 << partBits)))}
	}
	part := since / float64(known[1].stamp-last.stamp)
	return moment{last.tick, uint16(known[1].tick - last.tick), uint8(min(part*(1<<partBits), math.MaxUint8))}
}

// Moment returns the tick, with its fraction, at which a client's last update showed the entities that it
// does not predict. At a whole number they are as the host's were after so many ticks. The inputs that the
// next update samples are judged at this moment. On the host it is the present.
func (s *Session) Moment() float64 {
	if s.host != nil {
		return float64(s.host.Tick())
	}
	return float64(s.client.playback.shown.time()) / (1 << partBits)
}

// plausibleMoments bounds the claims of the inputs that arrive from one client now.
type plausibleMoments struct{ earliest, latest, widest uint64 }

func (h *host) plausibleMoments(r *remote) plausibleMoments {
	link, now := h.core.Net.Stats(r.Peer), h.Tick()
	lag := h.session.ticks(link.RoundTrip+4*link.Jitter+momentSlack) + h.session.delayAt(h.interval)
	return plausibleMoments{now - min(now, uint64(math.Ceil(lag))), now, widestSpan * h.interval}
}

func (p plausibleMoments) clamp(m moment) moment {
	time := min(max(m.time(), p.earliest<<partBits), p.latest<<partBits)
	if time != m.time() || m.to() > p.latest || uint64(m.span) > p.widest {
		return momentAt(time)
	}
	return m
}

// frameMoment returns the moment of the input that a client has in the next tick. It is within MaxRewind,
// and not before that of the seat's last. A stand-in repeats an aim, and so has the moment that the aim was taken at.
func (h *host) frameMoment(r *remote) ecs.Moment {
	now := h.Tick() + 1
	earliest := now - min(now, uint64(h.session.ticks(h.config.MaxRewind)), math.MaxUint16)
	m := r.inputs.claimed
	if time := max(m.time(), h.judged[r.Seat], earliest<<partBits); time != m.time() || m.from < earliest {
		m = momentAt(time)
	}
	h.judged[r.Seat] = m.time()
	return ecs.Moment{From: uint16(now - m.from), To: uint16(now - m.to()), Part: m.part}
}
