package fuse

import (
	"math"

	"github.com/ecsgen/ecsgen/gen/vet/testdata/game"
	"github.com/ecsgen/ecsgen/gen/vet/testdata/lib"
)

type vec struct{ x, y float32 }

func (v vec) scaled(k float32) vec {
	return vec{v.x * k, float32(v.y * k)} // want "v.x . k may fuse"
}

func (v vec) plus(w vec) vec { return vec{v.x + w.x, v.y + w.y} }

func (v *vec) damp(k float32) {
	v.x *= k // want "fuse"
}

func Direct(_ game.MoveSystem, a, b, c float32) float32 {
	return a*b + c // want "a . b may fuse with a sum on"
}

func Negated(_ game.MoveSystem, a, b, c float64) float64 {
	return c + -(a * b) // want "fuse"
}

func Quotient(_ game.MoveSystem, a, c float32) float32 {
	return a/2 - c // want "fuse"
}

func Statements(_ game.MoveSystem, a, b, c float32) float32 {
	p := a * b // want "with a sum at fuse.go"
	q := p
	return q + c
}

func Assigned(_ game.MoveSystem, x []float32, a, b float32) {
	x[0] += a * b // want "fuse"
}

func Stored(_ game.MoveSystem, x []float32, a, b float32) {
	x[0] *= a - b // want "fuse"
	x[0]++
}

func Returned(_ game.MoveSystem, a, b, c float32) float32 { return lib.Area(a, b) + c }

func Passed(_ game.MoveSystem, a, b, c float32) float32 {
	return lib.Add(a*b, c) // want "with a sum at lib.go"
}

func Fields(_ game.MoveSystem, v, w vec, k float32) vec { return v.scaled(k).plus(w) }

func Pointer(_ game.MoveSystem, v vec, k float32) float32 {
	v.damp(k)
	return v.x + v.y
}

func Named(_ game.MoveSystem, a, b lib.Metres) lib.Metres {
	return a*b + a // want "fuse"
}

func Closure(_ game.MoveSystem, a, b float32) float32 {
	square := func(x float32) float32 {
		return x * x // want "fuse"
	}
	return square(a) + b
}

func generic[F ~float32 | ~float64](a, b F) F {
	return a*b + a // want "fuse"
}

func Generic(_ game.MoveSystem, a, b float64) float64 { return generic(a, b) }

func Yielded(_ game.MoveSystem, a, b, sum float32) float32 {
	for x := range func(yield func(float32) bool) {
		yield(a * b) // want "fuse"
	} {
		sum += x
	}
	return sum
}

func Clean(_ game.MoveSystem, x []float32, a, b, c float32, i, j int) {
	x[i*j+1] = float32(a*b) + c
	p := a * b
	x[1] = float32(p) + 2*3.5
	p = float32(p)
	x[2] = p + c
	x[3] = (a + b) * c
	x[4] = float32(math.Sqrt(float64(a*b))) + c
	x[5] = lib.NeverAdded(a, b)
	v := vec{a * c, b}
	x[6] = v.y + c
}

func unreached(a, b, c float32) float32 { return a*b + c }
