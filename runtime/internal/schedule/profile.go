package schedule

import (
	"slices"
	"time"

	"github.com/ecsgen/ecsgen/runtime/desc"
)

// A Profile adds up the time of each stage. Taking one does not change how the stages run.
type Profile struct {
	Steps  int
	Stages []StageTime
}

// A StageTime covers the steps in which any system of a stage ran, with their deferred changes.
type StageTime struct {
	desc.Stage
	Runs           int
	Total, Longest time.Duration
}

// NewProfile returns an empty profile of the schedule's stages.
func (s *Schedule) NewProfile() *Profile {
	p := &Profile{Stages: make([]StageTime, len(s.stages))}
	for i := range s.stages {
		p.Stages[i].Stage = s.stages[i].Stage
	}
	return p
}

// Reset forgets the steps so far.
func (p *Profile) Reset() {
	p.Steps = 0
	for i, st := range p.Stages {
		p.Stages[i] = StageTime{Stage: st.Stage}
	}
}

// SetProfile has steps timed into p, which is from NewProfile. With nil they read no clock.
func (s *Schedule) SetProfile(p *Profile) { s.profile = p }

// Profile returns what SetProfile was given.
func (s *Schedule) Profile() *Profile { return s.profile }

func (s *Schedule) timeStage(i int) {
	st, sum := &s.stages[i], &s.profile.Stages[i]
	start := time.Now()
	observing := s.runStage(st)
	elapsed := time.Since(start) - observing
	if slices.ContainsFunc(st.tasks, func(t *task) bool { return t.runs }) {
		sum.Runs, sum.Total, sum.Longest = sum.Runs+1, sum.Total+elapsed, max(sum.Longest, elapsed)
	}
}

// observe calls the observer, and returns how long it took if there is a profile.
func (s *Schedule) observe(system *desc.System) time.Duration {
	if s.profile == nil {
		s.observer(system)
		return 0
	}
	start := time.Now()
	s.observer(system)
	return time.Since(start)
}
