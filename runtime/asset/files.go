package asset

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/ecsgen/ecsgen/schema/source"
)

// ReadFiles returns the files that [Load] would read: each that a pattern gives once, in order of path.
func ReadFiles(fsys fs.FS, patterns ...string) ([]source.File, error) {
	if len(patterns) == 0 {
		patterns = []string{"."}
	}
	var names []string
	var errs []error
	for _, pattern := range patterns {
		found, err := find(fsys, path.Clean(pattern))
		if err != nil {
			errs = append(errs, fmt.Errorf("%s: %w", pattern, err))
		}
		names = append(names, found...)
	}
	slices.Sort(names)
	var files []source.File
	for _, name := range slices.Compact(names) {
		data, err := readFile(fsys, name)
		files, errs = append(files, source.File{Name: name, Data: data}), append(errs, err)
	}
	return files, errors.Join(errs...)
}

func find(fsys fs.FS, pattern string) ([]string, error) {
	if !fs.ValidPath(pattern) {
		return nil, fmt.Errorf("%w: give a path inside the file system, with no leading / or ../", fs.ErrInvalid)
	}
	// A name that exists is never a glob, so that one with brackets works.
	roots := []string{pattern}
	switch info, err := fs.Stat(fsys, pattern); {
	case err == nil && !info.IsDir():
		return roots, nil
	case errors.Is(err, fs.ErrPermission):
		return nil, err
	case err != nil:
		if roots, err = fs.Glob(fsys, pattern); err != nil {
			return nil, fmt.Errorf("%w: close each [, and separate folders with /", err)
		}
	}
	var names []string
	for _, root := range roots {
		err := fs.WalkDir(fsys, root, func(name string, d fs.DirEntry, err error) error {
			hidden := name != pattern && strings.HasPrefix(path.Base(name), ".")
			switch {
			case hidden && d != nil && d.IsDir():
				return fs.SkipDir
			case hidden:
				return nil
			case err == nil && !d.IsDir() && isYAML(name):
				names = append(names, name)
			}
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	if len(names) == 0 {
		return nil, fmt.Errorf("%w: name a file, or a glob or folder that has .yaml or .yml files", fs.ErrNotExist)
	}
	return names, nil
}

func isYAML(name string) bool {
	ext := strings.ToLower(path.Ext(name))
	return ext == ".yaml" || ext == ".yml"
}

// readFile stops one byte past the limit, which the parser then reports.
func readFile(fsys fs.FS, name string) ([]byte, error) {
	f, err := fsys.Open(name)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return io.ReadAll(io.LimitReader(f, source.MaxFileSize+1))
}
