package replicate

import (
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/ecsgen/ecsgen/sync/internal/fifo"
)

// bufferSender is the host's side of the marked buffers.
type bufferSender struct {
	all []markedBuffer
	// hashes has, for each buffer, that of each block as of the last update. A block can count as
	// written without having changed, as all do after a load.
	hashes [][]uint64
	// lengths are as of the last update too.
	lengths []int
	writer  runWriter
	wire    []byte
}

// A bufferCursor is what one client lacks of one buffer.
type bufferCursor struct {
	// length is what it was last told, or -1.
	length int
	// It has had none of the blocks from unsent on. changed lists the earlier ones that it lacks, and queued has a bit for each.
	unsent  int
	changed fifo.Queue[uint32]
	queued  []uint64
	// unsentFirst alternates, so that neither kind of block starves the other.
	unsentFirst bool
}

func newBufferSender(all []markedBuffer) bufferSender {
	return bufferSender{all: all, hashes: make([][]uint64, len(all)), lengths: make([]int, len(all))}
}

func (s *bufferSender) newCursors() []bufferCursor {
	return slices.Repeat([]bufferCursor{{length: -1}}, len(s.all))
}

// scanBuffers notes the blocks that have changed, for every client. It follows the interest's refresh.
func (h *host) scanBuffers() {
	s := &h.buffers
	for i := range s.all {
		b := &s.all[i]
		if b.Len() != s.lengths[i] {
			s.lengths[i] = b.Len()
			s.hashes[i] = append(s.hashes[i], make([]uint64, max(b.blocks()-len(s.hashes[i]), 0))...)[:b.blocks()]
			for _, r := range h.remotes {
				r.buffers[i].unsent = min(r.buffers[i].unsent, b.blocks())
			}
			h.compareBlocks(i, 0, b.Len())
		}
		b.Changes(func(lo, hi int) { h.compareBlocks(i, lo, hi) })
	}
}

// compareBlocks deals with elements [lo, hi) of the i-th buffer.
func (h *host) compareBlocks(i, lo, hi int) {
	s, b := &h.buffers, &h.buffers.all[i]
	for block := lo / b.block; block*b.block < hi; block++ {
		first, end := b.span(block)
		s.wire = b.Append(s.wire[:0], first, end)
		hash := xxh3.Hash(s.wire)
		if hash == s.hashes[i][block] {
			continue
		}
		s.hashes[i][block] = hash
		for _, r := range h.remotes {
			r.buffers[i].note(block)
		}
	}
}

func (c *bufferCursor) note(block int) {
	if block >= c.unsent {
		return
	}
	if missing := (c.unsent+63)/64 - len(c.queued); missing > 0 {
		c.queued = append(c.queued, make([]uint64, missing)...)
	}
	if bit := uint64(1) << (block % 64); c.queued[block/64]&bit == 0 {
		c.queued[block/64] |= bit
		c.changed.Push(uint32(block))
	}
}

// next takes a block that the client lacks, of so many.
func (c *bufferCursor) next(blocks int) (block int, ok bool) {
	c.unsentFirst = !c.unsentFirst
	for c.changed.Len() > 0 && (!c.unsentFirst || c.unsent == blocks) {
		block = int(c.changed.Take(1)[0])
		c.queued[block/64] &^= 1 << (block % 64)
		if block < c.unsent { // or else the buffer has shrunk since
			return block, true
		}
	}
	if c.unsent == blocks {
		return 0, false
	}
	c.unsent++
	return c.unsent - 1, true
}

// sendBuffers takes from a client's credit what its entities leave, given the bytes that those want, and at
// least half. The last block may overdraw that. Later shares pay for it, so the entities never do.
func (h *host) sendBuffers(r *remote, wanted float64) {
	s := &h.buffers
	if len(s.all) == 0 || h.core.Net.Backlog(r.Peer) > bufferBytes/2 && !h.ending {
		return
	}
	share := max(r.credit-wanted, r.credit/2, 0)
	left := share - r.bufferDebt
	if h.ending { // there is no later update
		left = max(left, bufferBytes)
	}
	for k := 0; k < len(s.all) && left > 0; k++ {
		i := int((h.registry.round + uint64(k)) % uint64(len(s.all))) // each has its turn to go first
		if message := s.compose(i, &r.buffers[i], h.stamp, left); message != nil {
			h.core.Tell(r.Guest, message)
			left -= float64(len(message))
			h.sender.eventBytes += len(message)
		}
	}
	r.credit -= max(share-max(left, 0), 0)
	r.bufferDebt = max(-left, 0)
}

// compose returns a message of about so many bytes for the i-th buffer, or nil if the client lacks nothing.
func (s *bufferSender) compose(i int, c *bufferCursor, stamp uint64, bytes float64) []byte {
	b, w := &s.all[i], &s.writer
	for !w.full() && float64(w.size()) < bytes {
		block, ok := c.next(b.blocks())
		if !ok {
			break
		}
		w.add(b, block)
	}
	if w.blocks == 0 && c.length == b.Len() {
		return nil
	}
	c.length = b.Len()
	return w.finish(stamp, i, b.Len(), max(b.Len()-c.unsent*b.block, 0))
}
