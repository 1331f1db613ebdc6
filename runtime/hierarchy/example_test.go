package hierarchy_test

import (
	"fmt"

	"github.com/ecsgen/ecsgen/generated/core"
	"github.com/ecsgen/ecsgen/runtime/detmath"
	"github.com/ecsgen/ecsgen/runtime/hierarchy"
)

func ExampleCompose() {
	tank := core.DefaultTransform()
	tank.Position.X, tank.Scale = 10, detmath.Vec3{X: 2, Y: 2, Z: 2}
	turret := core.DefaultLocalTransform()
	turret.Position.Z = 1.5
	fmt.Println(hierarchy.Compose(tank, turret).Position)
	// Output: {10 0 3}
}
