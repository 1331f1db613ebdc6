package spatial_test

import (
	"fmt"

	"github.com/ecsgen/ecsgen/runtime/detmath"
	"github.com/ecsgen/ecsgen/runtime/spatial"
)

func Example() {
	shots := spatial.Paths{
		FromX: []float32{8.5, 50}, FromY: []float32{0, 0}, FromZ: []float32{0, 0},
		ToX: []float32{9.5, 51}, ToY: []float32{0, 0}, ToZ: []float32{0, 0},
	}
	var index spatial.Index

	index.Reset()
	at := detmath.Vec3{X: 10}
	index.AddSphere(spatial.Sphere{ID: 7, From: at, To: at, Radius: 1, Layers: 1})
	index.Build(shots.Reach())

	for _, row := range index.Cull(nil, &shots) {
		for _, hit := range index.Sweep(nil, shots.At(int(row), spatial.AllLayers)) {
			fmt.Println("shot", row, "hits", hit.ID, "at time", hit.Time)
		}
	}
	// Output: shot 0 hits 7 at time 0.5
}
