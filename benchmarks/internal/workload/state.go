package workload

import (
	"bytes"
	"errors"

	"github.com/ecsgen/ecsgen/benchmarks/internal/bench"
	"github.com/ecsgen/ecsgen/benchmarks/internal/trial"
)

const (
	moverBytes = 32
	// entityBytes is a handle and a slot.
	entityBytes = 20
)

func copying(from []byte) trial.Side {
	to := make([]byte, len(from))
	return trial.Side{Run: func() { copy(to, from) }, Check: func(int) error { return expect("equal", bytes.Equal(to, from), true) }}
}

func copyState(n int) trial.Side { return copying(bytes.Repeat([]byte{1}, n*(moverBytes+entityBytes))) }

func copySnapshot(n int) trial.Side { return copying(oneTable(n).AppendSnapshot(nil)) }

func same(a, b *bench.World) error {
	return expect("equal snapshots", bytes.Equal(a.AppendSnapshot(nil), b.AppendSnapshot(nil)), true)
}

// rewrite returns a function that writes all of w again, or nil. A copy or a checksum passes over what was not written.
func rewrite(w *bench.World, written bool) func() {
	if !written {
		return nil
	}
	n := w.Len()
	return func() {
		w.Reset()
		w.SpawnMoverBatchInto(nil, mover, n)
	}
}

func copyFrom(written bool) func(int) trial.Side {
	return func(n int) trial.Side {
		w, saved := oneTable(n), bench.NewWorld()
		return trial.Side{Before: rewrite(w, written), Run: func() { saved.CopyFrom(w) }, Check: func(int) error { return same(w, saved) }}
	}
}

func checksum(written bool) func(int) trial.Side {
	return func(n int) trial.Side {
		w, sum := oneTable(n), uint64(0)
		return trial.Side{
			Before: rewrite(w, written), Run: func() { sum = w.Checksum() },
			Check: func(int) error { return expect("the checksum", sum, w.Clone().Checksum()) },
		}
	}
}

func snapshot(n int) trial.Side {
	w, data := oneTable(n), []byte(nil)
	return trial.Side{Run: func() { data = w.AppendSnapshot(data[:0]) }, Check: func(int) error {
		restored := bench.NewWorld()
		return errors.Join(restored.Restore(data), same(w, restored))
	}}
}

func restore(n int) trial.Side {
	w, data := bench.NewWorld(), oneTable(n).AppendSnapshot(nil)
	var err error
	return trial.Side{Run: func() { err = w.Restore(data) }, Check: func(int) error { return errors.Join(err, same(w, oneTable(n))) }}
}

func holdPlain(n int) trial.Side {
	var movers []bench.Mover
	return trial.Side{Run: func() { movers = make([]bench.Mover, n) }, Check: func(int) error { return expect("movers", len(movers), n) }}
}

func hold(n int) trial.Side {
	var w *bench.World
	return trial.Side{
		Run: func() {
			w = bench.NewWorld()
			w.Reserve(bench.MoverTemplate, n)
			for range n {
				w.SpawnMover(mover)
			}
		},
		Check: func(int) error { return small.holds(w, n) },
	}
}
