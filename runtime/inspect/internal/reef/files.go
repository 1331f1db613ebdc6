package reef

import (
	"bytes"

	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/record"
)

// Replay runs a number of ticks, and returns their recording, with a keyframe after every 10.
func (g *Game) Replay(ticks int) ([]byte, error) {
	var file bytes.Buffer
	w, err := record.NewWriter(&file, g.World.World, record.Config{GameVersion: Hostile, KeyframeInterval: 10})
	for ; ticks > 0 && err == nil; ticks-- {
		g.Schedule.Step()
		err = w.WriteTick(&ecs.Frame{}, g.World.World, 0)
	}
	return file.Bytes(), err
}

// Report returns a desync report in which the remote tide is higher, the remote prey has
// 77 points, and the remote buoy is gone.
func (g *Game) Report() ([]byte, error) {
	remote := Bind(g.Clone())
	remote.Tide().Height = 0.5
	remote.SetHealthPoints(g.Prey, 77)
	remote.Despawn(g.Buoy)
	r, err := record.NewReport(g.Tick(), g.AppendSnapshot(nil), remote.AppendSnapshot(nil))
	if err != nil {
		return nil, err
	}
	r.Note = Hostile
	return r.AppendBinary(nil)
}
