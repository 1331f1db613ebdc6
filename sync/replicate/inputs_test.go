package replicate

import (
	"slices"
	"testing"
	"time"

	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/sync/replicate/internal/field"
	"github.com/ecsgen/ecsgen/sync/session"
	"github.com/ecsgen/ecsgen/sync/transport/simnet"
)

// A numbered match has one player, whose input has the number of its frame.
type numbered struct {
	*match
	p *node
	// ran has the numbers of the real inputs that the host ran.
	ran                      []float32
	presses, jumps, standIns int
}

func newNumbered(t *testing.T, seed uint64, link simnet.Link) *numbered {
	n := &numbered{}
	n.match = newMatch(t, seed, link, Config{Config: session.Config{OnTick: func(_ uint64, f *ecs.Frame) {
		var input field.Input
		wire, ok := f.Input(0)
		if !ok || input.UnmarshalBinary(wire) != nil {
			return
		}
		if input.Jump {
			n.jumps++
		}
		if f.StandIns() != 0 {
			n.standIns++
		} else {
			n.ran = append(n.ran, input.Move.Y)
		}
	}}})
	n.p = n.join(Config{})
	return n
}

// play runs frames, with a press in every seventh.
func (n *numbered) play(frames int) {
	for i := range frames {
		n.p.input.Move.Y++
		if n.p.input.Jump = i%7 == 0; n.p.input.Jump {
			n.presses++
		}
		n.run(1)
	}
	n.p.input.Jump = false
}

// check runs until all is quiet, and wants every press run once, the inputs in order and the queue short.
func (n *numbered) check() {
	n.Helper()
	n.run(360)
	q := &n.host.host.remotes[0].inputs
	if n.jumps != n.presses || !slices.IsSorted(n.ran) || q.waiting() > 8 || n.host.Stats().StandIns != uint64(n.standIns) {
		n.Errorf("%d presses gave %d jumps; in order: %t; %d inputs wait; %d stand-ins, and %+v",
			n.presses, n.jumps, slices.IsSorted(n.ran), q.waiting(), n.standIns, n.host.Stats())
	}
}

func TestEveryInputRunsOnceDespiteLossAndShortOutages(t *testing.T) {
	for seed := range uint64(6) {
		link := awful
		link.Stream = seed == 0
		n := newNumbered(t, seed, link)
		for range 4 {
			n.play(200)
			n.p.link.Partition()
			n.play(12)
			n.p.link.Heal()
		}
		n.net.SetLink(steady)
		n.check()
		if ran := n.host.host.remotes[0].inputs.next; uint64(len(n.ran)) != ran || !link.Stream && n.host.Stats().LostInputs > 0 || n.standIns == 0 {
			t.Errorf("seed %d: %d of %d inputs ran, with %+v", seed, len(n.ran), ran, n.host.Stats())
		}
	}
}

func TestALongOutageLosesCountedInputsButNoPress(t *testing.T) {
	n := newNumbered(t, 1, steady)
	n.play(60)
	n.p.link.Partition()
	n.play(300)
	n.p.link.Heal()
	n.check()
	if lost := n.p.Stats().LostInputs; lost < 200 || lost > 300 || n.host.Stats().LostInputs != lost || n.standIns > 20 {
		t.Errorf("the client lost %d inputs, and the host has %+v", lost, n.host.Stats())
	}
}

func TestAClientsClockIsPacedToTheHosts(t *testing.T) {
	for _, percent := range []time.Duration{99, 105, 200} {
		n := newNumbered(t, 1, steady)
		n.p.frozen = true
		start := n.net.Now()
		n.each = func() {
			if err := n.p.Update(start.Add(n.net.Now().Sub(start) * percent / 100)); err != nil {
				t.Fatal(err)
			}
		}
		n.run(1200)
		// A clock at twice the speed is a cheat's, and only delays its own inputs.
		if waiting := n.host.host.remotes[0].inputs.waiting(); uint64(len(n.ran)) > n.w.Tick() || n.standIns > 1 || percent < 200 && waiting > 8 {
			t.Errorf("at %d%%, %d inputs ran in %d ticks, with %d stand-ins, and %d wait", percent, len(n.ran), n.w.Tick(), n.standIns, waiting)
		}
	}
}

func TestAJumpOfEitherClockCostsNothingLasting(t *testing.T) {
	for _, end := range []string{"host", "client"} {
		n := newNumbered(t, 1, steady)
		n.play(120)
		lag := n.w.Tick() - n.p.w.Tick()
		if end == "host" {
			n.ahead = time.Hour
		} else {
			n.p.ahead = time.Hour
		}
		n.play(180)
		if now := n.w.Tick() - n.p.w.Tick(); now+2 < lag || now > lag+2 || n.host.Stats().Budget != 128<<10 || n.host.Stats().LostInputs > 0 {
			t.Errorf("after the %s's jump the client is %d ticks behind, and was %d; %+v", end, now, lag, n.host.Stats())
		}
		n.check()
	}
}

func TestASharpSlowdownLeavesNoLongQueueAndLosesNoPress(t *testing.T) {
	n := newNumbered(t, 1, steady)
	n.must(n.host.SetSpeed(16))
	n.play(120)
	if lost := n.host.Stats().LostInputs; lost > 0 {
		t.Errorf("%d inputs were lost at speed 16", lost)
	}
	n.must(n.host.SetSpeed(0.1))
	n.run(300)
	n.check()
}
