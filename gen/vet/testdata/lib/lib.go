package lib

import "github.com/ecsgen/ecsgen/gen/vet/testdata/deep"

type Metres float32

func Stamp() int64 { return deep.Stamp() }

func Area(w, h float32) float32 {
	return w * h // want "w . h may fuse with a sum at fuse.go"
}

func NeverAdded(w, h float32) float32 { return w * h }

func Add(a, b float32) float32 { return a + b }

func Zero[T any](s []T) {
	var zero T
	s[0] = zero
}

func Tail(s []float32) []float32 { return s[1:] }

func Sum(s []float32) (sum float32) {
	for _, x := range s {
		sum += x
	}
	return sum
}

func Each[T any](s []T, do func(*T)) {
	for i := range s {
		do(&s[i])
	}
}

var Count int
