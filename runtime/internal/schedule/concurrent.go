package schedule

import (
	"strings"

	"github.com/ecsgen/ecsgen/runtime/internal/borrow"
	"github.com/ecsgen/ecsgen/runtime/internal/store"
)

// concurrent runs a desc.StageConcurrent: the parts of all its systems are one job. None of them
// sees what another writes, and only the last can change the structure, through its parts' queues.
type concurrent struct {
	w     *store.World
	label string
	tasks []*task
}

func newConcurrent(w *store.World, tasks []*task) *concurrent {
	return &concurrent{w, labelOf(tasks), tasks}
}

// labelOf names the systems of a stage in a panic, whose stack shows which it was.
func labelOf(tasks []*task) string {
	names := make([]string, len(tasks))
	for i, t := range tasks {
		names[i] = t.Name
	}
	return "one of the systems " + strings.Join(names, ", ")
}

// worthwhile is false in a debug build, where views expire as each system ends.
func (c *concurrent) worthwhile() bool { return !borrow.Checked && c.w.Pool() != nil }

func (c *concurrent) run() {
	c.w.Enter()
	parts := 0
	for _, t := range c.tasks {
		if !t.runs {
			t.skip()
			continue
		}
		t.begin()
		t.cut()
		parts += t.count()
	}
	c.w.Pool().Run(c, parts, c.label)
	for _, t := range c.tasks {
		if t.runs {
			t.end()
		}
	}
	c.w.Leave()
}

// RunPart numbers the parts of all systems in order.
func (c *concurrent) RunPart(i int) {
	for _, t := range c.tasks {
		if !t.runs {
			continue
		}
		if i < t.count() {
			t.RunPart(i)
			return
		}
		i -= t.count()
	}
}
