package schedule

import (
	"slices"
	"unsafe"

	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/runtime/internal/memory"
	"github.com/ecsgen/ecsgen/runtime/internal/near"
	"github.com/ecsgen/ecsgen/runtime/internal/store"
)

// A bench is the memory on which one thread runs pieces of a reach. The kernel sees each as rows from 0.
type bench struct {
	*reach
	// columns is what the kernel is given: the query's addresses, and then the needs.
	columns []unsafe.Pointer
	queue   Queue
	terms   []unsafe.Pointer
	// batches follows the system's searches.
	batches []near.Batch
	// places and found have the results of the rows' look-ups by the key located.
	places  [partRows]store.Place
	found   [partRows]byte
	located lookUpKey
	// identities is nil unless the kernel draws random numbers.
	identities []store.Entity
}

func newBench(r *reach) *bench {
	b := &bench{reach: r, columns: make([]unsafe.Pointer, len(r.sizes)+len(r.shared)), batches: make([]near.Batch, len(r.near))}
	for _, reduction := range r.Plan.Reductions {
		b.terms = append(b.terms, memory.Allocate(partRows*reduction.Size))
	}
	if len(r.near) > 0 { // its rows are gathered
		for _, i := range slices.Concat(r.Plan.Uses, r.Assigns) {
			if b.columns[i] == nil {
				b.columns[i] = memory.Allocate(partRows * r.sizes[i])
			}
		}
	}
	for i, need := range r.Plan.Needs {
		b.columns[len(r.sizes)+i] = b.own(need)
	}
	return b
}

// own returns a need that each bench has for itself, or nil.
func (b *bench) own(need desc.Need) unsafe.Pointer {
	switch need.Kind {
	case desc.NeedQueue:
		return unsafe.Pointer(&b.queue)
	case desc.NeedIdentity:
		b.identities = make([]store.Entity, partRows)
		return nil
	case desc.NeedAgain:
		return memory.Allocate(partRows)
	case desc.NeedFound:
		return memory.Allocate(partRows * b.foundSize(need))
	case desc.NeedTerms:
		return b.terms[need.Column]
	case desc.NeedReach:
		return unsafe.Pointer(&b.batches[need.Near].Reach)
	case desc.NeedIndex:
		return unsafe.Pointer(&b.batches[need.Near].Self)
	case desc.NeedFirsts:
		return unsafe.Pointer(&b.batches[need.Near].Firsts)
	default:
		return nil
	}
}

func addressAt(span store.Span, i int) unsafe.Pointer {
	return *(*unsafe.Pointer)(unsafe.Add(span.Columns, uintptr(i)*unsafe.Sizeof(span.Columns)))
}

func (b *bench) run(p *piece) {
	n := p.hi - p.lo
	if len(b.near) > 0 {
		b.gather(p)
	} else {
		b.aim(p)
	}
	b.located = lookUpKey{}
	for i, need := range b.Plan.Needs {
		switch column := &b.columns[len(b.sizes)+i]; {
		case need.Kind == desc.NeedRanges:
			*column = unsafe.Pointer(&b.batches[need.Near].Ranges[0])
		case need.Kind == desc.NeedFound:
			b.lookUp(i, need, n)
		case need.Kind == desc.NeedIdentity:
			*column = b.identify(p)
		case b.shared[i] != nil:
			*column = b.shared[i]
		}
	}
	p.queue, p.from = &b.queue, len(b.queue.effects)
	dt := b.w.Dt()
	b.Kernel(unsafe.Pointer(&b.columns[0]), 0, n, float32(dt), dt)
	for i, reduction := range b.Plan.Reductions {
		reduction.Fold(b.queue.Add(reduction.Site, 0, store.Entity{}, 0, uintptr(reduction.Size)), b.terms[i], n)
	}
	p.to = len(b.queue.effects)
	if len(b.near) > 0 {
		for _, i := range b.Assigns {
			b.move(b.rows[p.lo:p.hi], i, true)
		}
	}
}

// aim points the columns at a piece of one table.
func (b *bench) aim(p *piece) {
	for i, size := range b.sizes {
		b.columns[i] = unsafe.Add(addressAt(p.span, i), p.lo*size)
	}
	if !p.span.Filtered() {
		return
	}
	for i := range b.Plan.Reductions { // for the rows that do not run
		reduction := &b.Plan.Reductions[i]
		terms := unsafe.Slice((*byte)(b.terms[i]), (p.hi-p.lo)*reduction.Size)
		for n := copy(terms, unsafe.Slice((*byte)(unsafe.Pointer(&reduction.Identity)), reduction.Size)); n < len(terms); n *= 2 {
			copy(terms[n:], terms[:n])
		}
	}
}

// gather copies a piece's rows, which lie anywhere, and lists their candidates.
func (b *bench) gather(p *piece) {
	for i, size := range b.sizes {
		if size == 0 {
			b.columns[i] = addressAt(b.spans()[0], i)
		}
	}
	for _, i := range b.Plan.Uses {
		if size, sorted := b.sizes[i], b.near[0].Sorted(b.addresses[i], p.lo, p.hi); sorted != nil {
			copy(unsafe.Slice((*byte)(b.columns[i]), (p.hi-p.lo)*size), unsafe.Slice((*byte)(sorted), (p.hi-p.lo)*size))
		} else {
			b.move(b.rows[p.lo:p.hi], i, false)
		}
	}
	for i, search := range b.near {
		search.Fill(&b.batches[i], p.lo, p.hi)
	}
}

// move copies a column of rows from their tables to the bench, or back.
func (b *bench) move(rows []near.Row, i int, back bool) {
	switch spans, size := b.spans(), b.sizes[i]; size {
	case 1:
		moveAs[uint8](b.columns[i], spans, rows, i, back)
	case 4:
		moveAs[[4]byte](b.columns[i], spans, rows, i, back)
	case 8:
		moveAs[[8]byte](b.columns[i], spans, rows, i, back)
	default:
		for k, r := range rows {
			from := unsafe.Slice((*byte)(unsafe.Add(addressAt(spans[r.Span], i), int(r.Row)*size)), size)
			to := unsafe.Slice((*byte)(unsafe.Add(b.columns[i], k*size)), size)
			if back {
				from, to = to, from
			}
			copy(to, from)
		}
	}
}

// moveAs is not inlined, so that its loops keep their registers.
//
//go:noinline
func moveAs[T uint8 | [4]byte | [8]byte](column unsafe.Pointer, spans []store.Span, rows []near.Row, i int, back bool) {
	values, size := unsafe.Slice((*T)(column), len(rows))[:len(rows)], unsafe.Sizeof(*(*T)(column))
	switch base := addressAt(spans[0], i); {
	case len(spans) == 1 && back:
		for k, r := range rows {
			*(*T)(unsafe.Add(base, uintptr(r.Row)*size)) = values[k]
		}
	case len(spans) == 1:
		for k, r := range rows {
			values[k] = *(*T)(unsafe.Add(base, uintptr(r.Row)*size))
		}
	case back:
		for k, r := range rows {
			*(*T)(unsafe.Add(addressAt(spans[r.Span], i), uintptr(r.Row)*size)) = values[k]
		}
	default:
		for k, r := range rows {
			values[k] = *(*T)(unsafe.Add(addressAt(spans[r.Span], i), uintptr(r.Row)*size))
		}
	}
}
