package replay_test

import (
	"bytes"
	"errors"
	"io"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/record"
	"github.com/ecsgen/ecsgen/sync/internal/derby"
	"github.com/ecsgen/ecsgen/sync/replay"
)

func (m *match) player(t *testing.T) (*replay.Player, *ecs.World) {
	t.Helper()
	schedule := newSchedule()
	p, err := replay.NewPlayer(open(t, m.file.Bytes()), schedule, version)
	check(t, err)
	return p, schedule.World()
}

// jumpingMatch has an edit before tick 50, and no ticks from 80 to 100.
func jumpingMatch(t *testing.T) *match {
	m := newMatch(t, 20).play(t, 50)
	m.world.Tally().Wind = 3
	m.play(t, 80)
	for m.world.Tick() < 100 {
		m.schedule.Step()
	}
	return m.play(t, 130)
}

func TestPlaybackFollowsEditsAndJumps(t *testing.T) {
	m := jumpingMatch(t)
	p, w := m.player(t)
	steps := 0
	for err := p.Step(); !errors.Is(err, io.EOF); err = p.Step() {
		var frame ecs.Frame
		derby.Script(w.Tick()-1, &frame)
		if check(t, err); !p.Frame().Equal(&frame) || w.Tick() != 50 && w.Checksum() != m.checksums[w.Tick()] {
			t.Fatalf("the frame or the state before tick %d is not the recorded one", w.Tick())
		}
		steps++
	}
	if steps != 110 || w.Tick() != 130 || !errors.Is(p.Step(), io.EOF) {
		t.Errorf("%d steps ended at tick %d", steps, w.Tick())
	}
	check(t, replay.Verify(open(t, m.file.Bytes()), newSchedule(), version))
}

func TestSeekGivesTheRecordedStateFromAnywhere(t *testing.T) {
	m := jumpingMatch(t)
	p, w := m.player(t)
	random := rand.New(rand.NewPCG(1, 2))
	for range 1000 {
		tick := random.Uint64N(131)
		if check(t, p.Seek(tick)); tick > 80 {
			tick = max(tick, 100)
		}
		if w.Tick() != tick || w.Checksum() != m.checksums[tick] {
			t.Fatalf("a seek to %d gave another state, of tick %d", tick, w.Tick())
		}
		if err := p.Step(); (tick == 130) != (err != nil) {
			t.Fatalf("a step from %d gave %v", tick, err)
		}
	}
	if err := p.Seek(131); err == nil || !strings.Contains(err.Error(), "from 0 to 130") {
		t.Errorf("a seek past the end gave %v", err)
	}
}

func TestChangedWorldIsMendedBySeek(t *testing.T) {
	m := newMatch(t, -1).play(t, 30)
	p, w := m.player(t)
	derby.Bind(w).Tally().Hits++
	if desync, ok := errors.AsType[*replay.DesyncError](p.Step()); !ok || desync.Tick != 0 {
		t.Errorf("an edited world gave %v", desync)
	}
	check(t, p.Seek(10))
	if w.Reset(); p.Step() == nil {
		t.Error("a world that was reset played on")
	}
	if check(t, p.Seek(20)); w.Checksum() != m.checksums[20] {
		t.Error("a seek gave another state")
	}
}

// patched differs from the recorded game by one bit, on tick 33.
type patched struct{ derby.Rules }

func (p patched) Recover(s derby.RecoverSystem) {
	if p.Rules.Recover(s); s.Tick() == 33 {
		s.Tally().Hash ^= 1
	}
}

func TestVerifyNamesTheTickAndFieldOfAChangedGame(t *testing.T) {
	r := open(t, newMatch(t, 20).play(t, 50).file.Bytes())
	err := replay.Verify(r, derby.NewSchedule(derby.NewWorld(), patched{}), version)
	desync, ok := errors.AsType[*replay.DesyncError](err)
	if !ok || desync.Tick != 33 || desync.Report.Tick != 39 || !strings.Contains(err.Error(), "derby.Tally.Hash") {
		t.Errorf("got %v", err)
	}
}

func TestVerifyComparesKeyframesWhereThereAreNoChecksums(t *testing.T) {
	var file bytes.Buffer
	schedule := newSchedule()
	writer, err := record.NewWriter(&file, schedule.World(), record.Config{KeyframeInterval: 20})
	check(t, err)
	for range 50 {
		schedule.Step()
		check(t, writer.WriteTick(&ecs.Frame{}, schedule.World(), 0))
	}
	err = replay.Verify(open(t, file.Bytes()), derby.NewSchedule(derby.NewWorld(), patched{}), "")
	if desync, ok := errors.AsType[*replay.DesyncError](err); !ok || desync.Tick != 39 {
		t.Errorf("got %v", err)
	}
}

func TestVerifyAcceptsACutButNotDamage(t *testing.T) {
	data, schedule := newMatch(t, -1).play(t, 30).file.Bytes(), newSchedule()
	if check(t, replay.Verify(open(t, data[:len(data)-1]), schedule, version)); schedule.World().Tick() != 29 {
		t.Errorf("it played to tick %d", schedule.World().Tick())
	}
	data[len(data)-1] ^= 1
	if err := replay.Verify(open(t, data), schedule, version); !errors.Is(err, ecs.ErrDamaged) {
		t.Errorf("got %v", err)
	}
}

// FuzzFrames plays a well-formed replay with any frame in it.
func FuzzFrames(f *testing.F) {
	for _, tick := range []uint64{3, 49} {
		var frame ecs.Frame
		derby.Script(tick, &frame)
		seed, _ := frame.AppendBinary(nil)
		f.Add(seed)
	}
	f.Add([]byte{1, 1, 0, 0})
	start, schedule := newMatch(f, -1).play(f, 20).world, newSchedule()
	f.Fuzz(func(t *testing.T, data []byte) {
		var frame ecs.Frame
		if frame.UnmarshalBinary(data) != nil {
			return
		}
		var file bytes.Buffer
		schedule.World().CopyFrom(start.World)
		writer, err := record.NewWriter(&file, start.World, record.Config{})
		check(t, err)
		refused := schedule.StepFrame(&frame) != nil
		if refused {
			schedule.Step()
		}
		check(t, writer.WriteTick(&frame, schedule.World(), schedule.World().Checksum()))
		if err := replay.Verify(open(t, file.Bytes()), schedule, ""); refused != (err != nil) || refused != errors.Is(err, ecs.ErrDamaged) {
			t.Fatalf("the frame was refused: %v; verifying gave %v", refused, err)
		}
	})
}

func TestVerifyPassesOnlyWhatItCompared(t *testing.T) {
	for _, c := range []struct {
		ticks, checked uint64
		interval       int
		want           string
	}{
		{0, 0, -1, "no ticks"}, {30, 0, -1, "ticks 0 to 29"}, {30, 0, 20, "ticks 20 to 29"}, {30, 25, 20, "ticks 25 to 29"},
		{30, 30, -1, ""}, {40, 0, 20, ""},
	} {
		var file bytes.Buffer
		schedule := newSchedule()
		w := schedule.World()
		writer, err := record.NewWriter(&file, w, record.Config{KeyframeInterval: c.interval})
		check(t, err)
		for w.Tick() < c.ticks {
			schedule.Step()
			var checksum uint64
			if w.Tick() == c.checked {
				checksum = w.Checksum()
			}
			check(t, writer.WriteTick(&ecs.Frame{}, w, checksum))
		}
		err = replay.Verify(open(t, file.Bytes()), newSchedule(), "")
		if (err == nil) != (c.want == "") || err != nil && (!errors.Is(err, replay.ErrUnverified) || !strings.Contains(err.Error(), c.want)) {
			t.Errorf("%+v gave %v", c, err)
		}
	}
}

func TestPlaybackGoesOnAfterDamage(t *testing.T) {
	m := newMatch(t, 20).play(t, 25)
	at := m.file.Len() + 10 // in tick 25
	m.play(t, 70).file.Bytes()[at] ^= 4
	p, w := m.player(t)
	steps := 0
	for ; !p.Ended(); steps++ {
		check(t, p.Step())
		if w.Checksum() != m.checksums[w.Tick()] || (len(p.Skipped()) == 1) != (w.Tick() >= 25) {
			t.Fatalf("tick %d has another state, or has skipped %v", w.Tick(), p.Skipped())
		}
	}
	if got := p.Skipped()[0].String(); steps != 55 || got != "ticks 25 to 39 are skipped" {
		t.Errorf("it took %d steps, and %s", steps, got)
	}
	if err := replay.Verify(open(t, m.file.Bytes()), newSchedule(), version); !errors.Is(err, ecs.ErrDamaged) || !strings.Contains(err.Error(), "ticks 25 to 39") {
		t.Errorf("verifying gave %v", err)
	}
}
