package replicate

import (
	"cmp"
	"math"
	"time"

	"github.com/ecsgen/ecsgen/sync/internal/fifo"
)

// The protocol tells time in stamps. A stamp is the session's tick plus all the ticks that pauses
// have left out, so a paused host goes on sending updates that each have a time of their own.
// They repair losses, fill a newcomer's world, and carry what the host's game changes meanwhile.

// An updateTime is the stamp and the tick of an update.
type updateTime struct{ stamp, tick uint64 }

// updateLog has the headers of the updates that a client has, ascending, from the last that it has shown.
type updateLog struct{ queue fifo.Queue[stateHeader] }

// add also takes an update that was overtaken, unless a later one has been shown.
func (u *updateLog) add(next stateHeader) {
	at := u.queue.Len()
	for at > 0 && u.queue.All()[at-1].stamp > next.stamp {
		at--
	}
	if u.queue.Len() > 0 && (at == 0 || u.queue.All()[at-1].stamp == next.stamp) {
		return
	}
	u.queue.Push(next)
	all := u.queue.All()
	copy(all[at+1:], all[at:])
	all[at] = next
}

func (u *updateLog) newest() updateTime {
	if u.queue.Len() == 0 {
		return updateTime{}
	}
	return u.queue.All()[u.queue.Len()-1].updateTime
}

// after returns the stamp of the first update after a time, or 0.
func (u *updateLog) after(time float64) uint64 {
	all := u.queue.All()
	for i := range all {
		if float64(all[i].stamp) > time {
			return all[i].stamp
		}
	}
	return 0
}

// tickAt returns the tick of a stamp, with its fraction. Outside the log it takes every stamp for a tick.
func (u *updateLog) tickAt(time float64) float64 {
	all := u.queue.All()
	if len(all) == 0 {
		return max(time, 0)
	}
	for len(all) > 1 && float64(all[1].stamp) <= time {
		all = all[1:]
	}
	since := time - float64(all[0].stamp)
	if len(all) > 1 && since > 0 { // less than all of it, if there was a pause
		since *= min((float64(all[1].tick)-float64(all[0].tick))/float64(all[1].stamp-all[0].stamp), 1)
	}
	return max(float64(all[0].tick)+since, 0)
}

// reach forgets the updates before a stamp. It returns the tick of the last update that has been
// reached, and the tick at the stamp. That is never one which the host is not known to have run.
func (u *updateLog) reach(stamp uint64) (passed, tick uint64) {
	q := &u.queue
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

// delayAt returns the interpolation delay in ticks, given those between updates.
func (s *Session) delayAt(interval uint64) float64 {
	return min(cmp.Or(s.ticks(s.config.InterpolationDelay), float64(2*interval+1)), float64(32*interval))
}

// intervalAt returns the ticks between updates at the present speed, given those at the normal one.
func (s *Session) intervalAt(normal uint64) uint64 {
	return uint64(max(math.Round(float64(normal)*s.Speed()), 1))
}
