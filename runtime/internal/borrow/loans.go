// Package borrow makes a misuse of a view of a world's memory fault at once, in
// builds with the tag ecsdebug. Its callers test [Checked], so other builds link none of it.
//
// A view is then not the world's own address, but a second mapping of the same pages:
//
//	the store's column ──┐
//	                     ├── the same bytes
//	the view (a loan) ───┘
//
// The loan of an ecs.ReadOnly cannot be written. When a loan's term ends its addresses
// lose all access and are never used again, while the store goes on with its own.
package borrow

import (
	"runtime"
	"runtime/debug"
	"sync"
	"unsafe"
)

// A Term says what ends a loan.
type Term uint8

// The terms, which are the rows of the table of views in docs/api.md.
const (
	UntilLoopEnds Term = iota
	UntilChange
	UntilSpawn
	UntilStep
	UntilRestore
	terms
)

// Loans are the views that one world has handed out. Its workers may lend at the same time.
type Loans struct {
	mu   sync.Mutex
	open [terms]openLoans
}

type openLoans struct {
	// known saves mapping the same thing twice in a term.
	known map[key]unsafe.Pointer
	pages []pages
}

// A key is the memory of an alias, or else the source of a copy. The source is not
// a pointer because it leads to the world, which its loans must not keep alive.
type key struct {
	memory   unsafe.Pointer
	source   uintptr
	size     int
	writable bool
}

// New returns the loans of a world. They end some time after the world is collected.
func New[World any](w *World) *Loans {
	l := new(Loans)
	runtime.AddCleanup(w, abandon, l)
	return l
}

// abandoned holds the loans of the latest worlds that were collected. A program may
// still read the events of a world that it has otherwise finished with.
var abandoned struct {
	sync.Mutex
	ring [256]*Loans
	next int
}

func abandon(l *Loans) {
	abandoned.Lock()
	defer abandoned.Unlock()
	if oldest := abandoned.ring[abandoned.next]; oldest != nil {
		oldest.EndAll()
	}
	abandoned.ring[abandoned.next] = l
	abandoned.next = (abandoned.next + 1) % len(abandoned.ring)
}

// Alias lends size bytes at p, which are part of what [Allocate] or Alias returned.
func (l *Loans) Alias(term Term, p unsafe.Pointer, size int, writable bool) unsafe.Pointer {
	if size == 0 {
		return p
	}
	return l.lend(term, key{memory: p, size: size, writable: writable}, func() (pages, unsafe.Pointer) {
		offset := int(uintptr(p) % uintptr(pageSize))
		loan := reserve(term, writable, offset+size)
		loan.alias(unsafe.Add(p, -offset))
		return loan, unsafe.Add(loan.start, offset)
	})
}

// Copy lends a copy of size bytes at p, which may be any memory. Within a term,
// calls with the same source get the first one's copy. The copy keeps nothing alive.
func (l *Loans) Copy(term Term, source, p unsafe.Pointer, size int, writable bool) unsafe.Pointer {
	return l.lend(term, key{source: uintptr(source), size: size, writable: writable}, func() (pages, unsafe.Pointer) {
		loan := reserve(term, writable, size)
		loan.protect(readWrite)
		copy(unsafe.Slice((*byte)(loan.start), size), unsafe.Slice((*byte)(p), size))
		return loan, loan.start
	})
}

func (l *Loans) lend(term Term, k key, create func() (pages, unsafe.Pointer)) unsafe.Pointer {
	PanicOnFault()
	l.mu.Lock()
	defer l.mu.Unlock()
	open := &l.open[term]
	if p := open.known[k]; p != nil {
		return p
	}
	loan, p := create()
	if !k.writable {
		loan.protect(readOnly)
	}
	if open.known == nil {
		open.known = map[key]unsafe.Pointer{}
	}
	open.known[k], open.pages = p, append(open.pages, loan)
	return p
}

// End ends the loans of a term.
func (l *Loans) End(term Term) {
	l.mu.Lock()
	defer l.mu.Unlock()
	open := &l.open[term]
	if len(open.pages) == 0 {
		return
	}
	PanicOnFault()
	revokeAll(open.pages)
	open.pages = open.pages[:0]
	clear(open.known)
}

// EndAll ends the loans of every term.
func (l *Loans) EndAll() {
	for term := range terms {
		l.End(term)
	}
}

// PanicOnFault makes a fault on this goroutine a panic, which [Explain] can take, and not a crash.
func PanicOnFault() { debug.SetPanicOnFault(true) }
