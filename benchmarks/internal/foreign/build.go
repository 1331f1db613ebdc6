package foreign

import (
	"embed"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/ecsgen/ecsgen/benchmarks/internal/workload"
	"github.com/ecsgen/ecsgen/runtime/detmath"
)

//go:embed source
var sources embed.FS

// compile puts the sources in dir, and runs the commands, of which the last makes the program.
func compile(dir string, commands ...[]string) (path string, err error) {
	if err := os.CopyFS(dir, sources); err != nil {
		return "", err
	}
	for _, args := range commands {
		if out, err := exec.Command(args[0], args[1:]...).CombinedOutput(); err != nil {
			return "", fmt.Errorf("running %s: %w\n%s", args[0], err, out)
		}
	}
	return filepath.Join(dir, "program"), nil
}

func cpp(dir, name string, more ...string) []string {
	return append([]string{
		"g++", "-std=c++20", "-O3", "-march=native", "-ffp-contract=off", "-DNDEBUG", "-o", filepath.Join(dir, "program"), filepath.Join(dir, "source", name),
	}, more...)
}

// EnTT compiles the fly kernel's arithmetic into dir. include is the folder that holds entt/. The results must be those of Go, bit for bit.
func EnTT(include, dir string) (*Program, error) {
	path, err := compile(dir, cpp(dir, "fly.cpp", "-I", include))
	return &Program{path: path, warm: workload.Cruising, check: func(_, ticks int, got detmath.Vec2) error {
		if want := workload.Flown(ticks); got.X != want.At.Z || got.Y != want.Life {
			return fmt.Errorf("the C++ side reached height and life %v, but Go %v and %v", got, want.At.Z, want.Life)
		}
		return nil
	}}, err
}

// ISPC compiles the flock, or else the chase, into dir with the given compiler.
func ISPC(compiler, dir string, flock bool) (*Program, error) {
	object := filepath.Join(dir, "systems.o")
	path, err := compile(dir,
		[]string{compiler, "-O3", "--target=avx2-i32x8", "--opt=disable-fma", "--pic", "-o", object, filepath.Join(dir, "source", "systems.ispc")},
		cpp(dir, "systems.cpp", object))
	if !flock {
		return &Program{path: path, mode: "chase", check: workload.CheckWolf}, err
	}
	return &Program{path: path, mode: "flock", check: func(n, _ int, got detmath.Vec2) error {
		if want := workload.LastUrge(n).Push; got.Sub(want).Length() > 1e-4 {
			return fmt.Errorf("the ISPC side pushed the last flyer by %v, but Go by %v", got, want)
		}
		return nil
	}}, err
}
