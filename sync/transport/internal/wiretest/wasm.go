package wiretest

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// BuildForJS compiles the calling package's tests with GOOS=js. It returns the binary, and
// the folder that has Go's scripts to load it.
func BuildForJS(t *testing.T) (binary, loaders string) {
	goCommand := func(args ...string) string {
		command := exec.CommandContext(t.Context(), "go", args...)
		command.Env, command.Stderr = append(os.Environ(), "GOOS=js", "GOARCH=wasm"), t.Output()
		out, err := command.Output()
		if err != nil {
			t.Fatalf("go %s: %v", args[0], err)
		}
		return strings.TrimSpace(string(out))
	}
	// Go's cache of test results knows only the files that this process has looked at.
	transports := filepath.Join(filepath.Dir(goCommand("env", "GOMOD")), "sync", "transport")
	if err := filepath.WalkDir(transports, func(_ string, _ os.DirEntry, err error) error { return err }); err != nil {
		t.Fatal(err)
	}
	binary = filepath.Join(t.TempDir(), "test.wasm")
	goCommand("test", "-c", "-vet=off", "-ldflags=-s", "-o", binary)
	return binary, filepath.Join(goCommand("env", "GOROOT"), "lib", "wasm")
}
