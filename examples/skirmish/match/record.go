package match

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// A recording writes a replay, and never replaces a file. It makes its own at the first
// write, so that a match which never starts leaves nothing in the way of the next.
type recording struct {
	path string
	file *os.File
}

func create(path string) (*os.File, error) {
	return os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
}

// check finds out before the match whether it can be recorded.
func (r *recording) check() error {
	if r.path == "" {
		return nil
	}
	file, err := create(r.path)
	if errors.Is(err, os.ErrExist) {
		return fmt.Errorf("%s exists already: move it, or record to another file", r.path)
	} else if err != nil {
		return err
	}
	return errors.Join(file.Close(), os.Remove(r.path))
}

// Write goes to match.2.replay, and so on, if match.replay is taken by now, as after a reconnect.
func (r *recording) Write(p []byte) (_ int, err error) {
	name, extension := r.path, filepath.Ext(r.path)
	for part := 2; r.file == nil; part++ {
		if r.file, err = create(name); err != nil && !errors.Is(err, os.ErrExist) {
			return 0, err
		}
		name = fmt.Sprintf("%s.%d%s", strings.TrimSuffix(r.path, extension), part, extension)
	}
	return r.file.Write(p)
}

// close ends the file. The next write begins another.
func (r *recording) close() (err error) {
	if r.file != nil {
		err, r.file = r.file.Close(), nil
	}
	return err
}
