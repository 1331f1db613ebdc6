package record

import (
	"bytes"
	"testing"

	"github.com/ecsgen/ecsgen/runtime/blit"
	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/support"
)

// A game has a schema and no generated code. Its systems do nothing.
type game struct {
	*ecs.World
	schedule *ecs.Schedule
	soldier  ecs.Entity
}

func newGame(options ...ecs.Option) *game {
	record := func(name, field, typeName string) *desc.Record {
		return &desc.Record{Name: name, Fields: []*desc.Field{{Name: field, TypeName: typeName}}}
	}
	schema := must(desc.Link(&desc.Module{
		Name:       "game",
		Fragments:  []*desc.Record{record("game.Health", "Hp", "int32"), record("game.Spot", "At", "vec2")},
		Singletons: []*desc.Record{record("game.Score", "Red", "uint64")},
		Templates: []*desc.Template{
			{Name: "game.Soldier", Archetype: true, Parts: []desc.Part{{Fragment: "game.Health"}, {Fragment: "game.Spot"}}},
			{Name: "game.Rock", Archetype: true, Parts: []desc.Part{{Fragment: "game.Spot"}}},
		},
		Systems: []*desc.System{
			{Name: "game.Recruit", Spawn: []string{"game.Soldier"}},
			{Name: "game.Quarry", Spawn: []string{"game.Rock"}},
			{Name: "game.Move", Query: &desc.Query{Write: []string{"game.Spot"}, Read: []string{"game.Health"}}},
			{Name: "game.Fight", LookupWrite: []string{"game.Health"}, Write: []string{"game.Score"}},
			{Name: "game.Bury", Despawn: true},
		},
	}))
	g := &game{World: ecs.NewWorld(schema, options...)}
	var runners []support.Runner
	for _, s := range schema.Systems {
		runners = append(runners, support.Go(s.Name, func(*ecs.System) {}, nil))
	}
	g.schedule, g.soldier = support.NewSchedule(g.World, runners), g.spawn("game.Soldier")
	return g
}

func (g *game) spawn(name string) ecs.Entity { return g.Spawn(ecs.TemplateID(desc.ID(name))) }

func (g *game) set(e ecs.Entity, fragment string, wire []byte) {
	must(g.Dynamic().SetFragment(e, g.Schema().Fragment(fragment), wire))
}

func (g *game) runTo(tick uint64) {
	for g.Tick() < tick {
		g.schedule.Step()
		g.set(g.soldier, "game.Health", blit.AppendUint32(nil, uint32(g.Tick())))
	}
}

// frameOf gives each tick its own frame.
func frameOf(tick uint64) *ecs.Frame {
	var f ecs.Frame
	f.SetInputWire(ecs.Seat(tick%64), blit.AppendUint64(nil, tick))
	if tick%3 == 0 {
		f.AddCommandWire(ecs.Host, 7, bytes.Repeat([]byte{1}, int(tick%5*40)))
	}
	return &f
}

// A recording notes the file's size after each tick.
type recording struct {
	bytes.Buffer
	*game
	writer *Writer
	sizes  []int
}

func newRecording(interval int) *recording {
	r := &recording{game: newGame(ecs.WithTickRate(25))}
	r.writer = must(NewWriter(&r.Buffer, r.World, Config{GameVersion: "1.2", KeyframeInterval: interval}))
	r.sizes = []int{r.Len()}
	return r
}

// record leaves the checksums of odd ticks out.
func (r *recording) record(t testing.TB, end uint64) *recording {
	t.Helper()
	for tick := r.Tick(); tick < end; tick++ {
		r.runTo(tick + 1)
		check(t, r.writer.WriteTick(frameOf(tick), r.World, r.Checksum()*(1-tick%2)))
		r.sizes = append(r.sizes, r.Len())
	}
	return r
}

func open(data []byte, options ...Option) (*Replay, error) {
	return OpenReplay(bytes.NewReader(data), int64(len(data)), options...)
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
