package replicate

import (
	"math"
	"time"

	"github.com/ecsgen/ecsgen/sync/internal/fifo"
)

// The protocol tells time in stamps. A stamp is the session's tick plus all the ticks that pauses
// have left out, so a paused host goes on sending updates that each have a time of their own.
// They repair losses, fill a newcomer's world, and carry what the host's game changes meanwhile.

// A moment is the stamp and the tick of an update.
type moment struct{ stamp, tick uint64 }

// moments are those of the updates that a client has, from the last that it has shown.
type moments struct{ queue fifo.Queue[moment] }

func (m *moments) add(next moment) { m.queue.Push(next) }

func (m *moments) newest() moment {
	if m.queue.Len() == 0 {
		return moment{}
	}
	return m.queue.All()[m.queue.Len()-1]
}

// reach forgets the updates before a stamp. It returns the tick of the last update that has been
// reached, and the tick at the stamp. That is never one which the host is not known to have run.
func (m *moments) reach(stamp uint64) (passed, tick uint64) {
	q := &m.queue
	for q.Len() > 1 && q.All()[1].stamp <= stamp {
		q.Take(1)
	}
	if q.Len() == 0 || stamp < q.Front().stamp {
		return 0, 0
	}
	last, next := q.Front(), q.All()[min(1, q.Len()-1)]
	return last.tick, min(last.tick+stamp-last.stamp, next.tick)
}

// ticks returns how many pass in d at the present speed.
func (s *Session) ticks(d time.Duration) float64 { return d.Seconds() * float64(s.rate) * s.Speed() }

// wholeTicks rounds that up.
func (s *Session) wholeTicks(d time.Duration) uint64 { return uint64(math.Ceil(s.ticks(d))) }

// second is the unit of the protocol's time limits. They grow in slow motion, where updates are rare.
func (s *Session) second() uint64 { return max(s.rate, s.wholeTicks(time.Second)) }

// intervalAt returns the ticks between updates at the present speed, given those at the normal one.
func (s *Session) intervalAt(normal uint64) uint64 {
	return uint64(max(math.Round(float64(normal)*s.Speed()), 1))
}
