package vet

import (
	"cmp"
	"errors"
	"fmt"
	"go/format"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
)

// Fix mends the findings that have a fix and lie in the module whose root is dir,
// and returns the others. Positions in a mended file go stale, so check again.
func Fix(dir string, findings []Finding) (left []Finding, err error) {
	if dir, err = filepath.Abs(dir); err != nil {
		return nil, err
	}
	edits := map[string][]edit{}
	for _, f := range findings {
		if name := f.Position.Filename; len(f.edits) > 0 && owned(dir, name) {
			edits[name] = append(edits[name], f.edits...)
		} else {
			left = append(left, f)
		}
	}
	mended := map[string][]byte{}
	for name, list := range edits {
		if mended[name], err = edited(name, list); err != nil {
			return nil, err
		}
	}
	for _, name := range slices.Sorted(maps.Keys(mended)) {
		if err := replace(name, mended[name]); err != nil {
			return nil, err
		}
	}
	return left, nil
}

// owned reports whether a file is a writable one of the module in dir. A link
// may lead anywhere, so a file behind one is not. Links above dir do not matter.
func owned(dir, name string) bool {
	relative, err := filepath.Rel(dir, name)
	if err != nil || !filepath.IsLocal(relative) {
		return false
	}
	for p := filepath.Dir(relative); p != "."; p = filepath.Dir(p) {
		// To Lstat, neither a symbolic link nor a Windows junction is a folder.
		info, err := os.Lstat(filepath.Join(dir, p))
		if err != nil || !info.IsDir() || filepath.Base(p) == "vendor" {
			return false
		}
		if _, err := os.Stat(filepath.Join(dir, p, "go.mod")); err == nil {
			return false
		}
	}
	info, err := os.Lstat(name)
	return err == nil && info.Mode()&fs.ModeSymlink == 0 && info.Mode()&0o200 != 0
}

func edited(name string, edits []edit) ([]byte, error) {
	source, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	slices.SortStableFunc(edits, func(a, b edit) int { return cmp.Compare(a.Start, b.Start) })
	var out []byte
	done := 0
	for _, e := range edits {
		if e.Start < done || e.End > len(source) {
			return nil, fmt.Errorf("%s changed while it was checked: run again", name)
		}
		out, done = append(append(out, source[done:e.Start]...), e.Text...), e.End
	}
	if out, err = format.Source(append(out, source[done:]...)); err != nil {
		return nil, fmt.Errorf("%s:%w", name, err)
	}
	return out, nil
}

// replace leaves the old file whole if it fails.
func replace(name string, content []byte) error {
	info, err := os.Stat(name)
	if err != nil {
		return err
	}
	temp, err := os.CreateTemp(filepath.Dir(name), ".ecsgen-*")
	if err != nil {
		return err
	}
	defer os.Remove(temp.Name())
	_, err = temp.Write(content)
	if err = errors.Join(err, temp.Close(), os.Chmod(temp.Name(), info.Mode().Perm())); err != nil {
		return err
	}
	return os.Rename(temp.Name(), name)
}
