package store

import (
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/ecsgen/ecsgen/runtime/blit"
	"github.com/ecsgen/ecsgen/runtime/internal/borrow"
	"github.com/ecsgen/ecsgen/runtime/internal/track"
)

// A kind is one kind of state. Whatever is done to the whole state is done by each kind to its part of w.
type kind interface {
	reset(w *World)
	// copy takes from src what either world has written since they were last equal.
	copy(w, src *World, since equalAt)
	// save appends what was written after an epoch, and load applies that to a world that was equal then.
	save(w *World, tape *track.Tape, after uint64)
	load(w *World, r *track.Reader, saver *World)
	// encode appends its section of a snapshot or a checksum, and decode reads a section that was validated.
	encode(w *World, e *encoder)
	decode(w *World, r *blit.Reader)
	measure(w *World, m *Memory)
}

// kinds is in the order of a snapshot.
var kinds = [...]kind{clockKind{}, slotsKind{}, tablesKind{}, singletonsKind{}, buffersKind{}, eventsKind{}, removalsKind{}, linksKind{}}

func (w *World) resetState() {
	for _, k := range kinds {
		k.reset(w)
	}
}

// CopyFrom makes w's state and assets those of src. If one of them was last copied from the
// other, it copies only the blocks that were written since.
func (w *World) CopyFrom(src *World) {
	w.copyState(src)
	w.replaced()
}

func (w *World) copyState(src *World) {
	w.MustBeIdle("CopyFrom")
	src.MustBeIdle("CopyFrom")
	if w.layout.schema.Fingerprint != src.layout.schema.Fingerprint {
		panic("ecs: CopyFrom a world of another schema: use AppendSnapshot and Load, which migrates")
	}
	if w == src {
		w.Sync() // since the copy ends the slices of its buffers
		return
	}
	src.copying.Lock()
	defer src.copying.Unlock()
	since, known := w.twinOf(src)
	if known {
		w.Sync()
	}
	if known || src.hasShadow() {
		src.Sync()
	}
	for _, k := range kinds {
		k.copy(w, src, since)
	}
	w.becomeTwin(src, src.point(src.synced))
}

// replaced follows every change of the whole state.
func (w *World) replaced() {
	w.renewViews()
	w.resetResources()
}

func (w *World) renewViews() {
	if borrow.Checked {
		w.lender.EndAll()
	}
	w.version++
	w.ReleaseBuffers()
	for _, keep := range w.keepers {
		keep()
	}
}

// Checksum hashes the whole state. It reads only the blocks that were written since the last call.
func (w *World) Checksum() uint64 {
	w.MustBeIdle("Checksum")
	w.Sync()
	e := &w.encoder
	e.b, e.digest = blit.AppendUint64(slices.Grow(w.buffer[:0], 1024), w.layout.schema.Fingerprint), true
	w.buffer = w.encode()
	return xxh3.Hash(w.buffer)
}

// AppendState appends the state as a snapshot holds it.
func (w *World) AppendState(b []byte) []byte {
	w.encoder = encoder{b: b}
	return w.encode()
}

func (w *World) encode() (b []byte) {
	for _, k := range kinds {
		k.encode(w, &w.encoder)
	}
	b, w.encoder.b = w.encoder.b, nil
	return b
}

// A Usage is the bytes that something holds, and those that it has room for.
type Usage struct{ Used, Reserved int64 }

func (u *Usage) add(length, capacity, size int) {
	u.Used += int64(length) * int64(size)
	u.Reserved += int64(capacity) * int64(size)
}

func (u *Usage) addArray(a *Array) { u.add(a.len, a.cap, a.codec.size) }

// Memory divides a world's state by where it is kept. Assets and resources are not state.
type Memory struct {
	// Handles are slots and the indexes of relations. Values are singletons and
	// buffers, and Queues are events and removals.
	Tables, Handles, Values, Queues Usage
}

// Size returns the bytes that its rows, slots and buffers take, which is most of the state. Empty tables cost it nothing.
func (w *World) Size() int64 {
	var u Usage
	for t := range w.used {
		u.add(t.len, t.cap, t.width)
	}
	u.add(len(w.slots), 0, columnOf(w.slots).size)
	for i := range w.buffers {
		u.addArray(&w.buffers[i].values)
	}
	return u.Used
}

// Memory measures the world's state.
func (w *World) Memory() Memory {
	w.memory = Memory{}
	for _, k := range kinds {
		k.measure(w, &w.memory)
	}
	return w.memory
}
