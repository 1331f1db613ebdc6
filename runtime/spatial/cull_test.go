package spatial

import (
	"fmt"
	"slices"
	"testing"

	"github.com/ecsgen/ecsgen/runtime/detmath"
)

func TestCullKeepsEveryPathThatHits(t *testing.T) {
	forEachWorld(t, func(t *testing.T, d *dice, ix *Index) {
		var (
			columns Paths
			paths   []Path
		)
		for range 2*blockSize + 7 {
			paths = append(paths, d.path(ix))
			columns.add(paths[len(paths)-1])
		}
		for _, reach := range []float32{ix.occupancy.reach, columns.Reach(), 0, 1000 * d.size} {
			ix.Build(reach)
			kept := ix.Cull(nil, &columns)
			if !slices.IsSorted(kept) || len(slices.Compact(slices.Clone(kept))) != len(kept) {
				t.Fatalf("rows are not ascending: %v", kept)
			}
			for row, path := range paths {
				if _, ok := slices.BinarySearch(kept, int32(row)); !ok && len(ix.Sweep(nil, path)) > 0 {
					t.Fatalf("reach %v: discarded %+v", reach, path)
				}
			}
		}
	})
}

func TestVectorAndPortableCullingKeepTheSameRows(t *testing.T) {
	forEachWorld(t, func(t *testing.T, d *dice, ix *Index) {
		var p Paths
		for range blockSize {
			p.add(d.path(ix))
		}
		from, to := [][]float32{p.FromX, p.FromY, p.FromZ}, [][]float32{p.ToX, p.ToY, p.ToZ}
		u, v, w := ix.plane.axes()
		b, o := block{from[u], from[v], from[w], to[u], to[v], to[w], p.Radius}, &ix.occupancy
		var got, want [blockSize]int32
		if got, want := got[:o.keep(&got, &b)], want[:o.keepPortable(&want, &b)]; !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}

func TestCullKeepsPathsThatOnlyJustTouch(t *testing.T) {
	d := dice{extent: v3{X: 3000, Y: 3000}}
	for range 3000 {
		at, side := d.place(), v3{X: 1}
		if d.IntN(2) == 0 {
			side = v3{Y: -1}
		}
		var paths Paths
		radius := d.Range(0, 1)
		paths.add(Path{From: at.Add(side.Scale(3 - radius)), To: at.Add(side.Scale(1 + radius)), Radius: radius})
		if len(indexOf(ball(1, at)).Cull(nil, &paths)) != 1 {
			t.Fatalf("discarded %+v beside %v", paths, at)
		}
	}
}

// battle has ten projectiles at 40 m/s for each collider, and a collider for each 100 m².
type battle struct {
	index     Index
	colliders []Sphere
	paths     Paths
	rows      []int32
	hits      []Hit
}

func newBattle(colliders int, u, v v3) *battle {
	b, r, side := new(battle), detmath.NewRand(1), detmath.Sqrt(float32(colliders)*100)
	move := func(distance float32) (from, to v3) {
		from, angle := u.Scale(r.Range(0, side)).Add(v.Scale(r.Range(0, side))), r.Range(0, 6.283)
		return from, from.Add(u.Scale(detmath.Cos(angle) * distance)).Add(v.Scale(detmath.Sin(angle) * distance))
	}
	for id := range uint64(colliders) {
		from, to := move(5.0 / 60)
		b.colliders = append(b.colliders, Sphere{id, from, to, 0.5, 1})
		for range 10 {
			from, to := move(40.0 / 60)
			b.paths.add(Path{From: from, To: to})
		}
	}
	return b
}

func (b *battle) rebuild() {
	b.index.Reset()
	for _, s := range b.colliders {
		b.index.AddSphere(s)
	}
	b.index.Build(b.paths.Reach())
}

func (b *battle) cull() { b.rows = b.index.Cull(b.rows[:0], &b.paths) }

func (b *battle) sweep() {
	b.hits = b.hits[:0]
	for _, row := range b.rows {
		b.hits = b.index.Sweep(b.hits, b.paths.At(int(row), 1))
	}
}

func (b *battle) tick() { b.rebuild(); b.cull(); b.sweep() }

func TestCullDiscardsMostOfABattleOnAnyPlane(t *testing.T) {
	x, y, z := v3{X: 1}, v3{Y: 1}, v3{Z: 1}
	for _, axes := range [][3]v3{{x, y, z}, {x, z, y}, {y, z, x}} {
		b := newBattle(10_000, axes[0], axes[1])
		b.paths.Radius = nil
		b.tick()
		b.index.AddBox(Box{Center: axes[2].Scale(-3), HalfSize: axes[0].Add(axes[1]).Scale(1e4), Layers: 1})
		b.index.Build(b.paths.Reach())
		withGround := b.index.Cull(nil, &b.paths)
		// A path sweeps π r² + 2 r l = 1.45 m² of a collider's 100.
		if len(b.rows) > 3000 || len(withGround) > 3000 || len(b.hits) < 1300 || len(b.hits) > 1600 {
			t.Errorf("%v: kept %d rows, or %d above the ground, for %d hits", axes, len(b.rows), len(withGround), len(b.hits))
		}
	}
}

func BenchmarkBattle(b *testing.B) {
	for _, colliders := range []int{10_000, 100_000} {
		battle := newBattle(colliders, v3{X: 1}, v3{Z: 1})
		battle.tick()
		for _, part := range []struct {
			name string
			run  func()
		}{{"tick", battle.tick}, {"rebuild", battle.rebuild}, {"cull", battle.cull}, {"sweep", battle.sweep}} {
			b.Run(fmt.Sprintf("%d/%s", colliders, part.name), func(b *testing.B) {
				for b.Loop() {
					part.run()
				}
				b.ReportMetric(float64(b.Elapsed())/float64(b.N)/float64(10*colliders), "ns/projectile")
			})
		}
	}
}
