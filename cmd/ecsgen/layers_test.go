package main

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// layers is the table in docs/architecture.md. A package is in the row of its longest prefix.
var layers = [][]string{
	{"runtime/blit", "runtime/detmath", "runtime/alloctest", "runtime/chromiumtest"},
	{"runtime/desc"},
	{"schema/source"},
	{"schema"},
	{"runtime/internal"},
	{"runtime/ecs", "runtime/delta", "runtime/support"},
	{"runtime/spatial", "runtime/asset", "runtime/record", "runtime/kernelmath", "runtime/live"},
	{"gen"},
	{"runtime/inspect"},
	{"generated", "runtime/hierarchy", "runtime/collision", "sync/seats"},
	{"runtime/gameplay", "runtime/navigation"},
	{"projectile", "runtime/character"},
	{"cmd"},
	{"sync/transport", "sync/session", "sync/internal/fifo", "sync/internal/gate", "sync/internal/messages", "sync/internal/model", "sync/internal/effects"},
	{"sync"},
	{"benchmarks", "examples", "generated/internal"},
}

func layer(path string) int {
	row, longest := -1, 0
	for i, prefixes := range layers {
		for _, prefix := range prefixes {
			if strings.HasPrefix(path+"/", modulePath+"/"+prefix+"/") && len(prefix) > longest {
				row, longest = i, len(prefix)
			}
		}
	}
	return row
}

// listPackages returns each package of the module with one list of import paths.
func listPackages(t *testing.T, list string) map[string][]string {
	t.Helper()
	out, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .`+list+` " "}}`, modulePath+"/...").Output()
	if err != nil {
		t.Fatal(err)
	}
	packages := map[string][]string{}
	for line := range strings.Lines(string(out)) {
		paths := strings.Fields(line)
		packages[paths[0]] = paths[1:]
	}
	return packages
}

func TestPackagesImportOnlyFromTheirLayerAndThoseBefore(t *testing.T) {
	for path, imports := range listPackages(t, "Imports") {
		if layer(path) < 0 {
			t.Errorf("%s is in no layer", path)
		}
		for _, imported := range imports {
			if layer(imported) > layer(path) {
				t.Errorf("%s imports %s", path, imported)
			}
		}
	}
}

func TestGamesLinkNoToolOrNetworkLibraryUnasked(t *testing.T) {
	users := map[string][]string{
		"github.com/dave/jennifer":           {"gen", "cmd", "benchmarks"},
		"github.com/fsnotify":                {"cmd"},
		"golang.org/x/tools":                 {"gen", "cmd", "benchmarks"},
		"github.com/quic-go":                 {"sync/transport/quic", "sync/transport/webtransport", "sync/transport/internal/udp", "sync/server"},
		"github.com/quic-go/quic-go/http3":   {"sync/transport/webtransport", "sync/server"},
		"github.com/quic-go/webtransport-go": {"sync/transport/webtransport", "sync/server"},
		"github.com/prometheus":              {"sync/server"},
		"github.com/golang-jwt":              {"sync/server"},
		modulePath + "/sync/server":          {"sync/server"},
		"github.com/chromedp":                {"runtime/chromiumtest"},
		"github.com/coder/websocket":         {"sync/transport/websocket", "sync/transport/webtransport", "sync/transport/internal/socket", "sync/server"},
	}
	for path, deps := range listPackages(t, "Deps") {
		for library, allowed := range users {
			uses := slices.ContainsFunc(deps, func(dep string) bool { return strings.HasPrefix(dep, library) })
			if uses && !slices.ContainsFunc(allowed, func(prefix string) bool { return strings.HasPrefix(path+"/", modulePath+"/"+prefix+"/") }) {
				t.Errorf("%s links %s", path, library)
			}
		}
	}
}
