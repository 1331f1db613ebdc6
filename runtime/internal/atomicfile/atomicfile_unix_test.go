//go:build linux || darwin

package atomicfile

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

// inChild runs the test again in a process of its own, where fail gets the file.
func inChild(t *testing.T, fail func(path string)) (path string, err error) {
	const variable = "ATOMICFILE_TEST_PATH"
	if path := os.Getenv(variable); path != "" {
		fail(path)
		t.Fatal("the child outlived its write")
	}
	path = existing(t)
	child := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	child.Env = append(os.Environ(), variable+"="+path)
	return path, child.Run()
}

func TestWriteThatTheKernelCutsShortLeavesTheOldFile(t *testing.T) {
	path, err := inChild(t, func(path string) {
		if syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 4096, Max: 4096}) == nil &&
			errors.Is(Write(path, text(strings.Repeat("x", 8192))), syscall.EFBIG) {
			os.Exit(7)
		}
	})
	if exit := new(exec.ExitError); !errors.As(err, &exit) || exit.ExitCode() != 7 {
		t.Errorf("the write did not fail for lack of room: %v", err)
	}
	want(t, path, "old", 1)
}

func TestCrashDuringAWriteLeavesTheOldFile(t *testing.T) {
	path, _ := inChild(t, func(path string) {
		_ = Write(path, func(w io.Writer) error {
			return errors.Join(text("half")(w), syscall.Kill(os.Getpid(), syscall.SIGKILL), io.ErrShortWrite)
		})
	})
	want(t, path, "old", 2)
}

func TestWriteKeepsLinksAndPermissions(t *testing.T) {
	path, dir := existing(t), t.TempDir()
	link, dangling, loop := filepath.Join(dir, "link"), filepath.Join(dir, "dangling"), filepath.Join(dir, "loop")
	if err := errors.Join(os.Chmod(path, 0o660), os.Symlink(path, link), os.Symlink("made", dangling), os.Symlink("loop", loop),
		Write(link, text("new")), Write(dangling, text("first"))); err != nil {
		t.Fatal(err)
	}
	want(t, path, "new", 1)
	want(t, filepath.Join(dir, "made"), "first", 4)
	if info, err := os.Stat(path); err != nil || info.Mode().Perm() != 0o660 {
		t.Errorf("the permissions changed: %v, %v", info, err)
	}
	if Write(loop, text("x")) == nil {
		t.Error("wrote through a loop of links")
	}
}

func TestWriteFollowsALinkUpFromALinkedFolder(t *testing.T) {
	root := t.TempDir()
	t.Chdir(root)
	if err := errors.Join(os.MkdirAll("disk/saves", 0o700), os.Symlink("disk/saves", "saves"), os.Symlink("../slot", "disk/saves/latest")); err != nil {
		t.Fatal(err)
	}
	for _, path := range []string{"saves/latest", "saves/latest", "saves/../slot"} {
		if err := Write(path, text(path)); err != nil {
			t.Fatal(err)
		}
		want(t, filepath.Join(root, "disk", "slot"), path, 2)
	}
}

func TestWriteRefusesAPipeAndALinkToOne(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := errors.Join(syscall.Mkfifo("pipe", 0o600), os.Symlink("pipe", "link")); err != nil {
		t.Fatal(err)
	}
	for _, path := range []string{"pipe", "link"} {
		if err := Write(path, text("x")); err == nil || !strings.Contains(err.Error(), "not a regular file") {
			t.Errorf("%s: %v", path, err)
		}
	}
}
