package replicate

import (
	"math"
	"slices"

	"github.com/ecsgen/ecsgen/runtime/delta"
	"github.com/ecsgen/ecsgen/runtime/desc"
)

// A courseCodec is what a codec needs for courses.
type courseCodec struct {
	piece *piece
	// flown are the marked lanes that follow from a course. The first is of the position.
	flown []flownLane
	// predicted says that a replay flies projectiles, and hasVelocity that some of flown are of that.
	predicted, hasVelocity bool
	dt                     float32
	// cell is what a position is rounded to, or 0 if some lane needs exact values.
	cell float64

	// The rest is of the message in progress. last is its latest course, if there is any.
	last  course
	any   bool
	sizes [6]delta.Size
	// seenFrom is that of the record in progress.
	seenFrom uint64
}

// A flownLane is the lane of a piece that has one number of a motion.
type flownLane struct {
	*desc.Lane
	piece         *piece
	index, number int
}

// addCourses gives a codec its last piece, if projectiles have a position that everyone gets.
func (c *codec) addCourses(s *desc.Schema, tickRate int) {
	if s.Module("projectile") == nil {
		return
	}
	c.pieces = slices.Grow(c.pieces, 1) // so that pointers to them last
	f := &courseCodec{dt: float32(1 / float64(tickRate)), predicted: slices.Contains(s.Replication.Predict, "projectile.Fly")}
	f.findLanes(c.pieces, "core.Transform", "Position", 0)
	positions := len(f.flown)
	f.findLanes(c.pieces, "projectile.Flight", "Velocity", 3)
	finest := math.Inf(1)
	for i, l := range f.flown {
		if i < positions && l.piece.Private || l.Interpolate == desc.InterpolateAngle {
			return
		}
		if i < positions || l.Step == 0 {
			finest = min(finest, l.Step)
		}
	}
	if positions == 0 {
		return
	}
	f.hasVelocity = len(f.flown) > positions
	if finest > 0 {
		f.cell = math.Ldexp(1, math.Ilogb(finest)-2)
	}
	lanes := slices.Repeat([]desc.Lane{{Kind: desc.KindUint, Max: math.MaxUint64}}, courseLanes)
	c.pieces = append(c.pieces, piece{
		Piece:  &desc.Piece{Class: classCourse, Record: &desc.Record{}, Lanes: lanes},
		header: uint64(len(c.pieces)) << 1, words: 1 + courseLanes, defaults: make([]uint64, courseLanes),
	})
	f.piece, c.courses = &c.pieces[len(c.pieces)-1], f
}

// findLanes adds the marked axes of a vec3 field, which is the motion's from a number on.
func (f *courseCodec) findLanes(pieces []piece, fragment, field string, first int) {
	for i := range pieces {
		p, index := &pieces[i], 0
		for k := 0; p.Record.Name == fragment && k < len(p.Root.Parts); k++ {
			part := p.Root.Parts[k]
			if p.Record.Fields[k].Name != field {
				index += part.Width
				continue
			}
			for axis, number := range part.Parts {
				if number.Width > 0 {
					f.flown = append(f.flown, flownLane{&p.Lanes[index], p, index, first + axis})
					index++
				}
			}
		}
	}
}

// withoutCourse returns the pieces of s that the schema marks.
func (c *codec) withoutCourse(s state) state {
	if c.courses != nil {
		if at := c.find(s, c.courses.piece); at >= 0 {
			return s[:at]
		}
	}
	return s
}

// round returns k with as few bits as keep it within half a step of the marks for so many ticks, or else as it is.
func (f *courseCodec) round(k course, ticks int) course {
	rounded := k
	for rounded.grain = 1; 1<<rounded.grain < ticks && rounded.grain < maxGrain; {
		rounded.grain++
	}
	for i, v := range &k.motion {
		cells := f.toCells(v, i, rounded.grain)
		rounded.motion[i] = f.fromCells(cells, i, rounded.grain)
		if !(math.Abs(cells) < 1<<28) || f.toCells(rounded.motion[i], i, rounded.grain) != cells {
			return k
		}
	}
	return rounded
}

// toCells rounds a number of a motion to an integer. A velocity becomes the middle of the binary interval that
// its step in a tick lies in. Adding any step from there to a large position rounds alike, so the
// course drifts as the projectile does.
func (f *courseCodec) toCells(v float32, number int, grain uint8) float64 {
	if number < 3 {
		return math.Round(float64(v) / f.cell)
	}
	if v == 0 {
		return 0
	}
	step := math.Abs(float64(float32(v * f.dt)))
	return math.Copysign(math.Floor(step/f.stepCell(grain))+1, float64(v))
}

func (f *courseCodec) fromCells(cells float64, number int, grain uint8) float32 {
	if number < 3 || cells == 0 {
		return float32(cells*f.cell) + 0 // which is never a negative zero
	}
	return float32(float64((cells-math.Copysign(0.5, cells))*f.stepCell(grain)) / float64(f.dt))
}

func (f *courseCodec) stepCell(grain uint8) float64 {
	return f.cell * 2 / float64(uint64(1)<<min(grain, maxGrain))
}

// beginMessage expects the default gravity, and numbers of a usual size.
func (f *courseCodec) beginMessage() {
	const usualGravity, usualSize = -9.8, 8 * 19
	f.last, f.any = course{gain: [3]float32{2: usualGravity * f.dt}}, false
	for i := range f.sizes {
		f.sizes[i] = usualSize
	}
}

// code writes or reads a course's lanes. A course is sent whole or not at all, so the two ends' baselines may hold it from
// different ticks on. It is never sent from before the client saw the projectile, which would give away where that came from.
func (f *courseCodec) code(s *delta.Stream, base, lanes []uint64) {
	if s.Bool(slices.Equal(base, lanes)) {
		if s.Reading() {
			copy(lanes, base)
		}
		return
	}
	if !s.Bool(lanes[0] != 0) {
		if s.Reading() {
			clear(lanes)
		}
		return
	}
	var k course
	if !s.Reading() {
		k = courseIn(lanes)
		k.flyTo(f.seenFrom, f.dt)
	}
	f.codeValues(s, &k)
	if !s.Reading() {
		return
	}
	if !k.usable() {
		s.Fail()
	}
	k.putIn(lanes)
}

func (f *courseCodec) codeValues(s *delta.Stream, k *course) {
	var tickSize, grainSize delta.Size
	if !f.any {
		tickSize, grainSize = 8*18, 8*6
	}
	k.tick = f.last.tick + uint64(codeSigned(s, int64(k.tick-f.last.tick), &tickSize))
	if s.Bool(k.grain != 0) {
		k.grain = f.last.grain + uint8(codeSigned(s, int64(k.grain)-int64(f.last.grain), &grainSize))
		f.last.grain = k.grain
	}
	for i, v := range &k.motion {
		if k.grain == 0 {
			k.motion[i] = codeFloat(s, v)
		} else {
			k.motion[i] = f.fromCells(float64(codeSigned(s, int64(f.toCells(v, i, k.grain)), &f.sizes[i])), i, k.grain)
		}
	}
	if s.Bool(k.gain != f.last.gain) {
		for i, v := range &k.gain {
			f.last.gain[i] = codeFloat(s, v)
		}
	}
	k.gain, f.last.tick, f.any = f.last.gain, k.tick, true
}

func codeSigned(s *delta.Stream, v int64, size *delta.Size) int64 {
	folded := s.Number(uint64(v<<1^v>>63), size)
	return int64(folded>>1 ^ -(folded & 1))
}

// codeFloat takes one bit for zero.
func codeFloat(s *delta.Stream, v float32) float32 {
	if !s.Bool(v != 0) {
		return 0
	}
	return math.Float32frombits(uint32(s.Bits(uint64(math.Float32bits(v)), 32)))
}

// courseBits returns roughly what a course's piece takes, given its baseline.
func courseBits(base, to state) int {
	switch {
	case len(to) == 0 || to[1] == 0 || slices.Equal(base, to):
		return 0
	case to[2] != 0:
		return 120
	default:
		return 200
	}
}
