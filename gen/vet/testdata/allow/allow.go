package allow

import (
	"math"
	"time"

	"github.com/ecsgen/ecsgen/gen/vet/testdata/deep"
	"github.com/ecsgen/ecsgen/runtime/ecs"
)

func Allowed(_ *ecs.System, x float64) {
	time.Sleep(1) //ecsgen:allow clock it only slows the demo down
	time.Sleep(1) // want "clock"
	//ecsgen:allow clock it only slows the demo down
	//ecsgen:allow fuse it is only logged
	println(time.Now().Unix(), x*x+x)
	//ecsgen:allow clock another rule stays on
	_ = math.Cos(x) // want "math"
	//ecsgen:allow clock // want "without a reason"
	time.Sleep(1) // want "clock"
	//ecsgen:allow clocks misspelt // want "RULE is one of"
	deep.Foreign() //ecsgen:allow clock the package is someone else's
}
