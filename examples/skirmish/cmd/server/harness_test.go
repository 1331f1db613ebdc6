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
	"strings"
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

// scratch is a folder for what the tests build, and binary the server in it.
var scratch, binary string

func TestMain(m *testing.M) {
	var err error
	if scratch, err = os.MkdirTemp("", "skirmish"); err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(scratch)
	binary = filepath.Join(scratch, "server.exe")
	if out, err := exec.Command("go", "build", "-ldflags=-s -w", "-o", binary, ".").CombinedOutput(); err != nil {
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
	players []*match.Series
}

func start(t *testing.T, flags ...string) *process {
	flags = append([]string{"-listen", "127.0.0.1:0", "-drones", "100", "-patience", "0", "-grace", "5m"}, flags...)
	p := &process{Cmd: exec.CommandContext(t.Context(), binary, flags...), t: t, exited: make(chan struct{})}
	p.Env = append(os.Environ(), "AGONES_SDK_HTTP_PORT=") // also where the tests run in a pod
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
			m.Update(time.Now())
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

// player returns a native one, who holds the trigger and does not know the server's mode.
func (p *process) player(address string, edits ...func(*match.Options)) *match.Series {
	o := match.Defaults()
	o.Log = slog.New(slog.DiscardHandler)
	o.Controls = func() game.Controls { return game.Controls{Fire: game.WeaponsGun} }
	for _, edit := range edits {
		edit(&o)
	}
	s, err := match.NewSeries(func(o match.Options) (*match.Match, error) {
		return match.Join(func() (transport.Transport, error) { return link.Dial(address, "") }, o)
	}, o)
	check(p.t, err)
	p.t.Cleanup(func() { check(p.t, s.Session.Close()) }) // without waiting for a server that has been killed
	p.players = append(p.players, s)
	return s
}

func (p *process) untilFlying(s *match.Series) {
	p.t.Helper()
	p.until("a ship", func() bool { _, ok := s.World.Ship(s.Ship()); return ok || s.Status().Next != "" })
	if status := s.Status(); status.Next != "" {
		p.t.Fatalf("the player has no ship, and is told %+v", status)
	}
}

// expect waits for a player to be offered the button, and checks what stands above it.
func (p *process) expect(s *match.Series, title, detail string) {
	p.t.Helper()
	p.until("the player's button", func() bool { return s.Status().Next != "" })
	if status := s.Status(); status.Title != title || !strings.Contains(status.Detail, detail) || status.Decided {
		p.t.Errorf("the player is told %+v, and not %s: %s", status, title, detail)
	}
}

func checksum(s *match.Series) string { return fmt.Sprintf("%016x", s.World.Checksum()) }
