//go:build unix

package manual

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"hash/crc32"
	"io/fs"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"golang.org/x/mod/module"
	"golang.org/x/mod/zip"
)

var (
	install = flag.Bool("install", false, "install ecsgen outside the checkout, and follow the tutorial and the how-tos")
	full    = flag.Bool("full", false, "as -install, and compile the command three more times: vendored, for Windows and for macOS")
)

// A machine is a stranger's computer, on which the checkout is a published release. It has its own
// module cache and git settings, and a space in every path. It shares only the build cache and
// GOFLAGS, so that the standard library is compiled once.
type machine struct {
	home    string
	env     []string
	release module.Version
}

var stranger machine

func TestMain(m *testing.M) {
	code := m.Run()
	if stranger.home != "" {
		_ = os.RemoveAll(stranger.home) // a leftover only makes the next run slower
	}
	os.Exit(code)
}

var setUp = sync.OnceValue(stranger.setUp)

// newTerminal opens a terminal in a new folder of the stranger's machine, if the flag asks for it.
func newTerminal(t *testing.T, asked *bool, flagName string) *terminal {
	t.Helper()
	if !*asked && !*full {
		t.Skipf("it compiles ecsgen anew: pass -%s", flagName)
	}
	if err := setUp(); err != nil {
		t.Fatal(err)
	}
	dir := stranger.path(strings.ReplaceAll(t.Name(), "/", " "))
	if err := os.Mkdir(dir, 0o777); err != nil {
		t.Fatal(err)
	}
	bin := filepath.Join(dir, "bin")
	term := &terminal{t: t, dir: dir, env: stranger.env}
	return term.with("GOBIN="+bin, "PATH="+strings.Join([]string{bin, os.Getenv("PATH")}, ":"))
}

func (m *machine) path(names ...string) string {
	return filepath.Join(append([]string{m.home}, names...)...)
}

func fileURL(path string) string { return (&url.URL{Scheme: "file", Path: path}).String() }

func (m *machine) setUp() error {
	// The build cache knows a package by its folder, so a second run in the same one is quick.
	home := filepath.Join(os.TempDir(), "ecsgen manual")
	if err := os.Mkdir(home, 0o700); err != nil {
		if home, err = os.MkdirTemp("", "ecsgen manual "); err != nil {
			return err
		}
	}
	m.home = home
	caches, err := exec.Command("go", "env", "GOMODCACHE", "GOCACHE").Output()
	if err != nil {
		return err
	}
	modules, builds, _ := strings.Cut(strings.TrimSpace(string(caches)), "\n")
	// A git hook's variables would point git at the checkout's own repository.
	inherited := slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "GIT_") })
	m.env = append(inherited,
		"GOENV=off", "GOWORK=", "GOTOOLCHAIN=local", "GOFLAGS=-modcacherw "+os.Getenv("GOFLAGS"), "GOCACHE="+builds, "GOMODCACHE="+m.path("module cache"),
		"GOPROXY="+fileURL(m.path("proxy"))+","+fileURL(filepath.Join(modules, "cache", "download")),
		"GOSUMDB=off", "GOPRIVATE=", "GONOPROXY=", "GOVCS=",
		"GIT_CONFIG_GLOBAL="+m.path("gitconfig"), "GIT_CONFIG_NOSYSTEM=1", "GIT_ALLOW_PROTOCOL=file",
		"GOGC=400") // for the compiler, which is most of the time
	if err := m.copyCheckout(); err != nil {
		return err
	}
	return errors.Join(m.publishZip(), m.publishRepository())
}

// copyCheckout copies what a commit of the working tree would hold. Its version is a hash of the
// code, because the build cache has an index of each version and trusts that it never changes.
func (m *machine) copyCheckout() error {
	names, err := exec.Command("git", "-C", root, "ls-files", "-z", "--cached", "--others", "--exclude-standard").Output()
	if err != nil {
		return fmt.Errorf("listing the checkout's files with git: %w", err)
	}
	hash := crc32.NewIEEE()
	for name := range strings.SplitSeq(strings.TrimSuffix(string(names), "\x00"), "\x00") {
		content, err := os.ReadFile(filepath.Join(root, name))
		if err == nil {
			err = writeFile(m.path("clone", name), content)
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		if filepath.Ext(name) != ".md" {
			fmt.Fprintf(hash, "%s\x00%s\x00", name, content)
		}
	}
	m.release = module.Version{Path: modulePath, Version: fmt.Sprint("v1.0.", hash.Sum32())}
	return nil
}

// publishZip lays the release out as a module proxy serves it.
func (m *machine) publishZip() error {
	var archive bytes.Buffer
	if err := zip.CreateFromDir(&archive, m.release, m.path("clone")); err != nil {
		return err
	}
	goMod, err := os.ReadFile(m.path("clone", "go.mod"))
	for name, content := range map[string][]byte{
		"list":                      []byte(m.release.Version + "\n"),
		m.release.Version + ".info": fmt.Appendf(nil, `{"Version": %q}`, m.release.Version),
		m.release.Version + ".mod":  goMod,
		m.release.Version + ".zip":  archive.Bytes(),
	} {
		err = errors.Join(err, writeFile(m.path("proxy", modulePath, "@v", name), content))
	}
	return err
}

// publishRepository makes a bare repository, and has git take it for the module's URL.
func (m *machine) publishRepository() error {
	bare := m.path("ecsgen.git")
	for _, args := range [][]string{
		{"init"},
		{"add", "."},
		{"-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "-m", "Release"},
		{"tag", m.release.Version},
		{"clone", "--bare", ".", bare},
		{"config", "--global", "url." + fileURL(bare) + ".insteadOf", "https://" + modulePath},
	} {
		git := exec.Command("git", args...)
		git.Dir, git.Env = m.path("clone"), m.env
		if out, err := git.CombinedOutput(); err != nil {
			return fmt.Errorf("git %s: %w\n%s", args, err, out)
		}
	}
	return nil
}

// forgetRelease empties the module cache of ecsgen, so that it has to be fetched again.
func (m *machine) forgetRelease() error {
	return errors.Join(
		os.RemoveAll(m.path("module cache", m.release.String())),
		os.RemoveAll(m.path("module cache", "cache", "download", modulePath)))
}

func writeFile(path string, content []byte) error {
	return errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, content, 0o666))
}
