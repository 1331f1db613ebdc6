package peer

import (
	"errors"

	"github.com/ecsgen/ecsgen/generated/syncdata"
	"github.com/ecsgen/ecsgen/runtime/ecs"
	"github.com/ecsgen/ecsgen/sync/internal/fifo"
	"github.com/ecsgen/ecsgen/sync/internal/messages"
	"github.com/ecsgen/ecsgen/sync/session"
)

// A quota bounds the cost of one sender's commands: in a frame on average, and waiting for one.
// A command that costs more than a frame's share is long. It runs whole all the same, and
// the sender's later ones wait until the frames since have paid for it.
type quota struct{ frame, waiting int }

var (
	playerQuota = quota{frame: 2 << 10, waiting: 64 << 10}
	hostQuota   = quota{frame: 48 << 10, waiting: 1 << 20}
)

const commandOverhead = 32

func cost(wire []byte) int { return len(wire) + commandOverhead }

// admits reports whether one more command may wait. A long one needs no more room than a frame's share.
func (q quota) admits(waiting int, wire []byte) bool {
	return waiting+min(cost(wire), q.frame) <= q.waiting
}

// LongestCommand bounds the cost of one command of w's schema.
func LongestCommand(w *ecs.World) (bytes int) {
	for _, c := range w.Schema().Commands {
		bytes = max(bytes, c.Type.MaxWire)
	}
	return bytes + commandOverhead
}

// LongestFrame bounds the bytes of a frame of w's schema, in any encoding. A frame has at most one long command.
func LongestFrame(w *ecs.World) int {
	const changes = 4 * commandOverhead // of one seat
	return ecs.MaxSeats*(MaxInput+changes+playerQuota.frame) + hostQuota.frame + LongestCommand(w)
}

func (p *Peer) send(id ecs.CommandID, wire []byte) error {
	switch {
	case !p.options.Plays && p.Client != nil:
		return p.Errorf("a spectator cannot send commands")
	case !p.options.Plays:
		return p.Errorf("a dedicated host has no seat: use session.SendAsHost")
	}
	waiting := p.player.outbox.cost
	if p.Client != nil {
		waiting += int(p.Client.sent - p.Client.settled)
	} else {
		waiting += p.Host.commands[p.Seat].cost
	}
	if err := p.checkOwnCommand(id, wire, playerQuota, waiting); err != nil {
		return err
	}
	if p.Client != nil {
		p.Client.model.Export(id, wire)
	}
	p.player.outbox.push(0, id, wire)
	return nil
}

func (p *Peer) sendAsHost(id ecs.CommandID, wire []byte) error {
	if p.Host == nil {
		return p.Errorf("only the host can send as the host: use session.Send")
	}
	queue := &p.Host.hostCommands
	if err := p.checkOwnCommand(id, wire, hostQuota, queue.cost); err != nil {
		return err
	}
	queue.push(0, id, wire)
	return nil
}

// An endedError refuses a command after the end. Package gameplay, which cannot import this one, knows it by its method.
type endedError struct{}

func (endedError) Error() string { return "cannot send a command after the end of the match" }
func (endedError) MatchEnded()   {}

func (p *Peer) checkOwnCommand(id ecs.CommandID, wire []byte, q quota, waiting int) error {
	if p.State == session.Ended {
		return p.Errorf("%w", endedError{})
	}
	if err := checkCommand(p.World, id, wire); err != nil {
		return p.Errorf("%w", err)
	}
	if !q.admits(waiting, wire) {
		return session.ErrBusy
	}
	return nil
}

func checkCommand(w *ecs.World, id ecs.CommandID, wire []byte) error {
	if id == (syncdata.ChangeSeat{}).CommandID() || id == (syncdata.ClaimSeat{}).CommandID() {
		return errors.New("only the session sends ChangeSeat and ClaimSeat")
	}
	return w.CheckCommand(id, wire)
}

// GiveCommands passes the local player's commands to the host, to run no earlier than a tick.
func (p *Peer) GiveCommands(earliest uint64) {
	for q := &p.player.outbox; q.len() > 0; q.pop() {
		c, wire := q.front()
		if p.Client != nil {
			p.Client.sent += uint64(cost(wire))
			p.Client.Tell(Encode(&p.buffer, KindCommand, messages.Command{Tick: earliest, Command: uint32(c.id)}, wire))
		} else if err := p.Host.propose(earliest, ecs.FrameCommand{Sender: p.Seat, ID: c.id, Wire: wire}); err != nil {
			p.tellRejection(c.id, err.Error())
		}
	}
}

// A commandQueue holds one sender's commands in order.
type commandQueue struct {
	commands fifo.Queue[queuedCommand]
	wires    fifo.Queue[byte]
	cost     int
	// debt is what the frames to come have yet to pay for a long command.
	debt int
}

type queuedCommand struct {
	earliest uint64
	id       ecs.CommandID
	size     int
}

func (q *commandQueue) len() int { return q.commands.Len() }

func (q *commandQueue) push(earliest uint64, id ecs.CommandID, wire []byte) {
	q.commands.Push(queuedCommand{earliest, id, len(wire)})
	q.wires.Push(wire...)
	q.cost += cost(wire)
}

func (q *commandQueue) front() (queuedCommand, []byte) {
	c := *q.commands.Front()
	return c, q.wires.All()[:c.size]
}

func (q *commandQueue) pop() {
	q.cost -= cost(q.wires.Take(q.commands.Take(1)[0].size))
}

// moveTo adds to the frame of a tick the commands that are due, as far as the sender's share lasts.
// It takes a long one only if mayBeLong, and then reports that.
func (q *commandQueue) moveTo(frame *ecs.Frame, tick uint64, sender ecs.Seat, share int, mayBeLong bool) (long bool) {
	budget := share - q.debt
	for q.len() > 0 {
		c, wire := q.front()
		if c.earliest > tick || min(cost(wire), share) > budget || cost(wire) > share && !mayBeLong {
			break
		}
		budget, long = budget-cost(wire), cost(wire) > share
		frame.AddCommandWire(sender, c.id, wire)
		q.pop()
	}
	q.debt = max(-budget, 0)
	return long
}

// longIsNext reports whether a player's queue could give the next frame a long command.
func (q *commandQueue) longIsNext() bool {
	return q.debt == 0 && q.len() > 0 && q.commands.Front().size+commandOverhead > playerQuota.frame
}
