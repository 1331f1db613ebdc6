package sample

import (
	"math/rand/v2"
	"testing"

	"github.com/ecsgen/ecsgen/runtime/ecs"
)

// A batch or a save of many megabytes is written by other code than a small one.
func TestLargeBatchesAndSavesAreExact(t *testing.T) {
	const n = 600_001
	batch, single := NewWorld(), NewWorld()
	mover := Mover{Position{X: 1.1, Y: -2.2}, Velocity{X: 3.3, Y: 4.4}}
	for _, w := range []*World{batch, single} {
		w.SpawnMover(Mover{}) // so that the batch starts inside a cache line
	}
	last := batch.SpawnMoverBatch(mover, n)[n-1]
	for range n {
		single.SpawnMover(mover)
	}
	if batch.Checksum() != single.Checksum() {
		t.Error("the batch differs from single spawns")
	}
	save := NewWorld()
	save.CopyFrom(single)
	if got, _ := save.Velocity(last); got != mover.Velocity || save.Checksum() != single.Checksum() {
		t.Errorf("the save differs from its source: its last velocity is %v", got)
	}
}

func TestWorkersShareLargeStructuralChangesExactly(t *testing.T) {
	const n = 12_000
	shared, single := NewWorld(ecs.WithWorkers(3)), NewWorld()
	for _, w := range []*World{shared, single} {
		var victims []ecs.Entity
		w.SpawnMover(Mover{})
		for range w.Movers().Chunks() {
			for i := range n {
				victims = append(victims, w.SpawnMover(Mover{Position: Position{X: float64(i)}}))
			}
		}
		w.AddOrders(victims[0], Orders{}) // so that the batch cannot just trade columns
		w.AddOrdersBatch(w.Movers(), someOrders(1, ecs.Entity{}))
		w.RemoveOrders(victims[1]) // and so that a victim is in another table
		for i, e := range victims[2:] {
			w.SetOrders(e, someOrders(i, e))
		}
		rand.New(rand.NewPCG(1, 2)).Shuffle(n, func(i, k int) { victims[i], victims[k] = victims[k], victims[i] })
		for range w.Movers().Chunks() {
			for _, e := range victims[:n*9/10] {
				w.Despawn(e)
			}
		}
	}
	if err := shared.Dynamic().Verify(); err != nil || shared.Len() != 1+n/10 || shared.Checksum() != single.Checksum() {
		t.Error(err, shared.Len(), ecs.Diff(shared.World, single.World))
	}
}
