package ecs_test

import (
	"bytes"
	"testing"

	"github.com/ecsgen/ecsgen/runtime/ecs"
)

func TestFrameEncodingIgnoresHowItWasBuilt(t *testing.T) {
	var f, back ecs.Frame
	f.SetInputWire(9, []byte{1})
	f.AddCommandWire(ecs.Host, 0x01020304, []byte{7})
	f.SetInputWire(0, nil)
	f.SetInputWire(9, []byte{5, 6})
	want := []byte{0x81, 0x04, 0, 2, 5, 6, 1, 255, 4, 3, 2, 1, 1, 7}
	if got, _ := f.AppendBinary(nil); !bytes.Equal(got, want) {
		t.Fatalf("got %v, want %v", got, want)
	}
	if err := back.UnmarshalBinary(want); err != nil || !back.Equal(&f) {
		t.Errorf("it reads back as another frame: %v", err)
	}
	if back.SetInputWire(9, []byte{5, 7}); back.Equal(&f) {
		t.Error("frames with different inputs are equal")
	}
	for i := range want {
		if back.UnmarshalBinary(want[:i]) == nil || back.Seats() != 0 {
			t.Errorf("the first %d bytes were accepted, or left something", i)
		}
	}
}

func TestMomentsAndKeysArePartOfTheirFrame(t *testing.T) {
	var f, back, copied ecs.Frame
	m := ecs.Moment{From: 300, To: 297, Part: 64}
	f.SetInputWire(1, []byte{5})
	f.SetMoment(1, m)
	f.SetMoment(2, m) // it has no input
	f.SetRandomKey(1, 7)
	f.SetEntityKeys([]ecs.EntityKey{{Entity: ecs.EntityFromBits(3<<32 | 4), Key: 9}})
	want := []byte{2, 1, 5, 0, 0, 2, 0xac, 2, 0xa9, 2, 64, 2, 7, 0, 0, 0, 1, 4, 3, 9, 0, 0, 0}
	if got, _ := f.AppendBinary(nil); !bytes.Equal(got, want) || m.Lag() != 299.25 || m.Blend() != 0.25 {
		t.Fatalf("got %v and a lag of %v, want %v", got, m.Lag(), want)
	}
	copied.CopyFrom(&f)
	if err := back.UnmarshalBinary(want); err != nil || !back.Equal(&copied) || back.Moment(1) != m || back.Moment(ecs.Host).Lag() != 0 {
		t.Errorf("it reads back with %v: %v", back.Moment(1), err)
	}
	if back.SetMoment(1, ecs.Moment{}); back.Equal(&f) {
		t.Error("frames with different moments are equal")
	}
	if want[8] = 0xad; back.UnmarshalBinary(want) == nil {
		t.Error("a moment that runs backwards was accepted")
	}
}

func FuzzFrame(f *testing.F) {
	f.Add([]byte{2, 1, 5, 0, 0, 2, 0xac, 2, 0xa9, 2, 64, 2, 7, 0, 0, 0, 1, 4, 3, 9, 0, 0, 0})
	f.Add([]byte{0x81, 0x04, 0, 2, 5, 6, 1, 255, 4, 3, 2, 1, 1, 7})
	f.Fuzz(func(t *testing.T, data []byte) {
		var first, second ecs.Frame
		if first.UnmarshalBinary(data) == nil {
			if again, _ := first.AppendBinary(nil); second.UnmarshalBinary(again) != nil || !second.Equal(&first) {
				t.Error("an accepted frame does not round-trip")
			}
		}
	})
}
