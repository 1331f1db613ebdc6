package vet

import (
	"flag"
	"fmt"
	"go/types"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"
)

var platforms = flag.Bool("platforms", false, "run the corpus on amd64, arm64 and 386; needs linux/amd64 and qemu-user")

// corpusMain prints a hash of each body's results for the same inputs.
const corpusMain = `package main

import (
	"fmt"

	"game/corpus"

	"github.com/ecsgen/ecsgen/runtime/detmath"
)

func run(name string, body func(*corpus.Input) uint64) {
	r := detmath.NewRand(1)
	float := func() float64 { return float64(r.Float64()*4) - 2 }
	var hash uint64
	for range 1000 {
		n := r.Uint64()
		in := corpus.Input{
			A: float(), B: float(), C: float(), I: int32(n), J: int32(n >> 32), U: uint32(n >> 16), L: n, H: uint16(n), K: uint16(n >> 16),
			Small: int32(r.IntN(8)), N: r.IntN(64), Bytes: fmt.Appendf(nil, "%%064b", n), Column: make([]float64, 1),
		}
		mixed := detmath.Stream(hash, body(&in), 0)
		hash = mixed.Uint64()
	}
	fmt.Println(name, hash)
}

func main() {
%s}
`

func loadTypes(t *testing.T, patterns ...string) []*packages.Package {
	t.Helper()
	loaded, err := load(Config{}, patterns)
	if err != nil {
		t.Fatal(err)
	}
	return loaded
}

// mathBodies hands a product to each float parameter of each function of package
// math, and adds to its result. That checks what standard.go says of them.
func mathBodies(t *testing.T) string {
	source := "package corpus\n\nimport \"math\"\n"
	scope := loadTypes(t, "math")[0].Types.Scope()
	for _, name := range scope.Names() {
		f, ok := scope.Lookup(name).(*types.Func)
		if !ok || !f.Exported() {
			continue
		}
		params, results := f.Signature().Params(), f.Signature().Results()
		for product := -1; product < params.Len(); product++ {
			var args []string
			for i := range params.Len() {
				switch of := params.At(i).Type(); {
				case !isBasic(of, types.IsFloat):
					args = append(args, fmt.Sprintf("%s(in.N)", of))
				case i == product:
					args = append(args, fmt.Sprintf("%s(in.A)*%[1]s(in.B)", of))
				default:
					args = append(args, fmt.Sprintf("%s(in.C)", of))
				}
			}
			source += fmt.Sprintf("\nfunc Math%s%d(in *Input) (hash uint64) {\n", name, product+1)
			source += fmt.Sprintf("\t%s := math.%s(%s)\n", "x, y"[:3*results.Len()-2], name, strings.Join(args, ", "))
			for i := range results.Len() {
				switch of, result := results.At(i).Type(), "xy"[i:i+1]; {
				case isBasic(of, types.IsFloat):
					source += fmt.Sprintf("\thash ^= raw(float64(%s - %s(in.A)))\n", result, of)
				case isBasic(of, types.IsBoolean):
					source += fmt.Sprintf("\thash ^= flag(%s)\n", result)
				default:
					source += fmt.Sprintf("\thash ^= uint64(%s)\n", result)
				}
			}
			source += "\treturn hash\n}\n"
		}
	}
	return source
}

// differing runs the bodies on each platform, and returns where each differs from plain amd64.
func differing(t *testing.T, dir string, bodies []string) map[string][]string {
	var calls strings.Builder
	for _, name := range bodies {
		fmt.Fprintf(&calls, "\trun(%q, corpus.%[1]s)\n", name)
	}
	write(t, filepath.Join(dir, "main.go"), fmt.Sprintf(corpusMain, &calls))
	var want []string
	differs := map[string][]string{}
	for _, platform := range []struct{ settings, runner string }{
		{"GOARCH=amd64", ""},
		{"GOARCH=amd64 GOAMD64=v3", "qemu-x86_64 -cpu max"},
		{"GOARCH=arm64", "qemu-aarch64"},
		{"GOARCH=386", ""},
	} {
		run := exec.Command("go", "run", "-exec="+platform.runner, ".")
		run.Dir, run.Stderr = dir, t.Output()
		run.Env = append(os.Environ(), strings.Fields("CGO_ENABLED=0 GOAMD64=v1 "+platform.settings)...)
		out, err := run.Output()
		got := strings.Split(strings.TrimSpace(string(out)), "\n")
		if err != nil || len(got) != len(bodies) {
			t.Fatalf("%s: %d results of %d: %v", platform.settings, len(got), len(bodies), err)
		}
		if want == nil {
			want = got
		}
		for i, name := range bodies {
			if got[i] != want[i] {
				differs[name] = append(differs[name], platform.settings)
			}
		}
	}
	return differs
}

func TestEachBodyThatDiffersByPlatformHasAFinding(t *testing.T) {
	t.Parallel()
	dir := copyFixtures(t, "corpus")
	source := mathBodies(t)
	write(t, filepath.Join(dir, "corpus", "math.go"), source)
	for _, name := range fixtures(t, "corpus/*.go") {
		source += read(t, name)
	}
	findings, err := Check(Config{Dir: dir}, "./corpus")
	if err != nil {
		t.Fatal(err)
	}
	found := map[string][]Finding{}
	for _, f := range findings {
		name := strings.TrimPrefix(f.System, "corpus.")
		found[name] = append(found[name], f)
		if name == "DiffersGenerated" && len(f.edits) > 0 {
			t.Errorf("-fix would change another tool's output: %v", f)
		}
	}
	var bodies []string
	for _, m := range regexp.MustCompile(`(?m)^func ((Differs|Found|Same|Math)\w+)`).FindAllStringSubmatch(source, -1) {
		name, kind := m[1], m[2]
		bodies = append(bodies, name)
		if kind != "Math" && (kind == "Same") != (len(found[name]) == 0) {
			t.Errorf("%s has the findings %v", name, found[name])
		}
	}
	if !*platforms {
		return
	}
	differs := differing(t, dir, bodies)
	for _, name := range bodies {
		if where := differs[name]; len(where) > 0 && len(found[name]) == 0 {
			t.Errorf("%s differs with %q, and has no finding", name, where)
		} else if len(where) == 0 && strings.HasPrefix(name, "Differs") {
			t.Errorf("%s gives the same results everywhere", name)
		}
	}
	t.Logf("%d of %d bodies differ by platform", len(differs), len(bodies))
}
