package navigation_test

import (
	"fmt"

	"github.com/ecsgen/ecsgen/generated/navigationdata"
	"github.com/ecsgen/ecsgen/runtime/detmath"
	"github.com/ecsgen/ecsgen/runtime/navigation"
)

func ExampleFinder() {
	w := navigationdata.NewWorld(navigation.WithMap(navigation.Map{Width: 5, Height: 3, Costs: []uint8{
		1, 1, 0, 1, 1,
		1, 1, 0, 1, 1,
		1, 1, 1, 1, 1,
	}}))
	navigationdata.NewSchedule(w, navigation.NewSystems()).Step()

	var finder navigation.Finder
	query := navigation.Query{From: detmath.Vec3{X: 0.5, Y: 0.5}, To: detmath.Vec3{X: 4.5, Y: 0.5}, Radius: 0.25}
	path := finder.Find(*w.Grid(), w.ReadCells(), query)
	fmt.Printf("%v %.3f %v\n", path.Reached, path.Cost, path.Points)
	// Output: true 6.828 [{0.5 0.5 0} {1.5 2.5 0} {3.5 2.5 0} {4.5 0.5 0}]
}
