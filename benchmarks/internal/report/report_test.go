package report

import (
	"encoding/xml"
	"reflect"
	"strings"
	"testing"

	"github.com/ecsgen/ecsgen/benchmarks/internal/trial"
)

var (
	cases = []trial.Case{
		{Name: "Move", Size: 1000, Title: "move <fast>", Against: "loop", Limit: 0.6},
		{Name: "Move", Size: 16_000, Title: "move <fast>", Against: "loop", Limit: 0.6},
		{Name: "Unmeasured", Size: 1000, Limit: 1},
	}
	results = Results{
		"Move/n=1000":  {trial.Result{Baseline: []float64{1000, 2000}, Work: []float64{500, 1000}}, "one"},
		"Move/n=16000": {trial.Result{Baseline: []float64{16_000}, Work: []float64{32_000}}, "another"},
	}
)

func TestResultsSurviveTheirFile(t *testing.T) {
	text := results.Format(cases)
	if want := "machine: one\nBenchmarkMove/n=1000/side=baseline 1 1000 ns/op\n"; !strings.HasPrefix(string(text), want) {
		t.Errorf("the file starts %q, want %q", text, want)
	}
	if got, err := Parse(text); err != nil || !reflect.DeepEqual(got, results) {
		t.Errorf("read back %v, %v", got, err)
	}
}

func TestDamagedResultsAreRefused(t *testing.T) {
	for text, want := range map[string]string{
		"\n<<<<<<< ours":                     "line 2",
		"BenchmarkA/side=ecsgen 1 x ns/op":   "line 1",
		"BenchmarkA/side=baseline 1 0 ns/op": "line 1",
		"BenchmarkA/side=ecsgen 1 5 ns/op":   "0 of its baseline",
	} {
		if _, err := Parse([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestOnlyARatioPastTheMarginIsBehind(t *testing.T) {
	for work, want := range map[float64]bool{30: false, 62: false, 63: true} {
		latest := trial.Result{Baseline: []float64{100}, Work: []float64{work}}
		if got := results.Behind("Move/n=1000", latest); got != want || results.Behind("New/n=1", latest) {
			t.Errorf("%v of 100 against 0.5: behind is %v", work, got)
		}
	}
}

func TestPageKeepsItsProseAndShowsMisses(t *testing.T) {
	page, err := results.Page("A<!-- targets -->old<!-- /targets -->B<!-- common --><!-- /common --><!-- machine --><!-- /machine -->C", cases, cases)
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{
		"A<!-- targets -->\n", "<!-- /targets -->B", "<!-- /machine -->C", "another, and in part on one",
		"| 1,000 | 0.75 ns | loop | 0.50 | 0.6 |", "| 2.00 | 0.6, **missed** |", "| loop | 0.75 ns (0.50) | 2.00 ns (2.00) |",
	} {
		if !strings.Contains(page, want) {
			t.Errorf("no %q in\n%s", want, page)
		}
	}
	if again, _ := results.Page(page, cases, cases); again != page {
		t.Error("writing the page again changed it")
	}
	if _, err := results.Page("prose", cases, cases); err == nil {
		t.Error("a page without the comments was accepted")
	}
}

func TestChartIsXMLWithARowForEachResult(t *testing.T) {
	var chart struct {
		Texts []string `xml:"text"`
	}
	if err := xml.Unmarshal(results.Chart(cases), &chart); err != nil {
		t.Fatal(err)
	}
	if got, want := strings.Join(chart.Texts, "|"), "move <fast>|0.50|loop|move <fast>|2.00|loop"; !strings.HasSuffix(got, want) {
		t.Errorf("its texts are %s, want them to end %s", got, want)
	}
}
