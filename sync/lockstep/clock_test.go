package lockstep

import (
	"testing"
	"time"
)

func TestTheClockDoesNotDrift(t *testing.T) {
	var c clock
	var now time.Time
	c.start(now, 0, 60)
	for range 3_600_000 / 8 {
		now = now.Add(8 * time.Millisecond)
		c.advance(now)
	}
	if want := uint64(1 + 60*3600); c.due != want {
		t.Errorf("%d ticks are due after an hour, want %d", c.due, want)
	}
}

func TestAClockThatJumpsLosesAtMostTheJump(t *testing.T) {
	m := newMatch(t, Config{}, 0)
	m.run(10)
	m.now = m.now.Add(-time.Hour)
	if m.run(10); m.peers[0].world.Tick() != 19 {
		t.Errorf("tick %d after a jump back", m.peers[0].world.Tick())
	}
	m.now = m.now.AddDate(500, 0, 0)
	if m.run(11); m.peers[0].world.Tick() != 19+30+10 {
		t.Errorf("tick %d after a jump ahead, of which half a second is made up", m.peers[0].world.Tick())
	}
}
