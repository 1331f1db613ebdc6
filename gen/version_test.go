package gen

import (
	"fmt"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	runtimesupport "github.com/ecsgen/ecsgen/runtime/support"
)

// Code of another version may write without setting marks, so it must never run.
func TestStaleCodeDoesNotCompileUntilItIsGeneratedAgain(t *testing.T) {
	dir := downstream(t, map[string]string{
		"s.yaml": "fragments: {Health: {fields: {Points: uint8}}}",
		"main.go": `package main
import "fmt"
//go` + `:generate go run ` + rootPath + `/cmd/ecsgen generate s.yaml
func main() { fmt.Print(Health{Points: 7}.AppendBlit(nil)) } // no world has read the descriptor yet
`,
	})
	mustGenerate(t, dir, ".")
	current := readDir(t, dir)[descriptorFile]
	withVersion := func(v int) string {
		return strings.Replace(current, fmt.Sprint("Version ^ ", runtimesupport.Version), fmt.Sprint("Version ^ ", v), 1)
	}
	for name, stale := range map[string]string{
		"version 1": regexp.MustCompile(`type _ .*`).ReplaceAllString(current, "const _ = support.GeneratedV1"),
		"earlier":   withVersion(runtimesupport.Version - 1),
		"later":     withVersion(runtimesupport.Version + 1),
	} {
		writeFiles(t, dir, map[string]string{descriptorFile: stale})
		build := exec.Command("go", "build", ".")
		build.Dir = dir
		if out, err := build.CombinedOutput(); err == nil || !strings.Contains(string(out), "run go generate") {
			t.Errorf("%s: building gives %v: %s", name, err, out)
		}
	}
	goCommand(t, dir, "generate", ".")
	if out := goCommand(t, dir, "run", "."); out != "[7]" {
		t.Errorf("the program prints %q", out)
	}
}
