package gate

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/binary"
	"math/bits"
	"time"

	"github.com/ecsgen/ecsgen/generated/syncdata"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/sync/session"
)

// seating is who has which seat. Its masks have a bit for each.
type seating struct {
	count int
	// taken includes the seats that are kept for their players: lost ones, whose time runs,
	// and before the start those of a saved match.
	taken, lost, saved, withheld uint64
	keys                         [ecs.MaxSeats]syncdata.Key
	lostAt                       [ecs.MaxSeats]time.Duration
}

func (s *seating) kept() uint64 { return s.lost | s.saved }

func (s *seating) lowestFree() (ecs.Seat, bool) {
	seat := bits.TrailingZeros64(^(s.taken | s.withheld))
	return ecs.Seat(seat), seat < s.count
}

// find needs no constant time: keys are public, and say nothing of their tokens.
func (s *seating) find(key syncdata.Key) (ecs.Seat, bool) {
	for seat, k := range s.keys {
		if k == key {
			return ecs.Seat(seat), true
		}
	}
	return session.NoSeat, false
}

func (s *seating) take(seat ecs.Seat, key syncdata.Key) {
	s.free(seat)
	s.taken |= 1 << seat
	s.keys[seat] = key
}

func (s *seating) lose(seat ecs.Seat, now time.Duration) {
	s.lost |= 1 << seat
	s.lostAt[seat] = now
}

func (s *seating) free(seat ecs.Seat) {
	s.taken &^= 1 << seat
	s.lost &^= 1 << seat
	s.saved &^= 1 << seat
	s.keys[seat] = syncdata.Key{}
}

// lostBy returns a seat that has been lost since the given time or longer.
func (s *seating) lostBy(then time.Duration) (ecs.Seat, bool) {
	for rest := s.lost; rest != 0; rest &= rest - 1 {
		if seat := bits.TrailingZeros64(rest); s.lostAt[seat] <= then {
			return ecs.Seat(seat), true
		}
	}
	return session.NoSeat, false
}

// Own returns the host's own seat and token, or NoSeat if it does not play.
func (h *Host) Own() (ecs.Seat, session.Token) { return h.own, h.token }

// Key returns that of a seat's player, or zero.
func (h *Host) Key(seat ecs.Seat) syncdata.Key { return h.seats.keys[seat] }

// Kept returns a bit for each seat that waits for its player's token.
func (h *Host) Kept() uint64 { return h.seats.kept() }

// KeepSaved keeps each seat that has no player yet for the token of its key, in place of those
// of the last call. The host moves to the seat of Config.Token, if that is one of them.
func (h *Host) KeepSaved(keys *[ecs.MaxSeats]syncdata.Key) {
	s := &h.seats
	for seat := range ecs.Seat(ecs.MaxSeats) {
		if s.saved>>seat&1 != 0 {
			s.free(seat)
		}
	}
	if token := h.config.Token; h.own != session.NoSeat && token != (session.Token{}) && token != h.token {
		for seat, key := range keys {
			if key != (syncdata.Key{}) && (s.taken>>seat&1 == 0 || ecs.Seat(seat) == h.own) && key == keyOf(token) {
				s.free(h.own)
				h.own, h.token = ecs.Seat(seat), token
				s.take(h.own, key)
				break
			}
		}
	}
	for seat, key := range keys {
		if key != (syncdata.Key{}) && s.taken>>seat&1 == 0 {
			s.take(ecs.Seat(seat), key)
			s.saved |= 1 << seat
		}
	}
}

// StartSavedTimers has the saved seats count as lost from now, so that they expire.
func (h *Host) StartSavedTimers() {
	for s := &h.seats; s.saved != 0; s.saved &= s.saved - 1 {
		s.lose(ecs.Seat(bits.TrailingZeros64(s.saved)), h.watch.awake)
	}
}

func newToken() (t session.Token) {
	_, _ = rand.Read(t[:]) // it never fails
	return t
}

func keyOf(t session.Token) syncdata.Key {
	sum := sha256.Sum256(t[:])
	return syncdata.Key{Low: binary.LittleEndian.Uint64(sum[:]), High: binary.LittleEndian.Uint64(sum[8:])}
}
