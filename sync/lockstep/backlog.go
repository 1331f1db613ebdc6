package lockstep

import (
	"fmt"
	"time"

	"github.com/ecsgen/ecsgen/sync/internal/peer"
)

const (
	// tickOverhead is what a tick counts for in a backlog, beside its frame.
	tickOverhead = maxLogSize / maxUncompared
	// batchInterval is how often a client that lags is sent the frames since the last batch.
	batchInterval = 100 * time.Millisecond
	// approachInterval is how long a player's distance from the log is watched for a change.
	approachInterval = time.Second
)

// progress is when a client last showed that it had received more: the time, and the host's confirmed tick.
type progress struct {
	time time.Time
	tick uint64
	// received is its count of reliable bytes, which grows also within a snapshot or a long frame.
	received uint64
}

func (r *remote) advance(received uint64) {
	s := r.h.s
	r.progress = progress{time: s.peer.Now, tick: s.line.Confirmed(), received: max(received, r.progress.received)}
}

// lagging reports whether it lacks so many frames that it could not keep the newest.
func (r *remote) lagging() bool { return r.h.sealed() > r.frames.acked+earlyTicks }

// tooFarBehind returns why the host keeps no more frames for it, or "".
func (r *remote) tooFarBehind() string {
	s, deltas := r.h.s, &r.h.deltas
	acked := max(r.acked(), deltas.First())
	switch {
	case minus(s.line.Confirmed(), max(acked, r.progress.tick)) > uint64(s.config.Backlog):
		return fmt.Sprintf("the client stopped acknowledging, and fell %d ticks behind", s.line.Confirmed()-acked)
	case deltas.Bytes(acked, deltas.End())+tickOverhead*int(deltas.End()-acked) > maxLogSize:
		return fmt.Sprintf("the client fell more than %d bytes of frames behind", maxLogSize)
	}
	return ""
}

// An approach is how many ticks a player's input was behind the log, at one time.
type approach struct {
	behind uint64
	time   time.Time
}

// isLevel reports whether a player who has sent a new input has caught up, so that frames may wait for it.
// The player cannot tell: behind a full queue, the newest frame that it knows of is old. One that stays
// behind by as much has a long round trip, and will come no closer unless the match waits.
func (r *remote) isLevel() bool {
	s, last := r.h.s, r.approach
	behind, since := minus(r.h.sealed(), r.inputs.seen), s.peer.Now.Sub(last.time)
	switch {
	case r.awaited() || behind <= uint64(s.peer.Clock.TicksIn(stallNotice)/peer.WholeTick):
		return true
	case since < approachInterval || behind > uint64(s.peer.Clock.TicksIn(defaultStallLimit)/peer.WholeTick):
		return false
	}
	r.approach = approach{behind, s.peer.Now}
	return behind >= last.behind && since < 2*approachInterval
}

// awaited reports whether frames wait for its input.
func (r *remote) awaited() bool { return r.h.expected>>r.Seat&1 != 0 }
