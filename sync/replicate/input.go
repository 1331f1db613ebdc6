package replicate

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/ecsgen/ecsgen/runtime/blit"
	"github.com/ecsgen/ecsgen/sync/internal/peer"
)

// An input is a player's for one tick, and the moment that it was aimed at.
type input struct {
	wire   []byte
	moment moment
}

const (
	// maxInputHead is the most that appendInput writes before an input's own bytes.
	maxInputHead = 16
	// maxMiss bounds how far a moment that is coded by the one before may be from the expected one, in parts.
	maxMiss = 1 << 11
)

// appendInput writes an input of a kindInput, given the one before it there. Inputs are sent many times
// each, so one that repeats the last, a tick later, takes one byte. The parts are:
//
//   - twice a code, plus 1 if the input's bytes differ from those before. The code is 1 for the same
//     moment, 2 plus the moment's distance from the expected one in zigzag form, or else 0;
//   - for code 0, the moment's from, span and part;
//   - if the bytes differ, their number and the bytes.
func appendInput(b []byte, before, in input) []byte {
	code, changed := momentCode(before.moment, in.moment), uint64(0)
	if !slices.Equal(before.wire, in.wire) {
		changed = 1
	}
	b = binary.AppendUvarint(b, code<<1|changed)
	if m := in.moment; code == 0 {
		b = append(binary.AppendUvarint(binary.AppendUvarint(b, m.from), uint64(m.span)), m.part)
	}
	if changed != 0 {
		b = append(binary.AppendUvarint(b, uint64(len(in.wire))), in.wire...)
	}
	return b
}

// readInput is the reverse. It leaves a fault in r.
func readInput(r *blit.Reader, before input) input {
	head, in := r.Uvarint(), before
	switch code, m := head>>1, before.moment; {
	case code == 0:
		from, span := r.Uvarint(), r.Uvarint()
		in.moment = moment{from, uint16(span), r.Uint8()}
		if span > math.MaxUint16 {
			r.Invalid("span", span)
		}
	case code == 1:
	case m.span == 0 || code > 2*maxMiss:
		r.Invalid("moment", code)
	default:
		parts := m.expectedPart() + (int64((code-2)>>1) ^ -int64(code&1))
		in.moment = moment{m.from + uint64(parts>>partBits*int64(m.span)), m.span, uint8(parts)}
	}
	if in.moment.from > maxCounter {
		r.Invalid("moment", in.moment.from)
	}
	if head&1 != 0 {
		size := r.Uvarint()
		if size > peer.MaxInput {
			r.Invalid("size", size)
		}
		in.wire = r.Bytes(int(min(size, peer.MaxInput)))
	}
	return in
}

// expectedPart returns the part a tick later, which may lie in the next span.
func (m moment) expectedPart() int64 { return int64(m.part) + 1<<partBits/int64(m.span) }

func momentCode(before, m moment) uint64 {
	if m == before {
		return 1
	}
	span, moved := int64(m.span), int64(m.from-before.from)
	if span == 0 || m.span != before.span || moved%span != 0 {
		return 0
	}
	miss := moved/span<<partBits + int64(m.part) - before.expectedPart()
	if miss <= -maxMiss || miss >= maxMiss {
		return 0
	}
	return 2 + uint64(miss<<1^miss>>63)
}
