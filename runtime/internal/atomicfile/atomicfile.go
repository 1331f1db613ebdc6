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
	dir := filepath.Dir(path)
	f, err := os.OpenFile(filepath.Join(dir, ".ecsgen-"+rand.Text()+".tmp"), os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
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

// resolve follows links, also to a file that does not exist yet. old is nil then.
func resolve(path string) (target string, old fs.FileInfo, err error) {
	const maxLinks = 40
	for range maxLinks {
		dir, name := filepath.Split(path)
		if dir, err = filepath.EvalSymlinks(dir + "."); err != nil {
			return "", nil, err
		}
		path = filepath.Join(dir, name)
		switch old, err = os.Lstat(path); {
		case errors.Is(err, fs.ErrNotExist):
			return path, nil, nil
		case err != nil || old.Mode().IsRegular():
			return path, old, err
		case old.Mode()&fs.ModeSymlink == 0:
			return "", nil, errors.New("it is not a regular file")
		}
		if path, err = os.Readlink(path); err != nil {
			return "", nil, err
		}
		if !filepath.IsAbs(path) {
			path = dir + string(filepath.Separator) + path // Join would drop a ".." that follows a link
		}
	}
	return "", nil, errors.New("its symbolic links form a loop")
}
