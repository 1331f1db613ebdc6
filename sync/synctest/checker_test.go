package synctest_test

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/sync/internal/derby"
	"github.com/ecsgen/ecsgen/sync/synctest"
)

// faulty adds code to two of the game's systems, from tick 20 on.
type faulty struct {
	derby.Rules
	drive func(derby.DriveSystem)
	burst func(derby.BurstSystem)
}

func (f faulty) Drive(s derby.DriveSystem) {
	if f.Rules.Drive(s); f.drive != nil && s.Tick() >= 20 {
		f.drive(s)
	}
}

func (f faulty) Burst(s derby.BurstSystem) {
	if f.Rules.Burst(s); f.burst != nil && s.Tick() >= 20 {
		f.burst(s)
	}
}

func run(systems derby.Systems, options ...synctest.Option) (*derby.World, error) {
	w := derby.NewWorld()
	return w, synctest.Run(derby.NewSchedule(w, systems), 60, derby.Script, options...)
}

func Example() {
	shots := 0 // belongs in a singleton
	_, err := run(faulty{burst: func(s derby.BurstSystem) {
		shots++
		s.Scorch()[63] = uint16(shots)
	}})
	if fault, ok := errors.AsType[*synctest.DivergenceError](err); ok {
		fmt.Println(fault.Tick, fault.System, fault.Differences)
	}
	// Output: 20 derby.Burst buffer derby.Scorch[63]: 1 != 2
}

func TestSoundGamePassesAndPlaysAsUsual(t *testing.T) {
	for depth := 1; depth <= 4; depth++ {
		var worlds [2]*derby.World
		var observed [2]int
		for i := range worlds {
			w := derby.NewWorld()
			schedule := derby.NewSchedule(w, derby.Rules{})
			schedule.Observe(func(*desc.System) { observed[i]++ })
			step := schedule.StepFrame
			if worlds[i] = w; i == 1 {
				step = synctest.New(schedule, synctest.WithDepth(depth)).StepFrame
			}
			for tick := range uint64(150) {
				var frame ecs.Frame
				if derby.Script(tick, &frame); tick%40 == 39 {
					w.Tally().Wind++ // an edit between ticks is no fault
				}
				if err := step(&frame); err != nil {
					t.Fatal(err)
				}
			}
		}
		if diff := ecs.Diff(worlds[0].World, worlds[1].World); !diff.Empty() || observed[0] != observed[1] {
			t.Errorf("at depth %d the observers ran %v times: %v", depth, observed, diff)
		}
	}
}

func TestStateOutsideTheWorldIsNamedWithEntityAndField(t *testing.T) {
	var calls int64
	var car ecs.Entity
	w, err := run(faulty{drive: func(s derby.DriveSystem) {
		for r := range s.Rows() {
			calls++
			car = r.Entity()
			r.SetCarScore(calls)
			break
		}
	}})
	fault, ok := errors.AsType[*synctest.DivergenceError](err)
	if !ok || fault.Tick != 20 || fault.System != "derby.Drive" || !strings.Contains(err.Error(), "derby.Car.Score of "+car.String()+": 1 != 2") {
		t.Fatalf("got %v", err)
	}
	if score, _ := w.CarScore(car); score != 1 || w.Tick() != 21 {
		t.Errorf("the world is left at tick %d with score %d", w.Tick(), score)
	}
}

func TestCounterThatMovesOnceATickNeedsDepth(t *testing.T) {
	for depth, caught := range map[int]bool{1: false, 2: true} {
		var last uint64
		var count uint16
		_, err := run(faulty{burst: func(s derby.BurstSystem) {
			if s.Tick() != last {
				last, count = s.Tick(), count+1
			}
			s.Scorch()[63] = count
		}}, synctest.WithDepth(depth))
		if (err != nil) != caught {
			t.Errorf("depth %d gave %v", depth, err)
		}
	}
}

func TestFaultThatShowsOnlyAfterASnapshotIsCaught(t *testing.T) {
	runs := 0
	_, err := run(faulty{burst: func(s derby.BurstSystem) {
		if runs++; runs == 3 {
			s.Scorch()[63]++
		}
	}})
	if err == nil || !strings.Contains(err.Error(), "derby.Burst did something else when tick 20 ran again after restoring a snapshot") {
		t.Errorf("got %v", err)
	}
}

func TestStoredNaNIsNamedWithSystemEntityAndField(t *testing.T) {
	nan := float32(math.NaN())
	for _, c := range []struct {
		systems             faulty
		system, name, field string
	}{
		{faulty{drive: func(s derby.DriveSystem) {
			for r := range s.Rows() {
				r.SetCarHeading(nan)
			}
		}}, "derby.Drive", "derby.Car", "Heading"},
		{faulty{drive: func(s derby.DriveSystem) {
			shell := derby.Shell{Fuse: derby.Fuse{Left: 9}}
			shell.Body.Velocity.Y = float32(math.Inf(1)) // which the kernel normalizes
			s.SpawnShell(shell)
		}}, "derby.Move", "derby.Body", "At.Y"},
		{faulty{burst: func(s derby.BurstSystem) { s.EmitHit(derby.Hit{Force: nan}) }}, "derby.Burst", "derby.Hit", "Force"},
	} {
		w, err := run(c.systems)
		fault, ok := errors.AsType[*synctest.ValueError](err)
		if !ok || fault.Tick != 20 || fault.System != c.system || fault.Name != c.name || !errors.Is(err, desc.ErrNotFinite) ||
			!strings.Contains(fault.Err.Error(), c.field) || w.Alive(fault.Entity) != (c.name != "derby.Hit") {
			t.Errorf("got %v, want %s of %s by %s", err, c.field, c.name, c.system)
		}
	}
}

func TestNaNFromOutsideBlamesNoSystem(t *testing.T) {
	w := derby.NewWorld()
	err := synctest.Run(derby.NewSchedule(w, derby.Rules{}), 10, func(tick uint64, _ *ecs.Frame) {
		if tick == 5 {
			w.Tally().Wind = math.NaN()
		}
	})
	if err == nil || !strings.Contains(err.Error(), "outside the systems before tick 5 stored a bad value in derby.Tally: field Wind") {
		t.Errorf("got %v", err)
	}
}
