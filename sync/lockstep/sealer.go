package lockstep

import (
	"iter"
	"math/bits"

	"github.com/ecsgen/ecsgen/generated/syncdata"
	"github.com/ecsgen/ecsgen/runtime/ecs"
)

// A sealer decides what each frame holds. It knows nothing of peers or time.
type sealer struct {
	hasInput bool
	// logged is what the world's Seats will be after the last sealed frame.
	logged syncdata.Seats
	// A bit for each seat. A connected player is awaited unless it has timed out. One
	// that has gone keeps its seat until all that it sent has been sealed.
	connected, awaited uint64

	inputs       *[ecs.MaxSeats]window
	commands     [ecs.MaxSeats]commandQueue
	hostCommands commandQueue

	frame ecs.Frame
}

func eachSeat(mask uint64) iter.Seq[ecs.Seat] {
	return func(yield func(ecs.Seat) bool) {
		for ; mask != 0 && yield(ecs.Seat(bits.TrailingZeros64(mask))); mask &= mask - 1 {
		}
	}
}

// start takes the world's seats as they are, since it may come from a save.
func (z *sealer) start(w *ecs.World, inputs *[ecs.MaxSeats]window) {
	z.inputs = inputs
	z.hasInput, z.logged = w.Schema().Input != nil, *syncdata.Bind(w).Seats()
}

// await has frames wait for a seat's input: at the start, and whenever it sends a new
// one. Even a late one shows that an absent player is back, and unless it is awaited
// each of its inputs would arrive after that tick's seal.
func (z *sealer) await(seat ecs.Seat) {
	z.connected |= 1 << seat
	z.awaited |= 1 << seat
}

// leave reports whether the log will say so. It never mentions a player who is gone
// before its first frame.
func (z *sealer) leave(seat ecs.Seat) (logged bool) {
	z.connected &^= 1 << seat
	z.awaited &^= 1 << seat
	if logged = z.logged.Taken>>seat&1 != 0; !logged {
		z.commands[seat] = commandQueue{}
	}
	return logged
}

// missing returns the awaited seats that have no input for a tick.
func (z *sealer) missing(tick uint64) (seats uint64) {
	for seat := range eachSeat(z.awaited) {
		if _, ok := z.inputs[seat].get(tick); !ok {
			seats |= 1 << seat
		}
	}
	return seats
}

func (z *sealer) timeOut(seats uint64) { z.awaited &^= seats }

// seal returns the frame of the next tick, valid until the next call. Its
// commands are the changes of seats, the host's, and then the players' by seat.
func (z *sealer) seal(tick uint64) *ecs.Frame {
	z.frame.Reset()
	for seat := range eachSeat(z.connected | z.logged.Taken) {
		wire, present := z.inputs[seat].get(tick)
		z.logSeat(seat, present)
		if present && z.hasInput {
			z.frame.SetInputWire(seat, wire)
		}
	}
	z.hostCommands.moveTo(&z.frame, tick, ecs.Host, hostQuota.frame)
	for seat := range eachSeat(z.logged.Taken) {
		z.commands[seat].moveTo(&z.frame, tick, seat, playerQuota.frame)
	}
	return &z.frame
}

// logSeat adds the commands that bring a seat up to date.
func (z *sealer) logSeat(seat ecs.Seat, present bool) {
	bit := uint64(1) << seat
	change := func(c syncdata.Change) {
		ecs.AddCommand(&z.frame, ecs.Host, syncdata.ChangeSeat{Seat: uint8(seat), Change: c})
	}
	if z.logged.Taken&bit == 0 {
		z.logged.Taken |= bit
		change(syncdata.ChangeJoined)
	}
	switch absent := z.logged.Absent&bit != 0; {
	case !present && z.connected&bit == 0 && z.commands[seat].len() == 0:
		z.logged.Taken &^= bit
		z.logged.Absent &^= bit
		change(syncdata.ChangeLeft)
	case !present && !absent:
		z.logged.Absent |= bit
		change(syncdata.ChangeTimedOut)
	case present && absent:
		z.logged.Absent &^= bit
		change(syncdata.ChangeReturned)
	}
}
