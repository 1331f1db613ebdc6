package blit_test

import (
	"fmt"

	"github.com/ecsgen/ecsgen/runtime/blit"
)

func Example() {
	data := blit.AppendUint16(nil, 513)
	data = blit.AppendFloat32(data, 1.5)
	fmt.Printf("% x\n", data)

	for _, received := range [][]byte{data, data[:4]} {
		r := blit.NewReader(received)
		id, speed := r.Uint16(), r.Float32()
		fmt.Println(id, speed, r.Finish()) // one check covers every read
	}
	// Output:
	// 01 02 00 00 c0 3f
	// 513 1.5 <nil>
	// 513 0 the data ends too early
}
