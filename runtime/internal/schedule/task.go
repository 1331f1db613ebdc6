package schedule

import (
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/runtime/internal/borrow"
	"github.com/ecsgen/ecsgen/runtime/internal/near"
	"github.com/ecsgen/ecsgen/runtime/internal/pool"
	"github.com/ecsgen/ecsgen/runtime/internal/store"
)

// A task is one system in a schedule. Its turn is decide, and then either skip, or begin,
// RunPart for each part, and end. Only RunPart is ever called off the stepping goroutine.
type task struct {
	Runner
	desc     *desc.System
	module   *desc.Module
	schedule *Schedule
	w        *store.World
	access   *store.Access
	// near follows desc.Near.
	near []*near.Search
	// stamped are the queries that it has asked System.Written about.
	stamped []stamped
	// reach is nil without a Plan.
	reach *reach
	// key sets its random stream apart from those of other systems.
	key uint64
	// predicted says that a state-sync client runs it too, so that it draws from the frame's keys.
	predicted bool
	// label names it in a panic.
	label string

	// due says that `every` allows this tick, and runs that `when` does too.
	due, runs bool
	streak    uint64
	// whole covers all its rows. calls is what the parts of this turn run with: only that, or some of parts.
	whole [1]*System
	parts []*System
	calls []*System
}

const (
	// partRows is how many rows one call of a parallel system covers. It is part
	// of the simulation: each part has its own random stream.
	partRows = 1024
	// kernelRows is the least work worth handing to another thread.
	kernelRows = 8192
)

func newTask(s *Schedule, d *desc.System, r Runner) *task {
	t := &task{
		Runner: r, desc: d, module: s.w.Layout().Schema().Module(desc.ModuleOf(d.Name)), schedule: s,
		w: s.w, access: s.w.Access(d), key: xxh3.HashString(d.Name), label: "system " + d.Name,
	}
	if r := s.w.Layout().Schema().Replication; r != nil {
		t.predicted = slices.Contains(r.Predict, d.Name)
	}
	t.near = s.grids.Searches(s.w, d)
	t.whole[0] = &System{w: s.w, task: t, used: &t.access.Undeclared}
	if r.Plan != nil {
		t.reach = newReach(t)
	}
	return t
}

// parallel reports whether it is a Go system that is called for each part of its rows.
func (t *task) parallel() bool { return t.desc.Parallel && t.Kernel == nil }

// spans returns the rows of its own query, from begin on.
func (t *task) spans() []store.Span { return t.whole[0].spans }

func (t *task) decide() {
	t.due = t.desc.Every <= 1 || t.w.Tick()%uint64(t.desc.Every) == 0
	t.runs = t.due && (t.When == nil || t.When())
}

// run takes the rest of its turn by itself. job is t, or something that calls t.RunPart.
func (t *task) run(job pool.Job) {
	if !t.runs {
		t.skip()
		return
	}
	t.w.Enter()
	t.begin()
	t.cut()
	if borrow.Checked {
		t.runChecked(job)
	} else {
		t.w.Pool().Run(job, t.count(), t.label)
	}
	t.end()
	t.w.Leave()
}

// runChecked tells the lender which system runs, and explains faults.
func (t *task) runChecked(job pool.Job) {
	borrow.PanicOnFault()
	defer borrow.Rethrow()
	lender := t.w.Lender()
	defer lender.EndSystem()
	before := lender.BeginSystem(t.desc)
	t.w.Pool().Run(job, t.count(), t.label)
	lender.MustHaveKeptResources(before)
}

func (t *task) skip() {
	if t.due {
		t.access.Skip()
	}
}

// begin is called once in each tick that the system runs, whatever its stage, before any of its code.
func (t *task) begin() {
	t.access.Begin()
	t.stamp()
	if t.predicted {
		t.w.KeyNewborn()
	}
	for _, search := range t.near {
		search.Begin()
	}
	if t.desc.Query != nil {
		t.whole[0].spans = t.access.Queries[0].Spans()
	}
	if t.reach != nil {
		t.reach.begin()
	}
	if len(t.Assigns) > 0 {
		for _, span := range t.spans() {
			span.Wrote(t.Assigns)
		}
	}
	s := t.schedule
	if s.module != t.module {
		s.module, s.streak = t.module, s.streak+1
	}
	t.streak = s.streak
}

// cut decides the parts of this turn. Those of a Go system depend on its rows alone, never on the threads.
func (t *task) cut() {
	switch {
	case t.reach != nil: // which has its pieces
	case t.parallel():
		t.cutInto(partRows)
	case t.Kernel != nil && t.w.Pool() != nil && rowsIn(t.spans()) >= 2*kernelRows:
		t.cutInto(kernelRows)
	default:
		t.calls = t.whole[:]
	}
}

// count returns how many parts this turn has.
func (t *task) count() int {
	if t.reach != nil {
		return len(t.reach.pieces)
	}
	return len(t.calls)
}

func rowsIn(spans []store.Span) (rows int) {
	for _, span := range spans {
		rows += span.Hi - span.Lo
	}
	return rows
}

func (t *task) cutInto(rows int) {
	n := 0
	for _, span := range t.spans() {
		for lo := span.Lo; lo < span.Hi; lo += rows {
			if n == len(t.parts) {
				t.addParts()
			}
			part := &t.parts[n].span[0]
			*part = span
			part.Lo, part.Hi = lo, min(lo+rows, span.Hi)
			n++
		}
	}
	t.calls = t.parts[:n]
}

// addParts adds enough for a half more rows, so that slow growth seldom allocates.
func (t *task) addParts() {
	for range len(t.parts)/2 + 1 {
		part := &System{w: t.w, task: t, used: &t.access.Undeclared, effects: t.w.NewEffects(t.desc.Emit)}
		part.spans = part.span[:]
		t.parts = append(t.parts, part)
	}
}

// RunPart calls the system's code for one part of its rows.
func (t *task) RunPart(i int) {
	if t.reach != nil {
		t.reach.runPiece(i)
		return
	}
	s, w := t.calls[i], t.w
	if t.Kernel != nil {
		dt := w.Dt()
		for _, span := range s.spans {
			t.Kernel(span.Columns, span.Lo, span.Hi, float32(dt), dt)
		}
		return
	}
	if i+2 < len(t.calls) { // a tick of many parts pushes them out of the cache
		store.Prefetch(t.calls[i+2])
		t.calls[i+1].effects.Prefetch()
	}
	s.effects.Reset()
	s.handles = s.handles[:0]
	s.beginStreams(i)
	t.Run(s)
}

// end applies what the parts queued, in row order. The world's deferred changes are still to come.
func (t *task) end() {
	if t.parallel() {
		for _, part := range t.calls {
			part.effects.Apply(t.w)
		}
	}
	if t.reach != nil {
		t.reach.end()
	}
	t.access.End()
}
