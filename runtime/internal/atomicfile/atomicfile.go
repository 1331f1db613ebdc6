// Package atomicfile replaces a file so that a crash or a full disk leaves
// either the old content or the new, whole.
package atomicfile

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/ecsgen/ecsgen/runtime/internal/plainfile"
)

// Write replaces the file at path with what write produces, and returns once
// that is on the disk. It follows symbolic links and keeps the permissions of
// an existing file. A crash can leave a file ".ecsgen-*.tmp" beside it.
func Write(path string, write func(io.Writer) error) error {
	if err := replace(path, write); err != nil {
		return fmt.Errorf("writing %s: %w", path, err)
	}
	return nil
}

func replace(path string, write func(io.Writer) error) error {
	path, old, err := resolve(path)
	if err != nil {
		return err
	}
	mode := fs.FileMode(0o666)
	if old != nil {
		mode = old.Mode().Perm()
	}
	f, err := os.OpenFile(folder(path)+".ecsgen-"+rand.Text()+".tmp", os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	defer os.Remove(f.Name()) // there is nothing to remove once it is renamed
	defer f.Close()
	if old != nil {
		_ = f.Chmod(mode) // undoes the umask, on file systems that have permissions
	}
	if err := write(f); err != nil {
		return err
	}
	if err := errors.Join(f.Sync(), f.Close()); err != nil {
		return err
	}
	return commit(f.Name(), path)
}

// folder returns path up to its last separator. filepath.Dir and Join would
// drop a ".." together with the name before it, which may be a link.
func folder(path string) string {
	dir, _ := filepath.Split(path)
	return dir
}

// resolve returns the name to replace, and the file that has it now, or nil.
func resolve(path string) (target string, old fs.FileInfo, err error) {
	if path == "" {
		return "", nil, errors.New("the path is empty")
	}
	old, err = plainfile.Stat(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", nil, err
	}
	target, found, err := followLinks(path)
	// Windows reads a ".." in a path by its spelling, and in a link by where the link really is.
	if err == nil && target != path && old != nil && !os.SameFile(old, found) {
		return "", nil, fmt.Errorf("its symbolic link names %s, but opens another file: give the path of the file itself", target)
	}
	return target, old, err
}

// followLinks follows the last element of path until it is no symbolic link, or
// does not exist. It leaves the folders on the way to the operating system:
// filepath.EvalSymlinks fails on those below a Windows junction.
func followLinks(path string) (target string, found fs.FileInfo, err error) {
	const maxLinks = 64
	for range maxLinks {
		found, err = os.Lstat(path)
		if errors.Is(err, fs.ErrNotExist) {
			return path, nil, nil
		}
		if err != nil || found.Mode()&fs.ModeSymlink == 0 {
			return path, found, err
		}
		link, err := os.Readlink(path)
		if err != nil {
			return "", nil, err
		}
		path = besideLink(path, link)
	}
	return "", nil, errors.New("its symbolic links form a loop")
}

// besideLink returns the path that the link at path means by target.
func besideLink(path, target string) string {
	switch {
	case filepath.IsAbs(target):
		return target
	case target != "" && os.IsPathSeparator(target[0]): // on Windows, the root of the link's drive
		return filepath.VolumeName(path) + target
	default:
		return folder(path) + target
	}
}
