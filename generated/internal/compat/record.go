// Package compat records what a release stores, and checks that today's code opens it.
//
// Each folder beside this file is one release's set: the game of testdata/game as that
// release generated it, and the files that it wrote. A set's tests call this package, and
// never change: keep what they call. docs/compatibility.md has the procedure.
package compat

import (
	"bytes"
	"errors"
	"flag"
	"os"
	"testing"

	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/record"
	"github.com/ecsgen/ecsgen/sync/replay"
)

// The files of a set, from its folder.
const (
	Save     = "stored/middle.save"
	Snapshot = "stored/end.snapshot"
	Replay   = "stored/match.replay"
	Report   = "stored/end.desync"
	// contents says in text what the others hold. It is written from the live worlds, so it
	// does not depend on any reader.
	contents = "stored/contents.txt"
)

const gameVersion = "fixture"

var recording = flag.Bool("record", false, "write the stored files of a new set")

// Record plays a match and writes the files, if the flag -record is given and they do not
// exist. The report is of the last state, and a clone that diverge has changed.
func Record(t *testing.T, schedule *ecs.Schedule, frameOf func(uint64) *ecs.Frame, middle, end uint64, diverge func(*ecs.World)) {
	if !*recording {
		t.Skip("the set is recorded")
	}
	must(t, os.Mkdir("stored", 0o777))
	w := schedule.World()
	var file, text bytes.Buffer
	recorder, err := replay.NewRecorder(&file, schedule, record.Config{GameVersion: gameVersion, KeyframeInterval: int(middle)})
	must(t, err)
	for describeWhole(&text, w); w.Tick() < end; {
		tick := w.Tick()
		must(t, recorder.StepFrame(frameOf(tick)))
		describeTick(&text, tick, frameOf(tick), w.Checksum())
		if w.Tick()%middle == 0 {
			describeWhole(&text, w)
		}
		if w.Tick() == middle {
			must(t, w.SaveFile(Save))
		}
	}
	remote := w.Clone()
	diverge(remote)
	report, err := record.NewReport(end-1, w.AppendSnapshot(nil), remote.AppendSnapshot(nil))
	must(t, err)
	report.Note = gameVersion
	describeRemote(&text, remote)
	must(t, errors.Join(
		report.SaveFile(Report),
		os.WriteFile(Snapshot, w.AppendSnapshot(nil), 0o666),
		os.WriteFile(Replay, file.Bytes(), 0o666),
		os.WriteFile(contents, text.Bytes(), 0o666),
	))
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
