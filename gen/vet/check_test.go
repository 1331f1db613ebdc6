package vet

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func write(t *testing.T, name, content string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(name, []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
}

func read(t *testing.T, name string) string {
	t.Helper()
	b, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return string(b)
}

func fixtures(t *testing.T, pattern string) []string {
	t.Helper()
	names, err := filepath.Glob("testdata/" + pattern)
	if err != nil || len(names) == 0 {
		t.Fatalf("no fixtures match %s: %v", pattern, err)
	}
	return names
}

// The fixtures are checked in one load, and a finding is wanted on the line
// where it is, even in another package than the system's.
func TestFindingsAreExactlyThoseWanted(t *testing.T) {
	t.Parallel()
	var patterns []string
	for _, dir := range fixtures(t, "*") {
		if filepath.Base(dir) != "corpus" { // it has a test of its own
			patterns = append(patterns, "./"+filepath.ToSlash(dir))
		}
	}
	findings, err := Check(Config{}, patterns...)
	if err != nil {
		t.Fatal(err)
	}
	got := map[string][]string{}
	for _, f := range findings {
		at := fmt.Sprintf("%s:%d", filepath.Base(f.Position.Filename), f.Position.Line)
		f.Position.Filename = ""
		got[at] = append(got[at], f.String())
	}
	want := regexp.MustCompile(`// want "(.*)"`)
	for _, name := range fixtures(t, "*/*.go") {
		for i, text := range strings.Split(read(t, name), "\n") {
			if m := want.FindStringSubmatch(text); m != nil {
				at := fmt.Sprintf("%s:%d", filepath.Base(name), i+1)
				if len(got[at]) != 1 || !regexp.MustCompile(m[1]).MatchString(got[at][0]) {
					t.Errorf("%s: got %q, want one match of %q", at, got[at], m[1])
				}
				delete(got, at)
			}
		}
	}
	for at, messages := range got {
		t.Errorf("%s: unwanted %q", at, messages)
	}
}

func TestTestFilesAreCheckedOnRequest(t *testing.T) {
	t.Parallel()
	findings, err := Check(Config{Tests: true}, "./testdata/reach")
	if err != nil {
		t.Fatal(err)
	}
	if !slices.ContainsFunc(findings, func(f Finding) bool { return f.System == "reach.timed" }) {
		t.Errorf("no finding in the test file among %v", findings)
	}
}

func TestCodeThatDoesNotCompileIsAnError(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	write(t, filepath.Join(dir, "go.mod"), "module broken\n\ngo 1.26\n")
	write(t, filepath.Join(dir, "a.go"), "package broken\n\nvar x = missing\n")
	for pattern, want := range map[string]string{".": "a.go:3:9: undefined: missing", "./nowhere": "nowhere"} {
		if _, err := Check(Config{Dir: dir}, pattern); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", pattern, err, want)
		}
	}
}
