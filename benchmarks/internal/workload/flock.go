package workload

import (
	"math"

	"github.com/ecsgen/ecsgen/benchmarks/internal/trial"
	"github.com/ecsgen/ecsgen/benchmarks/internal/wild"
	"github.com/ecsgen/ecsgen/runtime/detmath"
	"github.com/ecsgen/ecsgen/runtime/ecs"
)

// A scatter is a generator so simple that other languages can make the same scenes.
type scatter uint32

// next returns a number in [0, 1).
func (s *scatter) next() float32 {
	*s = *s*1664525 + 1013904223
	return float32(*s>>8) / (1 << 24)
}

func (s *scatter) point(side float32) detmath.Vec2 {
	return detmath.Vec2{X: s.next() * side, Y: s.next() * side}
}

// flyers returns about one to a square metre, and how many cells of 2 m span them.
func flyers(n int) (all []wild.Flyer, cells int) {
	cells, s := int(math.Ceil(math.Sqrt(float64(n))/2)), scatter(1)
	for range n {
		all = append(all, wild.Flyer{At: s.point(float32(2 * cells)), Motion: s.point(1)})
	}
	return all, cells
}

func areMates(a, b *wild.Flyer) bool {
	x, y := a.At.X-b.At.X, a.At.Y-b.At.Y
	return float32(x*x)+float32(y*y) <= 4
}

// LastUrge returns that of the last of n flyers, from all pairs.
func LastUrge(n int) (u wild.Urge) {
	all, _ := flyers(n)
	for i := range all[:n-1] {
		if areMates(&all[n-1], &all[i]) {
			u = wild.Pushed(u, all[n-1], all[i])
		}
	}
	return u
}

func checkUrge(n int, got wild.Urge) error {
	want := LastUrge(n)
	if got.Push.Sub(want.Push).Length() < 1e-4 { // the order of a sum differs
		got.Push = want.Push
	}
	return expect("the last urge", got, want)
}

// flockPlain sorts the flyers into a grid on every run, and searches three rows of three cells.
func flockPlain(n int) trial.Side {
	all, cells := flyers(n)
	sorted, from, urges := make([]wild.Flyer, n), make([]int32, n), make([]wild.Urge, n)
	ends := make([]int32, (cells+2)*(cells+2)+1) // with a border of empty cells
	cellOf := func(f *wild.Flyer) int { return (int(f.At.Y*0.5)+1)*(cells+2) + int(f.At.X*0.5) + 1 }
	run := func() {
		clear(ends)
		for i := range all {
			ends[cellOf(&all[i])]++
		}
		for c := 1; c < len(ends); c++ {
			ends[c] += ends[c-1]
		}
		for i := range all { // which turns each end into a start
			c := cellOf(&all[i])
			ends[c]--
			sorted[ends[c]], from[ends[c]] = all[i], int32(i)
		}
		for i := range sorted {
			me, u := &sorted[i], wild.Urge{}
			for c, last := cellOf(me)-(cells+2), cellOf(me)+cells+2; c <= last; c += cells + 2 {
				for k := int(ends[c-1]); k < int(ends[c+2]); k++ {
					if areMates(me, &sorted[k]) && k != i {
						u = wild.Pushed(u, *me, sorted[k])
					}
				}
			}
			urges[from[i]] = u
		}
	}
	return trial.Side{Run: run, Check: func(int) error { return checkUrge(n, urges[n-1]) }}
}

func flock(inGo bool) func(int) trial.Side {
	return func(n int) trial.Side {
		all, _ := flyers(n)
		w, handles := wild.NewWorld(), make([]ecs.Entity, n)
		for i, f := range all {
			if handles[i] = w.SpawnFlocker(wild.Flocker{Flyer: f}); inGo {
				w.AddGeese(handles[i])
			}
		}
		schedule := wild.NewSchedule(w, wild.Logic{})
		run := func() {
			w.SetFlyer(handles[0], all[0]) // or else the grid would be kept
			schedule.Step()
		}
		return trial.Side{Run: run, Check: func(int) error {
			got, _ := w.Urge(handles[n-1])
			return checkUrge(n, got)
		}}
	}
}
