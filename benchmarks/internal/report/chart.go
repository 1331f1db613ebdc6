package report

import (
	"bytes"
	"fmt"
	"html"
	"math"
	"slices"

	"github.com/ecsgen/ecsgen/benchmarks/internal/trial"
)

// The chart's measures, in pixels.
const (
	chartWidth = 900
	plotLeft   = 270
	octave     = 52
	plotTop    = 76
	rowHeight  = 22
	// The axis runs from a ratio of 1/2^octavesBelow to 2^octavesAbove.
	octavesBelow, octavesAbove = 4, 4
	plotRight                  = plotLeft + (octavesBelow+octavesAbove)*octave
)

func plotX(ratio float64) float64 {
	return plotLeft + float64(octave*(octavesBelow+min(max(math.Log2(ratio), -octavesBelow), octavesAbove)))
}

// Chart draws each case that has a limit and a result as a bar from its baseline, in SVG.
func (r Results) Chart(cases []trial.Case) []byte {
	cases = slices.DeleteFunc(slices.Clone(cases), func(c trial.Case) bool { return c.Limit == 0 || r[c.ID()].Work == nil })
	var b bytes.Buffer
	text := func(x float64, y int, anchor, color, s string) {
		fmt.Fprintf(&b, `<text x="%.0f" y="%d" text-anchor="%s" fill="%s">%s</text>`+"\n", x, y, anchor, color, html.EscapeString(s))
	}
	box := func(x float64, y int, width float64, height int, color string) {
		fmt.Fprintf(&b, `<rect x="%.1f" y="%d" width="%.1f" height="%d" fill="%s"/>`+"\n", x, y, width, height, color)
	}
	const ink, faint, grid, held, missed = "#1f2328", "#59636e", "#d8dee4", "#2f7fd1", "#d9622b"
	bottom := plotTop + len(cases)*rowHeight
	fmt.Fprintf(&b, `<svg xmlns="http://www.w3.org/2000/svg" width="%[1]d" height="%[2]d" viewBox="0 0 %[1]d %[2]d" font-family="sans-serif" font-size="12">`+"\n", chartWidth, bottom+12)
	box(0, 0, chartWidth, bottom+12, "#ffffff")
	text(12, 22, "start", ink, "Cost as a multiple of the baseline, on a log scale. Further left is better.")
	text(12, 40, "start", faint, "A black mark is the limit. An orange bar is over it.")
	for power := -octavesBelow; power <= octavesAbove; power++ {
		x, label := plotX(math.Ldexp(1, power)), fmt.Sprint(1<<max(power, 0))
		if power < 0 {
			label = fmt.Sprint("1/", 1<<-power)
		}
		box(x-0.5, plotTop, 1, bottom-plotTop, grid)
		text(x, plotTop-6, "middle", faint, label)
	}
	text(plotRight+44, plotTop-6, "end", faint, "ratio")
	text(plotRight+56, plotTop-6, "start", faint, "baseline")
	for i, c := range cases {
		e, y, color := r[c.ID()], plotTop+i*rowHeight, held
		if Missed(c, e.Result) {
			color = missed
		}
		from, to := plotX(1), plotX(e.Ratio())
		text(plotLeft-10, y+15, "end", ink, c.Title)
		box(min(from, to), y+5, max(math.Abs(to-from), 1), 12, color)
		box(plotX(c.Limit)-1, y+2, 2, 18, ink)
		text(plotRight+44, y+15, "end", ink, Figure(e.Ratio()))
		text(plotRight+56, y+15, "start", faint, c.Against)
	}
	b.WriteString("</svg>\n")
	return b.Bytes()
}
