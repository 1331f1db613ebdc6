package history

import (
	cd "github.com/ecsgen/ecsgen/generated/collisiondata"
	"github.com/ecsgen/ecsgen/runtime/detmath"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/spatial"
)

// Tracks has a copy of each History in the index, which outlives the view that a system has of the world.
// The nth collider gets the nth track, so while none comes or goes a tick copies one pose of each.
type Tracks struct {
	all  []*Track
	used int
}

// A Track is one collider's past.
type Track struct {
	// Now is its pose in the index.
	Now cd.Pose

	entity ecs.Entity
	span   Span
	oldest uint64
	// past holds Now and the poses of the ring, and some that are gone.
	past  extent
	poses Poses
}

// An extent is a box around some centers, and the most that a shape reaches from one.
type extent struct {
	low, high detmath.Vec3
	reach     float32
}

// measureEvery is how many ticks an extent only grows for.
const measureEvery = 16

// Reset has every ring copied again, as after a restore.
func (ts *Tracks) Reset() {
	for _, t := range ts.all {
		t.entity = ecs.Entity{}
	}
}

// Begin comes before the first Next for an index.
func (ts *Tracks) Begin() { ts.used = 0 }

// Next returns the track for the next collider. Set its Now, and then call Fill.
func (ts *Tracks) Next() *Track {
	if ts.used == len(ts.all) {
		ts.all = append(ts.all, new(Track))
	}
	ts.used++
	return ts.all[ts.used-1]
}

// Fill gives h the past of a collider whose span ends with the last tick.
func (t *Track) Fill(h *spatial.History, e ecs.Entity, span Span, poses *Poses) {
	if t.entity != e || t.span != span {
		t.update(e, span, poses)
	}
	x := &t.past
	x.include(&t.Now)
	reach := detmath.Vec3{X: x.reach, Y: x.reach, Z: x.reach}
	h.Past, h.Low, h.High = t, x.low.Sub(reach), x.high.Add(reach)
}

func (t *Track) update(e ecs.Entity, span Span, poses *Poses) {
	follows := t.entity == e && t.span.Precedes(span.Last) && t.span.Every == span.Every && t.span.Ticks >= span.Ticks-1
	t.entity, t.span, t.oldest = e, span, span.oldest()
	newest := &poses[span.Newest()]
	if follows {
		t.poses[span.Newest()] = *newest
	} else {
		t.poses = *poses
	}
	if follows && span.Ticks > 1 && (span.Last+uint64(e.Index()))%measureEvery != 0 {
		t.past.include(newest)
		return
	}
	t.past = extent{low: newest.Position, high: newest.Position}
	for n, last := t.oldest, span.number(span.Last); n <= last; n++ {
		t.past.include(&t.poses[n%cd.HistoryPoses])
	}
}

func (x *extent) include(p *cd.Pose) {
	stretch(&x.low.X, &x.high.X, p.Position.X)
	stretch(&x.low.Y, &x.high.Y, p.Position.Y)
	stretch(&x.low.Z, &x.high.Z, p.Position.Z)
	if room := x.reach - p.Radius; room < 0 || p.Half.LengthSquared() > room*room {
		x.reach = float32((p.Radius + p.Half.Length()) * 1.001)
	}
}

func stretch(low, high *float32, v float32) {
	if v < *low {
		*low = v
	}
	if v > *high {
		*high = v
	}
}
