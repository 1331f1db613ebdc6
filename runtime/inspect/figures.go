package inspect

import (
	"fmt"
	"log/slog"
	"time"

	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/internal/schedule"
)

// A timer publishes the time of stages about once in each second of the game.
type timer struct {
	world   *ecs.World
	profile *schedule.Profile
	last    *timing
}

// A timing covers some Steps. It never changes. Durations are nanoseconds in JSON.
type timing struct {
	Steps  int           `json:"steps"`
	Stages []stageTiming `json:"stages"`
}

type stageTiming struct {
	Systems []string `json:"systems"`
	// RunsAs is "kernel" or "Go" for one system, and otherwise the kind of the stage.
	RunsAs  string        `json:"runsAs"`
	Runs    int           `json:"runs"`
	Total   time.Duration `json:"total"`
	Longest time.Duration `json:"longest"`
}

func timingOf(stage schedule.StageTime) stageTiming {
	t := stageTiming{RunsAs: "Go", Runs: stage.Runs, Total: stage.Total, Longest: stage.Longest}
	for _, d := range stage.Systems {
		t.Systems = append(t.Systems, d.Name)
	}
	if stage.Kind != desc.StageSingle {
		t.RunsAs = string(stage.Kind)
	} else if stage.Systems[0].Kernel != "" {
		t.RunsAs = "kernel"
	}
	return t
}

// read returns the last whole second, or all there is until one has passed.
func (t *timer) read() *timing {
	second := t.world.TickRate()
	if t.last != nil && t.last.Steps >= second && t.profile.Steps < second {
		return t.last
	}
	t.last = &timing{Steps: t.profile.Steps}
	for _, stage := range t.profile.Stages {
		t.last.Stages = append(t.last.Stages, timingOf(stage))
	}
	if t.profile.Steps >= second {
		t.profile.Reset()
	}
	return t.last
}

// A card is a session's figures about itself, or about one connection.
type card struct {
	Name    string   `json:"name"`
	Figures []figure `json:"figures"`
}

type figure struct {
	Name string `json:"name"`
	Text string `json:"text"`
	// Counter says that Text is a total that only grows, of which the page also shows the rate.
	Counter bool `json:"counter,omitempty"`
}

func cardsOf(groups []slog.Attr) []card {
	cards := []card{}
	for _, group := range groups {
		c := card{Name: group.Key}
		for _, a := range group.Value.Group() {
			f := figure{a.Key, a.Value.String(), a.Value.Kind() == slog.KindUint64}
			switch a.Value.Kind() {
			case slog.KindDuration:
				f.Text = fmt.Sprintf("%.1f ms", a.Value.Duration().Seconds()*1000)
			case slog.KindFloat64:
				f.Text = fmt.Sprintf("%.1f %%", a.Value.Float64()*100)
			}
			c.Figures = append(c.Figures, f)
		}
		cards = append(cards, c)
	}
	return cards
}
