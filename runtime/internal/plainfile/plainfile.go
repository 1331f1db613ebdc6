// Package plainfile tells files that hold bytes from folders, pipes and devices,
// on which a read could wait forever.
package plainfile

import (
	"errors"
	"io/fs"
	"os"
)

// ErrOther is the error for a folder, pipe, socket or device.
var ErrOther = errors.New("it is not a regular file")

// Stat describes the file at path, after any links, or returns [ErrOther].
func Stat(path string) (fs.FileInfo, error) {
	return check(os.Stat(path))
}

// check accepts more than FileMode.IsRegular does, because Windows marks a file
// that cloud storage manages as irregular. A junction has the same mark, but
// os.Stat describes the folder that it leads to.
func check(info fs.FileInfo, err error) (fs.FileInfo, error) {
	if err != nil {
		return nil, err
	}
	if info.Mode().Type()&^fs.ModeIrregular != 0 {
		return nil, ErrOther
	}
	return info, nil
}
