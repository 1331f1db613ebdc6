package buttons

import (
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/ecsgen/ecsgen/runtime/alloctest"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/sync/lockstep"
	"github.com/ecsgen/ecsgen/sync/replicate"
	"github.com/ecsgen/ecsgen/sync/session"
	"github.com/ecsgen/ecsgen/sync/transport"
	"github.com/ecsgen/ecsgen/sync/transport/simnet"
)

// A match is an idle host on seat 0 and a guest on seat 1, whose input lasts for one frame.
type match struct {
	t               *testing.T
	network         *simnet.Network
	link            *simnet.Client
	frame           time.Duration
	input           Input
	host, guest     session.Session
	hosted, guested *World
}

func newMatch(t *testing.T, fps int, link simnet.Link) (*match, session.Config) {
	m := &match{t: t, network: simnet.New(1, link), frame: time.Second / time.Duration(fps), hosted: withPads(0, 1), guested: NewWorld()}
	m.link = m.network.Dial()
	return m, session.Config{Players: 2, Input: session.Sample(func(seat ecs.Seat, _ uint64) Input {
		if seat == 0 {
			return Input{}
		}
		return m.input
	})}
}

func (m *match) lockstep(c lockstep.Config) {
	host, hostErr := lockstep.Host(NewSchedule(m.hosted, Rules{}), m.network.Host(), c)
	guest, guestErr := lockstep.Join(NewSchedule(m.guested, Rules{}), m.link, c)
	m.check(hostErr, guestErr)
	m.host, m.guest = host, guest
}

func (m *match) check(errs ...error) {
	if err := errors.Join(errs...); err != nil {
		m.t.Fatal(err)
	}
}

func (m *match) step(input Input) {
	m.input = input
	m.network.Advance(m.frame)
	m.check(m.host.Update(m.network.Now()), m.guest.Update(m.network.Now()))
}

func (m *match) idle(d time.Duration) {
	for range d / m.frame {
		m.step(Input{})
	}
}

func TestEachPulseReachesOneTickUnderLockstep(t *testing.T) {
	always := lockstep.Predict(func(_ ecs.Seat, _ uint64, last Input) Input {
		last.Jump = true
		return last
	})
	configs := map[string]lockstep.Config{"delay": {InputDelay: 6}, "rollback": {InputDelay: 1, Rollback: 8}, "predict": {Rollback: 8, Predict: always}}
	for name, c := range configs {
		for _, fps := range []int{30, 60, 144} {
			t.Run(fmt.Sprint(name, fps), func(t *testing.T) {
				m, common := newMatch(t, fps, simnet.Link{Latency: 30 * time.Millisecond, Jitter: 10 * time.Millisecond, Loss: 0.05})
				c.Config, c.StallLimit = common, 300*time.Millisecond
				m.lockstep(c)
				m.idle(time.Second)
				var want Pad
				for frame := range 4 * fps {
					switch frame { // the host goes on without the guest
					case fps:
						m.link.Partition()
					case 2 * fps:
						m.link.Heal()
					}
					var input Input
					if frame%(fps/6) < 2 {
						input.Jump, want.Jumps = true, want.Jumps+1
					}
					if frame%(fps/10) == 0 {
						input.Note.Set("tap")
						input.Tapped[1], want.Taps = KeysI, want.Taps+1
					}
					m.step(input)
					if seen := padOf(m.hosted, 1); seen.Jumps > want.Jumps || padOf(m.guested, 0).Jumps > 0 {
						t.Fatalf("frame %d: a guess has a pulse", frame)
					}
				}
				m.idle(2 * time.Second)
				want.Seat = 1
				if host, guest := padOf(m.hosted, 1), padOf(m.guested, 1); host != want || guest != want {
					t.Errorf("the host has %+v and the guest %+v, want %+v", host, guest, want)
				}
			})
		}
	}
}

func TestPressesDuringAPauseAreNotKept(t *testing.T) {
	m, common := newMatch(t, 60, simnet.Link{})
	m.lockstep(lockstep.Config{Config: common, InputDelay: 2})
	m.idle(time.Second)
	m.check(m.host.SetPaused(true))
	m.idle(time.Second)
	m.step(Input{Jump: true})
	m.input = Input{}
	m.check(m.host.SetPaused(false))
	m.idle(time.Second)
	if n := padOf(m.hosted, 1).Jumps; n != 0 {
		t.Errorf("%d jumps", n)
	}
}

func TestWaitingPressesAreCappedAndAllocateNothing(t *testing.T) {
	w, now, input := withPads(0), time.Unix(1, 0), Input{Jump: true}
	sample := session.Sample(func(ecs.Seat, uint64) Input { return input })
	s, err := lockstep.Host(NewSchedule(w, Rules{}), transport.NewSolo(), lockstep.Config{Config: session.Config{Input: sample}})
	run := func() {
		for i := 0; i < 1000 && err == nil; i++ {
			now = now.Add(time.Second / 240)
			err = s.Update(now)
		}
	}
	run()
	if n := alloctest.Steady(run); n > 0 {
		t.Errorf("%d allocations", n)
	}
	before := padOf(w, 0).Jumps
	input.Jump = false
	run()
	// A tick may just have taken one of the 64, and one more may be given and not yet run.
	if late := padOf(w, 0).Jumps - before; err != nil || late < 63 || late > 65 {
		t.Errorf("%d jumps after the last press; error %v", late, err)
	}
}

func TestAStateSyncClientPredictsEachEdgeOnce(t *testing.T) {
	m, common := newMatch(t, 60, simnet.Link{Latency: 60 * time.Millisecond})
	host, hostErr := replicate.Host(NewSchedule(m.hosted, Rules{}), m.network.Host(), replicate.Config{Config: common})
	guest, guestErr := replicate.Join(NewSchedule(m.guested, Rules{}), m.link, replicate.Config{Config: common})
	m.check(hostErr, guestErr)
	m.host, m.guest = host, guest
	m.idle(2 * time.Second)
	var presses, releases int32
	for frame := range 240 {
		switch frame % 60 {
		case 0:
			presses++
		case 30:
			releases++
		}
		m.step(Input{Fire: frame%60 < 30})
		// A round trip takes 7 frames, so 2 frames after an edge only prediction can show it.
		if pad := padOf(m.guested, 1); frame%30 >= 2 && (pad.Presses != presses || pad.Releases != releases) {
			t.Fatalf("frame %d: got %+v, want %d presses and %d releases", frame, pad, presses, releases)
		}
	}
}

func TestEdgesCountOnceThroughRollbacksAndALateJoin(t *testing.T) {
	m, common := newMatch(t, 60, simnet.Link{Latency: 50 * time.Millisecond, Jitter: 10 * time.Millisecond, Loss: 0.05})
	common.Spectators = 1
	m.lockstep(lockstep.Config{Config: common, Rollback: 20})
	m.idle(time.Second)
	watched := NewWorld()
	watcher, err := lockstep.Join(NewSchedule(watched, Rules{}), m.network.Dial(), lockstep.Config{Config: session.Config{Spectate: true}})
	m.check(err)
	const presses = 4
	for frame := range (presses + 1) * 60 {
		m.step(Input{Fire: frame%60 < 45 && frame < presses*60})
		if frame >= 75 { // so its snapshot is taken while the button is down
			m.check(watcher.Update(m.network.Now()))
		}
	}
	want := Pad{Seat: 1, Presses: presses, Releases: presses}
	for i, w := range []*World{m.hosted, m.guested, watched} {
		if got := padOf(w, 1); got != want || m.host.Restores() < presses {
			t.Errorf("peer %d has %+v after %d rollbacks", i, got, m.host.Restores())
		}
	}
}
