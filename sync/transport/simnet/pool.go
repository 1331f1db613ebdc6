package simnet

import "math/bits"

// pool holds spare buffers by the logarithm of their capacity.
type pool [20][][]byte

const (
	smallest = 64
	slab     = 32 << 10 // small buffers are made this many bytes at a time
)

func class(size int) int { return bits.Len(uint(max(size, smallest) - 1)) }

func (p *pool) clone(payload []byte) []byte {
	c := class(len(payload))
	if len(p[c]) == 0 {
		size := 1 << c
		for rest := make([]byte, max(size, slab)); len(rest) > 0; rest = rest[size:] {
			p[c] = append(p[c], rest[:0:size])
		}
	}
	last := len(p[c]) - 1
	buffer := p[c][last]
	p[c] = p[c][:last]
	return append(buffer, payload...)
}

// put takes back a buffer from clone, or nil.
func (p *pool) put(buffer []byte) {
	if buffer != nil {
		c := class(cap(buffer))
		p[c] = append(p[c], buffer[:0])
	}
}
