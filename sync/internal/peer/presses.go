package peer

import (
	"math/bits"

	"github.com/ecsgen/ecsgen/runtime/desc"
)

// maxPresses is how many presses of one pulse can wait for a tick. It is more than a player makes
// in a stall of a few seconds, and keeps a game that reports one in every frame from lagging without end.
const maxPresses = 64

// presses counts those that wait for a tick.
type presses struct {
	// counts has an element for each byte of the input's pulses, and in that for each bit.
	counts [][8]uint8
	fresh  []byte
}

// add counts the pulses of an input.
func (p *presses) add(schema *desc.Schema, wire []byte) {
	p.fresh = p.fresh[:0]
	for value := range schema.Pulses(wire) {
		p.fresh = append(p.fresh, value...)
	}
	if p.counts == nil {
		p.counts = make([][8]uint8, len(p.fresh))
	}
	for i, b := range p.fresh {
		for ; b != 0; b &= b - 1 {
			count := &p.counts[i][bits.TrailingZeros8(b)]
			*count = min(*count+1, maxPresses)
		}
	}
}

// take sets the pulses of an input that add has seen to one press of each that waits.
func (p *presses) take(schema *desc.Schema, wire []byte) {
	counts := p.counts
	for value := range schema.Pulses(wire) {
		clear(value)
		for i := range value {
			for bit, count := range counts[i] {
				if count > 0 {
					value[i] |= 1 << bit
					counts[i][bit]--
				}
			}
		}
		counts = counts[len(value):]
	}
}
