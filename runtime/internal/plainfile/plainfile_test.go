package plainfile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
)

type fakeInfo struct {
	fs.FileInfo
	mode fs.FileMode
}

func (f fakeInfo) Mode() fs.FileMode { return f.mode }

// The modes are those that os/types_windows.go and os/stat_linux.go give.
func TestOnlyFilesThatHoldBytesPass(t *testing.T) {
	for name, c := range map[string]struct {
		mode fs.FileMode
		want error
	}{
		"file":                    {0o644, nil},
		"setuid file":             {0o755 | fs.ModeSetuid, nil},
		"cloud placeholder":       {0o666 | fs.ModeIrregular, nil},
		"folder":                  {0o755 | fs.ModeDir, ErrOther},
		"folder in cloud storage": {0o777 | fs.ModeDir | fs.ModeIrregular, ErrOther},
		"pipe":                    {0o666 | fs.ModeNamedPipe, ErrOther},
		"socket":                  {0o666 | fs.ModeSocket, ErrOther},
		"disk":                    {0o660 | fs.ModeDevice, ErrOther},
		"console":                 {0o666 | fs.ModeDevice | fs.ModeCharDevice, ErrOther},
	} {
		if _, err := check(fakeInfo{mode: c.mode}, nil); !errors.Is(err, c.want) {
			t.Errorf("%s: got %v, want %v", name, err, c.want)
		}
	}
}

func TestStatReportsWhatIsThere(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "save")
	if _, err := Stat(path); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing file: %v", err)
	}
	if _, err := Stat(dir); !errors.Is(err, ErrOther) {
		t.Errorf("a folder: %v", err)
	}
	if err := os.WriteFile(path, []byte("abc"), 0o600); err != nil {
		t.Fatal(err)
	}
	if info, err := Stat(path); err != nil || info.Size() != 3 {
		t.Errorf("a file of 3 bytes: %v, %v", info, err)
	}
}
