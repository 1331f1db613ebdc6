package replay_test

import (
	"bytes"
	"errors"
	"strings"
	"testing"

	"github.com/ecsgen/ecsgen/generated/core"
	"github.com/ecsgen/ecsgen/runtime/alloctest"
	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/hierarchy"
	"github.com/ecsgen/ecsgen/runtime/record"
	"github.com/ecsgen/ecsgen/sync/internal/derby"
	"github.com/ecsgen/ecsgen/sync/replay"
)

func assetsOf(t *testing.T, template string) ecs.Option {
	assets, err := ecs.NewAssets(derby.Schema(), []*desc.Template{{Name: template}}, nil)
	check(t, err)
	return ecs.WithAssets(assets)
}

func TestAReplayPlaysAndVerifiesWithItsOwnAssets(t *testing.T) {
	m := newMatch(t, 20).play(t, 10)
	patch := derby.NewWorld(assetsOf(t, "derby.Wreck"))
	check(t, patch.Load(m.world.AppendSnapshot(nil)))
	m.world.CopyFrom(patch)
	r := open(t, m.play(t, 50).file.Bytes())

	schedule := newSchedule(assetsOf(t, "derby.Crate"))
	w := schedule.World()
	own := w.Assets()
	check(t, replay.Verify(r, schedule, version))
	if w.Assets() != own || w.Checksum() != m.checksums[50] {
		t.Error("verifying left other assets, or not the last state")
	}
	p, err := replay.NewPlayer(r, schedule, version)
	check(t, errors.Join(err, p.OtherBuild()))
	for _, tick := range []uint64{45, 9, 10} {
		check(t, p.Seek(tick))
		if got := strings.Join(w.Assets().TemplateNames(), ""); (got == "derby.Wreck") != (tick >= 10) || got == "derby.Crate" {
			t.Errorf("tick %d has the templates %q", tick, got)
		}
	}
	if p.Close(); w.Assets() != own || w.Checksum() != m.checksums[10] {
		t.Error("closing left other assets, or another state")
	}
}

func TestAReplayOfAnotherGameIsRefusedByName(t *testing.T) {
	r, schedule := open(t, newMatch(t, -1).play(t, 30).file.Bytes()), core.NewSchedule(core.NewWorld(), hierarchy.NewSystems())
	before := schedule.World().Checksum()
	err := replay.Verify(r, schedule, "derby 2")
	if !errors.Is(err, ecs.ErrSchema) || !errors.Is(err, replay.ErrGameVersion) || errors.Is(err, replay.ErrAssets) ||
		!strings.Contains(err.Error(), `("derby 1", and this is "derby 2")`) || schedule.World().Checksum() != before {
		t.Errorf("verifying gave %v", err)
	}
	p, err := replay.NewPlayer(r, schedule, version)
	for err == nil {
		err = p.Step()
	}
	if _, lost := errors.AsType[*ecs.LossError](err); !lost || !strings.Contains(err.Error(), "derby.") {
		t.Errorf("watching gave %v", err)
	}
}

func TestAPatchedGameDriftsUntilEachKeyframe(t *testing.T) {
	m := newMatch(t, 20).play(t, 70)
	schedule := derby.NewSchedule(derby.NewWorld(), patched{})
	p, err := replay.NewPlayer(open(t, m.file.Bytes()), schedule, "derby 2")
	check(t, err)
	for w := schedule.World(); !p.Ended(); {
		check(t, p.Step())
		if astray := w.Tick() > 33 && w.Tick() < 40; astray == (w.Checksum() == m.checksums[w.Tick()]) {
			t.Fatalf("tick %d is astray: %v", w.Tick(), !astray)
		}
	}
	check(t, p.Seek(38))
	if d := p.Drifts(); len(d) != 1 || d[0].From != 33 || d[0].To != 34 || p.Comparison() != replay.ByChecksum || !errors.Is(p.OtherBuild(), replay.ErrGameVersion) {
		t.Errorf("by %s it drifted %v", p.Comparison(), d)
	}
}

// earlierMatch is the bots' match as a build would have recorded it whose pedals were in the other order.
func earlierMatch(t *testing.T, keyframeInterval int, end uint64) (*match, *record.Replay) {
	schema, err := desc.DecodeSchema(bytes.Replace(derby.Schema().Encoded, []byte(`{"name":"Gas"},{"name":"Fire"}`), []byte(`{"name":"Fire"},{"name":"Gas"}`), 1))
	check(t, err)
	m, old := newMatch(t, -1), ecs.NewWorld(schema)
	check(t, old.Load(m.world.AppendSnapshot(nil)))
	var file bytes.Buffer
	writer, err := record.NewWriter(&file, old, record.Config{GameVersion: version, KeyframeInterval: keyframeInterval})
	check(t, err)
	for tick := range end {
		var frame ecs.Frame
		derby.Script(tick, &frame)
		for _, wire := range frame.Inputs() {
			wire[4] = wire[4]>>1 | wire[4]&1<<1
		}
		check(t, old.Load(m.play(t, tick+1).world.AppendSnapshot(nil)))
		check(t, writer.WriteTick(&frame, old, old.Checksum()))
	}
	return m, open(t, file.Bytes())
}

func TestAReplayOfAnEarlierSchemaIsComparedWithItsKeyframes(t *testing.T) {
	m, r := earlierMatch(t, 20, 70)
	for drifts, systems := range []derby.Systems{derby.Rules{}, patched{}} {
		schedule := derby.NewSchedule(derby.NewWorld(), systems)
		p, err := replay.NewPlayer(r, schedule, version)
		check(t, err)
		for w := schedule.World(); !p.Ended(); {
			check(t, p.Step())
			if astray := drifts > 0 && w.Tick() > 33 && w.Tick() < 40; astray == (w.Checksum() == m.checksums[w.Tick()]) {
				t.Fatalf("tick %d is astray: %v", w.Tick(), !astray)
			}
		}
		d := p.Drifts()
		if len(d) != drifts || p.Comparison() != replay.ByKeyframe || !errors.Is(p.OtherBuild(), ecs.ErrSchema) ||
			drifts > 0 && (d[0].From != 20 || d[0].To != 40 || !strings.Contains(d[0].Differences.String(), "derby.Tally.Hash")) {
			t.Errorf("by %s it drifted %v", p.Comparison(), d)
		}
	}
	if err := replay.Verify(r, newSchedule(), version); !errors.Is(err, ecs.ErrSchema) {
		t.Errorf("verifying gave %v", err)
	}
}

func TestAMigratedReplayWithOneKeyframeIsNotCompared(t *testing.T) {
	_, r := earlierMatch(t, -1, 100)
	p, err := replay.NewPlayer(r, newSchedule(), version)
	check(t, err)
	check(t, errors.Join(p.Seek(100), p.Seek(0))) // so that the world has grown
	if n := alloctest.Steady(func() { check(t, p.Step()) }); n != 0 || p.Comparison() != replay.NotCompared {
		t.Errorf("a step allocated %v times, and compares %s", n, p.Comparison())
	}
}
