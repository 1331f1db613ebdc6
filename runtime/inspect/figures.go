package inspect

import (
	"fmt"
	"log/slog"
)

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
