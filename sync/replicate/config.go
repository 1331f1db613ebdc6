package replicate

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/ecsgen/ecsgen/runtime/delta"
	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/runtime/detmath"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/sync/session"
)

// Config describes a session. Host and clients can share one: each ignores the other's part.
type Config struct {
	// Config has what every model shares.
	session.Config

	// Unready has the local player hold up the start until SetReady.
	Unready bool

	// These are a client's.

	// InterpolationDelay is how far the world is shown behind the newest update, at most
	// 32 updates. The default is two updates and a tick, which hides one lost update.
	// The host needs it too: it rewinds for no longer a delay than its own.
	InterpolationDelay time.Duration
	// ExtrapolationLimit is how long an entity moves on when its updates are late. The
	// default is 100 ms; a negative one holds it still.
	ExtrapolationLimit time.Duration
	// CorrectionTime is how long a predicted entity takes to glide 95% of the way to where a correction
	// has put it. The default is a quarter of a second; with a negative one it jumps.
	CorrectionTime time.Duration
	// KeepRecent is how much of what it has shown a client keeps for [Session.PlayRecent]. The default is none.
	KeepRecent time.Duration

	// The rest are the host's.

	// UpdateRate is how many updates a second each client gets, rounded to one every
	// whole number of ticks. The default is 20.
	UpdateRate int
	// BytesPerSecond is the most that each client is sent. One whose link delivers less gets
	// less. The default is 128 KiB.
	BytesPerSecond int
	// MaxRewind is how far back the moment of a client's input can be, whatever its latency. The
	// default is half a second. With a negative one, every input has the present.
	MaxRewind time.Duration
	// ViewRadius is how far a client sees from each of its viewpoints. The default, 0,
	// sets no limit. An entity is in range if any of its extent is. Those that the client owns, that are
	// marked always, or that have neither a position nor a parent, are always in range.
	ViewRadius float32
	// Viewpoints appends the places that a seat sees from; a spectator's seat is [ecs.Host].
	// Without it they are the entities other than projectiles that the seat owns, or owned last,
	// and a spectator's range has no limit.
	Viewpoints func(dst []detmath.Vec3, seat ecs.Seat) []detmath.Vec3
	// Visible, if set, is asked about each entity in range that the seat does not own, and about
	// those that it is attached to. What it hides, it hides with all that is attached to it.
	Visible func(seat ecs.Seat, e ecs.Entity) bool
	// VisiblePlace, if set, is asked about each event in range whose subject is a place.
	// A schema that marks such an event needs it whenever Visible is set.
	VisiblePlace func(seat ecs.Seat, at detmath.Vec3) bool
	// Priority, if set, weighs an entity when a client's budget is short. 1 is normal, and
	// the result is kept between 1/64 and 64.
	Priority func(seat ecs.Seat, e ecs.Entity) float32
}

// complete checks c and fills in its defaults.
func (c *Config) complete(w *ecs.World) error {
	s := w.Schema()
	c.UpdateRate, c.BytesPerSecond = cmp.Or(c.UpdateRate, 20), cmp.Or(c.BytesPerSecond, 128<<10)
	c.ExtrapolationLimit = max(cmp.Or(c.ExtrapolationLimit, 100*time.Millisecond), 0)
	c.CorrectionTime = max(cmp.Or(c.CorrectionTime, time.Second/4), 0)
	c.MaxRewind = max(cmp.Or(c.MaxRewind, time.Second/2), 0)
	switch {
	case s.Replication == nil:
		return errors.New("replicate: the schema marks nothing: add a replicate section")
	case len(delta.Coders(w)) != len(s.Replication.Pieces):
		return errors.New("replicate: the world has no coders: make it with the generated NewWorld, after go generate")
	case min(c.UpdateRate, c.BytesPerSecond) < 0 || min(c.InterpolationDelay, c.KeepRecent) < 0 || !(c.ViewRadius >= 0):
		return errors.New("replicate: UpdateRate, BytesPerSecond, InterpolationDelay, KeepRecent or ViewRadius is negative: give 0 for the default")
	case c.BytesPerSecond < leastUpdate*min(c.UpdateRate, w.TickRate()):
		return fmt.Errorf("replicate: BytesPerSecond is %d: give at least 64 for each update", c.BytesPerSecond)
	case c.ViewRadius > 0 && s.Replication.Position == nil:
		return errors.New("replicate: ViewRadius is set, but entities have no position: add position to the replicate section")
	case c.ViewRadius > 0 && s.Replication.Owner == nil && c.Viewpoints == nil:
		return errors.New("replicate: ViewRadius is set, but nobody has a viewpoint: set Viewpoints, or add owner to the replicate section")
	}
	return c.checkPlaces(s.Replication)
}

// checkPlaces keeps events from giving away what Visible hides.
func (c *Config) checkPlaces(r *desc.Replication) error {
	for _, p := range r.Pieces {
		if f := p.Record.Field(p.Mark.Subject); f != nil && f.Type.Kind == desc.KindStruct && c.Visible != nil && c.VisiblePlace == nil {
			return fmt.Errorf("replicate: Visible hides entities, but %s happens at a place: set VisiblePlace too", p.Record.Name)
		}
	}
	return nil
}
