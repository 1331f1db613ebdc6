package store

import (
	"errors"
	"testing"

	"github.com/ecsgen/ecsgen/runtime/desc"
)

func emptyWorld(t *testing.T) *World {
	schema, err := desc.Link(&desc.Module{Name: "m", Templates: []*desc.Template{{Name: "m.Empty"}}})
	if err != nil {
		t.Fatal(err)
	}
	return New(NewLayout(schema, nil), Config{TickRate: 60})
}

func TestSlotRetiresInsteadOfRepeatingAGeneration(t *testing.T) {
	w := emptyWorld(t)
	spawn := func(w *World) Entity { return w.Archetype("m.Empty").Spawn(nil) }
	w.Despawn(spawn(w))
	w.slots[0].gen = doomed - 1
	last := spawn(w)
	w.Despawn(last)

	restored := New(w.layout, w.config)
	if err := restored.RestoreState(w.sections(), 0); err != nil {
		t.Fatal(err)
	}
	for _, w := range []*World{w, restored} {
		if next := spawn(w); next != (Entity{1, 1}) || w.Alive(last) || w.Alive(Entity{}) || w.Verify() != nil {
			t.Errorf("after %v comes %v: %v", last, next, w.Verify())
		}
	}
}

func TestRestoreRefusesABadHandleInAnyRow(t *testing.T) {
	const rows = 11
	w := emptyWorld(t)
	handles := w.Archetype("m.Empty").SpawnBatch(rows, nil)
	for row, e := range handles {
		for _, bad := range []Entity{handles[(row+1)%rows], {rows, 1}, {noSlot, 1}, {e.index, retired}, {e.index, doomed}} {
			w.tables[1].entities()[row] = bad
			if err := New(w.layout, w.config).RestoreState(w.sections(), 0); !errors.Is(err, errHandle) {
				t.Errorf("%v in row %d: got %v", bad, row, err)
			}
		}
		w.tables[1].entities()[row] = e
	}
}
