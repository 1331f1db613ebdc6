package library

import (
	crand "crypto/rand"
	"errors"
	"fmt"
	"hash/maphash"
	"math"
	old "math/rand"
	"math/rand/v2"
	"sync"
	"time"

	"github.com/ecsgen/ecsgen/runtime/ecs"
)

var pool sync.Pool

func Math(_ *ecs.System, x float64, z complex128) {
	_ = math.Sin(x) // want "use detmath.Sin"
	_ = math.Log2   // want "use detmath.Log"
	_ = z * z       // want "complex"
	_, _, _ = math.Sqrt(x), math.Floor(x), math.Abs(x)
}

func Clock(_ *ecs.System, t time.Time) {
	_ = time.Since(t) // want "wall clock"
	_ = t.After(t.Add(time.Second))
}

func Random(s *ecs.System, b []byte) {
	_ = rand.IntN(3)       // want "use the system's Random"
	_ = old.Int()          // want "random"
	_, _ = crand.Read(b)   // want "random"
	_ = crand.Reader       // want "random"
	_ = maphash.MakeSeed() // want "seeded anew"
	_ = rand.New(rand.NewPCG(1, s.Random().Uint64())).IntN(3)
}

func Goroutines(_ *ecs.System, c chan int) {
	go func() {}() // want "goroutine"
	select {       // want "select"
	case <-c:
	default:
	}
	var group sync.WaitGroup
	group.Go(func() {}) // want "goroutine"
}

func Quiet(*ecs.System) error {
	pool.Put(pool.Get())
	return errors.Join(fmt.Errorf("%v", map[int]int{}), errors.ErrUnsupported)
}
