package store

import (
	"bytes"
	"slices"
	"unsafe"

	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/runtime/internal/track"
)

// tableTracking is what is kept beside a table's rows. Each member has the marks of its own columns.
type tableTracking struct {
	// rowMarks and rowStamps are for writes of whole rows. Every new row is one.
	rowMarks  track.Marks
	rowStamps track.Stamps
	// tracks is by column.
	tracks []tracked
	// stampedCap is the capacity that the stamps have room for.
	stampedCap int
	// collected is the world's version when the marks were last taken.
	collected uint64
	// hashed is the epoch of the digests, and received the last in which a copy or a load gave it rows.
	hashed, received uint64
}

// A mark with keptBit was set by a view that the game may still write through. It stays until the next structural change.
const keptBit = desc.HeldBit << 1

// collect turns the table's marks into stamps.
func (t *table) collect() {
	if t.stampedCap != t.cap {
		t.stampedCap = t.cap
		t.rowStamps.Reserve(t.cap)
		for i := range t.tracks {
			t.tracks[i].stamps.Reserve(t.cap)
		}
	}
	w := t.w
	moved := t.collected != w.version
	if t.collected = w.version; moved {
		t.rowMarks.Stamp(&t.rowStamps, t.len, w.epoch)
	}
	for i := range t.fragments {
		if m := &t.fragments[i]; m.marks != nil {
			t.collectMember(m, moved)
		}
	}
}

func (t *table) collectMember(m *member, viewsEnded bool) {
	marks := m.marks[:track.Blocks(t.len)]
	for lo, hi := marks.Run(0); lo < hi; lo, hi = marks.Run(hi) {
		mark := marks[lo]
		for i := range m.record.Width() {
			if uint32(mark)&desc.ColumnBit(i) != 0 {
				t.tracks[m.first+i].stamps.Set(lo, hi, t.w.epoch)
			}
		}
		if mark&desc.HeldBit == 0 && (mark&keptBit == 0 || viewsEnded) {
			clear(marks[lo:hi])
			continue
		}
		for b := lo; b < hi; b++ {
			marks[b] = mark&^desc.HeldBit | keptBit
		}
	}
}

// marksAt returns the address of the marks of the fragment whose columns begin with one.
func (t *table) marksAt(first int) unsafe.Pointer {
	i := slices.IndexFunc(t.fragments, func(m member) bool { return m.first == first && m.record.Width() > 0 })
	return t.fragments[i].bases[0]
}

// allColumns is the mark of a write to a whole fragment.
const allColumns = desc.HeldBit - 1

// Wrote marks some columns of the rows of a span, which a kernel has assigned. They are given as
// places in the query's addresses.
func (s Span) Wrote(addresses []int) {
	if len(s.view.zero) == 0 {
		s.view.stamp(addresses, s.Lo/track.Block, track.Blocks(s.Hi))
		return
	}
	for lo, hi := s.blocksOn(s.Lo / track.Block); lo < hi; lo, hi = s.blocksOn(hi) {
		s.view.stamp(addresses, lo, hi)
	}
}

func (v *view) stamp(addresses []int, lo, hi int) {
	tracks, epoch := v.table.tracks, v.table.w.epoch
	for _, i := range addresses {
		if column := v.sources[i]; column >= 0 && !tracks[column].stamps.AllAt(epoch) {
			tracks[column].stamps.Set(lo, hi, epoch)
		}
	}
}

// blocksOn returns the first run of blocks, from one on, in which some row has the first toggle that the query needs,
// or the change that it watches for. No other row can run, even in a fused stage, since a kernel that is fused can only switch a toggle off.
func (s Span) blocksOn(from int) (lo, hi int) {
	end := track.Blocks(s.Hi)
	off := unsafe.Slice((*byte)(s.view.zero[0]), s.Hi)
	on := func(block int) bool {
		return bytes.IndexByte(off[block*track.Block:min((block+1)*track.Block, s.Hi)], 0) >= 0
	}
	for lo = from; lo < end && !on(lo); {
		lo++
	}
	for hi = lo; hi < end && on(hi); {
		hi++
	}
	return lo, hi
}
