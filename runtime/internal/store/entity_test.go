package store

import (
	"testing"

	"github.com/ecsgen/ecsgen/runtime/desc"
)

func TestSlotRetiresInsteadOfRepeatingAGeneration(t *testing.T) {
	schema, err := desc.Link(&desc.Module{Name: "m", Templates: []*desc.Template{{Name: "m.Empty"}}})
	if err != nil {
		t.Fatal(err)
	}
	w := New(NewLayout(schema, nil), Config{TickRate: 60})
	spawn := func(w *World) Entity { return w.Archetype("m.Empty").Spawn(nil) }
	w.Despawn(spawn(w))
	w.slots[0].gen = doomed - 1
	last := spawn(w)
	w.Despawn(last)

	restored := New(w.layout, w.config)
	if err := restored.Restore(w.AppendSnapshot(nil)); err != nil {
		t.Fatal(err)
	}
	for _, w := range []*World{w, restored} {
		if next := spawn(w); next != (Entity{1, 1}) || w.Alive(last) || w.Alive(Entity{}) || w.Verify() != nil {
			t.Errorf("after %v comes %v: %v", last, next, w.Verify())
		}
	}
}
