package lockstep

import (
	"errors"
	"time"

	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/sync/internal/messages"
	"github.com/ecsgen/ecsgen/sync/internal/peer"
	"github.com/ecsgen/ecsgen/sync/session"
)

// A peer waits for the last tick's comparison until the other end has made no progress for
// endingSilence and two round trips, or two ticks if that is longer, and at most for longestEnding.
const (
	endingSilence = 2 * time.Second
	longestEnding = 30 * time.Second
)

// An ending is the wait between confirming the last tick and being Ended.
type ending struct {
	begun bool
	since time.Time
	// final is what the host's clients compare their last state with.
	final messages.Final
}

// givesUp reports whether to wait no more for a peer, whose last progress was at the given time.
func (s *Session) givesUp(progress time.Time, roundTrip time.Duration) bool {
	waited := s.peer.Now.Sub(s.ending.since)
	silence := min(waited, s.peer.Now.Sub(progress))
	return waited >= longestEnding || silence >= endingSilence+2*roundTrip && s.peer.Clock.MovesIn(silence) >= 2*peer.WholeTick
}

// End ends the match on every peer before the first tick that the host has not sealed or
// run. The ticks that it has predicted wait at most a second for missing inputs. A peer is
// Ended once the last tick has been compared, or after the event Unverified. It fails on a client.
func (s *Session) End() error {
	if err := s.peer.CheckControl("end the match"); err != nil {
		return err
	}
	if s.cut == peer.MaxTick { // clients are told one tick, and a second call within a rollback would choose an earlier one
		s.cutAt(min(s.unsealed(), s.end()))
		s.cutTime = s.peer.Now
		s.finishIfDone()
	}
	return nil
}

// cutAt ends the match before a tick that is not confirmed.
func (s *Session) cutAt(tick uint64) {
	s.cut = tick
	if s.peer.State == session.Running {
		s.line.RollBack(tick)
	}
}

// atEnd reports whether the session still runs, but has confirmed its last tick.
func (s *Session) atEnd() bool {
	return s.peer.State == session.Running && s.line.Confirmed() == s.end()
}

func (s *Session) finishIfDone() {
	if !s.atEnd() {
		return
	}
	if !s.ending.begun {
		s.ending = ending{begun: true, since: s.peer.Now}
		if s.Authority() {
			s.ending.final.Checksum = s.line.ConfirmedState().Checksum()
			s.peer.Host.Net.Lock("the match has ended")
		}
	}
	if s.role.conclude() {
		s.peer.State = session.Ended
		s.peer.RecordEnd(s.line.ConfirmedState())
	}
}

func (s *Session) tellUnverified(seat ecs.Seat, tick uint64, reason string) {
	if s.rules.ChecksumInterval != 0 {
		s.peer.Tell(session.Event{Kind: session.Unverified, Tick: min(tick, minus(s.end(), 1)), Seat: seat, Reason: reason})
	}
}

// conclude waits for each client's word that it has compared the last tick.
func (h *host) conclude() bool {
	s := h.s
	for _, r := range h.remotes {
		if !r.compared && !s.givesUp(r.progress.time, h.core.Net.Stats(r.Peer).RoundTrip) {
			return false
		}
	}
	gone := h.core.Seats().Taken &^ h.compared &^ (1 << s.peer.Seat)
	for _, r := range h.remotes {
		gone &^= 1 << r.Seat
		if !r.compared {
			s.tellUnverified(r.Seat, r.verified, "the client did not answer in time")
		}
	}
	for seat := range peer.EachSeat(gone) {
		s.tellUnverified(seat, max(h.verified[seat], s.rules.Tick), "the player is not connected")
	}
	return true
}

func (r *remote) handleCompared() error {
	if r.h.sealed() < r.h.s.end() {
		return errors.New("the match has not ended")
	}
	r.compared = true
	r.h.compared |= 1 << r.Seat
	return nil
}

// conclude waits for the host's last checksum, and for its state if there is a desync to explain.
func (c *client) conclude() bool {
	s, v := c.s, &c.verifier
	if s.rules.ChecksumInterval == 0 || v.blind || v.agreed == s.end() {
		c.core.Tell(append(c.buffer[:0], kindCompared))
		return true
	}
	reason := "the host did not answer in time"
	if c.core.Lost != nil {
		reason = c.core.Lost.Error()
	} else if !s.givesUp(c.progressed, c.core.Net.Stats().RoundTrip) {
		return false
	}
	if v.asking {
		s.peer.Tell(session.Event{Kind: session.Explained, Tick: v.next, Seat: s.peer.Seat, Reason: "the host's state did not arrive: " + reason})
	} else {
		s.tellUnverified(s.peer.Seat, v.agreed, reason)
	}
	return true
}
