package gate

import (
	"crypto/rand"
	"crypto/subtle"
	"math/bits"
	"time"

	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/sync/session"
)

// seating is who has which seat. Its masks have a bit for each.
type seating struct {
	count int
	// taken includes lost, the seats that are kept for their players' return.
	taken, lost, withheld uint64
	tokens                [ecs.MaxSeats]session.Token
	lostAt                [ecs.MaxSeats]time.Duration
}

func (s *seating) lowestFree() (ecs.Seat, bool) {
	seat := bits.TrailingZeros64(^(s.taken | s.withheld))
	return ecs.Seat(seat), seat < s.count
}

// find returns the seat of a token that is not zero.
func (s *seating) find(token session.Token) (ecs.Seat, bool) {
	for seat := range s.count {
		if sameToken(s.tokens[seat], token) {
			return ecs.Seat(seat), true
		}
	}
	return session.NoSeat, false
}

func (s *seating) take(seat ecs.Seat, token session.Token) {
	s.taken |= 1 << seat
	s.lost &^= 1 << seat
	s.tokens[seat] = token
}

func (s *seating) lose(seat ecs.Seat, now time.Duration) {
	s.lost |= 1 << seat
	s.lostAt[seat] = now
}

func (s *seating) free(seat ecs.Seat) {
	s.taken &^= 1 << seat
	s.lost &^= 1 << seat
	s.tokens[seat] = session.Token{}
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

func newToken() (t session.Token) {
	_, _ = rand.Read(t[:]) // it never fails
	return t
}

func sameToken(t, other session.Token) bool { return subtle.ConstantTimeCompare(t[:], other[:]) == 1 }
