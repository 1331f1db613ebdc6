package buttons

import (
	"testing"

	"github.com/ecsgen/ecsgen/runtime/alloctest"
	"github.com/ecsgen/ecsgen/runtime/detmath"
	"github.com/ecsgen/ecsgen/runtime/ecs"
)

func withPads(seats ...uint8) *World {
	w := NewWorld()
	for _, seat := range seats {
		w.SpawnPlayer(Player{Pad: Pad{Seat: seat}})
	}
	return w
}

func padOf(w *World, seat uint8) Pad {
	for r := range w.Pads().Rows() {
		if r.PadSeat() == seat {
			return r.Pad()
		}
	}
	return Pad{}
}

func TestEdgesAreTheChangesOfTheInputAcrossSnapshots(t *testing.T) {
	const seat = ecs.MaxSeats - 1
	w, random := withPads(seat, uint8(ecs.Host)), detmath.Stream(1, 2, 3)
	want, held := Pad{Seat: seat}, false
	for tick := range 300 {
		var frame ecs.Frame
		var input Input
		if random.IntN(4) > 0 {
			input = Input{Fire: random.IntN(3) > 0, Down: Keys(random.IntN(512))}
			ecs.SetInput(&frame, seat, input)
		}
		if input.Fire && !held {
			want.Presses++
		} else if held && !input.Fire {
			want.Releases++
		}
		held, want.Down = input.Fire, input.Down

		snapshot := w.AppendSnapshot(nil)
		w = NewWorld()
		if err := w.Load(snapshot); err != nil {
			t.Fatal(err)
		}
		if err := NewSchedule(w, Rules{}).StepFrame(&frame); err != nil {
			t.Fatal(err)
		}
		if got := padOf(w, seat); got != want {
			t.Fatalf("tick %d: got %+v, want %+v", tick, got, want)
		}
	}
}

func TestAStandInIsPartOfItsFrame(t *testing.T) {
	var plain, marked, decoded ecs.Frame
	ecs.SetInput(&plain, 1, Input{})
	marked.CopyFrom(&plain)
	marked.SetStandIn(1)
	marked.SetStandIn(2) // it has no input
	encoded, _ := marked.AppendBinary(nil)
	if err := decoded.UnmarshalBinary(encoded); err != nil || decoded.StandIns() != 0b10 || !decoded.Equal(&marked) || decoded.Equal(&plain) {
		t.Fatalf("stand-ins %b, error %v", decoded.StandIns(), err)
	}
	w := withPads(1)
	schedule := NewSchedule(w, Rules{})
	if err := schedule.StepFrame(&decoded); err != nil {
		t.Fatal(err)
	}
	schedule.Step()
	if n := padOf(w, 1).StandIns; n != 1 {
		t.Errorf("the system saw %d stand-ins", n)
	}
	encoded[len(encoded)-1] = 0b100
	if decoded.UnmarshalBinary(encoded) == nil {
		t.Error("a seat without an input has a stand-in")
	}
}

func TestClearingPulsesLeavesTheRestAndNothingAllocates(t *testing.T) {
	input := Input{Fire: true, Down: KeysI}
	input.Note.Set("abc")
	want := input.AppendBlit(nil)
	input.Jump, input.Tapped = true, [2]Keys{KeysA, KeysI}
	wire := input.AppendBlit(nil)
	var frame ecs.Frame
	frame.SetInputWire(0, wire)
	w := withPads(0)
	schedule := NewSchedule(w, Rules{})
	allocations := alloctest.Steady(func() {
		w.Schema().ClearPulses(wire)
		_ = schedule.StepFrame(&frame) // the pad shows that it ran
	})
	if allocations > 0 || string(wire) != string(want) || padOf(w, 0).Presses != 1 {
		t.Errorf("got % x, want % x; pad %+v, %d allocations", wire, want, padOf(w, 0), allocations)
	}
}
