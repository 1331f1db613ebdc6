package sample

import (
	"os"
	"os/exec"
	"testing"

	"github.com/ecsgen/ecsgen/runtime/alloctest"
)

func TestASystemAsASelectionDoesNotAllocate(t *testing.T) {
	w := NewWorld()
	calls := 0
	s := NewSchedule(w, logic{work: func(s WorkSystem) {
		w.AddVelocityBatch(s, Velocity{X: 1})
		w.RemoveFrozenBatch(s)
		for range w.Entities(s) {
			calls++
		}
		w.DespawnBatch(s)
	}})
	allocations := alloctest.Steady(func() {
		for range 100 {
			w.SpawnMover(Mover{})
			s.Step()
		}
	})
	if allocations != 0 || calls != 200 || w.Len() != 0 {
		t.Errorf("%d allocations, %d rows, and %d entities left", allocations, calls, w.Len())
	}
}

// With efence=1, a stack that has moved faults where it was. The race detector adds calls, at which it can move.
func TestASelectionSurvivesAStackThatMoves(t *testing.T) {
	const setting = "efence=1"
	if os.Getenv("GODEBUG") != setting {
		again := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
		again.Env = append(os.Environ(), "GODEBUG="+setting)
		if out, err := again.CombinedOutput(); err != nil {
			t.Fatalf("%v: %.2000s", err, out)
		}
		return
	}
	w := NewWorld()
	for depth := range 400 { // at some of them, the stack grows inside the call
		w.SpawnMover(Mover{})
		despawned := make(chan int)
		go func() { despawned <- despawnAtDepth(w, depth) }()
		if n := <-despawned; n != 1 {
			t.Fatalf("despawned %d", n)
		}
	}
}

//go:noinline
func despawnAtDepth(w *World, depth int) int {
	if depth > 0 {
		return despawnAtDepth(w, depth-1)
	}
	return w.DespawnBatch(w.Movers())
}
