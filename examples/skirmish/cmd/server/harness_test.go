package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"log/slog"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/ecsgen/ecsgen/examples/skirmish/game"
	"github.com/ecsgen/ecsgen/examples/skirmish/link"
	"github.com/ecsgen/ecsgen/examples/skirmish/match"
	"github.com/ecsgen/ecsgen/sync/transport"
)

// patience is generous, since software WebGL on a busy machine is slow.
const patience = 2 * time.Minute

var binary string

func TestMain(m *testing.M) {
	folder, err := os.MkdirTemp("", "skirmish")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(folder)
	binary = filepath.Join(folder, "server.exe")
	if out, err := exec.Command("go", "build", "-o", binary, ".").CombinedOutput(); err != nil {
		log.Panicf("%v\n%s", err, out)
	}
	m.Run()
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// A process is a running server.
type process struct {
	*exec.Cmd
	t          *testing.T
	page, join string
	// lines has the last line of the log with each message.
	lines  sync.Map
	exited chan struct{}
	// players are native ones, which play while the test waits.
	players []*match.Match
}

func start(t *testing.T, flags ...string) *process {
	flags = append([]string{"-listen", "127.0.0.1:0", "-drones", "200", "-patience", "0"}, flags...)
	p := &process{Cmd: exec.CommandContext(t.Context(), binary, flags...), t: t, exited: make(chan struct{})}
	stderr, err := p.StderrPipe()
	check(t, err)
	check(t, p.Start())
	go func() {
		for lines := bufio.NewScanner(stderr); lines.Scan(); {
			var line map[string]any
			if t.Log(lines.Text()); json.Unmarshal(lines.Bytes(), &line) == nil {
				p.lines.Store(line["msg"], line)
			}
		}
		_ = p.Wait() // ProcessState has the result
		close(p.exited)
	}()
	t.Cleanup(func() { <-p.exited })
	p.page, p.join = p.logged("listening", "page"), p.logged("listening", "join")
	return p
}

func (p *process) until(what string, done func() bool) {
	p.t.Helper()
	for deadline := time.Now().Add(patience); !done(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			p.t.Fatal("gave up waiting for ", what)
		}
		for _, m := range p.players {
			check(p.t, m.Update(time.Now()))
		}
	}
}

// logged waits for a message, and returns one of its attributes.
func (p *process) logged(message, attribute string) string {
	p.t.Helper()
	var line any
	p.until(message, func() (ok bool) { line, ok = p.lines.Load(message); return ok })
	return fmt.Sprint(line.(map[string]any)[attribute])
}

func (p *process) exitsCleanly() {
	p.t.Helper()
	p.until("the exit", func() bool {
		select {
		case <-p.exited:
			return true
		default:
			return false
		}
	})
	if !p.ProcessState.Success() {
		p.t.Error(p.ProcessState)
	}
}

func (p *process) get(path string) string {
	p.t.Helper()
	response, err := http.Get(p.page + path)
	check(p.t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	check(p.t, err)
	return fmt.Sprintf("%d %s", response.StatusCode, body)
}

// dial returns a native player who holds the trigger.
func dial(t *testing.T, address string, mode match.Mode) *match.Match {
	o := match.Defaults()
	o.Mode, o.Log = mode, slog.New(slog.DiscardHandler)
	o.Controls = func() game.Controls { return game.Controls{Fire: game.WeaponsGun} }
	m, err := match.Join(func() (transport.Transport, error) { return link.Dial(address) }, o)
	check(t, err)
	t.Cleanup(func() { check(t, m.Close()) })
	return m
}

func (p *process) player(address string, mode match.Mode) *match.Match {
	m := dial(p.t, address, mode)
	p.players = append(p.players, m)
	return m
}

func checksum(m *match.Match) string { return fmt.Sprintf("%016x", m.World.Checksum()) }
