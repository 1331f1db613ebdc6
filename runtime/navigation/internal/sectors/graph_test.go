package sectors

import (
	"slices"
	"testing"

	nd "github.com/ecsgen/ecsgen/generated/navigationdata"
	"github.com/ecsgen/ecsgen/runtime/navigation/internal/grid"
)

func TestAResetRebuildsOnlyTheSectorsThatDiffer(t *testing.T) {
	cells := slices.Repeat([]nd.Cell{{Cost: 1, Clearance: 1}}, 64*64)
	v := grid.NewView(nd.Grid{Size: grid.Cell{X: 64, Y: 64}, CellSize: 1, Version: 1}, cells, 0.4)
	var graphs Graphs
	built := func() int {
		graphs.Reset()
		g := graphs.For(&v)
		for i := range int32(16) {
			g.Surveyed(&v, i)
		}
		n := g.Built
		g.Built = 0
		return n / 2
	}
	got := []int{built(), built()}
	cells[20*64+20] = nd.Cell{}
	got = append(got, built())
	cells[20*64+31] = nd.Cell{} // on a border
	if got, want := append(got, built()), []int{16, 0, 1, 2}; !slices.Equal(got, want) {
		t.Errorf("it built %v sectors, want %v", got, want)
	}
}
