package watch

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/fsnotify/fsnotify"
	"github.com/zeebo/xxh3"
)

// quiet is how long the files must rest before they are read, so that a burst of writes is one change.
const quiet = 100 * time.Millisecond

// files finds changed sources. An event only says when to look, and contents decide. So it does not matter how
// an editor saves or a platform reports that, and a file that is written again as it was has not changed.
type files struct {
	notifier *fsnotify.Watcher
	// stirred gets a value once the events that may concern a source have come to rest.
	stirred chan struct{}
	project atomic.Pointer[project]
	folders atomic.Pointer[map[string]bool]
	digests map[string]uint64
}

func newFiles() (*files, error) {
	notifier, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, fmt.Errorf("cannot watch files: %w", err)
	}
	f := &files{notifier: notifier, stirred: make(chan struct{}, 1)}
	f.project.Store(&project{})
	f.folders.Store(&map[string]bool{})
	go f.listen()
	return f, nil
}

func (f *files) close() { _ = f.notifier.Close() }

// follow has later scans cover p.
func (f *files) follow(p *project) { f.project.Store(p) }

func (f *files) listen() {
	var rested <-chan time.Time
	for {
		select {
		case e, open := <-f.notifier.Events:
			if !open {
				return
			}
			if f.matters(e) {
				rested = time.After(quiet)
			}
		case <-f.notifier.Errors: // events were lost, and a scan finds what they would have said
			rested = time.After(quiet)
		case <-rested:
			select {
			case f.stirred <- struct{}{}:
			default:
			}
		}
	}
}

// matters is false for logs and saves, which a game may write so often that the files would never rest.
func (f *files) matters(e fsnotify.Event) bool {
	switch {
	case e.Op == fsnotify.Chmod:
		return false
	case f.isSource(e.Name):
		return true
	case e.Has(fsnotify.Create):
		info, err := os.Stat(e.Name)
		return err == nil && info.IsDir() && !isSkipped(e.Name)
	default:
		return e.Has(fsnotify.Remove|fsnotify.Rename) && (*f.folders.Load())[e.Name]
	}
}

func isHidden(name string) bool { return strings.HasPrefix(filepath.Base(name), ".") }

func isSkipped(dir string) bool {
	return isHidden(dir) || slices.Contains([]string{"testdata", "vendor", "node_modules"}, filepath.Base(dir))
}

func isYAML(name string) bool {
	ext := strings.ToLower(filepath.Ext(name))
	return ext == ".yaml" || ext == ".yml"
}

func (f *files) isSource(name string) bool {
	switch {
	case isHidden(name), strings.HasSuffix(name, "_test.go"):
		return false
	case isYAML(name), slices.Contains([]string{".go", ".s", ".c", ".h"}, filepath.Ext(name)):
		return true
	case slices.Contains([]string{"go.mod", "go.sum", "go.work"}, filepath.Base(name)):
		return true
	default:
		return slices.ContainsFunc(f.project.Load().embeds, func(e embed) bool { return e.covers(name) })
	}
}

// covers reports whether the pattern matches a file or a folder above it.
func (e embed) covers(name string) bool {
	inside, err := filepath.Rel(e.dir, name)
	if err != nil || !filepath.IsLocal(inside) {
		return false
	}
	for inside = filepath.ToSlash(inside); inside != "."; inside = path.Dir(inside) {
		if matches, _ := path.Match(e.pattern, inside); matches {
			return true
		}
	}
	return false
}

// generated is Go's mark of a file that go generate wrote, and so the watcher itself.
var generated = regexp.MustCompile(`(?m)^// Code generated .* DO NOT EDIT\.\r?$`)

// scan returns the sources that are new, gone or different since the last scan. It watches each
// folder before it reads it, so no change falls between the two.
func (f *files) scan() (changed []string, err error) {
	// A renamed folder keeps its watch on some platforms, under the old name.
	for _, name := range f.notifier.WatchList() {
		if _, err := os.Stat(name); err != nil {
			_ = f.notifier.Remove(name)
		}
	}
	digests, folders := map[string]uint64{}, map[string]bool{}
	for _, root := range f.project.Load().roots {
		// The separator has WalkDir follow a root that is a link. The function returns no error.
		_ = filepath.WalkDir(root+string(filepath.Separator), func(name string, entry fs.DirEntry, unreadable error) error {
			switch name = filepath.Clean(name); {
			case unreadable != nil:
			case entry.IsDir() && name != root && isSkipped(name):
				return fs.SkipDir
			case entry.IsDir():
				folders[name] = true
				if refusal := f.notifier.Add(name); refusal != nil && !errors.Is(refusal, fs.ErrNotExist) && !errors.Is(refusal, fs.ErrPermission) {
					err = fmt.Errorf("cannot watch %s: %w; raise the system's limit on watches or open files", name, refusal)
				}
			case f.isSource(name):
				if content, err := os.ReadFile(name); err == nil && !generated.Match(content[:min(len(content), 2048)]) {
					digests[name] = xxh3.Hash(content)
				}
			}
			return nil
		})
	}
	f.folders.Store(&folders)
	for name, digest := range digests {
		if old, known := f.digests[name]; !known || old != digest {
			changed = append(changed, name)
		}
		delete(f.digests, name)
	}
	for name := range f.digests {
		changed = append(changed, name)
	}
	f.digests = digests
	slices.Sort(changed)
	return changed, err
}

// relative returns a path as the author would type it.
func relative(name string) string {
	working, _ := os.Getwd()
	if short, err := filepath.Rel(working, name); err == nil {
		return short
	}
	return name
}
