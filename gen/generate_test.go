package gen

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// largeSchema has three fragments for each system, half of which are kernels.
func largeSchema(systems int) string {
	var fragments, archetypes, order strings.Builder
	for i := range systems {
		fmt.Fprintf(&fragments, "  Body%d: {fields: {At: vec3, Mass: float32}}\n  Push%[1]d: {fields: {Force: vec3}}\n  Stats%[1]d: {fields: {Hp: int32, Owner: entity}}\n", i)
		fmt.Fprintf(&archetypes, "  Thing%d: {fragments: [Body%[1]d, Push%[1]d, Stats%[1]d]}\n", i)
		if i%2 == 0 {
			fmt.Fprintf(&order, "  Move%d: {write: [Body%[1]d], read: [Push%[1]d], kernel: Body%[1]d.At += Push%[1]d.Force * (dt / Body%[1]d.Mass)}\n", i)
		} else {
			fmt.Fprintf(&order, "  Think%d: {write: [Stats%[1]d], read: [Body%[1]d], lookup: [Push%[1]d], spawn: [Thing%[1]d]}\n", i)
		}
	}
	return "package: large\nfragments:\n" + fragments.String() + "archetypes:\n" + archetypes.String() + "systems:\n" + order.String()
}

func generateInMemory(tb testing.TB, path string) {
	tb.Helper()
	p, err := Load([]string{path}, "")
	if err == nil {
		_, err = p.Files()
	}
	if err != nil {
		tb.Fatal(err)
	}
}

func largeSchemaFile(tb testing.TB, systems int) string {
	tb.Helper()
	dir := tb.TempDir()
	writeFiles(tb, dir, map[string]string{"s.yaml": largeSchema(systems)})
	return filepath.Join(dir, "s.yaml")
}

// Allocated bytes stand in for time, which a test must not assert.
func TestWorkGrowsLinearlyWithTheSchema(t *testing.T) {
	allocated := func(systems int) float64 {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		generateInMemory(t, largeSchemaFile(t, systems))
		runtime.ReadMemStats(&after)
		return float64(after.TotalAlloc - before.TotalAlloc)
	}
	if ratio := allocated(60) / allocated(6); ratio > 12 {
		t.Errorf("ten times the schema allocates %.1f times as much", ratio)
	}
}

func BenchmarkGenerate(b *testing.B) {
	for _, systems := range []int{100, 1000} {
		b.Run(fmt.Sprint(3*systems, "-fragments"), func(b *testing.B) {
			path := largeSchemaFile(b, systems)
			for b.Loop() {
				generateInMemory(b, path)
			}
		})
	}
	b.Run("compile-300-fragments", func(b *testing.B) {
		dir := downstream(b, map[string]string{"s.yaml": largeSchema(100)})
		mustGenerate(b, dir, ".")
		goCommand(b, dir, "build", "github.com/ecsgen/ecsgen/runtime/support")
		for i := 0; b.Loop(); i++ {
			writeFiles(b, dir, map[string]string{"uncached.go": fmt.Sprintf("package large // %d %d", os.Getpid(), i)})
			goCommand(b, dir, "build", ".")
		}
	})
}
