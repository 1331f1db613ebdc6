package spatial

import (
	"encoding/binary"
	"math"
)

// occupancy is a bitmap of the plane, folded like the grid. A bit is set where a
// short path's midpoint could lie if that path touched a shape. At 16 to 32 bytes
// a shape it stays in cache, and one bit dismisses most paths.
type occupancy struct {
	table
	bits    []byte
	reach   float32 // 0 if there is no bitmap
	perCell float32 // applies to a doubled coordinate, the sum of a path's ends

	// The marked shapes lie between floor and ceiling on the third axis.
	floor, ceiling float32

	// vast encloses the shapes that would flood the bitmap, such as the ground.
	vast    bounds
	hasVast bool
}

const (
	bitsPerShape = 128 // a typical shape sets 9
	minBits      = 1 << 16
	maxBits      = 1 << 30
	bitsPerWrite = 56 // what a 64-bit write covers from any bit of its first byte
	smallRows    = 16

	// Adding bitCellBias leaves a rounded cell number in a float32's low bits, as
	// long as the number is within maxBitCell.
	bitCellBias = 0x1.8p23
	maxBitCell  = 1 << 21
)

// bitCell never decreases as sum grows, which is all that culling relies on.
func bitCell(sum, perCell float32) int32 {
	return int32(math.Float32bits(float32(sum*perCell) + bitCellBias))
}

func (o *occupancy) build(all []bounds, s survey, reach float32) {
	o.reach, o.hasVast = 0, false
	if !(reach > minHalfSize && reach < worldLimit) {
		return
	}
	o.table = newTable(max(minBits, min(len(all), maxBits/bitsPerShape)*bitsPerShape))
	size := int(o.mask/8) + 1
	o.bits = resize(o.bits, size+8)
	clear(o.bits)

	// A cell is half as wide as a typical shape with its margin.
	margin := float32(reach * 1.001)
	o.reach, o.perCell = reach, 1/(s.width+margin+margin)
	o.floor, o.ceiling = worldLimit, -worldLimit
	writesLeft := int64(size)
	for len(all) > 0 {
		if all = all[o.markSmall(all, s.plane, margin):]; len(all) > 0 {
			if !o.markLarge(&all[0], s.plane, margin, &writesLeft) {
				o.addVast(&all[0])
			}
			all = all[1:]
		}
	}

	// Writes near the end spill into the spare bytes, which stand for the first ones.
	for i, spilled := range o.bits[size:] {
		o.bits[i] |= spilled
	}
}

// span returns the first cell and the number of cells that [lo, hi] covers with
// its margin. It is not ok if they are too far out to be numbered.
func span(lo, hi, margin, perCell float32) (first int32, cells uint32, ok bool) {
	const lowest = 0x4b400000 - maxBitCell // counted from bitCellBias's bits
	first, last := bitCell((lo-margin)*2, perCell), bitCell((hi+margin)*2, perCell)
	return first, uint32(last-first) + 1, uint32((first-lowest)|(last-lowest)) < 2*maxBitCell
}

// markSmallPortable marks shapes up to the first that isn't small, and counts them. With
// no calls in it, its loop stays in registers.
func (o *occupancy) markSmallPortable(all []bounds, p plane, margin float32) int {
	u, v, w := p.axes()
	for i := range all {
		b := &all[i]
		left, columns, ok := span(b.lo[u], b.hi[u], margin, o.perCell)
		if !ok || columns > bitsPerWrite {
			return i
		}
		low, rows, ok := span(b.lo[v], b.hi[v], margin, o.perCell)
		if !ok || rows > smallRows {
			return i
		}
		o.include(b.lo[w], b.hi[w])
		o.mark(o.slot(left, low), columns, rows)
	}
	return len(all)
}

// markLarge marks a shape of any size, unless that would fill too much of the
// bitmap or take too long.
func (o *occupancy) markLarge(b *bounds, p plane, margin float32, writesLeft *int64) bool {
	left, columns, okU := span(b.lo[p.u], b.hi[p.u], margin, o.perCell)
	low, rows, okV := span(b.lo[p.v], b.hi[p.v], margin, o.perCell)
	writes := int64(columns/bitsPerWrite+1) * int64(rows)
	if !okU || !okV || int64(columns)*int64(rows) > int64(o.mask/8) || writes > *writesLeft {
		return false
	}
	*writesLeft -= writes
	o.include(b.lo[p.w], b.hi[p.w])
	for done := uint32(0); done < columns; done += bitsPerWrite {
		o.mark(o.slot(left+int32(done), low), min(columns-done, bitsPerWrite), rows)
	}
	return true
}

// mark sets a rectangle of at most bitsPerWrite columns.
func (o *occupancy) mark(slot, columns, rows uint32) {
	run := uint64(1)<<(columns%64) - 1
	for ; rows > 0; rows-- {
		i := int(slot / 8)
		at := o.bits[i : i+8 : i+8]
		binary.LittleEndian.PutUint64(at, binary.LittleEndian.Uint64(at)|run<<(slot%8))
		slot = (slot + o.stride) & o.mask
	}
}

func (o *occupancy) include(lo, hi float32) {
	if lo < o.floor {
		o.floor = lo
	}
	if hi > o.ceiling {
		o.ceiling = hi
	}
}

func (o *occupancy) addVast(b *bounds) {
	if !o.hasVast {
		o.vast, o.hasVast = *b, true
	}
	for axis := range 3 {
		o.vast.lo[axis], o.vast.hi[axis] = min(o.vast.lo[axis], b.lo[axis]), max(o.vast.hi[axis], b.hi[axis])
	}
}
