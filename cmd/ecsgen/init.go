package main

import (
	"bytes"
	"cmp"
	"embed"
	"errors"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/mod/module"

	"github.com/ecsgen/ecsgen/gen"
	"github.com/ecsgen/ecsgen/schema"
)

// The starter's files end in .txt so that they are no part of this module's build.
//
//go:embed starter
var starter embed.FS

func initProject(flags *flag.FlagSet) action {
	path := flags.String("module", "", "the new module's `PATH` (default: example.com/ and the folder's name)")
	clone := replaceFlag(flags)
	return func(args []string, stdout, _ io.Writer) error {
		if len(args) != 1 {
			return usageError("name one folder to create")
		}
		if err := writeStarter(args[0], *path, *clone); err != nil {
			return err
		}
		fmt.Fprintf(stdout, "Wrote a starter game in %s. In that folder:\n\n", args[0])
		if workspace, _ := goCommand(args[0], nil, "env", "GOWORK").Output(); !isOff(workspace) {
			fmt.Fprintln(stdout, "  go work use .         add it to the workspace around it")
		}
		fmt.Fprint(stdout, "  go run .              play it\n  go generate           after each change to schema.yaml\n"+
			"  go tool ecsgen watch  keep it running while you edit\n")
		return nil
	}
}

func isOff(setting []byte) bool {
	text := string(bytes.TrimSpace(setting))
	return text == "" || text == "off"
}

func replaceFlag(flags *flag.FlagSet) *string {
	return flags.String("replace", "", "use the clone of ecsgen in `DIR` (default: where this ecsgen came from)")
}

// writeStarter makes a module that builds at once. If it fails, it leaves nothing behind.
func writeStarter(dir, path, clone string) (err error) {
	if _, err := exec.LookPath("go"); err != nil {
		return fmt.Errorf("the starter needs the go command: install Go, or add it to PATH (%w)", err)
	}
	files, err := starterFiles(dir, path, clone)
	if err != nil {
		return err
	}
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if i := slices.IndexFunc(entries, isVisible); i >= 0 {
		return fmt.Errorf("%s is not empty, since it holds %s: name a new or empty folder", dir, entries[i].Name())
	}
	created := missingFolders(dir)
	defer func() {
		if err != nil {
			removeStarter(dir, created)
		}
	}()
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	for name, content := range files {
		if err := os.WriteFile(filepath.Join(dir, name), content, 0o666); err != nil {
			return err
		}
	}
	p, err := gen.Load([]string{filepath.Join(dir, "schema.yaml")}, "")
	if err != nil {
		return err
	}
	if err := p.Write(); err != nil {
		return err
	}
	if out, err := goCommand(dir, outsideWorkspace, "mod", "tidy").CombinedOutput(); err != nil {
		return fmt.Errorf("go mod tidy failed (%w):\n%sIf ecsgen cannot be downloaded, name a clone of it with -replace DIR", err, out)
	}
	return nil
}

// isVisible is false for what git, editors and file managers put in a folder that its owner thinks empty.
func isVisible(entry fs.DirEntry) bool { return !strings.HasPrefix(entry.Name(), ".") }

// missingFolders returns dir and its parents, innermost first, as far as they do not exist.
func missingFolders(dir string) (missing []string) {
	for dir = filepath.Clean(dir); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Lstat(dir); !errors.Is(err, fs.ErrNotExist) {
			break
		}
		missing = append(missing, dir)
	}
	return missing
}

// removeStarter drops its errors, because the one that led here is the one to report.
func removeStarter(dir string, created []string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if isVisible(entry) {
			_ = os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
	for _, folder := range created {
		_ = os.Remove(folder)
	}
}

var notInPath = regexp.MustCompile(`[^a-z0-9]+`)

func starterFiles(dir, path, clone string) (map[string][]byte, error) {
	absolute, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	if path == "" {
		name := strings.Trim(notInPath.ReplaceAllString(strings.ToLower(filepath.Base(absolute)), "-"), "-")
		if path = "example.com/" + cmp.Or(name, "game"); module.CheckPath(path) != nil {
			path = "example.com/game"
		}
	}
	if err := module.CheckImportPath(path); err != nil {
		return nil, usageError(err.Error())
	}
	from, err := findOrigin(ownModule(), builtInClone(), clone)
	if err != nil {
		return nil, err
	}
	files, err := from.moduleFiles(path)
	if err != nil {
		return nil, err
	}
	files["ecsgen.schema.json"] = schema.JSONSchema()
	entries, err := starter.ReadDir("starter")
	for _, entry := range entries {
		content, readErr := starter.ReadFile("starter/" + entry.Name())
		files[strings.TrimSuffix(entry.Name(), ".txt")], err = content, errors.Join(err, readErr)
	}
	return files, err
}

var outsideWorkspace = []string{"GOWORK=off"}

func goCommand(dir string, env []string, args ...string) *exec.Cmd {
	cmd := exec.Command("go", args...)
	cmd.Dir = dir
	cmd.Env = append(cmd.Environ(), env...)
	return cmd
}
