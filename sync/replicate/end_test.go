package replicate_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/ecsgen/ecsgen/runtime/detmath"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/record"
	"github.com/ecsgen/ecsgen/sync/replay"
	"github.com/ecsgen/ecsgen/sync/replicate/internal/field"
	"github.com/ecsgen/ecsgen/sync/session"
	"github.com/ecsgen/ecsgen/sync/transport"
	"github.com/ecsgen/ecsgen/sync/transport/simnet"
)

var restless = session.Sample(func(_ ecs.Seat, tick uint64) field.Input {
	return field.Input{Move: detmath.Vec2{X: float32(tick % 5)}}
})

func TestEndStopsEveryPeerOnOneTickUnderEveryModel(t *testing.T) {
	for _, mode := range []string{"lockstep", "rollback", "state"} {
		for seed := range uint64(12) {
			t.Run(fmt.Sprint(mode, seed), func(t *testing.T) { playUntilEnd(t, mode, seed) })
		}
	}
}

func playUntilEnd(t *testing.T, mode string, seed uint64) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	net := simnet.New(seed, simnet.Link{Latency: 40 * time.Millisecond, Jitter: 20 * time.Millisecond, Loss: 0.2})
	worlds := []*field.World{field.NewWorld(), field.NewWorld(), field.NewWorld()}
	hero := worlds[0].SpawnHero(field.DefaultHero())
	var file bytes.Buffer
	config := session.Config{Input: restless, MaxPlayers: 2, Spectators: 1, Dedicated: seed%2 == 0}
	player, err := install(mode, false, worlds[1], net.Dial(), config)
	must(err)
	config.Spectate = true
	spectator, err := install(mode, false, worlds[2], net.Dial(), config)
	must(err)
	config.Spectate, config.Replay = false, &file
	host, err := install(mode, true, worlds[0], net.Host(), config)
	must(err)
	if host.End() == nil {
		t.Error("a match ended before its start")
	}

	peers := []session.Session{host, player, spectator}
	for frame := uint64(0); player.State() != session.Ended || spectator.State() != session.Ended; frame++ {
		if frame == 200+seed {
			if player.End() == nil {
				t.Error("a client ended the match")
			}
			if mode == "state" {
				worlds[0].Score().Points = 7
			}
			must(host.End())
		}
		if frame > 1000 {
			t.Fatalf("the peers are %v, %v and %v", host.State(), player.State(), spectator.State())
		}
		net.Advance(time.Second / 60)
		for _, s := range peers {
			if err := s.Update(net.Now()); s != host || !errors.Is(err, session.ErrClosed) {
				must(err)
			}
		}
		if host.State() == session.Ended && seed%3 == 0 {
			must(host.Close()) // it need not linger
		}
	}
	for _, w := range worlds[1:] {
		if w.Tick() != worlds[0].Tick() || *w.Score() != *worlds[0].Score() || mode != "state" && w.Checksum() != worlds[0].Checksum() {
			t.Errorf("a client ended at tick %d with %+v, and the host at %d with %+v", w.Tick(), *w.Score(), worlds[0].Tick(), *worlds[0].Score())
		}
	}

	recorded, err := record.OpenReplay(bytes.NewReader(file.Bytes()), int64(file.Len()))
	must(err)
	again := field.NewWorld()
	must(replay.Verify(recorded, field.NewSchedule(again, field.Rules{}), ""))
	if again.Checksum() != worlds[0].Checksum() || !again.Alive(hero) {
		t.Errorf("the replay leads to tick %d, and the match to %d", again.Tick(), worlds[0].Tick())
	}
}

// A disk takes so many writes.
type disk int

func (d *disk) Write(b []byte) (int, error) {
	if *d--; *d < 0 {
		return 0, io.ErrShortWrite
	}
	return len(b), nil
}

func TestAHostsMatchOutlivesAFullDisk(t *testing.T) {
	config := session.Config{Input: restless, Replay: new(disk(10))}
	w := field.NewWorld()
	host, err := install("state", true, w, transport.NewSolo(), config)
	for now := time.Unix(0, 0); err == nil && w.Tick() < 30; now = now.Add(time.Second / 60) {
		err = host.Update(now)
	}
	if err != nil {
		t.Fatal(err)
	}
	failures := slices.DeleteFunc(slices.Collect(host.Events()), func(e session.Event) bool { return e.Kind != session.RecordingFailed })
	if len(failures) != 1 || !strings.Contains(failures[0].Reason, "short write") {
		t.Errorf("the failures are %v", failures)
	}
}
