package navigation_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	nd "github.com/ecsgen/ecsgen/generated/navigationdata"
	"github.com/ecsgen/ecsgen/runtime/detmath"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/navigation"
)

func TestCellsFollowPaintAndObstacles(t *testing.T) {
	for seed := range uint64(2 * *seeds) {
		r := rand.New(rand.NewPCG(seed, 2))
		ground := scattered(r, 27, 21, true)
		s := newScene(ground)
		var buildings []ecs.Entity
		anywhere := func() vec3 { return at(float32(r.IntN(132)-12)/4, float32(r.IntN(108)-12)/4) }
		for tick := range 100 {
			for range r.IntN(3) {
				switch action := r.IntN(6); {
				case action == 0:
					c, size, cost := cell{X: r.Int32N(30), Y: r.Int32N(24)}, r.Int32N(5), uint8(r.IntN(4))
					s.EmitPaint(nd.Paint{Min: c, Max: c.Add(cell{X: size, Y: size}), Cost: cost})
					fill(ground, int(c.X), int(c.Y), int(size)+1, int(size)+1, cost)
				case action <= 2 || len(buildings) == 0:
					buildings = append(buildings, s.build(anywhere(), float32(1+r.IntN(8))/4, float32(1+r.IntN(8))/4))
				case action == 3:
					s.Core.SetTransformPosition(buildings[r.IntN(len(buildings))], anywhere())
				case action == 4:
					s.RemoveObstacle(buildings[r.IntN(len(buildings))])
				default:
					s.Despawn(buildings[r.IntN(len(buildings))])
				}
			}
			s.Step()
			model := ground
			model.Costs = slices.Clone(ground.Costs)
			for _, e := range buildings {
				half, ok := s.ObstacleHalfSize(e)
				for i := range model.Costs {
					gap := centre(cell{X: int32(i % 27), Y: int32(i / 27)}).Sub(s.position(e))
					if ok && max(gap.X, -gap.X) < half.X+0.5 && max(gap.Y, -gap.Y) < half.Y+0.5 {
						model.Costs[i] = 0
					}
				}
			}
			for i, got := range s.ReadCells() {
				want := nd.Cell{Cost: ground.Costs[i]}
				for want.Clearance < 8 && fits(model, cell{X: int32(i % 27), Y: int32(i / 27)}, int32(want.Clearance)+1) {
					want.Clearance++
				}
				if got != want {
					t.Fatalf("seed %d, tick %d: cell %d is %v, want %v", seed, tick, i, got, want)
				}
			}
		}
	}
}

func TestPaintIsClippedToTheMap(t *testing.T) {
	s := newScene(open(3, 2))
	s.EmitPaint(nd.Paint{Min: cell{X: math.MaxInt32, Y: math.MaxInt32}, Max: cell{X: math.MinInt32, Y: math.MinInt32}, Cost: 7})
	s.EmitPaint(nd.Paint{Min: cell{X: 3}, Max: cell{X: 9, Y: 9}})
	s.build(at(float32(math.NaN()), 0), 5, 5)
	s.Step()
	if i := slices.IndexFunc(s.ReadCells(), func(c nd.Cell) bool { return c.Cost != 7 || c.Clearance == 0 }); i >= 0 {
		t.Errorf("the cells are %v", s.ReadCells())
	}
}

func TestBadMapsAreRefused(t *testing.T) {
	for want, m := range map[string]navigation.Map{
		"2049 by 1 cells": {Width: 2049, Height: 1},
		"4 by 0 cells":    {Width: 4},
		"has 3 costs":     {Width: 2, Height: 2, Costs: []uint8{1, 1, 1}},
		"size NaN":        {CellSize: float32(math.NaN())},
		"size -1":         {CellSize: -1},
		"too far out":     {Origin: detmath.Vec2{Y: -1e9}},
		"no axis":         {Up: 2},
		"for -1 fields":   {Memory: -1},
	} {
		if err := m.Check(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
