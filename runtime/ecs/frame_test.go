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

func FuzzFrame(f *testing.F) {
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
