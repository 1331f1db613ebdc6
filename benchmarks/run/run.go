package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ecsgen/ecsgen/benchmarks/internal/report"
	"github.com/ecsgen/ecsgen/benchmarks/internal/trial"
	"github.com/ecsgen/ecsgen/benchmarks/internal/workload"
)

const (
	resultsFile = "benchmarks/results.txt"
	pageFile    = "docs/performance.md"
	chartFile   = "docs/performance.svg"
)

// targets are the suite's, with the comparisons that measure completes if it can.
func targets() []trial.Case {
	cases := slices.Insert(workload.Targets(), 2, workload.FlyAgainst("EnTT", nil))
	return slices.Insert(cases, slices.IndexFunc(cases, func(c trial.Case) bool { return c.Name == "FlockGo" }), workload.AgainstISPC()...)
}

func allCases() []trial.Case { return append(targets(), workload.Common()...) }

func run(o options, root string, out io.Writer) error {
	cases := slices.DeleteFunc(allCases(), func(c trial.Case) bool {
		return !o.filter.MatchString(c.ID()) || c.Against == "EnTT" && o.entt == "" || c.Against == "ISPC" && o.ispc == ""
	})
	if len(cases) == 0 {
		return fmt.Errorf("no case matches %s: %s has their names, FlyEnTT needs -entt, and those against ISPC need -ispc", o.filter, resultsFile)
	}
	if o.output {
		return printSamples(o, cases, out)
	}
	page, results, err := load(root)
	if err != nil {
		return err
	}
	var behind []string
	for _, c := range cases {
		e, err := o.measure(c)
		if err == nil && results.Behind(c.ID(), e.Result) {
			e, err = o.measure(c) // noise seldom strikes twice
		}
		if err != nil {
			return err
		}
		fmt.Fprintln(out, describe(c, e, results))
		if results.Behind(c.ID(), e.Result) && !o.accept {
			behind = append(behind, c.ID())
		} else {
			results[c.ID()] = e
		}
	}
	if !o.check {
		err = record(root, page, results)
	}
	if len(behind) > 0 {
		err = errors.Join(err, fmt.Errorf("more than %.0f%% behind, and so not recorded without -accept: %s", 100*report.Margin, strings.Join(behind, ", ")))
	}
	return err
}

func printSamples(o options, cases []trial.Case, out io.Writer) (err error) {
	results := report.Results{}
	for _, c := range cases {
		if results[c.ID()], err = o.measure(c); err != nil {
			return err
		}
	}
	_, err = out.Write(results.Format(cases))
	return err
}

func describe(c trial.Case, e report.Entry, recorded report.Results) string {
	line := fmt.Sprintf("%-34s %9s %7s of its baseline", c.ID(), report.Each(c, e.Result), report.Figure(e.Ratio()))
	if old, ok := recorded[c.ID()]; ok {
		line += ", was " + report.Figure(old.Ratio())
	}
	if recorded.Behind(c.ID(), e.Result) {
		line += ", BEHIND"
	}
	if report.Missed(c, e.Result) {
		line += ", over its limit of " + report.Figure(c.Limit)
	}
	return line
}

func load(root string) (page string, results report.Results, err error) {
	prose, err := os.ReadFile(filepath.Join(root, pageFile))
	if err != nil {
		return "", nil, fmt.Errorf("run this in the repository's root: %w", err)
	}
	text, err := os.ReadFile(filepath.Join(root, resultsFile))
	if err == nil || errors.Is(err, fs.ErrNotExist) {
		results, err = report.Parse(text)
	}
	if err != nil {
		return "", nil, fmt.Errorf("%s: %w", resultsFile, err)
	}
	return string(prose), results, nil
}

// record writes the results first, so that a fault in the page loses none.
func record(root, page string, results report.Results) error {
	write := func(name string, data []byte) error { return os.WriteFile(filepath.Join(root, name), data, 0o644) }
	text := results.Format(allCases())
	if err := write(resultsFile, text); err != nil {
		return err
	}
	results, err := report.Parse(text) // the page shows the samples as they were rounded
	if err == nil {
		page, err = results.Page(page, targets(), workload.Common())
	}
	if err != nil {
		return fmt.Errorf("%s: %w", pageFile, err)
	}
	return errors.Join(write(pageFile, []byte(page)), write(chartFile, results.Chart(targets())))
}
