package reach

import (
	"iter"
	"sort"
	"time"

	"github.com/ecsgen/ecsgen/gen/vet/testdata/game"
	"github.com/ecsgen/ecsgen/gen/vet/testdata/lib"
)

type Brain interface{ Think() }

type bot struct{}

func (bot) Think() {
	time.Sleep(1) // want "clock"
}

func (bot) Draw() { time.Sleep(1) }

// menu has the method too, but is never a Brain.
type menu struct{}

func (menu) Think() { time.Sleep(1) }

type timer struct{}

func (timer) wait() {
	time.Sleep(1) // want "clock"
}

func (timer) Pause() {
	time.Sleep(1) // want "clock"
}

func (timer) Rest() {
	time.Sleep(1) // want "clock"
}

func pause[T interface{ Pause() }](t T) { t.Pause() }

type box[T any] struct{}

func (box[T]) items() iter.Seq[T] {
	return func(func(T) bool) {
		time.Sleep(1) // want "clock"
	}
}

type slow struct{ sort.IntSlice }

func (slow) Less(int, int) bool {
	return time.Now().IsZero() // want "clock"
}

var started = time.Now()

var handlers = []func(){func() {
	time.Sleep(1) // want "clock"
}}

type logic struct {
	brain Brain
	now   func() time.Time
}

func New(b Brain, now func() time.Time) any { return logic{b, now} }

func Default() any { return New(bot{}, nil) }

func (l logic) Move(s game.MoveSystem) {
	_, _, _ = lib.Stamp(), s.Trusted(), started
	l.brain.Think()
	l.now()
	wait := timer{}.wait
	wait()
	pause(timer{})
	for range (box[int]{}).items() {
		handlers[0]()
	}
	sort.Stable(slow{})
	if r, ok := any(timer{}).(interface{ Rest() }); ok {
		r.Rest()
	}
}
