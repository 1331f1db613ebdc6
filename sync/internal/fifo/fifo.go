// Package fifo has the queue that sessions keep their ticks, commands and events in.
package fifo

// A Queue is contiguous, and its items keep their numbers, from 0 for the first ever pushed.
// It stops allocating once it is twice as large as its contents ever are. The slices and
// pointers that it returns are valid until the next Push.
type Queue[T any] struct {
	items []T
	head  int
	// first is the number of items[head].
	first uint64
}

// Len returns how many items wait.
func (q *Queue[T]) Len() int { return len(q.items) - q.head }

// Cap returns how many items its memory holds.
func (q *Queue[T]) Cap() int { return cap(q.items) }

// First returns the number of the oldest item.
func (q *Queue[T]) First() uint64 { return q.first }

// End returns the number that the next item will have.
func (q *Queue[T]) End() uint64 { return q.first + uint64(q.Len()) }

// All returns the items, oldest first.
func (q *Queue[T]) All() []T { return q.items[q.head:] }

// From returns the items from a number on.
func (q *Queue[T]) From(number uint64) []T { return q.items[q.head+int(number-q.first):] }

// Front returns the oldest item.
func (q *Queue[T]) Front() *T { return &q.items[q.head] }

// Push appends items.
func (q *Queue[T]) Push(items ...T) {
	// It grows at the first peak that needs it, and not at a later one that happens to reach the end of its memory.
	if n := q.Len() + len(items); n+max(n, q.head) > cap(q.items) {
		q.Reserve(n)
	}
	q.items = append(q.items, items...)
}

// Reserve makes room for n items at a time.
func (q *Queue[T]) Reserve(n int) {
	kept := q.All()
	if 2*n > cap(q.items) {
		q.items = make([]T, 0, max(3*n, 64))
	}
	q.items, q.head = append(q.items[:0], kept...), 0
}

// Take drops the first n items and returns them.
func (q *Queue[T]) Take(n int) []T {
	q.head, q.first = q.head+n, q.first+uint64(n)
	return q.items[q.head-n : q.head]
}
