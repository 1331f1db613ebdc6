package ecs

import (
	"fmt"
	"io"
	"os"

	"github.com/ecsgen/ecsgen/runtime/internal/atomicfile"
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
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	if !info.Mode().IsRegular() {
		return fmt.Errorf("%s: %w: it is not a regular file", path, ErrNotSnapshot)
	}
	if c := configureLoad(info.Size(), options); info.Size() > c.limit {
		return fmt.Errorf("%s: %w", path, c.explain(ErrTooLarge))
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
