package outside

import (
	"sync/atomic"

	"github.com/ecsgen/ecsgen/gen/vet/testdata/game"
	"github.com/ecsgen/ecsgen/gen/vet/testdata/lib"
	"github.com/ecsgen/ecsgen/runtime/detmath"
)

var (
	total    int
	table    = []int{1}
	defaults struct{ n int }
	random   detmath.Rand
	hits     atomic.Int32
)

type counter interface{ bump() }

type tally struct{ n int }

func (t *tally) bump() { t.n++ }

func (t *tally) plan(game.MoveSystem) { t.n++ }

type cache game.Paths

func (c *cache) Move(game.MoveSystem) { c.N++ }

type logic struct {
	tally
	seen    map[int]bool
	scratch []int
	counter counter
	next    func() int
}

func New() *logic {
	id := 0
	total = 1
	return &logic{counter: &tally{}, next: func() int {
		id++ // want "captured variable id"
		return id
	}}
}

func (l *logic) Move(s game.MoveSystem) {
	total++                      // want "package variable outside.total"
	lib.Count = l.next()         // want "package variable lib.Count"
	lib.Zero(table)              // want "outside"
	random.Uint64()              // want "outside"
	hits.Add(1)                  // want "outside"
	l.n = 1                      // want "receiver"
	delete(l.seen, 1)            // want "receiver"
	_ = append(l.scratch[:0], 1) // want "receiver"
	l.bump()                     // want "receiver"
	l.counter.bump()             // want "receiver"
	_ = l.bump                   // want "receiver"
	l.plan(s)                    // want "receiver"

	own := defaults
	own.n = table[0] + int(hits.Load())
	paths := s.Paths()
	paths.Open = append(paths.Open[:0], l.n)
	(*cache)(paths).Move(s)
	new(tally).plan(s)
	sum := 0
	func() { sum++ }()
}

type byValue struct {
	n    int
	list []int
}

func (v byValue) Move(game.MoveSystem) {
	v.n++
	v.list[0]++ // want "receiver"
}

func Counting() func(game.MoveSystem) {
	calls := 0
	return func(game.MoveSystem) {
		calls++ // want "captured variable calls"
	}
}
