package inspect

import (
	"fmt"
	"log/slog"
	"time"

	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/internal/store"
)

// A timer publishes the time of systems about once in each second of the game.
type timer struct {
	world   *ecs.World
	profile store.Profile
	last    *timing
}

// A timing covers some Steps. It never changes. Durations are nanoseconds in JSON.
type timing struct {
	Steps   int            `json:"steps"`
	Systems []systemTiming `json:"systems"`
}

type systemTiming struct {
	Name    string        `json:"name"`
	Kernel  bool          `json:"kernel"`
	Runs    int           `json:"runs"`
	Total   time.Duration `json:"total"`
	Longest time.Duration `json:"longest"`
}

func newTimer(w *ecs.World) *timer {
	return &timer{world: w, profile: store.Profile{Systems: make([]store.SystemTime, len(w.Schema().Systems))}}
}

// read returns the last whole second, or all there is until one has passed.
func (t *timer) read() *timing {
	second := t.world.TickRate()
	if t.last != nil && t.last.Steps >= second && t.profile.Steps < second {
		return t.last
	}
	t.last = &timing{Steps: t.profile.Steps}
	for i, d := range t.world.Schema().Systems {
		s := t.profile.Systems[i]
		t.last.Systems = append(t.last.Systems, systemTiming{d.Name, d.Kernel != "", s.Runs, s.Total, s.Longest})
	}
	if t.profile.Steps >= second {
		t.profile.Steps = 0
		clear(t.profile.Systems)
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
