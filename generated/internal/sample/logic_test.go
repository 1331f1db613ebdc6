package sample

import (
	"strings"
	"testing"

	"github.com/ecsgen/ecsgen/runtime/alloctest"
	"github.com/ecsgen/ecsgen/runtime/ecs"
)

// logic lets each test supply only the systems that it is about.
type logic struct {
	early func(EarlySystem)
	watch func(WatchSystem)
	greet func(GreetSystem)
	work  func(WorkSystem)
	late  func(LateSystem)
}

func call[S any](f func(S), s S) {
	if f != nil {
		f(s)
	}
}

func (l logic) Early(s EarlySystem) { call(l.early, s) }
func (l logic) Watch(s WatchSystem) { call(l.watch, s) }
func (l logic) Greet(s GreetSystem) { call(l.greet, s) }
func (l logic) Work(s WorkSystem)   { call(l.work, s) }
func (l logic) Late(s LateSystem)   { call(l.late, s) }

func steps(s *ecs.Schedule, n int) {
	for range n {
		s.Step()
	}
}

func wantPanic(t *testing.T, want string, f func()) {
	t.Helper()
	defer func() {
		t.Helper()
		if got, _ := recover().(string); !strings.Contains(got, want) {
			t.Errorf("panic %q, want one that says %q", got, want)
		}
	}()
	f()
}

// wantNoAllocations counts over 1,000 ticks, after as many to warm up, so that a slow leak shows.
func wantNoAllocations(t *testing.T, tick func()) {
	t.Helper()
	if n := alloctest.Steady(func() {
		for range 1000 {
			tick()
		}
	}); n != 0 {
		t.Errorf("%v allocations in 1,000 ticks", n)
	}
}
