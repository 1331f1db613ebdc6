package replicate

import (
	"bytes"
	"encoding/binary"
	"math/bits"

	"github.com/ecsgen/ecsgen/runtime/delta"
	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/sync/internal/peer"
)

// A marked buffer travels reliably, in blocks. The host keeps for each client only which blocks it lacks, and
// sends those as they are when the budget has room (buffers_send.go). So a block that changes often is
// never queued twice. The client writes them when their update's time comes (buffers_show.go).

// A markedBuffer is one that the schema marks.
type markedBuffer struct {
	delta.Buffer
	declared *desc.Buffer
	// block is the number of elements that are sent together. It divides that of a block of the world's write tracking.
	block int
}

const (
	// blockBytes is the most that a block of several elements takes.
	blockBytes = 1024
	// A message has at most maxBlocks, which bounds the work of those that take no bytes, and ends once it has bufferBytes.
	maxBlocks   = 4096
	bufferBytes = 32 << 10
)

func markedBuffers(w *ecs.World) (all []markedBuffer) {
	for _, name := range w.Schema().Replication.Buffers {
		d := w.Schema().Lookup(name).Buffer
		fit := min(max(blockBytes/max(d.Type.MaxWire, 1), 1), 1<<desc.BlockShift)
		all = append(all, markedBuffer{delta.NewBuffer(w, name), d, 1 << (bits.Len(uint(fit)) - 1)})
	}
	return all
}

func (b *markedBuffer) blocks() int { return (b.Len() + b.block - 1) / b.block }

// span returns the elements of a block.
func (b *markedBuffer) span(block int) (lo, hi int) {
	return block * b.block, min((block+1)*b.block, b.Len())
}

// A runWriter makes a kindBuffer. It joins neighbouring blocks, and spells out equal elements once.
type runWriter struct {
	// runs are those that have ended, and blocks counts all that were added.
	runs   []byte
	blocks int
	// The run in progress has elements [lo, hi).
	lo, hi   int
	fill     bool
	elements []byte

	// Scratch memory.
	block, first, message []byte
}

func (w *runWriter) size() int { return len(w.runs) + len(w.elements) }

func (w *runWriter) full() bool { return w.blocks == maxBlocks || w.size() >= bufferBytes }

func (w *runWriter) add(b *markedBuffer, block int) {
	lo, hi := b.span(block)
	w.block, w.first = b.Append(w.block[:0], lo, hi), b.Append(w.first[:0], lo, lo+1)
	one := len(w.first)
	fill := len(w.block) == one*(hi-lo) && bytes.Equal(w.block[one:], w.block[:len(w.block)-one])
	if lo != w.hi || fill != w.fill || fill && !bytes.Equal(w.first, w.elements) {
		w.endRun()
		w.lo, w.fill = lo, fill
	}
	if fill {
		w.elements = append(w.elements[:0], w.first...)
	} else {
		w.elements = append(w.elements, w.block...)
	}
	w.hi, w.blocks = hi, w.blocks+1
}

func (w *runWriter) endRun() {
	if w.hi > w.lo {
		count := uint64(w.hi-w.lo) << 1
		if w.fill {
			count++
		}
		w.runs = append(binary.AppendUvarint(binary.AppendUvarint(w.runs, uint64(w.lo)), count), w.elements...)
	}
	w.lo, w.hi, w.elements = 0, 0, w.elements[:0]
}

// finish returns the message, which is valid until the next, and begins that.
func (w *runWriter) finish(stamp uint64, index, length, missing int) []byte {
	w.endRun()
	w.message = append(peer.Numbers(w.message, kindBuffer, stamp, uint64(index), uint64(length), uint64(missing)), w.runs...)
	w.runs, w.blocks = w.runs[:0], 0
	return w.message
}
