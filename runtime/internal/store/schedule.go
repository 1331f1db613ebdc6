package store

import (
	"fmt"
	"unsafe"

	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/runtime/detmath"
	"github.com/ecsgen/ecsgen/runtime/internal/borrow"
)

// A Kernel runs rows [lo, hi) of a span's columns.
type Kernel func(columns unsafe.Pointer, lo, hi int, dt float32, dt64 float64)

// A Runner is the code of one system: a Kernel or a Go function.
type Runner struct {
	Name   string
	Kernel Kernel
	Run    func(*System)
	// When is nil for a system without a condition.
	When func() bool
}

// A Schedule runs a world's systems.
type Schedule struct {
	w        *World
	tasks    []task
	observer func(*desc.System)
	inspection
}

type task struct {
	Runner
	system *System
	// chain is set on the first of consecutive kernels.
	chain *chain
}

const (
	// partRows is how many rows one call of a parallel system covers. It is part
	// of the simulation: each part has its own random stream.
	partRows = 1024
	// kernelRows is the least work worth handing to another thread.
	kernelRows = 8192
)

// NewSchedule orders the runners as the world's schema does.
func NewSchedule(w *World, runners []Runner) *Schedule {
	byName := make(map[string]Runner, len(runners))
	for _, r := range runners {
		byName[r.Name] = r
	}
	s := &Schedule{w: w}
	for _, d := range w.layout.schema.Systems {
		r, ok := byName[d.Name]
		if !ok {
			panic(fmt.Sprintf("ecs: the schedule lacks system %s: call the NewSchedule of the package that made the world, and run go generate there", d.Name))
		}
		s.tasks = append(s.tasks, task{Runner: r, system: w.system(d)})
	}
	for i := 0; i < len(s.tasks); i++ {
		if c := chainOf(w, s.tasks[i:]); c != nil {
			s.tasks[i].chain = c
			i += len(c.tasks) - 1
		}
	}
	return s
}

// World returns the world that it runs on.
func (s *Schedule) World() *World { return s.w }

// Observe has f called after each system that runs, or nothing if f is nil. It
// returns the function that f replaces.
func (s *Schedule) Observe(f func(*desc.System)) func(*desc.System) {
	f, s.observer = s.observer, f
	return f
}

// MustBeReady panics unless a step may begin.
func (s *Schedule) MustBeReady() {
	if s.w.MustBeIdle("Step"); s.w.stepping {
		panic("ecs: Step during a step: call it afterwards. If a panic left a step, call Reset first")
	}
}

// Step runs one tick on what the world was fed.
func (s *Schedule) Step() {
	w := s.w
	w.beginStep()
	for i := range w.events {
		w.events[i].beginStep()
	}
	for i := 0; i < len(s.tasks); i++ {
		t := &s.tasks[i]
		if t.chain != nil && w.live >= chainEntities && s.observer == nil && s.profile == nil {
			t.chain.run()
			i += len(t.chain.tasks) - 1
			continue
		}
		if !t.due() {
			continue
		}
		var ran bool
		if s.profile == nil {
			ran = t.run()
		} else {
			ran = s.profile.run(i, t)
		}
		if ran && s.observer != nil {
			s.observer(t.system.desc)
		}
	}
	for i := range w.events {
		w.events[i].endStep()
	}
	if s.profile != nil {
		s.profile.Steps++
	}
	w.EndInputs()
	w.tick++
	w.setStepping(false)
}

func (w *World) beginStep() {
	w.setStepping(true)
	w.spawned = w.spawned[:0]
	if borrow.Checked {
		w.lender.End(borrow.UntilStep)
	}
}

func (t *task) due() bool {
	every := t.system.desc.Every
	return every <= 1 || t.system.w.tick%uint64(every) == 0
}

// run reports whether the system's condition held. If not, it misses its events,
// which would otherwise pile up.
func (t *task) run() bool {
	s, w := t.system, t.system.w
	for i := range s.readers {
		s.readers[i].end = s.readers[i].events.items.len
	}
	runs := t.When == nil || t.When()
	if runs {
		w.Enter()
		t.begin()
		if borrow.Checked {
			t.callChecked()
		} else {
			t.call()
		}
		t.end()
		w.Leave()
	}
	for _, r := range s.readers {
		*r.cursor = r.end
	}
	return runs
}

func (t *task) begin() {
	s := t.system
	for _, q := range s.queries {
		if q.Spans(); len(q.watched) > 0 { // parts may only read the spans, so bring them up to date
			q.watch()
		}
	}
	if s.desc.Query != nil {
		s.spans = s.queries[0].spans
	}
	s.handles = s.handles[:0]
}

func (t *task) end() {
	for _, q := range t.system.queries {
		if len(q.watched) > 0 {
			q.remember()
		}
	}
	for _, r := range t.system.removals {
		r.reset()
	}
}

func (t *task) call() {
	s, w := t.system, t.system.w
	switch {
	case t.Kernel != nil:
		rows := 0
		for _, span := range s.spans {
			rows += span.Hi
		}
		if w.config.Workers > 1 && rows >= 2*kernelRows {
			w.runParts(t, s.split(kernelRows), t.Name)
		} else {
			t.runKernel(s.spans)
		}
	case s.desc.Parallel:
		n := s.split(partRows)
		w.runParts(t, n, t.Name)
		w.debts = w.debts[:0]
		for _, part := range s.parts[:n] {
			part.merge()
		}
	default:
		s.rand = detmath.Stream(w.seed, w.tick, s.key)
		t.Run(s)
	}
}

func (t *task) runKernel(spans []Span) {
	dt := t.system.w.Dt()
	for _, span := range spans {
		t.Kernel(span.Columns, span.Lo, span.Hi, float32(dt), dt)
	}
}

// Dt returns the length of a tick in seconds.
func (w *World) Dt() float64 { return 1 / float64(w.tickRate) }

func (t *task) runPart(i int) {
	part, w := t.system.parts[i], t.system.w
	if t.Kernel != nil {
		t.runKernel(part.spans)
		return
	}
	if parts := t.system.parts; i+2 < len(parts) { // a tick of many parts pushes them out of the cache
		prefetch(unsafe.Pointer(parts[i+2]), int(unsafe.Sizeof(*part)))
		parts[i+1].prefetchOutboxes()
	}
	w.settle(part.span[0])
	part.resetPart()
	part.rand = detmath.Stream(w.seed, w.tick, part.key+uint64(i))
	t.Run(part)
}

// split cuts the spans into parts by row count alone, never by thread count, and returns how many.
func (s *System) split(rows int) int {
	n := 0
	for _, span := range s.spans {
		for lo := 0; lo < span.Hi; lo += rows {
			if n == len(s.parts) {
				s.addParts()
			}
			s.parts[n].span[0] = Span{span.Columns, lo, min(lo+rows, span.Hi), span.view}
			n++
		}
	}
	return n
}

// addParts adds enough for a half more rows, so that slow growth seldom allocates.
func (s *System) addParts() {
	for range len(s.parts)/2 + 1 {
		s.parts = append(s.parts, s.newPart())
	}
}
