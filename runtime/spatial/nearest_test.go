package spatial

import (
	"math"
	"slices"
	"sync"
	"testing"

	"github.com/ecsgen/ecsgen/runtime/alloctest"
	"github.com/ecsgen/ecsgen/runtime/detmath"
)

var endless = float32(math.Inf(1))

func nearestOfAll(ix *Index, center v3, radius float32, mask Layers, accept func(uint64) bool) (nearest Neighbor, found bool) {
	for i := range ix.shapes {
		if s := &ix.shapes[i]; s.layers&mask != 0 && accept(s.id) {
			if n := ix.neighbor(center, s, radius); n.Distance <= radius && (!found || compareNeighbors(n, nearest) < 0) {
				nearest, found = n, true
			}
		}
	}
	return nearest, found
}

func TestNearestFromAfarIsWhatALoopFindsWithAndWithoutTheTree(t *testing.T) {
	forEachWorld(t, func(t *testing.T, d *dice, ix *Index) {
		for i := range 60 {
			center := d.place().Add(d.cube(d.extent.Length() * detmath.Pow(2, d.Range(-2, 4))))
			mask, radius, rarity := Layers(1+d.IntN(3)), endless, uint64(1+d.IntN(2)*30)
			accept := func(id uint64) bool { return id%rarity == 0 }
			want, exists := nearestOfAll(ix, center, radius, mask, accept)
			if i%3 == 0 {
				radius = want.Distance
			}
			if got, found := ix.Nearest(center, radius, mask, accept); got != want || found != exists {
				t.Fatalf("from %v: got %v, %v, want %v, %v", center, got, found, want, exists)
			}
		}
	})
}

// army is 20,000 spheres on a square of 1,400 m, of which one in 2,000 is also on layer 2.
func army(ix *Index) *Index {
	random := detmath.NewRand(1)
	ix.Reset()
	for i := range 20000 {
		at := v3{X: random.Range(0, 1400), Y: random.Range(0, 1400)}
		ix.AddSphere(Sphere{uint64(i), at, at, 0.5, Layers(1 + 2*flag(i%2000 == 0))})
	}
	ix.Build(0)
	return ix
}

func TestNearestReadsFewShapesFromOutsideAndForARareLayer(t *testing.T) {
	for name, c := range map[string]struct {
		x    float32
		mask Layers
	}{"outside": {2800, 1}, "rare": {700, 2}, "absent": {700, 4}} {
		ix, reads := army(new(Index)), 0
		for i := range 120 {
			q := nearestQuery{ix: ix, center: v3{X: c.x, Y: float32(11 * i)}, radius: endless, mask: c.mask}
			q.run(nil)
			if q.reads > ix.Len()*11/10 {
				t.Errorf("%s: query %d read %d boxes", name, i, q.reads)
			}
			if i >= 20 {
				reads += q.reads
			}
		}
		if !ix.tree.ready.Load() || reads/100 > ix.Len()/40 {
			t.Errorf("%s: a query read %d boxes on average", name, reads/100)
		}
	}
}

func TestTheTreeIsBuiltAmongConcurrentQueriesAndDoesNotAllocate(t *testing.T) {
	ix, center := army(new(Index)), v3{X: -3000, Y: 50}
	want, _ := nearestOfAll(ix, center, endless, 1, even)
	ask := func() {
		for range 12 {
			if got, _ := ix.Nearest(center, endless, 1, even); got != want {
				t.Errorf("got %v, want %v", got, want)
			}
		}
	}
	var group sync.WaitGroup
	for range 4 {
		group.Go(ask)
	}
	group.Wait()
	rebuild(ix, 0, ball(2, v3{}), ball(4, v3{X: 9}))
	want, _ = nearestOfAll(ix, center, endless, 1, even)
	if mallocs := alloctest.Steady(func() { ix.Build(0); ask() }); mallocs != 0 {
		t.Errorf("%v allocations", mallocs)
	}
}

func TestFirstStopsNearItsHit(t *testing.T) {
	ix := army(new(Index))
	path := Path{From: v3{}, To: v3{X: 1400, Y: 1400}, Radius: 10, Mask: 1}
	all, tested := allPairs(ix, path), 0
	meet := func(s *shape) (Hit, bool) {
		tested++
		return ix.impact(&path, s)
	}
	if first, _ := ix.firstByStretches(&path, meet, nil); first != all[0] || tested > len(all)/4 {
		t.Errorf("got %v after %d tests, want %v of %d hits", first, tested, all[0], len(all))
	}
	var asked []Hit
	ix.First(path, func(hit Hit) bool {
		asked = append(asked, hit)
		return false
	})
	if slices.SortFunc(asked, compareHits); !slices.Equal(asked, all) {
		t.Errorf("accept saw %d hits, want each of %d once", len(asked), len(all))
	}
}

func TestFirstOnLongPathsIsTheFirstOfAllHits(t *testing.T) {
	forEachWorld(t, func(t *testing.T, d *dice, ix *Index) {
		for range 60 {
			path := d.path(ix)
			target := ix.shapes[d.IntN(ix.Len())].to
			path.To = path.From.Lerp(target, detmath.Pow(4, d.Range(0, 8)))
			all := ix.Sweep(nil, path)
			at := slices.IndexFunc(all, func(h Hit) bool { return h.ID%3 == 0 })
			if got, found := ix.First(path, func(h Hit) bool { return h.ID%3 == 0 }); found != (at >= 0) || found && got != all[at] {
				t.Fatalf("%+v: got %v, %v among %v", path, got, found, all)
			}
		}
	})
}

func BenchmarkNearestFromOutside(b *testing.B) {
	ix, center := army(new(Index)), v3{X: 1540, Y: 700}
	b.Run("first", func(b *testing.B) {
		for b.Loop() {
			ix.tree.reset(ix.Len())
			ix.Nearest(center, endless, 1, nil)
		}
	})
	b.Run("building the tree", func(b *testing.B) {
		for b.Loop() {
			ix.tree.reset(ix.Len())
			ix.tree.worthUsing(ix, treePrice*ix.Len()+1)
		}
	})
	b.Run("with the tree", func(b *testing.B) {
		for b.Loop() {
			ix.Nearest(center, endless, 1, nil)
		}
	})
}
