//go:build !wasm

package processes

import (
	"bytes"
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"slices"
	"testing"
)

// process is a peer, and all that it has reported.
type process struct {
	t       *testing.T
	command *exec.Cmd
	stdin   io.Closer
	stdout  *json.Decoder
	ticks   []report
}

func start(t *testing.T, name string, o orders) *process {
	o.DesyncDir = t.TempDir()
	text, err := json.Marshal(o)
	must(t, err)
	binary, err := os.Executable()
	must(t, err)
	var stderr bytes.Buffer
	p := &process{t: t, command: exec.CommandContext(t.Context(), binary)}
	p.command.Env, p.command.Stderr = append(os.Environ(), ordersVariable+"="+string(text)), &stderr
	p.stdin, err = p.command.StdinPipe()
	must(t, err)
	stdout, err := p.command.StdoutPipe()
	must(t, err)
	p.stdout = json.NewDecoder(stdout)
	must(t, p.command.Start())
	t.Cleanup(func() {
		_ = p.command.Wait() // the context has killed it, if it was still running
		t.Logf("%s:\n%s", name, &stderr)
	})
	return p
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// reach reads reports up to that of the tick, and returns it.
func (p *process) reach(tick uint64) report {
	p.t.Helper()
	for {
		var r report
		if err := p.stdout.Decode(&r); err != nil {
			p.t.Fatalf("a peer stopped after %d ticks: %v", len(p.ticks), err)
		}
		if p.ticks = append(p.ticks, r); r.Tick >= tick {
			return r
		}
	}
}

func TestAMatchSurvivesAClientBeingKilledAndRestarted(t *testing.T) {
	for name, c := range map[string]struct {
		steady, victim string
		rollback       int
	}{
		"QUIC":             {"quic", "quic", 0},
		"WebSocket":        {"websocket", "websocket", 0},
		"BothWithRollback": {"websocket", "quic", 8},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			host := start(t, "host", orders{Listen: slices.Compact([]string{c.steady, c.victim}), Rollback: c.rollback})
			var listening report
			must(t, host.stdout.Decode(&listening))
			dial := func(name string) orders {
				return orders{Dial: name, Address: listening.Addresses[name], Fingerprint: listening.Fingerprint}
			}
			steady, victim := start(t, "steady", dial(c.steady)), start(t, "victim", dial(c.victim))

			before, again := victim.reach(killTick), dial(c.victim)
			must(t, victim.command.Process.Kill())
			again.Token = before.Token
			restarted := start(t, "restarted", again)

			after := restarted.reach(endTick - 1)
			if after.Seat != before.Seat || after.Inputs != 1<<players-1 {
				t.Errorf("seat %d came back as %d, and the last frame has the inputs %b", before.Seat, after.Seat, after.Inputs)
			}
			host.reach(endTick - 1)
			steady.reach(endTick - 1)
			for _, p := range []*process{steady, victim, restarted} {
				for _, r := range p.ticks {
					if want := host.ticks[r.Tick]; r.Tick != want.Tick || r.Checksum != want.Checksum {
						t.Fatalf("a client reports %+v, and the host %+v", r, want)
					}
				}
			}
			for _, p := range []*process{steady, restarted, host} {
				must(t, p.stdin.Close())
				must(t, p.command.Wait())
			}
		})
	}
}
