package reach

import (
	"time"

	"github.com/ecsgen/ecsgen/gen/vet/testdata/game"
)

func timed(game.MoveSystem) { time.Sleep(1) }
