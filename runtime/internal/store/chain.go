package store

// A chain runs consecutive kernels together, each over one block of rows before the next
// block, so that a row is fetched from memory once. A kernel writes only its own row,
// and no singleton that a condition could read, so the result is that of running them in turn.
type chain struct {
	w     *World
	tasks []task
	// follower may be nil.
	follower *follower
	// waiting holds, for each task, the spans that are not yet in a part.
	waiting [][]Span
	passes  []pass
	parts   []chainPart
}

// A pass is one kernel on one table.
type pass struct {
	kernel Kernel
	span   Span
}

// A chainPart is rows [lo, hi) of a table, and that table's run of passes.
type chainPart struct{ first, end, lo, hi int }

const (
	// chainEntities is the fewest entities whose columns may not stay in the cache from one kernel to the next.
	chainEntities = 2 * kernelRows
	blockRows     = 256
)

// chainOf returns the chain that tasks begin with, or nil. A kernel that watches
// for changes must see all of them before it starts, and so runs alone.
func chainOf(w *World, tasks []task) *chain {
	n := 0
	for n < len(tasks) && tasks[n].Kernel != nil && !tasks[n].system.desc.Query.Watches() {
		n++
	}
	if n == 0 {
		return nil
	}
	c := &chain{w: w, tasks: tasks[:n], follower: followerOf(tasks[:n], tasks[n:]), waiting: make([][]Span, n)}
	if n == 1 && c.follower == nil {
		return nil
	}
	return c
}

func (c *chain) run() {
	for i := range c.tasks {
		c.waiting[i] = nil
		if t := &c.tasks[i]; t.due() && (t.When == nil || t.When()) {
			c.waiting[i] = t.system.queries[0].Spans()
		}
	}
	c.passes, c.parts = c.passes[:0], c.parts[:0]
	for _, t := range c.w.sorted { // the order of every query's spans
		first := len(c.passes)
		for i, spans := range c.waiting {
			if len(spans) > 0 && spans[0].view.table == t {
				c.passes, c.waiting[i] = append(c.passes, pass{c.tasks[i].Kernel, spans[0]}), spans[1:]
			}
		}
		switch {
		case len(c.passes) == first:
		case c.follower.takes(t):
			c.w.debts = append(c.w.debts, debt{t, c.passes[first:]})
		default:
			for lo := 0; lo < t.len; lo += kernelRows {
				c.parts = append(c.parts, chainPart{first, len(c.passes), lo, min(lo+kernelRows, t.len)})
			}
		}
	}
	c.w.runParts(c, len(c.parts), c.tasks[0].Name)
}

func (c *chain) runPart(i int) {
	part := c.parts[i]
	c.w.runPasses(c.passes[part.first:part.end], part.lo, part.hi)
}

func (w *World) runPasses(passes []pass, lo, hi int) {
	for dt := w.Dt(); lo < hi; lo += blockRows {
		for _, p := range passes {
			p.kernel(p.span.Columns, lo, min(lo+blockRows, hi), float32(dt), dt)
		}
	}
}
