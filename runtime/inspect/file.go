package inspect

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"net/http"
	"os"
	"path/filepath"
	"sync"

	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/inspect/internal/view"
	"github.com/ecsgen/ecsgen/runtime/internal/plainfile"
	"github.com/ecsgen/ecsgen/runtime/internal/snapshot"
	"github.com/ecsgen/ecsgen/runtime/record"
)

// A File is an open save, snapshot, replay or desync report. As an [http.Handler] it
// serves the same page as an [Inspector]. Goroutines may share one.
type File struct {
	config config
	about  fileStatus
	// A replay has its keyframes, and the others their worlds.
	replay *record.Replay
	report *record.Report
	worlds []*ecs.World

	// mu guards the state that was read last, which is number at.
	mu   sync.Mutex
	view *view.World
	at   int
}

type fileStatus struct {
	Name   string        `json:"name"`
	Kind   string        `json:"kind"`
	Replay *replayStatus `json:"replay"`
	Report *reportStatus `json:"report"`
}

// OpenFile opens a file of any schema, which need not be trusted, and tells its kind from
// its content. A replay that is cut short or damaged opens with what is intact.
func OpenFile(path string, options ...Option) (*File, error) {
	f := &File{config: configure(options), about: fileStatus{Name: filepath.Base(path)}}
	if err := f.open(path); err != nil {
		return nil, printableError{err}
	}
	return f, nil
}

// open tries each reader in turn. Each looks at the first bytes before it reads on.
func (f *File) open(path string) (err error) {
	info, err := plainfile.Stat(path)
	switch {
	case errors.Is(err, plainfile.ErrOther):
		return fmt.Errorf("%s is not a regular file: name a save, a replay or a desync report", path)
	case err != nil:
		return err
	case info.Size() == 0:
		return fmt.Errorf("%s is empty", path)
	}
	limit := record.WithMemoryLimit(f.config.memory)
	if f.replay, err = record.OpenReplayFile(path, limit); err == nil {
		f.about.Kind, f.about.Replay = "replay", describeReplay(f.replay)
	}
	if !errors.Is(err, record.ErrNotReplay) {
		return err
	}
	if f.report, err = record.OpenReportFile(path, limit); err == nil {
		f.about.Kind, f.about.Report = "desync report", describeReport(f.report)
		f.worlds = []*ecs.World{f.report.Local, f.report.Remote}
	}
	if !errors.Is(err, record.ErrNotReport) {
		return err
	}
	w, err := openSave(path, info.Size(), f.config.memory)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	f.about.Kind, f.worlds = "save", []*ecs.World{w}
	return nil
}

func openSave(path string, size, limit int64) (*ecs.World, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	const magic = snapshot.Magic
	head := make([]byte, min(size, int64(len(magic))))
	if _, err := io.ReadFull(file, head); err != nil {
		return nil, err
	}
	switch {
	case string(head) != magic[:len(head)]:
		return nil, errors.New("not an ecsgen save, replay or desync report")
	case len(head) < len(magic):
		return nil, record.ErrTruncated
	case size > min(limit, math.MaxInt):
		return nil, fmt.Errorf("%w: the file has %d bytes, and the limit is %d", ecs.ErrTooLarge, size, limit)
	}
	snapshot := make([]byte, size)
	if _, err := file.ReadAt(snapshot, 0); err != nil {
		return nil, err
	}
	return ecs.Open(snapshot, ecs.WithMemoryLimit(limit))
}

// Close releases the file.
func (f *File) Close() error {
	if f.replay == nil {
		return nil
	}
	return f.replay.Close()
}

// ServeHTTP serves the page and answers it.
func (f *File) ServeHTTP(w http.ResponseWriter, r *http.Request) { f.config.serve(f, w, r) }

func (f *File) read(_ context.Context, at int, use func(*view.World) error) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.view == nil || f.at != at {
		f.view = nil // so that two keyframes are not held at once
		w, err := f.world(at)
		if err != nil {
			return err
		}
		f.view, f.at = view.Of(w, w), at
	}
	return use(f.view)
}

func (f *File) world(at int) (*ecs.World, error) {
	switch {
	case f.replay != nil && at < len(f.replay.Keyframes()):
		return f.replay.World(at)
	case at < len(f.worlds):
		return f.worlds[at], nil
	default:
		return nil, refuse(http.StatusNotFound, "the %s has no state number %d", f.about.Kind, at)
	}
}

// status still describes a replay whose keyframe is damaged, so that the page can move to another.
func (f *File) status(ctx context.Context, at int) (*status, error) {
	s := &status{File: &f.about}
	err := f.read(ctx, at, func(w *view.World) error {
		s.World = w.Summary()
		return nil
	})
	if err != nil && !errors.As(err, new(refusal)) {
		s.Fault, err = err.Error(), nil
	}
	return s, err
}

func (f *File) control(string) error {
	return refuse(http.StatusForbidden, "a file cannot be paused or stepped")
}
