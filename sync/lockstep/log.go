package lockstep

// history is how many frames a log keeps after they have run. A client whose
// connection takes none for that long is dropped.
const history = 256

// A frameLog holds the sealed frames of consecutive ticks. It keeps them encoded,
// so that every reader decodes the same bytes and none can change them.
type frameLog struct {
	first uint64
	// Positions count every byte that was ever appended. The frame of tick first
	// begins at base, and each ends where the next begins.
	base uint64
	ends queue[uint64]
	data queue[byte]
}

func (l *frameLog) reset(tick uint64) {
	*l = frameLog{first: tick}
	// Most matches then never allocate, rather than until history has filled.
	l.ends.reserve(2 * history)
	l.data.reserve(history * 256)
}

// end returns the first tick that is not sealed.
func (l *frameLog) end() uint64 { return l.first + uint64(l.ends.len()) }

// size returns about how many bytes it holds.
func (l *frameLog) size() int { return l.data.len() + 8*l.ends.len() }

func (l *frameLog) append(frame []byte) {
	l.data.push(frame...)
	l.ends.push(l.base + uint64(l.data.len()))
}

func (l *frameLog) offset(tick uint64) int {
	if tick == l.first {
		return 0
	}
	return int(l.ends.all()[tick-l.first-1] - l.base)
}

// at returns the frame of a tick in [first, end), valid until the next append.
func (l *frameLog) at(tick uint64) []byte { return l.data.all()[l.offset(tick):l.offset(tick+1)] }

// forget drops the frames before a tick, which must not be past the end.
func (l *frameLog) forget(tick uint64) {
	if tick > l.first {
		n := l.offset(tick)
		l.data.drop(n)
		l.ends.drop(int(tick - l.first))
		l.first, l.base = tick, l.base+uint64(n)
	}
}
