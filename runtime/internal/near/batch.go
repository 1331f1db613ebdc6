package near

const (
	// BatchRows is the most rows of a Batch.
	BatchRows = 1024
	// Group is how many consecutive rows share their candidates.
	Group = 8
)

// A Batch is what a kernel needs to search for a run of rows. The rows that fill up its last group find nothing.
type Batch struct {
	// Z is 0 in two dimensions. Reach is the squared distance, or -1 if the row finds nothing.
	X, Y, Z, Reach [BatchRows]float32
	// Self is each row's own rank among the neighbours, or None.
	Self [BatchRows]uint32
	// Firsts has the index in Ranges at which each group's candidates begin.
	Firsts [BatchRows / Group]int32
	// Ranges holds ascending pairs of ranks [lo, hi), and two zeros after each group's. Fill may move it.
	Ranges []int32

	// within is each row's distance, or -1.
	within [BatchRows]float32
	merged []int32
}

// Fill prepares b for Rows()[lo:hi]. Once Rows has been called, several goroutines may each fill a Batch at once.
func (s *Search) Fill(b *Batch, lo, hi int) {
	n := hi - lo
	if s.direct && s.perRow.record == nil && s.distance >= 0 && hi <= s.grid.present {
		s.fillDirectly(b, lo, hi)
	} else {
		for i, r := range s.first.rows[lo:hi] {
			b.set(i, s.probe(int(r.Span), int(r.Row)))
		}
	}
	for ; n%Group != 0; n++ {
		b.set(n, probe{within: -1, self: None})
	}
	if b.Ranges == nil { // enough for all but mixed distances, so that a steady tick does not allocate
		b.Ranges, b.merged = make([]int32, 0, 24*BatchRows), make([]int32, 0, 64*Group)
	}
	b.Ranges = b.Ranges[:0]
	for group := range n / Group {
		b.Firsts[group] = int32(len(b.Ranges))
		b.addGroup(&s.grid.index, group*Group)
		b.Ranges = append(b.Ranges, 0, 0)
	}
}

func (b *Batch) set(i int, p probe) {
	b.X[i], b.Y[i], b.Z[i], b.within[i], b.Reach[i], b.Self[i] = p.x, p.y, p.z, p.within, -1, p.self
	if p.within >= 0 {
		b.Reach[i] = p.within * p.within
	}
}

func (s *Search) fillDirectly(b *Batch, lo, hi int) {
	sorted, within := &s.grid.sorted, s.distance
	copy(b.X[:], sorted[0][lo:hi])
	copy(b.Y[:], sorted[1][lo:hi])
	if len(s.at) == 3 {
		copy(b.Z[:], sorted[2][lo:hi])
	} else {
		clear(b.Z[:hi-lo])
	}
	for i := range b.Self[:hi-lo] {
		b.within[i], b.Reach[i], b.Self[i] = within, within*within, uint32(lo+i)
	}
}

// A cluster is some rows that lie close together: the box of their positions, and their greatest distance.
type cluster struct {
	box
	within float32
}

func (b *Batch) clusterOf(i int) cluster {
	at := [3]float32{b.X[i], b.Y[i], b.Z[i]}
	return cluster{box{at, at}, b.within[i]}
}

func (c cluster) with(other cluster) cluster {
	for a := range c.lo {
		c.lo[a], c.hi[a] = min(c.lo[a], other.lo[a]), max(c.hi[a], other.hi[a])
	}
	c.within = max(c.within, other.within)
	return c
}

// compact reports whether searching the cluster's box costs no more than searching for each row would.
func (c *cluster) compact() bool {
	return c.hi[0]-c.lo[0] <= 2*Group*c.within && c.hi[1]-c.lo[1] <= 2*c.within && c.hi[2]-c.lo[2] <= 2*c.within
}

// addGroup appends the candidates of the group that begins at a row.
func (b *Batch) addGroup(ix *index, first int) {
	start, c := len(b.Ranges), cluster{within: -1}
	for i := first; i < first+Group; i++ {
		if b.within[i] < 0 {
			continue
		}
		next := b.clusterOf(i)
		if c.within >= 0 {
			if both := c.with(next); both.compact() {
				next = both
			} else {
				b.addCluster(ix, &c, start)
			}
		}
		c = next
	}
	if c.within >= 0 {
		b.addCluster(ix, &c, start)
	}
}

// addCluster adds to the ranges from start on those that hold the cluster's neighbours.
func (b *Batch) addCluster(ix *index, c *cluster, start int) {
	r, middle := padded(c.within), len(b.Ranges)
	var w walk
	ix.begin(&w, &box{[3]float32{c.lo[0] - r, c.lo[1] - r, c.lo[2] - r}, [3]float32{c.hi[0] + r, c.hi[1] + r, c.hi[2] + r}})
	for lo, hi := ix.next(&w); lo < hi; lo, hi = ix.next(&w) {
		b.Ranges = append(b.Ranges, int32(lo), int32(hi))
	}
	if start < middle && middle < len(b.Ranges) && b.Ranges[middle] < b.Ranges[middle-1] {
		b.merged = appendUnion(b.merged[:0], b.Ranges[start:middle], b.Ranges[middle:])
		b.Ranges = append(b.Ranges[:start], b.merged...)
	}
}

// appendUnion merges two lists of ascending ranges into an empty one.
func appendUnion(union, a, b []int32) []int32 {
	for len(a)+len(b) > 0 {
		if len(a) == 0 || len(b) > 0 && b[0] < a[0] {
			a, b = b, a
		}
		if last := len(union) - 1; last > 0 && a[0] <= union[last] {
			union[last] = max(union[last], a[1])
		} else {
			union = append(union, a[0], a[1])
		}
		a = a[2:]
	}
	return union
}
