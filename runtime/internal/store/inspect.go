package store

// TableEntities returns the entities of the i-th of Tables. Do not change them.
func (w *World) TableEntities(i int) []Entity { return w.sorted[i].entities() }

// EntityAt returns the living entity with an index, or the zero one.
func (w *World) EntityAt(index uint32) Entity {
	if uint(index) >= uint(len(w.slots)) || w.slots[index].table() == 0 {
		return Entity{}
	}
	return w.occupant(index)
}
