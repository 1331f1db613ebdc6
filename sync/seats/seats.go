// Package seats implements the systems of the built-in module sync. The generated
// schedule of every schema that has input or commands runs them.
package seats

import (
	"github.com/ecsgen/ecsgen/generated/syncdata"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/sync/seats/internal/views"
)

// NewSystems returns sync's systems.
func NewSystems() syncdata.Systems { return views.Implement(systems{}) }

type systems struct{}

// BeginTick ignores a command that would change nothing, so a game sees Joined
// and Left strictly in turn.
func (systems) BeginTick(s views.BeginTickSystem) {
	s.Clock().Tick = s.Tick()
	seats := s.Seats()
	for sender, c := range s.ChangeSeatCommands() {
		if sender != ecs.Host {
			continue
		}
		next := changed(*seats, c)
		if next == *seats && (c.Change != syncdata.ChangeReassigned || seats.Taken>>c.Seat&1 == 0) {
			continue
		}
		*seats = next
		if c.Change == syncdata.ChangeLeft {
			claim(s.Claims(), c.Seat, syncdata.Key{})
		}
		s.EmitSeatChanged(syncdata.SeatChanged(c))
	}
	for sender, c := range s.ClaimSeatCommands() {
		if sender == ecs.Host && seats.Taken>>c.Seat&1 != 0 {
			claim(s.Claims(), c.Seat, c.Key)
		}
	}
}

func claim(claims *syncdata.Claims, seat uint8, key syncdata.Key) {
	for claims.Keys.Len() <= int(seat) {
		claims.Keys.Append(syncdata.Key{})
	}
	claims.Keys.Set(int(seat), key)
}

func changed(seats syncdata.Seats, c syncdata.ChangeSeat) syncdata.Seats {
	bit := uint64(1) << c.Seat // 0 for a seat that doesn't exist
	switch c.Change {
	case syncdata.ChangeJoined:
		seats.Taken |= bit
	case syncdata.ChangeLeft:
		seats.Taken &^= bit
		seats.Absent &^= bit
	case syncdata.ChangeTimedOut:
		seats.Absent |= bit & seats.Taken
	case syncdata.ChangeReturned:
		seats.Absent &^= bit
	}
	return seats
}
