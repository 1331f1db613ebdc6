package view

import (
	"math"
	"slices"

	"github.com/ecsgen/ecsgen/runtime/ecs"
)

// A plot of more than maxDots entities keeps the first in each cell of a square grid.
const (
	gridSide = 160
	maxDots  = gridSide * gridSide
)

// A Box is a part of the map.
type Box struct {
	Left   float64 `json:"left"`
	Bottom float64 `json:"bottom"`
	Right  float64 `json:"right"`
	Top    float64 `json:"top"`
}

// with returns b grown to hold a point, or just the point if b is not yet valid.
func (b Box) with(x, y float64, valid bool) Box {
	if !valid {
		return Box{x, y, x, y}
	}
	return Box{min(b.Left, x), min(b.Bottom, y), max(b.Right, x), max(b.Top, y)}
}

func (b Box) holds(x, y float64) bool {
	return b.Left <= x && x <= b.Right && b.Bottom <= y && y <= b.Top
}

// cell returns which of the grid's cells holds a point of b.
func (b Box) cell(x, y float64) int {
	along := func(v, lo, hi float64) int {
		if share := (v - lo) / (hi - lo); share > 0 {
			return min(int(share*gridSide), gridSide-1)
		}
		return 0
	}
	return along(y, b.Bottom, b.Top)*gridSide + along(x, b.Left, b.Right)
}

// drawable is false for NaN, and for numbers whose differences could overflow.
func drawable(v float64) bool { return math.Abs(v) <= 1e300 }

// A Plot shows where the entities of a search are.
type Plot struct {
	// Bounds holds all that are Placed. Inside counts those in the box that was asked
	// for, and Drawn those in Layers. Unplaced ones are at NaN or an infinity.
	Bounds   Box     `json:"bounds"`
	Placed   int     `json:"placed"`
	Inside   int     `json:"inside"`
	Drawn    int     `json:"drawn"`
	Unplaced int     `json:"unplaced"`
	Layers   []Layer `json:"layers"`
	// Selected is where the selected entity is, whether or not it matches.
	Selected []float64 `json:"selected"`
	// Overlay is for the caller to add.
	Overlay *Overlay `json:"overlay"`
}

// A Layer is one table's part of a plot.
type Layer struct {
	Table string `json:"table"`
	Count int    `json:"count"`
	// Templates has up to three that its entities were spawned from.
	Templates []string  `json:"templates"`
	IDs       []string  `json:"ids"`
	X         []float64 `json:"x"`
	Y         []float64 `json:"y"`
}

type dot struct {
	entity ecs.Entity
	x, y   float64
}

// Plot places entities by two of [Axes]' fields. A nil box stands for the plot's bounds.
func (w *World) Plot(search, xField, yField string, box *Box, selected ecs.Entity) (*Plot, error) {
	q, err := w.parse(search)
	if err != nil {
		return nil, err
	}
	fx, err := w.axis(xField)
	if err != nil {
		return nil, err
	}
	fy, err := w.axis(yField)
	if err != nil {
		return nil, err
	}
	p := &Plot{}
	var layers [][]dot
	for i, t := range w.tables {
		if !slices.Contains(t.Fragments, fx.fragment) || !slices.Contains(t.Fragments, fy.fragment) {
			continue
		}
		if slices.Contains(w.store.TableEntities(i), selected) {
			if x, y := w.float(selected, fx), w.float(selected, fy); drawable(x) && drawable(y) {
				p.Selected = []float64{x, y}
			}
		}
		if entities := w.matches(q, i); len(entities) > 0 {
			layers = append(layers, w.place(p, entities, fx, fy, box))
			p.Layers = append(p.Layers, Layer{Table: w.tableName(t), Count: len(entities), Templates: w.store.OriginsOf(entities, 3)})
		}
	}
	if box == nil {
		box = &p.Bounds
	}
	p.draw(layers, *box)
	return p, nil
}

// place counts the entities into p, and returns those in the box.
func (w *World) place(p *Plot, entities []ecs.Entity, fx, fy *field, box *Box) []dot {
	dots := make([]dot, 0, len(entities))
	for _, e := range entities {
		x, y := w.float(e, fx), w.float(e, fy)
		if !drawable(x) || !drawable(y) {
			p.Unplaced++
			continue
		}
		p.Bounds = p.Bounds.with(x, y, p.Placed > 0)
		p.Placed++
		if box == nil || box.holds(x, y) {
			dots = append(dots, dot{e, x, y})
		}
	}
	p.Inside += len(dots)
	return dots
}

// draw gives the smaller tables their cells first, so that a crowd hides no rare entity.
func (p *Plot) draw(layers [][]dot, box Box) {
	order := make([]int, len(layers))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return len(layers[a]) - len(layers[b]) })
	taken := make([]bool, maxDots)
	for _, i := range order {
		l := &p.Layers[i]
		for _, d := range layers[i] {
			if cell := box.cell(d.x, d.y); !taken[cell] || p.Inside <= maxDots {
				taken[cell] = true
				l.IDs, l.X, l.Y = append(l.IDs, d.entity.String()), append(l.X, d.x), append(l.Y, d.y)
				p.Drawn++
			}
		}
	}
}
