package desc

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/bits"
	"slices"
	"strings"
)

// MaxLanes bounds the numbers in all marked records together, with lists at their
// largest, so that any entity fits one message.
const MaxLanes = 8192

var errTooManyLanes = fmt.Errorf("the marked fields hold more than %d numbers, with each list and string at its max: mark fewer", MaxLanes)

// A Piece is the fields of a marked record that go to the same clients, as a row of
// unsigned numbers. A list is its length, and then lanes for all the elements that it may have.
type Piece struct {
	Record  *Record
	Class   Class
	Mark    *Mark
	Private bool
	Root    *Coding
	Lanes   []Lane
}

// A Coding is how one value of a piece becomes lanes.
type Coding struct {
	Type *Type
	// Width is its number of lanes, or 0 if it is not sent.
	Width int
	// Lane is that of a scalar, or the length of a list or string.
	Lane Lane
	// Parts are the fields of a struct, or the element of an array, list or string.
	Parts []*Coding
}

// A Lane is a number from 0 to Max.
type Lane struct {
	Kind Kind
	Max  uint64
	// Enum is that of an enum or flags type, which may leave out numbers below Max.
	Enum *Enum
	// A ranged lane stands for Low + Step*lane. Any other has Step 0, and holds the
	// value's bits, or the network ID of an entity.
	Low, Step   float64
	Interpolate Interpolation
	Teleport    float64
}

// Bits returns the size of the lane's largest value.
func (l *Lane) Bits() int { return max(bits.Len64(l.Max), 1) }

func cut(d Decl, m *Mark) ([]*Piece, error) {
	var pieces []*Piece
	for _, private := range []bool{false, true} {
		c := cutter{mark: m, private: private, used: map[*FieldMark]bool{}}
		var whole *FieldMark
		if len(m.Fields) == 0 {
			whole = &FieldMark{}
		}
		p := &Piece{Record: d.Record, Class: d.Class, Mark: m, Private: private, Root: c.field(d.Record.Type, "", whole)}
		for _, f := range m.Fields {
			if c.sends(f) && !c.used[f] && (f.Range != nil || f.Precision != 0 || f.Interpolate != "" || f.Teleport != 0) {
				c.fail(f, errors.New("nothing in it takes these keys: floats take range with precision, integers range alone, and a quat interpolate: quaternion"))
			}
		}
		if c.err != nil {
			return nil, c.err
		}
		if p.Root.Width > 0 || private == m.Private {
			p.Lanes = p.Root.appendLanes(nil)
			pieces = append(pieces, p)
		}
	}
	return pieces, nil
}

func (c *Coding) appendLanes(lanes []Lane) []Lane {
	if c.Width == 0 {
		return lanes
	}
	if c.Type.Kind != KindStruct && c.Type.Kind != KindArray {
		lanes = append(lanes, c.Lane)
	}
	for range max(c.Type.Len, 1) {
		for _, part := range c.Parts {
			lanes = part.appendLanes(lanes)
		}
	}
	return lanes
}

// A cutter makes the coding of one piece.
type cutter struct {
	mark    *Mark
	private bool
	used    map[*FieldMark]bool
	scalars int
	err     error
}

func (c *cutter) sends(f *FieldMark) bool {
	return f != nil && (f.Private || c.mark.Private) == c.private
}

func (c *cutter) fail(f *FieldMark, err error) {
	c.err = cmp.Or(c.err, fmt.Errorf("%s.%s: %w", c.mark.Record, f.Path, err))
}

// field follows the marks down through structs.
func (c *cutter) field(t *Type, path string, f *FieldMark) *Coding {
	if i := slices.IndexFunc(c.mark.Fields, func(f *FieldMark) bool { return f.Path+"." == path }); i >= 0 {
		f = c.mark.Fields[i]
	}
	inner := slices.IndexFunc(c.mark.Fields, func(f *FieldMark) bool { return strings.HasPrefix(f.Path, path) })
	switch {
	case inner < 0 && c.sends(f):
		return c.value(t, f, false)
	case inner < 0:
		return &Coding{Type: t}
	case f != nil && f.Interpolate == InterpolateQuaternion && t.Name == "quat":
		c.fail(c.mark.Fields[inner], errors.New("a quaternion is sent whole: remove the mark of its part"))
	}
	coding := &Coding{Type: t}
	for _, field := range t.Record.Fields {
		part := c.field(field.Type, path+field.Name+".", f)
		coding.Parts, coding.Width = append(coding.Parts, part), coding.Width+part.Width
	}
	return coding
}

func (c *cutter) value(t *Type, f *FieldMark, inQuat bool) *Coding {
	coding := &Coding{Type: t, Lane: Lane{Kind: t.Kind, Max: uint64(t.Len)}}
	switch {
	case c.err != nil:
	case t.Kind == KindStruct:
		for _, field := range t.Record.Fields {
			part := c.value(field.Type, f, t.Name == "quat")
			coding.Parts, coding.Width = append(coding.Parts, part), coding.Width+part.Width
		}
	case t.Scalar():
		c.scalars++
		coding.Width, coding.Lane = 1, c.lane(t, f, inQuat)
	default:
		if t.Kind == KindString {
			f = &FieldMark{}
		} else if t.Kind == KindList && f.Interpolate != "" {
			c.fail(f, errors.New("a list changes its length, so it cannot be interpolated: remove interpolate"))
		}
		coding.Parts = []*Coding{c.value(t.Elem, f, false)}
		if coding.Width = t.Len * coding.Parts[0].Width; t.Kind != KindArray {
			coding.Width++
		}
	}
	if max(coding.Width, c.scalars) > MaxLanes {
		coding.Width, c.err = 0, cmp.Or(c.err, errTooManyLanes)
	}
	return coding
}

func (c *cutter) lane(t *Type, f *FieldMark, inQuat bool) Lane {
	l := Lane{Kind: t.Kind, Max: math.MaxUint64 >> (64 - 8*t.Size)}
	linear := f.Interpolate == "" || f.Interpolate == InterpolateLinear
	var err error
	switch {
	case t.Kind == KindBool:
		l.Max = 1
		return l
	case t.Kind == KindEnum:
		l.Max, l.Enum = t.Enum.Span()-1, t.Enum
		return l
	case t.Kind == KindFlags:
		l.Max, l.Enum = t.Enum.Mask(), t.Enum
		return l
	case (t.Kind == KindInt || t.Kind == KindUint) && f.Range != nil && f.Precision == 0 && linear:
		err = l.bound(t, f.Range, 1)
	case t.Kind != KindFloat:
		return l
	case f.Interpolate == InterpolateAngle:
		err = l.turn(f)
	case f.Interpolate == InterpolateQuaternion && inQuat && f.Range == nil && f.Precision <= 0.25:
		err = l.bound(t, []float64{-1, 1}, cmp.Or(f.Precision, 1.0/4096))
	case !linear || (f.Range == nil) != (f.Precision == 0):
		return l
	case f.Range != nil:
		err = l.bound(t, f.Range, f.Precision)
	}
	if f.Teleport < 0 || f.Teleport != 0 && f.Interpolate != InterpolateLinear {
		err = errors.New("teleport is a distance above 0, and needs interpolate: linear")
	}
	if err != nil {
		c.fail(f, err)
	}
	l.Interpolate, l.Teleport, c.used[f] = f.Interpolate, f.Teleport, true
	return l
}

var errRange = errors.New("range is [least, greatest], within the field's type and ±2^52")

func validRange(r []float64) bool {
	return len(r) == 2 && r[0] < r[1] && r[0] >= -(1<<52) && r[1] <= 1<<52
}

// bound keeps to multiples of the step, so that 0 stays 0.
func (l *Lane) bound(t *Type, r []float64, step float64) error {
	least, greatest := math.Inf(-1), math.Inf(1)
	switch t.Kind {
	case KindInt:
		least, greatest = -math.Ldexp(1, 8*t.Size-1), math.Ldexp(1, 8*t.Size-1)-1
	case KindUint:
		least, greatest = 0, math.Ldexp(1, 8*t.Size)-1
	}
	if !validRange(r) || r[0] < least || r[1] > greatest {
		return errRange
	}
	lo, hi := math.Ceil(float64(r[0]/step)-1e-6), math.Floor(float64(r[1]/step)+1e-6)
	if !(step > 0 && hi > lo && hi-lo <= 1<<48) {
		return errors.New("precision must cut the range into 1 to 2^48 steps")
	}
	l.Low, l.Step, l.Max = float64(lo*step), step, uint64(hi-lo)
	return nil
}

func (l *Lane) turn(f *FieldMark) error {
	r := f.Range
	if r == nil {
		r = []float64{-math.Pi, math.Pi}
	}
	steps := math.Round(1 / cmp.Or(f.Precision, 1.0/65536))
	if !validRange(r) {
		return errRange
	}
	if !(steps >= 4 && steps <= 1<<32) {
		return errors.New("the precision of an angle is a part of a turn, from 1/4 to 1/2^32")
	}
	l.Low, l.Step, l.Max = r[0], (r[1]-r[0])/steps, uint64(steps)-1
	return nil
}
