package store

// A SlotScan finds the entities that may have been spawned or despawned, or have gained or lost a fragment.
type SlotScan struct {
	// The last call found so many slots, and ended this epoch.
	slots int
	epoch uint64
}

// Changes calls found for each slot in the blocks of slots or of whole rows that were written since the last
// call, with the entity that lives there, or none. It may name one twice. found must not change the world.
func (s *SlotScan) Changes(w *World, found func(index uint32, e Entity)) {
	last := s.epoch
	s.epoch = w.Sync()
	written := writtenAfter(&w.rowSet, len(w.slots), cap(w.slots), &w.slotsTrack.stamps, last)
	for lo, hi := written.Run(0); lo < hi; lo, hi = written.Run(hi) {
		for i := uint32(lo); i < uint32(hi); i++ {
			e := Entity{i, w.slots[i].gen}
			if !w.Alive(e) {
				e = Entity{}
			}
			found(i, e)
		}
	}
	if last > 0 { // the first call has found them all
		w.eachMoved(last, found)
	}
	for i := len(w.slots); i < s.slots; i++ { // a restore has taken these away
		found(uint32(i), Entity{})
	}
	s.slots = len(w.slots)
}

// eachMoved finds the entities whose rows were written whole after an epoch. A table that moves in one piece writes no slot.
func (w *World) eachMoved(after uint64, found func(index uint32, e Entity)) {
	for t := range w.used {
		rows := t.rowsAfter(after)
		for lo, hi := rows.Run(0); lo < hi; lo, hi = rows.Run(hi) {
			for _, e := range t.entities()[lo:hi] {
				found(e.index, e)
			}
		}
	}
}
