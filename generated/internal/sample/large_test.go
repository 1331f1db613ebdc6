package sample

import "testing"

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
