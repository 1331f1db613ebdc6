package live

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/ecsgen/ecsgen/generated/core"
	"github.com/ecsgen/ecsgen/runtime/alloctest"
	"github.com/ecsgen/ecsgen/runtime/asset"
	"github.com/ecsgen/ecsgen/runtime/delta"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/hierarchy"
)

// A bench is an attached game with one data file, and stands in for ecsgen watch.
type bench struct {
	*Game
	w       *core.World
	data    string
	replies bytes.Buffer
}

const rock = "templates: {Rock: {fragments: Transform, defaults: {Transform: {Position: [1, 0, 0]}}}}"

func newBench(t *testing.T) *bench {
	b := &bench{data: rock}
	watcher = &link{requests: make(chan request, 2), replies: json.NewEncoder(&b.replies)}
	t.Cleanup(func() { watcher = nil })
	w, err := b.load()
	if err != nil {
		t.Fatal(err)
	}
	b.w = core.Bind(w)
	watcher.requests <- request{Verb: "resume"}
	b.Game = Attach(core.NewSchedule(b.w, hierarchy.NewSystems()))
	b.ReloadWith(b.load)
	return b
}

func (b *bench) load() (*ecs.World, error) {
	assets, err := asset.Load(core.Schema(), fstest.MapFS{"a.yaml": {Data: []byte(b.data)}})
	if err != nil {
		return nil, err
	}
	return core.NewWorld(ecs.WithAssets(assets)).World, nil
}

func (b *bench) change(t *testing.T, data string) (r reply) {
	t.Helper()
	b.data = data
	b.replies.Reset()
	watcher.requests <- request{Verb: "reload"}
	watcher.requests <- request{Verb: "resume"}
	b.Poll()
	if err := json.Unmarshal(b.replies.Bytes(), &r); err != nil {
		t.Fatal(err)
	}
	return r
}

func TestChangedDataReachesTheRunningWorld(t *testing.T) {
	b := newBench(t)
	old := b.w.Spawn(ecs.TemplateNamed("core.Rock"))
	b.schedule.Step()
	r := b.change(t, "templates: {Boulder: {was: Rock, fragments: [Transform, Actor], defaults: {Transform: {Position: [2, 0, 0]}}}}")
	young := b.w.Spawn(ecs.TemplateNamed("core.Boulder"))
	b.schedule.Step()
	kept, _ := b.w.TransformPosition(old)
	given, _ := b.w.TransformPosition(young)
	if _, gained := b.w.Actor(old); r.Data != "reloaded" || kept.X != 1 || given.X != 2 || !gained || b.w.Tick() != 2 {
		t.Errorf("got %+v; the old entity is at %v and gained %v, the new one is at %v, on tick %d", r, kept, gained, given, b.w.Tick())
	}
}

func TestDataThatIsNotTakenUpChangesNothing(t *testing.T) {
	b := newBench(t)
	b.w.Spawn(ecs.TemplateNamed("core.Rock"))
	state, assets := b.w.Checksum(), b.w.Assets()
	moved := strings.Replace(rock, "[1,", "[5,", 1)
	if r := b.change(t, "templates: {Rock: {fragments: Transformer}}"); !strings.Contains(r.Error, "a.yaml:1:31") {
		t.Errorf("a faulty file gave %+v", r)
	}
	if r := b.change(t, rock+" # a comment"); r.Data != "same" {
		t.Errorf("a comment gave %+v", r)
	}
	delta.SetDriver(b.schedule, struct{ delta.Driver }{})
	if r := b.change(t, moved); r.Data != "restart" {
		t.Errorf("in a session: %+v", r)
	}
	b.ReloadWith(nil)
	if r := b.change(t, moved); r.Data != "restart" {
		t.Errorf("without ReloadWith: %+v", r)
	}
	if b.w.Checksum() != state || b.w.Assets() != assets {
		t.Error("the world has changed")
	}
}

func TestPollAllocatesNothing(t *testing.T) {
	b := newBench(t)
	if n := alloctest.Count(b.Poll); n != 0 {
		t.Errorf("%d allocations", n)
	}
}
