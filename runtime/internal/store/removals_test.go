package store

import (
	"slices"
	"testing"
	"unsafe"

	"github.com/ecsgen/ecsgen/runtime/desc"
)

func TestALogUnderAFalseConditionIsBoundedAndKeepsWhatTheSystemKnew(t *testing.T) {
	schema, err := desc.Link(&desc.Module{
		Name: "m", Fragments: []*desc.Record{{Name: "m.Body", Fields: []*desc.Field{{Name: "N", TypeName: "int32"}}}},
		Templates: []*desc.Template{{Name: "m.Thing", Parts: []desc.Part{{Fragment: "m.Body"}}}},
		Systems:   []*desc.System{{Name: "m.Mourn", Phase: "Update", Removed: []string{"m.Body"}}},
	})
	if err != nil {
		t.Fatal(err)
	}
	w := New(NewLayout(schema, nil), Config{TickRate: 60})
	access := w.Access(schema.Systems[0])
	spawn := func(n int32) Entity { return w.Archetype("m.Thing").Spawn(unsafe.Pointer(&n)) }
	known := []Entity{spawn(0), spawn(1), spawn(2)}
	for tick := range int32(30_000) {
		if tick%10_000 == 0 {
			w.Despawn(known[tick/10_000])
		}
		w.Despawn(spawn(-1))
		access.Skip()
		if entities, _ := Removed[int32](access, 0); len(entities) > fullLog || tick < fullLog-1 && len(entities) != int(tick)+2 {
			t.Fatalf("after %d ticks the log holds %d", tick, len(entities))
		}
	}
	entities, values := Removed[int32](access, 0)
	for n, e := range known {
		if i := slices.Index(entities, e); i < 0 || values[i] != int32(n) {
			t.Errorf("the removal of %v, which the system could have seen, is missing or wrong", e)
		}
	}
}
