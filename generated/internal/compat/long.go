package compat

import (
	"bytes"
	"os"
	"testing"

	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/record"
	"github.com/ecsgen/ecsgen/sync/replay"
)

// longReplay is of a match with too much in it to write out. Its checksums hold the built-in
// modules' Go systems to their results, which no fingerprint covers.
const longReplay = "stored/long.replay"

// RecordLong is [Record] for the long match, and follows it.
func RecordLong(t *testing.T, schedule *ecs.Schedule, frameOf func(uint64) *ecs.Frame, end uint64) {
	var file bytes.Buffer
	recorder, err := replay.NewRecorder(&file, schedule, record.Config{GameVersion: gameVersion})
	must(t, err)
	for w := schedule.World(); w.Tick() < end; {
		must(t, recorder.StepFrame(frameOf(w.Tick())))
	}
	must(t, os.WriteFile(longReplay, file.Bytes(), 0o666))
}

// CheckLong watches the long match to its end, and verifies it unless a module has grown.
func CheckLong(t *testing.T, schedule *ecs.Schedule) {
	r, err := record.OpenReplayFile(longReplay)
	must(t, err)
	defer r.Close()
	must(t, r.Damage())
	first, err := r.World(0)
	must(t, err)
	var refusal error
	if grown(t, first.Schema(), schedule.World().Schema()) {
		refusal = ecs.ErrSchema
	}
	checkPlayback(t, r, schedule, refusal)
}
