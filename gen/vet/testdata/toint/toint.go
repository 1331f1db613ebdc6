package toint

import (
	"github.com/ecsgen/ecsgen/runtime/detmath"
	"github.com/ecsgen/ecsgen/runtime/ecs"
)

func Convert(_ *ecs.System, x float32) {
	_ = int32(x)                 // want "use detmath.ToInt.int32"
	_ = uint8(min(max(x, 0), 9)) // want "toint"
	_, _ = detmath.ToInt[int32](x), int(2.0)
	if x >= 0 && x < 256 {
		_ = uint8(x)
		_ = int8(x) // want "toint"
	} else {
		_ = uint8(x) // want "toint"
	}
	if x < 9 {
		_ = int(x) // want "toint"
		if 0 < x {
			_ = int(x)
		}
	}
	if x >= 0 && x < 9 {
		x = -x
		_ = uint8(x) // want "toint"
	}
}
