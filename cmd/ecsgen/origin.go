package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/semver"
)

// An origin is where a new module gets ecsgen from.
type origin struct {
	version string
	// replacement is a clone's folder or, with replacementVersion, another module.
	replacement, replacementVersion string
	// sums are a clone's checksums, which spare the new module from looking them up.
	sums []byte
}

// findOrigin prefers a version that the go command can download. A build in a clone has a
// version too, but nobody can download that. A sum does not tell them apart: a vendored build has none.
func findOrigin(own debug.Module, inClone bool, clone string) (origin, error) {
	switch {
	case clone != "":
		return cloneAt(clone)
	case own.Replace != nil && semver.IsValid(own.Replace.Version):
		return origin{version: own.Version, replacement: own.Replace.Path, replacementVersion: own.Replace.Version}, nil
	case own.Replace == nil && semver.IsValid(own.Version) && !inClone:
		return origin{version: own.Version}, nil
	}
	_, source, _, _ := runtime.Caller(0) // relative, and so useless, after -trimpath
	working, _ := os.Getwd()
	places := []string{filepath.Dir(source), working}
	if own.Replace != nil {
		places = slices.Insert(places, 0, filepath.Clean(own.Replace.Path))
	}
	for _, dir := range places {
		for ; filepath.IsAbs(dir) && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
			if found, err := cloneAt(dir); err == nil {
				return found, nil
			}
		}
	}
	return origin{}, errors.New("this ecsgen was built from a clone that it cannot find: name the clone with -replace DIR")
}

// builtInClone reports whether the go command made this build's version up from a git checkout.
func builtInClone() bool {
	info, ok := debug.ReadBuildInfo()
	return ok && slices.ContainsFunc(info.Settings, func(s debug.BuildSetting) bool { return s.Key == "vcs" })
}

func cloneAt(dir string) (origin, error) {
	absolute, err := filepath.Abs(dir)
	if err != nil {
		return origin{}, err
	}
	if content, _ := os.ReadFile(filepath.Join(absolute, "go.mod")); modfile.ModulePath(content) != modulePath {
		return origin{}, fmt.Errorf("%s is not a clone of ecsgen: give -replace the folder whose go.mod declares %s", dir, modulePath)
	}
	sums, _ := os.ReadFile(filepath.Join(absolute, "go.sum")) // without it, go mod tidy looks them up
	return origin{version: "v0.0.0", replacement: filepath.ToSlash(absolute), sums: sums}, nil
}

// moduleFiles returns the go.mod and go.sum of a module that uses ecsgen as a library and a tool.
func (o origin) moduleFiles(path string) (map[string][]byte, error) {
	var f modfile.File
	err := errors.Join(f.AddModuleStmt(path), f.AddGoStmt("1.26.0"), f.AddTool(modulePath+"/cmd/ecsgen"), f.AddRequire(modulePath, o.version))
	if o.replacement != "" {
		err = errors.Join(err, f.AddReplace(modulePath, "", o.replacement, o.replacementVersion))
	}
	return map[string][]byte{"go.mod": modfile.Format(f.Syntax), "go.sum": o.sums}, err
}
