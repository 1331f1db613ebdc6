package replicate

// A fifo is a queue whose items keep their numbers, from 0 for the first ever pushed.
type fifo[T any] struct {
	items []T
	head  int
	// first is the number of items[head].
	first uint64
}

func (q *fifo[T]) len() int { return len(q.items) - q.head }

func (q *fifo[T]) end() uint64 { return q.first + uint64(q.len()) }

// from returns the items from a number on, until the next push.
func (q *fifo[T]) from(number uint64) []T { return q.items[q.head+int(number-q.first):] }

func (q *fifo[T]) front() *T { return &q.items[q.head] }

func (q *fifo[T]) push(items ...T) {
	if len(q.items)+len(items) > cap(q.items) {
		kept := q.items[q.head:]
		if need := len(kept) + len(items); 2*need > cap(q.items) {
			q.items = make([]T, 0, max(4*need, 64))
		}
		q.items, q.head = append(q.items[:0], kept...), 0
	}
	q.items = append(q.items, items...)
}

// take drops the first n items and returns them, until the next push.
func (q *fifo[T]) take(n int) []T {
	q.head, q.first = q.head+n, q.first+uint64(n)
	return q.items[q.head-n : q.head]
}
