package timeline

// A Window holds bytes for some of the ticks in a range that moves forward.
type Window []slot

type slot struct {
	tick   uint64
	filled bool
	wire   []byte
}

// NewWindow returns a window that takes items of up to size bytes without allocating.
func NewWindow(ticks, size int) Window {
	w, memory := make(Window, ticks), make([]byte, ticks*size)
	for i := range w {
		w[i].wire = memory[i*size : i*size : (i+1)*size]
	}
	return w
}

// Put keeps the first bytes that it gets for a tick.
func (w Window) Put(tick uint64, wire []byte) {
	if s := &w[tick%uint64(len(w))]; !s.filled || s.tick < tick {
		*s = slot{tick, true, append(s.wire[:0], wire...)}
	}
}

// Get returns the bytes of a tick, if it has them.
func (w Window) Get(tick uint64) (wire []byte, ok bool) {
	if len(w) == 0 {
		return nil, false
	}
	if s := &w[tick%uint64(len(w))]; s.filled && s.tick == tick {
		return s.wire, true
	}
	return nil, false
}
