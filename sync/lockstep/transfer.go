package lockstep

import (
	"fmt"
	"math"

	"github.com/ecsgen/ecsgen/runtime/blit"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/record"
	"github.com/ecsgen/ecsgen/sync/internal/messages"
	"github.com/ecsgen/ecsgen/sync/internal/peer"
	"github.com/ecsgen/ecsgen/sync/transport"
)

const (
	// maxState bounds a snapshot.
	maxState = min(4<<30, math.MaxInt/2)
	// A snapshot is compressed in blocks, and a host's update compresses about one. A goroutine
	// would do it sooner, but then the update in which it is ready would differ from run to run.
	blockSize = 256 << 10
	// A block travels in pieces, which are small so that progress shows on a thin link too.
	pieceSize = 4 << 10
	// uploadPerUpdate keeps a transfer from taking an update's time.
	uploadPerUpdate = 128 << 10
)

// A pack is a snapshot that is being compressed.
type pack struct {
	size   int
	blocks [][]byte
	// rest is what blocks lacks.
	rest []byte
}

func newPack(w *ecs.World) *pack {
	snapshot := w.AppendSnapshot(nil)
	return &pack{size: len(snapshot), rest: snapshot}
}

// compressBlock adds a block, and returns how many of the snapshot's bytes that took.
func (p *pack) compressBlock() int {
	n := min(len(p.rest), blockSize)
	p.blocks = append(p.blocks, record.Compress(nil, p.rest[:n]))
	if p.rest = p.rest[n:]; len(p.rest) == 0 {
		p.rest = nil // which frees the snapshot
	}
	return n
}

// compress does one update's share of the packs that clients wait for.
func (h *host) compress() {
	done := 0
	for _, r := range h.remotes {
		if p := r.upload.pack; p != nil && p.rest != nil && done < blockSize {
			done += p.compressBlock()
		}
	}
}

// An upload is a pack on its way to one client. Uploads share their packs.
type upload struct {
	pack *pack
	// The next piece is at offset in block.
	block, offset int
	// throttle is nil for a joiner, who needs no frames yet.
	throttle *throttle
}

func (u *upload) active() bool { return u.pack != nil }

// proceed sends up to room bytes in pieces, for as long as they are ready and send takes them.
func (u *upload) proceed(buffer *[]byte, room int, send func(transport.Delivery, []byte) bool) {
	for room > 0 && u.active() && u.block < len(u.pack.blocks) {
		block := u.pack.blocks[u.block]
		end := min(u.offset+min(pieceSize, room), len(block))
		room -= end - u.offset
		m := messages.Snapshot{Size: uint64(u.pack.size), Block: uint32(len(block))}
		if !send(transport.Reliable, peer.Encode(buffer, kindSnapshot, m, block[u.offset:end])) {
			return
		}
		if u.offset = end; end == len(block) {
			u.block, u.offset = u.block+1, 0
		}
		if u.block == len(u.pack.blocks) && u.pack.rest == nil {
			*u = upload{}
		}
	}
}

// A download is an upload's other end. It allocates for the bytes that have come, and
// not for those that are promised.
type download struct {
	// snapshot has the blocks that are whole, and block the pieces of the next. last came with the latest piece.
	snapshot, block []byte
	last            messages.Snapshot
}

// nextBlock returns the size of the block that is arriving, once it is decompressed.
func (d *download) nextBlock() int { return min(int(d.last.Size)-len(d.snapshot), blockSize) }

func (d *download) progress() float64 {
	part := float64(len(d.block)) * float64(d.nextBlock()) / float64(max(d.last.Block, 1))
	return (float64(len(d.snapshot)) + part) / float64(max(d.last.Size, 1))
}

// read takes a piece, and returns the snapshot if it was the last.
func (d *download) read(r *blit.Reader) (snapshot []byte, done bool, err error) {
	var m messages.Snapshot
	m.ReadBlit(r)
	switch {
	case r.Err() != nil:
		return nil, false, r.Err()
	case m.Size > maxState:
		return nil, false, fmt.Errorf("its snapshot takes %d bytes, and %d fit", m.Size, maxState)
	case m.Block > 2*blockSize || len(d.block)+r.Len() > int(m.Block) || len(d.block) > 0 && m != d.last || len(d.snapshot) > 0 && m.Size != d.last.Size:
		return nil, false, fmt.Errorf("a piece of a snapshot of %d bytes is out of turn", m.Size)
	}
	d.block, d.last = append(d.block, r.Rest()...), m
	if len(d.block) < int(m.Block) {
		return nil, false, nil
	}
	d.snapshot, err = record.Decompress(d.snapshot, d.block, d.nextBlock())
	if d.block = d.block[:0]; err != nil || len(d.snapshot) < int(m.Size) {
		return nil, false, err
	}
	snapshot, *d = d.snapshot, download{}
	return snapshot, true, nil
}
