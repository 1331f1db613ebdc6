package alloctest

import (
	"runtime/debug"
	"sync"
	"testing"
)

var (
	kept []byte
	tiny *byte
)

func TestOneAllocationInAThousandTicksIsCounted(t *testing.T) {
	for name, allocate := range map[string]func(){
		"small": func() { kept = make([]byte, 64) },
		"large": func() { kept = make([]byte, 1<<20) },
		"tiny":  func() { tiny = new(byte) },
	} {
		if n := Count(allocate); n != 1 {
			t.Errorf("%s: counted %d", name, n)
		}
	}
	ticks := 0
	if n := Steady(func() {
		for range 1000 {
			if ticks++; ticks%1000 == 500 {
				kept = make([]byte, 64)
			}
		}
	}); n != 1 {
		t.Errorf("counted %d after the warm-up", n)
	}
}

func TestOtherGoroutinesCount(t *testing.T) {
	var start, done sync.WaitGroup
	start.Add(1)
	done.Go(func() {
		start.Wait()
		kept = make([]byte, 64)
	})
	if n := Count(func() { start.Done(); done.Wait() }); n == 0 {
		t.Error("counted none")
	}
}

func TestTheRuntimesOwnWorkIsLeftOut(t *testing.T) {
	for range 20 {
		kept = make([]byte, 8<<20) // work for the scavenger
		debug.FreeOSMemory()
		if n := Steady(func() { clear(kept) }); n != 0 {
			t.Fatalf("counted %d", n)
		}
	}
}
