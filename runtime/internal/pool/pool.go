// Package pool shares the parts of a job among worker goroutines. It knows nothing of
// what the parts do, and allocates nothing once its workers have started.
package pool

import (
	"fmt"
	"runtime"
	"runtime/debug"
	"sync/atomic"

	"github.com/ecsgen/ecsgen/runtime/internal/borrow"
)

// A Job has parts that may run at once.
type Job interface{ RunPart(i int) }

// Func makes a Job of a function.
type Func func(i int)

// RunPart calls f.
func (f Func) RunPart(i int) { f(i) }

// A Pool is some threads, of which the caller of Run is one. The nil Pool has only that one.
// Its workers start with the first job, and stop when the Pool is collected.
type Pool struct {
	// The workers hold only the crew, and that holds a job only while it runs.
	crew *crew
}

type crew struct {
	lanes []lane
	wake  []chan struct{}
	// job is nil between runs.
	job  Job
	name string
	// epoch counts runs, and done the parts finished in this one.
	epoch, done atomic.Int64
	alert       atomic.Bool
	failure     atomic.Pointer[string]
}

// A lane is one thread's share of the parts, so that it meets the same rows every
// tick while they are still in its cache. It fills a cache line.
type lane struct {
	// claim is the end of the share in its upper half, and the next part in its lower.
	claim atomic.Uint64
	_     [56]byte
}

// A worker looks so many times for the next job before it sleeps: waking a thread costs more
// than most systems take. That is about 0.2 ms, or 2 ms while more jobs are expected.
const (
	spins      = 2000
	alertSpins = 10 * spins
)

// New returns a pool of so many threads, which for one is nil.
func New(threads int) *Pool {
	if threads <= 1 {
		return nil
	}
	return &Pool{&crew{lanes: make([]lane, threads)}}
}

// ExpectJobs says whether more jobs are likely to come soon, so that idle workers stay awake for longer.
func (p *Pool) ExpectJobs(soon bool) {
	if p != nil {
		p.crew.alert.Store(soon)
	}
}

// Run runs parts 0 to n-1 of a job, and returns when all are done. A part may call Run: the
// other threads are busy then, so the inner job runs on its own. No other calls may overlap.
//
// If a shared part panics, the others still run, and Run then panics with the cause,
// the name of the job and the part's stack.
func (p *Pool) Run(job Job, n int, name string) {
	if p == nil || n <= 1 || p.crew.job != nil {
		for i := range n {
			job.RunPart(i)
		}
		return
	}
	if p.crew.wake == nil {
		p.crew.start()
		runtime.AddCleanup(p, (*crew).stop, p.crew)
	}
	p.crew.run(job, n, name)
	runtime.KeepAlive(p)
}

func (c *crew) start() {
	for lane := 1; lane < len(c.lanes); lane++ {
		wake := make(chan struct{}, 1)
		c.wake = append(c.wake, wake)
		go c.serve(lane, wake)
	}
}

func (c *crew) stop() {
	for _, wake := range c.wake {
		close(wake)
	}
}

func (c *crew) run(job Job, n int, name string) {
	c.job, c.name = job, name
	c.done.Store(0)
	for i := range c.lanes {
		lo, hi := i*n/len(c.lanes), (i+1)*n/len(c.lanes)
		c.lanes[i].claim.Store(uint64(hi)<<32 | uint64(lo))
	}
	c.epoch.Add(1)
	for _, wake := range c.wake {
		select {
		case wake <- struct{}{}:
		default:
		}
	}
	c.drain(0)
	for c.done.Load() < int64(n) {
		runtime.Gosched()
	}
	c.job = nil
	if failure := c.failure.Swap(nil); failure != nil {
		panic(*failure)
	}
}

func (c *crew) serve(lane int, wake <-chan struct{}) {
	if borrow.Checked {
		borrow.PanicOnFault()
	}
	for range wake {
		seen := int64(-1)
		for idle := 0; idle < spins || idle < alertSpins && c.alert.Load(); idle++ {
			if epoch := c.epoch.Load(); epoch != seen {
				seen, idle = epoch, 0
				c.drain(lane)
			}
			runtime.Gosched()
		}
	}
}

// drain runs the parts of its own lane, and then helps with the others.
func (c *crew) drain(first int) {
	for i := range c.lanes {
		claim := &c.lanes[(first+i)%len(c.lanes)].claim
		for {
			old := claim.Load()
			if uint32(old) >= uint32(old>>32) {
				break
			}
			if claim.CompareAndSwap(old, old+1) {
				c.runPart(int(uint32(old)))
			}
		}
	}
}

// runPart hands a panic to the goroutine that called Run, where it can be recovered.
func (c *crew) runPart(i int) {
	defer func() {
		if cause := recover(); cause != nil {
			if borrow.Checked {
				cause = borrow.Explain(cause)
			}
			failure := fmt.Sprintf("%v\n\nin %s:\n%s", cause, c.name, debug.Stack())
			c.failure.CompareAndSwap(nil, &failure)
		}
		c.done.Add(1)
	}()
	c.job.RunPart(i)
}
