//go:build !windows

package atomicfile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"syscall"
)

// commit renames, and then flushes the folder, which holds the name.
func commit(temporary, path string) error {
	if err := os.Rename(temporary, path); err != nil {
		return err
	}
	dir, err := os.Open(folder(path) + ".")
	if err == nil {
		defer dir.Close()
		err = dir.Sync()
	}
	// Some folders cannot be read or flushed, and then nothing more can be done.
	if err == nil || errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.EINVAL) || errors.Is(err, errors.ErrUnsupported) {
		return nil
	}
	return fmt.Errorf("the file was replaced, but a crash could bring the old one back: %w", err)
}
