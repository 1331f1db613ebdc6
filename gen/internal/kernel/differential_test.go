package kernel_test

import (
	"bytes"
	"flag"
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/ecsgen/ecsgen/gen/internal/kernel"
)

var (
	firstSeed = flag.Uint64("seed", 1, "the seed of the first random kernel")
	seeds     = flag.Int("kernels", 120, "how many random kernels to compare")
)

// ranges has all rows, and every length up to two vectors and a bit from rows that are not aligned.
func ranges() [][2]int {
	list := [][2]int{{0, rows}, {rows, rows}}
	for n := range 19 {
		list = append(list, [2]int{1 + 3*n, 1 + 3*n + n})
	}
	return list
}

// interpret returns memory after the kernel has run on all its rows.
func interpret(s kernel.Spec, body action, slots int, before [][]byte) [][]byte {
	after, state := cloneMemory(before), make([]uint64, slots)
	for row := range rows {
		if len(s.On) > 0 && before[s.On[0]][row] != 0 || len(s.Off) > 0 && before[s.Off[0]][row] == 0 {
			continue
		}
		for i, c := range cells {
			state[i] = c.get(before, row)
		}
		body.run(state)
		for i, c := range cells {
			c.set(after, row, state[i])
		}
	}
	return after
}

func TestRandomKernelsMatchAnInterpreterOnBothPaths(t *testing.T) {
	t.Parallel()
	var (
		sources []string
		kernels []*kernel.Kernel
		jobs    []job
		wants   [][][]byte
	)
	vectorized := 0
	for i := range *seeds {
		rng := rand.New(rand.NewPCG(*firstSeed+uint64(i), 0))
		body, slots := randomKernel(rng)
		s := spec(fmt.Sprint("k", i), body.text)
		if rng.IntN(4) == 0 {
			s.On = []int{0}
		}
		if rng.IntN(6) == 0 {
			s.Off = []int{1}
		}
		if i%2 == 0 {
			s.Source = kernel.Format(s.Source)
		}
		k, memory := compile(t, s), randomMemory(rng)
		if k.PortableReason() == "" {
			vectorized++
		}
		sources, kernels = append(sources, body.text), append(kernels, k)
		jobs, wants = append(jobs, job{i, memory, ranges()}), append(wants, interpret(s, body, slots, memory))
	}
	if vectorized < *seeds*3/4 {
		t.Errorf("only %d of %d kernels are vectorized", vectorized, *seeds)
	}
	dir := scratch(t, kernels, nil)
	requireAVX2Only(t, read(t, dir+"/ecs_kernels_amd64.gen.s"))
	outcomes := runJobs(t, dir, jobs)
	for i, o := range outcomes {
		if fault := verify(jobs[i], o, wants[i]); fault != "" {
			t.Errorf("seed %d: %s\n%s", *firstSeed+uint64(i), fault, sources[i])
		}
	}
	t.Logf("%d of %d kernels are vectorized; assembly in use: %t", vectorized, *seeds, outcomes[0].Vector)
	goTool(t, dir, &bytes.Buffer{}, "vet", "-bools=false", ".") // random conditions may repeat themselves
}

func verify(j job, o outcome, want [][]byte) string {
	for i, r := range j.Ranges {
		for path, name := range []string{"entry point", "portable loop"} {
			if fault := difference(j.Columns, want, o.Changed[i][path], r[0], r[1]); fault != "" {
				return fmt.Sprintf("the %s on rows %v: %s", name, r, fault)
			}
		}
	}
	if o.Allocs != 0 {
		return fmt.Sprintf("1,000 runs made %v allocations", o.Allocs)
	}
	return ""
}
