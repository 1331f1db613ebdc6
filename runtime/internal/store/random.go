package store

import "github.com/ecsgen/ecsgen/runtime/detmath"

// randomKeys are the part of a frame that takes the place of the world's seed in predicted systems, so
// that a client can draw what the host does. A key of 0 is none.
type randomKeys struct {
	// keyed has the seats whose keys were fed.
	keyed    uint64
	seatKeys [MaxSeats]uint32
	// entityKeys is by slot, and keyedSlots lists those that are set.
	entityKeys []entityKey
	keyedSlots []uint32
	// keyedNewborn is how many entities the step had spawned when they last got keys.
	keyedNewborn int
	// askedForKey is 1 if the latest step has called EntityKey.
	askedForKey uint32
}

type entityKey struct{ generation, key uint32 }

func (k *randomKeys) resetKeys() {
	for _, i := range k.keyedSlots {
		k.entityKeys[i] = entityKey{}
	}
	k.keyed, k.keyedSlots, k.keyedNewborn = 0, k.keyedSlots[:0], 0
}

// FeedSeatKey gives the next step the key of a seat's input.
func (w *World) FeedSeatKey(seat uint8, key uint32) {
	w.seatKeys[seat], w.keyed = key, w.keyed|1<<seat
}

// SeatKey returns what FeedSeatKey was given for this step, or 0.
func (w *World) SeatKey(seat uint8) uint32 {
	if w.keyed>>seat&1 == 0 {
		return 0
	}
	return w.seatKeys[seat]
}

// FeedEntityKey gives the next step the key of an entity, if that is alive.
func (w *World) FeedEntityKey(e Entity, key uint32) {
	if !w.Alive(e) {
		return
	}
	if missing := cap(w.slots) - len(w.entityKeys); missing > 0 {
		w.entityKeys = append(w.entityKeys, make([]entityKey, missing)...)
	}
	w.entityKeys[e.index], w.keyedSlots = entityKey{e.gen, key}, append(w.keyedSlots, e.index)
}

// KeyNewborn derives keys for what this step has spawned so far from those of their owners. No system's code may be running.
func (w *World) KeyNewborn() {
	if w.keyed == 0 || w.keyedNewborn == len(w.newborn) {
		return
	}
	w.keyedNewborn = len(w.newborn)
	for _, s := range w.OwnedSpawns() {
		if key := w.SeatKey(s.Seat); key != 0 {
			stream := detmath.Stream(uint64(key), uint64(s.Template), uint64(s.Ordinal))
			w.FeedEntityKey(s.Entity, uint32(stream.Uint64()))
		}
	}
}

// HasEntityKeys reports whether any entity has a key in this step.
func (w *World) HasEntityKeys() bool { return len(w.keyedSlots) > 0 }

// EntityKey returns the key of e in this step, or 0. Threads may call it at the same time.
func (w *World) EntityKey(e Entity) uint32 {
	Note(&w.askedForKey)
	if uint(e.index) >= uint(len(w.entityKeys)) || w.entityKeys[e.index].generation != e.gen {
		return 0
	}
	return w.entityKeys[e.index].key
}

// UsedEntityKeys reports whether the latest step could have gone otherwise without its entities' keys.
func (w *World) UsedEntityKeys() bool { return w.askedForKey != 0 }
