package replay_test

import (
	"bytes"
	"flag"
	"os"
	"testing"

	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/record"
	"github.com/ecsgen/ecsgen/sync/internal/derby"
	"github.com/ecsgen/ecsgen/sync/replay"
)

const version = "derby 1"

var rerecord = flag.Bool("record", false, "record testdata/derby.replay again")

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newSchedule(options ...ecs.Option) *ecs.Schedule {
	return derby.NewSchedule(derby.NewWorld(options...), derby.Rules{})
}

// A match is a recording of the bots, with the checksum that the world had at each Tick.
type match struct {
	file      bytes.Buffer
	world     *derby.World
	schedule  *ecs.Schedule
	recorder  *replay.Recorder
	checksums map[uint64]uint64
}

func newMatch(t testing.TB, keyframeInterval int) *match {
	t.Helper()
	m := &match{schedule: newSchedule(ecs.WithSeed(1<<40+7), ecs.WithTickRate(30)), checksums: map[uint64]uint64{}}
	m.world = derby.Bind(m.schedule.World())
	var err error
	m.recorder, err = replay.NewRecorder(&m.file, m.schedule, record.Config{GameVersion: version, KeyframeInterval: keyframeInterval})
	check(t, err)
	return m
}

func (m *match) play(t testing.TB, end uint64) *match {
	t.Helper()
	for m.checksums[m.world.Tick()] = m.world.Checksum(); m.world.Tick() < end; m.checksums[m.world.Tick()] = m.world.Checksum() {
		var frame ecs.Frame
		derby.Script(m.world.Tick(), &frame)
		check(t, m.recorder.StepFrame(&frame))
	}
	return m
}

func open(t testing.TB, data []byte) *record.Replay {
	t.Helper()
	r, err := record.OpenReplay(bytes.NewReader(data), int64(len(data)))
	check(t, err)
	return r
}

// .ci/platforms runs this test on every platform.
func TestRecordedMatchVerifies(t *testing.T) {
	const path, ticks = "testdata/derby.replay", 600
	if *rerecord {
		check(t, os.WriteFile(path, newMatch(t, 200).play(t, ticks).file.Bytes(), 0o666))
	}
	r, err := record.OpenReplayFile(path)
	check(t, err)
	defer r.Close()
	schedule := newSchedule()
	if err := replay.Verify(r, schedule, version); err != nil {
		t.Fatalf("%v\nIf the game or a schema was meant to change, run: go test ./sync/replay -run RecordedMatch -record", err)
	}
	w := derby.Bind(schedule.World())
	if w.Tick() != ticks || r.Damage() != nil || w.Tally().Hits < 20 || w.Len() < 40 {
		t.Fatalf("the match ends at tick %d with %d hits, %d entities and damage %v", w.Tick(), w.Tally().Hits, w.Len(), r.Damage())
	}
	if played := newMatch(t, -1).play(t, ticks).world; played.Checksum() != w.Checksum() {
		t.Fatalf("the bots now play another match:\n%v", ecs.Diff(played.World, w.World))
	}
	t.Logf("checksum %016x, %d hits, %d entities", w.Checksum(), w.Tally().Hits, w.Len())
}
