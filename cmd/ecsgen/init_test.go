package main

import (
	"os"
	"path/filepath"
	"regexp"
	"runtime/debug"
	"strconv"
	"strings"
	"testing"

	"github.com/ecsgen/ecsgen/runtime/ecs"
)

func TestStarterWorksAtOnce(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "My Game")
	expect(t, 0, "go run", "init", dir)
	expect(t, 0, "^$", "diff", filepath.Join(dir, "schema.yaml"))
	expect(t, 0, "^$", "check", "-data", filepath.Join(dir, "practice.yaml"), filepath.Join(dir, "schema.yaml"))
	for _, args := range [][]string{{"generate"}, {"vet"}, {"test"}, {"tool", "ecsgen", "vet", "."}} {
		if out, err := goCommand(dir, outsideWorkspace, args...).CombinedOutput(); err != nil {
			t.Errorf("go %s: %v\n%s", args, err, out)
		}
	}
	expect(t, 1, "is not empty", "init", dir)
}

func TestFailedInitLeavesNothing(t *testing.T) {
	parent := t.TempDir()
	expect(t, 1, "is not a clone of ecsgen", "init", "-replace", parent, filepath.Join(parent, "game"))
	if err := os.WriteFile(filepath.Join(parent, ".gitignore"), nil, 0o666); err != nil {
		t.Fatal(err)
	}
	t.Setenv("GOFLAGS", "-no-such-flag")
	expect(t, 1, "go mod tidy failed", "init", filepath.Join(parent, "games", "game"))
	expect(t, 1, "go mod tidy failed", "init", parent)
	t.Setenv("PATH", parent)
	expect(t, 1, "needs the go command", "init", filepath.Join(parent, "game"))
	if entries, _ := os.ReadDir(parent); len(entries) != 1 || entries[0].Name() != ".gitignore" {
		t.Errorf("the folder holds %v", entries)
	}
}

func TestStarterRequiresOnlyWhatCanBeHad(t *testing.T) {
	clone, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	local := origin{version: "v0.0.0", replacement: filepath.ToSlash(clone)}
	for name, c := range map[string]struct {
		own     debug.Module
		inClone bool
		want    origin
	}{
		"downloaded":             {debug.Module{Version: "v1.2.3", Sum: "h1:x"}, false, origin{version: "v1.2.3"}},
		"vendored":               {debug.Module{Version: "v1.2.3"}, false, origin{version: "v1.2.3"}},
		"go run in a clone":      {debug.Module{Version: "(devel)"}, false, local},
		"go install of a clone":  {debug.Module{Version: "v0.0.0-20260101000000-0123456789ab"}, true, local},
		"tool, replaced by dir":  {debug.Module{Version: "v1.2.3", Replace: &debug.Module{Path: "../ecsgen", Version: "(devel)"}}, false, local},
		"tool, replaced by fork": {debug.Module{Version: "v1.2.3", Replace: &debug.Module{Path: "example.com/fork", Version: "v1.0.0"}}, false, origin{"v1.2.3", "example.com/fork", "v1.0.0", nil}},
	} {
		got, err := findOrigin(c.own, c.inClone, "")
		if err != nil || got.version != c.want.version || got.replacement != c.want.replacement || got.replacementVersion != c.want.replacementVersion {
			t.Errorf("%s: got %v %v, %v", name, got.version, got.replacement, err)
		}
	}
}

var checksums = regexp.MustCompile(`peer 0 checksum ([0-9a-f]{16})\npeer 1 checksum ([0-9a-f]{16})\n`)

func TestDemoEndsOnEqualChecksumsWithoutAllocating(t *testing.T) {
	said := expect(t, 0, "allocations per tick: 0\nkernel path: "+ecs.KernelPath(), "demo")
	sums := checksums.FindStringSubmatch(said)
	if sums == nil || sums[1] != sums[2] {
		t.Fatal(said)
	}
	_, last, _ := strings.Cut(said, "tick 600 of 600: ")
	if n, _ := strconv.Atoi(strings.Fields(last)[0]); n < 10_000 {
		t.Errorf("%d projectiles are in flight", n)
	}
}
