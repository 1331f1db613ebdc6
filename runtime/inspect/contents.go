package inspect

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"path/filepath"

	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/inspect/internal/view"
	"github.com/ecsgen/ecsgen/runtime/internal/plainfile"
	"github.com/ecsgen/ecsgen/runtime/internal/snapshot"
	"github.com/ecsgen/ecsgen/runtime/record"
)

// contents is what a file held when it was opened.
type contents struct {
	id    string
	info  fs.FileInfo
	about fileStatus
	// A replay has its keyframes, and the others their worlds.
	replay *record.Replay
	report *record.Report
	worlds []*ecs.World

	// view is the state that was read last, which is the keyframe or the world number at.
	view *view.World
	at   int
}

func openContents(path string, memory int64) (*contents, error) {
	f := &contents{id: newID(), about: fileStatus{Name: filepath.Base(path)}}
	if err := f.open(path, memory); err != nil {
		return nil, printableError{err}
	}
	return f, nil
}

// open tries each reader in turn. Each looks at the first bytes before it reads on.
func (f *contents) open(path string, memory int64) (err error) {
	f.info, err = plainfile.Stat(path)
	switch {
	case errors.Is(err, plainfile.ErrOther):
		return fmt.Errorf("%s is not a regular file: name a save, a replay or a desync report", path)
	case err != nil:
		return err
	case f.info.Size() == 0:
		return fmt.Errorf("%s is empty", path)
	}
	limit := record.WithMemoryLimit(memory)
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
	w, err := openSave(path, f.info.Size(), memory)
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

func (f *contents) close() error {
	if f.replay == nil {
		return nil
	}
	return f.replay.Close()
}

// number returns which of the file's states is nearest to a place. Every file has one for any
// place, so a link or a page that was made for another file still shows something.
func (f *contents) number(at place) int {
	switch {
	case f.replay != nil:
		return max(f.replay.KeyframeAt(at.tick), 0)
	case f.report != nil && at.remote:
		return 1
	default:
		return 0
	}
}

func (f *contents) state(at place) (*view.World, error) {
	if n := f.number(at); f.view == nil || f.at != n {
		f.view = nil // so that two keyframes are not held at once
		w, err := f.world(n)
		if err != nil {
			return nil, err
		}
		f.view, f.at = view.Of(w, w), n
	}
	return f.view, nil
}

func (f *contents) world(n int) (*ecs.World, error) {
	if f.replay == nil {
		return f.worlds[n], nil
	}
	w, err := f.replay.World(n)
	if err == nil && f.replay.Header().Assets != 0 {
		_ = f.replay.Restore(w, n) // this lends it the replay's assets; if they cannot be read, the state is still worth showing
	}
	return w, err
}
