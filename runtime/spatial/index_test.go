package spatial

import (
	"math"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/ecsgen/ecsgen/runtime/alloctest"
	"github.com/ecsgen/ecsgen/runtime/detmath"
)

func TestAnEmptyIndexFindsNothing(t *testing.T) {
	used := indexOf(ball(1, v3{}))
	used.Reset()
	var paths Paths
	paths.add(Path{})
	for _, ix := range []*Index{new(Index), used, indexOf()} {
		_, near := ix.Nearest(v3{}, float32(math.Inf(1)), 1, nil)
		if near || len(ix.Sweep(nil, Path{Mask: 1}))+len(ix.Within(nil, v3{}, 9, 1))+len(ix.Cull(nil, &paths)) > 0 {
			t.Error("found something")
		}
	}
}

func TestUnusableNumbersAreIgnored(t *testing.T) {
	for _, bad := range []float32{float32(math.NaN()), float32(math.Inf(1)), float32(math.Inf(-1)), math.MaxFloat32, -2e18} {
		ix := indexOf(ball(1, v3{}))
		shapes := []any{
			Sphere{Radius: bad}, Capsule{Radius: bad}, Sphere{Radius: -1}, Capsule{Radius: -1, HalfAxis: v3{X: 2, Y: 2, Z: 2}},
			Box{HalfSize: v3{Y: -1}}, Box{Rotation: detmath.Quat{X: bad * math.MaxFloat32}},
		}
		paths := []Path{{Radius: bad}, {Radius: -1}, {Start: bad}}
		for _, v := range []v3{{X: bad}, {Y: bad}, {Z: bad}} {
			shapes = append(shapes, Sphere{From: v}, Sphere{To: v}, Capsule{HalfAxis: v}, Box{Center: v}, Box{HalfSize: v})
			paths = append(paths, Path{From: v}, Path{To: v})
			if n, found := ix.Nearest(v, float32(math.Inf(1)), 1, nil); found {
				t.Errorf("%v is near %v", n, v)
			}
		}
		for _, s := range shapes {
			if add(ix, s) || ix.Len() != 1 {
				t.Fatalf("added %+v", s)
			}
		}
		var columns Paths
		columns.add(Path{})
		for _, path := range paths {
			columns.add(path)
			if path.Mask = 1; len(ix.Sweep(nil, path)) > 0 {
				t.Errorf("%+v hit something", path)
			}
		}
		for _, reach := range []float32{bad, columns.Reach()} {
			if ix.Build(reach); !slices.Contains(ix.Cull(nil, &columns), 0) {
				t.Errorf("reach %v: the good path was lost", reach)
			}
		}
		if _, found := ix.Nearest(v3{}, bad, 1, nil); found != (bad > 0) {
			t.Errorf("radius %v: found is %v", bad, found)
		}
	}
}

func TestMisuseSaysWhatToDo(t *testing.T) {
	var ix Index
	ix.AddSphere(ball(1, v3{}))
	for remedy, misuse := range map[string]func(){
		"call Build":     func() { ix.Sweep(nil, Path{}) },
		"slice them all": func() { indexOf().Cull(nil, &Paths{FromX: []float32{1}}) },
	} {
		func() {
			defer func() {
				if message, _ := recover().(string); !strings.Contains(message, remedy) {
					t.Errorf("the panic %q doesn't say %q", message, remedy)
				}
			}()
			misuse()
		}()
	}
}

func TestAWarmIndexDoesNotAllocate(t *testing.T) {
	b := newBattle(100, v3{X: 1}, v3{Y: 1})
	var near []Neighbor
	mallocs := alloctest.Steady(func() {
		for i := range uint64(1000) {
			b.colliders[i%100].Radius = float32(i%7) + 0.5
			b.tick()
			b.index.AddBox(Box{Layers: 1})
			b.index.AddCapsule(Capsule{Layers: 1})
			b.index.Build(1)
			near = b.index.Within(near[:0], v3{X: 50, Y: 50}, 30, 1)
			b.index.Nearest(v3{}, 99, 1, func(id uint64) bool { return id != i })
			b.index.Ray(v3{}, v3{X: 99, Y: 99}, 1, func(id uint64) bool { return id != i })
		}
		for i := range b.colliders {
			b.colliders[i].Radius = 0.5
		}
	})
	if mallocs != 0 {
		t.Errorf("%v allocations in 1,000 ticks", mallocs)
	}
}

func TestQueriesRunFromSeveralGoroutines(t *testing.T) {
	b := newBattle(1000, v3{X: 1}, v3{Y: 1})
	b.tick()
	near := b.index.Within(nil, v3{}, 100, 1)
	var running sync.WaitGroup
	for range 4 {
		running.Go(func() {
			var hits []Hit
			for _, row := range b.index.Cull(nil, &b.paths) {
				hits = b.index.Sweep(hits, b.paths.At(int(row), 1))
			}
			if !slices.Equal(hits, b.hits) || !slices.Equal(b.index.Within(nil, v3{}, 100, 1), near) {
				t.Error("the results differ from one goroutine's")
			}
		})
	}
	running.Wait()
}
