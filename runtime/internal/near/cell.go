package near

import "math"

// cellFor returns the size of cell that suits some distances.
//
// A search much wider than a cell crosses many lines, and one much narrower tests many points in
// vain, though neither can meet more than all points. It tries the greatest distance of each power of two.
func cellFor(distances []float32, axes, points int) float32 {
	var counts, greatest [256]uint32 // by exponent
	for _, d := range distances {
		if d >= 0 {
			b := math.Float32bits(d) &^ (1 << 31)
			e := uint8(b >> 23)
			counts[e], greatest[e] = counts[e]+1, max(greatest[e], b)
		}
	}
	var all [256]uint8
	used := all[:0]
	for e, n := range counts {
		if n > 0 {
			used = append(used, uint8(e))
		}
	}
	best, cell := uint64(math.MaxUint64), infinity
	for _, tried := range used {
		cost := uint64(0)
		for _, e := range used {
			doublings := (int(e) - int(tried)) * (axes - 1)
			if e < tried {
				doublings = int(tried-e) * axes
			}
			cost += uint64(counts[e]) * min(1<<min(doublings, 31), uint64(points))
		}
		if cost < best {
			best, cell = cost, math.Float32frombits(greatest[tried])
		}
	}
	return cell
}
