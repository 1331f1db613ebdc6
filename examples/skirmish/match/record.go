package match

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// A recording is the file of a replay. It never replaces one.
type recording struct {
	file *os.File
	// written says that the file has a replay in it.
	written bool
	// parts counts the files. A replay is of one session, so each reconnect begins another.
	parts int
}

func (r *recording) Write(p []byte) (int, error) {
	r.written = true
	return r.file.Write(p)
}

// begin has an empty file ready: at first path, and then match.2.replay for match.replay, and so on.
func (r *recording) begin(path string) (err error) {
	if r.file != nil && !r.written {
		return nil
	}
	if err := r.close(); err != nil {
		return err
	}
	for r.parts++; ; r.parts++ {
		name, extension := path, filepath.Ext(path)
		if r.parts > 1 {
			name = fmt.Sprintf("%s.%d%s", strings.TrimSuffix(path, extension), r.parts, extension)
		}
		switch r.file, err = os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644); {
		case !errors.Is(err, os.ErrExist):
			return err
		case r.parts == 1:
			return fmt.Errorf("%s exists already: move it, or record to another file", path)
		}
	}
}

// close leaves no empty file behind, which would be in the way of the next try.
func (r *recording) close() error {
	if r.file == nil {
		return nil
	}
	err := r.file.Close()
	if !r.written {
		err = errors.Join(err, os.Remove(r.file.Name()))
	}
	r.file, r.written = nil, false
	return err
}
