package schedule

import (
	"time"

	"github.com/ecsgen/ecsgen/runtime/desc"
)

// ProfileSteps is how many steps a profile remembers.
const ProfileSteps = 240

// A Profile has the times of the latest steps. Taking one does not change how the stages run.
type Profile struct {
	Stages []desc.Stage
	// Steps counts all that were timed.
	Steps int

	// These are rings. times has, for each step, one for each stage and then one for each system.
	ticks [ProfileSteps]uint64
	times []time.Duration
}

// NewProfile returns an empty profile of the schedule's stages.
func (s *Schedule) NewProfile() *Profile {
	p, width := &Profile{}, 0
	for _, st := range s.stages {
		p.Stages, width = append(p.Stages, st.Stage), width+1+len(st.tasks)
	}
	p.times = make([]time.Duration, ProfileSteps*width)
	return p
}

// CopyFrom makes p, which may be the zero Profile, a copy of src.
func (p *Profile) CopyFrom(src *Profile) {
	times := append(p.times[:0], src.times...)
	*p = *src
	p.times = times
}

// First returns the number of the oldest step that it remembers.
func (p *Profile) First() int { return max(p.Steps-ProfileSteps, 0) }

// Step returns the tick and the times of a step from First up to Steps. They include deferred changes, and
// systems are in the order of the stages. A time is 0 for what did not run, and for the systems of a
// stage that ran them together.
func (p *Profile) Step(n int) (tick uint64, stages, systems []time.Duration) {
	width := len(p.times) / ProfileSteps
	times := p.times[n%ProfileSteps*width:][:width]
	return p.ticks[n%ProfileSteps], times[:len(p.Stages)], times[len(p.Stages):]
}

// SetProfile has steps timed into p, which is from NewProfile. With nil they read no clock.
func (s *Schedule) SetProfile(p *Profile) { s.profile = p }

// Profile returns what SetProfile was given.
func (s *Schedule) Profile() *Profile { return s.profile }

// timeStages is runStages with a profile. The observer's time is left out.
func (s *Schedule) timeStages(p *Profile) {
	p.ticks[p.Steps%ProfileSteps] = s.w.Tick()
	_, stages, systems := p.Step(p.Steps)
	clear(stages)
	clear(systems)
	for i := range s.stages {
		st := &s.stages[i]
		if start := time.Now(); s.runTogether(st) {
			stages[i] = timeIfRun(start, st.tasks...)
		} else {
			for k, t := range st.tasks {
				t.decide()
				t.run(t)
				systems[k] = timeIfRun(start, t)
				stages[i] += systems[k]
				s.observe(t)
				start = time.Now()
			}
		}
		systems = systems[len(st.tasks):]
	}
	p.Steps++
}

// timeIfRun is above 0 if any of the tasks ran, however coarse the clock.
func timeIfRun(start time.Time, tasks ...*task) time.Duration {
	for _, t := range tasks {
		if t.runs {
			return max(time.Since(start), 1)
		}
	}
	return 0
}
