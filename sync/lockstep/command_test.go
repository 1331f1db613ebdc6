package lockstep

import (
	"errors"
	"math"
	"slices"
	"testing"

	"github.com/ecsgen/ecsgen/generated/syncdata"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/sync/lockstep/internal/arena"
	"github.com/ecsgen/ecsgen/sync/session"
)

func TestACommandRunsWithTheNextInputAndNamesItsSender(t *testing.T) {
	m := newMatch(t, Config{Config: session.Config{Players: 2}, InputDelay: 5, EndTick: 60}, 1)
	host, guest := m.peers[0], m.peers[1]
	if err := session.SendAsHost(host.Session, arena.Say{Number: 3}); err != nil {
		t.Fatal(err)
	}
	m.run(30)
	want := map[ecs.Seat]int{0: int(host.world.Tick()) + 5, 1: int(guest.world.Tick()) + 5, ecs.Host: 0}
	if err := errors.Join(session.Send(host.Session, arena.Say{}), session.Send(guest.Session, arena.Say{})); err != nil {
		t.Fatal(err)
	}
	m.finish(m.peers...)
	for sender, tick := range want {
		if _, ticks := guest.said(sender); !slices.Equal(ticks, []int{tick}) {
			t.Errorf("the command of %v ran at %v, want %d", sender, ticks, tick)
		}
	}
}

func TestAFloodOfCommandsThrottlesOnlyItsSender(t *testing.T) {
	m := newMatch(t, Config{Config: session.Config{Players: 3}, InputDelay: 2, EndTick: 200}, 0)
	m.run(10)
	flooder, other := m.peers[1], m.peers[2]
	var sent []int
	for range 50 {
		for {
			err := session.Send(flooder.Session, arena.Say{Number: uint32(len(sent))})
			if errors.Is(err, session.ErrBusy) {
				break
			} else if err != nil {
				t.Fatal(err)
			}
			sent = append(sent, len(sent))
		}
		m.run(1)
	}
	want := int(other.world.Tick()) + 2
	if err := session.Send(other.Session, arena.Say{}); err != nil || want < 57 {
		t.Fatalf("%v at tick %d", err, want)
	}
	m.finish(m.peers...)
	if numbers, _ := other.said(1); !slices.Equal(numbers, sent) || len(sent) < 3000 {
		t.Errorf("%d of %d commands ran", len(numbers), len(sent))
	}
	if _, ticks := other.said(2); !slices.Equal(ticks, []int{want}) {
		t.Errorf("the other player's command ran at %v, want %d", ticks, want)
	}
}

func TestABadCommandIsRefusedWhereItIsSent(t *testing.T) {
	m := newMatch(t, Config{Config: session.Config{Players: 1, Dedicated: true}, EndTick: 20}, 0)
	m.run(5)
	host, guest := m.peers[0].Session, m.peers[1].Session
	wantError(t, session.Send(guest, arena.Say{Pitch: float32(math.Inf(1))}), "field Pitch")
	wantError(t, session.Send(guest, syncdata.ChangeSeat{}), "only the session")
	wantError(t, session.SendAsHost(host, syncdata.ChangeSeat{}), "only the session")
	wantError(t, session.SendAsHost(guest, arena.Say{}), "only the host")
	wantError(t, session.Send(host, arena.Say{}), "use session.SendAsHost")
	m.finish(m.peers...)
	wantError(t, session.Send(guest, arena.Say{}), "after the end")
}

func TestTheHostApprovesOrRejectsEachCommand(t *testing.T) {
	m := newMatch(t, Config{Config: session.Config{Players: 2, Approve: func(c ecs.FrameCommand) error {
		var say arena.Say
		if err := say.UnmarshalBinary(c.Wire); err != nil || say.Number != uint32(c.Sender) {
			return errors.New("not yours")
		}
		return nil
	}}, InputDelay: 2, EndTick: 200}, 1)
	for range 150 { // more than a player may have waiting, so rejections must free the quota
		for _, p := range m.peers {
			for number := range uint32(16) {
				if err := session.Send(p.Session, arena.Say{Number: number}); err != nil {
					t.Fatal(err)
				}
			}
		}
		m.run(1)
	}
	m.finish(m.peers...)
	for seat, p := range m.peers {
		numbers, _ := p.said(ecs.Seat(seat))
		if rejected := p.events(session.Rejected); !slices.Equal(numbers, slices.Repeat([]int{seat}, 150)) || len(rejected) != 150*15 || rejected[0].Reason != "arena.Say: not yours" {
			t.Errorf("seat %d ran %v, and had %d rejected", seat, numbers, len(rejected))
		}
	}
}
