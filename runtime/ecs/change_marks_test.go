package ecs_test

import (
	"fmt"
	"testing"

	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/runtime/ecs"
)

func TestAChangedMarkBreaksTheWireButNoSave(t *testing.T) {
	marked := func(precision float64) *desc.Schema {
		s, err := desc.Link(&desc.Module{
			Name:      "game",
			Fragments: []*desc.Record{{Name: "game.Heat", Fields: []*desc.Field{{Name: "Level", TypeName: "float32"}}}},
			Replication: &desc.Replication{Marks: []*desc.Mark{
				{Record: "game.Heat", Fields: []*desc.FieldMark{{Path: "Level", Range: []float64{0, 1}, Precision: precision}}},
			}},
		})
		if err != nil {
			t.Fatal(err)
		}
		return s
	}
	if got := fmt.Sprint(ecs.BreakingChanges(marked(0.5), marked(0.25))); got != "[] [game.Heat: the replication mark changed]" {
		t.Error(got)
	}
}
