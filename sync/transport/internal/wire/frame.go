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

// A frame is the unsigned varint number<<3 | kind. For messages, parts and goodbyes, that
// number of bytes follows.
type frame struct {
	kind    kind
	number  int
	payload []byte
}

type kind uint8

const (
	reliable   kind = iota // a message, or the end of one that began in parts
	unreliable             // a message
	credit                 // reliable bytes that the game has polled; with zero, a heartbeat
	part                   // a piece of a reliable message, with more to come
	hello                  // each end's first frame: its idle timeout in milliseconds
	goodbye                // the last frame: a reason. The receiver closes the connection.
	mark                   // a point in the sender's traffic, counted from 1; see [window]
	receipt                // the newest mark that was read
	kindBits   = 3
)

// largest is the limit of each kind's number.
var largest = [1 << kindBits]uint64{
	reliable:   transport.MaxReliable,
	unreliable: transport.MaxUnreliable,
	credit:     transport.MaxQueued,
	part:       transport.MaxReliable,
	hello:      math.MaxInt32,
	goodbye:    transport.MaxReason,
	mark:       math.MaxInt,
	receipt:    math.MaxInt,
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

func parseHeader(header uint64) (frame, error) {
	k, number := kind(header&(1<<kindBits-1)), header>>kindBits
	if number > largest[k] {
		return frame{}, violation(fmt.Sprintf("a frame of kind %d counts %d, and the limit is %d", k, number, largest[k]))
	}
	return frame{kind: k, number: int(number)}, nil
}

// parseDatagram reads a datagram, which is one unreliable message or one mark.
func parseDatagram(datagram []byte) (frame, bool) {
	header, size := binary.Uvarint(datagram)
	f, err := parseHeader(header)
	if size <= 0 || err != nil {
		return frame{}, false
	}
	f.payload = datagram[size:]
	return f, f.kind == mark || f.kind == unreliable && f.number == len(f.payload)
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
	f, err := parseHeader(header)
	if err != nil {
		return frame{}, err
	}
	if k := f.kind; k == reliable || k == unreliable || k == part || k == goodbye {
		d.scratch = slices.Grow(d.scratch[:0], f.number)[:f.number]
		f.payload = d.scratch
		_, err = io.ReadFull(d.stream, f.payload)
	}
	return f, err
}
