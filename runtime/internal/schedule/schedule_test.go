package schedule

import (
	"bytes"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/ecsgen/ecsgen/runtime/alloctest"
	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/runtime/internal/borrow"
	"github.com/ecsgen/ecsgen/runtime/internal/snapshot"
	"github.com/ecsgen/ecsgen/runtime/internal/store"
)

func TestStagesFollowTheDeclarations(t *testing.T) {
	const (
		kernel   = "{write: [A], read: [S], kernel: A.V++}"
		parallel = "{strict: true, parallel: true, write: [B]}"
	)
	// Systems are numbered from 0. A fused stage is in round brackets, and a concurrent one in square ones.
	for _, c := range []struct{ want, systems string }{
		{"(0 1) 2", kernel + ";" + kernel + "; {write: [A]}"},
		{"0 1", kernel + "; {write: [A], changed: [B], kernel: A.V++}"},
		{"(0 1 2)", kernel + "; {strict: true, write: [T]};" + parallel},
		{"0 1", kernel + "; {parallel: true, write: [A]}"},
		{"[0 1 2]", kernel + "; {write: [T]};" + parallel},
		{"0 [1 2]", kernel + "; {strict: true, write: [S]};" + parallel},
		{"0 1 2", kernel + "; {strict: true, despawn: true};" + parallel},
		{"[0 1] 2", kernel + "; {strict: true, write: [T]}; {strict: true, parallel: true, write: [B], when: T.V > 0}"},
		{"[0 1] 2", kernel + "; {strict: true, write: [T]}; {strict: true, parallel: true, write: [B], when: t.v > 0}"},
		{"0 1", "{write: [T]}; {write: [B], when: game.t_.v > 0}"},
		{"0 (1 2)", "{write: [T]};" + kernel + ";" + kernel},
		{"[0 1] 2", "{read: [A, S]}; {read: [A, S], write: [B]}; {lookup: [B]}"},
		{"0 1 2", "{read: [Ping]}; {emit: [Ping]}; {emit: [Ping]}"},
		{"[0 1] 2", "{write: [A, Switch]}; {with: [A]}; {with: [B], without: [Switch]}"},
		{"0 1", "{write: [A]}; {with: [B], changed: [A]}"},
		{"0 1", "{lookup: {write: [Left]}}; {lookup: {write: [Right]}}"},
		{"0 1 2", "{write: [A]}; {write: [B], after: [N0]}; {write: [C], phase: Last}"},
		{"[0 1] 2", "{write: [A]}; {write: [B], parallel: true, despawn: true}; {write: [C]}"},
	} {
		var text strings.Builder
		for i, system := range strings.Split(c.systems, ";") {
			fmt.Fprintf(&text, "  N%d: %s\n", i, system)
		}
		schema := layoutOf(t, text.String()).Schema()
		if got := picture(schema.Stages(true)); got != c.want {
			t.Errorf("got %s, want %s for\n%s", got, c.want, &text)
		}
		if got, want := picture(schema.Stages(false)), strings.NewReplacer("[", "", "]", "").Replace(c.want); got != want {
			t.Errorf("unasked, got %s, want %s for\n%s", got, want, &text)
		}
	}
}

func picture(stages []desc.Stage) string {
	var all []string
	for _, stage := range stages {
		var numbers []string
		for _, d := range stage.Systems {
			numbers = append(numbers, strings.TrimPrefix(d.Name, "game.N"))
		}
		format := map[desc.StageKind]string{desc.StageSingle: "%s", desc.StageFused: "(%s)", desc.StageConcurrent: "[%s]"}[stage.Kind]
		all = append(all, fmt.Sprintf(format, strings.Join(numbers, " ")))
	}
	return strings.Join(all, " ")
}

const fusable = `
  Move: {write: [A], kernel: A.V++}
  Between: {strict: %t, write: [T]}
  Follow: {strict: %t, parallel: true, read: [A], write: [B]}
`

func TestOnlyAStrictSystemCanFindAKernelUnfinished(t *testing.T) {
	for _, between := range []bool{false, true} {
		for _, follow := range []bool{false, true} {
			w := newWorld(layoutOf(t, fmt.Sprintf(fusable, between, follow)), large, 1, false)
			unfinished := 0
			peek := func(*System) {
				if *cell(w.Fragment("game.A"), w.EntityAt(large)) == 0 {
					unfinished++
				}
			}
			s := newSchedule(w, map[string]func(*System){"Between": peek, "Follow": peek})
			s.SetProfile(s.NewProfile()) // which changes nothing
			s.Step()
			if (unfinished > 0) != (between && follow) {
				t.Errorf("with strict %t and %t, %d calls found the kernel unfinished", between, follow, unfinished)
			}
		}
	}
}

func TestStrictIsNoPartOfTheFingerprint(t *testing.T) {
	with, without := layoutOf(t, fmt.Sprintf(fusable, true, true)), layoutOf(t, fmt.Sprintf(fusable, false, false))
	if with.Schema().Fingerprint != without.Schema().Fingerprint {
		t.Error("the fingerprints differ")
	}
}

const everyKind = `
  Move: {write: [A], kernel: A.V++}
  Follow: {strict: true, parallel: true, read: [A], write: [B], emit: [Pong]}
  One: {write: [S], lookup: [Left], read: [Pong]}
  Two: {write: [T], emit: [Ping]}
  Three: {write: [F], parallel: true, add: [F]}
  Seldom: {write: [U], read: [Ping], every: 2}
`

// Each waits for the other, so the step ends only if they overlap.
func TestWorkersRunIndependentSystemsAtTheSameTime(t *testing.T) {
	if borrow.Checked {
		t.Skip("the debug build runs systems in turn")
	}
	var (
		arrived sync.WaitGroup
		shared  atomic.Int32
	)
	arrived.Add(2)
	meet := func(s *System) {
		arrived.Done()
		arrived.Wait()
		s.Share(3, func(int) { shared.Add(1) })
	}
	newSchedule(newWorld(layoutOf(t, everyKind), 10, 2, true), map[string]func(*System){"One": meet, "Two": meet}).Step()
	if shared.Load() != 6 {
		t.Errorf("%d of 6 shared parts ran", shared.Load())
	}
}

func TestAPanicOnAWorkerLeavesStepAndResetMendsTheWorld(t *testing.T) {
	l := layoutOf(t, everyKind)
	for _, system := range []string{"Follow", "One", "Two", "Three"} {
		broken := true
		w := newWorld(l, large, 4, true)
		s := newSchedule(w, map[string]func(*System){system: func(*System) {
			if broken {
				panic("oops")
			}
		}})
		func() {
			defer func() {
				if got := fmt.Sprint(recover()); !strings.HasPrefix(got, "oops") {
					t.Errorf("from %s, recovered %q", system, got)
				}
			}()
			s.Step()
		}()
		broken = false
		w.Reset()
		filled(w, large).MustBeBetweenSteps()
		want := inTurn(newSchedule(newWorld(l, large, 1, false), map[string]func(*System){system: func(*System) {}}))
		s.Step()
		want.Step()
		if !bytes.Equal(snapshot.Append(nil, w), snapshot.Append(nil, want.w)) {
			t.Errorf("a panic in %s outlasted Reset", system)
		}
	}
}

func TestSteadyStagesOnWorkersAllocateNothing(t *testing.T) {
	f := func(s *System) {
		s.Effects().Add(s.World().Fragment("game.F"), s.World().EntityAt(0), s.World().Singleton("game.U"))
	}
	idle := func(*System) {}
	s := newSchedule(newWorld(layoutOf(t, everyKind), large, 2, true), map[string]func(*System){"Follow": idle, "One": idle, "Two": idle, "Three": f, "Seldom": idle})
	s.SetProfile(s.NewProfile())
	allocations := alloctest.Steady(func() {
		for range 20 {
			s.Step()
		}
	})
	if allocations != 0 || !hasStage(s, desc.StageFused) || !hasStage(s, desc.StageConcurrent) {
		t.Errorf("%d allocations in %d stages", allocations, len(s.stages))
	}
}

func TestAProfileHasTheSameStagesWithAnObserver(t *testing.T) {
	for _, observed := range []bool{false, true} {
		s := newSchedule(newWorld(layoutOf(t, everyKind), 10, 2, true), nil)
		if observed {
			inTurn(s)
		}
		p := s.NewProfile()
		s.SetProfile(p)
		for range ProfileSteps + 4 {
			s.Step()
		}
		runs, timedSystems := make([]int, len(p.Stages)), 0
		for n := p.First(); n < p.Steps; n++ {
			tick, stages, systems := p.Step(n)
			if tick != uint64(n) {
				t.Fatalf("step %d is of tick %d", n, tick)
			}
			for i, spent := range stages {
				runs[i] += int(min(spent, 1))
			}
			timedSystems += int(min(systems[len(p.Stages[0].Systems)], 1))
		}
		if (timedSystems > 0) != observed {
			t.Errorf("a concurrent system has %d times of its own", timedSystems)
		}
		got := fmt.Sprint(p.First())
		for i, st := range p.Stages {
			got += fmt.Sprintf(", %s %d", st.Kind, runs[i])
		}
		if want := "4, fused 240, concurrent 240, single 120"; got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestAStreakEndsWithTheStep(t *testing.T) {
	var streaks []uint64
	note := func(s *System) { streaks = append(streaks, s.Streak()) }
	w := store.New(layoutOf(t, "  One: {write: [S]}\n  Two: {write: [S]}"), store.Config{TickRate: 60})
	s := newSchedule(w, map[string]func(*System){"One": note, "Two": note})
	s.Step()
	s.DryRun(w.Layout().Schema().Systems[1:], 7)
	s.Step()
	if got := fmt.Sprint(streaks); got != "[1 1 2 3 3]" {
		t.Error(got)
	}
}
