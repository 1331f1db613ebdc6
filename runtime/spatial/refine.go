package spatial

// A probe is a kept row on its way through one level of the grid.
type probe struct {
	bounds
	runs [2][2]uint32 // of entries, for two rows of cells
}

// probeBatch is how many rows have their buckets read before any has its entries
// read, so that their cache misses overlap.
const probeBatch = 32

// refine drops the kept rows whose bounds overlap no shape's, and counts the others.
// Rounding never reorders numbers, so a path's bounds need no padding of their own.
func (ix *Index) refine(kept []int32, b *block) int {
	var probes [probeBatch]probe
	u, v, w := ix.plane.axes()
	n := 0
	for lo := 0; lo < len(kept); lo += probeBatch {
		rows := kept[lo:min(lo+probeBatch, len(kept))]
		for k, i := range rows {
			p, r := &probes[k%probeBatch], b.radius[i]
			p.lo[u], p.hi[u] = cover(b.fromU[i], b.toU[i], r)
			p.lo[v], p.hi[v] = cover(b.fromV[i], b.toV[i], r)
			p.lo[w], p.hi[w] = cover(b.fromW[i], b.toW[i], r)
		}
		var touching uint32
		for i := range ix.grid.levels {
			touching |= ix.probeLevel(&ix.grid.levels[i], probes[:len(rows)])
		}
		for k, row := range rows {
			kept[n] = row
			n += int(touching >> (k % probeBatch) & 1)
		}
	}
	return n
}

func cover(from, to, radius float32) (lo, hi float32) {
	ends, swap := [2]float32{from, to}, flag(to < from)
	return ends[swap&1] - radius, ends[^swap&1] + radius
}

// probeLevel returns a bit for each probe that overlaps an entry, or covers too many cells to tell.
func (ix *Index) probeLevel(l *level, probes []probe) (touching uint32) {
	u, v, _ := ix.plane.axes()
	starts := ix.grid.starts[l.first:]
	for k := range probes {
		p := &probes[k]
		left, right := float64((float64(p.lo[u])-l.behind)*l.perCell), float64(float64(p.hi[u])*l.perCell)
		low, high := float64((float64(p.lo[v])-l.behind)*l.perCell), float64(float64(p.hi[v])*l.perCell)
		column, lowRow := cellOf(left), cellOf(low)
		columns, more := uint32(cellOf(right)-column)+1, uint32(cellOf(high)-lowRow)
		a, b := l.slot(column, lowRow), l.slot(column, lowRow+1)
		if !(right-left <= 4 && high-low <= 2) || columns > 6 || more > 1 || max(a, b)+columns > l.mask+1 {
			p.runs, touching = [2][2]uint32{}, touching|1<<(k%probeBatch)
			continue
		}
		p.runs[0][0], p.runs[0][1], p.runs[1][0], p.runs[1][1] = starts[a], starts[a+columns], starts[b], starts[b+columns*more]
	}
	return touching | ix.overlapping(probes)
}

func overlappingPortable(probes []probe, entries []entry) (touching uint32) {
	for k := range probes {
		p := &probes[k]
		for _, run := range &p.runs {
			for i := run[0]; i < run[1]; i++ {
				touching |= uint32(flag(entries[i].overlaps(&p.bounds))) << (k % probeBatch)
			}
		}
	}
	return touching
}
