package record_test

import (
	"bytes"
	"errors"
	"fmt"
	"log"

	"github.com/ecsgen/ecsgen/generated/core"
	"github.com/ecsgen/ecsgen/runtime/detmath"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/hierarchy"
	"github.com/ecsgen/ecsgen/runtime/record"
)

// A replay opens without the game's code.
func ExampleOpenReplay() {
	w := core.NewWorld()
	w.SpawnSpatial(core.DefaultSpatial())
	schedule := core.NewSchedule(w, hierarchy.NewSystems())
	var file bytes.Buffer
	writer, err := record.NewWriter(&file, w.World, record.Config{GameVersion: "1.0"})
	if err != nil {
		log.Fatal(err)
	}
	var frame ecs.Frame
	for range 90 {
		if err := errors.Join(schedule.StepFrame(&frame), writer.WriteTick(&frame, w.World, w.Checksum())); err != nil {
			log.Fatal(err)
		}
	}

	recorded, err := record.OpenReplay(bytes.NewReader(file.Bytes()), int64(file.Len()))
	if err != nil {
		log.Fatal(err)
	}
	first, err := recorded.World(0)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("version %s, %d ticks, %d entity\n", recorded.Header().GameVersion, recorded.End(), first.Len())
	// Output: version 1.0, 90 ticks, 1 entity
}

func ExampleNewReport() {
	w := core.NewWorld()
	e := w.SpawnSpatial(core.DefaultSpatial())
	local := w.AppendSnapshot(nil)
	w.SetTransformPosition(e, detmath.Vec3{Y: 0.5})

	report, err := record.NewReport(0, local, w.AppendSnapshot(nil))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(report)
	// Output:
	// desync at tick 0 (local != remote):
	//   fragment core.Transform.Position.Y of 0v1: 0 != 0.5; written by core.PlaceChildren
}
