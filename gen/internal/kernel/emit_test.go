package kernel_test

import (
	"bytes"
	"fmt"
	"go/format"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/ecsgen/ecsgen/gen/internal/kernel"
)

// requireAVX2Only fails on the registers of AVX-512 and those of Go's runtime, and on fused arithmetic.
func requireAVX2Only(t *testing.T, assembly string) {
	t.Helper()
	if found := regexp.MustCompile(`\b([XY](1[6-9]|[23]\d)|[ZK]\d+|R1[45]|BP|VFN?M\w+)\b`).FindString(assembly); found != "" {
		t.Errorf("the assembly uses %s", found)
	}
	if strings.Count(assembly, "VZEROUPPER\n\tRET") != strings.Count(assembly, "\nTEXT ") {
		t.Error("a function returns without VZEROUPPER")
	}
}

func randomSpecs(n int, format func(string) string) (specs []kernel.Spec) {
	for seed := range n {
		body, a := randomKernel(rand.New(rand.NewPCG(uint64(seed), 1)), seed)
		specs = append(specs, a.spec(fmt.Sprint("k", seed), body.text, format))
	}
	return specs
}

func TestFilesDependOnWhatVectorizes(t *testing.T) {
	for _, c := range []struct{ sources, files []string }{
		{nil, nil},
		{[]string{"Out.Int64A *= In.Int64A"}, []string{"ecs_kernels.gen.go"}},
		{[]string{"Out.Int64A *= In.Int64A", move}, []string{"ecs_kernels.gen.go", "ecs_kernels_amd64.gen.s", "ecs_kernels_arm64.gen.s", "ecs_kernels_other.gen.go", "ecs_kernels_vector.gen.go"}},
	} {
		files := emit(t, c.sources...)
		if got := slices.Sorted(maps.Keys(files)); !slices.Equal(got, c.files) {
			t.Errorf("%q gives %v, want %v", c.sources, got, c.files)
		}
		for name, text := range files {
			want := "// " + header + "\n\n"
			if strings.Contains(name, "amd64") {
				want += "//go:build amd64 && !purego\n\n"
			}
			if !bytes.HasPrefix(text, []byte(want)) {
				t.Errorf("%s starts with %.80q", name, text)
			}
		}
	}
}

func TestOutputIsFormattedAndDependsOnNeitherTheRunNorTheLayout(t *testing.T) {
	first, second := emitSpecs(t, randomSpecs(12, strings.Clone)), emitSpecs(t, randomSpecs(12, kernel.Format))
	for name, text := range first {
		if !bytes.Equal(text, second[name]) {
			t.Errorf("%s differs from run to run", name)
		}
		if formatted, err := format.Source(text); strings.HasSuffix(name, ".go") && !bytes.Equal(formatted, text) {
			t.Errorf("gofmt changes %s: %v", name, err)
		}
	}
}

func TestPortableLoopKeepsTheKernelsShape(t *testing.T) {
	text := string(emit(t, fly)["ecs_kernels.gen.go"])
	for _, want := range []string{
		"\tu := float32(9.8 * dt)\n\tfor i := range rows {\n", "speed := detmath.Sqrt(", "if speed > 50 {", "bodyLife[i] -= dt",
	} {
		if !strings.Contains(text, want) {
			t.Errorf("no %q in\n%s", want, text)
		}
	}
}

func TestACallThatIsTheSameForAllRowsIsMadeOnce(t *testing.T) {
	_, loop, _ := strings.Cut(string(emit(t, "Body.Life *= exp(-Rules.Float32A * dt)")["ecs_kernels.gen.go"]), "for i")
	if !strings.Contains(loop, "bodyLife[i]") || strings.Contains(loop, "Floor") {
		t.Errorf("the loop is\n%s", loop)
	}
}

func TestAssemblyTouchesOnlyWhatItNeeds(t *testing.T) {
	_, loop, _ := strings.Cut(string(emit(t, fly)["ecs_kernels_amd64.gen.s"]), "loop:")
	loop, ahead, _ := strings.Cut(loop, "ahead:")
	if n := strings.Count(ahead, "PREFETCHT0"); n != 7 {
		t.Errorf("%d prefetches for 7 columns", n)
	}
	stores := len(regexp.MustCompile(`\(CX\*4\)\n`).FindAllString(loop, -1))
	if loads := strings.Count(loop, "(CX*4)") - stores; loads != 7 || stores != 7 {
		t.Errorf("%d loads and %d stores for 7 columns", loads, stores)
	}
	if strings.Contains(loop, "(DI)") || strings.Contains(loop, "(SB),") && strings.Index(loop, "(SB),") < strings.Index(loop, "RET") {
		t.Error("the loop reads the stack or a constant")
	}
	if jump := strings.Index(loop, "JEQ"); jump < 0 || jump > strings.Index(loop, "VDIVPS") {
		t.Error("the division is not skipped when no row needs it")
	}
}

func TestReasonNamesWhatPreventsVectorizing(t *testing.T) {
	for source, want := range map[string]string{
		"Out.Int64A *= In.Int64A":           "multiply 64-bit",
		"Out.Uint64A %= 10":                 "divide 64-bit",
		"Out.Float64A = float64(In.Int64A)": "convert between floats and 64-bit",
		"Out.Uint64A = uint64(In.Float32A)": "convert between floats and 64-bit",
		"Body.Life = Route.Speed":           "",
		"Heat[In.Int32A] += 1":              "every row has an effect",
		"despawn()":                         "every row has an effect",
		"Notes.Many[In.Int32A] = 1":         "in memory",
		"if In.BoolA { despawn() }":         "",
		"Gear.Heat[In.Int32A] = sin(Post[In.EntityA].At.X + Heat[In.Uint8A])": "",
		"for m := range Mates { Tally.Float32A += m.In.Float32A }":            "",
		"for i := range 3 { if i > Rules.Int32A { break } }":                  "changes no field",
		"x := Body.Life": "changes no field",
		"Out.Int64A += Rules.Int64A * Rules.Int64B":        "",
		"Out.Int64A = Out.Int64A>>3 + int64(Gear.Ammo[1])": "",
	} {
		if got := compile(t, spec("k", source)).PortableReason(); !strings.Contains(got, want) || (got == "") != (want == "") {
			t.Errorf("%s: the reason is %q, want %q", source, got, want)
		}
	}
}

func BenchmarkHundredKernels(b *testing.B) {
	b.Run("fly", func(b *testing.B) {
		for b.Loop() {
			emit(b, slices.Repeat([]string{fly}, 100)...)
		}
	})
	b.Run("random", func(b *testing.B) {
		specs := randomSpecs(100, strings.Clone)
		for b.Loop() {
			emitSpecs(b, specs)
		}
	})
}
