package record

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/ecsgen/ecsgen/runtime/blit"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/internal/atomicfile"
)

// A Report explains a desync: how two peers' states differ after one tick.
type Report struct {
	// Tick is the first after which the states were seen to differ.
	Tick uint64
	// Note is free text that is saved too, such as which peers these are.
	Note string
	// Local and Remote are the states after Tick, as [ecs.Open] builds them.
	Local, Remote *ecs.World
	// Findings has up to 1,000 differences, in the order of [ecs.Diff], with the local
	// value as A and the remote one as B. Omitted counts the rest.
	Findings []Finding
	Omitted  int
}

// NewReport compares two snapshots that were taken after tick. They need not be trusted.
func NewReport(tick uint64, local, remote []byte, options ...Option) (*Report, error) {
	return newReport(tick, local, remote, configure(options), int64(max(len(local), len(remote))))
}

// newReport is given the size of what the snapshots came from.
func newReport(tick uint64, local, remote []byte, limits limits, size int64) (*Report, error) {
	r := &Report{Tick: tick}
	var err error
	if r.Local, err = limits.open(local, size); err != nil {
		return nil, fmt.Errorf("the local state: %w", err)
	}
	if r.Remote, err = limits.open(remote, size); err != nil {
		return nil, fmt.Errorf("the remote state: %w", err)
	}
	diff := ecs.Diff(r.Local, r.Remote)
	r.Findings, r.Omitted = blame(r.Local.Schema(), diff.Entries), diff.Omitted
	return r, nil
}

// String names the tick and the first 20 findings.
func (r *Report) String() string {
	const shown = 20
	var b strings.Builder
	fmt.Fprintf(&b, "desync at tick %d", r.Tick)
	if r.Note != "" {
		fmt.Fprintf(&b, ", %q", r.Note)
	}
	if len(r.Findings) == 0 {
		return b.String() + ": the two states are equal"
	}
	b.WriteString(" (local != remote):")
	findings := r.Findings[:min(len(r.Findings), shown)]
	for _, f := range findings {
		b.WriteString("\n  " + f.String())
	}
	if more := len(r.Findings) - len(findings) + r.Omitted; more > 0 {
		fmt.Fprintf(&b, "\n  and %d more", more)
	}
	return b.String()
}

// AppendBinary appends the report's file: its tick, note and states. The error is always nil.
func (r *Report) AppendBinary(b []byte) ([]byte, error) {
	offset := -int64(len(b))
	b = appendRecord(reportFormat.appendPreamble(b), offset, kindHeader, appendSized(blit.AppendUint64(nil, r.Tick), r.Note))
	for _, w := range []*ecs.World{r.Local, r.Remote} {
		b = appendRecord(b, offset, kindSnapshot, Compress(nil, w.AppendSnapshot(nil)))
	}
	return b, nil
}

// SaveFile writes the report, and returns once it is on the disk. A crash or a full
// disk leaves the old file whole. The folder must exist.
func (r *Report) SaveFile(path string) error {
	data, _ := r.AppendBinary(nil)
	return atomicfile.Write(path, func(f io.Writer) error {
		_, err := f.Write(data)
		return err
	})
}

// OpenReport reads a report of size bytes, which need not be trusted.
func OpenReport(in io.ReaderAt, size int64, options ...Option) (*Report, error) {
	if _, err := reportFormat.check(in, size); err != nil {
		return nil, err
	}
	limits := configure(options)
	s := newScanner(in, preambleSize, size, limits.record())
	payload, err := s.expect(kindHeader)
	if err != nil {
		return nil, err
	}
	header := blit.NewReader(payload)
	tick, note := header.Uint64(), string(header.Bytes(header.Count(1)))
	if err := header.Finish(); err != nil {
		return nil, fmt.Errorf("%w: the header: %w", ecs.ErrDamaged, err)
	}
	var snapshots [2][]byte
	for i := range snapshots {
		if payload, err = s.expect(kindSnapshot); err != nil {
			return nil, err
		}
		if snapshots[i], err = limits.decompress(nil, payload, false); err != nil {
			return nil, err
		}
	}
	r, err := newReport(tick, snapshots[0], snapshots[1], limits, size)
	if err != nil {
		return nil, err
	}
	r.Note = note
	return r, nil
}

// OpenReportFile is [OpenReport] on a file.
func OpenReportFile(path string, options ...Option) (*Report, error) {
	file, size, err := openFile(path, reportFormat)
	if err != nil {
		return nil, err
	}
	r, err := OpenReport(file, size, options...)
	if err = errors.Join(err, file.Close()); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return r, nil
}
