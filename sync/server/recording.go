package server

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"time"
)

// A recording writes a match's replay to a new file. It makes that at the first write, so a match that never starts leaves none.
type recording struct {
	folder, match string
	log           *slog.Logger
	file          *os.File
}

// checkReplays finds out before the first match whether it can be recorded.
func checkReplays(folder string) error {
	if folder == "" {
		return nil
	}
	if err := os.MkdirAll(folder, 0o755); err != nil {
		return fmt.Errorf("the folder for replays: %w", err)
	}
	file, err := os.CreateTemp(folder, ".check")
	if err != nil {
		return fmt.Errorf("the folder for replays: %w", err)
	}
	return errors.Join(file.Close(), os.Remove(file.Name()))
}

func (r *recording) Write(p []byte) (_ int, err error) {
	if r.file == nil {
		// The random part keeps apart the matches of one name and second, also those of other servers.
		pattern := fmt.Sprintf("%s-%s-*.replay", time.Now().UTC().Format("20060102T150405Z"), cmp.Or(r.match, "match"))
		if r.file, err = os.CreateTemp(r.folder, pattern); err != nil {
			return 0, err
		}
		r.log.Info("recording", "file", r.file.Name())
	}
	return r.file.Write(p)
}

func (r *recording) close() error {
	if r.file == nil {
		return nil
	}
	return r.file.Close()
}
