package inspect

import (
	"context"
	"errors"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"sync"

	"github.com/ecsgen/ecsgen/runtime/inspect/internal/view"
)

// A File is an open save, snapshot, replay or desync report. As an [http.Handler] it
// serves the same page as an [Inspector]. Goroutines may share one.
type File struct {
	config config
	path   string

	// mu guards the rest. The page can have the contents read again, until the File is closed.
	mu       sync.Mutex
	contents *contents
	closed   bool
}

type fileStatus struct {
	Name   string        `json:"name"`
	Kind   string        `json:"kind"`
	Replay *replayStatus `json:"replay"`
	Report *reportStatus `json:"report"`
	// Keyframe is the number of the replay's that is shown.
	Keyframe int `json:"keyframe"`
	// OnDisk is "changed" or "removed" if the path no longer holds what is shown.
	OnDisk string `json:"onDisk"`
}

// OpenFile opens a file of any schema, which need not be trusted, and tells its kind from
// its content. A replay that is cut short or damaged opens with what is intact.
func OpenFile(path string, options ...Option) (*File, error) {
	c := configure(options)
	contents, err := openContents(path, c.memory)
	if err != nil {
		return nil, err
	}
	return &File{config: c, path: path, contents: contents}, nil
}

// Close releases the file.
func (f *File) Close() error {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.closed = true
	return f.contents.close()
}

// ServeHTTP serves the page and answers it.
func (f *File) ServeHTTP(w http.ResponseWriter, r *http.Request) { f.config.serve(f, w, r) }

func (f *File) read(_ context.Context, at place, use func(*view.World) error) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	w, err := f.contents.state(at)
	if err != nil {
		return err
	}
	return use(w)
}

// status still describes a replay whose keyframe is damaged, so that the page can move to another.
func (f *File) status(_ context.Context, at place) (*status, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	about := f.contents.about
	about.Keyframe, about.OnDisk = f.contents.number(at), f.onDisk()
	s := &status{Source: f.contents.id, File: &about}
	if w, err := f.contents.state(at); err != nil {
		s.Fault = err.Error()
	} else {
		s.World = w.Summary()
	}
	return s, nil
}

func (f *File) onDisk() string {
	then := f.contents.info
	switch now, err := os.Stat(f.path); {
	case errors.Is(err, fs.ErrNotExist):
		return "removed"
	case err != nil || !os.SameFile(then, now) || now.Size() != then.Size() || !now.ModTime().Equal(then.ModTime()):
		return "changed"
	default:
		return ""
	}
}

func (f *File) timing(context.Context) (*timing, error) {
	return nil, refuse(http.StatusNotFound, "a file runs no systems")
}

// control opens the file again. If that fails, what it held before is still shown.
func (f *File) control(_ context.Context, request url.Values) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	if request.Get("do") != "reopen" || f.closed {
		return refuse(http.StatusForbidden, "a file cannot be paused, stepped or edited")
	}
	contents, err := openContents(f.path, f.config.memory)
	if err != nil {
		return err
	}
	old := f.contents
	f.contents = contents
	return old.close()
}
