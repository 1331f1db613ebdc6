package replay_test

import (
	"bytes"
	"fmt"
	"log"

	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/record"
	"github.com/ecsgen/ecsgen/sync/internal/derby"
	"github.com/ecsgen/ecsgen/sync/replay"
)

func Example() {
	w := derby.NewWorld()
	schedule := derby.NewSchedule(w, derby.Rules{})

	var file bytes.Buffer
	recorder, err := replay.NewRecorder(&file, schedule, record.Config{GameVersion: "1.0"})
	if err != nil {
		log.Fatal(err)
	}
	var frame ecs.Frame
	for range 100 {
		frame.Reset()
		derby.Script(w.Tick(), &frame)
		if err := recorder.StepFrame(&frame); err != nil {
			log.Fatal(err)
		}
	}

	recorded, err := record.OpenReplay(bytes.NewReader(file.Bytes()), int64(file.Len()))
	if err != nil {
		log.Fatal(err)
	}
	player, err := replay.NewPlayer(recorded, schedule, "1.0")
	if err != nil {
		log.Fatal(err)
	}
	if err := player.Seek(40); err != nil {
		log.Fatal(err)
	}
	fmt.Println("at tick", w.Tick(), "of", recorded.End())
	// Output: at tick 40 of 100
}
