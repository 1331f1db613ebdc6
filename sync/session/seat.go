package session

import (
	"math/bits"
	"time"

	"github.com/ecsgen/ecsgen/runtime/ecs"
)

// seating is who has which seat. Its masks have a bit for each.
type seating struct {
	count int
	// taken includes lost, the seats that are kept for their players' return.
	taken, lost, withheld uint64
	tokens                [ecs.MaxSeats]Token
	lostAt                [ecs.MaxSeats]time.Duration
}

func (s *seating) lowestFree() (ecs.Seat, bool) {
	seat := bits.TrailingZeros64(^(s.taken | s.withheld))
	return ecs.Seat(seat), seat < s.count
}

// find returns the seat of a token that is not zero.
func (s *seating) find(token Token) (ecs.Seat, bool) {
	for seat := range s.count {
		if s.tokens[seat].equal(token) {
			return ecs.Seat(seat), true
		}
	}
	return NoSeat, false
}

func (s *seating) take(seat ecs.Seat, token Token) {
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
	s.tokens[seat] = Token{}
}

// lostBy returns a seat that has been lost since the given time or longer.
func (s *seating) lostBy(then time.Duration) (ecs.Seat, bool) {
	for rest := s.lost; rest != 0; rest &= rest - 1 {
		if seat := bits.TrailingZeros64(rest); s.lostAt[seat] <= then {
			return ecs.Seat(seat), true
		}
	}
	return NoSeat, false
}
