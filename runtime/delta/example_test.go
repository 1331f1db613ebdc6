package delta_test

import (
	"fmt"

	"github.com/ecsgen/ecsgen/runtime/delta"
)

// One function describes a message, and both writes and reads it.
func ExampleStream() {
	code := func(s *delta.Stream, alive bool, ammo uint64) (bool, uint64) {
		return s.Bool(alive), s.Bits(ammo, 6)
	}
	var out, in delta.Stream
	out.Write()
	code(&out, true, 42)
	fmt.Println(out.Len(), "bits")

	in.Read(out.Bytes())
	alive, ammo := code(&in, false, 0)
	fmt.Println(alive, ammo, in.Done())
	// Output:
	// 7 bits
	// true 42 true
}
