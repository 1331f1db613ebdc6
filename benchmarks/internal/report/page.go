package report

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/ecsgen/ecsgen/benchmarks/internal/trial"
)

// Page returns the page with new text between its pairs of comments such as
// <!-- targets --> and <!-- /targets -->.
func (r Results) Page(page string, targets, common []trial.Case) (string, error) {
	for _, part := range [][2]string{{"targets", r.targets(targets)}, {"common", r.common(common)}, {"machine", r.machines()}} {
		open, end := "<!-- "+part[0]+" -->", "<!-- /"+part[0]+" -->"
		before, rest, _ := strings.Cut(page, open)
		_, after, ok := strings.Cut(rest, end)
		if !ok {
			return "", fmt.Errorf("the page lacks %s followed by %s", open, end)
		}
		page = before + open + "\n" + part[1] + end + after
	}
	return page, nil
}

func (r Results) targets(cases []trial.Case) string {
	var b strings.Builder
	b.WriteString("| Work | Entities | Each | Baseline | Ratio | Limit |\n|---|--:|--:|---|--:|--:|\n")
	for _, c := range cases {
		e, ok := r[c.ID()]
		if !ok {
			continue
		}
		limit := ""
		if c.Limit > 0 {
			limit = strconv.FormatFloat(c.Limit, 'g', 3, 64)
		}
		if Missed(c, e.Result) {
			limit += ", **missed**"
		}
		fmt.Fprintf(&b, "| %s | %s | %s | %s | %s | %s |\n", c.Title, thousands(c.Size), Each(c, e.Result), c.Against, Figure(e.Ratio()), limit)
	}
	return b.String()
}

// common has a row for each name, and a column for each size of the first. Cases
// of other sizes, which have no entities to count, take the first column.
func (r Results) common(cases []trial.Case) string {
	var head, rule, rows strings.Builder
	for i, c := range cases {
		if c.Name == cases[0].Name {
			head.WriteString(" " + thousands(c.Size) + " |")
			rule.WriteString("--:|")
		}
		if i == 0 || c.Name != cases[i-1].Name {
			fmt.Fprintf(&rows, "\n| %s | %s |", c.Title, c.Against)
		}
		if e, ok := r[c.ID()]; ok {
			fmt.Fprintf(&rows, " %s (%s)", Each(c, e.Result), Figure(e.Ratio()))
		}
		rows.WriteString(" |")
	}
	return "| Work | Baseline |" + head.String() + "\n|---|---|" + rule.String() + rows.String() + "\n"
}

func (r Results) machines() string {
	set := map[string]bool{}
	for _, e := range r {
		set[e.Machine] = true
	}
	return "Measured on " + strings.Join(slices.Sorted(maps.Keys(set)), ", and in part on ") + ".\n"
}

// Missed reports whether a result is over its case's limit.
func Missed(c trial.Case, r trial.Result) bool { return c.Limit > 0 && r.Ratio() > c.Limit }

// Each returns what the work costs for one entity, with its unit.
func Each(c trial.Case, r trial.Result) string {
	switch cost := trial.Median(r.Work) / float64(c.Size); {
	case c.Memory:
		return Figure(cost) + " B"
	case cost >= 1000:
		return Figure(cost/1000) + " µs"
	default:
		return Figure(cost) + " ns"
	}
}

// Figure rounds to two significant digits below 1, and to three from there.
func Figure(x float64) string {
	digits := 2
	if x < 1 {
		digits = 1
	}
	return strconv.FormatFloat(x, 'f', max(0, digits-int(math.Floor(math.Log10(x)))), 64)
}

func thousands(n int) string {
	if n < 1000 {
		return strconv.Itoa(n)
	}
	return fmt.Sprintf("%s,%03d", thousands(n/1000), n%1000)
}
