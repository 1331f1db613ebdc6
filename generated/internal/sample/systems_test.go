package sample

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/runtime/detmath"
	"github.com/ecsgen/ecsgen/runtime/ecs"
)

func TestSystemsRunByPhaseEveryAndWhen(t *testing.T) {
	w := NewWorld()
	schedule := NewSchedule(w, logic{})
	var ran []string
	schedule.Observe(func(s *desc.System) {
		if desc.ModuleOf(s.Name) == "sample" {
			ran = append(ran, desc.Local(s.Name))
		}
	})
	schedule.Step()
	w.Rules().Paused = true
	schedule.Step()
	if got, want := fmt.Sprint(ran), "[Early Move Drain Watch Greet Work Late Early Drain Watch Work]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestEveryReaderSeesEachEventOnce(t *testing.T) {
	w := NewWorld()
	seen := map[string][]string{}
	note := func(reader string, tick uint64, events []Died) {
		for _, event := range events {
			seen[reader] = append(seen[reader], fmt.Sprint(event.Who.Index(), "@", tick))
		}
	}
	schedule := NewSchedule(w, logic{
		early: func(s EarlySystem) { note("earlier", s.Tick(), s.DiedEvents()) },
		watch: func(s WatchSystem) { s.EmitDied(Died{Who: ecs.EntityFromBits(s.Tick())}) },
		greet: func(s GreetSystem) { note("every third", s.Tick(), s.DiedEvents()) },
		late:  func(s LateSystem) { note("later, unless paused", s.Tick(), s.DiedEvents()) },
	})
	w.EmitDied(Died{Who: ecs.EntityFromBits(9)})
	for tick := range uint64(4) {
		w.Rules().Paused = tick == 1
		schedule.Step()
		note("presentation", tick, w.DiedEvents())
		if err := w.Restore(w.AppendSnapshot(nil)); err != nil {
			t.Fatal(err)
		}
	}
	for reader, want := range map[string]string{
		"earlier": "[9@0 0@1 1@2 2@3]", "every third": "[9@0 0@0 1@3 2@3 3@3]",
		"later, unless paused": "[9@0 0@0 2@2 3@3]", "presentation": "[9@0 0@0 1@1 2@2 3@3]",
	} {
		if got := fmt.Sprint(seen[reader]); got != want {
			t.Errorf("%s saw %s, want %s", reader, got, want)
		}
	}
}

func TestSwitchingDuringAReactionNeitherRepeatsNorLosesIt(t *testing.T) {
	for _, stunned := range []bool{false, true} {
		w, seen := NewWorld(), 0
		e := w.SpawnSoldier(DefaultSoldier())
		w.SetStunnedOn(e, stunned)
		steps(NewSchedule(w, logic{watch: func(s WatchSystem) {
			w.SetStunnedOn(e, !stunned && s.Tick() == 0)
			for range s.Rows() {
				seen++
			}
		}}), 4)
		if seen != 1 {
			t.Errorf("stunned at first: %v; the new entity was seen %d times", stunned, seen)
		}
	}
}

func TestSystemsReadTheFrame(t *testing.T) {
	var got []string
	schedule := NewSchedule(NewWorld(), logic{early: func(s EarlySystem) {
		for seat, in := range s.Inputs() {
			got = append(got, fmt.Sprint(seat, ": ", in.Held))
		}
		for sender, build := range s.BuildCommands() {
			got = append(got, fmt.Sprint(sender, ": ", build.Side))
		}
		for _, seat := range []ecs.Seat{1, ecs.Host} {
			if _, ok := s.Input(seat); ok {
				t.Errorf("%v has an input", seat)
			}
		}
	}})
	var f ecs.Frame
	ecs.SetInput(&f, 63, Input{Held: ButtonsFire})
	ecs.SetInput(&f, 0, Input{Held: ButtonsJump})
	ecs.AddCommand(&f, 5, Build{Side: TeamBlue})
	ecs.AddCommand(&f, ecs.Host, Build{Side: TeamRed})
	if err := schedule.StepFrame(&f); err != nil {
		t.Fatal(err)
	}
	schedule.Step()
	if want := []string{"seat 0: Jump", "seat 63: Fire", "seat 5: Blue", "the host: Red"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestBadFrameChangesNothing(t *testing.T) {
	w := NewWorld()
	schedule := NewSchedule(w, logic{early: func(EarlySystem) { t.Error("a system ran") }})
	for want, fill := range map[string]func(*ecs.Frame){
		"seat 2: input: field Move.Y: NaN or infinite":                                         func(f *ecs.Frame) { ecs.SetInput(f, 2, Input{Move: detmath.Vec2{Y: float32(math.NaN())}}) },
		"from seat 1: command sample.Build: field Side: invalid value: 3 is not a sample.Team": func(f *ecs.Frame) { ecs.AddCommand(f, 1, Build{Side: 3}) },
		"from the host: the schema has no command with ID 0x00000007":                          func(f *ecs.Frame) { f.AddCommandWire(ecs.Host, 7, nil) },
	} {
		var f ecs.Frame
		fill(&f)
		if err := schedule.StepFrame(&f); fmt.Sprint(err) != want || w.Tick() != 0 {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestOneSystemsDrawsShiftNoOtherStream(t *testing.T) {
	draws := func(seed uint64, extra int) (late []uint64) {
		steps(NewSchedule(NewWorld(ecs.WithSeed(seed)), logic{
			early: func(s EarlySystem) {
				for range extra {
					s.Random().Uint64()
				}
			},
			late: func(s LateSystem) { late = append(late, s.Random().Uint64(), s.Random().Uint64()) },
		}), 2)
		return late
	}
	plain := draws(1, 0)
	if !slices.Equal(plain, draws(1, 5)) || slices.Equal(plain, draws(2, 0)) || len(slices.Compact(slices.Sorted(slices.Values(plain)))) != 4 {
		t.Errorf("the stream %v depends on another system, or not on the seed and tick", plain)
	}
}

// churn does all that a parallel system can.
func churn(s WorkSystem) {
	for r := range s.Rows() {
		switch e := r.Entity(); s.Random().IntN(400) {
		case 0:
			s.Despawn(e)
			s.SpawnMover(Mover{Position: r.Position()})
			s.EmitDied(Died{Who: e})
		case 1:
			s.AddFrozen(e)
			s.EmitPing()
		case 2, 3, 4:
			s.RemoveFrozen(e)
			s.AddHealth(e, Health{Current: int32(s.Others().Count())})
		case 5:
			s.Despawn(e)
			s.Spawn(MoverTemplate)
		default:
			health, _ := s.HealthCurrent(e)
			r.SetVelocityX(float64(health) + float64(s.Random().Float32()))
			for range s.TargetWhoSources(e) {
				r.SetVelocityY(1)
			}
		}
	}
}

func TestWorkersNeverChangeTheResult(t *testing.T) {
	run := func(workers int) (sums []uint64) {
		w := NewWorld(ecs.WithWorkers(workers))
		movers := w.SpawnMoverBatch(Mover{Velocity: Velocity{1, 2}}, 20_000)
		for i := range 100 {
			w.AddTarget(movers[i], Target{Who: movers[i*100]})
		}
		schedule := NewSchedule(w, logic{work: churn})
		for range 12 {
			schedule.Step()
			sums = append(sums, w.Checksum())
		}
		return sums
	}
	one := run(1)
	for _, workers := range []int{2, 8} {
		if !slices.Equal(run(workers), one) {
			t.Errorf("%d workers give other checksums than one", workers)
		}
	}
}

func TestParallelEventsComeInRowOrder(t *testing.T) {
	w := NewWorld(ecs.WithWorkers(4))
	want := w.SpawnMoverBatch(Mover{}, 5000)
	NewSchedule(w, logic{work: func(s WorkSystem) {
		for r := range s.Rows() {
			s.EmitDied(Died{Who: r.Entity()})
		}
	}}).Step()
	if !slices.EqualFunc(w.DiedEvents(), want, func(d Died, e ecs.Entity) bool { return d.Who == e }) {
		t.Error("they do not")
	}
}

func TestAWorkersPanicReachesTheCaller(t *testing.T) {
	w := NewWorld(ecs.WithWorkers(4))
	w.SpawnMoverBatch(Mover{}, 5000)
	wantPanic(t, "in system sample.Work", NewSchedule(w, logic{work: func(WorkSystem) { panic("oops") }}).Step)
}

func TestSteadyTickOfEveryFeatureAllocatesNothing(t *testing.T) {
	w, saved := NewWorld(), NewWorld()
	w.SpawnMoverBatch(Mover{}, 50)
	sprites := ecs.NewSidecar(w.World, w.Living(), func(ecs.Entity) int { return 1 }, nil)
	var (
		frame    ecs.Frame
		template ecs.Template
		snapshot []byte
	)
	schedule := NewSchedule(w, logic{
		early: func(s EarlySystem) {
			for range s.BuildCommands() {
				s.CopyTemplate(&template, VeteranTemplate)
				TargetKey.Set(&template, Target{})
				s.SpawnFromBatch(&template, 3)
			}
		},
		watch: func(s WatchSystem) {
			for e := range s.RemovedHealth() {
				s.EmitDied(Died{Who: e})
			}
		},
		work: func(s WorkSystem) {
			for r := range s.Rows() {
				s.EmitPing()
				s.AddFrozen(r.Entity())
				s.RemoveFrozen(r.Entity())
			}
		},
		late: func(s LateSystem) { s.AddVelocityBatch(s.Walkers(), Velocity{X: float64(len(s.PingEvents()))}) },
	})
	wantNoAllocations(t, func() {
		frame.Reset()
		ecs.SetInput(&frame, 1, Input{Held: ButtonsJump})
		ecs.AddCommand(&frame, 1, Build{})
		leader := w.SpawnLimb(Limb{})
		err := schedule.StepFrame(&frame)
		for r := range w.Living().Rows() {
			r.SetTargetWho(leader)
		}
		for e := range w.TargetWhoSources(leader) {
			w.SetShieldOn(e, false)
		}
		schedule.Step()
		sprites.Sync()
		saved.CopyFrom(w)
		snapshot = w.AppendSnapshot(snapshot[:0])
		if err != nil || w.Restore(snapshot) != nil || w.Checksum() != saved.Checksum() || w.DespawnBatch(w.Living()) != 3 {
			t.Fatal("the tick went wrong")
		}
		w.Despawn(leader)
	})
}

func TestWorkersAllocateNothing(t *testing.T) {
	w := NewWorld(ecs.WithWorkers(2))
	w.SpawnMoverBatch(Mover{}, 20_000)
	wantNoAllocations(t, NewSchedule(w, logic{work: func(s WorkSystem) { s.EmitPing() }}).Step)
}
