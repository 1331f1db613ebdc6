// Package report keeps the suite's results, in the text format that benchstat
// reads, and makes the tables and the chart of docs/performance.md from them.
package report

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"

	"github.com/ecsgen/ecsgen/benchmarks/internal/trial"
)

// Margin is how far a ratio may rise above the recorded one and still be put down to noise.
const Margin = 0.25

// An Entry is a result, and the machine that it was measured on.
type Entry struct {
	trial.Result
	Machine string
}

// Results are entries by the ID of their case.
type Results map[string]Entry

// Behind reports whether a new result is worse than the recorded one, if any, by more than Margin.
func (r Results) Behind(id string, latest trial.Result) bool {
	recorded, ok := r[id]
	return ok && latest.Ratio() > recorded.Ratio()*(1+Margin)
}

// Format writes the results of the cases, in their order.
func (r Results) Format(cases []trial.Case) []byte {
	var b bytes.Buffer
	machine := ""
	for _, c := range cases {
		e, ok := r[c.ID()]
		if !ok {
			continue
		}
		if e.Machine != machine {
			machine = e.Machine
			fmt.Fprintf(&b, "machine: %s\n", machine)
		}
		unit := "ns/op"
		if c.Memory {
			unit = "B/op"
		}
		for i := range e.Work {
			fmt.Fprintf(&b, "Benchmark%s/side=baseline 1 %.0f %s\n", c.ID(), e.Baseline[i], unit)
			fmt.Fprintf(&b, "Benchmark%s/side=ecsgen 1 %.0f %s\n", c.ID(), e.Work[i], unit)
		}
	}
	return b.Bytes()
}

// Parse reads what Format wrote.
func Parse(text []byte) (Results, error) {
	r, machine := Results{}, ""
	for i, line := range strings.Split(string(text), "\n") {
		if name, ok := strings.CutPrefix(line, "machine:"); ok {
			machine = strings.TrimSpace(name)
		} else if fields := strings.Fields(line); len(fields) > 0 && !r.add(fields, machine) {
			return nil, fmt.Errorf("line %d is not a result: %q", i+1, line)
		}
	}
	for id, e := range r {
		if len(e.Work) != len(e.Baseline) {
			return nil, fmt.Errorf("%s has %d samples of its work but %d of its baseline", id, len(e.Work), len(e.Baseline))
		}
	}
	return r, nil
}

func (r Results) add(fields []string, machine string) bool {
	name, ok := strings.CutPrefix(fields[0], "Benchmark")
	if !ok || len(fields) != 4 {
		return false
	}
	value, err := strconv.ParseFloat(fields[2], 64)
	id, side, _ := strings.Cut(name, "/side=")
	e := r[id]
	switch side {
	case "baseline":
		e.Baseline = append(e.Baseline, value)
	case "ecsgen":
		e.Work = append(e.Work, value)
	default:
		return false
	}
	e.Machine = machine
	r[id] = e
	return err == nil && value > 0
}
