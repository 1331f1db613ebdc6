package record

import (
	"errors"
	"fmt"
	"io"

	"github.com/ecsgen/ecsgen/runtime/ecs"
)

// maxDemoRecord has room for a header with the largest descriptor.
const maxDemoRecord = 17 << 20

// A Demo is what a state-sync client was sent. Package sync/replicate writes and plays one. It keeps
// only the header in memory, and goroutines may share it.
type Demo struct {
	in     io.ReaderAt
	file   io.Closer
	header Header
	// start is the offset of the first message.
	start, size int64
}

// OpenDemo reads the header of a demo of size bytes, which need not be trusted.
// A fault after the header shows when it is reached.
func OpenDemo(in io.ReaderAt, size int64) (*Demo, error) {
	if _, err := demoFormat.check(in, size); err != nil {
		return nil, err
	}
	s := newScanner(in, preambleSize, size, maxDemoRecord)
	payload, err := s.expect(kindHeader)
	if err != nil {
		return nil, err
	}
	header, err := readHeader(payload)
	if err != nil {
		return nil, err
	}
	return &Demo{in: in, header: header, start: s.offset, size: size}, nil
}

// OpenDemoFile is [OpenDemo] on a file, which stays open until [Demo.Close].
func OpenDemoFile(path string) (*Demo, error) {
	file, size, err := openFile(path, demoFormat)
	if err != nil {
		return nil, err
	}
	d, err := OpenDemo(file, size)
	if err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", path, err), file.Close())
	}
	d.file = file
	return d, nil
}

// Close closes the file of [OpenDemoFile]. Other demos need no closing.
func (d *Demo) Close() error {
	if d.file == nil {
		return nil
	}
	return d.file.Close()
}

// Header returns what the demo was recorded with.
func (d *Demo) Header() Header { return d.header }

// A DemoReader reads a demo's messages in order.
type DemoReader struct{ scanner *scanner }

// Messages returns a reader that is at the first.
func (d *Demo) Messages() *DemoReader {
	return &DemoReader{newScanner(d.in, d.start, d.size, maxDemoRecord)}
}

// Next returns a message that is not empty, and is valid until the next call. After the last it
// returns io.EOF, and at a fault [ErrTruncated] or [ecs.ErrDamaged] with the place.
func (r *DemoReader) Next() ([]byte, error) {
	k, message, err := r.scanner.next()
	if err == nil && (k != kindMessage || len(message) == 0) {
		return nil, r.scanner.damaged("is no message")
	}
	return message, err
}

// A DemoWriter appends messages to a demo. What it has flushed is a whole demo, so there is nothing to close.
type DemoWriter struct{ output }

// NewDemoWriter begins a demo for worlds with the schema, the assets and the tick rate of w.
func NewDemoWriter(out io.Writer, w *ecs.World, gameVersion string) *DemoWriter {
	d := &DemoWriter{output{out: out, name: "demo", pending: demoFormat.appendPreamble(nil)}}
	d.addRecord(kindHeader, appendHeader(nil, w, gameVersion))
	return d
}

// Add copies a message for the next Flush.
func (d *DemoWriter) Add(message []byte) { d.addRecord(kindMessage, message) }

// Flush makes one Write of all that was added. After an error it writes no more, and returns that error.
func (d *DemoWriter) Flush() error { return d.flush() }
