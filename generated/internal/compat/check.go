package compat

import (
	"bytes"
	"errors"
	"io"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/record"
	"github.com/ecsgen/ecsgen/sync/replay"
)

// Check opens each file of the set in the current folder, first without the game's code and
// then in the schedule's world, and compares all that it holds with the recorded text.
func Check(t *testing.T, schedule *ecs.Schedule) {
	r, err := record.OpenReplayFile(Replay)
	must(t, err)
	defer r.Close()
	must(t, r.Damage())
	report, err := record.OpenReportFile(Report)
	must(t, err)

	keyframes := checkContents(t, r, report)
	if h := r.Header(); h.GameVersion != gameVersion || report.Note != gameVersion || h.Fingerprint != keyframes[0].Schema().Fingerprint {
		t.Errorf("the replay has version %q and fingerprint %016x, and the report the note %q", h.GameVersion, h.Fingerprint, report.Note)
	}
	middle, end := keyframes[1], keyframes[len(keyframes)-1]
	same(t, report.Local, end)

	w := schedule.World()
	var refusal error
	if grown(t, end.Schema(), w.Schema()) {
		refusal = ecs.ErrSchema
	}
	for name, stored := range map[string]*ecs.World{Save: middle, Snapshot: end} {
		data, err := os.ReadFile(name)
		must(t, err)
		opened, err := ecs.Open(data)
		must(t, err)
		same(t, opened, stored)

		must(t, w.Load(data))
		must(t, w.Dynamic().Verify())
		if diff := cmp.Diff(sortedLines(stored, stored.Schema()), sortedLines(w, stored.Schema())); diff != "" {
			t.Errorf("%s loads as another state (-stored +loaded):\n%s", name, diff)
		}
		if w.Reset(); !errors.Is(w.Restore(data), refusal) {
			t.Errorf("restoring %s gives %v, want %v", name, w.Restore(data), refusal)
		} else if refusal == nil {
			same(t, w, stored)
		}
	}
	checkPlayback(t, r, schedule, refusal)
	if diff := cmp.Diff(sortedLines(end, end.Schema()), sortedLines(w, end.Schema())); diff != "" {
		t.Errorf("the replay ends in another state (-stored +watched):\n%s", diff)
	}
}

// checkPlayback verifies a replay, which must give refusal, and watches it to its end with the default options.
func checkPlayback(t *testing.T, r *record.Replay, schedule *ecs.Schedule, refusal error) {
	w := schedule.World()
	if last := r.Keyframes()[len(r.Keyframes())-1]; refusal == nil && !r.ChecksumsFit(w) && last.End > last.Tick {
		refusal = replay.ErrUnverified
	}
	if err := replay.Verify(r, schedule, gameVersion); !errors.Is(err, refusal) {
		t.Errorf("verifying the replay gives %v, want %v", err, refusal)
	}
	player, err := replay.NewPlayer(r, schedule, gameVersion)
	must(t, err)
	defer player.Close()
	for tick := r.Start(); tick < r.End(); tick++ {
		must(t, player.Step())
		must(t, w.Dynamic().Verify())
	}
	if err := player.Step(); !errors.Is(err, io.EOF) || w.Tick() != r.End() || len(player.Skipped()) > 0 {
		t.Errorf("the replay ends at tick %d of %d with %v, and skipped %v", w.Tick(), r.End(), err, player.Skipped())
	}
	if migrated := errors.Is(refusal, ecs.ErrSchema); migrated != errors.Is(player.OtherBuild(), ecs.ErrSchema) || !migrated && len(player.Drifts()) > 0 {
		t.Errorf("the player has the drifts %v, and says of the build: %v", player.Drifts(), player.OtherBuild())
	}
	t.Logf("compared by %s, with the drifts %v", player.Comparison(), player.Drifts())
}

// checkContents writes the recorded text again from the files, and returns the keyframes.
func checkContents(t *testing.T, r *record.Replay, report *record.Report) (keyframes []*ecs.World) {
	var text bytes.Buffer
	var e record.Entry
	log := r.Log(r.Start())
	for i, keyframe := range r.Keyframes() {
		w, err := r.World(i)
		must(t, err)
		keyframes = append(keyframes, w)
		describeWhole(&text, w)
		for range keyframe.End - keyframe.Tick {
			must(t, log.Next(&e))
			describeTick(&text, e.Tick, &e.Frame, e.Checksum)
		}
	}
	if err := log.Next(&e); !errors.Is(err, io.EOF) {
		t.Errorf("the log ends with %v", err)
	}
	describeRemote(&text, report.Remote)
	recorded, err := os.ReadFile(contents)
	must(t, err)
	if diff := cmp.Diff(string(recorded), text.String()); diff != "" {
		t.Fatalf("the files do not open as %s says (-recorded +opened):\n%s", contents, diff)
	}
	return keyframes
}

// grown reports whether a module of ecsgen's own has changed since the release. Only that
// may change the game's fingerprint, and it must cost no save any data.
func grown(t *testing.T, released, today *desc.Schema) bool {
	// Decoding leaves out what the fingerprint does.
	canonical, err := desc.DecodeSchema(today.Encoded)
	must(t, err)
	if losses, _ := ecs.BreakingChanges(released, today); len(losses) > 0 {
		t.Fatalf("saves of the release would lose data: %v", losses)
	}
	return slices.ContainsFunc(canonical.Modules, func(m *desc.Module) bool {
		old := released.Module(m.Name)
		return m != canonical.Root && (old == nil || !bytes.Equal(desc.EncodeModule(old), desc.EncodeModule(m)))
	})
}

func same(t *testing.T, a, b *ecs.World) {
	t.Helper()
	if diff := ecs.Diff(a, b); !diff.Empty() {
		t.Errorf("two copies of the state of tick %d differ:\n%v", b.Tick(), diff)
	}
}

// sortedLines hides the order of tables, which new fragments may change.
func sortedLines(w *ecs.World, schema *desc.Schema) []string {
	var text bytes.Buffer
	describe(&text, w, schema)
	return slices.Sorted(strings.Lines(text.String()))
}
