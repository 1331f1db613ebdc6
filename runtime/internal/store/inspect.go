package store

import "unsafe"

// TableEntities returns the entities of the i-th of Tables. Do not change them.
func (w *World) TableEntities(i int) []Entity { return w.sorted[i].entities() }

// EntityAt returns the living entity with an index, or the zero one.
func (w *World) EntityAt(index uint32) Entity {
	if uint(index) >= uint(len(w.slots)) || w.slots[index].table() == 0 {
		return Entity{}
	}
	return w.occupant(index)
}

// A Usage is the bytes that something holds, and those that it has room for.
type Usage struct{ Used, Reserved int64 }

func (u *Usage) add(length, capacity, size int) {
	u.Used += int64(length) * int64(size)
	u.Reserved += int64(capacity) * int64(size)
}

// Memory divides a world's state by where it is kept. Assets and resources are not state.
type Memory struct {
	// Handles are slots and the indexes of relations. Values are singletons and
	// buffers, and Queues are events and removals.
	Tables, Handles, Values, Queues Usage
}

// Memory measures the world's state.
func (w *World) Memory() (m Memory) {
	array := func(u *Usage, a *Array) { u.add(a.len, a.cap, a.codec.size) }
	for _, t := range w.tables {
		m.Tables.add(t.len, t.cap, t.width)
	}
	m.Handles.add(len(w.slots), cap(w.slots), int(unsafe.Sizeof(slot{})))
	for _, r := range w.relations {
		m.Handles.add(len(r.links), cap(r.links), int(unsafe.Sizeof(link{})))
	}
	for i := range w.singletons {
		array(&m.Values, &w.singletons[i])
	}
	for i := range w.buffers {
		array(&m.Values, &w.buffers[i])
	}
	for i := range w.events {
		array(&m.Queues, &w.events[i].items)
	}
	for i := range w.fragments {
		for k := range w.fragments[i].removals {
			r := &w.fragments[i].removals[k]
			array(&m.Queues, &r.entities)
			array(&m.Queues, &r.values)
		}
	}
	return m
}
