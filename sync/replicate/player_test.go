package replicate

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/ecsgen/ecsgen/runtime/alloctest"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	demos "github.com/ecsgen/ecsgen/runtime/record"
	"github.com/ecsgen/ecsgen/sync/internal/buttons"
	"github.com/ecsgen/ecsgen/sync/replicate/internal/field"
	"github.com/ecsgen/ecsgen/sync/session"
)

func playFile(file []byte, w *ecs.World) (*Player, error) {
	demo, err := demos.OpenDemo(bytes.NewReader(file), int64(len(file)))
	if err != nil {
		return nil, err
	}
	return NewPlayer(demo, w)
}

// playOut plays to the end, and calls each after every frame.
func playOut(p *Player, each func()) (err error) {
	for now := time.Unix(1, 0); err == nil && p.State() != session.Ended; now = now.Add(frameTime) {
		err = p.Update(now)
		each()
	}
	return err
}

// contents lists what a session shows, by ID.
func contents(s *Session, w *field.World) (lines []string) {
	for e := range w.Entities(nil) {
		parent := s.NetworkID(value(w.Core.ParentEntity(e)))
		lines = append(lines, fmt.Sprint(s.NetworkID(e), position(w, e), value(w.Health(e)), value(w.Purse(e)), parent, w.StunnedOn(e)))
	}
	slices.Sort(lines)
	return append(lines, fmt.Sprint(w.Score().Points, s.NetworkID(w.Score().Leader), *w.Sync.Seats()))
}

func TestADemoAndTheLastSecondsEndAsTheMatchDidWhateverWasLost(t *testing.T) {
	for seed := range uint64(2) {
		var file bytes.Buffer
		m, r := newMatch(t, seed, awful, Config{ViewRadius: 40, BytesPerSecond: []int{0, 6000}[seed%2]}), rand.New(rand.NewPCG(seed, 1))
		p := m.join(Config{Config: session.Config{Replay: &file}, KeepRecent: 3 * time.Second})
		m.hero(p, 0, 0)
		second := field.NewWorld()
		for round := range 2 {
			m.each = func() { m.meddle(r); m.meddle(r) }
			m.run(200)
			if round == 0 {
				m.must(m.host.SetSpeed(2))
			}
			m.each = nil
			m.run(150)
			cam, err := p.PlayRecent(second.World)
			m.must(err)
			m.must(playOut(cam, func() {}))
			if got, want := contents(cam.viewing, second), contents(p.Session, p.w); !slices.Equal(got, want) {
				t.Fatalf("seed %d: the last seconds end with\n%v\nwant\n%v", seed, got, want)
			}
		}
		player, err := playFile(file.Bytes(), second.World)
		m.must(err)
		m.must(playOut(player, func() {}))
		if got, want := contents(player.viewing, second), contents(p.Session, p.w); !slices.Equal(got, want) {
			t.Fatalf("seed %d: the file ends with\n%v\nwant\n%v", seed, got, want)
		}
		token, key := p.Token(), binary.AppendUvarint(nil, p.client.prediction.seed)
		if bytes.Contains(file.Bytes(), token[:8]) || bytes.Contains(file.Bytes(), key) {
			t.Error("the demo holds a secret")
		}
	}
}

// newRunnersMatch has the player's hero and another entity run along X at a metre in 8 ticks, and a bell ring every 30.
func newRunnersMatch(t testing.TB, c Config) (m *match, p *node, runners []ecs.Entity) {
	m = newMatch(t, 1, steady, Config{})
	p = m.join(c)
	runners = []ecs.Entity{m.hero(p, 0, 0), m.spawn(field.WalkerTemplate, 0, 0)}
	m.each = func() {
		for _, e := range runners {
			m.place(e, float32((m.w.Tick()+1)%8192)/8, 0)
		}
		if m.w.Tick()%30 == 0 {
			m.w.EmitBell()
		}
	}
	return m, p, runners
}

func TestAKillCamShowsTheLastSecondsWhileTheMatchGoesOn(t *testing.T) {
	m, p, runners := newRunnersMatch(t, Config{KeepRecent: 2 * time.Second})
	m.run(600)
	second, death := field.NewWorld(), p.Moment()
	cam, err := p.PlayRecent(second.World)
	m.must(err)
	if start := cam.Moment(); start > death-120 || start < death-130 || value(cam.Seat()) != value(p.Seat()) {
		t.Errorf("it starts at %v, and the client was at %v", start, death)
	}
	m.must(cam.SetSpeed(0.5))
	frames, bells := 0, 0
	m.must(playOut(cam, func() {
		m.run(1)
		frames++
		for range session.Effects[field.Bell](cam) {
			bells++
		}
		for _, e := range runners {
			if at := position(second, value(cam.Entity(m.host.NetworkID(e)))); math.Abs(float64(at.X)-cam.Moment()/8) > 0.004 {
				t.Fatalf("at tick %v a runner is at %v", cam.Moment(), at)
			}
		}
	}))
	if frames < 240 || frames > 280 || bells < 4 || bells > 5 || cam.Moment() < death || p.Moment() < death+240 {
		t.Errorf("it took %d frames to tick %v, with %d bells", frames, cam.Moment(), bells)
	}
	if _, err := p.PlayRecent(p.w.World); err == nil || m.host.WriteRecent(io.Discard) == nil || session.Send(cam, field.Order{}) == nil {
		t.Error("a misuse was not refused")
	}
}

func TestADemoSeeksAndPlaysUpToAnyDamage(t *testing.T) {
	var recording bytes.Buffer
	m, p, runners := newRunnersMatch(t, Config{Config: session.Config{Replay: &recording}})
	m.run(30)
	opening := recording.Len()
	m.run(270)
	p.link.Partition()
	m.run(180)
	p.link.Heal()
	m.run(120)
	file, w := recording.Bytes(), field.NewWorld()
	player, err := playFile(file, w.World)
	m.must(err)
	for _, tick := range []uint64{250, 101, 102, 580, 100} {
		m.must(player.Seek(tick))
		if at := position(w, value(player.Entity(m.host.NetworkID(runners[0])))); w.Tick() != tick || w.Len() != 2 || math.Abs(float64(at.X)-float64(tick)/8) > 0.004 {
			t.Errorf("a seek to %d shows tick %d, with %d entities and the hero at %v", tick, w.Tick(), w.Len(), at)
		}
	}

	reached := uint64(0)
	for at := 0; at < len(file); at += 1 + min(at, max(opening-at, 0)/2, 3000) + 97*min(at/opening, 1) {
		flipped := slices.Clone(file)
		flipped[at] ^= 0x10
		for _, damaged := range [][]byte{flipped, file[:at]} {
			player, err := playFile(damaged, w.World)
			if err == nil {
				err = player.Seek(math.MaxUint64)
			}
			known := errors.Is(err, ecs.ErrDamaged) || errors.Is(err, demos.ErrTruncated) || errors.Is(err, ecs.ErrVersion) || errors.Is(err, demos.ErrNotDemo)
			if !known && (err != nil || len(damaged) == len(file)) {
				t.Fatalf("a fault at byte %d gives %v", at, err)
			}
			if at >= opening && (player == nil || w.Tick() < reached) {
				t.Fatalf("a fault at byte %d stops it at tick %d, and an earlier one at %d", at, w.Tick(), reached)
			}
		}
		if at >= opening {
			reached = w.Tick()
		}
	}
	if reached < 570 {
		t.Errorf("a fault near the end stops it at tick %d", reached)
	}
	if _, err := playFile(file, buttons.NewWorld().World); !errors.Is(err, ecs.ErrSchema) {
		t.Errorf("another schema gives %v", err)
	}
	if _, err := demos.OpenReplay(bytes.NewReader(file), int64(len(file))); !errors.Is(err, demos.ErrNotReplay) || !strings.Contains(err.Error(), "OpenDemo") {
		t.Errorf("opening it as a replay gives %v", err)
	}
}

func TestRecordingAndPlaybackKeepToTheirMemory(t *testing.T) {
	m, p, _ := newRunnersMatch(t, Config{Config: session.Config{Replay: io.Discard}, KeepRecent: 20 * time.Second})
	m.run(3000)
	cam, err := p.PlayRecent(field.NewWorld().World)
	m.must(err)
	play := func() {
		for range 100 {
			m.run(1)
			_ = cam.Update(m.net.Now())
		}
	}
	play()
	if n := alloctest.Steady(play); n != 0 || cam.State() != session.Running {
		t.Errorf("100 frames make %v allocations, and the player is %v", n, cam.State())
	}
}

func TestAClientsMatchOutlivesAFullDisk(t *testing.T) {
	reader, closed := io.Pipe()
	_ = reader.CloseWithError(io.ErrShortWrite)
	m, p, _ := newRunnersMatch(t, Config{Config: session.Config{Replay: closed}})
	m.run(90)
	failures := slices.DeleteFunc(slices.Collect(p.Events()), func(e session.Event) bool { return e.Kind != session.RecordingFailed })
	if len(failures) != 1 || !strings.Contains(failures[0].Reason, "writing the demo: short write") {
		t.Errorf("the failures are %v", failures)
	}
}
