package peer

import (
	"fmt"

	"github.com/ecsgen/ecsgen/generated/syncdata"
	"github.com/ecsgen/ecsgen/runtime/desc"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/sync/internal/fifo"
	"github.com/ecsgen/ecsgen/sync/session"
)

const maxEvents = 1024

type eventQueue = fifo.Queue[session.Event]

// Tell gives the game an event.
func (p *Peer) Tell(e session.Event) {
	if p.events.Len() == maxEvents {
		p.events.Take(1)
	}
	p.events.Push(e)
}

var seatEvents = [...]session.EventKind{
	syncdata.ChangeJoined:     session.Joined,
	syncdata.ChangeLeft:       session.Left,
	syncdata.ChangeTimedOut:   session.TimedOut,
	syncdata.ChangeReturned:   session.Returned,
	syncdata.ChangeReassigned: session.Reassigned,
}

// SeatChange returns what a frame's command does to a seat, if anything.
func SeatChange(c ecs.FrameCommand) (change syncdata.ChangeSeat, ok bool) {
	ok = c.Sender == ecs.Host && c.ID == change.CommandID() && change.UnmarshalBinary(c.Wire) == nil
	return change, ok
}

// TellSeat tells the game of a change of a seat. It returns false if there is no such change or seat.
func (p *Peer) TellSeat(tick uint64, c syncdata.ChangeSeat) bool {
	if int(c.Change) >= len(seatEvents) || c.Seat >= ecs.MaxSeats {
		return false
	}
	e := session.Event{Kind: seatEvents[c.Change], Tick: tick, Seat: ecs.Seat(c.Seat)}
	if e.Kind == session.Left && p.Host != nil {
		e.Reason = p.Host.reasons[e.Seat]
	}
	p.Tell(e)
	return true
}

// tellRejection tells the local player why the host did not approve a command.
func (p *Peer) tellRejection(id ecs.CommandID, reason string) {
	for _, c := range p.World.Schema().Commands {
		if ecs.CommandID(desc.ID(c.Name)) == id {
			reason = fmt.Sprint(c.Name, ": ", reason)
		}
	}
	p.Tell(session.Event{Kind: session.Rejected, Tick: p.model.Tick(), Seat: p.Seat, Command: id, Reason: reason})
}
