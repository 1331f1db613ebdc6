package spatial

// Results is room for what queries append. A schema can declare it as a
// resource, so that a system's queries allocate nothing.
type Results struct {
	Hits      []Hit
	Neighbors []Neighbor
}

// Reset empties both lists and keeps their memory.
func (r *Results) Reset() { r.Hits, r.Neighbors = r.Hits[:0], r.Neighbors[:0] }
