package peer

import (
	"iter"
	"math/bits"

	"github.com/ecsgen/ecsgen/generated/syncdata"
	"github.com/ecsgen/ecsgen/runtime/ecs"
)

// A roster turns who is playing into the commands that change the world's seats.
type roster struct {
	// logged and keys are what the world's Seats and Claims will be after the last frame that was composed.
	logged syncdata.Seats
	keys   [ecs.MaxSeats]syncdata.Key
	// members has a bit for each seat whose player is in the match, present or not. One
	// that has gone keeps its seat until all that it sent is in a frame.
	members uint64
	// lastLong is the seat whose long command ran last.
	lastLong ecs.Seat
}

// EachSeat yields the seats whose bits are set.
func EachSeat(mask uint64) iter.Seq[ecs.Seat] {
	return func(yield func(ecs.Seat) bool) {
		for ; mask != 0 && yield(ecs.Seat(bits.TrailingZeros64(mask))); mask &= mask - 1 {
		}
	}
}

// ReadSeats takes the world's seats as they are, since it may come from a save. Call it when no composed frame waits to run.
func (h *Host) ReadSeats() {
	h.logged = *h.sync.Seats()
	clear(h.keys[copy(h.keys[:], h.sync.Claims().Keys.Slice()):])
}

// Enter has the next frame seat a player, unless one has done so.
func (h *Host) Enter(seat ecs.Seat) { h.members |= 1 << seat }

// Members returns a bit for each seat whose player is in the match, present or not.
func (h *Host) Members() uint64 { return h.members }

// Seats returns the world's Seats as they are after the last frame that was composed.
func (h *Host) Seats() syncdata.Seats { return h.logged }

// Compose adds its commands to the frame of a tick: the changes of seats, the host's, and then the
// players' by seat. A member whose bit in present is not set is absent from that tick.
func (h *Host) Compose(frame *ecs.Frame, tick, present uint64) {
	for seat := range EachSeat(h.members | h.logged.Taken) {
		h.logSeat(frame, seat, present>>seat&1 != 0)
	}
	h.Net.Withhold(h.logged.Taken)
	// One long command a frame bounds its size. The seats take turns at that.
	long := h.hostCommands.moveTo(frame, tick, ecs.Host, hostQuota.frame, true)
	for seat := range EachSeat(h.logged.Taken) {
		if h.commands[seat].moveTo(frame, tick, seat, playerQuota.frame, !long && h.longTurn(seat)) {
			long, h.lastLong = true, seat
		}
	}
}

// longTurn is false for a seat that had its turn, while a later one has a long command ready.
func (h *Host) longTurn(seat ecs.Seat) bool {
	if seat > h.lastLong || !h.commands[seat].longIsNext() {
		return true
	}
	for later := range EachSeat(h.logged.Taken >> (h.lastLong + 1) << (h.lastLong + 1)) {
		if h.commands[later].longIsNext() {
			return false
		}
	}
	return true
}

// logSeat adds the commands that bring a seat up to date.
func (h *Host) logSeat(frame *ecs.Frame, seat ecs.Seat, present bool) {
	bit, key := uint64(1)<<seat, h.Net.Key(seat)
	change := func(c syncdata.Change) {
		ecs.AddCommand(frame, ecs.Host, syncdata.ChangeSeat{Seat: uint8(seat), Change: c})
	}
	seatPlayer := func(c syncdata.Change) {
		h.logged.Taken, h.keys[seat] = h.logged.Taken|bit, key
		change(c)
		ecs.AddCommand(frame, ecs.Host, syncdata.ClaimSeat{Seat: uint8(seat), Key: key})
	}
	switch {
	case h.logged.Taken&bit == 0:
		seatPlayer(syncdata.ChangeJoined)
	case h.members&bit != 0 && h.keys[seat] != key:
		seatPlayer(syncdata.ChangeReassigned)
	}
	switch absent := h.logged.Absent&bit != 0; {
	case !present && h.members&bit == 0 && h.commands[seat].len() == 0:
		h.logged.Taken &^= bit
		h.logged.Absent &^= bit
		change(syncdata.ChangeLeft)
	case !present && !absent:
		h.logged.Absent |= bit
		change(syncdata.ChangeTimedOut)
	case present && absent:
		h.logged.Absent &^= bit
		change(syncdata.ChangeReturned)
	}
}
