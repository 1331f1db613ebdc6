package collision

import (
	"math"

	cd "github.com/ecsgen/ecsgen/generated/collisiondata"
	"github.com/ecsgen/ecsgen/runtime/collision/internal/history"
	"github.com/ecsgen/ecsgen/runtime/collision/internal/scenery"
	"github.com/ecsgen/ecsgen/runtime/collision/internal/views"
	"github.com/ecsgen/ecsgen/runtime/delta"
	"github.com/ecsgen/ecsgen/runtime/detmath"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/spatial"
)

// This file keeps the fragment History, and hands it to the index.

// Parents is a system that looks up core.Parent.
type Parents interface {
	ParentEntity(ecs.Entity) (ecs.Entity, bool)
}

// SeatOf returns the seat that owns e by the schema's replicate section, or else the nearest of its ancestors, or else ecs.Host.
// It reads a fragment that the system has not declared, so no other system may run at the same time.
func SeatOf[P Parents](s *ecs.System, parents P, e ecs.Entity) ecs.Seat {
	for i := 0; i <= AncestorsAsked && !e.IsZero(); i++ {
		if seat, owned := delta.Owner(s, e); owned {
			return seat
		}
		e, _ = parents.ParentEntity(e)
	}
	return ecs.Host
}

func (systems) KeepHistory(s views.KeepHistorySystem) {
	for c := range s.Chunks() {
		if !c.HasTerrain() {
			keepHistory(s, c)
		}
	}
}

func keepHistory(s views.KeepHistorySystem, c views.KeepHistoryChunk) {
	all, old := bodiesOf(c, c.Collider()), historiesOf(s.System, s.Teleport(), c.Collider(), c.ReadHistory())
	h := c.History()
	seconds, ticks, last, every, seats, poses := c.ReadHistory().Seconds(), h.Ticks(), h.Last(), h.Every(), h.Seat(), h.Poses()
	strides := strides{h.StrideTick(), h.StrideLength(), vecs{h.StrideJumpX(), h.StrideJumpY(), h.StrideJumpZ()}}
	var spacing uint16
	for i, e := range all.entities {
		if i == 0 || seconds[i] != seconds[i-1] {
			spacing = history.Spacing(seconds[i], s.TickRate())
		}
		span := history.Span{Last: old.tick, Ticks: 1, Every: spacing}
		if old.leadsTo(i, all.position.get(i), &strides) && every[i] == spacing {
			span.Ticks += min(ticks[i], math.MaxUint16-1)
		}
		if pose := &poses[i][span.Newest()]; !all.readPose(pose, i) {
			*pose, span.Ticks = cd.Pose{}, 0
		}
		last[i], ticks[i], every[i], seats[i] = span.Last, span.Ticks, span.Every, uint8(SeatOf(s.System, s, e))
	}
}

// readPose reports whether a row is usable. It writes each number in place, since a copy of a struct just after that would stall.
func (c *bodies) readPose(p *cd.Pose, i int) bool {
	p.Position, p.Radius, p.Layers = c.position.get(i), c.radius[i], c.layers[i]
	if c.kind == scenery.Sphere {
		p.Rotation, p.Half = detmath.Quat{}, vec{}
		return history.Usable(p)
	}
	p.Rotation, p.Half = detmath.Quat{X: c.axis.x[i], Y: c.axis.y[i], Z: c.axis.z[i], W: c.w[i]}, c.half.get(i)
	if c.kind == scenery.Box {
		p.Radius = 0
		return min(p.Half.X, p.Half.Y, p.Half.Z) >= 0 && history.Usable(p)
	}
	return history.Usable(p)
}

// histories are a chunk's columns of History, with those of Collider that bear on it.
type histories struct {
	rule TeleportRule
	tick uint64

	last              ecs.ReadOnly[uint64]
	ticks, every      ecs.ReadOnly[uint16]
	seats             ecs.ReadOnly[uint8]
	poses             ecs.ReadOnly[history.Poses]
	strides           strides
	tracked, obstacle ecs.ReadOnly[bool]
	topSpeed, swept   ecs.ReadOnly[float32]
	sweptTick         ecs.ReadOnly[uint32]
}

func historiesOf(s *ecs.System, t cd.Teleport, c views.ColliderReadSlices, h views.HistoryReadSlices) histories {
	return histories{
		rule: TeleportRuleOf(s, t), tick: s.Tick(), last: h.Last(), ticks: h.Ticks(), every: h.Every(), seats: h.Seat(), poses: h.Poses(),
		strides: strides{h.StrideTick(), h.StrideLength(), vecs{h.StrideJumpX(), h.StrideJumpY(), h.StrideJumpZ()}},
		tracked: c.Tracked(), obstacle: c.Obstacle(), topSpeed: c.TopSpeed(), swept: c.StrideLength(), sweptTick: c.StrideTick(),
	}
}

func (h *histories) span(i int) history.Span {
	return history.Span{Last: h.last[i], Ticks: h.ticks[i], Every: h.every[i]}
}

// leadsTo reports whether a row's history ends with the last tick, and the way from there to a place is no teleport.
// It judges for itself, since Collider knows nothing of a box's moves, or of those after IndexColliders. updated may be nil.
func (h *histories) leadsTo(i int, at vec, updated *strides) bool {
	span := h.span(i)
	if !span.Precedes(h.tick) {
		return false
	}
	move, speed := at.Sub(h.poses[i][span.Newest()].Position), h.topSpeed[i]
	if move.LengthSquared() <= h.rule.Slow {
		return true
	}
	if h.sweptTick[i]-h.rule.tick <= 1 { // a projectile or an ancestor may have declared a speed for this tick
		speed = max(speed, h.swept[i]/h.rule.dt)
	}
	stride := h.strides.get(i)
	teleports := h.rule.Teleports(&stride, move, speed)
	if updated != nil {
		updated.set(i, stride)
	}
	return !teleports
}

// attach gives the index the history of the row that it has just taken.
func (h *histories) attach(index *spatial.Index, tracks *history.Tracks, all *bodies, i int) {
	if all.kind == scenery.Terrain {
		return
	}
	past, track := spatial.History{Owner: ecs.Seat(h.seats[i]), Blocks: h.obstacle[i]}, tracks.Next()
	if h.tracked[i] && h.leadsTo(i, all.position.get(i), nil) && all.readPose(&track.Now, i) {
		track.Fill(&past, all.entities[i], h.span(i), &h.poses[i])
	}
	index.SetHistory(&past)
}
