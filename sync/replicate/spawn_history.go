package replicate

import (
	"slices"

	"github.com/ecsgen/ecsgen/runtime/blit"
	"github.com/ecsgen/ecsgen/runtime/delta"
	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/runtime/ecs"
)

// A spawnHistory holds all of a spawn's fragments, marked or not, as they were before each input that a
// replay can start at. The host sends only what is marked, so this is where the rest of its state comes from.
type spawnHistory struct {
	// It holds the states from first to last, if filled. died says that input last ended the entity.
	first, last  uint64
	filled, died bool
	sizes        [historyLength]uint32
	// data has the same room for each state.
	data []byte
}

const historyLength = maxPredicted + 1

func (h *spawnHistory) restart() { h.filled = false }

func (h *spawnHistory) livesAt(n uint64) bool { return !h.died || n <= h.last }

// endBefore notes that the entity was gone before input n.
func (h *spawnHistory) endBefore(n uint64) { h.last, h.died = min(h.last, max(n, h.first+1)-1), true }

// at returns the state before the nearest input that it has one for.
func (h *spawnHistory) at(n uint64) []byte {
	return h.slot(min(max(n, h.first), h.last) % historyLength)
}

func (h *spawnHistory) slot(i uint64) []byte {
	return h.data[int(i)*(len(h.data)/historyLength):][:h.sizes[i]]
}

// set drops the later states.
func (h *spawnHistory) set(n uint64, state []byte) {
	if !h.filled || n < h.first || n > h.last+1 {
		h.first = n
	}
	h.first, h.last, h.filled, h.died = max(h.first, n-min(n, maxPredicted)), n, true, false
	if len(state) > len(h.data)/historyLength {
		old := *h
		h.data = make([]byte, historyLength*(len(state)+len(state)/2))
		for i := range uint64(historyLength) {
			copy(h.slot(i), old.slot(i))
		}
	}
	h.sizes[n%historyLength] = uint32(len(state))
	copy(h.at(n), state)
}

// saveSpawn adds a spawn's state to its history: what changed and added terms have yet to see of it, and
// for each fragment its index, whether it is on, its size and its bytes. A spawn in those is its local ID.
func (c *client) saveSpawn(s *spawn, n uint64) {
	l, d := &c.prediction.spawns, c.world.Dynamic()
	b := blit.AppendUint64(l.wire[:0], delta.Unnoticed(c.world, s.live))
	for _, r := range c.fragmentsOf(s.live) {
		c.codec.wire, _ = d.AppendFragment(c.codec.wire[:0], s.live, r)
		if c.codec.refers[r.Index] {
			translate(r.Type, c.codec.wire, c.savedHandle)
		}
		b = blit.AppendBool(blit.AppendUvarint(b, uint64(r.Index)), !r.Toggle || d.On(s.live, r))
		b = append(blit.AppendUvarint(b, uint64(len(c.codec.wire))), c.codec.wire...)
	}
	s.history.set(n, b)
	l.wire = b
}

// loadSpawn gives a spawn's entity the fragments that it had before an input, and no others.
func (c *client) loadSpawn(s *spawn, n uint64) {
	d, in := c.world.Dynamic(), blit.NewReader(s.history.at(n))
	unnoticed, extra := in.Uint64(), c.fragmentsOf(s.live)
	for in.Len() > 0 {
		r, on := c.world.Schema().Fragments[in.Uvarint()], in.Bool()
		c.codec.wire = append(c.codec.wire[:0], in.Bytes(int(in.Uvarint()))...)
		if c.codec.refers[r.Index] {
			translate(r.Type, c.codec.wire, c.loadedHandle)
		}
		_, _ = d.SetFragment(s.live, r, c.codec.wire) // it is refused only for a relation to what is gone, or a value that no enum has
		if r.Toggle {
			d.SetOn(s.live, r, on)
		}
		extra = slices.DeleteFunc(extra, func(other *desc.Record) bool { return other == r })
	}
	for _, r := range extra {
		d.RemoveFragment(s.live, r)
	}
	delta.Notice(c.world, s.live, unnoticed)
}

// fragmentsOf returns a list that is valid until the next call.
func (c *client) fragmentsOf(e ecs.Entity) []*desc.Record {
	list := &c.prediction.spawns.fragments
	*list = (*list)[:0]
	for r := range c.world.Dynamic().Fragments(e) {
		*list = append(*list, r)
	}
	return *list
}

// savedHandle returns what stands for a handle in a history. The next replay gives out other handles.
func (c *client) savedHandle(handle uint64) uint64 {
	e := ecs.EntityFromBits(handle)
	if s := c.prediction.spawns.withHandle(e); s != nil {
		return uint64(s.shown.id)
	}
	if !c.outlivesReplay(e) {
		return 0
	}
	return handle
}

func (c *client) loadedHandle(saved uint64) uint64 {
	if NetworkID(saved) >= firstLocalID {
		return c.handleInReplay(saved)
	}
	return saved
}
