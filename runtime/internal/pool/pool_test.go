package pool

import (
	"fmt"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/ecsgen/ecsgen/runtime/alloctest"
)

func TestWorkersRunEachPartOnce(t *testing.T) {
	for _, threads := range []int{1, 2, 5} {
		p := New(threads)
		for n := range 40 {
			runs := make([]int, n)
			p.Run(Func(func(i int) { runs[i]++ }), n, "a test")
			for i, got := range runs {
				if got != 1 {
					t.Fatalf("%d threads ran part %d of %d %d times", threads, i, n, got)
				}
			}
		}
	}
}

// Each part waits for the others, so this ends only if they overlap.
func TestWorkersRunPartsAtTheSameTime(t *testing.T) {
	var arrived sync.WaitGroup
	arrived.Add(3)
	met := make([]bool, 3)
	New(3).Run(Func(func(i int) {
		arrived.Done()
		arrived.Wait()
		met[i] = true
	}), 3, "a test")
	if fmt.Sprint(met) != "[true true true]" {
		t.Errorf("Run returned before its parts: %v", met)
	}
}

func TestAWorkerMayRunAJobOfItsOwn(t *testing.T) {
	var sums [8]int
	p := New(3)
	p.Run(Func(func(i int) { p.Run(Func(func(k int) { sums[i] += k }), 5, "the inner job") }), len(sums), "the outer job")
	if sums != [8]int{10, 10, 10, 10, 10, 10, 10, 10} {
		t.Error(sums)
	}
}

func TestAWorkersPanicReachesTheCallerAndThePoolGoesOn(t *testing.T) {
	p, ran := New(2), make([]bool, 6)
	func() {
		defer func() {
			if got := fmt.Sprint(recover()); !strings.HasPrefix(got, "oops\n\nin the job:") || !strings.Contains(got, "pool_test.go") {
				t.Errorf("recovered %q", got)
			}
		}()
		p.Run(Func(func(int) { panic("oops") }), len(ran), "the job")
	}()
	p.Run(Func(func(i int) { ran[i] = true }), len(ran), "the next job")
	if strings.Contains(fmt.Sprint(ran), "false") {
		t.Error(ran)
	}
}

func TestWorkersAllocateNothing(t *testing.T) {
	p, job := New(2), Func(func(int) {})
	allocations := alloctest.Steady(func() {
		for range 1000 {
			p.Run(job, 4, "a test")
		}
	})
	if allocations != 0 {
		t.Errorf("%d allocations", allocations)
	}
}

func TestWorkersStopWhenThePoolIsCollected(t *testing.T) {
	p := New(2)
	p.Run(Func(func(int) {}), 2, "a test")
	wake := p.crew.wake[0]
	for range 10_000 {
		runtime.GC()
		select {
		case _, open := <-wake:
			if !open {
				return
			}
		default:
			runtime.Gosched()
		}
	}
	t.Error("the worker was never told to stop")
}
