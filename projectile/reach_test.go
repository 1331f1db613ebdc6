package projectile

import (
	"testing"

	pd "github.com/ecsgen/ecsgen/generated/projectiledata"
	"github.com/ecsgen/ecsgen/runtime/ecs"
)

func TestTheReachCoversThePathThatFollowsWithLittleToSpare(t *testing.T) {
	shift := func(w *pd.World, e ecs.Entity) {
		at, _ := w.Core.TransformPosition(e)
		w.Core.SetTransformPosition(e, at.Add(vec{Y: 100}))
	}
	for name, c := range map[string]struct {
		mode            pd.Mode
		speed, distance float32
		ticks           int
		before          func(*pd.World, ecs.Entity)
	}{
		"new":               {pd.ModeBallistic, 40, 100, 1, nil},
		"teleported":        {pd.ModeBallistic, 40, 100, 3, shift},
		"tracking":          {pd.ModeTracking, 40, 100, 3, nil},
		"fast, and so near": {pd.ModeInterped, 10_000, 2, 1, nil},
		"held and moved": {pd.ModeStatic, 40, 100, 3, func(w *pd.World, e ecs.Entity) {
			if shift(w, e); !w.HasHeld(e) {
				w.AddHeld(e, pd.Held{})
			}
		}},
	} {
		w, shot := pd.NewWorld(), pd.DefaultBallistic()
		l := &shot.Launch
		l.Params.Mode, l.Params.Target, shot.Shot.Ends = c.mode, vec{X: c.distance}, 0
		l.Ballistic.Speed, l.Interped.Speed, l.Tracking.Speed = c.speed, c.speed, c.speed
		e := w.SpawnBallistic(shot)
		schedule := pd.NewSchedule(w, NewSystems())
		for range c.ticks {
			if c.before != nil {
				c.before(w, e)
			}
			schedule.Step()
		}
		from, _ := w.ProgressPrevious(e)
		to, _ := w.Core.TransformPosition(e)
		if need, reach := from.Distance(to)/2, float32(*w.Collision.Reach()); need == 0 || reach < need || reach > 1.25*need {
			t.Errorf("%s: the reach is %v, for a path that needs %v", name, reach, need)
		}
	}
}
