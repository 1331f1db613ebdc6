package spatial

// Results is room for what queries append. A schema can declare it as a
// resource, so that a system's queries allocate nothing.
type Results struct {
	Hits      []Hit
	Neighbors []Neighbor
	Contacts  []Contact
}

// Reset empties the lists and keeps their memory.
func (r *Results) Reset() {
	r.Hits, r.Neighbors, r.Contacts = r.Hits[:0], r.Neighbors[:0], r.Contacts[:0]
}

// Reach is what [Paths.Reach] gives, as a resource.
type Reach float32

// Reset leaves an index untuned.
func (r *Reach) Reset() { *r = 0 }
