package kernelmath_test

import (
	"fmt"

	"github.com/ecsgen/ecsgen/runtime/kernelmath"
)

// A Go system gets the heading that a kernel's atan2(y, x) gives, bit for bit.
func ExampleAtan2() {
	fmt.Printf("%.4f\n", kernelmath.Atan2(1, 1))
	// Output: 0.7854
}
