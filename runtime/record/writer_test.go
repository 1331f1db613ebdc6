package record

import (
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/ecsgen/ecsgen/runtime/alloctest"
)

func TestSteadyTicksAndKeyframesAllocateNothing(t *testing.T) {
	g, frame := newGame(), frameOf(3)
	w := must(NewWriter(io.Discard, g.World, Config{KeyframeInterval: 100}))
	if n := alloctest.Steady(func() {
		for range 1000 {
			g.schedule.Step()
			check(t, w.WriteTick(frame, g.World, g.Checksum()))
		}
	}); n != 0 {
		t.Errorf("1,000 ticks allocated %v times", n)
	}
}

type disk struct{ room, writes int }

var errFull = errors.New("the disk is full")

func (d *disk) Write(b []byte) (int, error) {
	d.writes++
	if d.room -= len(b); d.room < 0 {
		return 0, errFull
	}
	return len(b), nil
}

func TestWriterStopsAtItsFirstError(t *testing.T) {
	g := newGame()
	if _, err := NewWriter(&disk{}, g.World, Config{}); !errors.Is(err, errFull) {
		t.Errorf("the header gave %v", err)
	}
	d := &disk{room: 1 << 20}
	w := must(NewWriter(d, g.World, Config{}))
	for tick, room := range []int{0, 1 << 20} {
		d.room = room
		g.runTo(uint64(tick + 1))
		if err := w.WriteTick(frameOf(0), g.World, 0); !errors.Is(err, errFull) || d.writes != 2 {
			t.Errorf("tick %d gave %v, after %d writes", tick, err, d.writes)
		}
	}
}

func TestSkippedTickIsRefused(t *testing.T) {
	rec := newRecording(0).record(t, 2)
	rec.runTo(4)
	if err := rec.writer.WriteTick(frameOf(3), rec.World, 0); err == nil || !strings.Contains(err.Error(), "tick 2 is next") {
		t.Errorf("got %v", err)
	}
	if r := must(open(rec.Bytes())); r.End() != 2 || r.Damage() != nil {
		t.Errorf("it ends at %d with %v", r.End(), r.Damage())
	}
}

func TestATickCanBeWrittenWithoutItsState(t *testing.T) {
	rec := newRecording(1).record(t, 2)
	keyframes := len(must(open(rec.Bytes())).Keyframes())
	if err := rec.writer.WriteTick(frameOf(2), nil, 0); err != nil {
		t.Fatal(err)
	}
	if r := must(open(rec.Bytes())); r.End() != 3 || len(r.Keyframes()) != keyframes {
		t.Errorf("it ends at %d with %d keyframes", r.End(), len(r.Keyframes()))
	}
}
