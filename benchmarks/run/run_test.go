package main

import (
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

const (
	// Memory is the case that no clock decides.
	behindMemory = "BenchmarkMemory/n=1000000/side=baseline 1 100 B/op\nBenchmarkMemory/n=1000000/side=ecsgen 1 101 B/op\n"
	otherCase    = "BenchmarkRestore/n=100000/side=baseline 1 100 ns/op\nBenchmarkRestore/n=100000/side=ecsgen 1 777 ns/op\n"
)

func read(t *testing.T, root, name string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(root, name))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// repository makes a folder with the real page and the given results.
func repository(t *testing.T, results string) string {
	root := t.TempDir()
	for name, text := range map[string]string{pageFile: read(t, "../..", pageFile), resultsFile: results} {
		path := filepath.Join(root, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return root
}

func TestARatioThatFellBehindIsRecordedOnlyIfAccepted(t *testing.T) {
	root, o := repository(t, otherCase+behindMemory), options{filter: regexp.MustCompile("^Memory")}
	if err := run(o, root, io.Discard); err == nil || !strings.Contains(err.Error(), "Memory/n=1000000") {
		t.Errorf("got %v, want the case named", err)
	}
	o.accept, o.check = true, true
	if err := run(o, root, io.Discard); err != nil || read(t, root, resultsFile) != otherCase+behindMemory {
		t.Errorf("the results changed, or %v", err)
	}
	o.check = false
	if err := run(o, root, io.Discard); err != nil {
		t.Fatal(err)
	}
	if got := read(t, root, resultsFile); !strings.HasPrefix(got, otherCase) || strings.Contains(got, behindMemory) {
		t.Errorf("want the other case kept and this one replaced, got\n%s", got)
	}
	if page := read(t, root, pageFile); !strings.Contains(page, "| 7.77 | 4, **missed** |") {
		t.Errorf("the page lacks the case that was kept:\n%s", page)
	}
}

func TestMistakesAreExplained(t *testing.T) {
	for filter, want := range map[string]string{"Nothing": "no case matches", "EnTT": "needs -entt", "Memory": "repository's root"} {
		if err := run(options{filter: regexp.MustCompile(filter)}, t.TempDir(), io.Discard); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", filter, err, want)
		}
	}
}

func TestThePageAndChartShowTheRecordedResults(t *testing.T) {
	root := repository(t, read(t, "../..", resultsFile))
	page, results, err := load(root)
	if err == nil {
		err = record(root, page, results)
	}
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{resultsFile, pageFile, chartFile} {
		if read(t, root, name) != read(t, "../..", name) {
			t.Errorf("%s is stale: go run ./benchmarks/run -run Memory", name)
		}
	}
}
