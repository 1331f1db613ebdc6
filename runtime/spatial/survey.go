package spatial

import (
	"slices"

	"github.com/ecsgen/ecsgen/runtime/detmath"
)

// plane names the two axes that the grid divides, u and v, and the one it ignores.
type plane struct{ u, v, w int }

// axes returns u, v and w after one bounds check that spares a loop all of its own.
func (p plane) axes() (u, v, w int) {
	if uint(p.u) > 2 || uint(p.v) > 2 || uint(p.w) > 2 {
		panic("spatial: a plane has an axis beyond Z")
	}
	return p.u, p.v, p.w
}

// survey is what a small sample says about the shapes. It steers speed alone.
type survey struct {
	plane   plane
	width   float32 // of a typical shape
	spacing float32 // between neighbors, were the shapes spread evenly
}

const sampleSize = 32

// takeSurvey uses medians, so that a few huge or distant shapes don't sway it.
func takeSurvey(all []bounds) survey {
	var (
		gaps   [3][sampleSize]float32
		picked [sampleSize]*bounds
		random detmath.Rand
	)
	n := min(len(all), sampleSize)
	for i := range n {
		a, b := &all[random.IntN(len(all))], &all[random.IntN(len(all))]
		picked[i] = a
		for axis := range gaps {
			gaps[axis][i] = abs(a.lo[axis] - b.lo[axis])
		}
	}
	spread := [3]float32{median(gaps[0][:n]), median(gaps[1][:n]), median(gaps[2][:n])}
	p := plane{0, 1, 2}
	if spread[1] < spread[p.w] {
		p = plane{0, 2, 1}
	}
	if spread[0] < spread[p.w] {
		p = plane{1, 2, 0}
	}
	var widths [sampleSize]float32
	for i, b := range picked[:n] {
		widths[i] = b.width(p.u, p.v)
	}
	// Two random points on a line are typically 0.29 of its length apart.
	area := float64(spread[p.u]) * float64(spread[p.v]) / (0.29 * 0.29)
	return survey{p, median(widths[:n]), float32(detmath.Sqrt(area / float64(len(all))))}
}

// median sorts values, which must not be empty.
func median(values []float32) float32 {
	slices.Sort(values)
	return values[len(values)/2]
}
