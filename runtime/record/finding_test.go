package record

import (
	"strings"
	"testing"

	"github.com/ecsgen/ecsgen/runtime/blit"
	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/runtime/ecs"
)

// The compiler refuses this schema, whose Index runs too seldom. A stored report of it still opens.
func TestFindingNamesTheResourcesOfItsSuspects(t *testing.T) {
	w := ecs.NewWorld(must(desc.Link(&desc.Module{
		Name:       "game",
		Singletons: []*desc.Record{{Name: "game.Log", Fields: []*desc.Field{{Name: "Sum", TypeName: "uint64"}}}},
		Resources:  []*desc.Resource{{Name: "game.Grid", GoType: "A"}, {Name: "game.Paths", GoType: "B"}, {Name: "game.Other", GoType: "C"}},
		Systems: []*desc.System{
			{Name: "game.Index", Every: 4, Write: []string{"game.Grid", "game.Other"}},
			{Name: "game.Use", Read: []string{"game.Grid"}, Write: []string{"game.Log"}},
			{Name: "game.Steer", Read: []string{"game.Grid"}, Write: []string{"game.Log", "game.Paths"}},
		},
	})))
	local := w.AppendSnapshot(nil)
	check(t, w.Dynamic().SetValue("game.Log", 0, blit.AppendUint64(nil, 5)))
	stored := must(must(NewReport(0, local, w.AppendSnapshot(nil))).AppendBinary(nil))
	const want = "0 != 5; written by game.Use, game.Steer; resources read: game.Grid, game.Paths"
	if got := must(openReport(stored)).String(); !strings.HasSuffix(got, want) {
		t.Errorf("got %s\nwant %s", got, want)
	}
}
