package grid

// An Item is an entry of a Heap.
type Item struct {
	Key int64
	// Tie orders equal keys.
	Tie, ID int32
}

func (a Item) before(b Item) bool { return a.Key < b.Key || a.Key == b.Key && a.Tie < b.Tie }

// A Heap yields its least item first. container/heap would allocate for each one.
type Heap []Item

// Clear empties it, and leaves room for most searches.
func (h *Heap) Clear() {
	if *h == nil {
		*h = make(Heap, 0, 1<<13)
	}
	*h = (*h)[:0]
}

// Push adds an item.
func (h *Heap) Push(item Item) {
	*h = append(*h, item)
	h.raise(len(*h)-1, item)
}

func (h Heap) raise(i int, item Item) {
	for ; i > 0 && item.before(h[(i-1)/2]); i = (i - 1) / 2 {
		h[i] = h[(i-1)/2]
	}
	h[i] = item
}

// Pop removes the least item, of which there must be one.
func (h *Heap) Pop() Item {
	items, n := *h, len(*h)-1
	least, hole := items[0], 0
	for child := 1; child < n; child = 2*hole + 1 {
		if child+1 < n && items[child+1].before(items[child]) {
			child++
		}
		items[hole], hole = items[child], child
	}
	items.raise(hole, items[n])
	*h = items[:n]
	return least
}
