// Package synctest finds, on one machine, the systems that would break rollback, replays
// and late joins. It runs every tick, restores the world, and runs the tick again; a system
// that then does something else keeps state outside the world. It also names a system that
// stores a NaN, whose bits differ between CPUs.
//
// Call [Run] from a test, or play with a [Checker] in place of the schedule. Each tick runs
// several times, with a snapshot after every system, so it is for development only.
package synctest

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"

	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/support"
)

// An Option changes how ticks are checked.
type Option func(*Checker)

// WithDepth sets how many ticks each rollback runs again. The default is 2.
func WithDepth(ticks int) Option {
	if ticks < 1 {
		panic(fmt.Sprintf("synctest: a rollback cannot be %d ticks deep: give 1 or more", ticks))
	}
	return func(c *Checker) { c.depth = ticks }
}

// Run checks a number of ticks, and returns the first error of [Checker.StepFrame]. fill
// adds a tick's inputs and commands to an empty frame; it may be nil.
func Run(schedule *ecs.Schedule, ticks int, fill func(tick uint64, frame *ecs.Frame), options ...Option) error {
	c := New(schedule, options...)
	var frame ecs.Frame
	for range ticks {
		if frame.Reset(); fill != nil {
			fill(c.world.Tick(), &frame)
		}
		if err := c.StepFrame(&frame); err != nil {
			return err
		}
	}
	return nil
}

// A Checker steps a world in place of its schedule. The world may be changed between ticks.
type Checker struct {
	schedule *ecs.Schedule
	world    *ecs.World
	depth    int
	// history has the latest ticks, oldest first, and spare one whose memory is free.
	history []*trace
	spare   *trace
	// changed says that the state before this tick is not the last one's, and so is unchecked.
	changed bool
	scanner scanner
	scratch []byte
	// whole is restored from each tick, so that its checksum reads all of it.
	whole *ecs.World
	// past is nil if the schema has no resources. idle holds ticks that ran with empty frames.
	past *ecs.History
	idle []*trace
}

// A trace is the first run of one tick.
type trace struct {
	frame  ecs.Frame
	before *ecs.World
	// start and end are snapshots, and stages has one for each system that ran.
	start, end []byte
	stages     []stage
}

type stage struct {
	system   *desc.System
	snapshot []byte
}

// New returns a checker of the schedule's systems.
func New(schedule *ecs.Schedule, options ...Option) *Checker {
	c := &Checker{schedule: schedule, world: schedule.World(), depth: 2, scanner: scanner{world: schedule.World()}}
	for _, apply := range options {
		apply(c)
	}
	if slices.ContainsFunc(c.world.Schema().Modules, func(m *desc.Module) bool { return len(m.Resources) > 0 }) {
		c.past = ecs.NewHistory(c.world)
	}
	return c
}

// StepFrame is [ecs.Schedule.StepFrame], and checks the tick. It returns a *[ValueError]
// or a *[DivergenceError] for the first system at fault, and leaves the world as the tick's
// first run did. The schedule's observer sees only that run.
func (c *Checker) StepFrame(frame *ecs.Frame) error {
	if err := c.world.CheckFrame(frame); err != nil {
		return err
	}
	t := c.begin(frame)
	if err := c.first(t); err != nil {
		c.history = nil // a snapshot with a bad value may not restore
		return err
	}
	// The first runs keep their resources, as a peer does that never rolls back.
	support.SwapResources(c.world)
	defer support.SwapResources(c.world)
	c.world.CopyFrom(c.history[0].before)
	if c.past != nil {
		c.past.Reset()
	}
	err := c.again(c.history, "a rollback")
	if err == nil && c.past != nil {
		err = c.checkKept()
	}
	if err == nil {
		if err = c.world.Restore(t.start); err == nil {
			err = c.again(c.history[len(c.history)-1:], "restoring a snapshot")
		}
	}
	if err != nil {
		c.history = nil
		if err := c.world.Restore(t.end); err != nil {
			return err
		}
	}
	return err
}

// begin adds a trace to the history, which it ends first if the world was changed.
func (c *Checker) begin(frame *ecs.Frame) *trace {
	t := c.spare
	if c.spare = nil; t == nil {
		t = &trace{before: c.world.Clone()}
	}
	c.world.Checksum() // so that the next one relies on this tick's writes alone
	t.before.CopyFrom(c.world)
	t.frame.CopyFrom(frame)
	t.start, t.stages = c.world.AppendSnapshot(t.start[:0]), t.stages[:0]
	if n := len(c.history); n > 0 && !bytes.Equal(c.history[n-1].end, t.start) {
		c.history = nil
	}
	c.changed = len(c.history) == 0
	if len(c.history) == c.depth {
		c.spare, c.history = c.history[0], slices.Delete(c.history, 0, 1)
	}
	c.history = append(c.history, t)
	return t
}

func (c *Checker) first(t *trace) error {
	var fault *ValueError
	if c.changed {
		fault = c.scanner.state(nil)
	}
	var previous func(*desc.System)
	previous = c.schedule.Observe(func(system *desc.System) {
		t.addStage(system, c.world)
		if fault == nil {
			fault = c.scanner.state(system)
		}
		if previous != nil {
			previous(system)
		}
	})
	defer func() { c.schedule.Observe(previous) }()
	if err := c.schedule.StepFrame(&t.frame); err != nil {
		return err
	}
	t.end = c.world.AppendSnapshot(t.end[:0])
	if event := c.scanner.events(t); event != nil && (fault == nil || t.position(event.System) < t.position(fault.System)) {
		fault = event
	}
	if fault != nil {
		fault.Tick = t.before.Tick()
		return fault
	}
	return c.checkTracking(t)
}

// checkTracking compares the world's checksum, which reads only what is known to be written, with one that reads everything.
func (c *Checker) checkTracking(t *trace) error {
	if c.whole == nil {
		c.whole = c.world.Clone()
	}
	if err := c.whole.Restore(t.end); err != nil || c.whole.Checksum() == c.world.Checksum() {
		return err
	}
	return fmt.Errorf("synctest: by the end of tick %d, something wrote through a ReadOnly, or through a slice or view that had expired, "+
		"which checksums and rollbacks miss: run with -tags ecsdebug to find the line", t.before.Tick())
}

func (t *trace) addStage(system *desc.System, w *ecs.World) {
	n := len(t.stages)
	t.stages = slices.Grow(t.stages, 1)[:n+1]
	t.stages[n] = stage{system, w.AppendSnapshot(t.stages[n].snapshot[:0])}
}

// position returns when a system ran, or -1 for no system.
func (t *trace) position(system string) int {
	return slices.IndexFunc(t.stages, func(s stage) bool { return s.system.Name == system })
}

// again runs ticks once more. A `when` reads only the world, so the same systems run
// until the states differ.
func (c *Checker) again(traces []*trace, after string) error {
	var (
		t     *trace
		ran   int
		fault error
	)
	previous := c.schedule.Observe(func(system *desc.System) {
		if fault != nil {
			return
		}
		if c.scratch = c.world.AppendSnapshot(c.scratch[:0]); !bytes.Equal(c.scratch, t.stages[ran].snapshot) {
			fault = divergence(c.world, system, t.stages[ran].snapshot, after)
		}
		ran++
	})
	defer func() { c.schedule.Observe(previous) }()
	for _, t = range traces {
		ran = 0
		if err := c.schedule.StepFrame(&t.frame); err != nil || fault != nil {
			return cmp.Or(err, fault)
		}
	}
	return nil
}
