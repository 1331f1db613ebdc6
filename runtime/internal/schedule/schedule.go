// Package schedule runs a world's systems. [New] joins their code with the stages
// that the descriptor gives (desc.Schema.Stages), and a step runs those in order:
//
//	Schedule ── stage ── task, for each system ── System, for each call of its code
//
// However a stage arranges its work, the result is that of running its systems in turn on one thread.
package schedule

import (
	"fmt"
	"slices"
	"unsafe"

	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/runtime/internal/near"
	"github.com/ecsgen/ecsgen/runtime/internal/store"
)

// A Kernel runs rows [lo, hi) of a span's columns.
type Kernel func(columns unsafe.Pointer, lo, hi int, dt float32, dt64 float64)

// A Runner is the code of one system: a Kernel or a Go function.
type Runner struct {
	Name   string
	Kernel Kernel
	// Assigns holds the places, among its query's addresses, of the columns that Kernel writes.
	Assigns []int
	// Plan is nil for a Kernel that needs only those addresses.
	Plan *Plan
	Run  func(*System)
	// When is nil for a system without a condition.
	When func() bool
}

// A Schedule runs a world's systems. It has no exported field, so package ecs can define its own type on it.
type Schedule struct {
	w        *store.World
	stages   []stage
	observer func(*desc.System)
	profile  *Profile
	driver   Driver
	playback Playback
	grids    near.Grids
	// streak is explained by System.Streak. module is that of the system that began last in this step.
	streak uint64
	module *desc.Module
}

type stage struct {
	desc.Stage
	tasks []*task
	// together is nil for a stage of one system.
	together group
}

// A group runs the systems of a stage together.
type group interface {
	// worthwhile reports whether that is better in this step than running them in turn.
	worthwhile() bool
	// run may rely on every task having decided whether it runs.
	run()
}

// New compiles the stages of the world's schema with the code of their systems.
func New(w *store.World, runners []Runner) *Schedule {
	byName := make(map[string]Runner, len(runners))
	for _, r := range runners {
		byName[r.Name] = r
	}
	s := &Schedule{w: w}
	for _, planned := range w.Layout().Schema().Stages(w.Config().Concurrent) {
		st := stage{Stage: planned}
		for _, d := range planned.Systems {
			r, ok := byName[d.Name]
			if !ok {
				panic(fmt.Sprintf("ecs: the schedule lacks system %s: call the NewSchedule of the package that made the world, and run go generate there", d.Name))
			}
			st.tasks = append(st.tasks, newTask(s, d, r))
		}
		switch planned.Kind {
		case desc.StageFused:
			st.together = newFused(w, st.tasks)
		case desc.StageConcurrent:
			st.together = newConcurrent(w, st.tasks)
		}
		s.stages = append(s.stages, st)
	}
	return s
}

// World returns the world that it runs on.
func (s *Schedule) World() *store.World { return s.w }

// Observe has f called after each system that runs, or nothing if f is nil. It
// returns the function that f replaces.
func (s *Schedule) Observe(f func(*desc.System)) func(*desc.System) {
	f, s.observer = s.observer, f
	return f
}

// Step runs one tick on what the world was fed.
func (s *Schedule) Step() {
	s.w.BeginStep()
	s.module = nil
	if s.profile == nil {
		s.runStages()
	} else {
		s.timeStages(s.profile)
	}
	s.w.EndStep()
}

func (s *Schedule) runStages() {
	for i := range s.stages {
		if st := &s.stages[i]; !s.runTogether(st) {
			for _, t := range st.tasks {
				t.decide()
				t.run(t)
				s.observe(t)
			}
		}
	}
}

// runTogether runs a stage as a group and returns true, unless its systems are to run in turn.
func (s *Schedule) runTogether(st *stage) bool {
	// An observer may read the world after each system, so it needs them in turn.
	if st.together == nil || s.observer != nil || !st.together.worthwhile() {
		return false
	}
	for _, t := range st.tasks {
		t.decide()
	}
	st.together.run()
	return true
}

func (s *Schedule) observe(t *task) {
	if t.runs && s.observer != nil {
		s.observer(t.desc)
	}
}

// DryRun is Step for some of the systems, in turn and unobserved, as the given tick.
func (s *Schedule) DryRun(systems []*desc.System, tick uint64) {
	s.w.BeginDryRun(tick)
	s.module = nil
	for i := range s.stages {
		for _, t := range s.stages[i].tasks {
			if slices.Contains(systems, t.desc) {
				t.decide()
				t.run(t)
			}
		}
	}
	s.w.EndStep()
}
