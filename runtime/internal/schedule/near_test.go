package schedule

import (
	"slices"
	"testing"
	"unsafe"

	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/runtime/internal/near"
	"github.com/ecsgen/ecsgen/runtime/internal/store"
	"github.com/ecsgen/ecsgen/schema"
	"github.com/ecsgen/ecsgen/schema/source"
)

// Two systems that run at once share a grid, which must notice that a kernel has moved the beads since the last tick.
func TestNeighboursFollowAKernelsWrites(t *testing.T) {
	model, errs := schema.Load([]source.File{{Name: "schema.yaml", Data: []byte(`
fragments: {Bead: {fields: {X: float32, Y: float32}}}
archetypes: {Thing: {fragments: [Bead]}}
systems:
  Spread: {write: [Bead], kernel: Bead.X += 1}
  One: &count {near: {Mates: {at: Bead, within: 3}}}
  Two: *count`)}}, schema.Options{Package: "game"})
	if err := errs.Err(); err != nil {
		t.Fatal(err)
	}
	w := store.New(store.NewLayout(model.Schema, nil), store.Config{TickRate: 60, Workers: 2, Concurrent: true})
	w.SpawnBatchInto(nil, w.Template(desc.ID("game.Thing")), 4)
	const x = 2 // after the handles and the marks
	spread := func(columns unsafe.Pointer, lo, hi int, _ float32, _ float64) {
		for row := lo; row < hi; row++ {
			(*[3]*[4]float32)(columns)[x][row] += float32(row)
		}
	}
	var counts [2][]int
	count := func(i int) func(*System) {
		return func(s *System) {
			var c near.Cursor
			c.Start(s.Near(0), s.Spans()[0].Columns, 0)
			counts[i] = append(counts[i], len(c.Next()))
		}
	}
	s := New(w, []Runner{{Name: "game.Spread", Kernel: spread, Assigns: []int{x}}, {Name: "game.One", Run: count(0)}, {Name: "game.Two", Run: count(1)}})
	for range 4 {
		s.Step()
	}
	if want := []int{3, 1, 1, 0}; !hasStage(s, desc.StageConcurrent) || !slices.Equal(counts[0], want) || !slices.Equal(counts[1], want) {
		t.Errorf("the first bead had %v neighbours, want %v twice, in a concurrent stage", counts, want)
	}
}
