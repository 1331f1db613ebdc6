package spatial

import (
	"encoding/binary"
	"math"
)

// occupancy is a bitmap of the plane, folded like the grid. A bit is set where a
// short path's midpoint could lie if that path touched a shape. At 12 to 24 bytes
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
	bitsPerShape = 96 // a typical shape sets 9
	minBits      = 1 << 16
	maxBits      = 1 << 30
	bitsPerWrite = 56 // what a 64-bit write covers from any bit of its first byte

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
	perCell := 1 / (s.width + margin + margin)
	o.reach, o.perCell = reach, perCell

	u, v, w := s.plane.u, s.plane.v, s.plane.w
	t, bits, writesLeft := o.table, o.bits, int64(size)
	floor, ceiling := float32(worldLimit), float32(-worldLimit)
	origin := bitCell(0, 1)
	for i := range all {
		b := &all[i]
		left, right := bitCell((b.lo[u]-margin)*2, perCell), bitCell((b.hi[u]+margin)*2, perCell)
		low, high := bitCell((b.lo[v]-margin)*2, perCell), bitCell((b.hi[v]+margin)*2, perCell)
		offset := maxBitCell - origin
		if uint32((left+offset)|(right+offset)|(low+offset)|(high+offset)) >= 2*maxBitCell {
			o.addVast(b)
			continue
		}
		columns, rows := uint32(right-left+1), uint32(high-low+1)
		if columns <= bitsPerWrite && rows <= 16 {
			mark(bits, t, t.slot(left, low), columns, rows)
		} else if !o.markLarge(left, low, columns, rows, &writesLeft) {
			o.addVast(b)
			continue
		}
		if b.lo[w] < floor {
			floor = b.lo[w]
		}
		if b.hi[w] > ceiling {
			ceiling = b.hi[w]
		}
	}
	o.floor, o.ceiling = floor, ceiling

	// Writes near the end spill into the spare bytes, which stand for the first ones.
	for i, spilled := range bits[size:] {
		bits[i] |= spilled
	}
}

// mark sets a rectangle of at most bitsPerWrite columns.
func mark(bits []byte, t table, slot, columns, rows uint32) {
	run := uint64(1)<<(columns%64) - 1
	for range rows {
		at := (*[8]byte)(bits[slot/8:])[:]
		binary.LittleEndian.PutUint64(at, binary.LittleEndian.Uint64(at)|run<<(slot%8))
		slot = (slot + t.stride) & t.mask
	}
}

// markLarge sets a rectangle of any size, unless that would fill too much of the
// bitmap or take too long.
func (o *occupancy) markLarge(left, low int32, columns, rows uint32, writesLeft *int64) bool {
	writes := int64(columns/bitsPerWrite+1) * int64(rows)
	if int64(columns)*int64(rows) > int64(o.mask/8) || writes > *writesLeft {
		return false
	}
	*writesLeft -= writes
	for done := uint32(0); done < columns; done += bitsPerWrite {
		mark(o.bits, o.table, o.slot(left+int32(done), low), min(columns-done, bitsPerWrite), rows)
	}
	return true
}

func (o *occupancy) addVast(b *bounds) {
	if !o.hasVast {
		o.vast, o.hasVast = *b, true
	}
	for axis := range 3 {
		o.vast.lo[axis], o.vast.hi[axis] = min(o.vast.lo[axis], b.lo[axis]), max(o.vast.hi[axis], b.hi[axis])
	}
}
