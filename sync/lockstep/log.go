package lockstep

// maxLogSize bounds the frames that a peer holds for later, in bytes.
const maxLogSize = 64 << 20

// A tickLog holds an item, such as a sealed frame, for each of some consecutive ticks.
// It keeps them encoded, so that every reader decodes the same bytes and none can
// change them.
type tickLog struct {
	first uint64
	// Positions count every byte that was ever appended. The item of tick first
	// begins at base, and each ends where the next begins.
	base uint64
	ends queue[uint64]
	data queue[byte]
}

func (l *tickLog) reset(tick uint64) {
	*l = tickLog{first: tick}
	// Most matches then never allocate, rather than until the log has filled.
	l.ends.reserve(256)
	l.data.reserve(16 << 10)
}

// end returns the first tick without an item.
func (l *tickLog) end() uint64 { return l.first + uint64(l.ends.len()) }

// size returns about how many bytes it holds.
func (l *tickLog) size() int { return l.data.len() + 8*l.ends.len() }

func (l *tickLog) append(item []byte) {
	l.data.push(item...)
	l.ends.push(l.base + uint64(l.data.len()))
}

func (l *tickLog) offset(tick uint64) int {
	if tick == l.first {
		return 0
	}
	return int(l.ends.all()[tick-l.first-1] - l.base)
}

// at returns the item of a tick in [first, end), valid until the next append.
func (l *tickLog) at(tick uint64) []byte { return l.data.all()[l.offset(tick):l.offset(tick+1)] }

// forget drops the items before a tick.
func (l *tickLog) forget(tick uint64) {
	if tick = min(tick, l.end()); tick > l.first {
		n := l.offset(tick)
		l.data.drop(n)
		l.ends.drop(int(tick - l.first))
		l.first, l.base = tick, l.base+uint64(n)
	}
}

// runSize bounds what the items of [from, to) take in a run that fits a datagram.
func (l *tickLog) runSize(from, to uint64) int { return l.offset(to) - l.offset(from) + 2*int(to-from) }
