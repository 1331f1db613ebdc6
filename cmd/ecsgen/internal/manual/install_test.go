//go:build unix

package manual

import (
	"debug/macho"
	"debug/pe"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const command = modulePath + "/cmd/ecsgen"

// initStarter leaves the terminal in a new starter, where the tutorial's first steps end.
func (term *terminal) initStarter() {
	term.t.Helper()
	term.run("go run " + command + "@latest init mygame")
	term.cd("mygame")
}

// tool returns the program that `go tool ecsgen` runs in the terminal's module.
func (term *terminal) tool() string {
	term.t.Helper()
	return strings.TrimSpace(term.run("go tool -n ecsgen"))
}

// It is not parallel, because the other tests get the same version from its zip into the same module cache.
func TestInstallFromGit(t *testing.T) {
	term := newTerminal(t, install, "install").with("GOPRIVATE=" + modulePath)
	forget := func() {
		if err := stranger.forgetRelease(); err != nil {
			t.Fatal(err)
		}
	}
	forget()
	follow(term, "tutorial.md", "Start a game")
	term.run("go generate")
	term.expect("go mod download -json "+stranger.release.String(), `"VCS": "git"`)

	// The zip must match the sum that the repository left in go.sum.
	forget()
	term.with("GOPRIVATE=").run("go mod download " + modulePath)
}

func TestInitFromAClone(t *testing.T) {
	term := newTerminal(t, install, "install")
	t.Parallel()
	term.with("CLONE=" + stranger.path("clone")).run("go run " + command + `@latest init -replace "$CLONE" mygame`)
	term.cd("mygame")
	term.expect(`go list -deps -f '{{.Dir}}' . tool`, stranger.path("clone", "sync", "lockstep"))
}

// writeLibrary makes a module with a schema of its own, for a game to import.
func (term *terminal) writeLibrary() {
	term.t.Helper()
	term.run("mkdir armor")
	library := term.with()
	library.cd("armor")
	library.write("schema.yaml", "fragments:\n  Armor: {fields: {Points: {type: int32, default: 7}}}\n")
	library.write("armor.go", "package armor\n\n//go:generate go tool ecsgen generate schema.yaml\n")
	library.run("go mod init example.com/armor")
	follow(library, "install.md", "Into a module that exists")
}

// useLibrary gives the starter a template with the library's fragment, and a main that prints it.
func (term *terminal) useLibrary() {
	term.t.Helper()
	schema, err := patch(readFile(term.t, filepath.Join(term.dir, "schema.yaml")),
		"-imports: [core, projectile]\n+imports: [core, projectile, example.com/armor]\n+templates: {Tank: {fragments: [armor.Armor]}}\n")
	if err != nil {
		term.t.Fatal(err)
	}
	term.write("schema.yaml", schema)
	term.run("rm match.go practice.go game_test.go") // other tests compile the netcode
	term.write("main.go", `package main

import (
	"fmt"

	_ "example.com/armor"
)

func main() {
	w := NewWorld()
	fmt.Println(w.Armor.ArmorPoints(w.Spawn(TankTemplate)))
}
`)
}

func TestVendoredGameGeneratesAndBuildsOffline(t *testing.T) {
	term := newTerminal(t, install, "install")
	t.Parallel()
	term.writeLibrary()
	term.initStarter()
	compiled := term.tool()
	term.useLibrary()
	term.run("go mod edit -require example.com/armor@v0.0.0 -replace example.com/armor=../armor && go mod tidy && go mod vendor")

	offline := term.with("GOPROXY=off", "GOMODCACHE="+filepath.Join(term.dir, "..", "no modules"))
	offline.run("rm -r ecs_*.gen.* ../armor")
	if *full {
		offline.run("go generate")
	} else {
		// Compiling the vendored command would add a third to the time of all these tests. So see
		// that it is all there, and run the copy that is compiled already.
		offline.expect("go list -deps tool", command)
		offline.with("ECSGEN=" + compiled).run(`"$ECSGEN" generate schema.yaml`)
	}
	offline.expect("go run .", "7 true")

	if *full {
		term.run("go tool ecsgen init ../second")
		term.cd("../second")
		term.expect("go list -m "+modulePath, modulePath+" "+stranger.release.Version+"\n")
	}
}

func TestWorkspace(t *testing.T) {
	term := newTerminal(t, install, "install")
	t.Parallel()
	term.writeLibrary()
	term.run("go work init ./armor")
	term.expect("go tool ecsgen init 'my game'", "go work use .")
	term.cd("my game")
	term.run("go work use .")
	term.useLibrary()
	term.cd("..")
	term.run("go generate './my game'")
	term.expect("go run './my game'", "7 true")
}

func TestCrossCompile(t *testing.T) {
	term := newTerminal(t, full, "full")
	t.Parallel()
	term.initStarter()
	follow(term, "install.md", "For other platforms")
	term.run("GOOS=windows GOARCH=amd64 go build -o ecsgen.exe " + command)
	term.run("GOOS=darwin GOARCH=arm64 go build -o ecsgen-mac " + command)
	for _, name := range []string{"mygame", "ecsgen"} {
		path := filepath.Join(term.dir, name)
		windows, windowsErr := pe.Open(path + ".exe")
		mac, macErr := macho.Open(path + "-mac")
		if err := errors.Join(windowsErr, macErr); err != nil {
			t.Fatal(err)
		}
		if windows.Machine != pe.IMAGE_FILE_MACHINE_AMD64 || mac.Cpu != macho.CpuArm64 {
			t.Errorf("%s is for the CPUs %#x and %v", name, windows.Machine, mac.Cpu)
		}
		if err := errors.Join(windows.Close(), mac.Close()); err != nil {
			t.Error(err)
		}
	}
}

// TestCrossCompile builds only the starter and the command. ecsgen vet checks the types of every package, from source.
func TestEveryPackageTypeChecksForWindowsAndMacOS(t *testing.T) {
	term := newTerminal(t, full, "full")
	t.Parallel()
	term.initStarter()
	term = term.with("ECSGEN="+term.tool(), "GOFLAGS=-mod=mod -modcacherw "+os.Getenv("GOFLAGS"))
	for _, platform := range []string{"GOOS=windows GOARCH=amd64", "GOOS=darwin GOARCH=arm64"} {
		term.run(platform + ` "$ECSGEN" vet . ` + modulePath + "/...")
	}
}
