package store

import (
	"unsafe"

	"github.com/ecsgen/ecsgen/runtime/internal/memory"
)

// A plan copies a row into a table, from another row or from a Go struct. Single
// structural changes spend their time here, so a plan sorts its columns by size
// once, and the loops for the common sizes have no multiplication, branch or call.
type plan struct {
	eight    eights
	four     fours
	rest     []step
	to, from *table
	// pairs is what the steps are made from whenever either table's columns move.
	pairs []pair
}

// A pair is a column of plan.to, and its source: a column of plan.from, or if
// that is nil, an offset in the struct or zeroed.
type pair struct{ to, from int }

// zeroed is the source of a column that starts as zero.
const zeroed = -1

type step struct {
	to, from     unsafe.Pointer
	offset, size int
}

// A twin is two steps of one size that load before either stores, which is faster where
// a load waits for the addresses of earlier stores. An odd step is its own twin.
type twin struct{ a, b step }

// The columns of 8 and of 4 bytes have a method each for a row, so that both inline.
type (
	eights []twin
	fours  []twin
)

func appendStep(twins []twin, s step) []twin {
	if last := len(twins) - 1; last >= 0 && twins[last].a == twins[last].b {
		twins[last].b = s
		return twins
	}
	return append(twins, twin{s, s})
}

func (p *plan) addColumns(to, from, n int) {
	for i := range n {
		p.pairs = append(p.pairs, pair{to + i, from + i})
	}
}

// addFragment fills a fragment's columns from a struct that has its value at
// offset, and its toggle at toggle.
func (p *plan) addFragment(m member, offset, toggle int) {
	for i := range m.columns {
		from := zeroed
		if i < len(m.cells) {
			from = offset + m.cells[i].offset
		} else if i < m.record.Width() {
			from = toggle
		}
		p.pairs = append(p.pairs, pair{m.first + i, from})
	}
}

// attach finishes the plan, which must not move afterwards.
func (p *plan) attach(to, from *table) {
	p.to, p.from, to.plans = to, from, append(to.plans, p)
	if from != nil && from != to {
		from.plans = append(from.plans, p)
	}
	p.refresh()
}

func (p *plan) refresh() {
	p.eight, p.four, p.rest = p.eight[:0], p.four[:0], p.rest[:0]
	for _, c := range p.pairs {
		s := step{to: p.to.columns[c.to].base, offset: c.from, size: p.to.columns[c.to].size}
		if p.from != nil {
			s.from = p.from.columns[c.from].base
		}
		switch {
		case s.size == 8 && c.from != zeroed:
			p.eight = appendStep(p.eight, s)
		case s.size == 4 && c.from != zeroed:
			p.four = appendStep(p.four, s)
		default:
			p.rest = append(p.rest, s)
		}
	}
}

func (twins eights) copyRow(to, from int) {
	for i := range twins {
		t := &twins[i]
		*(*uint64)(unsafe.Add(t.a.to, 8*to)), *(*uint64)(unsafe.Add(t.b.to, 8*to)) = *(*uint64)(unsafe.Add(t.a.from, 8*from)), *(*uint64)(unsafe.Add(t.b.from, 8*from))
	}
}

func (twins eights) write(row int, value unsafe.Pointer) {
	for i := range twins {
		t := &twins[i]
		*(*uint64)(unsafe.Add(t.a.to, 8*row)), *(*uint64)(unsafe.Add(t.b.to, 8*row)) = *(*uint64)(unsafe.Add(value, t.a.offset)), *(*uint64)(unsafe.Add(value, t.b.offset))
	}
}

func (twins fours) copyRow(to, from int) {
	for i := range twins {
		t := &twins[i]
		*(*uint32)(unsafe.Add(t.a.to, 4*to)), *(*uint32)(unsafe.Add(t.b.to, 4*to)) = *(*uint32)(unsafe.Add(t.a.from, 4*from)), *(*uint32)(unsafe.Add(t.b.from, 4*from))
	}
}

func (twins fours) write(row int, value unsafe.Pointer) {
	for i := range twins {
		t := &twins[i]
		*(*uint32)(unsafe.Add(t.a.to, 4*row)), *(*uint32)(unsafe.Add(t.b.to, 4*row)) = *(*uint32)(unsafe.Add(value, t.a.offset)), *(*uint32)(unsafe.Add(value, t.b.offset))
	}
}

//go:noinline
func (p *plan) copyRest(to, from int) {
	for _, s := range p.rest {
		copyOdd(unsafe.Add(s.to, s.size*to), unsafe.Add(s.from, s.size*from), s.size)
	}
}

func (p *plan) writeRest(row int, value unsafe.Pointer) {
	for _, s := range p.rest {
		switch to := unsafe.Add(s.to, s.size*row); {
		case s.offset != zeroed:
			copyOdd(to, unsafe.Add(value, s.offset), s.size)
		case s.size == 1:
			*(*byte)(to) = 0
		default:
			clear(bytesAt(to, s.size))
		}
	}
}

// fill writes n rows from one struct.
func (p *plan) fill(lo, n int, value unsafe.Pointer) {
	width := 0
	for _, c := range p.pairs {
		width += p.to.columns[c.to].size
	}
	for _, c := range p.pairs {
		to := p.to.columns[c.to]
		if c.from == zeroed {
			clear(to.rows(lo, n))
			continue
		}
		copyValue(to.at(lo), unsafe.Add(value, c.from), to.size)
		if n*width >= streamedFill {
			memory.StreamRepeat(to.rows(lo, n), to.size)
		} else {
			memory.Repeat(to.rows(lo, n), to.size)
		}
	}
}

func copyOdd(dst, src unsafe.Pointer, size int) {
	switch size {
	case 1:
		*(*byte)(dst) = *(*byte)(src)
	case 2:
		*(*[2]byte)(dst) = *(*[2]byte)(src)
	default:
		copy(bytesAt(dst, size), bytesAt(src, size))
	}
}
