package peer

import (
	"testing"
	"time"
)

func TestTheClockDoesNotDrift(t *testing.T) {
	c := Clock{Due: 1, Part: WholeTick / 2, rate: 60, speed: normalSpeed}
	var now time.Time
	for range 3_600_000 / 8 {
		now = now.Add(8 * time.Millisecond)
		c.Advance(now)
	}
	if want := uint64(1 + 60*3600); c.Due != want {
		t.Errorf("%d ticks are due after an hour, want %d", c.Due, want)
	}
}
