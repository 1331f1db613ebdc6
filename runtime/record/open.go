package record

import (
	"errors"
	"fmt"
	"os"

	"github.com/ecsgen/ecsgen/runtime/internal/plainfile"
)

// openFile returns the file with its size. It refuses folders, pipes and devices.
func openFile(path string, f format) (*os.File, int64, error) {
	info, err := plainfile.Stat(path)
	if errors.Is(err, plainfile.ErrOther) {
		return nil, 0, fmt.Errorf("%s: %w: %w", path, f.other, err)
	}
	if err != nil {
		return nil, 0, err
	}
	file, err := os.Open(path)
	return file, info.Size(), err
}
