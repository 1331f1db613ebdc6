package session_test

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"io"
	"slices"
	"testing"

	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/runtime/record"
	"github.com/ecsgen/ecsgen/sync/session"
)

// playAndSave has three players play, of whom seat n jumps n times. It returns their tokens by seat.
func (m *match) playAndSave(c session.Config) (save []byte, tokens []session.Token) {
	c.Players = 3
	m.host(c, nil)
	m.join(session.Config{})
	m.join(session.Config{})
	for round := range 2 {
		for _, p := range m.peers[round+1:] {
			p.jump = true
		}
		m.run(20)
	}
	for _, p := range m.peers {
		tokens = append(tokens, p.Token())
	}
	return m.end(), tokens
}

func TestTokensBringBackTheSeatsOfASavedMatchInAnyOrder(t *testing.T) {
	underEveryModel(t, func(t *testing.T, m *match) {
		save, tokens := m.playAndSave(session.Config{})
		m = newMatch(t, m.model)
		host := m.host(session.Config{Players: 2, MaxPlayers: 3, Token: tokens[2]}, save)
		for _, token := range []session.Token{{}, {1}, tokens[2]} {
			if stranger := m.attempt(session.Config{Token: token}); !errors.Is(stranger.err, session.ErrRefused) {
				t.Errorf("the token %x got %v and %v", token, stranger.seat(), stranger.err)
			}
		}
		early := m.join(session.Config{Token: tokens[1]})
		late := m.join(session.Config{Token: tokens[0]})
		m.run(30)
		late.jump = true
		m.run(30)
		for seat, p := range []*peer{late, early, host} {
			jumps := []int32{p.pad(0).Jumps, p.pad(1).Jumps, p.pad(2).Jumps}
			if p.seat() != ecs.Seat(seat) || p.Token() != tokens[seat] || !slices.Equal(jumps, []int32{1, 1, 2}) {
				t.Errorf("the player of seat %d has %v, and sees the jumps %v", seat, p.seat(), jumps)
			}
			if events := p.told(session.Reassigned, session.Joined, session.Left); len(events) > 0 {
				t.Errorf("seat %d was told %v", seat, events)
			}
		}
	})
}

func TestAdmitAssignsAKeptSeatAndEveryPeerIsTold(t *testing.T) {
	underEveryModel(t, func(t *testing.T, m *match) {
		save, tokens := m.playAndSave(session.Config{})
		var kept []uint64
		admit := func(r session.Request) error {
			if kept = append(kept, r.Kept); r.Credentials == "heir" {
				r.Assign(2)
			}
			return nil
		}
		m = newMatch(t, m.model)
		host := m.host(session.Config{Players: 2, MaxPlayers: 3, Token: tokens[0], Admit: admit}, save)
		witness := m.join(session.Config{Token: tokens[1]})
		heir := m.join(session.Config{Credentials: "heir"})
		m.run(30)
		if !slices.Equal(kept, []uint64{0b110, 0b100}) || heir.seat() != 2 || heir.Token() == tokens[2] || heir.pad(2).Jumps != 2 {
			t.Errorf("the kept seats were %b, and the heir has %v with %+v", kept, heir.seat(), heir.pad(2))
		}
		want := host.told(session.Reassigned)
		for _, p := range []*peer{host, witness, heir} {
			if got := p.told(session.Reassigned); len(got) != 1 || got[0].Seat != 2 || !slices.Equal(got, want) {
				t.Errorf("%v was told %v, and the host %v", p.seat(), got, want)
			}
		}
		if former := m.attempt(session.Config{Token: tokens[2]}); !errors.Is(former.err, session.ErrRefused) {
			t.Errorf("the old token got %v and %v", former.seat(), former.err)
		}
	})
}

func TestAHostWithoutItsTokenTakesNoSavedSeatSilently(t *testing.T) {
	underEveryModel(t, func(t *testing.T, m *match) {
		save, tokens := m.playAndSave(session.Config{})
		m = newMatch(t, m.model)
		m.host(session.Config{Players: 2, MaxPlayers: 3}, save)
		m.join(session.Config{Token: tokens[2]})
		for _, p := range m.peers {
			if got := p.told(session.Reassigned); len(got) != 1 || got[0].Seat != 0 {
				t.Errorf("%v was told %v", p.seat(), got)
			}
		}
	})
}

// unpack returns a replay's keyframes and frames, which its file may hold compressed.
func unpack(t *testing.T, replay *record.Replay) (b []byte) {
	var err error
	for i := range replay.Keyframes() {
		b, err = replay.AppendSnapshot(b, i)
		check(t, err)
	}
	var entry record.Entry
	for log := replay.Log(replay.Start()); ; {
		if err = log.Next(&entry); errors.Is(err, io.EOF) {
			return b
		}
		check(t, err)
		b, err = entry.Frame.AppendBinary(b)
		check(t, err)
	}
}

func TestNoSnapshotOrReplayHoldsAToken(t *testing.T) {
	underEveryModel(t, func(t *testing.T, m *match) {
		var file bytes.Buffer
		_, tokens := m.playAndSave(session.Config{Replay: &file})
		check(t, m.peers[0].Close())
		stored := [][]byte{file.Bytes()}
		for _, p := range m.peers {
			stored = append(stored, p.world.AppendSnapshot(nil))
		}
		replay, err := record.OpenReplay(bytes.NewReader(file.Bytes()), int64(file.Len()))
		check(t, err)
		stored = append(stored, unpack(t, replay))
		for seat, token := range tokens {
			if key := sha256.Sum256(token[:]); !bytes.Contains(stored[len(stored)-1], key[:16]) {
				t.Errorf("the replay lacks the hash of the token of seat %d, so the search is blind", seat)
			}
			text, _ := token.MarshalText()
			for i, b := range stored {
				if bytes.Contains(b, token[:8]) || bytes.Contains(b, token[8:]) || bytes.Contains(b, text) {
					t.Errorf("the token of seat %d is in part %d", seat, i)
				}
			}
		}
	})
}

func TestEqualInputsGiveEqualChecksumsWhateverTheTokens(t *testing.T) {
	underEveryModel(t, func(t *testing.T, a *match) {
		b := newMatch(t, a.model)
		_, first := a.playAndSave(session.Config{})
		_, second := b.playAndSave(session.Config{})
		x, y := a.peers[0].world, b.peers[0].world
		if first[1] == second[1] || x.Checksum() != y.Checksum() || a.peers[0].pad(2).Jumps != 2 {
			t.Errorf("the tokens %x and %x led to the checksums %x and %x", first[1], second[1], x.Checksum(), y.Checksum())
		}
	})
}
