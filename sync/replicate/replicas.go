package replicate

import "math/bits"

// A replicaTable finds replicas by ID. Unlike a map it never allocates while they come and go at a steady number.
type replicaTable struct {
	// buckets has a power of two of lists, which are linked by replica.next.
	buckets []*replica
	len     int
}

func (t *replicaTable) bucket(id NetworkID) **replica {
	return &t.buckets[uint64(id)*0x9e3779b97f4a7c15>>bits.LeadingZeros64(uint64(len(t.buckets)-1))]
}

// find returns nil if there is none.
func (t *replicaTable) find(id NetworkID) *replica {
	if t.len == 0 {
		return nil
	}
	r := *t.bucket(id)
	for r != nil && r.id != id {
		r = r.next
	}
	return r
}

func (t *replicaTable) add(r *replica) {
	if t.len == len(t.buckets) {
		old := *t
		*t = replicaTable{buckets: make([]*replica, max(2*t.len, 64))}
		for each := range old.all {
			t.add(each)
		}
	}
	first := t.bucket(r.id)
	r.next, *first, t.len = *first, r, t.len+1
}

func (t *replicaTable) remove(r *replica) {
	link := t.bucket(r.id)
	for *link != r {
		link = &(*link).next
	}
	*link, t.len = r.next, t.len-1
}

func (t *replicaTable) all(yield func(*replica) bool) {
	for _, r := range t.buckets {
		for r != nil {
			next := r.next
			if !yield(r) {
				return
			}
			r = next
		}
	}
}
