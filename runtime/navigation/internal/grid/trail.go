package grid

import (
	"math"

	"github.com/ecsgen/ecsgen/runtime/detmath"
)

// The lengths of a straight and a diagonal step, where small numbers matter more than exact ones. Times the sum of
// a step's two costs, they give Fine parts of a cost of 1.
const (
	Straight = 12
	Diagonal = 17
	Fine     = 2 * Straight
)

// Cheapest is the least mean cost that a line can have, in the 256ths that Sight takes.
const Cheapest = unit

// A Trail is a path of neighbouring cells.
type Trail struct {
	Cells []Cell
	// Costs has the cost up to each cell, in Fine parts, once it is measured.
	Costs []int64
}

// Clear empties it, and leaves room for any path that an agent looks along.
func (t *Trail) Clear() {
	if t.Cells == nil {
		t.Cells, t.Costs = make([]Cell, 0, 1024), make([]int64, 0, 1024)
	}
	t.Cells = t.Cells[:0]
}

// Measure fills Costs.
func (t *Trail) Measure(v *View) {
	t.Costs = append(t.Costs[:0], 0)
	sum, last, before := int64(0), t.Cells[0], v.Cost(t.Cells[0])
	for _, c := range t.Cells[1:] {
		cost, length := v.Cost(c), int32(Straight)
		if c.X != last.X && c.Y != last.Y {
			length = Diagonal
		}
		sum += int64(length * (before + cost))
		t.Costs, last, before = append(t.Costs, sum), c, cost
	}
}

// Shortcut returns a cell up to number most that a straight line leads to, from a point in cell number from, at no
// more cost than the trail's. It is that one, or one whose successor is out of sight. If even the next cell is, it is that.
func (t *Trail) Shortcut(v *View, at Point, from, most int) (to, steps int) {
	seen, hidden := min(from+1, most), most+1
	for try := most; hidden-seen > 1; try = (seen + hidden) / 2 {
		length := max(math.Sqrt(float64(t.Cells[try].Sub(t.Cells[from]).LengthSquared())), 1)
		mean := detmath.ToInt[int64](float64(t.Costs[try]-t.Costs[from]) * unit / (Fine * length))
		clear, taken := v.Sight(at, Centre(t.Cells[try]), mean)
		if steps += taken; clear {
			seen = try
		} else {
			hidden = try
		}
	}
	return seen, steps
}

// Sight reports whether a point, with a square margin, passes from a to b without touching a wall, and over cells
// whose mean cost is at most so many 256ths. It also returns the steps that it took.
func (v *View) Sight(a, b Point, mean int64) (clear bool, steps int) {
	const columnsPerStep = 8
	margin := v.Margin - 1 // so that it may touch a wall
	if min(a.X, a.Y, b.X, b.Y) < margin || (max(a.X, b.X)+margin)>>shift >= v.Size.X || (max(a.Y, b.Y)+margin)>>shift >= v.Size.Y {
		return false, 1
	}
	// X becomes the longer axis.
	strideX, strideY := int32(1), v.Size.X
	if way := (Cell{X: b.X - a.X, Y: b.Y - a.Y}).Abs(); way.Y > way.X {
		a, b, strideX, strideY = Point{a.Y, a.X}, Point{b.Y, b.X}, strideY, strideX
	}
	slope := int64(b.Y-a.Y) << 32 / int64(max(b.X-a.X, a.X-b.X, 1))
	ahead := int32(1)
	if b.X < a.X {
		ahead = -1
	}
	first, last, length := a.X>>shift, b.X>>shift, (b.X-a.X)*ahead
	height := func(along int32) int32 { return a.Y + int32(slope*int64(min(max(along, 0), length))>>32) }
	// spare is the cost, in 512ths, that the line may have beyond 1 a cell. Its two end cells count half.
	spare := 2 * (mean - Cheapest) * int64((last-first)*ahead)
	cells, width, reach := v.Cells, v.Width, unit/2+margin
	start, end := (a.X-margin*ahead)>>shift, (b.X+margin*ahead)>>shift+ahead
	for x := start; x != end; x += ahead {
		steps++
		along := (x<<shift + unit/2 - a.X) * ahead
		enter, leave := height(along-reach), height(along+reach)
		for y, top := (min(enter, leave)-margin)>>shift, (max(enter, leave)+margin)>>shift; y <= top; y++ {
			if cells[x*strideX+y*strideY].Clearance < width {
				return false, 1 + steps/columnsPerStep
			}
		}
		extra := int64(cells[x*strideX+height(along)>>shift*strideY].Cost) - 1
		if extra == 0 || (x-first)*ahead < 0 || (x-last)*ahead > 0 || first == last {
			continue
		}
		if x != first && x != last {
			extra *= 2
		}
		if spare -= extra * unit; spare < 0 {
			return false, 1 + steps/columnsPerStep
		}
	}
	return true, 1 + steps/columnsPerStep
}
