package spatial

import (
	"math"
	"unsafe"

	"github.com/ecsgen/ecsgen/runtime/detmath"
	"github.com/ecsgen/ecsgen/runtime/ecs"
)

// A shape with a history is filed once, under bounds that hold all of its poses. A search that comes upon
// it works out the one pose that it needs, so a rewind costs what it passes, and nothing is built for a moment.

// History lets a [View] rewind a sphere, a capsule or a box.
type History struct {
	// Past is nil for a shape that has only now appeared.
	Past Past
	// Low and High are the corners of a box around all that Past can return, and the shape as it is.
	Low, High detmath.Vec3
	// Owner sees it in the present. For nobody, give ecs.Host.
	Owner ecs.Seat
	// Blocks has casts and sweeps meet it in the present as well, so that no rewind opens a way through a wall.
	Blocks bool
}

// A Past knows how a shape was. Many goroutines may ask it at once.
type Past interface {
	// At returns false if the shape was not there. The moment is not the present.
	At(m ecs.Moment) (Pose, bool)
}

// Pose is a shape at a moment.
type Pose struct {
	// To is its center, and From was that a step earlier.
	From, To detmath.Vec3
	// Rotation turns Half, which is a capsule's half axis or a box's half size. It has any length, and zero means none.
	Rotation detmath.Quat
	Half     detmath.Vec3
	Radius   float32
	// A query must match both these layers and the present ones.
	Layers Layers
}

// A history is what the index keeps of a History.
type history struct {
	past Past
	// now bounds the shape in the present. Its place in Index.bounds has those of all moments.
	now    bounds
	shape  uint32
	owner  ecs.Seat
	blocks bool
}

// SetHistory gives one to the shape that was just added, which is no terrain. It
// returns false and does nothing if a corner is NaN or beyond ±1e18.
func (ix *Index) SetHistory(h *History) bool {
	last := len(ix.shapes) - 1
	if !ix.stale || ix.shapes[last].kind == terrainKind {
		panic("spatial: SetHistory must follow the Add of a sphere, a capsule or a box")
	}
	var past bounds
	if h.Past != nil && !past.enclose(h.Low, h.High, detmath.Vec3{}) {
		return false
	}
	ix.histories = append(ix.histories, history{})
	kept, filed := &ix.histories[len(ix.histories)-1], &ix.bounds[last]
	kept.past, kept.owner, kept.blocks, kept.shape, kept.now = h.Past, h.Owner, h.Blocks, uint32(last), *filed
	if h.Past != nil {
		filed.include(&past)
	}
	ix.shapes[last].hasHistory, ix.shapes[last].extra = true, uint32(len(ix.histories)-1)
	return true
}

// offer passes a shape with a history on to found as a search sees it: once, not at all, or twice if it blocks.
func (ix *Index) offer(s *search, now *shape, found func(*shape)) {
	h := &ix.histories[now.extra]
	if s.seen.moment.From == 0 || s.seen.seat == h.owner && h.owner < ecs.MaxSeats {
		if s.reaches(&h.now) {
			found(now)
		}
		return
	}
	if !s.reaches(&ix.bounds[h.shape]) {
		return
	}
	blocks := h.blocks && s.path != nil && s.reaches(&h.now)
	if blocks {
		found(now)
	}
	if h.past == nil {
		return
	}
	pose, existed := h.past.At(s.seen.moment)
	if !existed || pose.Layers&s.mask == 0 {
		return
	}
	var then rewound
	if then.set(s, now, &pose) && (!blocks || !then.isAsNow(ix, now)) {
		found(onStack(&then.shape))
	}
}

// A rewound is a shape of the past. It lives on the stack of one search, so a box has its axes beside it.
type rewound struct {
	shape
	axes basis
}

// ownBasis is the basis of a box that is the first field of a rewound.
const ownBasis = math.MaxUint32

// set reports whether the search may touch the shape in that pose.
func (r *rewound) set(s *search, now *shape, pose *Pose) bool {
	var around bounds
	reach := pose.Radius + pose.Half.Length()
	if !around.enclose(pose.From, pose.To, detmath.Vec3{X: reach, Y: reach, Z: reach}) || !s.reaches(&around) {
		return false
	}
	r.shape = shape{id: now.id, kind: now.kind, layers: now.layers, from: pose.From, to: pose.To, radius: pose.Radius}
	switch now.kind {
	case capsuleKind:
		r.half = pose.Rotation.Normalize().Rotate(pose.Half)
	case boxKind:
		r.from, r.radius, r.half, r.basis, r.axes = pose.To, 0, widen(pose.Half).abs().narrow(), ownBasis, basisOf(pose.Rotation)
		around.enclose(r.to, r.to, r.axes.extent(r.half))
		return around.overlaps(&s.bounds)
	}
	return true
}

func (r *rewound) isAsNow(ix *Index, now *shape) bool {
	return r.from == now.from && r.to == now.to && r.half == now.half && r.radius == now.radius && (r.kind != boxKind || r.axes == *ix.axesOf(now))
}

// onStack hides a pointer from escape analysis, which would move each rewound shape to the heap,
// since it cannot tell that no search keeps a shape once it has been offered.
func onStack(s *shape) *shape {
	address := uintptr(unsafe.Pointer(s))
	return *(**shape)(unsafe.Pointer(&address))
}

// reaches reports whether a search may touch what is within some bounds. It rules out most that a long path only passes.
func (s *search) reaches(b *bounds) bool {
	if !b.overlaps(&s.bounds) {
		return false
	}
	if s.path == nil {
		return true
	}
	lo, hi := vec{float64(b.lo[0]), float64(b.lo[1]), float64(b.lo[2])}, vec{float64(b.hi[0]), float64(b.hi[1]), float64(b.hi[2])}
	from, to := widen(s.path.From), widen(s.path.To)
	grown := float64(s.path.Radius) + float64(from.abs().add(to.abs()).dot(vec{1, 1, 1})*padding)
	// The line misses the box if one of its cross products with the axes separates them.
	half, move := hi.sub(lo).scale(0.5).add(vec{grown, grown, grown}), to.sub(from)
	gap, run := move.cross(lo.add(hi).scale(0.5).sub(from)).abs(), move.abs()
	return gap.x <= float64(half.y*run.z)+float64(half.z*run.y) &&
		gap.y <= float64(half.z*run.x)+float64(half.x*run.z) &&
		gap.z <= float64(half.x*run.y)+float64(half.y*run.x)
}
