package spatial

import "math"

// stretchCells is the length of the first stretch of a long path. Each later one is four times the last.
const stretchCells = 16

// extent is the longest side of the box from From to To.
func (p *Path) extent() float32 {
	return larger(abs(p.To.X-p.From.X), larger(abs(p.To.Y-p.From.Y), abs(p.To.Z-p.From.Z)))
}

// firstByStretches searches a long path from its start, and stops after the stretch that has a
// hit. The exact test always takes the whole path, so where it is cut changes no result.
func (ix *Index) firstByStretches(path *Path, meet func(*shape) (Hit, bool), accept func(Hit) bool) (first Hit, found bool) {
	whole := search{mask: path.Mask, path: path, seen: path.seen}
	if !ix.searchable() || !whole.enclosePath() {
		return first, false
	}
	extent, from, move := float64(path.extent()), widen(path.From), widen(path.To).sub(widen(path.From))
	length := float64(stretchCells*ix.cell()) + float64(4*float64(path.Radius))
	for begin := 0.0; begin <= 1 && !found; length *= 4 {
		end := begin + float64(length/extent)
		if end >= 1 || length > float64(ix.cell()*float64(ix.Len())) { // a longer one would read every shape anyway
			end = math.Inf(1)
		}
		to := from.add(move.scale(min(end, 1)))
		r := path.Radius + float32(from.abs().add(to.abs()).dot(vec{1, 1, 1})*padding) // for the rounding of a hit's time
		s := search{mask: path.Mask, seen: path.seen, path: &Path{From: from.add(move.scale(begin)).narrow(), To: to.narrow(), Radius: r}}
		if !s.enclosePath() {
			s = whole
		}
		ix.visit(&s, func(candidate *shape) {
			hit, ok := meet(candidate)
			inside := ok && float64(hit.Time) >= begin && float64(hit.Time) < end
			if inside && (!found || compareHits(hit, first) < 0) && (accept == nil || accept(hit)) {
				first, found = hit, true
			}
		})
		begin = end
	}
	return first, found
}
