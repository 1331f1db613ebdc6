package inspect

import (
	"strconv"
	"time"

	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/runtime/internal/schedule"
)

// A timing covers the latest steps, oldest first.
type timing struct {
	// First counts the steps before them.
	First  int      `json:"first"`
	Ticks  []string `json:"ticks"`
	Stages []timed  `json:"stages"`
}

// A timed is a system, or a stage of several.
type timed struct {
	Name string `json:"name"`
	// RunsAs is "kernel" or "Go" for a system, and otherwise the kind of the stage.
	RunsAs string `json:"runsAs"`
	// Times has nanoseconds for each step, or 0 as [schedule.Profile.Step] says.
	Times   []time.Duration `json:"times"`
	Systems []timed         `json:"systems,omitempty"`
}

func timingOf(p *schedule.Profile) *timing {
	t := &timing{First: p.First()}
	for n := p.First(); n < p.Steps; n++ {
		tick, _, _ := p.Step(n)
		t.Ticks = append(t.Ticks, strconv.FormatUint(tick, 10))
	}
	before := 0 // counts the systems of earlier stages
	for i, stage := range p.Stages {
		row := timed{RunsAs: string(stage.Kind)}
		for _, d := range stage.Systems {
			system := timed{Name: d.Name, RunsAs: "Go"}
			if d.Kernel != "" {
				system.RunsAs = "kernel"
			}
			row.Systems = append(row.Systems, system)
		}
		for n := p.First(); n < p.Steps; n++ {
			_, stages, systems := p.Step(n)
			row.Times = append(row.Times, stages[i])
			for k := range row.Systems {
				row.Systems[k].Times = append(row.Systems[k].Times, systems[before+k])
			}
		}
		before += len(stage.Systems)
		if stage.Kind == desc.StageSingle {
			row = row.Systems[0]
		}
		t.Stages = append(t.Stages, row)
	}
	return t
}
