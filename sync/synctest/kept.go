package synctest

import (
	"errors"

	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/runtime/support"
)

// checkKept rolls back as a session does, which keeps the resources whose sources are unchanged,
// and checks that they change no result. The world must just have run the history's ticks from c.past.
func (c *Checker) checkKept() error {
	start := c.history[0].before
	c.past.Restore(start.Tick())
	kept := support.KeptResources(c.world)
	if len(kept) == 0 {
		return nil
	}
	err := c.again(c.history, "a rollback")
	if err == nil {
		// The same frames make the same changes, and so may reset a stale resource before it is
		// used. A real rollback goes on with other frames, for which empty ones stand.
		c.past.Restore(start.Tick())
		idle := c.runIdle(len(c.history))
		c.world.CopyFrom(start)
		err = c.again(idle, "a rollback")
	}
	if fault, ok := errors.AsType[*DivergenceError](err); ok {
		fault.Kept = kept
	}
	return err
}

// runIdle runs ticks with empty frames, and returns their traces.
func (c *Checker) runIdle(ticks int) []*trace {
	for len(c.idle) < ticks {
		c.idle = append(c.idle, &trace{})
	}
	var t *trace
	previous := c.schedule.Observe(func(system *desc.System) { t.addStage(system, c.world) })
	defer c.schedule.Observe(previous)
	for _, t = range c.idle[:ticks] {
		t.stages = t.stages[:0]
		c.schedule.Step()
	}
	return c.idle[:ticks]
}
