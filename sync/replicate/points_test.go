package replicate

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/ecsgen/ecsgen/runtime/detmath"
)

func TestAPointGridFindsWhatComparingAllWould(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	var g pointGrid
	for round := range 200 {
		radius := []float32{1e-3, 1, 30, 1e9, float32(math.Inf(1))}[round%5]
		centre, spread := []float32{0, -1e3, 1 << 30, 1e17}[r.IntN(4)], min(radius, 1e9)*float32(1+r.IntN(4))
		place := func() detmath.Vec3 { // on a lattice, so that many are just at the edge of a range
			at := func() float32 { return centre + spread*float32(r.IntN(9)-4)/4 }
			return detmath.Vec3{X: at(), Y: at(), Z: at() * float32(round%2)}
		}
		points := make([]detmath.Vec3, r.IntN(100))
		g.reset()
		for i := range points {
			points[i] = place()
			g.add(uint32(i), points[i])
		}
		g.build(radius)
		from, found := place(), map[uint32]bool{}
		for _, n := range g.around(nil, from) {
			found[n.entry] = true
		}
		for i, p := range points {
			distance := math.Hypot(math.Hypot(float64(p.X)-float64(from.X), float64(p.Y)-float64(from.Y)), float64(p.Z)-float64(from.Z))
			if found[uint32(i)] != (float32(distance) <= radius) {
				t.Fatalf("from %v within %v: %v is found: %t", from, radius, p, found[uint32(i)])
			}
		}
	}
}
