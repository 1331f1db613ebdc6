package atomicfile

import (
	"errors"
	"os"
	"time"

	"golang.org/x/sys/windows"
)

// commit retries for a second, because a virus scanner or an indexer that has
// either file open makes the rename fail.
func commit(temporary, path string) error {
	err := os.Rename(temporary, path)
	for wait := time.Millisecond; wait < time.Second && busy(err); wait *= 2 {
		time.Sleep(wait)
		err = os.Rename(temporary, path)
	}
	if err != nil {
		return err
	}
	// Windows cannot flush a folder, but flushing the file commits its new name.
	f, err := os.OpenFile(path, os.O_WRONLY, 0)
	if busy(err) {
		return nil // the content is on the disk already
	} else if err != nil {
		return err
	}
	return errors.Join(f.Sync(), f.Close())
}

func busy(err error) bool {
	return errors.Is(err, windows.ERROR_ACCESS_DENIED) || errors.Is(err, windows.ERROR_SHARING_VIOLATION)
}
