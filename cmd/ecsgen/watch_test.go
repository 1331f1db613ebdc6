//go:build unix

package main

import (
	"bufio"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

// TestMain lets the test binary stand in for ecsgen, so that a test can signal it without building it.
func TestMain(m *testing.M) {
	if os.Getenv("ECSGEN_TEST_BINARY") != "" {
		main()
	}
	os.Exit(m.Run())
}

const watchedSchema = `package: main
module: game
fragments:
  Health:
    fields:
      Points: int32
assets:
  Speeds: {type: int32}
archetypes:
  Unit: {fragments: [Health]}
`

// watchedGame prints its state whenever that changes. Its migration fails while there is a file refuse.yaml.
const watchedGame = `package main

//go` + `:generate $ECSGEN_TEST_BINARY generate schema.yaml

import (
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/ecsgen/ecsgen/runtime/asset"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/live"
)

func newWorld() (*ecs.World, error) {
	assets, err := asset.Load(Schema(), os.DirFS("."), "data.yaml")
	if err != nil {
		return nil, err
	}
	return NewWorld(ecs.WithAssets(assets)).World, nil
}

func main() {
	world, err := newWorld()
	if err != nil {
		panic(err)
	}
	w := Bind(world)
	unit := w.Spawn(UnitTemplate)
	w.SetHealthPoints(unit, int32(os.Getpid()))
	schedule := NewSchedule(w, nil)
	watch := live.Attach(schedule, ecs.WithMigration(func(_, _ *ecs.World) error {
		if _, err := os.Stat("refuse.yaml"); err == nil {
			return errors.New("no, thanks")
		}
		return nil
	}))
	watch.ReloadWith(newWorld)
	for said := ""; ; time.Sleep(5 * time.Millisecond) {
		watch.Poll()
		schedule.Step()
		health, _ := w.Health(unit)
		if state := fmt.Sprintf("process %d: %+v %v", os.Getpid(), health, w.Speeds()); state != said {
			said = state
			fmt.Println(state)
		}
	}
}
`

// A watchRun is ecsgen watch in the working directory.
type watchRun struct {
	*testing.T
	cmd   *exec.Cmd
	lines *bufio.Scanner
	log   string
}

func startWatch(t *testing.T, env ...string) *watchRun {
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	cmd := exec.Command(self, "watch")
	cmd.Env = append(append(cmd.Environ(), "ECSGEN_TEST_BINARY="+self), env...)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	output, err := cmd.StdoutPipe()
	cmd.Stderr = cmd.Stdout
	if err != nil || cmd.Start() != nil {
		t.Fatal("watch did not start:", err)
	}
	r := &watchRun{T: t, cmd: cmd, lines: bufio.NewScanner(output)}
	stuck := time.AfterFunc(5*time.Minute, r.interrupt)
	t.Cleanup(func() {
		if stuck.Stop(); cmd.ProcessState == nil {
			r.interrupt()
			_ = cmd.Wait() // the test has failed already
		}
	})
	return r
}

// interrupt does what Ctrl-C does.
func (r *watchRun) interrupt() { _ = syscall.Kill(-r.cmd.Process.Pid, syscall.SIGINT) }

func (r *watchRun) await(pattern string) []string {
	r.Helper()
	for r.lines.Scan() {
		r.log += r.lines.Text() + "\n"
		if match := regexp.MustCompile(pattern).FindStringSubmatch(r.lines.Text()); match != nil {
			return match
		}
	}
	r.Fatalf("watch never said %q:\n%s", pattern, r.log)
	return nil
}

func TestWatchCarriesTheWorldAcrossChangesAndErrors(t *testing.T) {
	from, err := cloneAt("../..")
	if err != nil {
		t.Fatal(err)
	}
	files, err := from.moduleFiles("example.com/tiny")
	if err != nil {
		t.Fatal(err)
	}
	scratch := t.TempDir()
	t.Chdir(t.TempDir())
	put(t, "go.mod", string(files["go.mod"])+"require (\ngithub.com/zeebo/xxh3 v1.1.0\ngopkg.in/yaml.v3 v3.0.1\n)\n")
	put(t, "go.sum", string(files["go.sum"]))
	put(t, "schema.yaml", watchedSchema)
	put(t, "data.yaml", "assets: {Speeds: [1]}")
	put(t, "main.go", watchedGame)
	r := startWatch(t, "TMPDIR="+scratch, "GOWORK=off", "GOFLAGS="+os.Getenv("GOFLAGS")+" -mod=mod")
	first := r.await(`^process (\d+): {Points:\d+} \[1\]$`)[1]

	put(t, "data.yaml", "assets: {Speeds: [fast]}")
	r.await(`^data.yaml:1:19: fast`)
	put(t, "schema.yaml", strings.Replace(watchedSchema, "Points: int32", "Points: int23", 1))
	r.await(`^schema.yaml:6:15: int23`)
	put(t, "schema.yaml", watchedSchema)
	put(t, "data.yaml", "assets: {Speeds: [2, 3]}")
	r.await(`^process ` + first + `: {Points:` + first + `} \[2 3\]$`)

	put(t, "refuse.yaml", "")
	put(t, "schema.yaml", strings.Replace(watchedSchema, "Points: int32", "Points: int32\n      Armor: {type: uint8, default: 7}", 1))
	r.await(`the world did not load; the old game runs on`)
	r.await(`^no, thanks$`)
	if err := os.Remove("refuse.yaml"); err != nil {
		t.Fatal(err)
	}
	second := r.await(`^process (\d+): {Points:` + first + ` Armor:7} \[2 3\]$`)[1]

	isAlive := func(pid string) bool {
		n, _ := strconv.Atoi(pid)
		return syscall.Kill(n, 0) == nil
	}
	if isAlive(first) || !isAlive(second) {
		t.Errorf("the second build has not replaced the first:\n%s", r.log)
	}
	r.interrupt()
	err = r.cmd.Wait()
	_ = os.Remove(filepath.Join(scratch, "goimports")) // x/tools makes this in any test binary
	if left, _ := filepath.Glob(filepath.Join(scratch, "*")); err != nil || isAlive(second) || left != nil {
		t.Errorf("watch ended with %v, and left %q or its game", err, left)
	}
}

func TestWatchNeedsAMainPackage(t *testing.T) {
	expect(t, 1, "is not one main package", "watch", "./internal/watch")
}
