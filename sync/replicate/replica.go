package replicate

import (
	"cmp"
	"slices"

	"github.com/ecsgen/ecsgen/runtime/ecs"
)

// A replica is a client's copy of an entity, or with ID 0 of the singletons. It outlives
// the entity until no datagram from before its end can be accepted.
type replica struct {
	id       NetworkID
	template int
	// entity is zero while it is not shown, and latest is the last handle that it had.
	entity, latest ecs.Entity
	// samples ascend by stamp. They are the baselines and the interpolation buffer.
	samples []sample
	// baseStamp and olderStamp are the baselines of the newest sample. The host uses no earlier ones.
	baseStamp, olderStamp uint64

	// shown is what the world has, with this peer's handles. stale says that it may differ.
	shown state
	stale bool
	// predicted says that it is drawn ahead, between from and to. Those are its states before the inputs fromInput and predictedTo.
	predicted              bool
	from, to               state
	fromInput, predictedTo uint64
	correction             correction
	// cause is known only to its owner. If the client foresaw that, spawn predicts and draws it, and localID is what that was called.
	cause   cause
	spawn   *spawn
	localID NetworkID

	attachment attachment

	// awake says that it is on the mirror's list of those, and referenced that another's field has had its handle.
	awake, referenced bool
	// refers says that it was last shown with an entity field set, and dangling that the target of one was missing.
	refers, dangling bool
	next             *replica
}

type sample struct {
	stamp uint64
	// confirmed is how many of the player's inputs had run.
	confirmed          uint64
	gone, still, owned bool
	// flying says that it has a course which moves. still then speaks only of its other lanes.
	flying bool
	// markedWords is the length of state without a course.
	markedWords uint16
	carrier     NetworkID
	state       state
}

const (
	// spareSamples are kept before the baselines, for datagrams that are overtaken.
	spareSamples = 3
	maxSamples   = maxUnconfirmed + 8
)

func (c *client) replica(id NetworkID) *replica { return c.mirror.replicas.find(id) }

// reset keeps its memory.
func (r *replica) reset(id NetworkID) {
	r.correction.clear()
	*r = replica{id: id, samples: r.samples[:0], shown: r.shown[:0], from: r.from[:0], to: r.to[:0], correction: r.correction, stale: true}
}

// reached returns the index of the last sample whose time has come, or -1.
func (r *replica) reached(time float64) int {
	i := len(r.samples) - 1
	for i >= 0 && float64(r.samples[i].stamp) > time {
		i--
	}
	return i
}

// atRest reports whether nothing changes after a sample until the next.
func (s *sample) atRest() bool { return s.still && !s.flying }

func (r *replica) newest() *sample { return &r.samples[len(r.samples)-1] }

// stateAt returns a baseline. One that is only kept for drawing does not count, so whether a datagram can
// be decoded depends on those before it and not on the frames between them. A demo relies on that.
func (r *replica) stateAt(stamp uint64) (state, bool) {
	if r != nil {
		for i := range slices.Backward(r.samples) {
			if s := &r.samples[i]; s.stamp == stamp {
				return s.state, !s.gone && !r.isOutdated(i)
			}
		}
	}
	return nil, false
}

// isOutdated reports whether a sample is too old to be a baseline.
func (r *replica) isOutdated(i int) bool {
	return len(r.samples) > i+spareSamples+1 && r.samples[i+spareSamples].stamp < r.olderStamp
}

// keep files a record under its stamp.
func (c *client) keep(rec *record, stamp, confirmed uint64) {
	r := c.replica(rec.id)
	if r == nil {
		if len(c.mirror.spare) == 0 {
			c.mirror.spare = append(c.mirror.spare, new(replica))
		}
		r = c.mirror.spare[len(c.mirror.spare)-1]
		r.reset(rec.id)
		c.mirror.spare = c.mirror.spare[:len(c.mirror.spare)-1]
		c.mirror.replicas.add(r)
	}
	c.mirror.wake(r)
	stamp -= rec.endedAgo
	at, repeated := slices.BinarySearchFunc(r.samples, stamp, func(s sample, stamp uint64) int { return cmp.Compare(s.stamp, stamp) })
	if repeated {
		return
	}
	if rec.age == 0 && !rec.gone {
		r.template = rec.template
		c.takeCause(r, rec.cause)
	} else if rec.age > 0 && at == len(r.samples) {
		r.baseStamp, r.olderStamp = stamp-rec.age, stamp-rec.age-rec.span
	}
	r.samples = slices.Grow(r.samples, 1)
	memory := r.samples[:len(r.samples)+1][len(r.samples)].state
	r.samples = slices.Insert(r.samples, at, sample{
		stamp: stamp, confirmed: confirmed, gone: rec.gone, still: rec.still, owned: rec.owned, carrier: rec.carrier,
		state: append(memory[:0], rec.state...), markedWords: uint16(len(c.codec.withoutCourse(rec.state))),
	})
	if s := &r.samples[at]; s.onCourse() {
		k := courseIn(s.courseLanes())
		s.flying = k.moves()
	}

	for r.isOutdated(0) && float64(r.samples[2].stamp) <= c.playback.oldest {
		r.drop(0)
	}
	if len(r.samples) > maxSamples {
		r.drop(slices.IndexFunc(r.samples, func(s sample) bool { return s.stamp != r.baseStamp && s.stamp != r.olderStamp }))
	}
}

// drop leaves the sample's memory just past the end, for the next.
func (r *replica) drop(i int) {
	dropped, last := r.samples[i], len(r.samples)-1
	copy(r.samples[i:], r.samples[i+1:])
	r.samples[last] = dropped
	r.samples = r.samples[:last]
}
