package sample

import (
	"fmt"
	"testing"

	"github.com/ecsgen/ecsgen/runtime/ecs"
)

// A stage names each mover's sprite for its X, and logs the sidecar's calls.
type stage struct {
	*ecs.Sidecar[float64]
	calls []string
}

func newStage(w *World) *stage {
	s := &stage{}
	s.Sidecar = ecs.NewSidecar(w.World, w.Movers(), func(e ecs.Entity) float64 {
		x, _ := w.PositionX(e)
		s.calls = append(s.calls, fmt.Sprint("+", x))
		return x
	}, func(_ ecs.Entity, x float64) { s.calls = append(s.calls, fmt.Sprint("-", x)) })
	return s
}

func (s *stage) want(t *testing.T, want string) {
	t.Helper()
	s.calls = nil
	if s.Sync(); fmt.Sprint(s.calls) != want {
		t.Errorf("calls %v, want %s", s.calls, want)
	}
}

func at(x float64) Mover { return Mover{Position: Position{X: x}} }

func TestSidecarFollowsItsQuery(t *testing.T) {
	w := NewWorld()
	first := w.SpawnMover(at(1))
	s := newStage(w)
	second := w.SpawnMover(at(2))
	s.want(t, "[+1 +2]")
	s.want(t, "[]")
	w.AddFrozen(second)
	w.Despawn(first)
	third := w.SpawnMover(at(3))
	if s.Get(first) != nil || s.Get(third) != nil {
		t.Error("a dead or new entity has a value")
	}
	s.want(t, "[-2 -1 +3]")
}

func TestSidecarTellsApartEntitiesWithOneHandle(t *testing.T) {
	w, before, after := NewWorld(), NewWorld(), NewWorld()
	s := newStage(w)
	w.SpawnMover(at(1))
	before.CopyFrom(w)
	predicted := w.SpawnMover(at(2))
	after.CopyFrom(w)
	s.want(t, "[+1 +2]")

	w.CopyFrom(before)
	if actual := w.SpawnMover(at(3)); actual != predicted || s.Get(actual) != nil {
		t.Fatalf("%v should reuse %v, but not its sprite", actual, predicted)
	}
	s.want(t, "[-2 +3]")
	w.CopyFrom(after)
	s.want(t, "[-3 +2]")

	stranger := NewWorld()
	stranger.SpawnMover(at(4))
	if err := w.Restore(stranger.AppendSnapshot(nil)); err != nil {
		t.Fatal(err)
	}
	s.want(t, "[-2 -1 +4]")
}

func TestAKeptPointerStaysWithItsEntitysValue(t *testing.T) {
	w := NewWorld()
	values := ecs.NewSidecar(w.World, nil, func(e ecs.Entity) ecs.Entity { return e }, nil)
	movers := w.SpawnMoverBatch(Mover{}, 3)
	values.Sync()
	kept := values.Get(movers[2])
	w.Despawn(movers[0])
	w.SpawnMoverBatch(Mover{}, 100)
	values.Sync()
	if kept != values.Get(movers[2]) || *kept != movers[2] {
		t.Errorf("the pointer to the value of %v leads to that of %v", movers[2], *kept)
	}
}
