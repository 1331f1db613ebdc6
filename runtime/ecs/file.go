package ecs

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/ecsgen/ecsgen/runtime/internal/atomicfile"
	"github.com/ecsgen/ecsgen/runtime/internal/plainfile"
)

// SaveFile writes a snapshot to a file, and returns once it is on the disk. A
// crash or a full disk leaves the old file whole. The folder must exist.
func (w *World) SaveFile(path string) error {
	snapshot := w.AppendSnapshot(nil)
	return atomicfile.Write(path, func(f io.Writer) error {
		_, err := f.Write(snapshot)
		return err
	})
}

// LoadFile is [World.Load] on a file. If there is none, the error matches fs.ErrNotExist.
func (w *World) LoadFile(path string, options ...LoadOption) error {
	info, err := plainfile.Stat(path)
	if errors.Is(err, plainfile.ErrOther) {
		return fmt.Errorf("%s: %w: %w", path, ErrNotSnapshot, err)
	}
	if err != nil {
		return err
	}
	if limit := configureLoad(options).untrustedLimit(info.Size()); info.Size() > limit {
		return fmt.Errorf("%s: %w", path, explainLimit(ErrTooLarge, limit))
	}
	snapshot, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	if err := w.Load(snapshot, options...); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}
