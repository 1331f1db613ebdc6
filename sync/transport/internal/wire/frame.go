package wire

import (
	"bufio"
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/ecsgen/ecsgen/sync/transport"
)

// A frame is the unsigned varint number<<3 | kind. For messages and goodbyes, that
// number of bytes follows.
type frame struct {
	kind    kind
	number  int
	payload []byte
}

type kind uint8

const (
	reliable         kind = iota // equal to transport.Reliable
	unreliable                   // equal to transport.Unreliable
	reliableCredit               // bytes that the game has polled; with zero, a heartbeat
	unreliableCredit             // the same, of unreliable messages that came on the stream
	hello                        // each end's first frame: its idle timeout in milliseconds
	goodbye                      // the last frame: a reason. The receiver closes the connection.
	kindBits         = 3
)

// largest is the limit of each kind's number.
var largest = [...]uint64{
	reliable:         transport.MaxReliable,
	unreliable:       transport.MaxUnreliable,
	reliableCredit:   transport.MaxQueued,
	unreliableCredit: transport.MaxQueued,
	hello:            math.MaxInt32,
	goodbye:          transport.MaxReason,
}

// violation is something that no correct peer sends.
type violation string

func (v violation) Error() string { return "protocol violation: " + string(v) }

func appendNumber(buffer []byte, k kind, number int) []byte {
	return binary.AppendUvarint(buffer, uint64(number)<<kindBits|uint64(k))
}

func appendPayload(buffer []byte, k kind, payload []byte) []byte {
	return append(appendNumber(buffer, k, len(payload)), payload...)
}

type decoder struct {
	stream  *bufio.Reader
	scratch []byte
}

// next reads a frame, whose payload lasts until the next call.
func (d *decoder) next() (frame, error) {
	header, err := binary.ReadUvarint(d.stream)
	if err != nil {
		return frame{}, err
	}
	k, number := kind(header&(1<<kindBits-1)), header>>kindBits
	switch {
	case int(k) >= len(largest):
		return frame{}, violation(fmt.Sprintf("a frame of unknown kind %d", k))
	case number > largest[k]:
		return frame{}, violation(fmt.Sprintf("a frame of kind %d counts %d, and the limit is %d", k, number, largest[k]))
	}
	f := frame{kind: k, number: int(number)}
	if k == reliable || k == unreliable || k == goodbye {
		d.scratch = slices.Grow(d.scratch[:0], f.number)[:f.number]
		f.payload = d.scratch
		_, err = io.ReadFull(d.stream, f.payload)
	}
	return f, err
}
