package replicate

import (
	"math"

	"github.com/ecsgen/ecsgen/runtime/blit"
	demos "github.com/ecsgen/ecsgen/runtime/record"
	"github.com/ecsgen/ecsgen/sync/internal/fifo"
)

// A bufferMirror writes the host's blocks into a client's world.
type bufferMirror struct {
	all []markedBuffer
	// missing has, for each, how many elements have yet to be shown for the first time, or -1 before its first message.
	missing []int
	// waiting are the messages whose time has yet to come, and payloads what follows their stamps.
	waiting  fifo.Queue[bufferMessage]
	payloads fifo.Queue[byte]
}

type bufferMessage struct {
	stamp uint64
	size  int
}

// maxWaitingBytes bounds the blocks that wait.
const maxWaitingBytes = 32 << 20

func newBufferMirror(all []markedBuffer) bufferMirror {
	m := bufferMirror{all: all}
	for range all {
		m.missing = append(m.missing, -1)
	}
	return m
}

// takeBuffer keeps a kindBuffer if all of it is good.
func (c *client) takeBuffer(stamp uint64, payload []byte) bool {
	m := &c.buffers
	if !m.read(payload, false) {
		return false
	}
	if m.payloads.Len() > maxWaitingBytes {
		return c.fallBehind("too many blocks of buffers are waiting to be shown")
	}
	m.waiting.Push(bufferMessage{stamp, len(payload)})
	m.payloads.Push(payload...)
	return true
}

// read checks a message, and may write it to the world.
func (m *bufferMirror) read(payload []byte, write bool) bool {
	r := blit.NewReader(payload)
	index, length, missing := r.Uvarint(), r.Uvarint(), r.Uvarint()
	if r.Err() != nil || index >= uint64(len(m.all)) || length > uint64(m.all[index].declared.MaxLength()) || missing > length {
		return false
	}
	b := &m.all[index]
	if write {
		m.missing[index] = int(missing)
	}
	if write && int(length) != b.Len() {
		b.Resize(int(length))
	}
	for room := uint64(maxBlocks * b.block); r.Len() > 0; {
		lo, code := r.Uvarint(), r.Uvarint()
		count, fill, spelt := code>>1, code&1 != 0, code>>1
		if count == 0 || count > room || lo > length || count > length-lo {
			return false
		}
		if fill {
			spelt = 1
		}
		wire := b.Take(&r, int(spelt))
		if r.Err() != nil {
			return false
		}
		if write {
			b.Set(int(lo), int(lo+count), wire, fill)
		}
		room -= count
	}
	return true
}

// showBuffers writes the blocks of the updates up to a time.
func (c *client) showBuffers(time float64) {
	for m := &c.buffers; m.waiting.Len() > 0 && float64(m.waiting.Front().stamp) <= time; {
		m.read(m.payloads.Take(m.waiting.Take(1)[0].size), true)
		c.prediction.outdated = true
	}
}

// progress returns the mean share of the buffers that has been shown at least once.
func (m *bufferMirror) progress() float64 {
	lacking := 0.0
	for i, missing := range m.missing {
		if missing < 0 {
			lacking++
		} else if missing > 0 {
			lacking += float64(missing) / float64(max(m.all[i].Len(), missing))
		}
	}
	return 1 - lacking/float64(max(len(m.all), 1))
}

// addBuffers adds to a demo all that has arrived of them.
func (c *client) addBuffers(demo *demos.DemoWriter) {
	c.showBuffers(math.MaxFloat64)
	var w runWriter
	for i, missing := range c.buffers.missing {
		if missing < 0 {
			continue
		}
		b := &c.buffers.all[i]
		for block := 0; block*b.block < b.Len()-missing; block++ {
			if w.full() {
				demo.Add(w.finish(0, i, b.Len(), missing))
			}
			w.add(b, block)
		}
		demo.Add(w.finish(0, i, b.Len(), missing))
	}
}
