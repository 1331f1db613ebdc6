package near

import (
	"math"
	"math/bits"
	"unsafe"
)

// sparse lists only the cells that have points.
type sparse struct {
	// lines holds the lineKey of each line, ascending. firsts has their first ranks, and then the end.
	lines  []uint64
	firsts []uint32
	// xs has the X of each rank's cell.
	xs []uint32
}

func lineKey(z, y uint32) uint64 { return uint64(z)<<32 | uint64(y) }

// sparseCell never falls as v rises. Where floats are too far apart to fall in every cell, it counts them instead.
func sparseCell(v, scale float32) uint32 {
	const whole, wholeBits, zero = 1 << 23, (127 + 23) << 23, 1 << 31
	switch t := float32(v * scale); {
	case t >= whole:
		return zero + whole + math.Float32bits(t) - wholeBits
	case t <= -whole:
		return zero - whole - (math.Float32bits(-t) - wholeBits)
	default:
		cell := int32(t)
		return zero + uint32(cell) - uint32(b2i(float32(cell) > t))
	}
}

func (ix *index) sortSparse() {
	n, rest := len(ix.ranks), ix.memory
	take := func(words int) (part []uint32) {
		part, rest = rest[:words:words], rest[words:]
		return part
	}
	lines := unsafe.Slice((*uint64)(unsafe.Pointer(unsafe.SliceData(take(2*n+2)))), n+1)
	firsts, xs, order, spare := take(n+1), take(n), take(n), take(n)
	cells := [3][]uint32{take(n), take(n), take(n)}

	order = ix.listPresent(order)
	spare = spare[:len(order)]
	if ix.axes == 2 {
		clear(cells[2])
	}
	for a := range ix.axes {
		values, scale, keys := ix.points[a], ix.scale[a], cells[a]
		for _, i := range order {
			keys[i] = sparseCell(values[i], scale)
		}
		order, spare = radixSort(order, spare, keys, sparseCell(ix.bounds[a].lo, scale), sparseCell(ix.bounds[a].hi, scale))
	}
	count, last := 0, ^uint64(0)
	for rank, i := range order {
		key := lineKey(cells[2][i], cells[1][i])
		ix.ranks[i], xs[rank] = uint32(rank), cells[0][i]
		lines[count], firsts[count] = key, uint32(rank)
		count, last = count+b2i(key != last), key
	}
	firsts[count] = uint32(len(order))
	ix.sparse, ix.present = sparse{lines[:count], firsts[:count+1], xs}, len(order)
}

// listPresent returns the points that are present, and gives the others the last ranks.
func (ix *index) listPresent(list []uint32) []uint32 {
	list, end := list[:0], uint32(len(ix.ranks))
	xs, ys, zs := ix.points[0], ix.points[1], ix.points[ix.axes-1]
	for i, x := range xs {
		if !math.IsNaN(float64(x + ys[i] + zs[i])) {
			list = append(list, uint32(i))
		} else {
			end--
			ix.ranks[i] = end
		}
	}
	return list
}

// radixSort sorts indexes by their keys, which lie from least to greatest, and keeps the order of equals.
func radixSort(order, spare, keys []uint32, least, greatest uint32) (sorted, other []uint32) {
	const widest = 11
	var counts [1 << widest]uint32
	length, width := bits.Len32(greatest-least), min(max(bits.Len(uint(len(order))), 4), widest)
	for shift := 0; shift < length; shift += width {
		next := counts[:1<<min(width, length-shift)]
		mask := uint32(len(next) - 1)
		clear(next)
		for _, i := range order {
			next[(keys[i]-least)>>(shift&31)&mask]++
		}
		sum := uint32(0)
		for digit, count := range next {
			next[digit] = sum
			sum += count
		}
		for _, i := range order {
			at := &next[(keys[i]-least)>>(shift&31)&mask]
			spare[*at] = i
			*at++
		}
		order, spare = spare, order
	}
	return order, spare
}

// below returns how many of the sorted values are below v. It has no branch to mispredict.
func below(values []uint64, v uint64) int {
	if len(values) == 0 {
		return 0
	}
	at := 0
	for n := len(values); n > 1; n -= n >> 1 {
		at += n >> 1 & -b2i(values[at+n>>1] < v)
	}
	return at + b2i(values[at] < v)
}

// between returns where the values from first to last lie among some sorted ones. Its two searches overlap in the CPU.
func between(values []uint32, first, last uint32) (lo, hi int) {
	for n := len(values); n > 1; n -= n >> 1 {
		lo += n >> 1 & -b2i(values[lo+n>>1] < first)
		hi += n >> 1 & -b2i(values[hi+n>>1] <= last)
	}
	return lo + b2i(values[lo] < first), hi + b2i(values[hi] <= last)
}

func (ix *index) beginSparse(w *walk, x, y, z interval) {
	w.x0, w.x1 = sparseCell(x.lo, ix.scale[0]), sparseCell(x.hi, ix.scale[0])
	w.y0, w.y1 = sparseCell(y.lo, ix.scale[1]), sparseCell(y.hi, ix.scale[1])
	w.z, w.z1 = 0, 0
	if ix.axes == 3 {
		w.z, w.z1 = sparseCell(z.lo, ix.scale[2]), sparseCell(z.hi, ix.scale[2])
	}
	w.line = below(ix.lines, lineKey(w.z, w.y0))
}

func (ix *index) nextSparse(w *walk) (lo, hi uint32) {
	for w.line < len(ix.lines) && ix.lines[w.line] <= lineKey(w.z1, w.y1) {
		switch z, y := uint32(ix.lines[w.line]>>32), uint32(ix.lines[w.line]); {
		case y < w.y0:
			w.line += below(ix.lines[w.line:], lineKey(z, w.y0))
		case y > w.y1:
			w.line += below(ix.lines[w.line:], lineKey(z+1, w.y0))
		default:
			first := ix.firsts[w.line]
			w.line++
			xs := ix.xs[first:ix.firsts[w.line]]
			if lo, hi := between(xs, w.x0, w.x1); lo < hi {
				return first + uint32(lo), first + uint32(hi)
			}
		}
	}
	return 0, 0
}
