package alloctest_test

import (
	"fmt"

	"github.com/ecsgen/ecsgen/runtime/alloctest"
)

func ExampleSteady() {
	var kept [][]byte
	leaking := func() {
		for tick := range 1000 {
			if tick%500 == 0 {
				kept = append(kept[:0], make([]byte, 64))
			}
		}
	}
	reusing := func() {
		for range 1000 {
			kept[0] = append(kept[0][:0], "a tick's message"...)
		}
	}
	fmt.Println(alloctest.Steady(leaking), alloctest.Steady(reusing))
	// Output: 2 0
}
