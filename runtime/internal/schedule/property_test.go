package schedule

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/runtime/internal/snapshot"
)

// randomSystem declares little, so that neighbours often can run together, and often just cannot.
func randomSystem(r *rand.Rand, kernel, parallel bool) string {
	var keys []string
	sometimes := func(n int) bool { return r.IntN(n) == 0 }
	pick := func(names ...string) string { return names[r.IntN(len(names))] }
	maybe := func(n int, key string) {
		if sometimes(n) {
			keys = append(keys, key)
		}
	}
	f := []string{"A", "B", "C", "D", "E", "F", "Switch"}
	r.Shuffle(len(f), func(i, k int) { f[i], f[k] = f[k], f[i] })
	var read, write []string
	if kernel || parallel || sometimes(2) {
		write = append(write, f[0])
		if sometimes(2) {
			read = append(read, f[1])
		}
		maybe(6, pick("with", "without", "changed", "added")+": ["+f[2]+"]")
	}
	if sometimes(3) {
		read = append(read, pick("S", "T"))
	}
	maybe(6, "every: 2")
	maybe(4, "when: "+pick("S", "U")+".V%3 != 1")
	if kernel {
		keys = append(keys, "kernel: "+f[0]+".V++")
	} else {
		if sometimes(4) {
			read = append(read, pick("Ping", "Pong"))
		}
		keys = append(keys, fmt.Sprintf("strict: %t, parallel: %t", !sometimes(8), parallel))
		maybe(4, "emit: ["+pick("Ping", "Pong")+"]")
		maybe(6, "queries: {More: {read: ["+f[3]+"]}}")
		maybe(5, pick("despawn: true", "spawn: [Other]", "add: ["+f[5]+"]", "remove: ["+f[5]+"]"))
		access := "read"
		if !parallel {
			access = pick("read", "write")
			maybe(8, "removed: ["+f[6]+"]")
			if singleton := pick("S", "T", "U"); sometimes(2) && !slices.Contains(read, singleton) {
				write = append(write, singleton)
			}
		}
		maybe(3, "lookup: {"+access+": ["+pick(f[4], f[4], "Left", "Right")+"]}")
	}
	return fmt.Sprintf("{read: [%s], write: [%s], %s}", strings.Join(read, ", "), strings.Join(write, ", "), strings.Join(keys, ", "))
}

func randomSystems(seed uint64) string {
	r := rand.New(rand.NewPCG(seed, 0))
	var text strings.Builder
	for i := range 14 {
		kind := r.IntN(3)
		fmt.Fprintf(&text, "  System%d: %s\n", i, randomSystem(r, kind == 0, kind == 1))
	}
	return text.String()
}

// A snapshot holds every value, handle, row and event, in order.
func TestAnyStagesOnAnyWorkersGiveTheStateOfSystemsInTurn(t *testing.T) {
	var concurrent, waited int
	for seed := range uint64(120) {
		systems, rows := randomSystems(seed), 50
		if seed%6 == 0 {
			rows = large
		}
		l := layoutOf(t, systems)
		want := inTurn(newSchedule(newWorld(l, rows, 1, false), nil))
		var others []*Schedule
		for _, workers := range []int{1, 2, 4} {
			others = append(others, newSchedule(newWorld(l, rows, workers, true), nil))
		}
		for tick := range 4 {
			want.Step()
			state := snapshot.Append(nil, want.w)
			for _, got := range others {
				got.Step()
				if !bytes.Equal(snapshot.Append(nil, got.w), state) {
					t.Fatalf("seed %d differs in tick %d on %d workers:\n%s", seed, tick, got.w.Config().Workers, systems)
				}
			}
			for _, st := range others[0].stages {
				if f, ok := st.together.(*fused); ok {
					waited += len(f.later)
				}
			}
		}
		if hasStage(others[0], desc.StageConcurrent) {
			concurrent++
		}
	}
	if concurrent < 100 || waited < 10 {
		t.Errorf("too little was tried: %d schedules had a concurrent stage, and %d tables waited for a parallel system", concurrent, waited)
	}
}
