package replicate

import (
	"math"
)

// marked returns the pieces of a sample that the schema marks. If it is on a course, their flown lanes mean nothing.
func (s *sample) marked() state { return s.state[:s.markedWords] }

// onCourse is false for a nil sample.
func (s *sample) onCourse() bool {
	return s != nil && int(s.markedWords) < len(s.state) && s.courseLanes()[0] != 0
}

func (s *sample) courseLanes() []uint64 { return s.state[s.markedWords+1:] }

// flightTick returns the tick, with its fraction, that projectiles are shown at for a stamp. They go no further
// than ExtrapolationLimit beyond the last update that could have ended them.
func (c *client) flightTick(time float64) float64 {
	tick := c.updates.tickAt(min(time, float64(c.servedStamp)+c.session.ticks(c.config.ExtrapolationLimit)))
	if c.codec.courses.flown[0].Interpolate == "" {
		return math.Floor(tick)
	}
	return tick
}

// stateOf returns a sample's marked pieces as the host had them at a stamp, if it still held then. The result is
// valid until the next call.
func (c *client) stateOf(s *sample, stamp uint64) state {
	if !s.onCourse() {
		return s.marked()
	}
	c.playback.flown = append(c.playback.flown[:0], s.marked()...)
	c.codec.putMotion(c.playback.flown, c.motionOf(s, c.updates.tickAt(float64(stamp))))
	return c.playback.flown
}

func (c *client) newestState(r *replica) state { return c.stateOf(r.newest(), r.newest().stamp) }

// motionOf returns where a sample's course leads at a tick, or else the sample's own values.
func (c *client) motionOf(s *sample, tick float64) (m motion) {
	f := c.codec.courses
	if !s.onCourse() {
		for _, l := range f.flown {
			m[l.number] = l.value(c.codec.lanesOf(s.state, l.piece)[l.index])
		}
		return m
	}
	k, whole := courseIn(s.courseLanes()), uint64(tick)
	k.flyTo(whole, f.dt)
	if k.tick > whole || tick == float64(whole) {
		return k.motion
	}
	m = k.motion
	k.flyTo(whole+1, f.dt)
	return m.lerp(k.motion, tick-float64(whole))
}

func (m motion) lerp(to motion, part float64) motion {
	for i := range m {
		m[i] += float32((to[i] - m[i]) * float32(part))
	}
	return m
}

// motionAt returns a projectile's motion at a time. now is the last sample before that, and next is the one after it or nil.
func (c *client) motionAt(now, next *sample, time float64) motion {
	tick := c.flightTick(time)
	if next == nil || next.gone && !next.still {
		return c.motionOf(now, tick)
	}
	end := c.updates.tickAt(float64(next.stamp))
	if next.gone { // it ended somewhere in its last step
		return c.motionOf(now, min(tick, max(end-1, 0)))
	}
	// It goes from what now says of the tick start to what next says of the tick end.
	start := end - float64(c.interval)
	if next.onCourse() {
		end = float64(courseIn(next.courseLanes()).tick)
		start = end - float64(c.interval)
		if tick >= end {
			return c.motionOf(next, tick)
		}
	}
	switch {
	case now.onCourse() && next.onCourse():
		start = end - 1
	case now.onCourse():
		start = max(start, float64(courseIn(now.courseLanes()).tick))
	case !now.still:
		start = c.updates.tickAt(float64(now.stamp))
	}
	if tick <= start || end <= start {
		return c.motionOf(now, tick)
	}
	from, to := c.motionOf(now, max(start, 0)), c.motionOf(next, end)
	for _, l := range c.codec.courses.flown {
		if l.Teleport > 0 && math.Abs(float64(to[l.number]-from[l.number])) > l.Teleport {
			return c.motionOf(now, tick)
		}
	}
	return from.lerp(to, min((tick-start)/(end-start), 1))
}

// catchUp has a projectile's course start at the earliest tick that it can still be shown at, so that a frame takes few steps.
func (c *client) catchUp(r *replica) {
	time := min(c.playback.oldest, float64(c.newestStamp))
	if i := r.reached(time); i >= 0 && r.samples[i].onCourse() {
		lanes := r.samples[i].courseLanes()
		k := courseIn(lanes)
		k.flyTo(uint64(c.flightTick(time)), c.codec.courses.dt)
		if k.usable() {
			k.putIn(lanes)
		}
	}
}

// putMotion overwrites the flown lanes of s.
func (c *codec) putMotion(s state, m motion) {
	for i := range c.courses.flown {
		l := &c.courses.flown[i]
		if at := c.find(s, l.piece); at >= 0 && !math.IsNaN(float64(m[l.number])) { // as between infinities
			s[at+1+l.index] = l.lane(m[l.number])
		}
	}
}

func (l *flownLane) lane(v float32) uint64 {
	if l.Step == 0 {
		return uint64(math.Float32bits(v))
	}
	return nearest((float64(v)-l.Low)/l.Step, l.Max)
}

func (l *flownLane) value(lane uint64) float32 {
	if l.Step == 0 {
		return math.Float32frombits(uint32(lane))
	}
	return float32(l.Low + float64(float64(lane)*l.Step))
}
