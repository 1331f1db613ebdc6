package game

import (
	"errors"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/ecsgen/ecsgen/generated/internal/compat"
	"github.com/ecsgen/ecsgen/projectile/actor/bindingdata"
	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/record"
	"github.com/ecsgen/ecsgen/schema"
	"github.com/ecsgen/ecsgen/schema/source"
)

func TestRecord(t *testing.T) {
	w, schedule := setUp(t)
	compat.Record(t, schedule, frameOf, middle, end, func(clone *ecs.World) {
		Bind(clone).SetHealthCurrent(hero, 99)
	})
	wantEnd(t, w)
	recordDemo(t)
	_, schedule = setUpLong(t)
	compat.RecordLong(t, schedule, frameOf, longEnd)
}

func TestEveryFileOpensWhole(t *testing.T) {
	_, schedule := empty(t)
	compat.Check(t, schedule)
}

func TestTheSaveLoadsAndPlaysOn(t *testing.T) {
	w, schedule := empty(t)
	must(t, w.LoadFile(compat.Save))
	wantMiddle(t, w)
	play(t, schedule, end)
	wantEnd(t, w)
}

func TestTheSnapshotLoads(t *testing.T) {
	w, _ := empty(t)
	snapshot, err := os.ReadFile(compat.Snapshot)
	must(t, err)
	must(t, w.Load(snapshot))
	wantEnd(t, w)
}

// This holds also once a built-in module has grown, when the replay cannot be verified.
func TestTheReplaysFramesLeadToTheEnd(t *testing.T) {
	w, schedule := empty(t)
	r, err := record.OpenReplayFile(compat.Replay)
	must(t, err)
	defer r.Close()
	first, err := r.AppendSnapshot(nil, 0)
	must(t, err)
	must(t, w.Load(first))
	var e record.Entry
	log := r.Log(0)
	for err = log.Next(&e); err == nil; err = log.Next(&e) {
		want(t, "true", e.Frame.Equal(frameOf(e.Tick)))
		must(t, schedule.StepFrame(&e.Frame))
	}
	want(t, "true", errors.Is(err, io.EOF))
	wantEnd(t, w)
}

func TestTheReportNamesTheField(t *testing.T) {
	r, err := record.OpenReportFile(compat.Report)
	must(t, err)
	want(t, "11 1", r.Tick, len(r.Findings))
	f := r.Findings[0]
	want(t, "true game.Health .Current 100 99 [game.Hurt]", f.Entity == hero, f.Name, f.Path, f.A, f.B, f.Writers)
}

func TestTheSaveMigratesToAChangedSchema(t *testing.T) {
	text, err := os.ReadFile("schema.yaml")
	must(t, err)
	changed := strings.NewReplacer(
		"[Neutral, Red, Blue]", "[{name: Navy, was: Blue}, Neutral, Red]",
		"Current: {type: int16, default: 100}", "Points: {type: float32, was: Current}\n      Most: {type: int8, default: 3}",
		"Current: {range: [-10, 100]}", "Points:",
		"Kind: {type: template, default: self}", "",
		"MaxStops: 3", "MaxStops: 5",
		"layout: packed", "layout: columns",
	).Replace(string(text))
	model, errs := schema.Load([]source.File{{Name: "changed.yaml", Data: []byte(changed)}}, schema.Options{
		Import: func(string) (*desc.Module, error) {
			return desc.DecodeModule(desc.EncodeModule(bindingdata.Schema().Root))
		},
	})
	must(t, errs.Err())

	w := ecs.NewWorld(model.Schema)
	var loss *ecs.LossError
	// The yard's terrain names its template, which is in the data files that this world lacks.
	if err := w.LoadFile(compat.Save, ecs.AllowLoss("game.Yard")); !errors.As(err, &loss) {
		t.Fatalf("a removed field gives %v", err)
	}
	want(t, "1 game.Health.Kind 2", len(loss.Losses), loss.Losses[0].Name, loss.Losses[0].Count)
	must(t, w.LoadFile(compat.Save, ecs.AllowLoss("game.Yard", "game.Health.Kind")))
	show := func(e ecs.Entity, name string) string {
		fragment := w.Schema().Fragment(name)
		return fragment.Type.Format(value(w.Dynamic().AppendFragment(nil, e, fragment)))
	}
	want(t, "6 22 {Points: 7, Most: 3, Side: Navy}", w.Tick(), w.Len(), show(tank, "game.Health"))
	want(t, `{Stops: [{Wait: 2, At: {X: 0, Y: 0}}, {Wait: 0, At: {X: 3, Y: 4}}], Ammo: [5, 6], Label: "été"}`, show(hero, "game.Route"))
}
