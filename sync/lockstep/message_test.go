package lockstep

import (
	"math"
	"strings"
	"testing"

	"github.com/ecsgen/ecsgen/generated/syncdata"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/sync/lockstep/internal/arena"
	"github.com/ecsgen/ecsgen/sync/transport"
)

func wire[M message](kind byte, m M, tail ...byte) []byte { return encode(new([]byte), kind, m, tail) }

func commandMessage[T ecs.Command](tick uint64, c T) []byte {
	return wire(kindCommand, syncdata.CommandMessage{Tick: tick, Command: uint32(c.CommandID())}, c.AppendBlit(nil)...)
}

func inputMessage(from, to uint64, input arena.Input) []byte {
	return wire(kindInput, syncdata.InputMessage{From: from, To: to}, input.AppendBlit(nil)...)
}

// badFromClient holds messages by the reason for which a host drops their sender.
var badFromClient = map[string][]byte{
	"unknown kind":        {},
	"is not a client's":   wire(kindFrame, syncdata.FrameMessage{}),
	"ends too early":      {kindInput, 1, 2},
	"field Move":          inputMessage(0, 1, arena.Input{Move: float32(math.NaN())}),
	"field Stance":        inputMessage(0, 1, arena.Input{Stance: 2}),
	"bytes are left":      append(inputMessage(0, 1, arena.Input{}), 0),
	"too far ahead":       inputMessage(0, math.MaxUint64, arena.Input{}),
	"is for no tick":      inputMessage(2, 1, arena.Input{}),
	"only the session":    commandMessage(0, syncdata.ChangeSeat{Seat: 2, Change: syncdata.ChangeLeft}),
	"field Pitch":         commandMessage(0, arena.Say{Pitch: float32(math.Inf(-1))}),
	"tick 999 is too far": commandMessage(999, arena.Say{}),
	"no command with ID":  wire(kindCommand, syncdata.CommandMessage{Command: 1}),
	"has not run":         wire(kindDesync, syncdata.DesyncMessage{Tick: 999}),
}

func inject(t testing.TB, link transport.Transport, to transport.Peer, message []byte) {
	if err := link.Send(to, transport.Reliable, message); err != nil {
		t.Fatal(err)
	}
}

func TestAClientWithABadMessageIsDroppedAndTheMatchGoesOn(t *testing.T) {
	for reason, message := range badFromClient {
		m := newMatch(t, Config{Players: 3, InputDelay: 2, EndTick: 40}, 0)
		m.run(10)
		inject(t, m.peers[1].link, transport.Host, message)
		m.finish(m.peers[0], m.peers[2])
		wantError(t, m.peers[1].err, reason)
		if e := m.peers[0].only(t, Left); e.Seat != 1 || !strings.Contains(e.Reason, reason) {
			t.Errorf("want %q in %v", reason, e)
		}
	}
}

func TestAClientThatOverfillsItsCommandQueueIsDropped(t *testing.T) {
	m := newMatch(t, Config{Players: 2, EndTick: 100}, 0)
	m.run(10)
	for range 2000 {
		inject(t, m.peers[1].link, transport.Host, commandMessage(0, arena.Say{}))
	}
	m.finish(m.peers[0])
	wantError(t, m.peers[1].err, "commands are waiting")
}

func TestASecondInputForATickIsIgnored(t *testing.T) {
	m := newMatch(t, Config{Players: 2, InputDelay: 4, EndTick: 30}, 0)
	m.run(10)
	inject(t, m.peers[1].link, transport.Host, inputMessage(0, m.peers[1].player.next, arena.Input{Stamp: 777}))
	m.finish(m.peers...)
	for tick, stamp := range m.peers[0].stamps(1) {
		if stamp == 777 {
			t.Errorf("the input of tick %d was overwritten", tick)
		}
	}
}

func TestABadMessageFromTheHostEndsTheClientWithTheCause(t *testing.T) {
	var nan ecs.Frame
	ecs.SetInput(&nan, 0, arena.Input{Move: float32(math.NaN())})
	nanFrame, _ := nan.AppendBinary(nil)
	for reason, message := range map[string]func(next uint64) []byte{
		"unexpected message": func(uint64) []byte { return wire(kindStart, syncdata.StartMessage{}) },
		"damaged message":    func(uint64) []byte { return []byte{kindFrame, 1} },
		"in place of":        func(next uint64) []byte { return wire(kindFrame, syncdata.FrameMessage{Tick: next - 1}, 0, 0) },
		"is bad: frame":      func(next uint64) []byte { return wire(kindFrame, syncdata.FrameMessage{Tick: next}, 255) },
		"field Move":         func(next uint64) []byte { return wire(kindFrame, syncdata.FrameMessage{Tick: next}, nanFrame...) },
		"out of turn":        func(next uint64) []byte { return wire(kindChecksum, syncdata.ChecksumMessage{Tick: next}) },
	} {
		m := newMatch(t, Config{Players: 2, InputDelay: 2}, 0)
		m.run(10)
		host, guest := m.peers[0], m.peers[1]
		host.frozen = true
		inject(t, m.hub, 1, message(host.log.end()))
		m.run(10)
		if wantError(t, guest.err, reason); guest.State() != Ended || guest.world.Tick() != host.log.end() {
			t.Errorf("%s: the client is %v at tick %d of %d", reason, guest.State(), guest.world.Tick(), host.log.end())
		}
	}
}

func FuzzNoMessageStopsTheOtherPlayers(f *testing.F) {
	for _, message := range badFromClient {
		f.Add(message, false)
		f.Add(message, true)
	}
	f.Add(wire(kindFrame, syncdata.FrameMessage{Tick: 6}, 0, 0), true)
	f.Fuzz(func(t *testing.T, message []byte, toClient bool) {
		m := newMatch(t, Config{Players: 3, InputDelay: 2, EndTick: 15}, 0)
		m.run(6)
		if message = message[:min(len(message), transport.MaxReliable)]; toClient {
			inject(t, m.hub, 1, message)
		} else {
			inject(t, m.peers[1].link, transport.Host, message)
		}
		m.run(20)
		for _, p := range []*peer{m.peers[0], m.peers[2]} {
			if p.err != nil || p.world.Tick() != 15 || p.world.Checksum() != m.peers[0].world.Checksum() {
				t.Fatalf("tick %d: %v", p.world.Tick(), p.err)
			}
		}
	})
}
