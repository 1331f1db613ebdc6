package workload

import (
	"github.com/ecsgen/ecsgen/benchmarks/internal/bench"
	"github.com/ecsgen/ecsgen/benchmarks/internal/trial"
)

// A store is the plain way to keep things that come and go: a map from an ID to a struct.
type store[T any] map[uint32]T

func (s store[T]) insert(n int) {
	var value T
	for key := range uint32(n) {
		s[key] = value
	}
}

func (s store[T]) delete(n int) {
	for key := range uint32(n) {
		delete(s, key)
	}
}

func (s store[T]) holds(n int) func(int) error {
	return func(int) error { return expect("entries", len(s), n) }
}

func createInMap[T any](n int) trial.Side {
	s := make(store[T], n)
	return trial.Side{Before: func() { clear(s) }, Run: func() { s.insert(n) }, Check: s.holds(n)}
}

func growMap(n int) trial.Side {
	var s store[bench.Mover]
	return trial.Side{
		Before: func() { s = store[bench.Mover]{} },
		Run:    func() { s.insert(n) },
		Check:  func(int) error { return expect("entries", len(s), n) },
	}
}

func deleteFromMap[T any](n int) trial.Side {
	s := make(store[T], n)
	return trial.Side{Before: func() { s.insert(n) }, Run: func() { s.delete(n) }, Check: s.holds(0)}
}

// churnMap deletes every entry and inserts it again.
func churnMap(n int) trial.Side {
	s := store[bench.Position]{}
	s.insert(n)
	return trial.Side{Run: func() { s.delete(n); s.insert(n) }, Check: s.holds(n)}
}

func newMap(int) trial.Side {
	var s store[bench.Mover]
	return trial.Side{
		Run:   func() { s = make(store[bench.Mover], 1024) },
		Check: func(int) error { return expect("a map was made", s != nil, true) },
	}
}
