package kernel_test

import (
	"bytes"
	"flag"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/ecsgen/ecsgen/gen/internal/kernel"
)

var (
	firstSeed = flag.Int("seed", 1, "the seed of the first random kernel")
	seeds     = flag.Int("kernels", 40, "how many random kernels to compare")
)

// ranges has all rows, and every length up to two vectors and a bit. They start at rows
// that are not aligned, unless the kernel has neighbours.
func ranges(visits bool) [][2]int {
	list := [][2]int{{0, rows}, {rows, rows}}
	for n := range 19 {
		if visits {
			list = append(list, [2]int{0, n})
		} else {
			list = append(list, [2]int{1 + 3*n, 1 + 3*n + n})
		}
	}
	return list
}

// A trial is a random kernel, and what the interpreter makes of it and of its functions.
type trial struct {
	*author
	body    action
	want    *machine
	results [][]uint64
}

func TestRandomKernelsMatchAnInterpreterOnBothPaths(t *testing.T) {
	t.Parallel()
	var (
		trials []trial
		specs  []kernel.Spec
		jobs   []job
	)
	for i := range *seeds {
		seed := *firstSeed + i
		rng := rand.New(rand.NewPCG(uint64(seed), 0))
		body, a := randomKernel(rng, seed)
		s := a.spec(fmt.Sprint("k", i), body.text, []func(string) string{kernel.Format, strings.Clone}[seed%2])
		if rng.IntN(4) == 0 {
			s.On = []int{onToggle}
		}
		if rng.IntN(6) == 0 {
			s.Off = []int{offToggle}
		}
		j := job{Kernel: i, Regions: randomMemory(rng), Ranges: ranges(a.visits)}
		this := trial{author: a, body: body, want: interpret(s, body, j.Regions)}
		for _, f := range a.functions {
			for range 8 {
				c, args := randomCall(rng, f)
				j.Calls, this.results = append(j.Calls, c), append(this.results, f.apply(this.want, args))
			}
		}
		trials, specs, jobs = append(trials, this), append(specs, s), append(jobs, j)
	}
	dir, vectorized := scratch(t, specs, nil)
	if vectorized < *seeds*2/3 {
		t.Errorf("only %d of %d kernels are vectorized", vectorized, *seeds)
	}
	requireAVX2Only(t, read(t, dir+"/ecs_kernels_amd64.gen.s"))
	outcomes := runJobs(t, dir, jobs)
	for i, o := range outcomes {
		if fault := verify(jobs[i], o, trials[i].want) + trials[i].verifyCalls(o); fault != "" {
			t.Errorf("seed %d: %s\n%s", *firstSeed+i, fault, trials[i].listing(trials[i].body))
		}
	}
	t.Logf("%d of %d kernels are vectorized; assembly in use: %t", vectorized, *seeds, outcomes[0].Vector)
	goTool(t, dir, &bytes.Buffer{}, "vet", "-bools=false", ".") // random conditions may repeat themselves
}

func randomCall(rng *rand.Rand, f *function) (c call, args [][]uint64) {
	c.Function = f.name
	for _, t := range f.params {
		var arg []uint64
		for _, s := range scalars(t, nil) {
			arg = append(arg, randomBits(rng, s.typ))
		}
		c.Args, args = append(c.Args, pack(t, arg)), append(args, arg)
	}
	return c, args
}

func (t trial) verifyCalls(o outcome) string {
	for i, want := range t.results {
		f := t.functions[i/8]
		for k, typ := range f.results {
			if fault := unlike(typ, o.Results[i][k], want); fault != "" {
				return fmt.Sprintf("the Go function %s: %s", f.name, fault)
			}
			want = want[len(scalars(typ, nil)):]
		}
	}
	return ""
}

func verify(j job, o outcome, want *machine) string {
	for i, r := range j.Ranges {
		effects := want.settle(r[0], r[1])
		for path, name := range []string{"entry point", "portable loop"} {
			run := o.Runs[i][path]
			if fault := run.Panic + want.difference(run.Changed, r[0], r[1]) + verifyEffects(run.Effects, effects); fault != "" {
				return fmt.Sprintf("the %s on rows %v: %s", name, r, fault)
			}
		}
	}
	if o.Allocs != 0 {
		return fmt.Sprintf("100 runs made %v allocations", o.Allocs)
	}
	return ""
}

func verifyEffects(got []effect, want []wantedEffect) string {
	if len(got) != len(want) {
		return fmt.Sprintf("%d effects, want %d", len(got), len(want))
	}
	for i, w := range want {
		g := got[i]
		if g.Kind != w.kind || g.Name != w.name || w.entity != nil && g.Entity != w.entity[0] || w.typ != nil && unlike(w.typ, part(g.Value, 0, w.typ), w.value) != "" {
			return fmt.Sprintf("effect %d is %v, want %v", i, g, w)
		}
	}
	return ""
}
