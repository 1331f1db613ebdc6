package delta

import (
	"encoding/binary"
	"math"
)

// A Cursor reads the valid wire bytes of one record, and may write another's. Sizes are in bytes.
type Cursor struct {
	wire []byte
	// Out is what was written.
	Out []byte
	// Clamped counts the values that were outside their range.
	Clamped int
}

// NewCursor returns a cursor that reads wire and appends to out.
func NewCursor(out, wire []byte) Cursor { return Cursor{wire: wire, Out: out} }

// Skip moves past n bytes.
func (c *Cursor) Skip(n int) { c.wire = c.wire[n:] }

// Keep copies n bytes.
func (c *Cursor) Keep(n int) { c.Out, c.wire = append(c.Out, c.wire[:n]...), c.wire[n:] }

// SkipLength moves past the length of a list, and returns it.
func (c *Cursor) SkipLength() int { return int(c.Bits(2)) }

// KeepLength copies the length of a list, and returns it.
func (c *Cursor) KeepLength() int {
	n := c.Bits(2)
	c.PutBits(2, n)
	return int(n)
}

// List reads a length into a list's first lane, zeroes its others, and returns it.
func (c *Cursor) List(lanes []uint64) int {
	clear(lanes)
	lanes[0] = c.Bits(2)
	return int(lanes[0])
}

// Bits reads a scalar as it is.
func (c *Cursor) Bits(size int) uint64 {
	b := c.wire
	c.wire = b[size:]
	switch size {
	case 1:
		return uint64(b[0])
	case 2:
		return uint64(binary.LittleEndian.Uint16(b))
	case 4:
		return uint64(binary.LittleEndian.Uint32(b))
	default:
		return binary.LittleEndian.Uint64(b)
	}
}

// Float reads a float.
func (c *Cursor) Float(size int) float64 {
	if size == 4 {
		return float64(math.Float32frombits(uint32(c.Bits(4))))
	}
	return math.Float64frombits(c.Bits(8))
}

// Int reads a signed integer.
func (c *Cursor) Int(size int) float64 { return float64(Signed(c.Bits(size), 8*size)) }

// Uint reads an unsigned integer.
func (c *Cursor) Uint(size int) float64 { return float64(c.Bits(size)) }

// Signed extends the sign of a number of the given width, from 1 to 64.
func Signed(v uint64, bits int) int64 { return int64(v) << (-bits & 63) >> (-bits & 63) }

// Clamp returns the nearest step to v. NaN counts as outside the range, and becomes
// the step nearest to 0.
func (c *Cursor) Clamp(v, low, step float64, last uint64) uint64 {
	q := math.Floor(float64((v-low)/step) + 0.5)
	if q >= 0 && q <= float64(last) {
		return uint64(q)
	}
	if c.Clamped++; math.IsNaN(q) {
		q = math.Round(-low / step)
	}
	return uint64(min(max(q, 0), float64(last)))
}

// Wrap is Clamp for an angle, which is outside its range only if it is not finite.
func (c *Cursor) Wrap(v, low, step float64, last uint64) uint64 {
	q, turn := math.Floor(float64((v-low)/step)+0.5), float64(last+1)
	if q >= 0 && q < turn {
		return uint64(q)
	}
	if math.Abs(q) < 1<<62 { // as below, and much quicker
		rest := int64(q) % int64(last+1)
		return uint64(rest + rest>>63&int64(last+1))
	}
	if q = math.Mod(q, turn); math.IsNaN(q) {
		return c.Clamp(q, low, step, last)
	}
	return uint64(q+turn) % (last + 1)
}

// PutBits appends a scalar as it is.
func (c *Cursor) PutBits(size int, v uint64) {
	c.Out = binary.LittleEndian.AppendUint64(c.Out, v)
	c.Out = c.Out[:len(c.Out)-8+size]
}

// PutInt appends the integer that a ranged lane stands for.
func (c *Cursor) PutInt(size int, lane uint64, low int64) { c.PutBits(size, lane+uint64(low)) }

// PutFloat appends the float that a ranged lane stands for.
func (c *Cursor) PutFloat(size int, lane uint64, low, step float64) {
	if v := low + float64(float64(lane)*step); size == 4 {
		c.PutBits(4, uint64(math.Float32bits(float32(v))))
	} else {
		c.PutBits(8, math.Float64bits(v))
	}
}

// PutQuat appends the unit quaternion nearest to four lanes, or the identity if they stand for zero.
func (c *Cursor) PutQuat(lanes []uint64, last uint64) {
	var parts [4]float64
	sum := 0.0
	for i := range parts {
		parts[i] = float64(int64(lanes[i]) - int64(last/2))
		sum += float64(parts[i] * parts[i])
	}
	if sum == 0 {
		parts[3], sum = 1, 1
	}
	for _, part := range parts {
		c.PutBits(4, uint64(math.Float32bits(float32(part/math.Sqrt(sum)))))
	}
}
