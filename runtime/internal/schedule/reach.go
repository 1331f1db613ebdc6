package schedule

import (
	"cmp"
	"slices"
	"unsafe"

	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/runtime/detmath"
	"github.com/ecsgen/ecsgen/runtime/internal/near"
	"github.com/ecsgen/ecsgen/runtime/internal/store"
)

// A Plan says what a kernel reaches beyond its query's addresses.
type Plan struct {
	Needs []desc.Need
	// Uses holds the places, among those addresses, of the columns whose values the kernel needs.
	Uses       []int
	Sites      []Site
	Reductions []Reduction
}

// A Reduction joins a term of each row into the value of a site.
type Reduction struct {
	Site int
	// Identity is the term, of Size bytes, of a row that adds nothing.
	Identity uint64
	Size     int
	Fold     func(result, terms unsafe.Pointer, n int)
}

// A reach runs a kernel that has a Plan. It cuts the rows into pieces that depend on the state alone.
// Any thread runs a piece on a bench, and end makes their effects in row order.
type reach struct {
	*task
	actions []action
	// sizes has that of one row for each of the query's addresses, or 0.
	addresses []desc.Address
	sizes     []int
	// shared has the needs that are the same for all rows. They may point into counts, tables and keys.
	shared []unsafe.Pointer
	counts []uint32
	tables [][]unsafe.Pointer
	keys   [2]uint32
	// fragments has that of each need which looks one up.
	fragments []*store.Fragment

	// rows is nil unless the kernel has neighbours. Its pieces are then runs of these.
	rows   []near.Row
	pieces []piece
	// idle has a bench for each thread.
	idle    chan *bench
	benches []*bench
	sorted  []placed
}

// A piece is some rows, and once they have run, their effects.
type piece struct {
	span     store.Span
	lo, hi   int
	queue    *Queue
	from, to int
}

// A placed is an effect with its place in row order.
type placed struct {
	order uint64
	queue *Queue
	*effect
}

func newReach(t *task) *reach {
	needs := len(t.Plan.Needs)
	r := &reach{task: t, shared: make([]unsafe.Pointer, needs), counts: make([]uint32, needs), tables: make([][]unsafe.Pointer, needs)}
	r.fragments = make([]*store.Fragment, needs)
	for i, need := range t.Plan.Needs {
		if need.Kind == desc.NeedTables || need.Kind == desc.NeedFound {
			r.fragments[i] = t.w.Fragment(need.Name)
		}
	}
	for _, site := range t.Plan.Sites {
		r.actions = append(r.actions, site.bind(t.w))
	}
	r.addresses = t.w.Layout().Schema().Addresses(t.desc.Query, t.desc)
	for _, a := range r.addresses {
		r.sizes = append(r.sizes, a.RowSize())
	}
	return r
}

// begin follows that of the searches, and precedes the stamps of the kernel's writes.
func (r *reach) begin() {
	r.pieces = r.pieces[:0]
	if len(r.near) > 0 {
		r.rows = r.near[0].Rows()
		for lo := 0; lo < len(r.rows); lo += partRows {
			r.pieces = append(r.pieces, piece{lo: lo, hi: min(lo+partRows, len(r.rows))})
		}
	} else {
		for _, span := range r.spans() {
			for lo := span.Lo; lo < span.Hi; lo += partRows {
				r.pieces = append(r.pieces, piece{span: span, lo: lo, hi: min(lo+partRows, span.Hi)})
			}
		}
	}
	if len(r.pieces) == 0 {
		return
	}
	for i, need := range r.Plan.Needs {
		r.shared[i] = r.share(i, need)
	}
	if r.idle == nil {
		r.idle = make(chan *bench, max(r.w.Config().Workers, 1))
		for range cap(r.idle) {
			r.benches = append(r.benches, newBench(r))
			r.idle <- r.benches[len(r.benches)-1]
		}
	}
}

// share returns the i-th need, or nil if each bench has its own.
func (r *reach) share(i int, need desc.Need) unsafe.Pointer {
	orCount := func(values unsafe.Pointer, n int) unsafe.Pointer {
		if r.counts[i] = uint32(n); need.Kind == desc.NeedLength || need.Kind == desc.NeedSlotCount {
			return unsafe.Pointer(&r.counts[i])
		}
		return values
	}
	switch w := r.w; need.Kind {
	case desc.NeedValues, desc.NeedLength:
		return orCount(w.Elements(need.Name))
	case desc.NeedSlots, desc.NeedSlotCount:
		return orCount(w.Slots())
	case desc.NeedTables:
		r.tables[i] = r.fragments[i].AppendColumns(r.tables[i][:0], need.Column)
		return unsafe.Pointer(&r.tables[i][0])
	case desc.NeedFound:
		r.tables[i] = r.fragments[i].AppendColumns(r.tables[i][:0], need.Column)
		r.tables[i][0] = unsafe.Pointer(&notFound)
		return nil
	case desc.NeedRandom:
		stream := detmath.Stream(w.Seed(), w.Tick(), r.key)
		bits := stream.Uint64()
		r.keys = [2]uint32{uint32(bits), uint32(bits >> 32)}
		return unsafe.Pointer(&r.keys)
	case desc.NeedNeighbourColumn:
		return r.near[need.Near].Column(w.Layout().Schema().Fragment(need.Name), need.Column)
	case desc.NeedNeighbourEntity:
		return r.near[need.Near].Entities()
	case desc.NeedNeighbourAxis:
		return r.near[need.Near].Position(need.Column)
	default:
		return nil
	}
}

func (r *reach) runPiece(i int) {
	b := <-r.idle
	b.run(&r.pieces[i])
	r.idle <- b
}

func (r *reach) end() {
	r.sorted = r.sorted[:0]
	for i := range r.pieces {
		p := &r.pieces[i]
		for k := p.from; k < p.to; k++ {
			e := placed{queue: p.queue, effect: &p.queue.effects[k]}
			if len(r.near) == 0 {
				r.apply(e)
				continue
			}
			row := r.rows[p.lo+int(e.row)]
			e.order = uint64(row.Span)<<32 | uint64(row.Row)
			r.sorted = append(r.sorted, e)
		}
	}
	// The effects of one row lie in one queue, in their order.
	slices.SortFunc(r.sorted, func(a, b placed) int { return cmp.Or(cmp.Compare(a.order, b.order), cmp.Compare(a.value, b.value)) })
	for _, e := range r.sorted {
		r.apply(e)
	}
	r.emptyQueues()
}

// emptyQueues leaves each with room for what all held, since any thread may run all the pieces next time.
func (r *reach) emptyQueues() {
	effects, values := 0, 0
	for _, b := range r.benches {
		effects, values = effects+len(b.queue.effects), values+len(b.queue.values)
	}
	for _, b := range r.benches {
		b.queue = Queue{slices.Grow(b.queue.effects[:0], effects), slices.Grow(b.queue.values[:0], values)}
	}
}

func (r *reach) apply(e placed) {
	r.actions[e.site](e.entity, e.index, unsafe.Pointer(&e.queue.values[e.value]))
}
