package lockstep

import (
	"bytes"
	"errors"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/record"
	"github.com/ecsgen/ecsgen/sync/internal/messages"
	"github.com/ecsgen/ecsgen/sync/lockstep/internal/arena"
	"github.com/ecsgen/ecsgen/sync/session"
	"github.com/ecsgen/ecsgen/sync/transport"
	"github.com/ecsgen/ecsgen/sync/transport/simnet"
)

// plant has one of a peer's systems flip a bit of a pawn, whenever it runs a tick.
func (p *node) plant(tick uint64) (victim *ecs.Entity) {
	victim = new(ecs.Entity)
	p.peer.Schedule.Observe(func(s *desc.System) {
		if s.Name != "arena.Play" || p.world.Tick() != tick {
			return
		}
		for *victim = range p.world.Entities(nil) {
		}
		pawn, _ := p.world.Pawn(*victim)
		pawn.X = math.Float32frombits(math.Float32bits(pawn.X) ^ 1<<20)
		p.world.SetPawn(*victim, pawn)
	})
	return victim
}

func TestAPlantedBitIsReportedAtItsTickEntityAndField(t *testing.T) {
	for _, c := range []Config{{InputDelay: 16}, {Rollback: 20}} {
		c.Players, c.EndTick, c.Recover = 3, 400, true
		m := newNetMatch(t, c, 1, badLink)
		host, bad, good := m.peers[0], m.peers[1], m.peers[2]
		victim := bad.plant(100)
		m.run(600)
		seat, _ := bad.Seat()
		desynced, explained := bad.only(t, session.Desynced), bad.only(t, session.Explained)
		if host.only(t, session.Desynced) != (session.Event{Kind: session.Desynced, Tick: 100, Seat: seat}) || desynced.Tick != 100 || len(good.events(session.Desynced)) > 0 {
			t.Fatalf("the host saw %v, and the client %v", host.seen, bad.seen)
		}
		saved, err := record.OpenReportFile(explained.Path)
		if err != nil || saved.Tick != 100 || len(saved.Findings) != 1 || len(explained.Report.Findings) != 1 {
			t.Fatal(err, explained)
		}
		if f := explained.Report.Findings[0]; f.Entity != *victim || f.Name+f.Path != "arena.Pawn.X" || f.A == f.B || !slices.Equal(f.Writers, []string{"arena.Play"}) {
			t.Error(explained)
		}
		if start, end := replayFile(t, desynced.Path); start != 100 || end != host.sums[100] {
			t.Errorf("the saved replay starts at %d and ends on %x", start, end)
		}
		if bad.only(t, session.Recovered).Tick != 101 || bad.world.Tick() != 400 || bad.world.Checksum() != host.world.Checksum() {
			t.Errorf("the client is at tick %d after %v", bad.world.Tick(), bad.seen)
		}
	}
}

func TestAStateIsStillThereToDiffLongAfterItsTick(t *testing.T) {
	m := newMatch(t, Config{Config: session.Config{Players: 2, Spectators: 1}, InputDelay: 60}, 25)
	watcher := m.join(Config{Config: session.Config{Spectate: true}})
	watcher.plant(200)
	m.until(func() bool { return len(m.peers[0].events(session.Desynced)) > 0 })
	late := m.peers[0].line.Confirmed() - 200
	m.run(200)
	if e := watcher.only(t, session.Explained); late < 50 || e.Report == nil || e.Report.Remote.Checksum() != m.peers[0].sums[200] || e.Report.Local.Checksum() != watcher.sums[200] {
		t.Errorf("%d ticks later: %v", late, e)
	}
}

func TestAClientRecoversEvenIfTheStateIsGone(t *testing.T) {
	m := newMatch(t, Config{Config: session.Config{Players: 2}, Rollback: 30, History: 1, Recover: true, EndTick: 400}, 10)
	guest := m.peers[1]
	guest.plant(100)
	m.run(600)
	if e := guest.only(t, session.Explained); e.Report != nil || !strings.Contains(e.Reason, "Config.History") || guest.world.Checksum() != m.peers[0].world.Checksum() {
		t.Error(guest.seen)
	}
}

func TestADesyncIsReportedOnceAtTheFirstComparedTick(t *testing.T) {
	for interval, want := range map[int]uint64{0: 33, 10: 39, 1000: 89, -1: 0} {
		for lag := range 3 {
			m := newMatch(t, Config{Config: session.Config{Players: 2}, InputDelay: 6, ChecksumInterval: interval, EndTick: 90}, lag)
			host, bad := m.peers[0], m.peers[1]
			bad.plant(33)
			m.run(150)
			if interval < 0 {
				if len(host.events(session.Desynced))+len(bad.events(session.Desynced)) > 0 {
					t.Error("checksums were compared though they are off")
				}
				continue
			}
			e := bad.only(t, session.Desynced)
			if _, end := replayFile(t, e.Path); host.only(t, session.Desynced).Tick != want || e.Tick != want || end != host.sums[want] || bad.only(t, session.Explained).Report == nil {
				t.Errorf("interval %d: the host saw %v and the client %v", interval, host.seen, bad.seen)
			}
		}
	}
}

func replayFile(t *testing.T, path string) (start, checksum uint64) {
	t.Helper()
	file, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return replay(t, file)
}

// replay simulates a recording against its checksums, and returns its first tick and last checksum.
func replay(t *testing.T, file []byte) (start, checksum uint64) {
	t.Helper()
	r, err := record.OpenReplay(bytes.NewReader(file), int64(len(file)))
	if err != nil {
		t.Fatal(err)
	}
	w := arena.NewWorld()
	if err := errors.Join(r.Damage(), r.Restore(w.World, 0)); err != nil {
		t.Fatal(err)
	}
	schedule := arena.NewSchedule(w, arena.Rules{})
	var e record.Entry
	for log := r.Log(r.Start()); log.Next(&e) == nil; {
		if err := schedule.StepFrame(&e.Frame); err != nil || e.Checksum != 0 && e.Checksum != w.Checksum() {
			t.Fatalf("the replay differs at tick %d: %v", e.Tick, err)
		}
	}
	return r.Start(), e.Checksum
}

func TestWhenTheHostVanishesAClientEndsAndKeepsItsReplay(t *testing.T) {
	m := newNetMatch(t, Config{Config: session.Config{Players: 2, MaxPlayers: 3}, Rollback: 20}, 2, badLink)
	m.runTo(100)
	var file bytes.Buffer
	late := m.join(Config{Config: session.Config{Replay: &file}})
	m.runTo(300)
	m.net.SetLink(simnet.Link{Loss: 1})
	m.run(int(11 * time.Second / frameTime))
	if !errors.Is(late.err, session.ErrLost) || !errors.Is(late.err, session.ErrDisconnected) || late.State() != session.Ended || late.Stats().Predicted != 0 {
		t.Fatalf("%v, with %+v", late.err, late.Stats())
	}
	if start, end := replay(t, file.Bytes()); start < 100 || end != late.world.Checksum() || end != m.peers[0].sums[late.world.Tick()-1] {
		t.Errorf("the replay starts at %d and ends on %x", start, end)
	}
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, errors.New("no space left") }

func TestAFailedRecordingIsToldOnceAndTheMatchGoesOn(t *testing.T) {
	m := &match{t: t}
	p := m.add(Host, transport.NewSolo(), Config{Config: session.Config{Replay: fullDisk{}}, EndTick: 20})
	if m.finish(p); !strings.Contains(p.only(t, session.RecordingFailed).Reason, "no space left") {
		t.Error(p.seen)
	}
}

func TestTheHostIsToldWhatTheReportSays(t *testing.T) {
	m := newMatch(t, Config{Config: session.Config{Players: 2}, InputDelay: 4, EndTick: 200}, 1)
	host, bad := m.peers[0], m.peers[1]
	bad.plant(30)
	m.run(150)
	want := session.Event{Kind: session.Explained, Tick: 30, Seat: 1, Reason: bad.only(t, session.Explained).Report.String()}
	if got := host.only(t, session.Explained); got != want || !strings.Contains(got.Reason, "arena.Pawn.X") {
		t.Errorf("got %v, want %v", got, want)
	}
	inject(t, bad.link, transport.Host, []byte{kindReport})
	m.run(5)
	wantError(t, bad.err, "a report is out of turn")
}

func TestAClientsReportReachesTheHostAsPlainText(t *testing.T) {
	m := newMatch(t, Config{Config: session.Config{Players: 2}, InputDelay: 4}, 0)
	m.run(10)
	m.peers[1].frozen = true
	inject(t, m.peers[1].link, transport.Host, wire(kindDesync, messages.Desync{Tick: 1}))
	inject(t, m.peers[1].link, transport.Host, append([]byte{kindReport}, "a\x1b\r\nb"...))
	m.run(2)
	if e := m.peers[0].only(t, session.Explained); e.Reason != "a\nb" {
		t.Errorf("%q", e.Reason)
	}
}

func TestDesyncFilesGoToTheUsersCacheByDefault(t *testing.T) {
	home := t.TempDir()
	for _, name := range []string{"XDG_CACHE_HOME", "HOME", "LocalAppData"} {
		t.Setenv(name, home)
	}
	cache, _ := os.UserCacheDir()
	m := newMatch(t, Config{Config: session.Config{Players: 2}, InputDelay: 4}, 0)
	bad := m.peers[1]
	bad.config.DesyncDir = ""
	bad.plant(30)
	m.run(150)
	for _, e := range []session.Event{bad.only(t, session.Desynced), bad.only(t, session.Explained)} {
		if _, err := os.Stat(e.Path); err != nil || filepath.Dir(e.Path) != filepath.Join(cache, "ecsgen", "desyncs") {
			t.Error(e, err)
		}
	}
}
