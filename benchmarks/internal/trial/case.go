// Package trial measures a piece of work against a baseline, in turns, so that
// the machine's drift cancels.
package trial

import "strconv"

// A Case is one row of the suite.
type Case struct {
	// Name is the benchmark's, and Size how many entities it is measured with.
	Name string
	Size int
	// Title and Against describe the two sides to a reader.
	Title, Against string
	// Limit is the most that work may cost as a multiple of its baseline, or 0.
	Limit float64
	// Grows means that the work allocates by its nature.
	Grows bool
	// Memory compares the bytes that a run leaves in use, instead of its time.
	Memory bool
	// Portable cases are measured in a build with the purego tag.
	Portable bool

	Baseline, Work func(size int) Side
}

// ID names the case in results and to filters.
func (c Case) ID() string { return c.Name + "/n=" + strconv.Itoa(c.Size) }

// A Side is the work or the baseline, set up. Only Run is required.
type Side struct {
	// Before prepares each run, off the clock.
	Before func()
	Run    func()
	// Ticks is how many a run takes, if it is many.
	Ticks int
	// Check returns an error unless the state is what that many runs should leave.
	Check func(runs int) error
	// Timed replaces the local clock for a side in another process. It returns
	// the nanoseconds that so many runs took.
	Timed func(runs int) float64
}

// Once prepares one run and makes it.
func (s Side) Once() {
	if s.Before != nil {
		s.Before()
	}
	s.Run()
}
