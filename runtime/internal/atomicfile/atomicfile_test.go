package atomicfile

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func text(s string) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := io.WriteString(w, s)
		return err
	}
}

// existing returns a file that holds "old", alone in its folder.
func existing(t *testing.T) string {
	path := filepath.Join(t.TempDir(), strings.Repeat("n", 250))
	if err := Write(path, text("old")); err != nil {
		t.Fatal(err)
	}
	return path
}

func want(t *testing.T, path, content string, files int) {
	t.Helper()
	got, err := os.ReadFile(path)
	if entries, _ := os.ReadDir(filepath.Dir(path)); err != nil || string(got) != content || len(entries) != files {
		t.Errorf("the file holds %q among %d files (%v), want %q among %d", got, len(entries), err, content, files)
	}
}

func TestWriteReplacesTheFileOnlyAtTheEnd(t *testing.T) {
	path := existing(t)
	t.Chdir(filepath.Dir(path))
	err := Write(filepath.Base(path), func(w io.Writer) error {
		defer want(t, path, "old", 2)
		return text("new")(w)
	})
	if err != nil {
		t.Fatal(err)
	}
	want(t, path, "new", 1)
}

func TestFailedWriteLeavesTheOldFileAndNoOther(t *testing.T) {
	path := existing(t)
	if err := Write(path, func(w io.Writer) error { return errors.Join(text("half")(w), io.ErrShortWrite) }); !errors.Is(err, io.ErrShortWrite) {
		t.Error(err)
	}
	for _, bad := range []string{filepath.Dir(path), filepath.Join(filepath.Dir(path), "missing", "file"), ""} {
		if err := Write(bad, text("new")); err == nil {
			t.Errorf("wrote %q", bad)
		}
	}
	want(t, path, "old", 1)
}
