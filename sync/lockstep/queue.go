package lockstep

import "slices"

// A queue is first in, first out, and contiguous. It stops allocating once it is
// twice as large as its contents ever are.
type queue[T any] struct {
	items []T
	head  int
}

func (q *queue[T]) len() int { return len(q.items) - q.head }

// all is valid until the next push.
func (q *queue[T]) all() []T { return q.items[q.head:] }

func (q *queue[T]) push(items ...T) {
	if len(q.items)+len(items) > cap(q.items) {
		q.items, q.head = q.items[:copy(q.items, q.all())], 0
		q.reserve(len(q.items) + len(items))
	}
	q.items = append(q.items, items...)
}

func (q *queue[T]) drop(n int) { q.head += n }

// reserve makes room for n items at a time.
func (q *queue[T]) reserve(n int) { q.items = slices.Grow(q.items, max(2*n-len(q.items), 0)) }
