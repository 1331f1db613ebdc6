package sample

import "testing"

func TestHandlesFromALongerHistoryReachNothing(t *testing.T) {
	small := NewWorld()
	small.SpawnMover(Mover{})
	restore := func(w *World) {
		if err := w.Restore(small.AppendSnapshot(nil)); err != nil {
			t.Fatal(err)
		}
	}
	for name, shrink := range map[string]func(*World){
		"Reset":         func(w *World) { w.Reset() },
		"CopyFrom":      func(w *World) { w.CopyFrom(small) },
		"Restore":       restore,
		"Restore twice": func(w *World) { restore(w); restore(w) }, // the second takes the first's old slots
	} {
		w := NewWorld()
		last := w.SpawnMoverBatch(Mover{}, 50)[49]
		shrink(w)
		if _, ok := w.Position(last); ok || w.HasVelocity(last) || w.SetPositionX(last, 1) {
			t.Errorf("after %s, %v is still reached", name, last)
		}
	}
}
