package store

import "fmt"

// Verify checks that slots, tables, the free list and relation indexes agree. It is for tests.
func (w *World) Verify() error {
	live := 0
	for id, t := range w.tables[1:] {
		if int(t.id) != id+1 || t.staged && t.len > 0 {
			return fmt.Errorf("table %d has id %d, or holds staged rows", id+1, t.id)
		}
		for row, e := range t.entities() {
			if s := w.slots[e.index]; s != (slot{e.gen, homeOf(t.id, s.origin()), uint32(row)}) || t.origins.with(only(s.origin())) != t.origins {
				return fmt.Errorf("%v is in row %d of table %d, but its slot is %v", e, row, t.id, w.slots[e.index])
			}
		}
		live += t.len
	}
	dead := 0
	for i := w.free; i != noSlot; i = w.slots[i].row {
		if dead++; dead > len(w.slots) || w.slots[i].table() != 0 {
			return fmt.Errorf("the free list loops, or holds the living slot %d", i)
		}
	}
	for _, s := range w.slots {
		if s.gen == retired {
			dead++
		}
	}
	if live != w.live || live+dead != len(w.slots) {
		return fmt.Errorf("%d rows and %d dead slots, but %d alive and %d slots", live, dead, w.live, len(w.slots))
	}
	return w.verifyLinks()
}

func (w *World) verifyLinks() error {
	links := 0
	for _, r := range w.relations {
		for sources, targets := range r.targets {
			for i, target := range targets {
				if target.IsZero() {
					continue
				}
				if links++; !w.Alive(target) || r.links[sources[i].index].target != target.index+1 {
					return fmt.Errorf("%s of %v is %v, which is dead or not in the index", r.field.Name, sources[i], target)
				}
			}
		}
	}
	if links != w.links {
		return fmt.Errorf("%d fields have a target, but the indexes hold %d", links, w.links)
	}
	return nil
}
