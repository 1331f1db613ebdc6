package gen

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func writeFiles(t testing.TB, dir string, files map[string]string) {
	t.Helper()
	for name, content := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
			t.Fatal(err)
		}
	}
}

func readDir(t testing.TB, dir string) map[string]string {
	t.Helper()
	entries, err := os.ReadDir(dir)
	if err != nil {
		t.Fatal(err)
	}
	files := map[string]string{}
	for _, entry := range entries {
		content, _ := os.ReadFile(filepath.Join(dir, entry.Name())) // a folder reads as empty
		files[entry.Name()] = string(content)
	}
	return files
}

// downstream makes the module example.com/down, which uses this checkout.
func downstream(t testing.TB, files map[string]string) string {
	t.Helper()
	root, err := filepath.Abs("..")
	if err != nil {
		t.Fatal(err)
	}
	own, dir := readDir(t, root), t.TempDir()
	_, requirements, _ := strings.Cut(own["go.mod"], "\n")
	files["go.sum"] = own["go.sum"]
	files["go.mod"] = "module example.com/down\n" + requirements + "\nrequire " + rootPath + " v0.0.0\nreplace " + rootPath + ` => "` + filepath.ToSlash(root) + "\"\n"
	writeFiles(t, dir, files)
	t.Setenv("GOWORK", "off")
	return dir
}

func goCommand(t testing.TB, dir string, args ...string) string {
	t.Helper()
	cmd := exec.Command("go", args...)
	cmd.Dir = dir
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("go %s: %v\n%s", strings.Join(args, " "), err, out)
	}
	return string(out)
}

// generateIn generates from all the YAML files in dir.
func generateIn(dir string) error {
	paths, err := filepath.Glob(filepath.Join(dir, "*.yaml"))
	if err != nil {
		return err
	}
	p, err := Load(paths, "")
	if err != nil {
		return err
	}
	return p.Write()
}

func mustGenerate(t testing.TB, root string, dirs ...string) {
	t.Helper()
	for _, dir := range dirs {
		if err := generateIn(filepath.Join(root, dir)); err != nil {
			t.Fatalf("%s: %v", dir, err)
		}
	}
}
