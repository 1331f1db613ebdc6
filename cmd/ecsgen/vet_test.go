package main

import (
	"os"
	"os/exec"
	"strings"
	"testing"
)

const vetFixtures = "../../gen/vet/testdata/"

func TestVetExitCodes(t *testing.T) {
	for _, c := range []struct {
		args []string
		code int
		want string
	}{
		{nil, 2, "name the packages"},
		{[]string{"-fast", "."}, 2, "-fast"},
		{[]string{"./nowhere"}, 1, "nowhere"},
		{[]string{vetFixtures + "toint"}, 1, "toint.go:9:6: int32(x) differs"},
		{[]string{vetFixtures + "deep"}, 0, ""},
	} {
		var stdout, stderr strings.Builder
		code := run(append([]string{"vet"}, c.args...), &stdout, &stderr)
		if code != c.code || !strings.Contains(stderr.String(), c.want) || code == 0 && stderr.Len() > 0 {
			t.Errorf("vet %v: exit %d with %q, want %d with %q", c.args, code, &stderr, c.code, c.want)
		}
	}
}

// go vet runs the tool on each standard package below the fixture too.
func TestGoVetCarriesFindingsAcrossPackages(t *testing.T) {
	if testing.Short() {
		t.Skip("builds the command")
	}
	tool := t.TempDir() + string(os.PathSeparator) + "ecsgen.exe"
	if out, err := exec.Command("go", "build", "-buildvcs=false", "-o", tool, ".").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	out, err := exec.Command("go", "vet", "-vettool="+tool, vetFixtures+"reach").CombinedOutput()
	if err == nil || !strings.Contains(string(out), "deep.go:6:14: time.Now") || strings.Contains(string(out), "reach_test.go") {
		t.Errorf("go vet: %v\n%s", err, out)
	}
}
