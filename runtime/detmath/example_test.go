package detmath_test

import (
	"fmt"
	"math"

	"github.com/ecsgen/ecsgen/runtime/detmath"
)

func Example() {
	quarter := detmath.QuatAxisAngle(detmath.Vec3{Z: 1}, math.Pi/2)
	velocity := quarter.Rotate(detmath.Vec3{X: 3, Y: 4})
	fmt.Printf("%.1f, %.1f m/s\n", velocity, velocity.Length())

	// Go's own conversion of these depends on the CPU.
	fmt.Println(detmath.ToInt[int32](1e20), detmath.ToInt[int32](math.NaN()))
	// Output:
	// {-4.0 3.0 0.0}, 5.0 m/s
	// 2147483647 0
}

// A system uses s.Random() instead, which rolls back with the world.
func ExampleRand() {
	random := detmath.NewRand(1234567)
	fmt.Println(random.Uint64())
	// Output: 6457827717110365317
}
