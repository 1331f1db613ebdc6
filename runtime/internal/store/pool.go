package store

import (
	"fmt"
	"runtime"
	"runtime/debug"
	"sync/atomic"

	"github.com/ecsgen/ecsgen/runtime/internal/borrow"
)

// A pool is a world's worker goroutines. It refers to the world only during a
// run, so that an unused world is collected and its workers stop.
type pool struct {
	lanes []lane
	wake  []chan struct{}
	job   job
	// name is that of the system that the job is for, to report a panic.
	name string
	// epoch counts runs, and done the parts finished in this one.
	epoch, done atomic.Int64
	stepping    atomic.Bool
	failure     atomic.Pointer[string]
}

// A job has parts that may run at once.
type job interface{ runPart(i int) }

type jobFunc func(i int)

func (f jobFunc) runPart(i int) { f(i) }

// Share calls part with each of 0 to n-1, on the world's workers unless they are busy with the system's rows.
func (s *System) Share(n int, part func(i int)) {
	if !s.desc.Parallel {
		s.w.runParts(jobFunc(part), n, s.desc.Name)
		return
	}
	for i := range n {
		part(i)
	}
}

// A lane is one thread's share of the parts, so that it meets the same rows every
// tick while they are still in its cache. It fills a cache line.
type lane struct {
	// claim is the end of the share in its upper half, and the next part in its lower.
	claim atomic.Uint64
	_     [56]byte
}

// A worker looks so many times for the next job before it sleeps: waking a thread costs more
// than most systems take. That is about 0.2 ms, or 2 ms during a step, when more is likely to come.
const (
	spins     = 2000
	stepSpins = 10 * spins
)

// setStepping also tells the workers, if there are any yet.
func (w *World) setStepping(on bool) {
	if w.stepping = on; w.pool != nil {
		w.pool.stepping.Store(on)
	}
}

func (w *World) runParts(j job, n int, name string) {
	if w.config.Workers <= 1 || n <= 1 {
		for i := range n {
			j.runPart(i)
		}
		return
	}
	if w.pool == nil {
		w.pool = newPool(w.config.Workers)
		runtime.AddCleanup(w, (*pool).stop, w.pool)
	}
	w.pool.run(j, n, name)
}

func newPool(threads int) *pool {
	p := &pool{lanes: make([]lane, threads)}
	for i := 1; i < threads; i++ {
		wake := make(chan struct{}, 1)
		p.wake = append(p.wake, wake)
		go p.serve(i, wake)
	}
	return p
}

func (p *pool) stop() {
	for _, wake := range p.wake {
		close(wake)
	}
}

func (p *pool) run(j job, n int, name string) {
	p.job, p.name = j, name
	p.done.Store(0)
	for i := range p.lanes {
		lo, hi := i*n/len(p.lanes), (i+1)*n/len(p.lanes)
		p.lanes[i].claim.Store(uint64(hi)<<32 | uint64(lo))
	}
	p.epoch.Add(1)
	for _, wake := range p.wake {
		select {
		case wake <- struct{}{}:
		default:
		}
	}
	p.drain(0)
	for p.done.Load() < int64(n) {
		runtime.Gosched()
	}
	p.job = nil
	if failure := p.failure.Swap(nil); failure != nil {
		panic(*failure)
	}
}

func (p *pool) serve(lane int, wake <-chan struct{}) {
	if borrow.Checked {
		borrow.PanicOnFault()
	}
	for range wake {
		seen := int64(-1)
		for idle := 0; idle < spins || idle < stepSpins && p.stepping.Load(); idle++ {
			if epoch := p.epoch.Load(); epoch != seen {
				seen, idle = epoch, 0
				p.drain(lane)
			}
			runtime.Gosched()
		}
	}
}

// drain runs the parts of its own lane, and then helps with the others.
func (p *pool) drain(first int) {
	for i := range p.lanes {
		claim := &p.lanes[(first+i)%len(p.lanes)].claim
		for {
			old := claim.Load()
			if uint32(old) >= uint32(old>>32) {
				break
			}
			if claim.CompareAndSwap(old, old+1) {
				p.runPart(int(uint32(old)))
			}
		}
	}
}

// runPart hands a panic to the goroutine that called Step, where it can be recovered.
func (p *pool) runPart(i int) {
	defer func() {
		if cause := recover(); cause != nil {
			if borrow.Checked {
				cause = borrow.Explain(cause)
			}
			failure := fmt.Sprintf("%v\n\nin system %s:\n%s", cause, p.name, debug.Stack())
			p.failure.CompareAndSwap(nil, &failure)
		}
		p.done.Add(1)
	}()
	p.job.runPart(i)
}
