package record

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/ecsgen/ecsgen/runtime/alloctest"
	"github.com/ecsgen/ecsgen/runtime/blit"
	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/internal/compiled"
	"github.com/ecsgen/ecsgen/runtime/internal/store"
	"github.com/ecsgen/ecsgen/runtime/support"
)

const firstRelease = `{"version":1,"modules":[{"name":"game",
"enums":[{"name":"game.Side","values":[{"name":"Red"},{"name":"Blue"}]}],
"fragments":[{"name":"game.Health","fields":[{"name":"Hp","type":"uint8"}]},{"name":"game.Flag"}],
"commands":[{"name":"game.Build","fields":[{"name":"What","type":"template"},{"name":"For","type":"game.Side"}]},{"name":"game.Taunt"}],
"input":{"name":"game.Input","fields":[{"name":"Move","type":"int8"}]},
"assets":[{"name":"game.Prices","type":"uint8"}],
"templates":[{"name":"game.Unit","parts":[{"fragment":"game.Health"}]}]}]}`

const secondRelease = `{"version":1,"modules":[{"name":"game",
"enums":[{"name":"game.Side","values":[{"name":"Blue"},{"name":"Red"}]}],
"fragments":[{"name":"game.Speed","fields":[{"name":"Most","type":"uint8"}]},{"name":"game.Flag"},
  {"name":"game.Health","fields":[{"name":"Armor","type":"uint8"},{"name":"Hp","type":"uint16"}]}],
"commands":[{"name":"game.Make","was":["game.Build"],"fields":[{"name":"For","type":"game.Side"},{"name":"What","type":"template"}]}],
"input":{"name":"game.Input","fields":[{"name":"Jump","type":"bool"},{"name":"Steer","was":["Move"],"type":"int16"}]},
"assets":[{"name":"game.Costs","was":["game.Prices"],"type":"uint16"},{"name":"game.Waves","type":"uint8"}],
"templates":[{"name":"game.Unit","parts":[{"fragment":"game.Health"},{"fragment":"game.Speed"}]}]}]}`

func worldOf(descriptor string, data map[string][]byte, templates ...*desc.Template) *ecs.World {
	schema := must(desc.DecodeSchema([]byte(descriptor)))
	return ecs.NewWorld(schema, ecs.WithAssets(must(ecs.NewAssets(schema, templates, data))))
}

func firstWorld(hp byte) *ecs.World {
	return worldOf(firstRelease, map[string][]byte{"game.Prices": {hp, 2}},
		&desc.Template{Name: "game.Tank", Parts: []desc.Part{{Fragment: "game.Health", Value: []byte{hp}}}},
		&desc.Template{Name: fmt.Sprint("game.Only", hp), Parts: []desc.Part{{Fragment: "game.Flag"}}})
}

func recordStates(t *testing.T, states ...*ecs.World) []byte {
	var file bytes.Buffer
	writer := must(NewWriter(&file, states[0], Config{}))
	for _, w := range states[1:] {
		check(t, writer.WriteJump(w))
	}
	return file.Bytes()
}

func atTick(w *ecs.World, tick uint64) *ecs.World {
	for schedule := support.NewSchedule(w, nil); w.Tick() < tick; {
		schedule.Step()
	}
	return w
}

func spell(w *ecs.World, e ecs.Entity) (text string) {
	for r := range w.Dynamic().Fragments(e) {
		wire, _ := w.Dynamic().AppendFragment(nil, e, r)
		text += r.Name + r.Type.Format(wire)
	}
	return text
}

func TestEachKeyframeLendsItsAssetsUntilTheStateIsReplaced(t *testing.T) {
	states := []*ecs.World{firstWorld(10), atTick(firstWorld(20), 1), atTick(firstWorld(10), 2), atTick(worldOf(firstRelease, nil), 3)}
	tank := states[0].Spawn(ecs.TemplateNamed("game.Tank"))
	data := recordStates(t, states...)
	if sets := slices.DeleteFunc(extents(data), func(e extent) bool { return e.kind != kindAssets }); len(sets) != 2 {
		t.Errorf("the file has %d asset sets", len(sets))
	}
	w := firstWorld(99)
	own, save := w.Assets(), w.AppendSnapshot(nil)
	l := must(NewLoader(must(open(data)), w, ""))
	for i, state := range states {
		check(t, l.Load(w, i))
		if !l.HasAssets() || w.Assets().Hash() != state.Assets().Hash() || w.Checksum() != state.Checksum() {
			t.Errorf("keyframe %d has other assets or another state", i)
		}
	}
	for name, end := range map[string]func(){"Reset": w.Reset, "Restore": func() { check(t, w.Restore(save)) }, "Load": func() { check(t, w.Load(save)) }, "ReturnAssets": func() { ReturnAssets(w) }} {
		check(t, l.Load(w, 0))
		if end(); w.Assets() != own || w.Dynamic().AppendValue(nil, "game.Prices", 0)[0] != 99 {
			t.Errorf("after %s the world still has the replay's assets", name)
		}
	}
	check(t, l.Load(w, 0))
	refuse := ecs.WithMigration(func(_, _ *ecs.World) error { return errors.ErrUnsupported })
	if lent := w.Assets(); w.Load(save, refuse) == nil || w.Assets() != lent {
		t.Error("a load that failed took the replay's assets away")
	}
	ReturnAssets(w)
	if w.Checksum() != states[0].Checksum() || (*store.World)(w).TemplateOf(tank) != desc.ID("game.Tank") {
		t.Error("returning the assets changed the state")
	}
}

func TestAReplayWithoutItsAssetsGetsTheWorlds(t *testing.T) {
	data := recordStates(t, firstWorld(10))
	damaged := bytes.Clone(data)
	damaged[extents(data)[1].end-1] ^= 1
	for _, file := range [][]byte{released(data), damaged} {
		for _, hp := range []byte{10, 99} {
			w := firstWorld(hp)
			own, l := w.Assets(), must(NewLoader(must(open(file)), w, "", ecs.AllowAnyLoss()))
			if check(t, l.Load(w, 0)); w.Assets() != own || l.HasAssets() != (hp == 10) {
				t.Errorf("with %d hit points HasAssets is %v", hp, l.HasAssets())
			}
		}
	}
}

func TestAssetsAndFramesMigrateByName(t *testing.T) {
	old := firstWorld(10)
	tank := old.Spawn(ecs.TemplateNamed("game.Tank"))
	r := must(open(recordStates(t, old)))
	w := worldOf(secondRelease, map[string][]byte{"game.Costs": {7, 7}, "game.Waves": {3}}, &desc.Template{Name: "game.Panzer", Was: []string{"game.Tank"}, Parts: []desc.Part{
		{Fragment: "game.Health", Value: []byte{5, 99, 0}}, {Fragment: "game.Speed", Value: []byte{8}}, {Fragment: "game.Flag"},
	}})
	l := must(NewLoader(r, w, ""))
	check(t, l.Load(w, 0))
	const want = "game.Speed{Most: 8}game.Health{Armor: 5, Hp: 10}"
	if loaded, spawned := spell(w, tank), spell(w, w.Spawn(ecs.TemplateNamed("game.Panzer"))); loaded != want || spawned != want {
		t.Errorf("the loaded tank is %s and a new one %s, want %s", loaded, spawned, want)
	}
	d := w.Dynamic()
	if got := fmt.Sprintf("%v %d %d %d", w.Assets().TemplateNames(), d.Len("game.Costs"), d.AppendValue(nil, "game.Costs", 0), d.AppendValue(nil, "game.Waves", 0)); got != "[game.Only10 game.Panzer] 2 [10 0] [3]" {
		t.Errorf("the assets are %s", got)
	}

	var recorded, wanted ecs.Frame
	recorded.SetInputWire(3, []byte{0xfe})
	wanted.SetInputWire(3, []byte{0, 0xfe, 0xff})
	for was, now := range map[string]string{"game.Tank": "game.Panzer", "game.Only10": "game.Only10"} {
		recorded.AddCommandWire(ecs.Host, ecs.CommandID(desc.ID("game.Build")), append(blit.AppendUint32(nil, desc.ID(was)), 1))
		wanted.AddCommandWire(ecs.Host, ecs.CommandID(desc.ID("game.Make")), blit.AppendUint32([]byte{0}, desc.ID(now)))
	}
	if !must(l.Frame(&recorded)).Equal(&wanted) {
		t.Error("the frame migrated to another")
	}
	recorded.AddCommandWire(2, ecs.CommandID(desc.ID("game.Taunt")), nil)
	frame, err := l.Frame(&recorded)
	if loss, ok := errors.AsType[*ecs.LossError](err); !ok || loss.Losses[0].Name != "game.Taunt" || !frame.Equal(&wanted) {
		t.Errorf("a removed command gave %v", err)
	}
	l = must(NewLoader(r, w, "", ecs.AllowLoss("game.Taunt")))
	check(t, l.Load(w, 0))
	if n := alloctest.Steady(func() { must(l.Frame(&recorded)) }); n != 0 {
		t.Errorf("a frame allocated %v times", n)
	}
	recorded.SetInputWire(0, nil)
	if _, err := l.Frame(&recorded); !errors.Is(err, ecs.ErrDamaged) {
		t.Errorf("a short input gave %v", err)
	}
}

func TestALossInTheAssetsNeedsLeave(t *testing.T) {
	r := must(open(recordStates(t, firstWorld(10))))
	w := worldOf(strings.Replace(secondRelease, `"was":["game.Prices"],`, "", 1), nil)
	own := w.Assets()
	err := must(NewLoader(r, w, "")).Load(w, 0)
	if loss, ok := errors.AsType[*ecs.LossError](err); !ok || loss.Losses[0].Name != "game.Prices" || w.Assets() != own {
		t.Errorf("got %v", err)
	}
	check(t, must(NewLoader(r, w, "", ecs.AllowLoss("game.Prices"))).Load(w, 0))
}

func TestForgedAssetsAreRefusedWithinTheLimit(t *testing.T) {
	w := firstWorld(10)
	source, records := (*store.Assets)(w.Assets()).Source().Append(nil), recordStates(t, w)
	w = firstWorld(99)
	for i := range source {
		forged := bytes.Clone(source)
		forged[i] ^= 0x81
		data := replayFormat.appendPreamble(nil)
		for _, e := range extents(records) {
			payload := records[e.payload : e.end-checkSize]
			if e.kind == kindAssets {
				payload = Compress(slices.Clip(payload[:8]), forged)
			}
			data = appendRecord(data, 0, e.kind, payload)
		}
		err := must(NewLoader(must(open(data, WithMemoryLimit(1<<20))), w, "", ecs.AllowAnyLoss())).Load(w, 0)
		if err != nil && !errors.Is(err, ecs.ErrDamaged) {
			t.Fatalf("byte %d gave %v", i, err)
		}
	}
}

// The snapshot claims 257 MiB, so ErrDamaged shows that the limit let it through.
func TestOnlyTheProgramsOwnSchemaGetsTheHigherLimit(t *testing.T) {
	for name, want := range map[string]error{"stranger": ecs.ErrTooLarge, "own": ecs.ErrDamaged} {
		w := ecs.NewWorld(must(desc.Link(&desc.Module{Name: name})))
		if name == "own" {
			compiled.Add(w.Schema().Fingerprint)
		}
		packed := blit.NewReader(Compress(nil, w.AppendSnapshot(nil)))
		packed.Uvarint()
		claim := slices.Concat(blit.AppendUvarint(nil, 257<<20), packed.Rest(), make([]byte, 9000))
		if _, err := (limits{}).decompress(nil, claim, false); !errors.Is(err, want) {
			t.Errorf("%s: got %v, want %v", name, err, want)
		}
		if _, err := (limits{memory: 1 << 20}).decompress(nil, claim, true); !errors.Is(err, ecs.ErrTooLarge) {
			t.Errorf("%s: with a limit it gave %v", name, err)
		}
	}
}

func TestAReportOfAStateThatIsLargeInMemoryOpensInItsOwnGame(t *testing.T) {
	const descriptor = `{"version":1,"modules":[{"name":"big","fragments":[{"name":"big.Route","fields":[{"name":"Stops%d","type":"vec3","max":4096}]}],
"templates":[{"name":"big.Unit","parts":[{"fragment":"big.Route"}]}]}]}`
	w := worldOf(fmt.Sprintf(descriptor, rand.Uint32()), nil) // a schema that no earlier run of the test has added
	empty := w.AppendSnapshot(nil)
	w.SpawnBatch(ecs.TemplateNamed("big.Unit"), 5500) // 270 MB
	full := w.AppendSnapshot(nil)
	if _, err := NewReport(0, empty, full); !errors.Is(err, ecs.ErrTooLarge) {
		t.Errorf("a stranger's schema gave %v", err)
	}
	compiled.Add(w.Schema().Fingerprint)
	file := must(must(NewReport(0, empty, full)).AppendBinary(nil))
	if r := must(OpenReport(bytes.NewReader(file), int64(len(file)))); r.Remote.Len() != 5500 {
		t.Errorf("it has %d entities", r.Remote.Len())
	}
}

// Each unit takes 64 KB in the patched world and a few bytes in the file, so the state is past the limit.
func TestAKeyframeIsBoundedByItsFile(t *testing.T) {
	const descriptor = `{"version":1,"modules":[{"name":"big","fragments":[{"name":"big.Route","fields":[{"name":"Stops","type":"quat","max":%d}]}],
"templates":[{"name":"big.Unit","parts":[{"fragment":"big.Route"}]}]}]}`
	small := worldOf(fmt.Sprintf(descriptor, 1), nil)
	small.SpawnBatch(ecs.TemplateNamed("big.Unit"), 80_000)
	w := worldOf(fmt.Sprintf(descriptor, 4000), nil)
	err := must(NewLoader(must(open(recordStates(t, small))), w, "")).Load(w, 0)
	if !errors.Is(err, ecs.ErrTooLarge) || !strings.Contains(err.Error(), fmt.Sprint(gameLimit)) {
		t.Errorf("got %v", err)
	}
	if got := (limits{}).ceiling(130 << 10); got != gameLimit {
		t.Errorf("a small file may take %d bytes", got)
	}
}

func TestTheOverridesOfASpawnMigrate(t *testing.T) {
	with := func(descriptor, module, command string) string {
		return strings.Replace(descriptor, `"modules":[{"name":"game",`, fmt.Sprintf(`"modules":[{"name":%[1]q,"commands":[{"name":"%[1]s.%[2]s",
"fields":[{"name":"Template","type":"template"},{"name":"Overrides","type":"uint8","max":64}]}]},{"name":"game","imports":[{"name":%[1]q}],`, module, command), 1)
	}
	for module, command := range map[string]string{"gameplay": "Decision", "binding": "Order"} {
		id, tank := ecs.CommandID(desc.ID(module+"."+command)), ecs.TemplateNamed("game.Tank")
		old := worldOf(with(firstRelease, module, command), nil, &desc.Template{Name: "game.Tank", Parts: []desc.Part{{Fragment: "game.Health"}, {Fragment: "game.Flag"}}})
		w := worldOf(with(secondRelease, module, command), nil, &desc.Template{Name: "game.Tank", Parts: []desc.Part{{Fragment: "game.Health", Value: []byte{5, 99, 0}}}})
		l := must(NewLoader(must(open(recordStates(t, old))), w, ""))
		check(t, l.Load(w, 0))
		migrated := func(overrides []byte) (*ecs.Template, error) {
			var frame ecs.Frame
			frame.AddCommandWire(ecs.Host, id, append(blit.AppendUint16(blit.AppendUint32(nil, uint32(tank)), uint16(len(overrides))), overrides...))
			now, template := must(l.Frame(&frame)), w.Template(tank)
			check(t, w.CheckFrame(now))
			return template, template.ApplyOverrides(slices.Collect(now.Commands())[0].Wire[6:])
		}
		changed := old.Template(tank)
		check(t, changed.SetWire(old.Schema().Fragment("game.Health"), []byte{42}))
		changed.Remove(old.Schema().Fragment("game.Flag"))
		overrides := must(old.AppendOverrides(nil, changed))
		if got := spell(w, w.SpawnFrom(must(migrated(overrides)))); got != "game.Health{Armor: 5, Hp: 42}" {
			t.Errorf("%s spawns %s", command, got)
		}
		for _, bad := range [][]byte{overrides[:3], {9, 0, 1}, {0, 0, 3}} {
			if _, err := migrated(bad); err == nil {
				t.Errorf("the overrides %v became valid", bad)
			}
		}
	}
}

func TestAMigratedFrameKeepsItsStandIns(t *testing.T) {
	w := worldOf(secondRelease, nil)
	loader := must(NewLoader(must(open(recordStates(t, worldOf(firstRelease, nil)))), w, ""))
	var recorded ecs.Frame
	recorded.SetInputWire(0, []byte{1})
	recorded.SetInputWire(3, []byte{2})
	recorded.SetStandIn(3)
	recorded.SetMoment(3, ecs.Moment{From: 9, To: 6})
	if got := must(loader.Frame(&recorded)).Moment(3); got != recorded.Moment(3) {
		t.Errorf("the moment is %v", got)
	}
	if got := must(loader.Frame(&recorded)).StandIns(); got != 1<<3 {
		t.Errorf("the stand-ins are %b", got)
	}
}
