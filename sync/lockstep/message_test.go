package lockstep

import (
	"math"
	"strings"
	"testing"

	"github.com/ecsgen/ecsgen/generated/syncdata"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/sync/internal/messages"
	"github.com/ecsgen/ecsgen/sync/internal/peer"
	"github.com/ecsgen/ecsgen/sync/lockstep/internal/arena"
	"github.com/ecsgen/ecsgen/sync/session"
	"github.com/ecsgen/ecsgen/sync/transport"
)

func wire[M peer.Message](kind byte, m M, tail ...byte) []byte {
	return peer.Encode(new([]byte), kind, m, tail)
}

func commandMessage[T ecs.Command](tick uint64, c T) []byte {
	return wire(peer.KindCommand, messages.Command{Tick: tick, Command: uint32(c.CommandID())}, c.AppendBlit(nil)...)
}

// run returns a message with one item for each tick in [from, to).
func run(kind byte, from, to uint64, item ...byte) []byte {
	return appendRun([]byte{kind}, from, to, func(uint64) []byte { return item })
}

func inputMessage(from, to uint64, input arena.Input) []byte {
	return run(kindOldInputs, from, to, input.AppendBlit(nil)...)
}

// badFromClient holds messages by the reason for which a host drops their sender, when
// the first tick without its input is next.
func badFromClient(next uint64) map[string][]byte {
	return map[string][]byte{
		"unknown kind":        {},
		"is not a client's":   run(kindOldFrames, 0, 0),
		"ends too early":      {kindInputs, 1, 2},
		"field Move":          inputMessage(next, next+1, arena.Input{Move: float32(math.NaN())}),
		"field Stance":        inputMessage(next, next+1, arena.Input{Stance: 2}),
		"bytes are left":      append(inputMessage(0, 1, arena.Input{}), 0),
		"too far ahead":       inputMessage(999, 1000, arena.Input{}),
		"size":                run(kindOldInputs, 0, 1, make([]byte, peer.MaxInput+1)...),
		"only the session":    commandMessage(0, syncdata.ChangeSeat{Seat: 2, Change: syncdata.ChangeLeft}),
		"field Pitch":         commandMessage(0, arena.Say{Pitch: float32(math.Inf(-1))}),
		"tick 999 is too far": commandMessage(999, arena.Say{}),
		"no command with ID":  wire(peer.KindCommand, messages.Command{Command: 1}),
		"has not ended":       {kindCompared},
		"has not run":         wire(kindDesync, messages.Desync{Tick: 999}),
	}
}

// badFromHost is badFromClient for a client whose log ends at next.
func badFromHost(next uint64) map[string][]byte {
	nan := arena.Input{Move: float32(math.NaN())}.AppendBlit(nil)
	return map[string][]byte{
		"kind 21 is unexpected":    wire(kindStart, messages.Start{}),
		"a snapshot is unexpected": wire(kindSnapshot, messages.Snapshot{}),
		"ends too early":           {kindFrames, 1},
		"do not follow":            run(kindOldFrames, next, next+1, 8, 0),
		"field Move":               run(kindOldFrames, next, next+1, append([]byte{0, 1}, nan...)...),
		"input: field Move":        append([]byte{kindRelay}, run(0, next, next+1, nan...)...),
		"breaks the rules":         wire(peer.KindPace, messages.Pace{InputDelay: 200, Speed: 1}),
		"is damaged":               run(kindOldChecksums, 0, next+1, 1),
	}
}

func inject(t testing.TB, link transport.Transport, to transport.Peer, message []byte) {
	if err := link.Send(to, transport.Reliable, message); err != nil {
		t.Fatal(err)
	}
}

func TestAClientWithABadMessageIsDroppedAndTheMatchGoesOn(t *testing.T) {
	for reason := range badFromClient(0) {
		m := newMatch(t, Config{Config: session.Config{Players: 3}, InputDelay: 2, EndTick: 40}, 0)
		m.run(10)
		inject(t, m.peers[1].link, transport.Host, badFromClient(m.peers[1].given)[reason])
		m.finish(m.peers[0], m.peers[2])
		wantError(t, m.peers[1].err, reason)
		if e := m.peers[0].only(t, session.Left); e.Seat != 1 || !strings.Contains(e.Reason, reason) {
			t.Errorf("want %q in %v", reason, e)
		}
	}
}

func TestAClientThatOverfillsItsCommandQueueIsDropped(t *testing.T) {
	m := newMatch(t, Config{Config: session.Config{Players: 2}, EndTick: 100}, 0)
	m.run(10)
	for range 2000 {
		inject(t, m.peers[1].link, transport.Host, commandMessage(0, arena.Say{}))
	}
	m.finish(m.peers[0])
	wantError(t, m.peers[1].err, "commands are waiting")
}

func TestASecondInputForATickIsIgnored(t *testing.T) {
	m := newMatch(t, Config{Config: session.Config{Players: 2}, InputDelay: 4, EndTick: 30}, 0)
	m.run(10)
	inject(t, m.peers[1].link, transport.Host, inputMessage(0, m.peers[1].given, arena.Input{Stamp: 777}))
	m.finish(m.peers...)
	for tick, stamp := range m.peers[0].stamps(1) {
		if stamp == 777 {
			t.Errorf("the input of tick %d was overwritten", tick)
		}
	}
}

func TestABadMessageFromTheHostEndsTheClientWithTheCause(t *testing.T) {
	for reason := range badFromHost(0) {
		m := newMatch(t, Config{Config: session.Config{Players: 2}, InputDelay: 2}, 0)
		m.run(10)
		host, guest := m.peers[0], m.peers[1]
		host.frozen = true
		inject(t, m.hub, 1, badFromHost(host.line.Sealed())[reason])
		m.run(10)
		if wantError(t, guest.err, reason); guest.State() != session.Ended || guest.world.Tick() != host.line.Sealed() {
			t.Errorf("%s: the client is %v at tick %d of %d", reason, guest.State(), guest.world.Tick(), host.line.Sealed())
		}
	}
}

func TestASpectatorCannotPlay(t *testing.T) {
	for _, command := range []bool{false, true} {
		m := newMatch(t, Config{Config: session.Config{Spectators: 1}, Rollback: 4, EndTick: 30}, 0)
		watcher := m.join(Config{Config: session.Config{Spectate: true}})
		m.run(10)
		wantError(t, session.Send(watcher.Session, arena.Say{}), "a spectator cannot")
		next := m.peers[0].line.Sealed()
		message := inputMessage(next, next+1, arena.Input{})
		if command {
			message = commandMessage(next, arena.Say{})
		}
		inject(t, watcher.link, transport.Host, message)
		m.finish(m.peers[0])
		wantError(t, watcher.err, "a spectator has no")
	}
}

// Early, the client has yet to start. Desynced, it awaits a snapshot.
func FuzzNoMessageStopsTheOtherPlayers(f *testing.F) {
	for mode := range uint8(16) {
		for _, message := range badFromClient(8) {
			f.Add(message, mode&^1)
		}
		for _, message := range badFromHost(8) {
			f.Add(message, mode|1)
		}
		p := newPack(arena.NewWorld().World)
		p.compressBlock()
		f.Add(wire(kindSnapshot, messages.Snapshot{Size: uint64(p.size), Block: uint32(len(p.blocks[0]))}, p.blocks[0]...), mode)
	}
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, message []byte, mode uint8) {
		toClient, rollback, early, desynced := mode&1 != 0, int(mode&2), mode&4 != 0, mode&8 != 0
		m := newMatch(t, Config{Config: session.Config{Players: 3}, InputDelay: 2, Rollback: rollback, StallLimit: frameTime, EndTick: 15, Recover: true, DesyncDir: dir}, 0)
		if m.run(2); !early {
			m.run(4)
			if desynced {
				m.peers[1].world.Tally().Hash++
			}
			m.run(1)
		}
		if message = message[:min(len(message), transport.MaxReliable)]; toClient {
			inject(t, m.hub, 1, message)
		} else {
			inject(t, m.peers[1].link, transport.Host, message)
		}
		if m.run(8); early {
			m.peers[1].Close()
			m.join(Config{}) // or the match would lack a player
		}
		m.finish(m.peers[2])
	})
}
