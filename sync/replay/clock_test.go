package replay_test

import (
	"errors"
	"math"
	"testing"
	"time"

	"github.com/ecsgen/ecsgen/runtime/alloctest"
	"github.com/ecsgen/ecsgen/runtime/ecs"
)

func TestPreviousAndBlendFollowTheClock(t *testing.T) {
	m := newMatch(t, 20).play(t, 100)
	p, w := m.player(t)
	previous, ticks := p.Previous(), uint64(0)
	p.OnTick = func(tick uint64, _ *ecs.Frame) {
		if ticks++; tick+1 != ticks || w.Tick() != ticks {
			t.Fatalf("call %d is for tick %d", ticks, tick)
		}
	}
	var now time.Time
	shown := 0.0 // in ticks, of which the match has 30 a second
	for frame := 0; shown < 99; frame++ {
		check(t, p.Update(now))
		got := float64(previous.Tick()) + float64(p.Blend())
		if math.Abs(got-shown) > 1e-4 || previous.Tick()+1 != w.Tick() || previous.Checksum() != m.checksums[previous.Tick()] {
			t.Fatalf("frame %d shows tick %v, want %v", frame, got, shown)
		}
		speed := []float64{1, 0, 0.5, 7}[frame/10%4]
		p.SetSpeed(speed)
		now, shown = now.Add(7*time.Millisecond), shown+0.21*speed
	}
	p.SetSpeed(1)
	check(t, p.Update(now.Add(time.Hour)))
	if !p.Ended() || p.Blend() != 1 || ticks != 100 {
		t.Errorf("after %d ticks Blend is %v", ticks, p.Blend())
	}

	p.OnTick, p.MayStep = nil, func() bool { return false }
	for tick, before := range map[uint64]uint64{47: 46, 60: 60} {
		check(t, errors.Join(p.Seek(tick), p.Update(now), p.Update(now.Add(time.Second))))
		if w.Tick() != tick || p.Blend() != 1 || p.Previous() != previous || previous.Checksum() != m.checksums[before] {
			t.Errorf("held at %d, Previous is of tick %d and Blend %v", w.Tick(), previous.Tick(), p.Blend())
		}
	}
}

func TestSteadyPlaybackAllocatesNothing(t *testing.T) {
	p, w := newMatch(t, 5).play(t, 400).player(t)
	p.Previous()
	var now time.Time
	play := func(ticks uint64) {
		for end := w.Tick() + ticks; w.Tick() < end && !p.Ended(); now = now.Add(time.Second / 60) {
			check(t, p.Update(now))
		}
	}
	play(400) // so that both worlds have grown
	check(t, p.Seek(0))
	if n := alloctest.Steady(func() { play(12) }); n != 0 || p.Ended() {
		t.Errorf("12 ticks allocated %v times, up to tick %d", n, w.Tick())
	}
}
