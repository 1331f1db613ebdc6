package spatial

import (
	"math"
	"slices"
	"testing"

	"github.com/ecsgen/ecsgen/runtime/detmath"
)

// forEachWorld reuses one index throughout, so that history would show.
func forEachWorld(t *testing.T, check func(t *testing.T, d *dice, ix *Index)) {
	var ix Index
	for _, d := range worlds {
		t.Run(d.name, func(t *testing.T) {
			for seed, n := range []int{700, 1, 3, 40, 200} {
				d.Rand = detmath.NewRand(uint64(seed))
				check(t, &d, rebuild(&ix, d.size*d.Range(0.5, 3), d.shapes(n)...))
			}
		})
	}
}

func allPairs(ix *Index, path Path) (hits []Hit) {
	for i := range ix.shapes {
		if s := &ix.shapes[i]; s.layers&path.Mask != 0 {
			if hit, ok := ix.impact(&path, s); ok {
				hits = append(hits, hit)
			}
		}
	}
	slices.SortFunc(hits, compareHits)
	return hits
}

func even(id uint64) bool { return id%2 == 0 }

func TestSweepsFindWhatAnAllPairsSearchFinds(t *testing.T) {
	total := 0
	forEachWorld(t, func(t *testing.T, d *dice, ix *Index) {
		for i := range 150 {
			path := d.path(ix)
			if i%3 == 0 {
				path.To = d.place()
			}
			want := allPairs(ix, path)
			total += len(want)
			if got := ix.Sweep([]Hit{{Time: 9}}, path); got[0].Time != 9 || !slices.Equal(got[1:], want) {
				t.Fatalf("%+v:\n got %v\nwant %v", path, got[1:], want)
			}
			first, found := ix.First(path, func(hit Hit) bool { return even(hit.ID) })
			if at := slices.IndexFunc(want, func(h Hit) bool { return even(h.ID) }); found != (at >= 0) || found && first != want[at] {
				t.Fatalf("%+v: the first even hit is %v, %v among %v", path, first, found, want)
			}
		}
	})
	if total < 10000 {
		t.Errorf("only %d hits were compared", total)
	}
}

func TestNeighborsAreWhatAnAllPairsSearchFinds(t *testing.T) {
	forEachWorld(t, func(t *testing.T, d *dice, ix *Index) {
		for i := range 60 {
			path := d.path(ix)
			center, radius := path.From, d.size*[]float32{0, 1, 4, 30, float32(math.Inf(1))}[i%5]
			var want []Neighbor
			for i := range ix.shapes {
				if n := ix.neighbor(center, &ix.shapes[i], radius); ix.shapes[i].layers&path.Mask != 0 && n.Distance <= radius {
					want = append(want, n)
				}
			}
			slices.SortFunc(want, compareNeighbors)
			if got := ix.Within(nil, center, radius, path.Mask); !slices.Equal(got, want) {
				t.Fatalf("within %v of %v:\n got %v\nwant %v", radius, center, got, want)
			}
			nearest, found := ix.Nearest(center, radius, path.Mask, even)
			if at := slices.IndexFunc(want, func(n Neighbor) bool { return even(n.ID) }); found != (at >= 0) || found && nearest != want[at] {
				t.Fatalf("within %v of %v: the nearest even one is %v, %v among %v", radius, center, nearest, found, want)
			}
		}
	})
}

func TestClustersFarApartGetFineCells(t *testing.T) {
	var ix Index
	r := detmath.NewRand(1)
	for range 20 {
		center := v3{X: r.Range(0, 1e5), Y: r.Range(0, 1e5)}
		for range 500 {
			at := center.Add(v3{X: r.Range(0, 100), Y: r.Range(0, 100)})
			ix.AddSphere(Sphere{From: at, To: at, Radius: 0.5})
		}
	}
	ix.Build(0)
	for i, start := range ix.grid.starts[1:] {
		if size := start - ix.grid.starts[i]; size > 25 {
			t.Fatalf("a bucket holds %d shapes", size)
		}
	}
}

func TestLongPathsThroughEqualShapesFindEveryHit(t *testing.T) {
	b := newBattle(4000, v3{X: 1}, v3{Y: 1})
	b.rebuild()
	r := detmath.NewRand(2)
	for i := range 400 {
		from := v3{X: r.Range(0, 630), Y: r.Range(0, 630)}
		path := Path{From: from, To: from.Add(v3{X: r.Range(-400, 400), Y: r.Range(-100, 100)}), Radius: float32(i % 3), Mask: 1}
		if got, want := b.index.Sweep(nil, path), allPairs(&b.index, path); !slices.Equal(got, want) {
			t.Fatalf("%+v:\n got %v\nwant %v", path, got, want)
		}
	}
}
