package projectile

import (
	"math/bits"

	cd "github.com/ecsgen/ecsgen/generated/collisiondata"
	pd "github.com/ecsgen/ecsgen/generated/projectiledata"
	"github.com/ecsgen/ecsgen/projectile/internal/views"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/spatial"
)

func (systems) Sweep(s views.SweepSystem) {
	for c := range s.Chunks() {
		_, pierces := c.Pierce()
		sweepChunk(s.System, parallelSweep{s}, c, ledger{}, pierces)
	}
}

func (systems) Penetrate(s views.PenetrateSystem) {
	for c := range s.Chunks() {
		sweepChunk(s.System, serialSweep{s}, c, ledger{s, true}, true)
	}
}

// sweepSystem and sweptChunk are what Sweep and Penetrate have in common.
type sweepSystem interface {
	parentReader
	Attached() cd.Attached
	Colliders() *spatial.Index
	Gravity() cd.Gravity
	Ground() cd.Ground
	Dt() float32
	ColliderTeam(ecs.Entity) (uint8, bool)
	ColliderObstacle(ecs.Entity) (bool, bool)
	HasTerrain(ecs.Entity) bool
	EmitHit(pd.Hit)
	EmitDied(pd.Died)
	hold(ecs.Entity)
	// penetrate leaves a projectile to Penetrate, from this tick on.
	penetrate(ecs.Entity)
}

type (
	parallelSweep struct{ views.SweepSystem }
	serialSweep   struct{ views.PenetrateSystem }
)

func (s parallelSweep) hold(e ecs.Entity) { s.AddHeld(e, pd.Held{}) }
func (s serialSweep) hold(e ecs.Entity)   { s.AddHeld(e, pd.Held{}) }

func (s parallelSweep) penetrate(e ecs.Entity) { s.AddVictims(e, pd.Victims{}) }
func (serialSweep) penetrate(ecs.Entity)       {}

// survivesHits reports whether a projectile can fly on after a victim.
func survivesHits(ends pd.Ends, pierces bool) bool {
	return ends&pd.EndsHit == 0 && (ends&pd.EndsSpent == 0 || pierces)
}

type sweptChunk[R sweptRow] interface {
	Row(int) R
	Entities() ecs.ReadOnly[ecs.Entity]
	Transform() views.CoreTransformSlices
	ReadShot() ecs.ReadOnly[pd.Shot]
	Flight() views.FlightSlices
	ReadFlight() views.FlightReadSlices
	Progress() views.ProgressSlices
	Ignoring() (ecs.ReadOnly[pd.Ignoring], bool)
	Bounce() ([]pd.Bounce, bool)
	Sender() (views.SenderReadSlices, bool)
	Glide() (views.GlideReadSlices, bool)
	Homing() (views.HomingReadSlices, bool)
}

type sweptRow interface {
	SetShotLanding(float32)
	SetShotSpare(uint32)
}

// A sweeper holds the columns of one chunk. Those of absent fragments are nil.
type sweeper[S sweepSystem] struct {
	system S
	// seen is the colliders as the row in hand meets them.
	seen     spatial.View
	ground   cd.Ground
	attached bool
	pierces  bool
	ledger   ledger
	// landed says that the row in hand has used up its landing. Shots are only read here, so that a tick saves few of them.
	landed bool
	warmed uint32 // keeps the compiler from dropping reads that only fill the cache

	entities        ecs.ReadOnly[ecs.Entity]
	shots           ecs.ReadOnly[pd.Shot]
	ignoring        ecs.ReadOnly[pd.Ignoring]
	bounces         []pd.Bounce
	position        vecs
	goal            vecs
	velocity        vecs
	radius, gravity ecs.ReadOnly[float32]
	progresses
}

// blockRows is how many rows are culled at a time.
const blockRows = 1024

// sweepChunk visits, in row order, only the rows that the index can't rule out
// and those with a signal. Vector code passes over all others.
func sweepChunk[S sweepSystem, C sweptChunk[R], R sweptRow](system *ecs.System, s S, c C, l ledger, pierces bool) {
	at, flight, index := c.Transform(), c.Flight(), s.Colliders()
	sw := sweeper[S]{
		system: s, seen: present(index), ground: s.Ground(), ledger: l, pierces: pierces, entities: c.Entities(), shots: c.ReadShot(),
		position: vecs{at.PositionX(), at.PositionY(), at.PositionZ()}, progresses: progressesOf(c.Progress()),
		velocity: vecs{flight.VelocityX(), flight.VelocityY(), flight.VelocityZ()}, radius: c.ReadFlight().Radius(), gravity: c.ReadFlight().GravityScale(),
	}
	sw.ignoring, _ = c.Ignoring()
	sw.bounces, _ = c.Bounce()
	sw.attached = s.Attached().Colliders
	if g, ok := c.Glide(); ok {
		sw.goal = vecs{g.PlaceX(), g.PlaceY(), g.PlaceZ()}
	} else if h, ok := c.Homing(); ok {
		sw.goal = vecs{h.PlaceX(), h.PlaceY(), h.PlaceZ()}
	}
	var senders ecs.ReadOnly[uint8]
	if sender, ok := c.Sender(); ok {
		senders = sender.Seat()
	}
	var near, rows [blockRows]int32
	for lo := 0; lo < len(sw.entities); lo += blockRows {
		hi := min(lo+blockRows, len(sw.entities))
		paths := pathsOf(&sw.previous, &sw.position, sw.radius, lo, hi)
		kept := index.Cull(near[:0], &paths)
		due := withSignals(rows[:0], kept, sw.signals[lo:hi])
		for _, row := range due { // these columns are cold: read together, their cache misses overlap
			sw.warmed |= sw.shots[lo+int(row)].Mask | sw.entities[lo+int(row)].Index()
		}
		for _, row := range due {
			isNear := len(kept) > 0 && kept[0] == row
			if isNear {
				kept = kept[1:]
			}
			if senders != nil {
				sw.seen = index.SeenBy(system, ecs.Seat(senders[lo+int(row)]))
			}
			sw.landed = false
			sw.resolve(lo+int(row), isNear)
			if sw.landed {
				r := c.Row(lo + int(row))
				r.SetShotLanding(0)
				r.SetShotSpare(0)
			}
		}
	}
}

// withSignals appends, in ascending order, the kept rows and those that need attention.
func withSignals(rows, kept []int32, signals []pd.Signals) []int32 {
	for next := nextSignal(signals, 0); next < len(signals); next = nextSignal(signals, next+1) {
		for ; len(kept) > 0 && int(kept[0]) <= next; kept = kept[1:] {
			if int(kept[0]) < next {
				rows = append(rows, kept[0])
			}
		}
		rows = append(rows, int32(next))
	}
	return append(rows, kept...)
}

// nextSignal returns the first row at or after from that needs attention, or else len(signals).
func nextSignal(signals []pd.Signals, from int) int {
	const quiet = uint64(pd.SignalsOnCourse) * 0x0101010101010101
	if from < len(signals) && signals[from]&^pd.SignalsOnCourse != 0 { // a salvo expires together
		return from
	}
	for ; from+32 <= len(signals); from += 32 {
		if s := (*[32]pd.Signals)(signals[from : from+32]); (word(s[:8])|word(s[8:16])|word(s[16:24])|word(s[24:]))&^quiet != 0 {
			break
		}
	}
	for ; from+8 <= len(signals); from += 8 {
		if loud := word(signals[from:from+8]) &^ quiet; loud != 0 {
			return from + bits.TrailingZeros64(loud)/8
		}
	}
	for from < len(signals) && signals[from]&^pd.SignalsOnCourse == 0 {
		from++
	}
	return from
}

// word joins eight signals, which the compiler reads at once.
func word(s []pd.Signals) uint64 {
	_ = s[7]
	return uint64(s[0]) | uint64(s[1])<<8 | uint64(s[2])<<16 | uint64(s[3])<<24 | uint64(s[4])<<32 | uint64(s[5])<<40 | uint64(s[6])<<48 | uint64(s[7])<<56
}

// resolve finishes one projectile's tick: its contacts first, so that it can hit on
// its last. Unless near is set, the index has ruled out its path.
func (sw *sweeper[S]) resolve(row int, near bool) {
	shot, signals := &sw.shots[row], sw.signals[row]
	leg := leg{
		Path: spatial.Path{From: sw.previous.get(row), To: sw.position.get(row), Radius: sw.radius[row], Mask: spatial.Layers(shot.Mask)},
		end:  1, near: near,
	}
	if signals&pd.SignalsLost != 0 {
		if !inRange(leg.From) {
			leg.From = vec{}
		}
		sw.end(row, leg.From, pd.ReasonInvalid)
		return
	}
	if !sw.ledger.kept && survivesHits(shot.Ends, sw.pierces) && sw.eventful(&leg, signals) {
		sw.system.penetrate(sw.entities[row]) // the game has changed it since its launch
		return
	}
	arrives, expires := false, signals&pd.SignalsDue != 0
	if expires && shot.Landing > 0 {
		if arrives = signals&pd.SignalsOnCourse != 0 && shot.Ends&pd.EndsArrival != 0; arrives {
			leg.end = shot.Landing
		}
		expires, sw.ticksLeft[row] = shot.Spare == 1, max(shot.Spare, 1)-1
		sw.landed = true
	} else if signals&pd.SignalsArrived != 0 && shot.Ends&pd.EndsArrival != 0 {
		arrives, leg.To, leg.near = true, sw.goal.get(row), true
	}
	switch sw.travel(row, &leg) {
	case died:
	case flew:
		if arrives {
			if leg.end < 1 {
				leg.To = leg.From.Lerp(leg.To, leg.end)
			}
			sw.end(row, leg.To, pd.ReasonArrival)
			return
		}
		fallthrough
	default:
		if expires && shot.Ends&pd.EndsLifespan != 0 {
			sw.end(row, sw.position.get(row), pd.ReasonLifespan)
		}
	}
}

// eventful reports whether anything happens on a leg. Unlike leg.near, it does not depend on how the index is tuned.
func (sw *sweeper[S]) eventful(l *leg, signals pd.Signals) bool {
	_, touches := sw.seen.FirstSolid(l.Path, nil, nil)
	return touches || signals&^pd.SignalsOnCourse != 0
}

func (sw *sweeper[S]) end(row int, at vec, reason pd.Reason) {
	shot := &sw.shots[row]
	sw.position.set(row, at)
	sw.system.EmitDied(pd.Died{Projectile: sw.entities[row], Instigator: shot.Instigator, Template: shot.Template, Point: at, Reason: reason})
}
