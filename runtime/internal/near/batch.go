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
	// extents has those of X, Y, Z and within in each group.
	extents [4][BatchRows / Group]interval
	merged  []int32
}

// Fill prepares b for Rows()[lo:hi]. Once Rows has been called, several goroutines may each fill a Batch at once.
func (s *Search) Fill(b *Batch, lo, hi int) {
	n := hi - lo
	if s.direct && s.perRow.record == nil && s.distance >= 0 && hi <= s.grid.present {
		s.fillDirectly(b, lo, hi)
	} else {
		var p probe
		for i, r := range s.first.rows[lo:hi] {
			s.aim(&p, int(r.Span), int(r.Row))
			b.set(i, &p)
		}
	}
	for ; n%Group != 0; n++ {
		b.set(n, &probe{within: -1, self: None})
	}
	if b.Ranges == nil { // enough for all but mixed distances, so that a steady tick does not allocate
		b.Ranges, b.merged = make([]int32, 0, 24*BatchRows), make([]int32, 0, 64*Group)
	}
	b.Ranges = b.Ranges[:0]
	groups, cell := n/Group, 1/s.grid.scale[1]
	for i, values := range [...]*[BatchRows]float32{&b.X, &b.Y, &b.Z, &b.within} {
		groupExtents(b.extents[i][:groups], values)
	}
	for g := range groups {
		b.Firsts[g] = int32(len(b.Ranges))
		within := b.extents[3][g]
		if all := (cluster{b.extents[0][g], b.extents[1][g], b.extents[2][g], within.hi}); within.lo >= 0 && all.compact(cell) {
			b.addCluster(&s.grid.index, all)
		} else {
			b.addScattered(&s.grid.index, g*Group)
		}
		b.Ranges = append(b.Ranges, 0, 0)
	}
}

func (b *Batch) set(i int, p *probe) {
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
	b.within[0], b.Reach[0] = within, within*within
	for n := 1; n < hi-lo; n *= 2 {
		copy(b.within[n:], b.within[:n])
		copy(b.Reach[n:], b.Reach[:n])
	}
	for i := range b.Self[:hi-lo] {
		b.Self[i] = uint32(lo + i)
	}
}

// groupExtents finds the extent of each group of values. That of a group with a NaN may be anything.
func groupExtents(extents []interval, values *[BatchRows]float32) {
	for g := groupExtentsOfVectors(extents, values); g < len(extents); g++ {
		v := (*[Group]float32)(values[g*Group:])
		extents[g] = interval{min(v[0], v[1], v[2], v[3], v[4], v[5], v[6], v[7]), max(v[0], v[1], v[2], v[3], v[4], v[5], v[6], v[7])}
	}
}

// A cluster is some rows that lie close together: the box of their positions, and their greatest distance.
type cluster struct {
	x, y, z interval
	within  float32
}

// compact reports whether searching the cluster's box costs about as much as searching for each row would, or less.
func (c cluster) compact(cell float32) bool {
	size := 2 * max(c.within, cell)
	return c.x.hi-c.x.lo <= Group*size && c.y.hi-c.y.lo <= size && c.z.hi-c.z.lo <= size
}

// addCluster appends the ranges that hold the cluster's neighbours.
func (b *Batch) addCluster(ix *index, c cluster) {
	var w walk
	r := padded(c.within)
	ix.begin(&w, c.x.widened(r), c.y.widened(r), c.z.widened(r))
	b.Ranges = ix.appendRanges(b.Ranges, &w)
}

// addScattered appends the candidates of the group that begins at a row, as those of several clusters.
func (b *Batch) addScattered(ix *index, first int) {
	start, c := len(b.Ranges), cluster{within: -1}
	add := func() {
		middle := len(b.Ranges)
		b.addCluster(ix, c)
		if start < middle && middle < len(b.Ranges) && b.Ranges[middle] < b.Ranges[middle-1] {
			b.merged = appendUnion(b.merged[:0], b.Ranges[start:middle], b.Ranges[middle:])
			b.Ranges = append(b.Ranges[:start], b.merged...)
		}
	}
	for i := first; i < first+Group; i++ {
		if b.within[i] < 0 {
			continue
		}
		x, y, z := interval{b.X[i], b.X[i]}, interval{b.Y[i], b.Y[i]}, interval{b.Z[i], b.Z[i]}
		if c.within >= 0 {
			both := cluster{c.x.with(x), c.y.with(y), c.z.with(z), max(c.within, b.within[i])}
			if both.compact(1 / ix.scale[1]) {
				c = both
				continue
			}
			add()
		}
		c = cluster{x, y, z, b.within[i]}
	}
	if c.within >= 0 {
		add()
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
