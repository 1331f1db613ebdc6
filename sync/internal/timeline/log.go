package timeline

import "github.com/ecsgen/ecsgen/sync/internal/fifo"

// A Log holds an item, such as a sealed frame, for each of some consecutive ticks.
// It keeps them encoded, so that every reader decodes the same bytes and none can
// change them.
type Log struct {
	first uint64
	// ends holds the number, in data, of the byte after each item.
	ends fifo.Queue[uint64]
	data fifo.Queue[byte]
}

// Reset empties the log, whose next item is of the given tick.
func (l *Log) Reset(tick uint64) {
	*l = Log{first: tick}
	// Most matches then never allocate, rather than until the log has filled.
	l.ends.Reserve(256)
	l.data.Reserve(16 << 10)
}

// First returns the tick of the oldest item.
func (l *Log) First() uint64 { return l.first }

// End returns the first tick without an item.
func (l *Log) End() uint64 { return l.first + uint64(l.ends.Len()) }

// Size returns about how many bytes it holds.
func (l *Log) Size() int { return l.data.Len() + 8*l.ends.Len() }

// Append adds the item of the tick End.
func (l *Log) Append(item []byte) {
	l.data.Push(item...)
	l.ends.Push(l.data.End())
}

func (l *Log) offset(tick uint64) int {
	if tick == l.first {
		return 0
	}
	return int(l.ends.All()[tick-l.first-1] - l.data.First())
}

// At returns the item of a tick in [First, End), valid until the next Append.
func (l *Log) At(tick uint64) []byte { return l.data.All()[l.offset(tick):l.offset(tick+1)] }

// Bytes returns the size of the items of [from, to).
func (l *Log) Bytes(from, to uint64) int { return l.offset(to) - l.offset(from) }

// Forget drops the items before a tick.
func (l *Log) Forget(tick uint64) {
	if tick = min(tick, l.End()); tick > l.first {
		l.data.Take(l.offset(tick))
		l.ends.Take(int(tick - l.first))
		l.first = tick
	}
}
