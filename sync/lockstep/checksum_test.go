package lockstep

import "testing"

func TestAOneBitDifferenceIsReportedOnceAtItsTick(t *testing.T) {
	for _, interval := range []int{0, 10, -1} {
		for lag := range 3 {
			m := newMatch(t, Config{Players: 3, InputDelay: 6, ChecksumInterval: interval}, lag)
			m.run(35)
			host, bad, good := m.peers[0], m.peers[1], m.peers[2]
			want := Event{Kind: Desynced, Tick: bad.world.Tick(), Seat: 1}
			bad.world.Tally().Hash ^= 1
			m.run(60)
			if interval == 10 {
				want.Tick = want.Tick/10*10 + 9
			}
			if interval < 0 {
				if len(host.events(Desynced))+len(bad.events(Desynced)) > 0 {
					t.Error("checksums were compared though they are off")
				}
			} else if host.only(t, Desynced) != want || bad.only(t, Desynced) != want {
				t.Errorf("interval %d: the host saw %v and the client %v, want %v", interval, host.seen, bad.seen, want)
			}
			if len(good.events(Desynced)) > 0 || bad.err != nil || bad.world.Tick() < 80 {
				t.Errorf("the bystander saw %v; the match is at tick %d with %v", good.seen, bad.world.Tick(), bad.err)
			}
		}
	}
}

func TestTheLastTickIsComparedWhateverTheInterval(t *testing.T) {
	m := newMatch(t, Config{Players: 2, ChecksumInterval: 1000, EndTick: 25}, 0)
	m.run(10)
	m.peers[1].world.Tally().Hash ^= 1
	m.run(30)
	if e := m.peers[0].only(t, Desynced); e.Tick != 24 {
		t.Error(e)
	}
}
