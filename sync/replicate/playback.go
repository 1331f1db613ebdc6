package replicate

import (
	"time"

	"github.com/ecsgen/ecsgen/runtime/delta"
	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/sync/internal/effects"
	"github.com/ecsgen/ecsgen/sync/internal/fifo"
)

// playback shows the host's world a little in the past.
type playback struct {
	// time is the stamp that is shown, and drift how far it is behind where it should be.
	time, drift float64
	shownStamp  uint64
	showing     bool
	// shown and shownTime are the moment and the time of the last frame. No time before oldest is asked for again.
	shown             moment
	shownTime, oldest float64
	blended, flown    state

	// happenings are the events that wait for their stamp, and words their states.
	happenings fifo.Queue[happening]
	words      fifo.Queue[uint64]
	noFrame    ecs.Frame
}

type happening struct {
	// confirmed is how many of the player's inputs had run by the stamp.
	stamp, confirmed uint64
	words            int
}

// maxEventWords bounds the events that wait, to 32 MiB.
const maxEventWords = 1 << 22

// advance runs up to a tenth faster or slower to follow the host, and stops where extrapolation does.
func (c *client) advance(elapsed float64) {
	correction := min(max(c.playback.drift, -elapsed/10), elapsed/10)
	c.playback.drift -= correction
	limit := float64(c.newestStamp) + c.session.ticks(c.config.ExtrapolationLimit)
	if c.peer.Pace.Paused {
		limit = float64(c.newestStamp)
	}
	c.playback.time = max(c.playback.time, min(c.playback.time+elapsed+correction, limit))
}

// steer takes note of the arrival of a new stamp.
func (c *client) steer(stamp uint64) {
	behind := float64(stamp) - c.session.delayAt(c.interval) - c.playback.time
	if c.playback.drift += (behind - c.playback.drift) / 8; c.newestStamp == 0 || behind > max(c.session.ticks(time.Second/4), float64(2*c.interval)) {
		c.playback.time, c.playback.drift = c.playback.time+behind, 0
	}
}

// present spawns first and despawns last, so that references resolve, and no relation
// takes along an entity that is still in view.
func (c *client) present() {
	c.mirror.doomed = c.mirror.doomed[:0]
	c.wakeDespawned()
	for _, r := range c.mirror.awake {
		c.cast(r)
	}
	c.mirror.wakeReferrers()
	for _, r := range c.mirror.awake {
		if i := r.reached(c.playback.time); i >= 0 && !r.predicted && !r.samples[i].gone && (r.id == 0 || !r.entity.IsZero()) {
			c.show(r, c.sampleAt(r, i, c.playback.time))
			c.playback.showing = true
		}
	}
	c.showBuffers(c.playback.time)
	c.showActors()
	c.predict()
	c.placeAttached()
	for _, e := range c.mirror.doomed {
		c.world.Despawn(e)
	}
	c.playback.oldest = c.oldestNeeded()
	c.rest()
	if stamp := uint64(max(c.playback.time, 0)); stamp > c.playback.shownStamp && c.playback.showing {
		c.playback.shownStamp = stamp
		c.showTick()
	}
	c.playback.shown, c.playback.shownTime = c.updates.momentOf(c.playback.time), c.playback.time
	c.judgeEvents()
}

// rest lets the replicas sleep that will not change by themselves, and frees those that ended long enough ago.
func (c *client) rest() {
	m := &c.mirror
	kept := m.awake[:0]
	for _, r := range m.awake {
		switch newest := r.newest(); {
		case newest.gone && r.entity.IsZero() && newest.stamp < c.horizon:
			m.replicas.remove(r)
			m.spare = append(m.spare, r)
		case newest.atRest() && !newest.gone && newest.carrier == 0 && float64(newest.stamp) <= c.playback.oldest && !r.predicted && !r.stale && !r.dangling:
			r.awake = false
		default:
			if c.codec.courses != nil {
				c.catchUp(r)
			}
			kept = append(kept, r)
		}
	}
	m.awake = kept
}

// showTick brings the world to the tick of the shown stamp. A paused tick is shown again for events that come late.
func (c *client) showTick() {
	_, tick := c.updates.reach(c.playback.shownStamp)
	late := c.showsHostState() && c.playback.happenings.Len() > 0 && c.playback.happenings.Front().stamp <= c.playback.shownStamp
	if tick == 0 || tick <= c.tick && !late {
		return
	}
	c.tick, c.sync.Clock().Tick = tick, tick-1
	delta.Show(c.world, tick, c.emitEvents)
	if c.config.OnTick != nil {
		c.config.OnTick(tick-1, &c.playback.noFrame)
	}
}

// cast decides whether a replica is in the world, and whether it is predicted.
func (c *client) cast(r *replica) {
	if r.id == 0 {
		return
	}
	newest, i := r.newest(), r.reached(c.playback.time)
	if r.spawn != nil {
		if newest.owned && !newest.gone {
			return
		}
		c.release(r.spawn)
	}
	if !newest.gone {
		r.predicted = c.predicts(r)
	}
	present := i >= 0 && !r.samples[i].gone || i < 0 && !r.entity.IsZero()
	if r.predicted {
		present = !newest.gone
	}
	before := r.entity
	switch {
	case present && !c.world.Alive(r.entity):
		c.spawn(r)
		c.noteUnlaunched(r)
		c.prediction.outdated = c.prediction.outdated || r.predicted
	case !present && !r.entity.IsZero():
		c.mirror.doomed, r.entity = append(c.mirror.doomed, r.entity), ecs.Entity{}
	}
	if r.entity != before && r.referenced {
		c.mirror.retargeted, r.referenced = true, false
	}
}

// sampleAt returns a replica's state at a time, which sample i is the last before.
func (c *client) sampleAt(r *replica, i int, time float64) state {
	s, now := c.blendAt(r, i, time), &r.samples[i]
	var next *sample
	if i+1 < len(r.samples) {
		next = &r.samples[i+1]
	}
	if !now.onCourse() && !next.onCourse() {
		return s
	}
	c.playback.blended = append(c.playback.blended[:0], s...)
	c.codec.putMotion(c.playback.blended, c.motionAt(now, next, time))
	return c.playback.blended
}

// blendAt is sampleAt for all but the lanes that follow from a course.
func (c *client) blendAt(r *replica, i int, time float64) state {
	now, to := &r.samples[i], i+1
	if to == len(r.samples) || r.samples[to].gone {
		if now.still || i == 0 || r.samples[i-1].gone || r.samples[i-1].onCourse() != now.onCourse() {
			return now.marked()
		}
		to, time = i, min(time, float64(now.stamp)+c.session.ticks(c.config.ExtrapolationLimit))
	}
	a, b := &r.samples[to-1], &r.samples[to]
	span := float64(b.stamp - a.stamp)
	if a.still { // it began to move in the last update before b
		span = min(span, float64(c.interval))
	}
	part := max(1+(time-float64(b.stamp))/span, 0)
	c.playback.blended = c.codec.appendBlend(c.playback.blended[:0], now.marked(), a.state, b.state, part, max(span/float64(c.normalInterval), 1))
	return c.playback.blended
}

func (c *client) takeEvents(stamp, confirmed, count uint64, bits []byte) bool {
	c.prediction.events.received++
	s := &c.codec.stream
	s.Read(bits)
	for range count {
		c.decoded = c.codec.read(c.decoded[:0], nil, nil)
		if s.Failed() || !c.codec.valid(c.decoded, desc.ClassEvent) {
			return false
		}
		if c.playback.words.Len() > maxEventWords { // as when those of an outage arrive at once
			return c.fallBehind("too many events are waiting to be shown")
		}
		c.playback.happenings.Push(happening{stamp, confirmed, len(c.decoded)})
		c.playback.words.Push(c.decoded...)
	}
	return s.Done()
}

// fallBehind gives up the connection, and the token still works. It returns false for a viewer, whose demo is at fault.
func (c *client) fallBehind(why string) bool {
	if !c.isViewer() {
		c.core.Net.Lose(why)
	}
	return !c.isViewer()
}

// emitEvents emits those whose time has come. One waits up to half a second for the
// entities that it names, and may name one that has just been despawned.
func (c *client) emitEvents() {
	for c.playback.happenings.Len() > 0 && c.playback.happenings.Front().stamp <= c.playback.shownStamp {
		next, early := *c.playback.happenings.Front(), false
		event := c.playback.words.All()[:next.words]
		c.mirror.local = c.codec.appendView(c.mirror.local[:0], event, true, func(id uint64) uint64 {
			r := c.replica(NetworkID(id))
			if r == nil || r.latest.IsZero() {
				early = early || r == nil || !r.newest().gone
				return 0
			}
			return r.latest.Bits()
		})
		if early && c.playback.shownStamp < next.stamp+c.session.second()/2 {
			return
		}
		c.playback.happenings.Take(1)
		c.playback.words.Take(next.words)
		record, wire := c.restoreEvent(c.mirror.local)
		_ = c.world.Dynamic().Emit(record, wire) // valid has checked all that it does
		c.peer.Effects.Tell(record, wire, c.tick-1, effects.Confirmed, c.confirmEvent(event, next.confirmed))
	}
}

// restoreEvent returns the bytes of an event whose entities are handles, valid until the world is next written.
func (c *client) restoreEvent(s state) (*desc.Record, []byte) {
	first := &c.codec.pieces[s[0]>>1]
	c.mirror.restored = append(c.mirror.restored[:0], first.blank...)
	for at := 0; at < len(s); {
		p, lanes, end := c.codec.next(s, at)
		c.mirror.restored, c.codec.wire, at = p.Restore(c.codec.wire[:0], c.mirror.restored, lanes), c.mirror.restored, end
	}
	return first.Record, c.mirror.restored
}
