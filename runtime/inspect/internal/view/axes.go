package view

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ecsgen/ecsgen/runtime/desc"
)

// Axes lists the fields that a map can use. X and Y are a guess at the position, or empty.
type Axes struct {
	Fields []string `json:"fields"`
	X      string   `json:"x"`
	Y      string   `json:"y"`
}

// Axes looks for a struct with numbers named X and Y. Its name counts most, and then how many entities have it.
func (w *World) Axes() *Axes {
	holders := map[*desc.Record]int{}
	for _, t := range w.tables {
		for _, r := range t.Fragments {
			holders[r] += t.Len
		}
	}
	axes, byName := &Axes{}, map[string]*field{}
	for _, f := range w.allFields() {
		if f.number() && !f.repeated {
			axes.Fields, byName[w.short(f.name)] = append(axes.Fields, w.short(f.name)), f
		}
	}
	var best []int
	for _, name := range axes.Fields {
		stem, ok := strings.CutSuffix(name, "X")
		x, y, z := byName[name], byName[stem+"Y"], byName[stem+"Z"]
		if !ok || y == nil && z == nil || holders[x.fragment] == 0 {
			continue
		}
		if score := []int{likelihood(stem), holders[x.fragment]}; slices.Compare(score, best) > 0 {
			if y == nil || z != nil && w.yIsUp(y, z) {
				y = z
			}
			best, axes.X, axes.Y = score, name, w.short(y.name)
		}
	}
	return axes
}

// yIsUp reports whether the ground is X and Z: a navigation grid says so, or else entities spread more along Z.
func (w *World) yIsUp(y, z *field) bool {
	if g := w.ground(); g.columns > 0 {
		return g.second == 2
	}
	return w.spread(z) > w.spread(y)
}

// likelihood ranks what stands before the X of a name.
func likelihood(stem string) int {
	stem = strings.ToLower(strings.TrimSuffix(stem, "."))
	last := stem[strings.LastIndexByte(stem, '.')+1:]
	has := func(words ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(stem, word) })
	}
	switch {
	case has("local", "previous", "target", "velocity", "motion", "speed", "direction", "rotation", "scale", "size"):
		return 0
	case slices.Contains([]string{"position", "pos", "location", "at", "transform", "translation"}, last):
		return 3
	case has("pos", "place", "spot", "cent", "coord", "cell", "tile", "origin"):
		return 2
	default:
		return 1
	}
}

// spread is the range of a field over a sample of each table.
func (w *World) spread(f *field) float64 {
	const samples = 256
	var b Box
	found := false
	for i, t := range w.tables {
		if !slices.Contains(t.Fragments, f.fragment) {
			continue
		}
		entities := w.store.TableEntities(i)
		for row := 0; row < len(entities); row += len(entities)/samples + 1 {
			if v := w.float(entities[row], f); drawable(v) {
				b, found = b.with(v, 0, found), true
			}
		}
	}
	return b.Right - b.Left
}

func (w *World) axis(name string) (*field, error) {
	for _, f := range w.allFields() {
		if w.short(f.name) == name && f.number() && !f.repeated {
			return f, nil
		}
	}
	return nil, fmt.Errorf("%q is not a number that an entity has one of", name)
}
