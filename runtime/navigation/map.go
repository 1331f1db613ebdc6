package navigation

import (
	"cmp"
	"fmt"
	"math/bits"

	nd "github.com/ecsgen/ecsgen/generated/navigationdata"
	"github.com/ecsgen/ecsgen/runtime/detmath"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/internal/store"
	"github.com/ecsgen/ecsgen/runtime/navigation/internal/sectors"
)

const (
	// MaxSide is the most cells that a map has on an axis.
	MaxSide = 2048
	// MaxFields is the most flow fields that a world keeps at once.
	MaxFields = 1024
)

// A Map is the grid that a world starts with. The zero value is open, endless ground with Z up.
type Map struct {
	Width, Height int
	// Costs has the cost of crossing each cell, row by row, and 0 for a wall. If it is empty, all are 1.
	Costs []uint8
	// CellSize is the length of a cell's side. 0 means 1.
	CellSize float32
	// Origin is the low corner of the first cell, in the ground plane.
	Origin detmath.Vec2
	Up     nd.Up
	// Memory is the room for flow fields, counted in fields that cover the whole map. Most cover a small part. 0 means 16.
	Memory int
}

// Check returns what makes WithMap panic, if anything does.
func (m Map) Check() error {
	cell := cmp.Or(m.CellSize, 1)
	// Within this many cells of zero, a float32 tells 64 places in a cell apart.
	const farthest = 1 << 17
	switch {
	case min(m.Width, m.Height) < 0 || max(m.Width, m.Height) > MaxSide || (m.Width == 0) != (m.Height == 0):
		return fmt.Errorf("a map cannot have %d by %d cells: give it 1 to %d on each side, with larger cells if need be", m.Width, m.Height, MaxSide)
	case len(m.Costs) != 0 && len(m.Costs) != m.Width*m.Height:
		return fmt.Errorf("a map of %d by %d cells has %d costs: give one for each cell, or none", m.Width, m.Height, len(m.Costs))
	case !(cell >= 1e-3 && cell <= 1e6):
		return fmt.Errorf("a cell cannot have size %v: give one from 0.001 to 1000000", m.CellSize)
	case !(max(m.Origin.X, -m.Origin.X, m.Origin.Y, -m.Origin.Y) <= cell*farthest):
		return fmt.Errorf("the origin (%v, %v) is too far out for cells of size %v: keep it within %d cells of zero", m.Origin.X, m.Origin.Y, cell, farthest)
	case m.Up != nd.UpZ && m.Up != nd.UpY:
		return fmt.Errorf("%v is no axis: give UpZ or UpY", m.Up)
	case m.Memory < 0 || m.Memory > 256:
		return fmt.Errorf("a map cannot have memory for %d fields: give 1 to 256", m.Memory)
	}
	return nil
}

// WithMap makes a world that navigates on m. It panics if [Map.Check] finds a fault.
func WithMap(m Map) ecs.Option {
	if err := m.Check(); err != nil {
		panic("navigation: " + err.Error())
	}
	layout := nd.Layout{Size: detmath.IVec2{X: int32(m.Width), Y: int32(m.Height)}, Origin: m.Origin, CellSize: cmp.Or(m.CellSize, 1), Up: m.Up}
	count := sectors.Count(layout.Size)
	n := int(count.X * count.Y)
	pages := cmp.Or(m.Memory, 16) * n
	if m.Memory == 0 { // on a small map, a field covers much of it
		pages = max(pages, min(2*n*n, 8192))
	}
	options := []ecs.Option{
		nd.WithMapLayout([]nd.Layout{layout}), nd.WithMapCosts(m.Costs),
		nd.WithCellsLength(m.Width * m.Height), nd.WithCoversLength(m.Width * m.Height), nd.WithSurveysLength(n),
		nd.WithFieldsLength(min(8*n, MaxFields)), nd.WithPagesLength(pages), nd.WithBucketsLength(1 << bits.Len(uint(pages)) / 2),
	}
	return func(l *store.Layout, c *store.Config) {
		for _, option := range options {
			option(l, c)
		}
	}
}
