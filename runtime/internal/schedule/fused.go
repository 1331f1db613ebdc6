package schedule

import (
	"slices"

	"github.com/ecsgen/ecsgen/runtime/internal/pool"
	"github.com/ecsgen/ecsgen/runtime/internal/store"
)

// fused runs a desc.StageFused. All its kernels pass over one block of rows before the next
// block, so that a row is fetched from memory once. A kernel writes only its own row, so
// the result is that of running them in turn.
//
// If the stage ends in a parallel Go system, each of its parts first runs the kernels on its own
// rows, in the large tables that nothing looks at before. It then finds those rows in the
// cache, and one thread computes while another waits for memory.
type fused struct {
	w       *store.World
	label   string
	kernels []*task
	// others are the Go systems, if any. The last is the parallel one.
	others []other

	// The rest is made anew in each step. waiting holds, for each kernel, the spans that have no pass yet.
	waiting [][]store.Span
	passes  []pass
	// now is the kernels' work before the Go systems, and later has their passes over each table that waits for the last.
	now   []batch
	later [][]pass
}

// An other is a Go system of a fused stage, with the ways in which it can reach a row that is not its part's.
type other struct {
	*task
	queries []*store.Query
	lookups []*store.Fragment
}

// A pass is one kernel on one span.
type pass struct {
	kernel Kernel
	span   store.Span
}

// A batch is rows [lo, hi) of one table, and the passes over that table.
type batch struct {
	passes []pass
	lo, hi int
}

const (
	// fusedEntities is the fewest entities whose columns may not stay in the cache from one kernel to the next.
	fusedEntities = 2 * kernelRows
	blockRows     = 256
)

func newFused(w *store.World, tasks []*task) *fused {
	f := &fused{w: w, label: labelOf(tasks)}
	for _, t := range tasks {
		if t.Kernel != nil {
			f.kernels = append(f.kernels, t)
			continue
		}
		o := other{task: t, queries: t.access.Queries}
		if t.parallel() {
			o.queries = o.queries[1:]
		}
		for _, name := range slices.Concat(t.desc.LookupRead, t.desc.LookupWrite) {
			o.lookups = append(o.lookups, w.Fragment(name))
		}
		f.others = append(f.others, o)
	}
	f.waiting = make([][]store.Span, len(f.kernels))
	return f
}

// worthwhile is false if a kernel has a plan that its declaration does not show, as for random numbers.
func (f *fused) worthwhile() bool {
	return f.w.Len() >= fusedEntities && !slices.ContainsFunc(f.kernels, func(t *task) bool { return t.reach != nil })
}

func (f *fused) run() {
	for i, t := range f.kernels {
		f.waiting[i] = nil
		if t.runs {
			t.begin()
			f.waiting[i] = t.spans()
		}
	}
	f.divide()
	f.w.Pool().Run((*kernelsNow)(f), len(f.now), f.label)
	for _, o := range f.others {
		var job pool.Job = o.task
		if o.parallel() {
			job = (*kernelsLater)(f)
		}
		o.run(job)
	}
	for _, t := range f.kernels {
		if t.runs {
			t.end()
		}
	}
}

// divide sorts the kernels' work into now and later, a table at a time.
func (f *fused) divide() {
	f.passes, f.now, f.later = f.passes[:0], f.now[:0], f.later[:0]
	for passes := f.nextTable(); len(passes) > 0; passes = f.nextTable() {
		span := passes[0].span // a kernel that watches nothing has the whole table
		if f.canWait(span) {
			f.later = append(f.later, passes)
			continue
		}
		for lo := span.Lo; lo < span.Hi; lo += kernelRows {
			f.now = append(f.now, batch{passes, lo, min(lo+kernelRows, span.Hi)})
		}
	}
}

// nextTable returns the passes over the first table that has spans waiting. All queries list tables in one order.
func (f *fused) nextTable() []pass {
	var next *store.Span
	for _, spans := range f.waiting {
		if len(spans) > 0 && (next == nil || store.CompareTables(spans[0], *next) < 0) {
			next = &spans[0]
		}
	}
	first := len(f.passes)
	for i, spans := range f.waiting {
		if len(spans) > 0 && store.SameTable(spans[0], *next) {
			f.passes, f.waiting[i] = append(f.passes, pass{f.kernels[i].Kernel, spans[0]}), spans[1:]
		}
	}
	return f.passes[first:]
}

func (f *fused) last() *task { return f.others[len(f.others)-1].task }

// canWait reports whether the passes over a table can be left to the parts of the last system.
func (f *fused) canWait(span store.Span) bool {
	if len(f.others) == 0 || span.Hi-span.Lo < kernelRows || !f.last().runs || !store.TableMatches(span, f.last().access.Queries[0]) {
		return false
	}
	return !slices.ContainsFunc(f.others, func(o other) bool { return o.runs && o.reaches(span) })
}

func (o *other) reaches(span store.Span) bool {
	return slices.ContainsFunc(o.queries, func(q *store.Query) bool { return store.TableMatches(span, q) }) ||
		slices.ContainsFunc(o.lookups, func(f *store.Fragment) bool { return store.TableHas(span, f) })
}

// kernelsNow is the job whose parts are the batches.
type kernelsNow fused

func (f *kernelsNow) RunPart(i int) { f.now[i].run(f.w.Dt()) }

// kernelsLater is the job of the last system, with the passes that have waited for each part.
type kernelsLater fused

func (f *kernelsLater) RunPart(i int) {
	last := (*fused)(f).last()
	span := last.calls[i].span[0]
	for _, passes := range f.later {
		if store.SameTable(passes[0].span, span) {
			batch{passes, span.Lo, span.Hi}.run(f.w.Dt())
		}
	}
	last.RunPart(i)
}

func (b batch) run(dt float64) {
	for lo := b.lo; lo < b.hi; lo += blockRows {
		for _, p := range b.passes {
			p.kernel(p.span.Columns, lo, min(lo+blockRows, b.hi), float32(dt), dt)
		}
	}
}
