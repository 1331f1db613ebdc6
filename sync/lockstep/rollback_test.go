package lockstep

import (
	"slices"
	"testing"
	"time"

	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/sync/lockstep/internal/arena"
	"github.com/ecsgen/ecsgen/sync/session"
	"github.com/ecsgen/ecsgen/sync/transport/simnet"
)

func TestOneUpdateCorrectsAndConfirmsATickWithoutAFalseDesync(t *testing.T) {
	ran := 0
	c := Config{Config: session.Config{Players: 2, OnTick: func(uint64, *ecs.Frame) { ran++ }}, Rollback: 24, EndTick: 300}
	m := newNetMatch(t, c, 1, simnet.Link{Latency: 150 * time.Millisecond})
	host, both, confirmed := m.peers[0], 0, 0
	host.updated = func() {
		if int(host.world.Tick())-1-host.Stats().RollbackDepth <= confirmed && len(host.sums) > confirmed && host.Stats().RollbackDepth > 0 {
			both++
		}
		confirmed = len(host.sums)
	}
	if m.finish(m.peers...); both < 200 || ran != 2*300 {
		t.Errorf("%d updates did both, and OnTick had %d ticks", both, ran)
	}
}

func TestHostAndGuestRollBackEquallyFar(t *testing.T) {
	for _, ms := range []int{10, 40, 75, 100, 140} {
		m := newNetMatch(t, Config{Config: session.Config{Players: 2}, Rollback: 24}, 1, simnet.Link{Latency: time.Duration(ms) * time.Millisecond})
		m.run(300)
		for range 300 {
			m.run(1)
			if host, guest := m.peers[0].Stats().RollbackDepth, m.peers[1].Stats().RollbackDepth; max(host-guest, guest-host) > 1 || host == 0 || host > ms*60/1000+2 {
				t.Fatalf("at %d ms each way, the host rolled back %d ticks and the guest %d", ms, host, guest)
			}
		}
	}
}

func TestAGoodGuessNeedsNoRollback(t *testing.T) {
	counts := Predict(func(_ ecs.Seat, _ uint64, last arena.Input) arena.Input {
		last.Stamp++
		return last
	})
	unfit := Predict(func(ecs.Seat, uint64, arena.Input) arena.Input { return arena.Input{Stance: 9} })
	still := func(ecs.Seat, uint64) arena.Input { return arena.Input{Move: 1} }
	for i, c := range []struct {
		predict Predictor
		sample  func(ecs.Seat, uint64) arena.Input
	}{{nil, still}, {unfit, still}, {counts, scripted}} {
		m := newMatch(t, Config{Config: session.Config{Players: 2}, Rollback: 12, Predict: c.predict, EndTick: 400}, 4)
		host, guest := m.peers[0], m.peers[1]
		host.sample, guest.sample = c.sample, c.sample
		m.runTo(200)
		before := host.Restores() + guest.Restores()
		if m.run(150); host.Restores()+guest.Restores() != before || guest.Stats().Predicted < 4 {
			t.Errorf("case %d: %+v", i, guest.Stats())
		}
		m.finish(m.peers...)
	}
}

func TestARollbackAcrossASpawnKeepsHandlesAndShowsTheEffectOnce(t *testing.T) {
	m := newMatch(t, Config{Config: session.Config{Players: 2}, Rollback: 12, EndTick: 200}, 4)
	told := map[*node][]session.Effect[arena.Threw]{}
	for seat, p := range m.peers {
		// Each throws before it has heard of the other's throw, and so guesses the wrong handle.
		p.sample = func(_ ecs.Seat, tick uint64) arena.Input {
			if tick == 100+uint64(seat) {
				return arena.Input{Stamp: uint32(tick), Stance: arena.StanceAngry}
			}
			return arena.Input{Stamp: uint32(tick)}
		}
		p.updated = func() { told[p] = slices.AppendSeq(told[p], session.Effects[arena.Threw](p.Session)) }
	}
	m.finish(m.peers...)
	for _, p := range m.peers {
		var shown, confirmed []arena.Threw
		for _, e := range told[p] {
			if e.First {
				shown = append(shown, e.Event)
			}
			if e.Status == session.Confirmed && p.world.Alive(e.Event.Rock) {
				confirmed = append(confirmed, e.Event)
			}
		}
		if len(shown) != 2 || len(confirmed) != 2 || len(told[p]) > 4 || told[p][0].Status != session.Predicted || p.world.Len() != 4 {
			t.Fatalf("%+v", told[p])
		}
		if moved := shown[0].Rock != confirmed[p.peer.Seat].Rock; moved != (p.peer.Seat == 1) {
			t.Errorf("%v showed %v, and confirmed %v", p.peer.Seat, shown, confirmed)
		}
	}
}

func TestAnEffectThatWasGuessedWronglyIsCancelled(t *testing.T) {
	throws := Predict(func(_ ecs.Seat, tick uint64, _ arena.Input) arena.Input {
		if tick == 100 {
			return arena.Input{Stamp: 100, Stance: arena.StanceAngry}
		}
		return arena.Input{}
	})
	m := newMatch(t, Config{Config: session.Config{Players: 2}, Rollback: 12, Predict: throws, EndTick: 200}, 4)
	host := m.peers[0]
	var told []session.Effect[arena.Threw]
	host.updated = func() { told = slices.AppendSeq(told, session.Effects[arena.Threw](host.Session)) }
	if m.finish(m.peers...); len(told) != 2 || told[0].Status != session.Predicted || told[1].Status != session.Cancelled || told[0].ID != told[1].ID {
		t.Errorf("%+v", told)
	}
}

func TestClosingCancelsTheEffectsThatWerePredicted(t *testing.T) {
	m := newMatch(t, Config{Config: session.Config{Players: 2}, Rollback: 12}, 4)
	guest, open := m.peers[1], 0
	guest.sample = func(_ ecs.Seat, tick uint64) arena.Input {
		return arena.Input{Stamp: uint32(tick), Stance: arena.StanceAngry}
	}
	guest.updated = func() {
		for e := range session.Effects[arena.Threw](guest.Session) {
			if e.Status == session.Predicted {
				open++
			} else if !e.First {
				open--
			}
		}
	}
	m.runTo(60)
	before, err := open, guest.Close()
	if m.run(3); err != nil || before == 0 || open != 0 {
		t.Errorf("%d of %d predictions are open after %v", open, before, err)
	}
}
